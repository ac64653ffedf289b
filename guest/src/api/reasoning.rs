//! Which of the model's words are signed, and what a provider allows to be done with them.

use crate::json::{self, Node};

/// Members that hold a signature.
pub(crate) const SIGNATURES: &[&str] =
    &["signature", "thoughtSignature", "textSignature", "thinkingSignature", "extra_content"];
/// For Chat Completions, Pi stores in place of a signature the name of the field that the text came in.
const NO_SIGNATURES: [&str; 4] = ["", "reasoning", "reasoning_content", "reasoning_text"];

/// How a part or an item of the model's is protected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seal {
    /// It holds nothing to read.
    Encrypted,
    /// The provider rejects it if its text changes.
    Signed,
    /// The provider takes it without its signature, so that goes if the text changes.
    Detachable,
}

pub(crate) fn seal(node: Node) -> Option<Seal> {
    let has = |key| !NO_SIGNATURES.contains(&node.text(key));
    let bedrock = node.get("reasoningContent");
    let signed_if = |is_signed: bool| is_signed.then_some(Seal::Signed);
    match node.text("type") {
        "redacted_thinking" | "reasoning.encrypted" => Some(Seal::Encrypted),
        "thinking" if node.is_true("redacted") => Some(Seal::Encrypted),
        "thinking" if lists_only_plain_reasoning(node.text("thinkingSignature")) => Some(Seal::Detachable),
        "thinking" | "thought" | "reasoning.text" => signed_if(has("thinkingSignature") || has("signature")),
        "reasoning" | "compaction" => signed_if(has("encrypted_content")),
        // For the Responses API, Pi stores here the message's id, alone or as JSON.
        "text" => {
            let is_id = ["{", "msg_"].iter().any(|start| node.text("textSignature").starts_with(start));
            (has("textSignature") && !is_id).then_some(Seal::Detachable)
        }
        _ if bedrock.member("redactedContent").is_some() => Some(Seal::Encrypted),
        _ if has("thoughtSignature") && node.member("text").is_some() => {
            Some(if node.is_true("thought") { Seal::Signed } else { Seal::Detachable })
        }
        _ => signed_if(!bedrock.get("reasoningText").text("signature").is_empty()),
    }
}

/// Whether `part` is reasoning in Anthropic's own form, which is refused with no signature and so has to become text.
pub(crate) fn needs_signature(part: Node) -> bool {
    part.text("type") == "thinking" && part.member("signature").is_some() && part.member("thinking").is_some()
}

/// Pi stores a router's `reasoning_details` as the signature, whether or not any of them is signed.
fn lists_only_plain_reasoning(signature: &str) -> bool {
    let is_plain = |details: Node| details.elements().all(|detail| seal(detail).is_none());
    signature.starts_with('[') && json::read(signature, is_plain).unwrap_or(false)
}

/// What identifies a block of Claude's reasoning, which is bound to all that came before it in its request.
pub(crate) fn bound_signature<'n>(part: Node<'n>) -> Option<&'n str> {
    let bedrock = part.get("reasoningContent");
    match part.text("type") {
        "thinking" => {
            let stored = part.member("thinkingSignature").and_then(Node::as_str);
            stored.filter(|stored| !stored.starts_with(['{', '['])).or(part.get("signature").as_str())
        }
        "redacted_thinking" => Some(part.text("data")),
        "reasoning.text" | "reasoning.encrypted" if part.text("format").starts_with("anthropic") => {
            part.get("signature").as_str().or(part.get("data").as_str())
        }
        _ if bedrock.member("redactedContent").is_some() => Some(bedrock.text("redactedContent")),
        _ => bedrock.get("reasoningText").get("signature").as_str(),
    }
}

/// The member that holds such a signature, where a log keeps it under the name of its provider.
pub(crate) fn bound_metadata(part: Node) -> Option<&'static str> {
    let is_signed = |provider: Node| provider.has("signature") || provider.has("redactedData");
    let is_bound = ["anthropic", "bedrock"].iter().any(|provider| is_signed(part.get("metadata").get(provider)));
    (part.text("type") == "reasoning" && is_bound).then_some("metadata")
}

/// Whether a block of Claude's reasoning has a signature and no readable text.
pub(crate) fn has_no_text(part: Node) -> bool {
    match part.text("type") {
        "thinking" => part.is_true("redacted") || part.text("thinking").trim().is_empty(),
        kind => kind == "redacted_thinking",
    }
}

/// Claude 3 and 4 check no prefix, and want the reasoning of a turn that is still going on. Any other model may check.
pub(crate) fn binds_reasoning(payload: Node) -> bool {
    let model = payload.get("model").as_str().unwrap_or(payload.text("modelId"));
    let version = model.split_once("claude-").and_then(|(_, rest)| rest.chars().find(char::is_ascii_digit));
    !matches!(version, Some('3' | '4'))
}
