//! Gemini CLI, whose stored sessions are read.

use super::{Agent, Folder, Role};
use crate::api::Place::*;
use crate::api::{CallShape, row};

pub(super) const AGENT: Agent = Agent {
    name: "gemini-cli",
    title: "Gemini CLI",
    tools: &[
        ("read_file", Role::Read { path: "file_path" }),
        ("read_file", Role::Read { path: "absolute_path" }),
        ("grep_search search_file_content", Role::Search { pattern: "pattern" }),
        ("run_shell_command", Role::Shell { command: "command" }),
        ("write_file", Role::Write { path: "file_path", content: "content" }),
        ("replace", Role::Edit { path: "file_path", old: "old_string", new: "new_string" }),
    ],
    log_rows: &[
        row(Record, &["toolCalls"], Parts).of_type(&["gemini"]),
        row(Record, &["$patch", "$set"], Record).log_only(),
        row(Record, &["updates", "messages"], Records).log_only(),
        row(Part, &["args"], Arguments).by_model(),
        row(Part, &["result"], Output).by_model(),
        row(Part, &["resultDisplay"], Output).by_model().log_only(),
    ],
    log_calls: &[CallShape { mark: ("args", None), id: &["id"], tool: &["name"], input: &["args"] }],
    log_commands: &[],
    scripts_see_secrets: false,
    folder: Folder { variable: ("GEMINI_CLI_HOME", ".gemini"), below_home: ".gemini" },
    credential_files: &["oauth_creds.json", ".env"],
    uncovered: &[],
};
