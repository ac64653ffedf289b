//! Chat Completions: a call comes in fragments, each in a chunk's `delta.tool_calls`.

use std::collections::BTreeMap;

use context_gateway_json_edit::{members, quote, unquote};

use super::super::raw::{self, EACH, at, text_at, with};
use super::super::wire::CallPart;
use super::{Event, Fault, MAX_CALLS, Replacements, Stream, list, number};
use crate::id::json_has_placeholder;

const FRAGMENTS: &[&str] = &["delta", "tool_calls"];
/// Some servers also put the message so far into a chunk. OpenAI's SDK lets that replace what it built from the deltas.
const SNAPSHOT_CALLS: &[&str] = &["message", "tool_calls"];
const LAST: &str = "[DONE]";

#[derive(Default)]
pub(super) struct Chat {
    calls: Vec<PartialCall>,
    /// A chunk to take the reply's id and model from.
    frame: String,
    /// The chunk that gives the reason for finishing, and all after it.
    held: Vec<Event>,
}

#[derive(Default)]
struct PartialCall {
    choice: usize,
    index: Option<usize>,
    id: String,
    /// Every member of its fragments but the pieces of its name and arguments, as JSON.
    members: BTreeMap<String, String>,
    is_custom: bool,
    name: String,
    arguments: String,
}

impl Chat {
    fn add(&mut self, choice: usize, fragment: &str) {
        let Some(fields) = members(fragment).filter(|_| self.calls.len() <= MAX_CALLS) else { return };
        let (index, id) = (number(fragment, "index"), text_at(fragment, &["id"]));
        // Some servers give every call the same index, or none.
        let is_continued = |call: &PartialCall| {
            (call.choice, call.index) == (choice, index) && (id.is_empty() || call.id.is_empty() || call.id == id)
        };
        let position = self.calls.iter().rposition(is_continued).unwrap_or_else(|| {
            self.calls.push(PartialCall { choice, index, ..PartialCall::default() });
            self.calls.len() - 1
        });
        let call = &mut self.calls[position];
        if call.id.is_empty() {
            call.id = id;
        }
        for (key, value) in
            fields.into_iter().filter(|(key, value)| key != "index" && !matches!(*value, "null" | "\"\""))
        {
            if key == "function" || key == "custom" {
                call.is_custom = key == "custom";
                // Some servers send the arguments as an object, and not as JSON in a string.
                let piece = at(value, &[if call.is_custom { "input" } else { "arguments" }]);
                call.arguments.extend(piece.map(|json| unquote(json).unwrap_or_else(|| json.to_owned())));
                let name = text_at(value, &["name"]);
                if name != call.name {
                    call.name += &name;
                }
            } else {
                call.members.insert(key, value.to_owned());
            }
        }
    }

    /// Takes the fragments out of a choice, and a snapshot that repeats them. Gives the rest of it.
    fn take_calls(&mut self, choice: &str) -> String {
        let index = number(choice, "index").unwrap_or(0);
        for fragment in raw::all(choice, &[FRAGMENTS, &[EACH]].concat()) {
            self.add(index, fragment);
        }
        let is_repeated = at(choice, SNAPSHOT_CALLS).is_some() && self.calls.iter().any(|call| call.choice == index);
        let rest = with(choice, &[(FRAGMENTS, None)]);
        if is_repeated { with(&rest, &[(&SNAPSHOT_CALLS[..1], None)]) } else { rest }
    }
}

impl Stream for Chat {
    fn take(&mut self, mut event: Event) -> Result<Option<Event>, Fault> {
        let choices = raw::all(&event.data, &["choices", EACH]);
        let is_finishing = event.data == LAST || choices.iter().any(|it| !text_at(it, &["finish_reason"]).is_empty());
        if choices.iter().any(|choice| at(choice, FRAGMENTS).or(at(choice, SNAPSHOT_CALLS)).is_some()) {
            let rest = raw::flat_map(&event.data, &["choices", EACH], &mut |choice| vec![self.take_calls(choice)]);
            let unreviewed = raw::all(&rest, &[&["choices", EACH], SNAPSHOT_CALLS].concat());
            if unreviewed.iter().any(|calls| json_has_placeholder(calls)) {
                return Err(Fault::PlaceholderInSnapshot);
            }
            self.frame = with(&rest, &[(&["usage"], None)]);
            // The chunk is forwarded without its calls, which keeps the agent from timing out during a long call.
            event = Event::of(rest);
        }
        if self.calls.is_empty() || (self.held.is_empty() && !is_finishing) {
            return Ok(Some(event));
        }
        self.held.push(event);
        Ok(None)
    }

    fn has_ended(&self) -> bool {
        self.held.last().is_some_and(|event| event.data == LAST)
    }

    fn call_count(&self) -> usize {
        self.calls.len()
    }

    fn calls(&self) -> Result<Vec<CallPart>, Fault> {
        let whole = |call: &PartialCall| {
            let (holder, key) = if call.is_custom { ("custom", "input") } else { ("function", "arguments") };
            let others: String = call.members.iter().map(|(key, value)| format!("{}:{value},", quote(key))).collect();
            let function = format!(r#"{{"name":{},"{key}":{}}}"#, quote(&call.name), quote(&call.arguments));
            CallPart::read(&format!(r#"{{{others}"{holder}":{function}}}"#)).filter(|_| !self.held.is_empty())
        };
        self.calls.iter().map(|call| whole(call).ok_or(Fault::Truncated)).collect()
    }

    fn release(&mut self, replacements: Replacements) -> Vec<Event> {
        let (mut events, mut choices) = (Vec::new(), Vec::new());
        for (choice, call) in self.calls.iter().zip(replacements).filter_map(|(it, call)| Some((it.choice, call?))) {
            let index = choices.iter().filter(|&&other| other == choice).count();
            choices.push(choice);
            events.push(Event::of(chunk(&self.frame, choice, index, &call)));
        }
        events.append(&mut self.held);
        events
    }
}

fn chunk(frame: &str, choice: usize, index: usize, call: &CallPart) -> String {
    let fragment = with(&call.json, &[(&["index"], Some(&index.to_string()))]);
    let choices = format!(r#"[{{"index":{choice},"delta":{{"tool_calls":[{fragment}]}},"finish_reason":null}}]"#);
    with(frame, &[(&["choices"], Some(&choices))])
}

pub(super) fn synthesize(id: &str, model: &str, calls: &[CallPart]) -> (String, Vec<String>) {
    let frame =
        |object: &str, rest: &str| format!(r#"{{"id":"{id}","object":"{object}","created":0,"model":{model}{rest}}}"#);
    let ending = |member: &str| {
        let usage = r#"{"prompt_tokens":0,"completion_tokens":0,"total_tokens":0}"#;
        format!(r#","choices":[{{"index":0,{member},"finish_reason":"tool_calls"}}],"usage":{usage}"#)
    };
    let message = format!(r#""message":{{"role":"assistant","content":null,"tool_calls":{}}}"#, list(calls));
    let streamed = |rest: &str| frame("chat.completion.chunk", rest);
    let mut events = vec![streamed(r#","choices":[{"index":0,"delta":{"role":"assistant"},"finish_reason":null}]"#)];
    events.extend(calls.iter().enumerate().map(|(index, call)| chunk(&streamed(""), 0, index, call)));
    events.extend([streamed(&ending(r#""delta":{}"#)), LAST.to_owned()]);
    (frame("chat.completion", &ending(&message)), events)
}
