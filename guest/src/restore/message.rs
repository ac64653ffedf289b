//! Messages for people that no command shows to be one: a draft in a file, and the text that a tool posts.

use context_gateway_json_edit::Step;

use crate::words::of_name;
use crate::workplace::stem_and_extension;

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
const DRAFT_EXTENSIONS: &[&str] = &["", "md", "msg", "tmp", "txt"];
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
    DRAFT_EXTENSIONS.contains(&extension.as_str())
        && words.clone().any(|word| SUBJECTS.contains(&word))
        && words.clone().all(|word| SUBJECTS.contains(&word) || DRAFT_WORDS.contains(&word))
}

/// Whether an argument of a tool that no table knows is a message, such as the `body` of `create_issue`.
pub(super) fn is_field(tool: &str, path: &[Step]) -> bool {
    let has = |name: &str, list: &[&str]| of_name(name).iter().any(|word| list.contains(&word.as_str()));
    matches!(path.last(), Some(Step::Key(key)) if has(key, TEXT_KEYS))
        && has(tool, SUBJECTS)
        && has(tool, POSTING_VERBS)
}
