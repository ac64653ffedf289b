//! Anthropic's Messages: a call is a numbered block, whose input comes in pieces of JSON.

use std::mem;

use context_gateway_json_edit::{Fields, quote};

use super::super::raw::{self, EACH, at, text_at, with};
use super::super::wire::CallPart;
use super::{Event, Fault, Held, Replacements, Stream, list, number, renumbered, shifted};

const CONTENT: &[&str] = &["message", "content"];
const PING: &str = r#"{"type":"ping"}"#;
const STOP: &str = r#"{"type":"message_stop"}"#;

#[derive(Default)]
pub(super) struct Messages {
    blocks: Vec<Block>,
    /// All from the first call on. Its calls are the `blocks`, in order.
    held: Vec<Held>,
    has_stopped: bool,
}

struct Block {
    index: usize,
    start: CallPart,
    input: String,
}

impl Stream for Messages {
    /// `message_start` may bring whole blocks, as when the model calls tools from code.
    fn unfold(&self, event: Event) -> Vec<Event> {
        let blocks = raw::all(&event.data, &[CONTENT, &[EACH]].concat());
        let Some(first_call) = blocks.iter().position(|block| CallPart::read(block).is_some()) else {
            return vec![event];
        };
        let start = with(&event.data, &[(CONTENT, Some(&raw::array(&blocks[..first_call])))]);
        let rest = blocks.iter().enumerate().skip(first_call).flat_map(|(index, block)| {
            [block_event("start", index, &format!(r#","content_block":{block}"#)), block_event("stop", index, "")]
        });
        [start].into_iter().chain(rest).map(Event::of).collect()
    }

    fn take(&mut self, event: Event) -> Result<Option<Event>, Fault> {
        let (kind, index) = (text_at(&event.data, &["type"]), number(&event.data, "index"));
        if let Some((start, index)) = at(&event.data, &["content_block"]).and_then(CallPart::read).zip(index) {
            self.blocks.push(Block { index, start, input: String::new() });
            self.held.push(Held::Call);
        } else if let Some(block) = self.blocks.iter_mut().rfind(|block| Some(block.index) == index) {
            block.input += &text_at(&event.data, &["delta", "partial_json"]);
        } else if self.held.is_empty() || kind == "error" || kind == "ping" {
            return Ok(Some(event));
        } else {
            self.has_stopped |= kind == "message_stop";
            self.held.push(Held::Event(event));
            return Ok(None);
        }
        // A ping in place of the held event keeps the agent from timing out during a long call.
        Ok(Some(Event::of(PING.to_owned())))
    }

    fn has_ended(&self) -> bool {
        self.has_stopped
    }

    fn call_count(&self) -> usize {
        self.blocks.len()
    }

    fn calls(&self) -> Result<Vec<CallPart>, Fault> {
        let whole = |Block { start, input, .. }: &Block| match input.trim() {
            _ if !self.has_stopped => Err(Fault::Truncated),
            "" => Ok(start.clone()),
            _ if Fields::parse(input).is_some() => Ok(start.with_arguments(input)),
            // The model ran out of tokens. What it wrote is kept as a string.
            _ => Ok(start.with_arguments(&quote(input))),
        };
        self.blocks.iter().map(whole).collect()
    }

    fn release(&mut self, replacements: Replacements) -> Vec<Event> {
        let mut calls = self.blocks.iter().map(|block| block.index).zip(replacements);
        let (mut events, mut left_out) = (Vec::new(), Vec::new());
        for held in mem::take(&mut self.held) {
            match held {
                Held::Event(event) => events.push(renumbered(event, "index", &left_out)),
                Held::Call => match calls.next() {
                    Some((index, Some(call))) => events.extend(block(shifted(index, &left_out), &call).map(Event::of)),
                    omitted => left_out.extend(omitted.map(|(index, _)| index)),
                },
            }
        }
        events
    }
}

fn block(index: usize, call: &CallPart) -> [String; 3] {
    let input = at(&call.json, &["input"]).unwrap_or("{}");
    let piece = if input.starts_with('"') { input.to_owned() } else { quote(input) };
    [
        block_event("start", index, &format!(r#","content_block":{}"#, call.with_arguments("{}").json)),
        block_event("delta", index, &format!(r#","delta":{{"type":"input_json_delta","partial_json":{piece}}}"#)),
        block_event("stop", index, ""),
    ]
}

fn block_event(kind: &str, index: usize, rest: &str) -> String {
    format!(r#"{{"type":"content_block_{kind}","index":{index}{rest}}}"#)
}

pub(super) fn synthesize(id: &str, model: &str, calls: &[CallPart]) -> (String, Vec<String>) {
    let usage = r#""usage":{"input_tokens":0,"output_tokens":0}"#;
    let start = format!(
        r#"{{"id":"{id}","type":"message","role":"assistant","model":{model},"content":[],"stop_reason":null,{usage}}}"#
    );
    let mut events = vec![format!(r#"{{"type":"message_start","message":{start}}}"#)];
    events.extend(calls.iter().enumerate().flat_map(|(index, call)| block(index, call)));
    events.push(format!(r#"{{"type":"message_delta","delta":{{"stop_reason":"tool_use"}},{usage}}}"#));
    events.push(STOP.to_owned());
    (with(&start, &[(&["content"], Some(&list(calls))), (&["stop_reason"], Some("\"tool_use\""))]), events)
}
