//! What a position in a message, a session entry or a provider payload means.
//!
//! Opaque data is exempt by where it stands, never by the name of its key: a tool can print `"signature"` too. Every
//! position not listed here is [`Place::Free`], and all that lies below one is scanned. Pi's stored messages and the
//! providers' APIs nest alike (messages, parts, calls) and their spellings do not collide, so one table serves all.

use crate::json::Node;

/// Why a value is walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Tool arguments have yet to run, and signatures will be checked.
    LiveLog,
    /// Signatures will be checked.
    Request,
    /// Nothing will run or be checked.
    Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// Never scanned.
    Opaque,
    /// Anything at all.
    Free,
    /// A session entry, or a message on its own.
    Record,
    /// The root of a request.
    Payload,
    /// A list of messages, or of the items that stand in for them.
    Messages,
    Message,
    /// A list of parts.
    Parts {
        by_model: bool,
    },
    Part {
        by_model: bool,
    },
    /// The name, id and arguments of a call, where an API wraps them in an object.
    Invocation,
    /// The same for a result.
    Return,
    /// A call's arguments: an object, or JSON in a string.
    Arguments,
    /// An object or a `data:` URL that carries an image, a sound or a document.
    Media,
    /// `structuredContent`, which may repeat a result's images.
    Structured,
    /// Stored reasoning whose signature is dropped if its text changes.
    SignedReasoning,
}

/// Fields by which a provider or Pi tells what something is and pairs calls with results.
const IDENTIFIERS: [&str; 10] =
    ["type", "role", "id", "call_id", "tool_call_id", "tool_use_id", "toolCallId", "toolUseId", "toolName", "status"];
const MESSAGE_METADATA: [&str; 5] = ["api", "provider", "model", "responseId", "stopReason"];
const ENTRY_LINKS: [&str; 7] = ["type", "id", "parentId", "timestamp", "firstKeptEntryId", "fromId", "targetId"];
const REQUEST_METADATA: [&str; 4] = ["model", "modelId", "prompt_cache_key", "previous_response_id"];
const SIGNATURES: [&str; 5] = ["signature", "thoughtSignature", "textSignature", "thinkingSignature", "extra_content"];

impl Place {
    pub const TOOL_PART: Self = Self::Part { by_model: false };

    /// What this place comes to once its value is known.
    pub fn resolve(self, node: &Node, purpose: Purpose) -> Self {
        match self {
            Self::Record if node.member("role").is_some() && node.member("type").is_none() => Self::Message,
            Self::Message if purpose == Purpose::Request && is_reasoning_item(node) => Self::Opaque,
            Self::Part { by_model: true } if is_encrypted_reasoning(node) => Self::Opaque,
            Self::Part { by_model: true } if is_signed_reasoning(node) => match purpose {
                Purpose::Record => Self::SignedReasoning,
                Purpose::LiveLog | Purpose::Request => Self::Opaque,
            },
            Self::Arguments if purpose == Purpose::LiveLog => Self::Opaque,
            Self::Media if node.as_str().is_some_and(|url| url.starts_with("data:")) => Self::Opaque,
            place => place,
        }
    }

    /// The place of an array's elements.
    pub fn element(self) -> Self {
        match self {
            Self::Messages => Self::Message,
            Self::Parts { by_model } => Self::Part { by_model },
            Self::Structured => Self::Structured,
            _ => Self::Free,
        }
    }

    /// The place of the member `key` of `object`, whose value is `value`.
    pub fn member(self, object: &Node, key: &str, value: &Node) -> Self {
        let is_among = |keys: &[&str]| value.as_str().is_some() && keys.contains(&key);
        match (self, key) {
            (Self::Record, _) if is_among(&ENTRY_LINKS) => Self::Opaque,
            (Self::Record, "message" | "systemMessage" | "replacement") => Self::Message,
            (Self::Record, "retainedTail") => Self::Messages,
            (Self::Record, "content") => Self::Parts { by_model: false },

            (Self::Payload, _) if is_among(&REQUEST_METADATA) => Self::Opaque,
            (Self::Payload, "messages" | "input" | "contents") => Self::Messages,
            (Self::Payload, "context") => Self::Payload,

            (Self::Message, _) if is_among(&IDENTIFIERS) || is_among(&MESSAGE_METADATA) => Self::Opaque,
            (Self::Message, _) => message_member(object, key),
            (Self::Part { .. } | Self::Invocation | Self::Return, _) if is_among(&IDENTIFIERS) => Self::Opaque,
            (Self::Part { by_model }, _) => part_member(object, key, by_model),
            (Self::Invocation | Self::Return, "name") => Self::Opaque,
            (Self::Invocation, "arguments" | "args" | "input") => Self::Arguments,
            (Self::Return, "content" | "parts") => Self::Parts { by_model: false },

            (Self::Media, "data") if object.text("type") != "text" => Self::Opaque,
            (Self::Media, "bytes" | "file_data") => Self::Opaque,
            (Self::Media, "url" | "source") => Self::Media,
            (Self::Structured, "data") if is_inline_media(object) && object.member("mimeType").is_some() => {
                Self::Opaque
            }
            (Self::Structured, "content") => Self::Structured,
            (Self::SignedReasoning, _) if is_among(&SIGNATURES) => Self::Opaque,
            _ => Self::Free,
        }
    }

    /// Whether only the log holds the member `key` of `object`.
    pub fn keeps_in_log(self, object: &Node, key: &str) -> bool {
        match self {
            Self::Record => !matches!(key, "message" | "summary" | "content" | "replacement" | "systemMessage"),
            Self::Message => {
                matches!(key, "details" | "nestedCalls" | "errorMessage") || object.is_true("excludeFromContext")
            }
            _ => false,
        }
    }
}

fn message_member(message: &Node, key: &str) -> Place {
    let is_call = matches!(message.text("type"), "function_call" | "custom_tool_call");
    let by_model =
        is_call || matches!(message.text("role"), "assistant" | "model") || message.text("type") == "model_output";
    match key {
        "content" | "parts" | "tool_calls" | "toolCalls" => Place::Parts { by_model },
        "output" | "result" => Place::Parts { by_model: false },
        "arguments" if is_call => Place::Arguments,
        "name" if is_call => Place::Opaque,
        "reasoning_details" | "reasoning_opaque" | "signature" if by_model => Place::Opaque,
        "signature" if message.text("type") == "function_result" => Place::Opaque,
        _ => Place::Free,
    }
}

fn part_member(part: &Node, key: &str, by_model: bool) -> Place {
    let is_call = by_model && matches!(part.text("type"), "toolCall" | "tool_use");
    match key {
        "data" if is_inline_media(part) => Place::Opaque,
        "source" | "image" | "image_url" | "imageUrl" | "inlineData" | "input_audio" | "file" | "file_data" => {
            Place::Media
        }
        "content" => Place::Parts { by_model: false },
        "functionResponse" | "toolResult" => Place::Return,
        "function" | "functionCall" | "toolUse" | "custom" if by_model => Place::Invocation,
        "arguments" | "input" if is_call => Place::Arguments,
        "name" if is_call => Place::Opaque,
        "text" if by_model && part.member("thoughtSignature").is_some() => Place::Opaque,
        _ if by_model && SIGNATURES.contains(&key) => Place::Opaque,
        _ => Place::Free,
    }
}

fn is_inline_media(part: &Node) -> bool {
    matches!(part.text("type"), "image" | "audio")
}

fn is_reasoning_item(item: &Node) -> bool {
    matches!(item.text("type"), "reasoning" | "compaction" | "thought")
}

fn is_encrypted_reasoning(part: &Node) -> bool {
    part.text("type") == "redacted_thinking"
        || (part.text("type") == "thinking" && part.is_true("redacted"))
        || part.get("reasoningContent").member("redactedContent").is_some()
}

fn is_signed_reasoning(part: &Node) -> bool {
    // For the completions API Pi stores here the name of the field that the text came in, which signs nothing.
    let is_signature = |text| !matches!(text, "" | "reasoning" | "reasoning_content" | "reasoning_text");
    let is_signed = is_signature(part.text("thinkingSignature")) || is_signature(part.text("signature"));
    (part.text("type") == "thinking" && is_signed)
        || !part.get("reasoningContent").get("reasoningText").text("signature").is_empty()
}
