//! Whatever JSON comes in, both parsers read it alike, and every answer is a set of edits that fits it and leaves it JSON.
#![no_main]

use context_gateway_fuzz::{open, review};
use context_gateway_guest::firewall::Destination;
use context_gateway_guest::flow::Decision;
use context_gateway_guest::json;
use context_gateway_guest::sanitize::{Model, sanitize};
use context_gateway_json_edit::{self as json_edit, Edit, apply, mend_surrogates};
use serde_json::Value;
use serde_json::value::RawValue;

/// Numbers are never written back, so their last digits may differ.
fn without_numbers(value: Value) -> Value {
    match value {
        Value::Number(_) => 0.into(),
        Value::Array(elements) => elements.into_iter().map(without_numbers).collect(),
        Value::Object(members) => members.into_iter().map(|(key, member)| (key, without_numbers(member))).collect(),
        other => other,
    }
}

/// simd-json reads documents, and our cursor opens them for edits. serde_json is the reference for both.
fn assert_parsers_agree(json: &str) {
    let parse = |json: &str| serde_json::from_str(json).ok().map(without_numbers);
    let read = json_edit::read(json, |root| root.to_json()).ok();
    assert!(read.is_none() || serde_json::from_str::<&RawValue>(json).is_ok(), "what is read can be edited");
    if let Ok(elements) = serde_json::from_str::<Vec<&RawValue>>(json) {
        assert_eq!(json_edit::elements(json), Some(elements.into_iter().map(RawValue::get).collect()));
    }
    if let Some(value) = parse(&mend_surrogates(json)) {
        assert_eq!(read.as_deref().and_then(parse), Some(value));
    }
}

fn edited(json: &str, edits: &[Edit]) -> String {
    let edited = apply(json, edits).unwrap();
    json::read(&edited, |_| ()).unwrap();
    edited
}

libfuzzer_sys::fuzz_target!(|json: &str| {
    assert_parsers_agree(json);
    let mut gateway = open(Vec::new());
    let Ok(record) = gateway.session().firewall.redact_record(json, Destination::Display) else { return };
    edited(json, &gateway.session().firewall.redact_record(json, Destination::SessionLog).unwrap().edits);
    edited(json, &gateway.session().firewall.redact_request(json).unwrap().edits);
    edited(json, &sanitize(json, Some(&Model { provider: "openai-codex".into(), id: String::new() })).unwrap());

    let input = edited(json, &record.edits);
    for tool in ["write", "bash"] {
        if let (Decision::Proceed(edits), _) = review(&mut gateway, tool, &input, json) {
            edited(&input, &edits);
        }
    }
});
