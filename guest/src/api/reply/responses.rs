//! OpenAI's Responses: a call is a numbered item. It comes in pieces, then whole, and once more in the last event.

use std::mem;

use foldhash::HashMap;

use super::super::raw::{self, EACH, at, text_at, with};
use super::super::wire::CallPart;
use super::{Event, Fault, Held, MAX_CALLS, Replacements, Stream, list, number, renumbered, shifted};
use crate::id::json_has_placeholder;

const INDEX: &str = "output_index";
const OUTPUT: &[&str] = &["response", "output", EACH];
const ENDINGS: &[&str] = &["response.completed", "response.incomplete", "response.failed"];
/// The agent runs these too, but they have neither a name nor arguments that could be changed.
const BUILT_IN_CALLS: &[&str] = &["local_shell_call", "shell_call", "apply_patch_call", "computer_call"];

#[derive(Default)]
pub(super) struct Responses {
    items: Vec<Item>,
    /// All from the first call on. Its calls are the `items`, in order.
    held: Vec<Held>,
    has_ended: bool,
}

struct Item {
    index: usize,
    id: String,
    call: CallPart,
    is_whole: bool,
}

pub(super) fn check_built_in(item: &str) -> Result<(), Fault> {
    let is_stuck = BUILT_IN_CALLS.contains(&text_at(item, &["type"]).as_str()) && json_has_placeholder(item);
    if is_stuck { Err(Fault::PlaceholderInBuiltIn) } else { Ok(()) }
}

/// Some servers give several calls one id, so an id alone does not say which item is meant.
impl Responses {
    /// The item that an `output_item` event is about.
    fn find_streamed(&self, id: &str, index: usize, is_done: bool) -> Option<usize> {
        let by_index = self.items.iter().position(|item| item.id == id && item.index == index);
        by_index.or_else(|| self.items.iter().position(|item| is_done && item.id == id && !item.is_whole))
    }

    /// The item for the next call in a list of the whole output. `seen` counts the ids that came before it in that list.
    fn find_listed(&self, id: String, seen: &mut HashMap<String, usize>) -> Option<usize> {
        let earlier = *seen.entry(id.clone()).and_modify(|count| *count += 1).or_default();
        (0..self.items.len()).filter(|&at| self.items[at].id == id).nth(earlier)
    }

    /// Updates the item at `position`, or adds one.
    fn record(&mut self, position: Option<usize>, index: usize, call: CallPart, is_whole: bool) {
        match position.map(|at| &mut self.items[at]) {
            Some(item) if item.is_whole => {}
            Some(item) => (item.call, item.is_whole) = (call, is_whole),
            None => {
                self.items.push(Item { index, id: call.id(), call, is_whole });
                self.held.push(Held::Call);
            }
        }
    }
}

impl Stream for Responses {
    fn take(&mut self, event: Event) -> Result<Option<Event>, Fault> {
        let (kind, item) = (text_at(&event.data, &["type"]), at(&event.data, &["item"]));
        item.map_or(Ok(()), check_built_in)?;
        if let Some(call) = item.and_then(CallPart::read) {
            let (index, is_done) = (number(&event.data, INDEX).unwrap_or(0), kind.ends_with(".done"));
            self.record(self.find_streamed(&call.id(), index, is_done), index, call, is_done);
            return Ok(None);
        }
        if kind.contains(".function_call_arguments.") || kind.contains(".custom_tool_call_input.") {
            // Otherwise no byte would reach the agent during a long call, and its connection could time out.
            return Ok(Some(Event::comment()));
        }
        let is_ending = ENDINGS.contains(&kind.as_str());
        let mut seen = HashMap::default();
        for (index, item) in raw::all(&event.data, OUTPUT).into_iter().enumerate().filter(|_| is_ending) {
            check_built_in(item)?;
            if let Some(call) = CallPart::read(item).filter(|_| self.items.len() <= MAX_CALLS) {
                self.record(self.find_listed(call.id(), &mut seen), index, call, true);
            }
        }
        if self.held.is_empty() || kind == "error" {
            return Ok(Some(event));
        }
        self.has_ended |= is_ending;
        self.held.push(Held::Event(event));
        Ok(None)
    }

    fn has_ended(&self) -> bool {
        self.has_ended
    }

    fn call_count(&self) -> usize {
        self.items.len()
    }

    fn calls(&self) -> Result<Vec<CallPart>, Fault> {
        let whole = |item: &Item| (self.has_ended && item.is_whole).then(|| item.call.clone()).ok_or(Fault::Truncated);
        self.items.iter().map(whole).collect()
    }

    fn release(&mut self, replacements: Replacements) -> Vec<Event> {
        let held = mem::take(&mut self.held);
        let with_replaced_output = |json: &str| {
            let mut seen = HashMap::default();
            raw::flat_map(json, OUTPUT, &mut |item| {
                let Some(call) = CallPart::read(item) else { return vec![item.to_owned()] };
                let replacement = self.find_listed(call.id(), &mut seen).and_then(|at| replacements.get(at)?.as_ref());
                replacement.map(|call| call.json.clone()).into_iter().collect()
            })
        };
        let mut calls = self.items.iter().map(|item| item.index).zip(&replacements);
        let (mut events, mut left_out) = (Vec::new(), Vec::new());
        for held in held {
            match held {
                Held::Event(event) if at(&event.data, &OUTPUT[..2]).is_some() => {
                    events.push(Event::of(with_replaced_output(&event.data)));
                }
                Held::Event(event) => events.push(renumbered(event, INDEX, &left_out)),
                Held::Call => match calls.next() {
                    Some((index, Some(call))) => events.extend(item(shifted(index, &left_out), call).map(Event::of)),
                    omitted => left_out.extend(omitted.map(|(index, _)| index)),
                },
            }
        }
        events
    }
}

fn item(index: usize, call: &CallPart) -> [String; 4] {
    let (key, id) = (call.arguments()[0], at(&call.json, &["id"]).unwrap_or("\"\""));
    let topic = if key == "input" { "custom_tool_call_input" } else { "function_call_arguments" };
    let arguments = at(&call.json, &[key]).unwrap_or("\"\"");
    let event = |kind: &str, rest: String| format!(r#"{{"type":"response.{kind}","{INDEX}":{index},{rest}}}"#);
    let begun = with(&call.with_arguments("\"\"").json, &[(&["status"], Some("\"in_progress\""))]);
    [
        event("output_item.added", format!(r#""item":{begun}"#)),
        event(&format!("{topic}.delta"), format!(r#""item_id":{id},"delta":{arguments}"#)),
        event(&format!("{topic}.done"), format!(r#""item_id":{id},"{key}":{arguments}"#)),
        event("output_item.done", format!(r#""item":{}"#, call.json)),
    ]
}

pub(super) fn synthesize(id: &str, model: &str, calls: &[CallPart]) -> (String, Vec<String>) {
    let response = |status: &str, output: &str| {
        let usage = r#"{"input_tokens":0,"output_tokens":0,"total_tokens":0}"#;
        let names = format!(r#""id":"{id}","object":"response","created_at":0,"model":{model}"#);
        format!(r#"{{{names},"status":"{status}","output":{output},"usage":{usage}}}"#)
    };
    let whole = response("completed", &list(calls));
    let mut events = vec![format!(r#"{{"type":"response.created","response":{}}}"#, response("in_progress", "[]"))];
    events.extend(calls.iter().enumerate().flat_map(|(index, call)| item(index, call)));
    events.push(format!(r#"{{"type":"response.completed","response":{whole}}}"#));
    (whole, events)
}
