//! A full disk, a closed pipe and a kill leave no partial output and no panic.

use crate::desk::Desk;
use crate::support::*;

fn desk_with_long_session() -> Desk {
    let desk = Desk::new();
    desk.write("s.jsonl", session_text((0..4000).map(|turn| user_message(&format!("turn {turn} {}", token("pipe"))))));
    desk.run("doctor").ok();
    desk
}

#[test]
fn a_full_disk_is_an_error_and_the_older_file_stays() {
    let desk = desk_with_long_session();
    desk.write("out/s.jsonl", "older");

    for command in
        ["replay s.jsonl --out out/s.jsonl", "redact --out-dir out s.jsonl", "report s.jsonl --html out/s.jsonl"]
    {
        desk.shell(&format!("trap '' XFSZ; ulimit -f 1; \"$0\" {command}")).fails_with(&["out/s.jsonl", "too large"]);
        assert_eq!((desk.list("out"), desk.read("out/s.jsonl")), (vec!["s.jsonl".to_owned()], "older".to_owned()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn full_standard_streams_are_no_panic() {
    let desk = desk_with_long_session();
    for command in
        ["replay s.jsonl", "redact < s.jsonl", "report s.jsonl", "report s.jsonl --json", "show s.jsonl", "doctor"]
    {
        desk.shell(&format!("PATH= \"$0\" {command} > /dev/full")).fails_with(&["No space left"]);
    }
    desk.shell("\"$0\" replay s.jsonl 2> /dev/full").ok();
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let desk = desk_with_long_session();
    for command in ["replay s.jsonl", "redact < s.jsonl", "show s.jsonl"] {
        assert_eq!(desk.shell(&format!("set -o pipefail; \"$0\" {command} | head -c 1")).ok().err, "");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_in_mid_write_leaves_nothing() {
    use std::io::Write;
    use std::process::Stdio;

    let desk = Desk::new();
    let mut child = desk.command("redact --out-dir out /dev/stdin").stdin(Stdio::piped()).spawn().unwrap();
    // Far more than a pipe holds, so the command has been writing by the time this returns.
    child.stdin.as_mut().unwrap().write_all("a line of text\n".repeat(200_000).as_bytes()).unwrap();

    child.kill().unwrap();

    assert!(!child.wait().unwrap().success());
    assert_eq!(desk.list("out"), [""; 0]);
}
