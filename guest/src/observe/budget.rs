//! How large a result may be before it counts as over budget.

use crate::agent::Role;
use crate::config::Budgets;
use crate::json;
use crate::tool::{ToolCall, ToolClass, ToolResult};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Budget {
    Read,
    Search,
    Other,
}

impl Budget {
    pub fn of(call: &ToolCall, class: ToolClass) -> Self {
        let searches =
            || json::read(&call.input, |input| matches!(Role::of(&call.tool_name, input), Some(Role::Search { .. })));
        match class {
            ToolClass::CodeRead => Self::Read,
            ToolClass::RepoSearch | ToolClass::AstGrep => Self::Search,
            ToolClass::Other if searches().unwrap_or(false) => Self::Search,
            _ => Self::Other,
        }
    }

    /// By how many bytes a result with this much content exceeds it.
    pub fn excess(self, budgets: &Budgets, result: &ToolResult, content_bytes: u64) -> u64 {
        let past = |limit: u32| content_bytes.saturating_sub(limit.into());
        match self {
            Self::Read => past(budgets.max_exact_read_bytes),
            Self::Search => past(budgets.max_search_bytes).max(surplus_matches(result, budgets.max_search_matches)),
            Self::Other => past(budgets.max_result_bytes),
        }
    }
}

/// The bytes of the matches after the first `limit`. Each line that is not blank counts as one.
fn surplus_matches(result: &ToolResult, limit: u32) -> u64 {
    let text = result.delivered_text();
    let matches = text.split_inclusive('\n').filter(|line| !line.trim_ascii().is_empty());
    matches.skip(limit as usize).map(|line| line.len() as u64).sum()
}
