//! Reads a provider's reply on its way to the agent. Text is forwarded at once. Tool calls, and the events after them,
//! are held until the reply ends: a call can be reviewed only when it is complete, and a question about one delays all.

mod chat;
mod events;
mod gemini;
mod messages;
mod responses;

use std::mem;

use context_gateway_json_edit::is_valid;
use memchr::memmem;

use self::events::{Event, Splitter};
use super::raw::{self, EACH};
use super::wire::{Api, CallPart};
use crate::json::MAX_DOCUMENT_BYTES;

/// Each event is matched against the calls before it, so this bounds the work. Only a model stuck in a loop gets here.
const MAX_CALLS: usize = 1024;
/// JSON that holds a call, or a piece of one, has one of these strings.
const CALL_MARKERS: &[&str] = &[
    "\"tool_calls\"",
    "\"tool_use\"",
    "\"partial_json\"",
    "\"function_call\"",
    "\"custom_tool_call\"",
    "\"functionCall\"",
];

/// For each call of a reply, what the agent gets in its place. `None` leaves it out.
pub(crate) type Replacements = Vec<Option<CallPart>>;

/// Why the rest of a reply is withheld.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// It ended in the middle of a call.
    Truncated,
    /// It has a call in invalid JSON, which a more lenient parser in the agent would run unreviewed.
    InvalidJson,
    TooLarge,
    /// A call of one of the API's built-in tools holds a placeholder, and has no arguments to restore it into.
    PlaceholderInBuiltIn,
    /// A call that holds a placeholder came in a chunk's `message` before any fragment, so it may not be whole.
    PlaceholderInSnapshot,
}

/// An event that waits for the review, or the position of a call among such events.
enum Held {
    Event(Event),
    Call,
}

/// One API's stream of events.
trait Stream {
    /// The events that an event stands for, if it holds calls that usually have events of their own.
    fn unfold(&self, event: Event) -> Vec<Event> {
        vec![event]
    }
    /// Takes an event, and gives what the agent is to get now.
    fn take(&mut self, event: Event) -> Result<Option<Event>, Fault>;
    /// The provider has said that the reply is over.
    fn has_ended(&self) -> bool;
    /// How many calls have begun.
    fn call_count(&self) -> usize;
    /// The calls that are held. An error if the stream should not end here.
    fn calls(&self) -> Result<Vec<CallPart>, Fault>;
    /// All that was held.
    fn release(&mut self, replacements: Replacements) -> Vec<Event>;
}

fn stream(api: Api) -> Box<dyn Stream> {
    match api {
        Api::Chat => Box::<chat::Chat>::default(),
        Api::Messages => Box::<messages::Messages>::default(),
        Api::Responses => Box::<responses::Responses>::default(),
        Api::Gemini => Box::<gemini::Gemini>::default(),
    }
}

/// A reply's API, model and framing, from which the proxy can synthesize another like it.
#[derive(Clone)]
pub(crate) struct ReplyStyle {
    api: Api,
    is_streamed: bool,
    /// As JSON.
    model: String,
}

pub(crate) struct Reply {
    api: Api,
    /// Unknown until the first byte that is not whitespace.
    is_streamed: Option<bool>,
    model: Option<String>,
    document: Vec<u8>,
    splitter: Splitter,
    stream: Box<dyn Stream>,
    /// The size of the events that have not been forwarded.
    held_bytes: usize,
}

impl Reply {
    pub fn new(api: Api) -> Self {
        let (document, splitter) = Default::default();
        Self { api, is_streamed: None, model: None, document, splitter, stream: stream(api), held_bytes: 0 }
    }

    /// Takes more of the body, and gives what can go on at once.
    pub fn push(&mut self, bytes: &[u8], is_last: bool) -> Result<Vec<u8>, Fault> {
        let first = bytes.iter().find(|byte| byte.is_ascii_graphic());
        self.is_streamed = self.is_streamed.or(first.map(|first| !b"{[".contains(first)));
        if self.is_streamed != Some(true) {
            self.document.extend_from_slice(bytes);
            return if self.document.len() > MAX_DOCUMENT_BYTES { Err(Fault::TooLarge) } else { Ok(Vec::new()) };
        }
        let mut passed = Vec::new();
        // Blank lines or a byte order mark may have come before the framing was known.
        let mut events = self.splitter.push(&mem::take(&mut self.document));
        events.extend(self.splitter.push(bytes));
        for event in events.into_iter().chain(is_last.then(|| self.splitter.rest())) {
            self.model = self.model.take().or_else(|| model_in(&event.data));
            check_readable(&event.bytes, &event.data)?;
            for event in self.stream.unfold(event) {
                self.held_bytes += event.bytes.len();
                if let Some(event) = self.stream.take(event)? {
                    self.held_bytes = self.held_bytes.saturating_sub(event.bytes.len());
                    passed.extend(event.bytes);
                }
                if self.stream.call_count() > MAX_CALLS {
                    return Err(Fault::TooLarge);
                }
            }
        }
        if self.held_bytes + self.splitter.held_bytes() > MAX_DOCUMENT_BYTES {
            return Err(Fault::TooLarge);
        }
        Ok(passed)
    }

    /// The provider has said that the reply is over, though its connection may stay open.
    pub fn has_ended(&self) -> bool {
        self.stream.has_ended()
    }

    /// The calls that are held, once no more will come.
    pub fn calls(&self) -> Result<Vec<CallPart>, Fault> {
        if self.is_streamed == Some(true) {
            return self.stream.calls();
        }
        let document = String::from_utf8_lossy(&self.document);
        check_readable(&self.document, &document)?;
        let parts = raw::all(&document, &self.path_in(&document));
        parts.iter().try_for_each(|part| responses::check_built_in(part))?;
        Ok(parts.into_iter().filter_map(CallPart::read).collect())
    }

    /// All that was held, with these in the place of the [`calls`](Self::calls).
    pub fn release(&mut self, replacements: Replacements) -> Vec<u8> {
        if self.is_streamed == Some(true) {
            let events = mem::replace(&mut self.stream, stream(self.api)).release(replacements);
            return events.into_iter().flat_map(|event| event.bytes).collect();
        }
        let document = mem::take(&mut self.document);
        if replacements.is_empty() {
            return document;
        }
        let document = String::from_utf8_lossy(&document);
        replace_calls(&document, &self.path_in(&document), &mut replacements.into_iter()).into()
    }

    pub fn style(&self) -> ReplyStyle {
        let model = self.model.clone().or_else(|| model_in(&String::from_utf8_lossy(&self.document)));
        ReplyStyle {
            api: self.api,
            is_streamed: self.is_streamed == Some(true),
            model: model.unwrap_or("\"\"".to_owned()),
        }
    }

    /// Unless it is asked for events, Gemini streams one array of replies.
    fn path_in(&self, document: &str) -> Vec<&'static str> {
        let each = document.trim_start().starts_with('[').then_some(EACH);
        each.into_iter().chain(self.api.calls_in_reply().iter().copied()).collect()
    }
}

impl ReplyStyle {
    /// A reply that holds just these calls, and has used no tokens. `id` needs no escaping.
    pub fn synthesize(&self, id: &str, calls: &[CallPart]) -> Vec<u8> {
        let synthesize = match self.api {
            Api::Chat => chat::synthesize,
            Api::Messages => messages::synthesize,
            Api::Responses => responses::synthesize,
            Api::Gemini => gemini::synthesize,
        };
        let (whole, events) = synthesize(id, &self.model, calls);
        if self.is_streamed {
            events.into_iter().flat_map(|data| Event::of(data).bytes).collect()
        } else {
            whole.into()
        }
    }
}

/// Fails if `bytes` mention a call and `json`, which was taken from them, does not parse.
fn check_readable(bytes: &[u8], json: &str) -> Result<(), Fault> {
    let has_call = CALL_MARKERS.iter().any(|marker| memmem::find(bytes, marker.as_bytes()).is_some());
    if has_call && !is_valid(json) { Err(Fault::InvalidJson) } else { Ok(()) }
}

fn model_in(json: &str) -> Option<String> {
    let paths: [&[&str]; 4] = [&["model"], &["message", "model"], &["response", "model"], &["modelVersion"]];
    paths.iter().find_map(|path| raw::at(json, path)).map(str::to_owned)
}

fn replace_calls(json: &str, path: &[&str], replacements: &mut dyn Iterator<Item = Option<CallPart>>) -> String {
    raw::flat_map(json, path, &mut |part| match CallPart::read(part) {
        Some(_) => replacements.next().flatten().map(|call| call.json).into_iter().collect(),
        None => vec![part.to_owned()],
    })
}

fn list(calls: &[CallPart]) -> String {
    raw::array(calls.iter().map(|call| &call.json))
}

/// The same event, with its index under `key` shifted down to close the gaps of the calls that were `left_out`.
fn renumbered(event: Event, key: &str, left_out: &[usize]) -> Event {
    match number(&event.data, key).map(|index| (index, shifted(index, left_out))) {
        Some((old, new)) if old != new => Event::of(raw::with(&event.data, &[(&[key], Some(&new.to_string()))])),
        _ => event,
    }
}

fn shifted(index: usize, left_out: &[usize]) -> usize {
    index.saturating_sub(left_out.iter().filter(|&&other| other < index).count())
}

fn number(json: &str, key: &str) -> Option<usize> {
    raw::at(json, &[key])?.parse().ok()
}
