//! Claude Code.

use super::{Agent, Folder, Role};
use crate::api::Place::*;
use crate::api::{labels, row};

pub(super) const AGENT: Agent = Agent {
    name: "claude-code",
    title: "Claude Code",
    tools: &[
        ("read", Role::Read { path: "file_path" }),
        ("grep", Role::Search { pattern: "pattern" }),
        ("bash monitor", Role::Shell { command: "command" }),
        ("write", Role::Write { path: "file_path", content: "content" }),
        ("edit multiedit", Role::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        ("notebookedit", Role::Cell { path: "notebook_path", source: "new_source" }),
        ("agent task skill sendmessage subagenthandback croncreate schedulewakeup setgoal", Role::Message),
        ("todowrite taskcreate taskupdate askuserquestion exitplanmode sendusermessage reportfindings", Role::Message),
    ],
    log_rows: &[
        labels(Record, &["uuid", "parentUuid", "leafUuid", "sessionId", "promptId", "toolUseId", "hash", "shapeHash"]),
        row(Record, &["toolUseResult"], Output).log_only(),
        // A tool's record, which repeats what Read returned.
        row(Output, &["file"], Media).of_type(&["image", "pdf"]),
        row(Structured, &["file"], Media).of_type(&["image", "pdf"]),
        row(Structured, &["source"], Media).of_type(&["image", "document"]),
        row(Media, &["base64"], Opaque),
        row(Record, &["rendered", "shape"], Free),
        row(Record, &["input"], Arguments).of_type(&["call-started"]).log_only(),
    ],
    log_calls: &[],
    log_commands: &[],
    scripts_see_secrets: false,
    folder: Folder { variable: ("CLAUDE_CONFIG_DIR", ""), below_home: ".claude" },
    // `.claude.json` lies beside the usual folder, and inside one that the variable names.
    credential_files: &[".credentials.json", "settings.json", ".claude.json", "../.claude.json"],
    uncovered: &[
        "The files that hold background output, and the copies kept for undo, stay raw.",
        "Tools' descriptions, and a system prompt given on the command line, are stored raw. They are redacted in requests.",
        "Requests that another mod makes itself are not checked.",
        "Lines that a session already held are not rewritten. They are redacted in requests.",
    ],
};
