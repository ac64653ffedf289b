//! How a call, and the result that answers it, are written.

use context_gateway_agents::layout::{CallShape, Path};

use crate::json::Node;

pub(crate) const CALLS: &[CallShape] = &[
    CallShape { mark: ("function", None), id: &["id"], tool: &["function", "name"], input: &["function", "arguments"] },
    CallShape { mark: ("type", Some("tool_use")), id: &["id"], tool: &["name"], input: &["input"] },
    CallShape { mark: ("type", Some("custom_tool_call")), id: &["call_id"], tool: &["name"], input: &["input"] },
    CallShape { mark: ("call_id", None), id: &["call_id"], tool: &["name"], input: &["arguments"] },
    CallShape { mark: ("arguments", None), id: &["id"], tool: &["name"], input: &["arguments"] },
    CallShape {
        mark: ("functionCall", None),
        id: &["functionCall", "id"],
        tool: &["functionCall", "name"],
        input: &["functionCall", "args"],
    },
    CallShape {
        mark: ("toolUse", None),
        id: &["toolUse", "toolUseId"],
        tool: &["toolUse", "name"],
        input: &["toolUse", "input"],
    },
];

/// Where a result names its call.
const ANSWERS: [Path; 6] = [
    &["toolCallId"],
    &["tool_call_id"],
    &["tool_use_id"],
    &["call_id"],
    &["toolResult", "toolUseId"],
    &["functionResponse", "id"],
];

/// The id of the call that `node` answers, if it is a result. Empty where the API pairs them by their order.
pub(crate) fn answered_call<'n>(node: Node<'n>) -> Option<&'n str> {
    ANSWERS.iter().find_map(|path| node.at(path)?.as_str()).or(node.member("functionResponse").map(|_| ""))
}
