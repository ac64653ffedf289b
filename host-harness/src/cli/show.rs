use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result};
use context_gateway::session_log::{Entry, EntryKind, History, Item, ListedCall};
use context_gateway::types::{Destination, Outcome};
use context_gateway::{Session, ToolResult, replay};
use context_gateway_json_edit::Fields;

use crate::Exit;
use crate::arguments::Show;
use crate::gateway::Gateway;
use crate::terminal::{self, clip, count, inert, inert_lines, size, table};

const PREVIEW_CHARACTERS: usize = 60;

pub fn run(gateway: &Gateway, arguments: &Show) -> Result<Exit> {
    gateway.warn_if_firewall_is_off();
    show(gateway, arguments).with_context(|| arguments.session.display().to_string())?;
    Ok(Exit::Done)
}

fn show(gateway: &Gateway, arguments: &Show) -> Result<()> {
    let file = gateway.plugin.session_file(&arguments.session)?;
    let mut session = gateway.session()?;
    // A value may stand bare in what is printed and labelled only elsewhere.
    replay::learn(&mut session, &file)?;
    let history = History::list(file)?;
    let mut out = anstream::stdout().lock();
    let Some(call_id) = &arguments.call else {
        return Ok(write!(out, "{}", listing(&mut session, &history)?)?);
    };
    let results = history.load_results(history.file().id(), call_id).with_context(|| format!("call {call_id}"))?;
    results.iter().try_for_each(|result| print_result(&mut session, result, &mut out))
}

fn print_result(session: &mut Session, stored: &str, out: &mut dyn Write) -> Result<()> {
    let result = ToolResult::from_json(session.redact_record(stored, Destination::Display)?.0)?;
    let outcome = if result.outcome() == Outcome::Succeeded { "ok" } else { "error" };
    terminal::note(inert(&format!("{} {}: {outcome}", result.tool_name(), result.call_id())));
    let text = inert_lines(&result.text());
    write!(out, "{text}{}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" })?;
    for mime_type in result.image_types() {
        writeln!(out, "[image: {}]", inert(mime_type))?;
    }
    if let Some(details) = result.details() {
        writeln!(out, "[details] {}", inert(details))?;
    }
    Ok(())
}

fn listing(session: &mut Session, history: &History) -> Result<String> {
    let mut calls_by_line: HashMap<u64, Vec<&ListedCall>> = HashMap::new();
    for call in history.calls() {
        let at = call.requested_at.or(call.result.as_ref().map(|result| result.at));
        calls_by_line.entry(at.map_or(0, |at| at.number())).or_default().push(call);
    }

    let mut rows = Vec::new();
    for item in history.items().iter().filter(|item| item.kind != EntryKind::Other) {
        let line = item.at.number().to_string();
        let redacted = redacted_entry(session, history, item)?;
        let entry = redacted.as_deref().and_then(Entry::parse);
        let text = entry.as_ref().map(Entry::text).unwrap_or_default();
        if item.kind != EntryKind::ToolResult && (item.kind != EntryKind::Assistant || !text.is_empty()) {
            let kind = terminal::name(item.kind);
            rows.push([
                line.clone(),
                kind,
                String::new(),
                String::new(),
                size(item.visible.text),
                clip(&text, PREVIEW_CHARACTERS),
            ]);
        }
        let requested = entry.map(|entry| entry.tool_calls()).unwrap_or_default();
        for (position, call) in calls_by_line.remove(&item.at.number()).into_iter().flatten().enumerate() {
            let (outcome, bytes) = outcome(call);
            let subject = requested.get(position).map(|call| subject(call.arguments)).unwrap_or_default();
            rows.push([line.clone(), clip(&call.tool_name, 24), call.id.clone(), outcome, bytes, subject]);
        }
    }
    Ok(table([">line", "what", "call", "result", ">size", "about"], rows))
}

/// Results are left unread: only `--call` loads a body.
fn redacted_entry(session: &mut Session, history: &History, item: &Item) -> Result<Option<String>> {
    if item.kind == EntryKind::ToolResult {
        return Ok(None);
    }
    let line = history.file().line(item.at)?;
    Ok(line.text().and_then(|json| session.redact_record(json, Destination::Display).ok()).map(|(json, _)| json))
}

fn outcome(call: &ListedCall) -> (String, String) {
    let Some(result) = &call.result else { return ("unfinished".to_owned(), String::new()) };
    let images = if result.images == 0 { String::new() } else { format!(", {}", count(result.images as u64, "image")) };
    (format!("{}{images}", if result.is_error { "error" } else { "ok" }), size(result.text_bytes))
}

/// What a call is about, from its redacted arguments.
pub fn subject(input: &str) -> String {
    let fields = Fields::parse(input).unwrap_or_default();
    let subject = ["command", "pattern", "query", "url", "path", "file_path"].iter().find_map(|key| fields.text(key));
    clip(subject.as_deref().unwrap_or(input), PREVIEW_CHARACTERS)
}
