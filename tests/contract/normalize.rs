use serde_json::{Value, json};

use crate::host::Host;
use crate::support::*;

fn cut(tool: &str, text: &str) -> Value {
    with(result_message("c1", tool, &format!("{text}\n\n[cut]")), "details", truncation(text))
}

fn without_duplicate(mut message: Value) -> Value {
    message["details"]["truncation"].as_object_mut().unwrap().shift_remove("content").unwrap();
    message
}

fn normalized(message: &Value) -> Value {
    Host::with_config(json!({ "normalize": true })).stored(message)
}

#[test]
fn it_is_off_by_default() {
    assert_eq!(Host::new().stored(&cut("read", "one")), cut("read", "one"));
}

#[test]
fn only_the_duplicate_goes_for_each_measured_tool() {
    for tool in ["read", "bash", "shell", "shell_command", "ast_grep", "grep", "find", "ls", " Read "] {
        assert_eq!(
            normalized(&cut(tool, "one\ntwo")).to_string(),
            without_duplicate(cut(tool, "one\ntwo")).to_string()
        );
    }
}

#[test]
fn a_failed_command_is_normalized_and_a_mutation_never_is() {
    let failed = |tool| with(cut(tool, "one"), "isError", json!(true));
    assert_eq!(normalized(&failed("bash")), without_duplicate(failed("bash")));
    for message in ["edit", "write", "apply_patch"].into_iter().flat_map(|tool| [cut(tool, "one"), failed(tool)]) {
        assert_eq!(normalized(&message), message);
    }
}

#[test]
fn a_record_from_an_older_pi_is_complete_without_its_maxima() {
    let mut message = cut("read", "one");
    message["details"]["truncation"].as_object_mut().unwrap().retain(|key, _| !key.starts_with("max"));
    assert_eq!(normalized(&message), without_duplicate(message));
}

#[test]
fn unicode_and_text_around_an_image_are_handled_and_twice_is_once() {
    let mut message = cut("read", "é 日本語 🙂 end");
    let image = json!({ "type": "image", "data": "aGk=", "mimeType": "image/png" });
    message["content"] = json!([text_part("é 日本"), image, text_part("語 🙂 end\n\n[cut]")]);

    let once = normalized(&message);

    assert_eq!(once, without_duplicate(message));
    assert_eq!(normalized(&once), once);
}

#[test]
fn unknown_tools_malformed_records_and_other_text_are_left_alone() {
    let mut cases =
        vec![cut("web_fetch", "one"), cut("powershell", "one"), with(cut("read", "one"), "details", json!([1]))];
    for (key, value) in [
        ("content", json!("two")),
        ("content", json!("ne")),
        ("content", json!("")),
        ("content", json!(1)),
        ("truncated", json!(false)),
        ("truncatedBy", json!("tokens")),
        ("totalLines", json!(-1)),
        ("totalBytes", json!("9000")),
        ("outputBytes", Value::Null),
        ("maxLines", json!("2")),
        ("lastLinePartial", json!(0)),
    ] {
        let mut message = cut("read", "one");
        message["details"]["truncation"][key] = value;
        cases.push(message);
    }
    for message in cases {
        assert_eq!(normalized(&message), message);
    }
}

#[test]
fn removed_bytes_are_log_bytes_and_the_model_sees_no_less() {
    let message = cut("bash", "a \"quoted\"\nline");
    let (mut on, mut off) = (Host::with_config(json!({ "normalize": true })), Host::new());

    let (checked, unchanged) = (on.run(json!({}), &message), off.run(json!({}), &message));

    assert_eq!(checked.normalized_bytes as usize, message.to_string().len() - checked.result.json().len());
    assert_eq!(unchanged.observation.unwrap().duplicate_bytes, checked.normalized_bytes);
    assert_eq!(checked.result.text(), unchanged.result.text());
    assert_eq!(on.telemetry(), off.telemetry());
}

#[test]
fn a_trusted_name_and_shape_buy_no_exemption_from_the_firewall() {
    let mut message = cut("read", "one");
    message["details"]["fullOutputPath"] = json!(token("impostor"));
    assert_hidden(&normalized(&message).to_string(), &token("impostor"));
}
