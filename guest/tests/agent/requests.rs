//! What is exempt in a request, and what becomes of signed reasoning.

use context_gateway_guest::firewall::Destination;
use serde_json::{Value, json};

use crate::host::{Host, edited};
use crate::secrets::{password, token};

/// `KEEP` marks where a token must stay, and `HIDE` where it must go.
#[track_caller]
fn assert_sent_as(template: Value, expected: Option<Value>) {
    let mut host = Host::with(&[("a", &token("position"))]);
    let fill = |value: &Value, hidden: &str| -> Value {
        serde_json::from_str(&value.to_string().replace("KEEP", &token("position")).replace("HIDE", hidden)).unwrap()
    };
    let sent = host.request(&fill(&template, &token("position")));
    assert_eq!(sent, fill(expected.as_ref().unwrap_or(&template), &host.read("a")));
}

#[test]
fn what_the_provider_itself_needs_stays() {
    let image = |url| json!({ "type": "image_url", "image_url": { "url": url } });
    assert_sent_as(
        json!({
            "tools": [
                { "type": "mcp", "server_url": "https://a.test/KEEP", "authorization": "KEEP", "headers": { "X": "KEEP" }, "server_description": "HIDE" },
                { "type": "function", "authorization": "HIDE" },
            ],
            "mcp_servers": [{ "type": "url", "url": "https://a.test", "authorization_token": "KEEP" }],
            "messages": [{ "role": "user", "content": [image("https://a.test/a.png?sig=KEEP"), { "type": "text", "text": "https://a.test/?sig=HIDE" }] }],
        }),
        None,
    );
}

#[test]
fn reasoning_is_exempt_only_where_it_is_signed() {
    let summary = |text| json!([{ "type": "text", "text": text }]);
    assert_sent_as(
        json!({ "model": "claude-sonnet-4-5", "input": [
            { "type": "thought", "summary": summary("HIDE") },
            { "type": "thought", "summary": summary("KEEP"), "signature": "KEEP" },
            { "type": "reasoning", "content": summary("HIDE") },
            { "role": "assistant", "reasoning_details": [
                { "type": "reasoning.text", "text": "HIDE" },
                { "type": "reasoning.summary", "summary": "HIDE" },
                { "type": "reasoning.text", "text": "KEEP", "signature": "KEEP" },
                { "type": "reasoning.encrypted", "data": "KEEP" },
            ] },
        ] }),
        None,
    );
}

#[test]
fn googles_text_loses_its_signature_when_it_changes() {
    let with = |first: Value| json!({ "contents": [{ "role": "model", "parts": [first, { "text": "fine", "thoughtSignature": "c2ln" }] }] });
    assert_sent_as(with(json!({ "text": "HIDE", "thoughtSignature": "c2ln" })), Some(with(json!({ "text": "HIDE" }))));

    let part = |signature: &str| json!({ "type": "text", "text": token("stored"), "textSignature": signature });
    let reply = json!({ "role": "assistant", "content": [part("c2ln"), part("{\"v\":1,\"id\":\"msg_1\"}")] });
    let stored = Host::with(&[]).store(&reply);
    assert_eq!([0, 1].map(|at| stored["content"][at].get("textSignature").is_some()), [false, true]);
}

#[test]
fn a_stored_signature_that_lists_reasoning_in_the_clear_is_scanned() {
    for signed in [json!(null), json!("c2ln")] {
        let details = json!([{ "type": "reasoning.text", "text": token("listed"), "signature": signed }]).to_string();
        let reply = json!({ "role": "assistant", "content": [{ "type": "thinking", "thinking": "", "thinkingSignature": details }] });
        let host = Host::of_stored_sessions();
        let redaction =
            host.gateway.session().firewall.redact_record(&reply.to_string(), Destination::SessionLog).unwrap();
        assert_eq!(redaction.findings.len(), 1);
        assert_eq!(edited(&reply, &redaction.edits)["content"], json!([{ "type": "thinking", "thinking": "" }]));
    }
}

#[test]
fn stored_reasoning_that_claude_would_refuse_unsigned_becomes_text() {
    let block = |text: &str| json!({ "type": "thinking", "thinking": text, "signature": "c2ln" });
    let reply = json!({ "role": "assistant", "content": [block(&token("thought")), block("harmless")] });
    let host = Host::of_stored_sessions();
    let redaction = host.gateway.session().firewall.redact_record(&reply.to_string(), Destination::SessionLog).unwrap();
    let text = json!({ "type": "text", "text": redaction.findings[0].placeholder });
    assert_eq!(edited(&reply, &redaction.edits)["content"], json!([text, block("harmless")]));
}

/// A conversation with Claude, in which each reply begins with a block of reasoning.
struct Conversation {
    host: Host,
    model: &'static str,
    messages: Vec<Value>,
}

impl Conversation {
    fn new(model: &'static str) -> Self {
        Self { host: Host::with(&[]), model, messages: Vec::new() }
    }

    /// Stores a prompt, and returns the signatures that the request for it holds.
    fn say(&mut self, text: &str) -> String {
        let prompt = json!({ "role": "user", "content": text });
        self.messages.push(self.host.store(&prompt));
        self.host.log = self.messages.clone();
        let sent = self.host.request(&json!({ "model": self.model, "messages": self.messages }));
        let signature = (self.messages.len() / 2).to_string();
        let thinking = json!({ "type": "thinking", "thinking": "Hm.", "signature": signature });
        self.messages.push(json!({ "role": "assistant", "content": [thinking, { "type": "text", "text": "Noted." }] }));
        let replies = sent["messages"].as_array().unwrap().iter().filter_map(|message| message["content"].as_array());
        assert!(replies.clone().all(|parts| parts.last().unwrap()["text"] == "Noted."));
        replies.flatten().filter_map(|part| part["signature"].as_str()).collect()
    }
}

#[test]
fn reasoning_made_between_a_bare_value_and_its_discovery_stays_out_from_then_on() {
    let mut conversation = Conversation::new("claude-opus-5-5");
    conversation.say("Hello there.");
    conversation.say(&format!("It printed {}", password("late")));
    assert_eq!(conversation.say("And so on."), "01");
    assert_eq!(conversation.say(&format!("password={}", password("late"))), "0");
    assert_eq!(conversation.say(&format!("Another, {}", token("other"))), "03");
    conversation.host.restart();
    conversation.host.put("db.ini", &format!("password={}", password("late")));
    conversation.host.read("db.ini");
    assert_eq!(conversation.say("After a restart."), "034");
}

#[test]
fn a_model_that_binds_nothing_keeps_its_reasoning() {
    let mut conversation = Conversation::new("claude-sonnet-4-5");
    conversation.say(&format!("It printed {}", password("late")));
    assert_eq!(conversation.say(&format!("password={}", password("late"))), "0");
}

#[test]
fn every_api_pairs_a_result_with_its_call() {
    let (arguments, value) = (json!({ "path": "config/master.key" }), password("paired"));
    for payload in [
        json!({ "messages": [
            { "role": "assistant", "tool_calls": [{ "id": "a", "type": "function", "function": { "name": "read", "arguments": arguments.to_string() } }] },
            { "role": "tool", "tool_call_id": "a", "content": value },
        ] }),
        json!({ "input": [
            { "type": "function_call", "id": "fc", "call_id": "a", "name": "read", "arguments": arguments.to_string() },
            { "type": "function_call_output", "call_id": "a", "output": value },
        ] }),
        json!({ "messages": [
            { "role": "assistant", "content": [{ "type": "tool_use", "id": "a", "name": "read", "input": arguments }] },
            { "role": "user", "content": [{ "type": "tool_result", "tool_use_id": "a", "content": [{ "type": "text", "text": value }] }] },
        ] }),
        json!({ "contents": [
            { "role": "model", "parts": [{ "functionCall": { "name": "read", "args": arguments } }] },
            { "role": "user", "parts": [{ "functionResponse": { "name": "read", "response": { "output": value } } }] },
        ] }),
        json!({ "messages": [
            { "role": "assistant", "content": [{ "toolUse": { "toolUseId": "a", "name": "read", "input": arguments } }] },
            { "role": "user", "content": [{ "toolResult": { "toolUseId": "a", "content": [{ "text": value }] } }] },
        ] }),
    ] {
        let sent = Host::with(&[]).request(&payload).to_string();
        assert_eq!(sent.replace(&crate::host::placeholders(&sent).concat(), &value), payload.to_string());
        assert!(!sent.contains(&value), "{sent}");
    }
}

#[test]
fn a_text_is_searched_again_for_the_value_of_a_placeholder_that_comes_later() {
    let value = password("recalled");
    let placeholder = Host::with(&[("db.conf", &format!("password={value}\n"))]).placeholder_in("db.conf");
    let mut host = Host::with(&[]);
    let request = |texts: &[&str]| json!({ "input": texts });
    let unrelated = "<SECRET:password:0123456789ab>";
    assert_eq!(host.request(&request(&[unrelated, &value])), request(&[unrelated, &value]));
    assert_eq!(host.request(&request(&[&value, &placeholder])), request(&[&placeholder, &placeholder]));
}
