//! What differs between provider APIs: where text, calls, opaque data and request settings lie.
//!
//! Opaque data is exempt by where it stands, never by the name of its key alone: a tool can print `"signature"` too.
//! Every position that no [`Row`] lists is [`Place::Free`], and all that lies below one is scanned. The APIs and the
//! agents' logs nest alike (messages, parts, calls) and their spellings do not collide, so all rows apply at once.

mod calls;
mod instructions;
pub(crate) mod raw;
mod reasoning;
mod reply;
mod rows;
mod wire;

pub(crate) use context_gateway_agents::layout::{CallShape, Place, Row};

pub(crate) use self::calls::{CALLS, answered_call};
pub(crate) use self::instructions::add_instructions;
pub(crate) use self::reasoning::{
    SIGNATURES, Seal, binds_reasoning, bound_metadata, bound_signature, has_no_text, needs_signature, seal,
};
pub(crate) use self::reply::{Fault, Reply, ReplyStyle};
pub(crate) use self::rows::ROWS;
pub(crate) use self::wire::{Api, Call, CallPart, HISTORIES, PART_LISTS, ResultPart, unreviewable};
use crate::json::Node;

/// Whether a message, or an item that stands in for one, is the model's.
pub(crate) fn is_by_model(message: Node) -> bool {
    const ITEMS: [&str; 7] =
        ["function_call", "custom_tool_call", "local_shell_call", "model_output", "reasoning", "thought", "gemini"];
    // Pi's log has a `compaction` too, which sums up everyone's words.
    let is_item = ITEMS.contains(&message.text("type")) || message.member("encrypted_content").is_some();
    matches!(message.text("role"), "assistant" | "model") || is_item
}
