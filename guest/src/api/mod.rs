//! What differs between provider APIs: where text, calls, opaque data and request settings lie.
//!
//! Opaque data is exempt by where it stands, never by the name of its key alone: a tool can print `"signature"` too.
//! Every position that no [`Row`] lists is [`Place::Free`], and all that lies below one is scanned. The APIs and the
//! agents' logs nest alike (messages, parts, calls) and their spellings do not collide, so all rows apply at once.

mod calls;
mod reasoning;
mod rows;

use context_gateway_json_edit::KeyFilter;

pub(crate) use self::calls::{CALLS, CallShape, answered_call};
pub(crate) use self::reasoning::{SIGNATURES, Seal, binds_reasoning, bound_signature, needs_signature, seal};
pub(crate) use self::rows::ROWS;
use crate::json::Node;

/// What a position in a payload, a message or a log entry means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// Never scanned.
    Opaque,
    /// Anything at all.
    Free,
    /// An entry of a log, or a message on its own.
    Record,
    Records,
    /// The root of a request.
    Payload,
    /// A tool that the provider runs, or a list of them.
    HostedTool,
    /// A list of messages, or of the items that stand in for them.
    Messages,
    Message,
    Parts,
    /// What a tool returned: text, or a list of parts.
    Output,
    Part,
    /// The name, id and arguments of a call, where an API wraps them in an object.
    Invocation,
    /// The same for a result.
    Return,
    /// A call's arguments: an object, or JSON in a string.
    Arguments,
    /// An object or a URL that carries an image, a sound or a document.
    Media,
    /// `structuredContent`, which may repeat a result's images.
    Structured,
    /// What a running program reads back from the log, and a placeholder could break.
    State,
    /// A call and its result in one object.
    Exchange,
    /// Signatures under the names of their providers.
    Seals,
}

impl Place {
    /// The place of an array's elements.
    pub fn element(self) -> Self {
        match self {
            Self::Records => Self::Record,
            Self::Messages => Self::Message,
            Self::Parts | Self::Output => Self::Part,
            Self::Structured | Self::HostedTool => self,
            _ => Self::Free,
        }
    }
}

/// Says that some members of an object at one place stand at another.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub at: Place,
    /// Empty for every key.
    keys: &'static [&'static str],
    pub place: Place,
    /// The object's `type` must be one of these, if any are given.
    types: &'static [&'static str],
    needs_model: bool,
    needs_text: bool,
    /// No provider gets this member.
    pub is_log_only: bool,
}

pub(crate) const fn row(at: Place, keys: &'static [&'static str], place: Place) -> Row {
    Row { at, keys, place, types: &[], needs_model: false, needs_text: false, is_log_only: false }
}

/// Strings by which something is told apart or paired, and which must never change.
pub(crate) const fn labels(at: Place, keys: &'static [&'static str]) -> Row {
    Row { needs_text: true, ..row(at, keys, Place::Opaque) }
}

impl Row {
    pub const fn of_type(self, types: &'static [&'static str]) -> Self {
        Self { types, ..self }
    }

    /// Only in what the model said, so that neither a user nor a tool can claim the position.
    pub const fn by_model(self) -> Self {
        Self { needs_model: true, ..self }
    }

    pub const fn log_only(self) -> Self {
        Self { is_log_only: true, ..self }
    }

    /// Has each key that it may cover.
    pub fn key_filter(&self) -> KeyFilter {
        if self.keys.is_empty() { KeyFilter::ANY } else { self.keys.iter().copied().collect() }
    }

    /// Whether it covers the member `key` of an object whose `type` is `kind`.
    pub fn covers(&self, kind: &str, key: &str, value: Node, by_model: bool) -> bool {
        (self.keys.is_empty() || self.keys.contains(&key))
            && (self.types.is_empty() || self.types.contains(&kind))
            && (by_model || !self.needs_model)
            && (!self.needs_text || value.as_str().is_some())
    }
}

/// Whether a message, or an item that stands in for one, is the model's.
pub(crate) fn is_by_model(message: Node) -> bool {
    const ITEMS: [&str; 7] =
        ["function_call", "custom_tool_call", "local_shell_call", "model_output", "reasoning", "thought", "gemini"];
    // Pi's log has a `compaction` too, which sums up everyone's words.
    let is_item = ITEMS.contains(&message.text("type")) || message.member("encrypted_content").is_some();
    matches!(message.text("role"), "assistant" | "model") || is_item
}
