//! Pi, formats 1 to 3: one entry on each line, after a header.

use std::fs;
use std::path::{Path, PathBuf};

use context_gateway_json_edit::{self as json, Node};

use super::{Format, Header, Memory, expand_tilde, variable};
use crate::entry::count;
use crate::{Call, Entry, EntryKind, Link, Output, OutputPart, Usage};

const NEWEST_FORMAT: f64 = 3.0;

pub(super) const FORMAT: Format = Format { header, read, session_places };

/// Sessions from before a `sessionDir` was set stay in the usual folder.
fn session_places(home: &Path, usual: Vec<PathBuf>) -> Vec<PathBuf> {
    if let Some(folder) = variable("PI_CODING_AGENT_SESSION_DIR") {
        return vec![folder];
    }
    let setting = |file: PathBuf| {
        let text = fs::read_to_string(file).ok()?;
        json::read(text.trim_start_matches('\u{FEFF}'), |settings| settings.string("sessionDir"))
            .ok()?
            .map(expand_tilde)
    };
    let settings = [home.join("settings.json"), PathBuf::from(".pi/settings.json")];
    usual.into_iter().chain(settings.into_iter().filter_map(setting)).collect()
}

fn header(entry: Node, _: &Path) -> Option<Header> {
    let format = entry.get("version").as_number().unwrap_or(1.0);
    (entry.text("type") == "session").then(|| Header {
        id: entry.text("id").to_owned(),
        directory: entry.string("cwd"),
        refusal: (format > NEWEST_FORMAT)
            .then(|| format!("session format {format} is newer than {NEWEST_FORMAT}, the newest that can be read")),
    })
}

fn read(_: &mut Memory, line: Node) -> Entry {
    let body = if line.text("type") == "message" { line.get("message") } else { line };
    let kind = match (line.text("type"), body.text("role")) {
        ("message", "system") => EntryKind::System,
        ("message", "user") => EntryKind::User,
        ("message", "assistant") => EntryKind::Assistant,
        ("message", "toolResult") => EntryKind::ToolResult,
        ("message", "bashExecution") => EntryKind::BashExecution,
        ("message", "custom" | "hookMessage") | ("custom_message", _) => EntryKind::Custom,
        ("message", "compactionSummary" | "branchSummary") | ("compaction" | "branch_summary", _) => EntryKind::Summary,
        _ => EntryKind::Other,
    };
    let by_index = || line.get("firstKeptEntryIndex").as_number().map(|index| Link::Index(index as usize));
    let mut entry = Entry {
        kind,
        timestamp: line.string("timestamp"),
        id: line.string("id"),
        parent_id: line.string("parentId"),
        first_kept: line.string("firstKeptEntryId").map(Link::Id).or_else(by_index),
        usage: usage(line, body).filter(|_| kind == EntryKind::Assistant),
        ends_turn: kind == EntryKind::Assistant,
        overflow_path: body.string("fullOutputPath").or_else(|| body.get("details").string("fullOutputPath")),
        ..Entry::default()
    };
    match kind {
        EntryKind::Other => {}
        EntryKind::ToolResult if body.has("toolCallId") => entry.add_output(Output {
            call_id: body.text("toolCallId").to_owned(),
            tool_name: body.text("toolName").to_owned(),
            is_error: body.is_true("isError"),
            parts: OutputPart::all(body.get("content")),
            details: body.json("details"),
        }),
        _ => read_message(body, &mut entry),
    }
    if body.is_true("excludeFromContext") {
        (entry.visible, entry.images) = Default::default();
    }
    entry
}

fn read_message(body: Node, entry: &mut Entry) {
    ["content", "summary", "command"].iter().for_each(|key| entry.add_text(body.text(key)));
    let json_bytes = |key| body.json(key).map_or(0, |json| json.len());
    entry.visible.text += (body.text("output").len() + json_bytes("sections") + json_bytes("toolsAdded")) as u64;
    for part in body.get("content").elements() {
        match part.text("type") {
            "toolCall" => entry.add_call(Call::new(part.text("id"), part.text("name"), part.get("arguments"))),
            "thinking" => entry.visible.reasoning += part.text("thinking").len() as u64,
            _ => entry.add_part(OutputPart::of(part)),
        }
    }
}

/// A fork copies entries with their ids and times.
fn usage(line: Node, message: Node) -> Option<Usage> {
    let counts = message.member("usage")?;
    Some(Usage {
        request: [line.text("id"), line.text("timestamp")].concat(),
        input: count(counts, "input"),
        cache_write: count(counts, "cacheWrite"),
        cache_read: count(counts, "cacheRead"),
        output: count(counts, "output"),
        is_foreign: false,
    })
}
