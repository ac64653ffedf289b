//! The words that the summary and the page share.

use std::path::Path;

use context_gateway::session_log::EntryKind;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::content::Kind;
use super::model::{ListedSession, Report};
use super::secrets::Secret;
use super::tokens::{LONG_CONTEXT_TOKENS, Tokens};
use crate::terminal::count;

/// Such as `2 November`, in the user's time zone, and with the year unless it is this one.
pub fn day(timestamp: Option<&str>) -> Option<String> {
    let time = timestamp?.parse::<Timestamp>().ok()?.to_zoned_datetime(TimeZone::system());
    Some(time.strftime(if time.year() == ZonedDateTime::now().year() { "%-d %B" } else { "%-d %B %Y" }).to_string())
}

/// Where a secret came from: `shop/.env`, `printenv in shop` or `a prompt in shop`.
pub fn origin(secret: &Secret) -> String {
    if secret.sessions == 0 {
        let names: Vec<_> = secret.first_seen.file.rsplit('/').take(2).collect();
        return names.into_iter().rev().collect::<Vec<_>>().join("/");
    }
    let source = secret.about.source.as_deref().unwrap_or(match secret.first_seen.role {
        EntryKind::System => "the agent's instructions",
        EntryKind::User => "a prompt",
        EntryKind::Assistant => "a reply",
        EntryKind::ToolResult => "a tool's result",
        EntryKind::BashExecution => "a ! command",
        EntryKind::Custom => "an extension's message",
        EntryKind::Summary => "a summary",
        EntryKind::Other => "the log",
    });
    let is_file = !source.contains(' ') && source.contains(['.', '/']) && !source.starts_with("./");
    match &secret.about.project {
        Some(_) if is_file && source.starts_with(['/', '~']) => source.to_owned(),
        Some(project) if is_file => format!("{project}/{source}"),
        Some(project) => format!("{source} in {project}"),
        None => source.to_owned(),
    }
}

/// `sent on 2 November`, or that it was not.
pub fn exposure(secret: &Secret) -> String {
    match day(secret.sent_at.as_deref()) {
        Some(day) => format!("sent on {day}"),
        None if secret.reaches_provider => "sent".to_owned(),
        None => "only in the log".to_owned(),
    }
}

/// A session by its project and its first prompt.
pub fn session_title(session: &ListedSession) -> String {
    let prompt = session.first_prompt.as_deref().filter(|prompt| !prompt.is_empty());
    let file_name = || Path::new(&*session.file).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let about = prompt.map_or_else(file_name, str::to_owned);
    session.project.as_ref().map(|project| format!("{project}: {about}")).unwrap_or(about)
}

/// What is left out of the count of credentials.
pub fn set_aside(report: &Report) -> Option<String> {
    let examples = report.secrets.0.values().filter(|secret| secret.about.is_example).count() as u64;
    let expired = report.secrets.0.len() as u64 - report.to_rotate - examples;
    let counts = [(examples, "example"), (expired, "expired token")].into_iter().filter(|(number, _)| *number > 0);
    let parts: Vec<_> = counts.map(|(number, noun)| count(number, noun)).collect();
    (!parts.is_empty()).then(|| parts.join(" and "))
}

/// `number` with its noun and the right form of "to be" in the past.
pub fn were(number: u64, noun: &str) -> String {
    format!("{} {}", count(number, noun), if number == 1 { "was" } else { "were" })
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

pub fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::FixedPrompt => "fixed prompt",
        Kind::Reminders => "the agent's reminders",
        Kind::Prompts => "your prompts",
        Kind::Replies => "replies",
        Kind::Reasoning => "reasoning",
        Kind::ToolArguments => "tool arguments",
        Kind::ToolResults => "tool results",
        Kind::Images => "images",
        Kind::Summaries => "summaries",
        Kind::Unknown => "subagents with no log",
    }
}

/// Such as `950`, `12.3k` or `1.2M`.
pub fn amount(tokens: u64) -> String {
    let units = [(1e9, "B"), (1e6, "M"), (1e3, "k")];
    let fitting = units.into_iter().find(|(size, _)| tokens as f64 >= *size);
    fitting.map_or_else(|| tokens.to_string(), |(size, unit)| format!("{:.1}{unit}", tokens as f64 / size))
}

pub fn share(part: u64, whole: u64) -> String {
    match part as f64 * 100.0 / whole.max(1) as f64 {
        share if part > 0 && share < 1.0 => "<1%".to_owned(),
        share => format!("{share:.0}%"),
    }
}

pub fn long_context(tokens: &Tokens) -> String {
    let (share, limit) = (share(tokens.long_context, tokens.sent()), indicatif::HumanCount(LONG_CONTEXT_TOKENS));
    format!("{share} of all input stood beyond the first {limit} tokens of a request")
}

pub fn cache_misses(tokens: &Tokens) -> String {
    let missed = tokens.estimated.cache_misses;
    format!(
        "about {} of the uncached input, or {} tokens, had been sent just before",
        share(missed, tokens.uncached()),
        amount(missed)
    )
}
