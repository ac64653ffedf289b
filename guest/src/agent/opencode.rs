//! OpenCode.

use super::{Agent, Folder, Role};
use crate::api::Place::*;
use crate::api::{CallShape, labels, row};

pub(super) const AGENT: Agent = Agent {
    name: "opencode",
    title: "OpenCode",
    tools: &[
        ("read", Role::Read { path: "filePath" }),
        ("grep", Role::Search { pattern: "pattern" }),
        ("bash", Role::Shell { command: "command" }),
        ("write", Role::Write { path: "filePath", content: "content" }),
        ("edit multiedit", Role::Edit { path: "filePath", old: "oldString", new: "newString" }),
        ("apply_patch", Role::Patch { patch: "patchText" }),
        ("task todowrite question", Role::Message),
    ],
    log_rows: &[
        labels(Record, &["sessionID", "messageID", "callID", "tool"]),
        row(Record, &["part", "info"], Record),
        row(Record, &["text"], Free),
        row(Record, &["url"], Media).of_type(&["file"]),
        row(Record, &["state"], Exchange).of_type(&["tool"]),
        row(Record, &["metadata"], Seals).of_type(&["reasoning", "text", "tool"]).log_only(),
        row(Exchange, &["input"], Arguments),
        row(Exchange, &["output", "error"], Output),
        row(Exchange, &["attachments"], Records),
        row(Exchange, &[], Free).log_only(),
        labels(Seals, &["signature", "thoughtSignature", "redactedData", "reasoningEncryptedContent", "itemId"]),
        row(Seals, &[], Seals),
    ],
    log_calls: &[CallShape {
        mark: ("type", Some("tool")),
        id: &["callID"],
        tool: &["tool"],
        input: &["state", "input"],
    }],
    log_commands: &[],
    scripts_see_secrets: false,
    folder: Folder { variable: ("XDG_DATA_HOME", "opencode"), below_home: ".local/share/opencode" },
    credential_files: &["auth.json", "mcp-auth.json"],
    uncovered: &[
        "Its log/ has each shell command as it ran until the turn ends. A value too weak to search for may stay there.",
        "The copies and diffs of project files stay raw.",
    ],
};
