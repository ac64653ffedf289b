//! Opaque data is exempt by position. `BAIT` marks where a token must stay, and `LEAK` where it must go.

use context_gateway::types::Destination;
use serde_json::{Value, json};

use crate::host::{Host, parse};
use crate::support::*;

#[track_caller]
fn assert_exempt_by_position(template: &Value, check: impl Fn(&mut Host, &Value) -> Value) {
    let (secret, mut host) = (token("position"), Host::new());
    let fill = |leak: &str| parse(&template.to_string().replace("BAIT", &secret).replace("LEAK", leak));
    assert_eq!(check(&mut Host::new(), &fill(&secret)), fill(&host.read(&secret)));
}

#[test]
fn each_providers_opaque_fields_stay_and_all_else_is_redacted() {
    let arguments = r#"{"command": "echo LEAK", "signature": "LEAK"}"#;
    let impostor = json!({ "type": "thinking", "signature": "LEAK", "thinking": "LEAK", "data": "LEAK" });
    let payloads = [
        json!({ "messages": [
            { "role": "user", "content": [
                { "type": "image_url", "image_url": { "url": "data:image/png;base64,/BAIT" } },
                { "type": "image_url", "image_url": { "url": "https://example.test/a.png?t=BAIT" } },
            ] },
            { "role": "assistant", "content": "LEAK", "reasoning_content": "LEAK", "reasoning_opaque": "BAIT",
              "reasoning_details": [{ "type": "reasoning.encrypted", "data": "BAIT" }],
              "tool_calls": [{ "id": "BAIT", "type": "function", "function": { "name": "bash", "arguments": arguments } }] },
            { "role": "tool", "tool_call_id": "BAIT", "content": "LEAK", "reasoning_opaque": "LEAK" },
        ], "tools": [{ "function": { "description": "LEAK" } }] }),
        json!({ "instructions": "LEAK", "input": [
            { "type": "reasoning", "id": "BAIT", "encrypted_content": "BAIT", "summary": [{ "text": "BAIT" }] },
            { "type": "function_call", "id": "BAIT", "call_id": "BAIT", "name": "bash", "arguments": arguments },
            { "type": "function_call_output", "call_id": "BAIT", "output": [
                { "type": "input_text", "text": "LEAK" }, { "type": "input_image", "image_url": "data:image/png;base64,/BAIT" },
            ] },
        ] }),
        json!({ "system": [{ "type": "text", "text": "LEAK" }], "messages": [
            { "role": "assistant", "content": [
                { "type": "thinking", "thinking": "BAIT", "signature": "BAIT" },
                { "type": "redacted_thinking", "data": "BAIT" },
                { "type": "thinking", "thinking": "LEAK", "signature": "" },
                { "type": "text", "text": "LEAK" },
                { "type": "tool_use", "id": "BAIT", "name": "write", "input": impostor },
            ] },
            { "role": "user", "content": [impostor, { "type": "tool_result", "tool_use_id": "BAIT", "content": [
                { "type": "image", "source": { "type": "base64", "data": "BAIT" } },
                { "type": "document", "source": { "type": "text", "data": "LEAK" } },
            ] }] },
        ] }),
        json!({ "config": { "systemInstruction": "LEAK" }, "contents": [
            { "role": "model", "parts": [
                { "thought": true, "text": "BAIT", "thoughtSignature": "BAIT" },
                { "text": "LEAK" },
                { "functionCall": { "name": "bash", "args": { "thoughtSignature": "LEAK" } }, "thoughtSignature": "BAIT" },
            ] },
            { "role": "user", "parts": [{ "inlineData": { "data": "BAIT" } }, { "functionResponse": {
                "name": "read", "response": { "inlineData": { "data": "LEAK" } }, "parts": [{ "inlineData": { "data": "BAIT" } }],
            } }] },
        ] }),
        json!({ "messages": [
            { "role": "assistant", "content": [
                { "reasoningContent": { "reasoningText": { "text": "BAIT", "signature": "BAIT" } } },
                { "reasoningContent": { "reasoningText": { "text": "LEAK" } } },
                { "toolUse": { "toolUseId": "BAIT", "name": "bash", "input": { "command": "LEAK" } } },
            ] },
            { "role": "user", "content": [{ "toolResult": { "toolUseId": "BAIT", "content": [
                { "text": "LEAK" }, { "image": { "source": { "bytes": "BAIT" } } },
            ] } }] },
        ] }),
    ];
    payloads.iter().for_each(|payload| assert_exempt_by_position(payload, Host::request));
}

#[test]
fn a_live_reply_keeps_its_arguments_and_signed_reasoning() {
    let reply = json!({ "role": "assistant", "errorMessage": "LEAK", "content": [
        { "type": "thinking", "thinking": "BAIT", "thinkingSignature": "BAIT" },
        { "type": "thinking", "thinking": "LEAK", "thinkingSignature": "reasoning_content" },
        { "type": "text", "text": "harmless", "textSignature": "BAIT" },
        { "type": "text", "text": "LEAK" },
        { "type": "toolCall", "id": "c1", "name": "bash", "arguments": { "command": "BAIT" }, "thoughtSignature": "BAIT" },
    ] });
    assert_exempt_by_position(&reply, Host::message);
}

#[test]
fn text_that_is_changed_loses_its_signature() {
    let reply = |part: Value| json!({ "role": "assistant", "content": [part] });
    let mut host = Host::new();
    let stored = host.message(&reply(with(text_part(&token("signed")), "textSignature", json!("c2lnbmVk"))));
    assert_eq!(stored, reply(text_part(&host.read(&token("signed")))));
}

#[test]
fn a_tool_cannot_exempt_its_output_by_the_names_of_its_keys() {
    let image = |data| json!({ "type": "image", "data": data, "mimeType": "image/png" });
    let mut message = result_message("c1", "tool", "LEAK");
    message["content"].as_array_mut().unwrap().extend([image("BAIT"), json!({ "type": "resource", "data": "LEAK" })]);
    message["details"] = json!({ "id": "LEAK", "signature": "LEAK", "content": [image("LEAK")], "role": "assistant" });
    message["structuredContent"] = json!({ "id": "LEAK", "content": [image("BAIT")], "nested": image("LEAK") });
    assert_exempt_by_position(&message, Host::stored);
}

#[test]
fn in_a_record_reasoning_is_redacted_and_loses_its_signature() {
    let secret = token("reasoning");
    let item = json!({ "type": "reasoning", "summary": [{ "text": secret }], "encrypted_content": "c2VhbGVk" });
    let thinking =
        |text: &str, signature: &str| json!({ "type": "thinking", "thinking": text, "thinkingSignature": signature });
    let reply = json!({ "role": "assistant", "content": [
        thinking(&secret, "c2lnbmVk"), thinking("harmless", &item.to_string()), thinking("harmless", "c2lnbmVk"),
    ] });

    let (json, findings) = Host::new().session.redact_record(&reply.to_string(), Destination::Provider).unwrap();

    let unsigned = |text: &str| json!({ "type": "thinking", "thinking": text });
    let expected = json!([unsigned(&findings[0].placeholder), unsigned("harmless"), thinking("harmless", "c2lnbmVk")]);
    assert_eq!(parse(&json)["content"], expected);
}
