use anyhow::{Context, Result};
use context_gateway_json_edit::Fields;
use serde_json::json;

use crate::types::{self, Image, Outcome, Part};

/// What a tool returned, as a message in Pi's stored form: `toolCallId`, `toolName`, `content`, `details`,
/// `isError`, and whatever else the host keeps there.
///
/// It is held as JSON text, so that fields this library does not know, key order and long numbers all survive.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolResult {
    json: String,
    pub(crate) typed: types::ToolResult,
}

impl ToolResult {
    /// Reads a result from its JSON.
    pub fn from_json(json: impl Into<String>) -> Result<Self> {
        let json = json.into();
        let message = Fields::parse(&json).context("a tool result must be a JSON object")?;
        let content = message.json("content").and_then(context_gateway_json_edit::elements);
        let typed = types::ToolResult {
            call_id: message.text("toolCallId").context("a tool result needs a toolCallId")?,
            tool_name: message.text("toolName").unwrap_or_default(),
            content: content.context("a tool result needs a list as its content")?.into_iter().map(part).collect(),
            details: message.json("details").map(str::to_owned),
            structured_content: message.json("structuredContent").map(str::to_owned),
            outcome: if message.is_true("isError") { Outcome::Failed } else { Outcome::Succeeded },
        };
        Ok(Self { json, typed })
    }

    /// A successful result with one text part.
    pub fn with_text(call_id: &str, tool_name: &str, text: &str) -> Self {
        let message = json!({
            "role": "toolResult",
            "toolCallId": call_id,
            "toolName": tool_name,
            "content": [{ "type": "text", "text": text }],
            "isError": false,
        });
        Self::from_json(message.to_string()).expect("it has every field that is needed")
    }

    /// Marks the call as cancelled, which the stored form cannot tell from failed.
    pub fn cancelled(mut self) -> Self {
        self.typed.outcome = Outcome::Cancelled;
        self
    }

    /// The whole result.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The id of its call.
    pub fn call_id(&self) -> &str {
        &self.typed.call_id
    }

    /// The name of its tool.
    pub fn tool_name(&self) -> &str {
        &self.typed.tool_name
    }

    /// How the call ended.
    pub fn outcome(&self) -> Outcome {
        self.typed.outcome
    }

    /// Its details, as JSON.
    pub fn details(&self) -> Option<&str> {
        self.typed.details.as_deref()
    }

    /// All text parts, with nothing between them.
    pub fn text(&self) -> String {
        self.typed.content.iter().map(|part| if let Part::Text(text) = part { text } else { "" }).collect()
    }

    /// The media type of each image.
    pub fn image_types(&self) -> impl Iterator<Item = &str> {
        self.typed
            .content
            .iter()
            .filter_map(|part| if let Part::Image(image) = part { Some(&*image.mime_type) } else { None })
    }

    /// Parses `json`, an edited copy of this result. A cancelled call stays cancelled.
    pub(crate) fn edited(&self, json: String) -> Result<Self> {
        let edited = if json == self.json { self.clone() } else { Self::from_json(json)? };
        Ok(if self.outcome() == Outcome::Cancelled { edited.cancelled() } else { edited })
    }
}

fn part(json: &str) -> Part {
    let typed = Fields::parse(json).and_then(|part| match part.text("type")?.as_str() {
        "text" => Some(Part::Text(part.text("text")?)),
        "image" => {
            let data = part.json("data").filter(|data| data.starts_with('"'))?;
            Some(Part::Image(Image { mime_type: part.text("mimeType")?, base64_length: data.len() as u32 - 2 }))
        }
        _ => None,
    });
    typed.unwrap_or_else(|| Part::Other(json.to_owned()))
}
