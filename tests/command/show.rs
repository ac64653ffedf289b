use serde_json::json;

use crate::desk::Desk;
use crate::support::*;

fn desk() -> Desk {
    let secret = password("show");
    let text = format!("body \x1b]0;title\x07{secret}\r\n\tend");
    let desk = Desk::new();
    desk.write("normalize.jsonc", r#"{ "normalize": true }"#).write(
        "s.jsonl",
        session_text([
            user_message(&format!("\x1b[2Jlook {} password={secret}", "and again ".repeat(4))),
            call_message("c1", "bash", json!({ "command": format!("./login {secret}") })),
            with(result_message("c1", "bash", &text), "details", truncation("body")),
            call_message("c2", "read", json!({ "path": "notes.md" })),
        ]),
    );
    desk
}

#[test]
fn the_history_lists_finished_and_unfinished_calls_without_bodies() {
    let out = desk().run("show s.jsonl").ok().out;
    let row = |call: &str| out.lines().find(|line| line.contains(call)).unwrap();

    assert!(row(" c1 ").contains("./login <SECRET:") && row(" c2 ").contains("unfinished"), "{out}");
    assert!(!out.contains("body") && !out.contains('\x1b') && !out.contains(&password("show")[..4]), "{out}");
}

#[test]
fn one_result_is_printed_as_stored_but_redacted_and_inert() {
    let out = desk().run("show s.jsonl --call c1 --config normalize.jsonc").ok().out;

    let expected =
        format!("body \\u{{1b}}]0;title\\u{{7}}{}\r\n\tend\n[details] {}\n", placeholders(&out)[0], truncation("body"));
    assert_eq!(out, expected);
}

#[test]
fn a_call_without_a_result_is_an_error_that_says_why() {
    desk().run("show s.jsonl --call c2").fails_with(&["c2", "never finished"]);
    desk().run("show s.jsonl --call c3").fails_with(&["c3", "no such call"]);
}
