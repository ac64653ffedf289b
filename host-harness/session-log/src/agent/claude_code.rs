//! Claude Code: one entry on each line, with no header. A subagent has a file of its own, in the same format.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use context_gateway_json_edit::Node;

use super::{Format, Header, Memory, strings, usual_places, variable};
use crate::entry::count;
use crate::{Call, Entry, EntryKind, Output, OutputPart, Usage};

pub(super) const FORMAT: Format = Format { header, read, session_places: usual_places };

const COPIES: [&str; 5] = ["api-request-blob", "api-request-shape", "call-started", "last-prompt", "queue-operation"];

/// Where the output of a session's background commands may be kept. On macOS that is `/tmp`, whatever `TMPDIR` says.
pub(crate) fn task_folders(session: &Path) -> Option<Vec<PathBuf>> {
    let of_user = format!("claude-{}", session.metadata().ok()?.uid());
    let below = Path::new(&of_user).join(session.parent()?.file_name()?).join(session.file_stem()?).join("tasks");
    let temporary = variable("CLAUDE_CODE_TMPDIR").into_iter().chain([env::temp_dir(), "/tmp".into()]);
    Some(temporary.filter_map(|folder| folder.join(&below).canonicalize().ok()).collect())
}

/// A file of nothing but bookkeeping is known by its folder, which is named for an absolute path.
fn header(entry: Node, path: &Path) -> Option<Header> {
    let is_conversation =
        entry.member("parentUuid").is_some() || entry.has("sessionId") && entry.get("message").has("role");
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    let is_bookkeeping = folder.as_encoded_bytes().starts_with(b"-")
        && ["sessionId", "leafUuid", "messageId"].iter().any(|key| entry.has(key));
    (entry.has("type") && (is_conversation || is_bookkeeping)).then(|| Header {
        id: entry.text("sessionId").to_owned(),
        directory: entry.string("cwd"),
        refusal: None,
    })
}

fn read(_: &mut Memory, line: Node) -> Entry {
    let content = line.get("message").get("content");
    let opens_with = |tag| content.as_str().is_some_and(|text| text.starts_with(tag));
    let kind = match line.text("type") {
        "user" if line.is_true("isCompactSummary") => EntryKind::Summary,
        "user" if opens_with("<bash-") => EntryKind::BashExecution,
        "user" if line.is_true("isMeta") || opens_with("<command-") || opens_with("<local-command-") => {
            EntryKind::System
        }
        "user" => EntryKind::User,
        "assistant" => EntryKind::Assistant,
        "attachment" => EntryKind::System,
        _ => EntryKind::Other,
    };
    let mut entry = Entry {
        kind,
        timestamp: line.string("timestamp"),
        id: line.string("uuid"),
        parent_id: line.string("parentUuid"),
        ends_turn: kind == EntryKind::Assistant,
        usage: match line.text("type") {
            "assistant" => usage(line, line),
            // Some versions keep a subagent's replies only here.
            "progress" => usage(line.get("data").get("message"), line).map(|usage| Usage { is_foreign: true, ..usage }),
            _ => None,
        },
        is_copy: COPIES.contains(&line.text("type")),
        ..Entry::default()
    };
    if kind == EntryKind::Other {
        return entry;
    }
    strings(line.get("rendered"), &["type"], &mut |text| entry.add_text(text));
    entry.add_text(content.as_str().unwrap_or_default());
    for block in content.elements() {
        match block.text("type") {
            "tool_use" => entry.add_call(Call::new(block.text("id"), block.text("name"), block.get("input"))),
            "tool_result" => entry.add_output(Output {
                call_id: block.text("tool_use_id").to_owned(),
                is_error: block.is_true("is_error"),
                parts: OutputPart::all(block.get("content")),
                ..Output::default()
            }),
            "thinking" => entry.visible.reasoning += block.text("thinking").len() as u64,
            _ => entry.add_part(OutputPart::of(block)),
        }
    }
    entry
}

/// Each block of a reply has a line of its own, which repeats the usage so far.
fn usage(reply: Node, line: Node) -> Option<Usage> {
    let message = reply.get("message");
    let counts = message.member("usage")?;
    let scope = reply.get("requestId").as_str().unwrap_or(line.text("sessionId"));
    Some(Usage {
        request: message.string("id").map(|id| format!("{id} {scope}")).unwrap_or_default(),
        input: count(counts, "input_tokens"),
        cache_write: count(counts, "cache_creation_input_tokens"),
        cache_read: count(counts, "cache_read_input_tokens"),
        output: count(counts, "output_tokens"),
        is_foreign: false,
    })
}
