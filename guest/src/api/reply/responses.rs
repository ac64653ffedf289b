//! OpenAI's Responses: a call is a numbered item. It comes in pieces, then whole, and once more in the last event.

use std::mem;

use super::super::raw::{self, EACH, at, text_at, with};
use super::super::wire::CallPart;
use super::{Event, Fault, Stream, Verdicts, list, lowered, number, renumbered};
use crate::id::references;

const INDEX: &str = "output_index";
const OUTPUT: &[&str] = &["response", "output", EACH];
const ENDINGS: &[&str] = &["response.completed", "response.incomplete", "response.failed"];
/// The agent runs these too, but they have neither a name nor arguments that could be changed.
const UNCHANGEABLE: &[&str] = &["local_shell_call", "shell_call", "apply_patch_call", "computer_call"];

#[derive(Default)]
pub(super) struct Responses {
    items: Vec<Item>,
    /// All from the first call on. `None` marks the place of the next of the `items`.
    held: Vec<Option<Event>>,
    has_ended: bool,
}

struct Item {
    index: usize,
    call: CallPart,
    is_whole: bool,
}

pub(super) fn check_changeable(item: &str) -> Result<(), Fault> {
    let is_stuck = UNCHANGEABLE.contains(&text_at(item, &["type"]).as_str()) && references(item).next().is_some();
    if is_stuck { Err(Fault::Unchangeable) } else { Ok(()) }
}

impl Responses {
    fn note(&mut self, index: usize, call: CallPart, is_whole: bool) {
        match self.items.iter_mut().find(|item| item.call.id() == call.id()) {
            Some(item) if item.is_whole => {}
            Some(item) => (item.call, item.is_whole) = (call, is_whole),
            None => {
                self.items.push(Item { index, call, is_whole });
                self.held.push(None);
            }
        }
    }
}

impl Stream for Responses {
    fn take(&mut self, event: Event) -> Result<Option<Event>, Fault> {
        let (kind, item) = (text_at(&event.data, &["type"]), at(&event.data, &["item"]));
        item.map_or(Ok(()), check_changeable)?;
        if let Some(call) = item.and_then(CallPart::read) {
            self.note(number(&event.data, INDEX).unwrap_or(0), call, kind.ends_with(".done"));
            return Ok(None);
        }
        if kind.contains(".function_call_arguments.") || kind.contains(".custom_tool_call_input.") {
            return Ok(None);
        }
        let is_ending = ENDINGS.contains(&kind.as_str());
        for (index, item) in raw::all(&event.data, OUTPUT).into_iter().enumerate().filter(|_| is_ending) {
            check_changeable(item)?;
            CallPart::read(item).into_iter().for_each(|call| self.note(index, call, true));
        }
        if self.held.is_empty() || kind == "error" {
            return Ok(Some(event));
        }
        self.has_ended |= is_ending;
        self.held.push(Some(event));
        Ok(None)
    }

    fn has_ended(&self) -> bool {
        self.has_ended
    }

    fn calls(&self) -> Result<Vec<CallPart>, Fault> {
        let whole = |item: &Item| (self.has_ended && item.is_whole).then(|| item.call.clone()).ok_or(Fault::Cut);
        self.items.iter().map(whole).collect()
    }

    fn release(&mut self, verdicts: Verdicts) -> Vec<Event> {
        let in_place_of = |item: &str| {
            let Some(id) = CallPart::read(item).map(|call| call.id()) else { return vec![item.to_owned()] };
            let verdict = self.items.iter().zip(&verdicts).find(|(item, _)| item.call.id() == id);
            verdict.and_then(|(_, call)| Some(call.as_ref()?.json.clone())).into_iter().collect()
        };
        let mut calls = self.items.iter().map(|item| item.index).zip(&verdicts);
        let (mut events, mut left_out) = (Vec::new(), Vec::new());
        for held in mem::take(&mut self.held) {
            match held.ok_or_else(|| calls.next()) {
                Ok(event) if at(&event.data, &OUTPUT[..2]).is_some() => {
                    events.push(Event::of(raw::flat_map(&event.data, OUTPUT, &mut |item| in_place_of(item))));
                }
                Ok(event) => events.push(renumbered(event, INDEX, &left_out)),
                Err(Some((index, Some(call)))) => events.extend(item(lowered(index, &left_out), call).map(Event::of)),
                Err(call) => left_out.extend(call.map(|(index, _)| index)),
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

pub(super) fn make_up(id: &str, model: &str, calls: &[CallPart]) -> (String, Vec<String>) {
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
