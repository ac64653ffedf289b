//! The firewall fails closed and does not wedge. These tests use a build of the guest that faults on request.

use std::sync::LazyLock;
use std::time::Duration;

use context_gateway::types::{Destination, Mode};
use context_gateway::{Fault, Plugin, RuntimeOptions, ToolResult, replay};
use serde_json::{Value, json};

use crate::host::{Host, Project, options, parse};
use crate::support::*;

const FAULTS: [&str; 3] = ["@@trap@@", "@@spin@@", "@@exhaust@@"];

pub static FAULTY: LazyLock<Plugin> = LazyLock::new(|| {
    let path = std::env::var_os("CONTEXT_GATEWAY_FAULTY_PLUGIN").expect("`make test` builds the faulty plugin");
    let options = RuntimeOptions { time_per_call: Duration::from_secs(1), memory_bytes: 256 << 20, ..options() };
    Plugin::load(&std::fs::read(path).unwrap(), options).unwrap()
});

fn host() -> Host {
    Project::new().open_with(&FAULTY)
}

fn withheld_result() -> &'static str {
    &FAULTY.description().wording.withheld_result
}

/// The TypeScript supervisor runs the same table.
#[test]
fn only_the_pieces_that_fail_again_are_withheld() {
    let secret = token("recovery");
    let too_deep = format!("{}\"{secret}\"{}", "[".repeat(2000), "]".repeat(2000));
    let table = include_str!("../fixtures/recovery.json")
        .replace("$TOKEN", &secret)
        .replace("$PLACEHOLDER", &Host::new().read(&secret))
        .replace("$WITHHELD_RESULT", withheld_result())
        .replace("$WITHHELD_TEXT", &FAULTY.description().wording.withheld_text);

    for case in parse(&table).as_array().unwrap() {
        let Host { mut session, mut chain, project: _on_disk, .. } = host();
        let named = |value: &Value| match case["subject"].as_str() {
            Some("result") => with(with(value.clone(), "toolCallId", json!("c1")), "toolName", json!("bash")),
            _ => value.clone(),
        };
        let given = named(&case["given"]).to_string().replace("\"$TOO_DEEP\"", &too_deep);

        let left = match case["subject"].as_str().unwrap() {
            "result" => {
                chain.tool_result(&mut session, &ToolResult::from_json(given).unwrap()).result.json().to_owned()
            }
            "message" => chain.message(&mut session, &given).unwrap().json,
            _ => chain.request(&mut session, &given, None).unwrap().json,
        };

        assert_eq!(parse(&left), named(&case["left"]), "{}", case["name"]);
    }
}

#[test]
fn a_time_out_is_told_from_a_trap() {
    let fault = |text: &str| host().session.redact_text(text.as_bytes(), None, Destination::Display).unwrap_err();
    assert!(matches!(FAULTS.map(fault), [Fault::Trapped, Fault::TimedOut, Fault::Trapped]));
}

#[test]
fn after_a_trap_the_session_goes_on_with_its_mode_and_its_secrets() {
    let secret = password("before the trap");
    let mut host = host();
    assert!(host.switch_to(Mode::Off));
    let shown = host.read(&format!("password={secret}"));

    assert_eq!(host.read("@@trap@@"), withheld_result());

    assert_eq!([host.read(&secret)], *placeholders(&shown));
    assert_eq!(host.session.status().unwrap().mode, Mode::Off);
}

#[test]
fn a_stream_that_trapped_lets_nothing_more_out() {
    let mut host = host();
    let mut stream = host.session.stream(None, Destination::Display).unwrap();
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

    assert_eq!(String::from_utf8(out).unwrap(), lines(withheld_result()));
    assert_eq!(summary.withheld_lines, [2].into());
}
