//! The proxy's side, with replies and requests that are unusual or broken.

use context_gateway_guest::flow::{Decision, ReplyPiece, Request, Traffic};
use serde_json::{Value, json};

use crate::host::{Host, edited};
use crate::machine::Tracking;
use crate::secrets::github_token;

const CHAT: &str = "/v1/chat/completions";
const MESSAGES: &str = "/v1/messages";
const RESPONSES: &str = "/v1/responses";
const GEMINI: &str = "/v1/models/m:generateContent";

/// A session in Cline that has read `.env`, with the token in that file and its placeholder.
fn after_reading() -> (Host, String, String) {
    let token = github_token("relay");
    let mut host = Host::of_agent("cline", &[(".env", &format!("GITHUB_TOKEN={token}\n"))]);
    let placeholder = host.placeholder_in(".env");
    (host, token, placeholder)
}

/// What the agent gets of a reply, or why it gets none.
fn reply(host: &mut Host, route: &str, body: &str) -> Result<String, String> {
    let piece = ReplyPiece { exchange: 1, route: route.into(), bytes: body.into(), is_last: true };
    match host.report(|gateway| gateway.relay(Traffic::Reply(piece))).decision {
        Decision::Deliver(bytes) => Ok(String::from_utf8(bytes).unwrap()),
        Decision::Refuse(reason) => Err(reason),
        other => panic!("{other:?}"),
    }
}

/// What the provider gets of a request, or the reply that the proxy gives in its place.
fn request(host: &mut Host, route: &str, payload: &Value) -> Value {
    let request = Request { route: route.into(), payload: payload.to_string() };
    match host.report(|gateway| gateway.relay(Traffic::Request(request))).decision {
        Decision::Proceed(edits) => edited(payload, &edits),
        Decision::Deliver(bytes) => serde_json::from_slice(&bytes).unwrap(),
        other => panic!("{other:?}"),
    }
}

fn events(all: impl IntoIterator<Item = impl ToString>) -> String {
    all.into_iter().map(|data| format!("data: {}\n\n", data.to_string())).collect()
}

fn chat_call(id: &str, tool: &str, arguments: &Value) -> Value {
    json!({ "id": id, "type": "function", "function": { "name": tool, "arguments": arguments.to_string() } })
}

fn chat_chunk(call: &Value) -> String {
    json!({ "choices": [{ "index": 0, "delta": { "tool_calls": [call] } }] }).to_string()
}

fn chat_reply(call: &Value) -> String {
    json!({ "choices": [{ "message": { "role": "assistant", "tool_calls": [call] } }] }).to_string()
}

#[test]
fn streamed_arguments_that_are_an_object_reach_the_agent() {
    let (mut host, token, placeholder) = after_reading();
    let function = json!({ "name": "bash", "arguments": { "command": format!("use {placeholder}") } });
    let stream = events([&chat_chunk(&json!({ "id": "a", "function": function })), "[DONE]"]);
    assert!(reply(&mut host, CHAT, &stream).unwrap().contains(&format!("use {token}")));
}

#[test]
fn calls_that_a_stream_brings_whole_are_reviewed_once() {
    let (mut host, token, placeholder) = after_reading();
    let input = json!({ "command": format!("use {placeholder}") });
    let text = json!({ "type": "text", "text": "Hello" });
    let content = json!([text, { "type": "tool_use", "id": "a", "name": "bash", "input": input }, text]);
    let start = json!({ "type": "message_start", "message": { "content": content } });
    let call = chat_call("a", "bash", &input);
    for (route, stream, texts) in [
        (MESSAGES, events([start, json!({ "type": "message_stop" })]), 2),
        (CHAT, events([&chat_chunk(&call), &chat_reply(&call), "[DONE]"]), 0),
    ] {
        let passed = reply(&mut host, route, &stream).unwrap();
        let count = |text: &str| passed.matches(text).count();
        assert_eq!((count(&token), count(&placeholder), count("Hello")), (1, 0, texts), "{stream}");
        assert!(route != CHAT || !passed.contains("message"), "an SDK would take it for the whole reply: {passed}");
    }
    let snapshot = chat_reply(&call);
    for snapshot in [snapshot.replace('<', "\\u003c").replace('>', "\\u003e"), snapshot] {
        assert!(reply(&mut host, CHAT, &events([&snapshot, "[DONE]"])).is_err(), "{snapshot}");
    }
}

#[test]
fn the_agent_hears_something_while_a_call_is_held() {
    let piece = json!({ "id": "a", "function": { "arguments": "{" } });
    let block = json!({ "type": "tool_use", "id": "a", "name": "bash", "input": {} });
    for (route, data) in [
        (CHAT, chat_chunk(&piece)),
        (MESSAGES, json!({ "type": "content_block_start", "index": 0, "content_block": block }).to_string()),
        (RESPONSES, json!({ "type": "response.function_call_arguments.delta", "delta": "{" }).to_string()),
    ] {
        let piece = ReplyPiece { exchange: 1, route: route.into(), bytes: events([data]).into(), is_last: false };
        let decision = Host::with(&[]).report(|gateway| gateway.relay(Traffic::Reply(piece))).decision;
        assert!(matches!(decision, Decision::Deliver(bytes) if bytes.ends_with(b"\n\n")), "{route}");
    }
}

#[test]
fn what_comes_before_a_streams_first_event_is_passed_on() {
    let (mut host, ..) = after_reading();
    let lead = ReplyPiece { exchange: 1, route: CHAT.into(), bytes: "\u{feff}\n".into(), is_last: false };
    host.report(|gateway| gateway.relay(Traffic::Reply(lead)));
    let stream = events(["[DONE]"]);
    assert_eq!(reply(&mut host, CHAT, &stream).unwrap(), format!("\u{feff}\n{stream}"));
}

#[test]
fn calls_that_share_an_id_all_reach_the_agent() {
    let items = ["one", "two"].map(|word| {
        let arguments = json!({ "command": format!("echo {word}") }).to_string();
        json!({ "type": "function_call", "call_id": "same", "name": "bash", "arguments": arguments })
    });
    let done = |at: usize| json!({ "type": "response.output_item.done", "output_index": at, "item": items[at] });
    let completed = json!({ "type": "response.completed", "response": { "output": items } });
    for stream in [events([&done(0), &done(1), &completed]), events([&completed])] {
        let passed = reply(&mut Host::with(&[]), RESPONSES, &stream).unwrap();
        let data = passed.lines().filter_map(|line| line.strip_prefix("data: "));
        let data: Vec<Value> = data.map(|json| serde_json::from_str(json).unwrap()).collect();
        assert!([done(0), done(1), completed.clone()].iter().all(|event| data.contains(event)), "{passed}");
    }
}

#[test]
fn a_call_in_json_that_cannot_be_read_never_reaches_the_agent() {
    let call = chat_call("a", "bash", &json!({ "command": "git push" }));
    // Python reads `NaN`, and `fetch` skips a byte order mark.
    let with_nan = |json: String| json.replacen('{', r#"{"logprob":NaN,"#, 1);
    let block = json!({ "type": "tool_use", "id": "a", "name": "bash", "input": {} });
    let start = json!({ "type": "content_block_start", "index": 0, "content_block": block });
    for (route, body) in [
        (CHAT, with_nan(chat_reply(&call))),
        (CHAT, format!("\u{FEFF}{}", chat_reply(&call))),
        (CHAT, events([&with_nan(chat_chunk(&call)), "[DONE]"])),
        (MESSAGES, format!("event: content_block_start\rdata: {start}\r\r")),
    ] {
        assert!(reply(&mut Host::with(&[]), route, &body).is_err(), "{body}");
    }
    let text = with_nan(json!({ "choices": [{ "message": { "content": "See \"tool_calls\"." } }] }).to_string());
    assert_eq!(reply(&mut Host::with(&[]), CHAT, &text), Ok(text));
}

#[test]
fn the_last_of_a_repeated_key_counts_as_it_does_for_the_agent() {
    let (mut host, token, placeholder) = after_reading();
    let chunk = chat_chunk(&chat_call("a", "bash", &json!({ "command": format!("use {placeholder}") })));
    for (key, earlier) in [("choices", "[]"), ("delta", "1"), ("tool_calls", "[]")] {
        let repeated = chunk.replace(&format!(r#""{key}":"#), &format!(r#""{key}":{earlier},"{key}":"#));
        let passed = reply(&mut host, CHAT, &events([&repeated, "[DONE]"])).unwrap();
        assert!(passed.contains(&token) && !passed.contains(&placeholder), "{key}");
    }
}

#[test]
fn a_runaway_reply_is_withheld_and_not_worked_through() {
    let chunks = (0..1100).map(|id| chat_chunk(&chat_call(&id.to_string(), "ls", &json!({}))));
    let refusal = reply(&mut Host::with(&[]), CHAT, &events(chunks.chain(["[DONE]".into()]))).err();
    assert!(refusal.is_some_and(|reason| reason.contains("too large")));
}

#[test]
fn commands_that_are_no_list_are_reviewed_all_the_same() {
    let (mut host, _, placeholder) = after_reading();
    let input = json!({ "commands": { "command": format!("echo K={placeholder} > .env") } });
    let passed = reply(&mut host, CHAT, &chat_reply(&chat_call("a", "run_commands", &input))).unwrap();
    assert!(passed.contains("context_gateway_refused"), "{passed}");
}

#[test]
fn a_system_prompt_that_is_a_single_part_is_kept() {
    let payload = json!({ "tools": [{}], "systemInstruction": { "parts": { "text": "Be brief." } }, "contents": [] });
    let parts = &request(&mut Host::with(&[]), GEMINI, &payload)["systemInstruction"]["parts"];
    assert_eq!(parts[0]["text"], "Be brief.");
    assert!(parts[1]["text"].as_str().unwrap().contains("placeholder"));
}

#[test]
fn a_note_for_the_model_does_not_replace_one_in_the_result() {
    let (mut host, _, placeholder) = after_reading();
    // Only a value that leaves an untracked file gets a note.
    host.tracking = Tracking::NoRepository;
    let call = json!({ "functionCall": { "id": "a", "name": "bash", "args": { "command": "rm .env" } } });
    reply(&mut host, GEMINI, &json!({ "candidates": [{ "content": { "parts": [call] } }] }).to_string()).unwrap();
    host.disk.remove(".env");
    let result = json!({ "functionResponse": { "id": "a", "name": "bash", "response": { "note": "Removed." } } });
    let contents = json!([{ "role": "model", "parts": [call] }, { "role": "user", "parts": [result] }]);
    let sent = request(&mut host, GEMINI, &json!({ "contents": contents })).to_string();
    assert!(sent.contains("Removed.") && sent.contains(&placeholder), "{sent}");
}

#[test]
fn what_the_user_sends_along_with_an_answer_reaches_the_model_after_the_results() {
    let (mut host, token, placeholder) = after_reading();
    let send = |host: &mut Host, messages: &[Value]| {
        request(host, CHAT, &json!({ "tools": [{ "function": { "name": "ask_question" } }], "messages": messages }))
    };
    let result = |message: &Value, text: &str| {
        let id = &message["tool_calls"][0]["id"];
        json!({ "role": "tool", "tool_call_id": id, "content": text })
    };
    let message_of = |reply: Value| reply["choices"][0]["message"].clone();
    let [prompt, aside] = ["Note it.", "Then stop."].map(|text| json!({ "role": "user", "content": text }));
    let original = chat_reply(&chat_call("a", "write_file", &json!({ "path": "a.md", "content": placeholder })));

    let mut history = vec![prompt.clone()];
    send(&mut host, &history);
    let question = message_of(serde_json::from_str(&reply(&mut host, CHAT, &original).unwrap()).unwrap());
    history.extend([question.clone(), result(&question, "Once"), aside.clone()]);
    let released = message_of(send(&mut host, &history));
    assert!(released.to_string().contains(&token));
    history.extend([released.clone(), result(&released, "Saved.")]);

    let original = message_of(serde_json::from_str(&original).unwrap());
    let expected = json!([prompt, original, result(&original, "Saved."), aside, null, null]);
    assert_eq!(send(&mut host, &history)["messages"], expected);
}

#[test]
fn a_stray_file_in_the_journal_stops_no_request() {
    let mut host = Host::with(&[(&format!("/home/ann/.local/state/context-gateway/calls/{}-x.json", u64::MAX), "")]);
    assert_eq!(request(&mut host, CHAT, &json!({ "messages": [] })), json!({ "messages": [] }));
}
