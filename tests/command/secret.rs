//! `secret add | list | forget`.

use crate::desk::{Desk, Ran, utf16};
use crate::support::*;

const STORE: &str = ".local/state/context-gateway/store";

fn add(desk: &Desk, name: &str, value: impl AsRef<[u8]>) -> Ran {
    desk.write("value", value).shell(&format!("trap 'rm value' EXIT; \"$0\" secret add '{name}' < value"))
}

#[test]
fn a_secret_is_added_listed_and_forgotten_and_is_shown_nowhere() {
    let (desk, value) = (Desk::new(), token("added"));

    let placeholder = add(&desk, "CI_TOKEN", &value).ok().out;

    let listed = desk.run("secret list").ok().out;
    assert!(
        listed.contains("CI_TOKEN") && listed.contains(placeholder.trim()) && listed.ends_with(" 30\n"),
        "{listed}"
    );
    assert_hidden(&listed, &value);
    assert_eq!(desk.holders(&value), [""; 0]);
    assert_eq!(placeholder, desk.redact(format!("{value}\n")).out);
    desk.run("secret forget OTHER").fails_with(&["no such secret"]);
    desk.run("secret forget ci_token").ok();
    assert_eq!(desk.list(STORE), [""; 0]);
}

#[test]
fn a_value_is_the_same_as_people_pipe_it_and_is_stored_once() {
    let (desk, value) = (Desk::new(), format!("é {}", password("piped")));
    let expected = add(&desk, "DB_PASSWORD", &value).ok().out;
    let saved = [
        format!("{value}\n").into_bytes(),
        format!(" {value} \n\t\n").into(),
        format!("\u{feff}{value}\r\n").into(),
        utf16(&format!("\u{feff}{value}"), u16::to_le_bytes),
    ];
    for contents in saved {
        assert_eq!(add(&desk, "DB_PASSWORD", contents).ok().out, expected);
    }
    assert_eq!(desk.list(STORE).len(), 1);
}

#[test]
fn bad_input_is_refused_with_its_cause_and_never_quoted() {
    let desk = Desk::new();
    for (name, value, cause) in [
        ("KEY", b"\n".to_vec(), "empty"),
        ("KEY", b"\xff\x00\x01".to_vec(), "not text"),
        ("KEY", vec![b'a'; 2 << 20], "longer than"),
        ("A B", b"value".to_vec(), "blanks"),
        (&format!("KEY={}", token("typed")), b"value".to_vec(), "not the value"),
        (&token("typed"), b"value".to_vec(), "not the value"),
    ] {
        assert_hidden(&add(&desk, name, value).fails_with(&[cause]).err, &token("typed"));
    }
    desk.write(".config/context-gateway/config.jsonc", r#"{ "firewall": { "keepDays": 0 } }"#);
    add(&desk, "KEY", "value").fails_with(&["keepDays"]);
    assert!(!desk.path(STORE).exists());
}

#[test]
fn a_full_disk_or_a_kill_in_mid_write_loses_nothing_that_was_stored() {
    let desk = Desk::new();
    add(&desk, "FIRST", password("first")).ok();
    let before = desk.run("secret list").ok().out;
    desk.write("long", random("long", 9000));

    // Past the limit on a file's size, a write fails if this signal is ignored, and otherwise kills the process.
    desk.shell("trap '' XFSZ; ulimit -f 1; \"$0\" secret add LONG < long").fails_with(&["cannot be written"]);
    assert_eq!(desk.shell("ulimit -c 0 -f 1; exec \"$0\" secret add LONG < long").status, None);

    assert_eq!(desk.run("secret list").ok().out, before);
}

#[test]
fn a_damaged_file_is_named_and_left_alone() {
    let desk = Desk::new();
    add(&desk, "KEY", password("damaged")).ok();
    let file = format!("{STORE}/{}", desk.list(STORE)[0]);
    desk.write(&file, "damaged");

    add(&desk, "KEY", password("damaged")).ok();

    assert!(desk.run("secret list").ok().out.contains(&file));
    desk.run("secret forget KEY").ok();
    assert_eq!(desk.read(&file), "damaged");
}
