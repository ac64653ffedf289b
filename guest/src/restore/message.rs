//! Messages for people that no command spells out: a draft in a file, and the text that a tool posts.

use context_gateway_json_edit::Step;
use context_gateway_shell::Script;
use context_gateway_shell::programs::messengers::SIGNS;

use super::files::{Files, TargetFile};
use super::refusal::Refusal;
use super::shell_write::joined;
use crate::agent::{Role, command_line};
use crate::firewall::Firewall;
use crate::json::{self, Node};
use crate::tool::ToolCall;
use crate::words::of_name;
use crate::workplace::stem_and_extension;

const MAX_POSTED_FILES: usize = 8;
/// A longer input is a file's new text, and is not searched for a command.
const MAX_POSTING_CALL_BYTES: usize = 16 << 10;
const SUBJECTS: &[&str] = &[
    "comment",
    "commit",
    "discussion",
    "editmsg",
    "email",
    "issue",
    "mail",
    "message",
    "mr",
    "msg",
    "pr",
    "pull",
    "release",
    "review",
    "tag",
];
const DRAFT_EXTENSIONS: &[&str] = &["md", "msg", "tmp", "txt"];
/// The other words that a draft's name is made of.
const DRAFT_WORDS: &[&str] = &[
    "body",
    "desc",
    "description",
    "draft",
    "final",
    "gh",
    "git",
    "merge",
    "new",
    "notes",
    "request",
    "temp",
    "text",
    "tmp",
];
const TEXT_KEYS: &[&str] =
    &["body", "comment", "content", "description", "html", "message", "notes", "subject", "summary", "text", "title"];
const POSTING_VERBS: &[&str] = &[
    "add", "comment", "commit", "create", "draft", "edit", "merge", "post", "reply", "send", "submit", "update",
    "write",
];

/// Whether a file is named as the draft of a message, such as `pr-body.md` or `COMMIT_EDITMSG`.
pub(super) fn is_draft(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    let words = of_name(stem);
    let words = words
        .iter()
        .map(|word| word.trim_end_matches(|last: char| last.is_ascii_digit()))
        .filter(|word| !word.is_empty());
    // With no extension it may be a script, such as `bin/release`.
    let is_text = DRAFT_EXTENSIONS.contains(&extension.as_str())
        || (extension.is_empty() && stem.to_lowercase().ends_with("msg"));
    is_text
        && words.clone().any(|word| SUBJECTS.contains(&word) || word == "body")
        && words.clone().all(|word| SUBJECTS.contains(&word) || DRAFT_WORDS.contains(&word))
}

/// Whether an argument of a tool that no table knows is a message, such as the `body` of `create_issue`.
pub(super) fn is_field(tool: &str, path: &[Step]) -> bool {
    let has = |name: &str, list: &[&str]| of_name(name).iter().any(|word| list.contains(&word.as_str()));
    matches!(path.last(), Some(Step::Key(key)) if has(key, TEXT_KEYS))
        && has(tool, SUBJECTS)
        && has(tool, POSTING_VERBS)
}

/// The files that a call makes a message of, as it spells them.
pub(super) fn files_posted_by(call: &ToolCall) -> Vec<String> {
    let of_input = |input: Node| match Role::of(&call.tool_name, input) {
        Some(Role::Shell { command }) => {
            let files = Script::of(command_line(input.get(command))).message_files().into_iter();
            files.take(MAX_POSTED_FILES).map(|file| joined(input.text("workdir"), &file)).collect()
        }
        _ => Vec::new(),
    };
    let may_post = call.input.len() <= MAX_POSTING_CALL_BYTES && SIGNS.iter().any(|sign| call.input.contains(sign));
    if may_post { json::read(&call.input, of_input).unwrap_or_default() } else { Vec::new() }
}

/// Refuses a message from a file that holds a secret, as one does that was not named as a draft when it was written.
pub(super) fn check_posted_files(firewall: &mut Firewall, call: &ToolCall, files: &Files) -> Result<(), Refusal> {
    for path in files_posted_by(call) {
        let Some(TargetFile::Contents(bytes)) = files.contents.get(&path) else { continue };
        let absolute =
            files.locations.get(&path).map_or_else(|| firewall.workplace.absolute(&path), |it| it.path.clone());
        let held = firewall.file_contents(&absolute, bytes, &[]).credentials;
        let mut ids = held.iter().flat_map(|held| &held.parts).map(|(id, _)| *id);
        if let Some(secret) = ids.find(|id| firewall.is_real(*id)).and_then(|id| firewall.describe(id)) {
            return Err(Refusal::InMessage { file: firewall.printable(&path), placeholder: secret.placeholder });
        }
    }
    Ok(())
}
