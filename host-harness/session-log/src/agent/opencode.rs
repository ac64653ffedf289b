//! OpenCode: a session, then each message and its parts, from its store or from `opencode export`.

use std::fs;
use std::path::{Path, PathBuf};

use context_gateway_json_edit::Node;

use super::{Format, Header, Memory, variable};
use crate::entry::count;
use crate::{Call, Entry, EntryKind, Link, Output, OutputPart, Usage};

pub(super) const FORMAT: Format = Format { header, read, session_places };

/// Each release channel has a store of its own.
fn session_places(home: &Path, _: Vec<PathBuf>) -> Vec<PathBuf> {
    let files = fs::read_dir(home).into_iter().flatten().flatten().map(|entry| entry.path());
    let stores = files.filter(|path| path.extension().is_some_and(|extension| extension == "db"));
    stores.chain(variable("OPENCODE_DB").map(|store| home.join(store))).collect()
}

fn header(entry: Node, _: &Path) -> Option<Header> {
    (entry.text("id").starts_with("ses") && entry.has("directory")).then(|| Header {
        id: entry.text("id").to_owned(),
        directory: entry.string("directory"),
        refusal: None,
    })
}

fn read(memory: &mut Memory, row: Node) -> Entry {
    if let Some(milliseconds) = row.get("time").get("created").as_number() {
        memory.timestamp = jiff::Timestamp::from_millisecond(milliseconds as i64).ok().map(|time| format!("{time:.3}"));
    } else if let Some(spelt_out) = row.get("time").string("created") {
        memory.timestamp = Some(spelt_out);
    }
    let mut entry = Entry { timestamp: memory.timestamp.clone(), ..Entry::default() };
    match (row.text("role"), row.text("type")) {
        ("user", _) => memory.speaker = EntryKind::User,
        ("assistant", _) if row.is_true("summary") => memory.speaker = EntryKind::Summary,
        ("assistant", _) => memory.speaker = EntryKind::Assistant,
        (_, "text" | "file") => {
            entry.kind = if row.is_true("synthetic") { EntryKind::System } else { memory.speaker };
            entry.add_part(OutputPart::of(row));
        }
        (_, "reasoning") => (entry.kind, entry.visible.reasoning) = (memory.speaker, row.text("text").len() as u64),
        (_, "tool") => read_tool(row, &mut entry),
        (_, "step-finish") => (entry.ends_turn, entry.usage) = (true, usage(row)),
        (_, "compaction") => entry.first_kept = Some(Link::Itself),
        // The store's `event` table has every version of every message and part.
        (_, "") => entry.is_copy = row.has("sessionID"),
        _ => {}
    }
    entry
}

fn read_tool(part: Node, entry: &mut Entry) {
    let state = part.get("state");
    entry.kind = EntryKind::Assistant;
    entry.add_call(Call::new(part.text("callID"), part.text("tool"), state.get("input")));
    if let Some(text) = state.string("output").or_else(|| state.string("error")) {
        entry.add_output(Output {
            call_id: part.text("callID").to_owned(),
            tool_name: part.text("tool").to_owned(),
            is_error: state.has("error")
                || state.get("metadata").get("exit").as_number().is_some_and(|exit| exit != 0.0),
            parts: [OutputPart::Text(text)].into_iter().chain(OutputPart::all(state.get("attachments"))).collect(),
            details: state.json("metadata"),
        });
    }
}

fn usage(step: Node) -> Option<Usage> {
    let counts = step.member("tokens")?;
    Some(Usage {
        request: step.text("id").to_owned(),
        input: count(counts, "input"),
        cache_write: count(counts.get("cache"), "write"),
        cache_read: count(counts.get("cache"), "read"),
        output: count(counts, "output") + count(counts, "reasoning"),
        is_foreign: false,
    })
}
