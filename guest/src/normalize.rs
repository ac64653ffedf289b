//! Removes the copy of a cut result's text that Pi stores a second time in `details.truncation.content`.

use context_gateway_json_edit::{self as json_edit, Action, Edit};

use crate::json::{self, Node};
use crate::tool::{ToolResult, canonical_name};

/// Tools whose renderers are known not to need the copy.
const TOOLS: [&str; 8] = ["read", "bash", "shell", "shell_command", "ast_grep", "grep", "find", "ls"];

/// The answer of the stage.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Normalization {
    /// Only ever below `details`.
    pub edits: Vec<Edit>,
    /// How much shorter the log gets.
    pub log_bytes: u64,
}

/// Removes the duplicate, if the result has one.
pub fn normalize(result: &ToolResult) -> Normalization {
    let details = result.details.as_ref().filter(|_| TOOLS.contains(&canonical_name(&result.tool_name).as_str()));
    let details = details.filter(|details| may_be_truncated(details));
    let duplicate_bytes = details.and_then(|details| json::read(details, |node| duplicate_bytes(result, node)).ok()?);
    duplicate_bytes.map_or_else(Normalization::default, |bytes| Normalization {
        edits: vec![Edit::at(["details", "truncation", "content"], Action::Remove)],
        log_bytes: bytes as u64,
    })
}

impl Normalization {
    /// Makes the edits, so that later stages see the result as it will be stored.
    pub fn apply_to(&self, result: &mut ToolResult) {
        let in_details = |edit: &Edit| Edit { path: edit.path[1..].to_vec(), action: edit.action.clone() };
        if let Some(details) = result.details.as_mut().filter(|_| !self.edits.is_empty()) {
            let edits: Vec<Edit> = self.edits.iter().map(in_details).collect();
            *details = json_edit::apply(details, &edits).expect("the paths came from this text");
        }
    }
}

/// Spares most details, such as an edit's diff, their parse.
pub(crate) fn may_be_truncated(details: &str) -> bool {
    memchr::memmem::find(details.as_bytes(), b"\"truncated\"").is_some()
}

fn duplicate_bytes(result: &ToolResult, details: Node) -> Option<usize> {
    let record = details.get("truncation");
    let copy = record.text("content");
    let is_duplicate = !copy.is_empty() && is_complete(record) && result.delivered_text().starts_with(copy);
    is_duplicate.then(|| r#""content":,"#.len() + json::quoted_length(copy))
}

fn is_complete(record: Node) -> bool {
    let is_count = |node: Node| node.as_number().is_some_and(|number| number >= 0.0);
    record.is_true("truncated")
        && matches!(record.text("truncatedBy"), "lines" | "bytes")
        && ["totalLines", "totalBytes", "outputLines", "outputBytes"].iter().all(|key| is_count(record.get(key)))
        // Older versions of Pi did not write these two.
        && ["maxLines", "maxBytes"].iter().all(|key| record.member(key).is_none_or(is_count))
        && ["lastLinePartial", "firstLineExceedsLimit"].iter().all(|key| record.get(key).as_bool().is_some())
}
