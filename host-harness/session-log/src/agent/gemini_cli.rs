//! Gemini CLI: a header, then messages. A message is written again, under the same id, as its calls progress.
//! Older versions wrote one document, with the messages in a list.

use std::fs;
use std::path::Path;

use context_gateway_json_edit::Node;

use super::{Format, Header, Memory, usual_places};
use crate::entry::count;
use crate::{Call, Entry, EntryKind, Output, OutputPart, Usage};

pub(super) const FORMAT: Format = Format { header, read, session_places: usual_places };

fn header(entry: Node, path: &Path) -> Option<Header> {
    let project_root = |folder: &Path| fs::read_to_string(folder.join(".project_root")).ok();
    (entry.has("sessionId") && entry.has("projectHash")).then(|| Header {
        id: entry.text("sessionId").to_owned(),
        directory: path
            .canonicalize()
            .unwrap_or_default()
            .ancestors()
            .take(4)
            .find_map(project_root)
            .map(|root| root.trim().to_owned()),
        refusal: None,
    })
}

fn read(memory: &mut Memory, line: Node) -> Entry {
    let mut entry = Entry { timestamp: line.string("timestamp"), ..Entry::default() };
    entry.kind = match line.text("type") {
        "user" => EntryKind::User,
        "gemini" => EntryKind::Assistant,
        _ => return Entry { is_copy: line.has("$set") || line.has("$patch"), ..entry },
    };
    entry.usage = usage(line);
    let is_new = !line.has("id") || memory.counted.insert(format!("message {}", line.text("id")));
    if is_new {
        entry.ends_turn = entry.kind == EntryKind::Assistant;
        entry.add_text(line.text("content"));
        let said = line.get("content").elements().filter(|part| !part.has("functionResponse"));
        said.for_each(|part| entry.add_part(OutputPart::of(part)));
        entry.visible.reasoning =
            line.get("thoughts").elements().map(|idea| idea.text("description").len() as u64).sum();
    }
    for call in line.get("toolCalls").elements() {
        if !memory.tools.contains_key(call.text("id")) {
            entry.add_call(Call::new(call.text("id"), call.text("name"), call.get("args")));
        }
        add_results(memory, call.get("result"), call.text("id"), &mut entry);
    }
    add_results(memory, line.get("content"), "", &mut entry);
    if entry.text.starts_with("<session_context>") {
        entry.kind = EntryKind::System;
    }
    entry.is_copy = entry.visible.total() == 0;
    if entry.is_copy && entry.outputs.is_empty() {
        entry.kind = EntryKind::Other;
    }
    entry
}

/// A result stands in its call, and again in the next message.
fn add_results(memory: &mut Memory, parts: Node, call_id: &str, entry: &mut Entry) {
    for result in parts.elements().map(|part| part.get("functionResponse")).filter(|result| result.is_object()) {
        let call_id = if call_id.is_empty() { result.text("id") } else { call_id };
        if memory.counted.insert(format!("result {call_id}")) {
            let response = result.get("response");
            let parts = ["output", "error"].iter().flat_map(|key| OutputPart::all(response.get(key))).collect();
            let (call_id, tool_name) = (call_id.to_owned(), result.text("name").to_owned());
            let output = Output { call_id, tool_name, parts, ..Output::default() };
            let is_error = response.has("error") || output.shows_failure(&["Exit Code: "]);
            entry.add_output(Output { is_error, ..output });
        }
    }
}

/// Its `input` includes what was cached.
fn usage(message: Node) -> Option<Usage> {
    let counts = message.member("tokens").filter(|counts| counts.is_object())?;
    Some(Usage {
        request: message.text("id").to_owned(),
        input: (count(counts, "input") + count(counts, "tool")).saturating_sub(count(counts, "cached")),
        cache_read: count(counts, "cached"),
        output: count(counts, "output") + count(counts, "thoughts"),
        ..Usage::default()
    })
}
