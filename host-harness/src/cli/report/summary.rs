//! The report on one screen.

use std::path::Path;

use context_gateway::session_log::EntryKind;

use super::model::{Place, Report};
use crate::terminal::{ALARM, DIM, GOOD, HEADING, clip, count, size, table};

const MAX_SECRETS: usize = 6;
const MAX_CLASSES: usize = 4;
const MAX_RESULTS: usize = 3;
const FILE_CHARACTERS: usize = 22;

pub fn render(report: &Report) -> String {
    let Report { sessions, tool_calls, bytes, .. } = report;
    let headline = format!(
        "{HEADING}{}, {}{HEADING:#}: the model saw {}, and {} more is only in the log\n",
        count(*sessions, "session"),
        count(*tool_calls, "tool call"),
        size(bytes.model_visible),
        size(bytes.log_only),
    );
    [headline, secrets(report), context(report), largest(report), waste(report)].join("\n")
}

fn secrets(report: &Report) -> String {
    let secrets = report.secrets_by_urgency();
    if secrets.is_empty() {
        return format!("{GOOD}No credentials found.{GOOD:#}\n");
    }
    let sent = secrets.iter().filter(|secret| secret.reaches_provider).count();
    let rows = secrets.iter().take(MAX_SECRETS).map(|secret| {
        let reach = if secret.reaches_provider { "provider" } else { "log only" };
        let first = format!("{} {}", secret.first_seen.date(), short_place(&secret.first_seen));
        [secret.placeholder.clone(), secret.occurrences.to_string(), reach.to_owned(), first]
    });
    let more = match secrets.len().saturating_sub(MAX_SECRETS) {
        0 => String::new(),
        more => format!("  {DIM}and {more} more: --json and --html list them all{DIM:#}\n"),
    };
    format!(
        "{ALARM}{} to rotate{ALARM:#}, {sent} in text that goes to a provider\n{}{more}",
        count(secrets.len() as u64, "credential"),
        table(["placeholder", ">times", "reach", "first seen"], rows),
    )
}

fn context(report: &Report) -> String {
    let classes = report.tool_classes_by_size();
    let rows = classes.iter().take(MAX_CLASSES).map(|(class, bytes)| {
        let sizes = [bytes.argument_bytes, bytes.result_bytes, bytes.log_only_bytes].map(size);
        let [arguments, results, log_only] = sizes;
        [(*class).to_owned(), bytes.calls.to_string(), arguments, results, log_only]
    });
    let roles = report.by_role.iter().filter(|(_, bytes)| bytes.model_visible > 0);
    let roles: Vec<_> =
        roles.map(|(role, bytes)| format!("{} {}", role_name(*role), size(bytes.model_visible))).collect();
    format!(
        "{HEADING}What fills the context{HEADING:#}\n{}{}",
        roles.chunks(4).map(|line| format!("  {}\n", line.join(", "))).collect::<String>(),
        table(["tool class", ">calls", ">arguments", ">results", ">log only"], rows),
    )
}

fn largest(report: &Report) -> String {
    let rows = report.largest_results.iter().take(MAX_RESULTS).map(|large| {
        let place = &large.result.place;
        let call = place.call_id.clone().unwrap_or_default();
        [size(large.bytes), place.tool.clone().unwrap_or_default(), call, short_place(place)]
    });
    format!(
        "{HEADING}Largest results{HEADING:#} {DIM}(open one with `context-gateway show FILE --call ID`){DIM:#}\n{}",
        table([">size", "tool", "call", "where"], rows)
    )
}

fn waste(report: &Report) -> String {
    let Report { repeated_reads, normalize, test_runs, telemetry, torn_lines, .. } = report;
    let style = if test_runs.hidden_failures > 0 { ALARM } else { DIM };
    let mut lines = vec![
        format!(
            "{} ({}); {} cut by the tool, {} over budget",
            count(repeated_reads.results, "repeated read"),
            size(repeated_reads.bytes),
            count(telemetry.total("upstreamTruncatedResults"), "result"),
            telemetry.total("overBudgetResults"),
        ),
        format!(
            "`normalize` would remove {} from the log, in {}",
            size(normalize.bytes),
            count(normalize.results, "result")
        ),
        format!(
            "{}: {} passed, {} unknown, {} failed, {style}{} of them while reporting success{style:#}",
            count(test_runs.runs, "test or build run"),
            test_runs.passed,
            test_runs.unknown,
            test_runs.failed,
            test_runs.hidden_failures,
        ),
    ];
    lines.extend((*torn_lines > 0).then(|| format!("{} scanned as text", count(*torn_lines, "torn line"))));
    lines.join("\n") + "\n"
}

pub fn role_name(role: EntryKind) -> &'static str {
    match role {
        EntryKind::System => "system prompt",
        EntryKind::User => "prompts",
        EntryKind::Assistant => "replies",
        EntryKind::ToolResult => "tool results",
        EntryKind::BashExecution => "! commands",
        EntryKind::Custom => "extensions",
        EntryKind::Summary => "summaries",
        EntryKind::Other => "other entries",
    }
}

pub fn file_name(path: &str) -> String {
    Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Pi's file names begin with the time of the session, which is enough to find one.
fn short_place(place: &Place) -> String {
    format!("{}:{}", clip(&file_name(&place.file), FILE_CHARACTERS), place.line)
}
