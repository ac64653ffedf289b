//! Gemini CLI, whose stored sessions are read.

use crate::layout::Place::*;
use crate::layout::{CallShape, row};
use crate::tool::{counted, tool};
use crate::{Folder, Log, Protection, Role, Storage, Table, ToolClass};

pub(super) static TABLE: Table = Table {
    id: "gemini-cli",
    title: "Gemini CLI",
    programs: &["gemini"],
    protection: Protection::None,
    oldest: None,
    tools: &[
        tool(&["read_file"], Role::Read { path: "file_path" }),
        tool(&["read_file"], Role::Read { path: "absolute_path" }),
        tool(&["grep_search", "search_file_content"], Role::Search { pattern: "pattern" }),
        tool(&["run_shell_command"], Role::Shell { command: "command" }),
        tool(&["write_file"], Role::Write { path: "file_path", content: "content" }),
        tool(&["replace"], Role::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        counted(&["google_web_search", "web_fetch"], ToolClass::Web),
    ],
    scripts_see_secrets: false,
    folder: Folder { variable: ("GEMINI_CLI_HOME", ".gemini"), below_home: ".gemini" },
    credential_files: &["oauth_creds.json", ".env"],
    storage: Storage {
        session_folders: &["tmp"],
        sessions: &["tmp/*/chats/session-*.json{,l}"],
        side_files: &["tmp/*/{logs.json,shell_history,checkpoint-*.json}", "tmp/*/tool-outputs/**"],
        databases: &[],
        undo: &["history/**", "tmp/*/checkpoints/**"],
    },
    log: Log {
        rows: &[
            row(Record, &["toolCalls"], Parts).of_type(&["gemini"]),
            row(Record, &["$patch", "$set"], Record).log_only(),
            row(Record, &["updates", "messages"], Records).log_only(),
            row(Part, &["args"], Arguments).by_model(),
            row(Part, &["result"], Output).by_model(),
            row(Part, &["resultDisplay"], Output).by_model().log_only(),
        ],
        calls: &[CallShape { mark: ("args", None), id: &["id"], tool: &["name"], input: &["args"] }],
        commands: &[],
        copied_keys: &["displayContent", "resultDisplay", "description"],
    },
    uncovered: &[],
};
