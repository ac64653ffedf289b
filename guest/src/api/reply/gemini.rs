//! Google's Gemini: each event is a reply in itself, and a call comes whole.

use std::mem;

use super::super::raw::{self, EACH};
use super::super::wire::{Api, CallPart};
use super::{Event, Fault, Replacements, Stream, list, replace_calls};

#[derive(Default)]
pub(super) struct Gemini {
    /// All from the first call on.
    held: Vec<Event>,
    call_count: usize,
}

fn calls_in(event: &Event) -> impl Iterator<Item = CallPart> {
    raw::all(&event.data, Api::Gemini.calls_in_reply()).into_iter().filter_map(CallPart::read)
}

impl Stream for Gemini {
    fn take(&mut self, event: Event) -> Result<Option<Event>, Fault> {
        self.call_count += calls_in(&event).count();
        if self.call_count == 0 {
            let is_misplaced =
                event.data.contains("\"functionCall\"") && raw::at(&event.data, &["candidates"]).is_none();
            return if is_misplaced { Err(Fault::Truncated) } else { Ok(Some(event)) };
        }
        self.held.push(event);
        Ok(None)
    }

    /// Only the end of the stream says so.
    fn has_ended(&self) -> bool {
        false
    }

    fn call_count(&self) -> usize {
        self.call_count
    }

    fn calls(&self) -> Result<Vec<CallPart>, Fault> {
        let finishes = |event: &Event| !raw::all(&event.data, &["candidates", EACH, "finishReason"]).is_empty();
        let is_whole = self.held.is_empty() || self.held.iter().any(finishes);
        is_whole.then(|| self.held.iter().flat_map(calls_in).collect()).ok_or(Fault::Truncated)
    }

    fn release(&mut self, replacements: Replacements) -> Vec<Event> {
        let mut replacements = replacements.into_iter();
        let replace = |event: Event| match calls_in(&event).count() {
            0 => event,
            _ => Event::of(replace_calls(&event.data, Api::Gemini.calls_in_reply(), &mut replacements)),
        };
        mem::take(&mut self.held).into_iter().map(replace).collect()
    }
}

pub(super) fn synthesize(id: &str, model: &str, calls: &[CallPart]) -> (String, Vec<String>) {
    let candidate =
        format!(r#"{{"index":0,"content":{{"role":"model","parts":{}}},"finishReason":"STOP"}}"#, list(calls));
    let whole = format!(r#"{{"candidates":[{candidate}],"modelVersion":{model},"responseId":"{id}"}}"#);
    (whole.clone(), vec![whole])
}
