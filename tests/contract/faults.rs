//! The firewall fails closed and does not wedge. These tests use a build of the guest that faults on request.

use std::sync::LazyLock;
use std::time::Duration;

use context_gateway::types::{Destination, Mode};
use context_gateway::{Fault, Plugin, RuntimeOptions, ToolResult, WITHHELD_RESULT, WITHHELD_TEXT, replay};
use serde_json::json;

use crate::host::{Host, options, settings};
use crate::support::*;

const FAULTS: [&str; 3] = ["@@trap@@", "@@spin@@", "@@exhaust@@"];

pub static FAULTY: LazyLock<Plugin> = LazyLock::new(|| {
    let path = std::env::var_os("CONTEXT_GATEWAY_FAULTY_PLUGIN").expect("`make test` builds the faulty plugin");
    let options = RuntimeOptions { time_per_call: Duration::from_secs(1), memory_bytes: 256 << 20, ..options() };
    Plugin::load(&std::fs::read(path).unwrap(), options).unwrap()
});

fn host() -> Host {
    Host::open(&FAULTY, settings("{}"))
}

#[test]
fn a_trap_a_spin_or_exhausted_memory_withholds_only_the_piece_that_caused_it() {
    for fault in FAULTS {
        let mut message = with(result_message("c1", "bash", ""), "isError", json!(true));
        message["content"] = json!([text_part(&format!("{fault} {}", token("lost"))), text_part(&token("kept"))]);
        message["details"] = json!({ "exitCode": 3 });

        let stored = host().stored(&message);

        message["content"] = json!([text_part(WITHHELD_RESULT), text_part(&Host::new().read(&token("kept")))]);
        assert_eq!(stored, message, "{fault}");
    }
}

#[test]
fn a_time_out_is_told_from_a_trap() {
    let fault = |text: &str| host().session.redact_text(text.as_bytes(), Destination::Display).unwrap_err();
    assert!(matches!(FAULTS.map(fault), [Fault::Trapped, Fault::TimedOut, Fault::Trapped]));
}

#[test]
fn after_a_trap_the_session_goes_on_with_its_mode_and_its_secrets() {
    let secret = password("before the trap");
    let mut host = host();
    host.session.set_mode(Mode::Off).unwrap().unwrap();
    let shown = host.read(&format!("password={secret}"));

    assert_eq!(host.read("@@trap@@"), WITHHELD_RESULT);

    assert_eq!([host.read(&secret)], *placeholders(&shown));
    assert_eq!(host.session.status().unwrap().mode, Mode::Off);
}

#[test]
fn a_request_and_a_message_go_on_without_the_piece() {
    let messages = |first: &str, second: &str| json!({ "messages": [user_message(first), user_message(second)] });
    let mut host = host();

    let sent = host.request(&messages(&format!("@@trap@@ {}", token("lost")), &token("kept")));

    assert_eq!(sent, messages(WITHHELD_TEXT, &host.read(&token("kept"))));
    assert_eq!(host.message(&user_message("@@trap@@")), user_message(WITHHELD_TEXT));
}

#[test]
fn a_result_is_withheld_whole_when_no_piece_can_be_blamed() {
    let message = with(result_message("c1", "bash", &token("lost")), "details", json!({ "@@trap@@ as a key": 1 }));
    let stored = host().stored(&with(message, "isError", json!(true)));
    assert_eq!(stored, with(result_message("c1", "bash", WITHHELD_RESULT), "isError", json!(true)));
}

#[test]
fn details_past_the_nesting_limit_are_withheld_and_the_text_is_kept() {
    let deep = format!("{}\"{}\"{}", "[".repeat(2000), token("deep"), "]".repeat(2000));
    let json =
        with(result_message("c1", "tool", "fine"), "details", json!("DEEP")).to_string().replace("\"DEEP\"", &deep);
    let mut host = Host::new();

    let checked = host.chain.tool_result(&mut host.session, "{}", &ToolResult::from_json(json).unwrap());

    assert_eq!((checked.result.text().as_str(), checked.withheld), ("fine", 1));
    assert_hidden(checked.result.json(), &token("deep"));
}

#[test]
fn a_stream_that_trapped_lets_nothing_more_out() {
    let mut host = host();
    let mut stream = host.session.stream(Destination::Display).unwrap();
    assert!(stream.push(b"@@trap@@\n").is_err());
    assert!(stream.push(b"more\n").is_err() && stream.finish().is_err());
}

#[test]
fn replay_withholds_and_names_the_line() {
    let lines = |text: &str| session_text([result_message("c1", "bash", text), user_message("next")]);
    let input = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&input, lines(&format!("@@trap@@ {}", token("replay")))).unwrap();
    let (mut host, mut out) = (host(), Vec::new());

    let file = FAULTY.session_file(input.path()).unwrap();
    let summary = replay::replay(&mut host.session, &mut host.chain, &file, &mut out).unwrap();

    assert_eq!(String::from_utf8(out).unwrap(), lines(WITHHELD_RESULT));
    assert_eq!(summary.withheld_lines, [2].into());
}
