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
        ("bash", Role::Shell { command: "command" }),
        ("write", Role::Write { path: "file_path", content: "content" }),
        ("edit multiedit", Role::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        ("agent task todowrite taskcreate taskupdate sendmessage askuserquestion exitplanmode", Role::Message),
    ],
    log_rows: &[
        labels(Record, &["uuid", "parentUuid", "leafUuid", "sessionId", "promptId", "toolUseId", "hash", "shapeHash"]),
        row(Record, &["toolUseResult"], Output).log_only(),
        row(Record, &["rendered", "shape"], Free),
        row(Record, &["input"], Arguments).of_type(&["call-started"]).log_only(),
    ],
    log_calls: &[],
    log_commands: &[],
    scripts_see_secrets: false,
    folder: Folder { variable: ("CLAUDE_CONFIG_DIR", ""), below_home: ".claude" },
    credential_files: &[".credentials.json", "settings.json"],
    uncovered: &[
        "The files that hold oversized and background output, and the copies kept for undo, stay raw.",
        "Lines that a session already held are not rewritten. They are redacted in requests.",
    ],
};
