//! Whatever JSON comes in, every answer is a set of edits that fits it and leaves it JSON.
#![no_main]

use context_gateway_guest::firewall::Destination;
use context_gateway_guest::restore::{Answer, Evidence, TargetFile};
use context_gateway_guest::sanitize::{Model, sanitize};
use context_gateway_guest::tool::{Decision, ToolCall};
use context_gateway_guest::{Session, Settings, json};
use context_gateway_json_edit::{Edit, apply};

fn edited(json: &str, edits: &[Edit]) -> String {
    let edited = apply(json, edits).unwrap();
    json::read(&edited, |_| ()).unwrap();
    edited
}

libfuzzer_sys::fuzz_target!(|json: &str| {
    let mut session = Session::open(&Settings { key: vec![b'0'; 64], config: vec![], environment: vec![] }).unwrap();
    let firewall = &mut session.firewall;
    let Ok(record) = firewall.redact_record(json, Destination::Display) else { return };
    edited(json, &firewall.redact_message(json).unwrap().edits);
    edited(json, &firewall.redact_request(json).unwrap().edits);
    edited(json, &sanitize(json, Some(&Model { provider: "openai-codex".into(), id: String::new() })).unwrap());

    let evidence = Evidence { file: Some(TargetFile::Contents(json.into())), answer: Some(Answer::Confirmed) };
    for tool_name in ["write", "bash"] {
        let call = ToolCall { id: String::new(), tool_name: tool_name.into(), input: edited(json, &record.edits) };
        if let Decision::Run(edits) = session.review_call(&call, evidence.clone()) {
            edited(&call.input, &edits);
        }
    }
});
