//! The terms in which a table says where things lie in JSON. Agents' logs and providers' APIs nest alike, and share them.

use context_gateway_json_edit::{KeyFilter, Node};

/// Keys, from an object inwards.
pub type Path = &'static [&'static str];

/// What a position in a payload, a message or a log entry means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Place {
    /// Never scanned.
    Opaque,
    /// No known structure. Every key and string is scanned.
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

/// A rule for walking JSON. `row(Message, &["content"], Parts)` says that the `content` of a message is a list of
/// parts.
#[derive(Clone, Copy)]
pub struct Row {
    /// Where the object stands.
    pub at: Place,
    /// Empty for every key.
    keys: &'static [&'static str],
    /// Where these members stand.
    pub place: Place,
    /// The object's `type` must be one of these, if any are given.
    types: &'static [&'static str],
    needs_model: bool,
    needs_text: bool,
    /// No provider gets this member.
    pub is_log_only: bool,
}

/// In an object at `at`, the members with these keys stand at `place`.
pub const fn row(at: Place, keys: &'static [&'static str], place: Place) -> Row {
    Row { at, keys, place, types: &[], needs_model: false, needs_text: false, is_log_only: false }
}

/// A row for ids, types and other strings that identify something, and so are never redacted.
pub const fn labels(at: Place, keys: &'static [&'static str]) -> Row {
    Row { needs_text: true, ..row(at, keys, Place::Opaque) }
}

impl Row {
    /// Only in an object with one of these as its `type`.
    pub const fn of_type(self, types: &'static [&'static str]) -> Self {
        Self { types, ..self }
    }

    /// Only in what the model said, so that neither a user nor a tool can claim the position.
    pub const fn by_model(self) -> Self {
        Self { needs_model: true, ..self }
    }

    /// No provider gets these members.
    pub const fn log_only(self) -> Self {
        Self { is_log_only: true, ..self }
    }

    /// A quick filter that passes every key which this row may cover.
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

/// One way of writing a call.
pub struct CallShape {
    /// A member that marks the shape, and its text unless any value will do.
    pub mark: (&'static str, Option<&'static str>),
    /// Where its id lies.
    pub id: Path,
    /// Where its tool's name lies.
    pub tool: Path,
    /// Where its arguments lie.
    pub input: Path,
}

impl CallShape {
    /// The id, which may be empty, the tool and the input, if `node` is such a call.
    pub fn read<'n>(&self, node: Node<'n>) -> Option<(&'n str, &'n str, Node<'n>)> {
        let (key, text) = self.mark;
        node.member(key).filter(|mark| text.is_none() || mark.as_str() == text)?;
        let input = node.at(self.input)?;
        Some((node.at(self.id).and_then(Node::as_str).unwrap_or_default(), node.at(self.tool)?.as_str()?, input))
    }
}
