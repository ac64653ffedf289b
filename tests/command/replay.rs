use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::desk::{Desk, utf16};
use crate::support::*;

const RECORDINGS: [&str; 2] =
    [include_str!("../fixtures/pi-0.85.1.jsonl"), include_str!("../fixtures/pi-1.11.0.jsonl")];

#[test]
fn real_sessions_come_out_byte_for_byte_and_normalize_changes_only_the_duplicates() {
    let desk = Desk::new();
    desk.write("normalize.jsonc", r#"{ "normalize": true }"#);
    for recording in RECORDINGS {
        assert!(desk.replay(recording).ok().out == recording);

        let normalized = desk.run("replay session.jsonl --config normalize.jsonc").ok().out;
        for (before, after) in recording.lines().zip(normalized.lines()) {
            let has_duplicate = before.contains(r#""truncation":{"content":""#) && !before.contains(r#""content":"","#);
            assert_eq!(before != after, has_duplicate, "{before:.200}");
        }
        assert!(normalized.len() < recording.len());
    }
}

#[test]
fn secrets_leave_every_place_and_a_second_replay_changes_nothing() {
    let places = ["result", "diff", "arguments", "prompt", "command", "output", "summary", "deep", "unknown", "branch"];
    let [result, diff, arguments, prompt, command, output, summary, deep, unknown, branch] = places.map(password);
    let nested = (0..100).fold(json!({ "client_secret": deep }), |inner, _| json!([{ "inner": inner }]));
    let session = session_text([
        user_message(&format!("first seen bare: {result}; use mysql+pymysql://app:{prompt}@db/x")),
        call_message("c1", "bash", json!({ "command": format!("PGPASSWORD={arguments} psql") })),
        result_message("c1", "bash", &format!("DB_PASSWORD={result}")),
        with(
            result_message("c2", "edit", "done"),
            "details",
            json!({ "diff": format!("+12 api_key: {diff}"), "more": nested }),
        ),
        json!({ "role": "bashExecution", "command": format!("login --password {command}"), "output": format!("token={output}") }),
        json!({ "type": "compaction", "summary": format!("It runs with SMTP_PASSWORD={summary}") }),
        json!({ "type": "from_the_future", "data": { "password": unknown } }),
        json!({ "type": "branch_summary", "parentId": "e0", "summary": format!("password: {branch}") }),
    ]);
    let desk = Desk::new();

    let ran = desk.replay(&session).ok();

    places.iter().for_each(|place| assert_hidden(&format!("{}{}", ran.out, ran.err), &password(place)));
    assert!(ran.err.contains("10 secrets hidden") && ran.out.contains("mysql+pymysql://app:<SECRET:"), "{}", ran.err);
    assert_eq!(desk.read("session.jsonl"), session);
    assert_eq!(desk.replay(&ran.out).ok().out, ran.out);
}

#[test]
fn a_value_that_a_live_session_left_in_tool_arguments_is_recognised_by_its_placeholder() {
    let (desk, secret) = (Desk::new(), password("live"));
    let shown = desk.redact(format!("password={secret}")).ok().out;
    let session = session_text([
        call_message("c1", "bash", json!({ "command": format!("./login {secret}") })),
        user_message(&shown),
    ]);
    assert_hidden(&desk.replay(session).ok().out, &secret);
}

#[test]
fn files_as_people_have_them_keep_their_form() {
    let desk = Desk::new();
    let plain = session_text([result_message("c1", "read", &format!("@ {}", token("form"))), user_message("é")]);
    let placeholder = desk.redact(token("form")).ok().out;
    for form in [
        format!("\u{feff}{plain}"),
        plain.replace('\n', "\r\n"),
        format!("\n{}  \n", plain.replace('\n', " \n\n")),
        plain.trim_end().to_owned(),
        plain.replace(r#""version":3,"#, "").replace("\":", "\": "),
        plain
            .replace(r#""version":3"#, r#""version":2"#)
            .replace(r#""isError""#, r#""n":1.50,"cut":"\udc00\/","isError""#),
    ] {
        let ran = desk.replay(&form).ok();
        assert_eq!(ran.out, form.replace(&token("form"), &placeholder));
        assert!(!ran.err.contains("warning"), "{}", ran.err);
    }
    let expected = plain.replace(&token("form"), &placeholder);
    assert_eq!(desk.replay(plain.replace('@', r"\ud83d")).ok().out, expected.replace('@', "\u{fffd}"));
    assert_eq!(
        desk.replay(utf16(&format!("\u{feff}{plain}"), u16::to_le_bytes)).ok().out,
        format!("\u{feff}{expected}")
    );
}

#[test]
fn a_torn_line_is_scanned_as_text_kept_and_reported() {
    let (desk, header) = (Desk::new(), session_text([]));
    let placeholder = desk.redact(token("torn")).ok().out;
    let file = |secret: &str| {
        let torn = format!(
            "{{\"type\":\"message\",\"text\":\"a\\n{secret}\\n\n{{\"a\":\"{secret}\",\"a\":1}}\n{{\"a\":\"{secret} "
        );
        [header.as_bytes(), torn.as_bytes(), b"\xE6\x97"].concat()
    };

    let ran = desk.replay(file(&token("torn"))).ok();

    assert_eq!(ran.bytes, file(&placeholder));
    assert!((2..=4).all(|line| ran.err.contains(&format!("line {line} is not valid JSON"))), "{}", ran.err);
}

#[test]
fn a_file_that_is_no_session_is_named_with_the_cause() {
    let desk = Desk::new();
    for (contents, cause) in [
        ("".to_owned(), "empty"),
        (format!("TOKEN={}", token("no session")), "line 1 is not a JSON object"),
        ("\n{\"type\":\"message\"}".to_owned(), "line 2 is no entry"),
        ("{\n\"info\": {},\n\"messages\": [,]\n}".to_owned(), "not valid JSON at line 3"),
        ("{\"type\":\"session\"}\r{\"type\":\"message\"}\r".to_owned(), "carriage return"),
        (r#"{"type":"session","version":4}"#.to_owned(), "format 4"),
    ] {
        let ran = desk.replay(contents).fails_with(&["session.jsonl", cause]);
        assert_eq!(ran.out, "");
        assert_hidden(&ran.err, &token("no session"));
    }
    desk.run("replay missing.jsonl").fails_with(&["missing.jsonl", "No such file"]);
    desk.run("replay .").fails_with(&["not a regular file"]);
}

#[test]
fn more_secrets_than_can_be_remembered_are_an_error_in_every_command_that_cleans() {
    // Values that are made of the same parts use up the room far sooner than random ones.
    let part = |label: usize| random(&label.to_string(), 10);
    let value = |number: usize| [part(number % 60), part(999), part(100 + number / 60)].concat();
    let text: String = (0..3600).map(|number| format!("DB_PASSWORD={}\n", value(number))).collect();
    let (desk, session) = (Desk::new(), session_text([result_message("c1", "bash", &text)]));
    desk.write("s.jsonl", &session).write("s.txt", text);

    assert_eq!(desk.run("replay s.jsonl").fails_with(&["more distinct secrets"]).out, "");
    desk.run("scrub s.jsonl --write").fails_with(&["more distinct secrets"]);
    desk.run("redact --out-dir clean s.txt").fails_with(&["more distinct secrets"]);

    assert!(desk.read("s.jsonl") == session && desk.list("clean").is_empty());
}

#[test]
fn the_output_is_private_and_never_the_input() {
    let (desk, session) = (Desk::new(), session_text([user_message(&token("out"))]));
    desk.write("session.jsonl", &session).write("clean.jsonl", "older");
    symlink("session.jsonl", desk.path("link.jsonl")).unwrap();
    fs::hard_link(desk.path("session.jsonl"), desk.path("hard.jsonl")).unwrap();

    desk.run("replay session.jsonl --out clean.jsonl").ok();

    assert_eq!(desk.read("clean.jsonl"), desk.run("replay session.jsonl").out);
    assert_eq!(fs::metadata(desk.path("clean.jsonl")).unwrap().permissions().mode() & 0o777, 0o600);
    for same in ["./session.jsonl", "link.jsonl", "hard.jsonl"] {
        desk.run(&format!("replay session.jsonl --out {same}")).fails_with(&["never overwritten"]);
    }
    assert_eq!(desk.read("session.jsonl"), session);
}

#[test]
fn a_line_of_64_mib_and_an_image_of_32_mib_work() {
    let image = json!({ "type": "image", "mimeType": "image/png", "data": "iVBO".repeat((32 << 20) / 3) });
    let session = |secret: &str| {
        let long = format!("{}{secret}", "one more ordinary line of output\n".repeat(2 << 20));
        session_text([
            result_message("c1", "bash", &long),
            with(result_message("c2", "read", ""), "content", json!([image])),
        ])
    };
    let desk = Desk::new();
    assert!(desk.replay(session(&token("long"))).ok().out == session(&desk.redact(token("long")).out));
}

#[test]
fn input_past_a_limit_is_refused_before_anything_is_written() {
    let desk = Desk::new();
    let start = session_text([user_message("fine")]);
    let deep = format!("{start}{}\"{}\"{}\n", "{\"a\":".repeat(600), token("deep"), "}".repeat(600));
    assert_eq!(desk.replay(deep).fails_with(&["line 3", "512 levels"]).out, "");

    desk.write("session.jsonl", start);
    fs::File::options().append(true).open(desk.path("session.jsonl")).unwrap().set_len(100 << 30).unwrap();
    assert_eq!(desk.run("replay session.jsonl").fails_with(&["line 3", "128 MiB"]).out, "");
}
