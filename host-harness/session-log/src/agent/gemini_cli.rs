//! Gemini CLI: a header, then messages. A message is written again, under the same id, as its calls progress.
//! Older versions wrote one document, with the messages in a list.

use std::fs;
use std::path::Path;

use super::{Header, Memory, Profile, variable};
use crate::json::{Lenient, Value};
use crate::{Call, Entry, EntryKind, Output, OutputPart};

pub(super) const PROFILE: Profile = Profile {
    id: "gemini-cli",
    title: "Gemini CLI",
    programs: &["gemini"],
    header,
    read,
    copied_keys: &["displayContent", "resultDisplay", "description"],
    home: |user| variable("GEMINI_CLI_HOME").unwrap_or_else(|| user.to_owned()).join(".gemini"),
    session_places: |home| vec![home.join("tmp")],
    sessions: &["tmp/*/chats/session-*.json{,l}"],
    side_files: &["tmp/*/{logs.json,shell_history,checkpoint-*.json}", "tmp/*/tool-outputs/**"],
    databases: &[],
    undo: &["history/**", "tmp/*/checkpoints/**"],
};

fn header(entry: &Value, path: &Path) -> Option<Header> {
    let project_root = |folder: &Path| fs::read_to_string(folder.join(".project_root")).ok();
    (entry.has("sessionId") && entry.has("projectHash")).then(|| Header {
        id: entry.str("sessionId").to_owned(),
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

fn read(memory: &mut Memory, line: &Value) -> Entry {
    let mut entry = Entry { timestamp: line.text("timestamp"), ..Entry::default() };
    entry.kind = match line.str("type") {
        "user" => EntryKind::User,
        "gemini" => EntryKind::Assistant,
        _ => return Entry { is_copy: line.has("$set") || line.has("$patch"), ..entry },
    };
    let is_new = !line.has("id") || memory.counted.insert(format!("message {}", line.str("id")));
    if is_new {
        entry.ends_turn = entry.kind == EntryKind::Assistant;
        entry.add_text(line.str("content"));
        let said = line.list("content").iter().filter(|part| !part.has("functionResponse"));
        said.for_each(|part| entry.add_part(OutputPart::of(part)));
        entry.visible.reasoning = line.list("thoughts").iter().map(|idea| idea.str("description").len() as u64).sum();
    }
    for call in line.list("toolCalls") {
        if !memory.tools.contains_key(call.str("id")) {
            entry.add_call(Call::new(call.str("id"), call.str("name"), call.get("args")));
        }
        add_results(memory, call.list("result"), call.str("id"), &mut entry);
    }
    add_results(memory, line.list("content"), "", &mut entry);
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
fn add_results(memory: &mut Memory, parts: &[Value], call_id: &str, entry: &mut Entry) {
    for result in parts.iter().map(|part| part.get("functionResponse")).filter(|result| result.is_object()) {
        let call_id = if call_id.is_empty() { result.str("id") } else { call_id };
        if memory.counted.insert(format!("result {call_id}")) {
            let response = result.get("response");
            let parts = ["output", "error"].iter().flat_map(|key| OutputPart::all(response.get(*key))).collect();
            let (call_id, tool_name) = (call_id.to_owned(), result.str("name").to_owned());
            let output = Output { call_id, tool_name, parts, ..Output::default() };
            let is_error = response.has("error") || output.shows_failure(&["Exit Code: "]);
            entry.add_output(Output { is_error, ..output });
        }
    }
}
