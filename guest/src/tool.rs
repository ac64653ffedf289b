//! Tool calls and results, as every stage sees them.

use std::borrow::Cow;

pub use context_gateway_agents::{ToolClass, canonical_name};

/// Who made a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Caller {
    Model,
    User,
}

/// A call of a tool.
#[derive(Clone, Debug)]
pub struct ToolCall {
    /// Unique among calls in flight.
    pub id: String,
    /// As the model spelt it.
    pub tool_name: String,
    /// The arguments, as JSON.
    pub input: String,
    /// Only the model's calls are reviewed.
    pub caller: Caller,
    /// The folder that it runs in, if that is not the working folder.
    pub directory: Option<String>,
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Outcome {
    Succeeded,
    Failed,
    Cancelled,
    /// It has not ended.
    Running,
}

/// An image, without its data.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Image {
    pub mime_type: String,
    pub base64_length: u32,
}

/// One element of a result's content.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Part {
    Text(String),
    Image(Image),
    /// Any other element, as JSON.
    Other(String),
}

/// What a tool returned.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct ToolResult {
    pub call_id: String,
    pub tool_name: String,
    pub content: Vec<Part>,
    /// JSON that is stored and not sent.
    pub details: Option<String>,
    /// JSON for scripts.
    pub structured_content: Option<String>,
    pub outcome: Outcome,
}

impl ToolResult {
    /// Takes what a handler left of the output. Which call this answers, and how that ended, are not for it to change.
    pub fn take_output_of(&mut self, handled: Self) {
        let Self { content, details, structured_content, .. } = handled;
        (self.content, self.details, self.structured_content) = (content, details, structured_content);
    }

    /// The text that the model is given: all text parts, with nothing between them.
    pub fn delivered_text(&self) -> Cow<'_, str> {
        match self.content.as_slice() {
            [Part::Text(text)] => text.into(),
            parts => parts.iter().map(|part| if let Part::Text(text) = part { text } else { "" }).collect(),
        }
    }
}
