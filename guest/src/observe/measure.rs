use context_gateway_test_output::says_cut;

use super::Counters;
use super::budget::Budget;
use crate::config::Budgets;
use crate::json::{self, Node, quoted_length};
use crate::normalize::may_be_truncated;
use crate::tool::{Outcome, Part, ToolResult};

/// The counters of one result alone.
pub(super) fn measure(result: &ToolResult, budget: Budget, budgets: &Budgets) -> Counters {
    let mut counters = Counters { results: 1, ..Counters::default() };
    let brackets_and_commas = 2 + result.content.len().saturating_sub(1);
    counters.content_bytes = brackets_and_commas as u64;
    for part in &result.content {
        counters.content_bytes += match part {
            Part::Text(text) => {
                counters.text_bytes += text.len() as u64;
                counters.upstream_truncated_results |= u64::from(says_cut(text));
                (r#"{"type":"text","text":}"#.len() + quoted_length(text)) as u64
            }
            Part::Image(image) => {
                let data = u64::from(image.base64_length);
                counters.image_bytes += data * 3 / 4;
                (r#"{"type":"image","data":"","mimeType":}"#.len() + quoted_length(&image.mime_type)) as u64 + data
            }
            Part::Other(json) => json.len() as u64,
        };
    }
    if let Some(details) = &result.details {
        counters.details_bytes = details.len() as u64;
        let is_truncated = may_be_truncated(details) && json::read(details, says_truncated).unwrap_or(false);
        counters.upstream_truncated_results |= u64::from(is_truncated);
    }
    counters.errors = (result.outcome != Outcome::Succeeded).into();
    counters.potential_bytes_over_budget = budget.excess(budgets, result, counters.content_bytes);
    counters.over_budget_results = (counters.potential_bytes_over_budget > 0).into();
    counters
}

fn says_truncated(details: Node) -> bool {
    details.is_true("truncated") || details.get("truncation").is_true("truncated")
}
