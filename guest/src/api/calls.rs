//! How a call, and the result that answers it, are written.

use crate::json::Node;

type Path = &'static [&'static str];

/// One way of writing a call.
pub(crate) struct CallShape {
    /// A member that marks the shape, and its text unless any value will do.
    pub mark: (&'static str, Option<&'static str>),
    pub id: Path,
    pub tool: Path,
    pub input: Path,
}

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

impl CallShape {
    /// The id, which may be empty, the tool and the input, if `node` is such a call.
    pub fn read<'n>(&self, node: Node<'n>) -> Option<(&'n str, &'n str, Node<'n>)> {
        let (key, text) = self.mark;
        node.member(key).filter(|mark| text.is_none() || mark.as_str() == text)?;
        let input = node.at(self.input)?;
        Some((node.at(self.id).and_then(Node::as_str).unwrap_or_default(), node.at(self.tool)?.as_str()?, input))
    }
}

/// The id of the call that `node` answers, if it is a result. Empty where the API pairs them by their order.
pub(crate) fn answered_call<'n>(node: Node<'n>) -> Option<&'n str> {
    ANSWERS.iter().find_map(|path| node.at(path)?.as_str()).or(node.member("functionResponse").map(|_| ""))
}
