//! Codex.

use crate::layout::Place::*;
use crate::layout::{labels, row};
use crate::tool::{counted, tool};
use crate::{Folder, Log, Oldest, Protection, Role, Storage, Table, ToolClass};

pub(super) static TABLE: Table = Table {
    id: "codex",
    title: "Codex",
    programs: &["codex"],
    protection: Protection::Hooks,
    oldest: Some(Oldest { version: "0.177.3", update: "codex update" }),
    tools: &[
        tool(&["exec_command"], Role::Shell { command: "cmd" }),
        tool(&["bash", "shell", "shell_command"], Role::Shell { command: "command" }),
        tool(&["apply_patch"], Role::Patch { patch: "command" }),
        tool(&["apply_patch"], Role::Patch { patch: "input" }),
        tool(&["exec"], Role::Script { code: "input" }).counted_as(ToolClass::Shell),
        tool(
            &["update_plan", "create_goal", "update_goal", "request_user_input", "send_message_to_user_async"],
            Role::Message,
        ),
        tool(&["spawn_agent"], Role::Message).counted_as(ToolClass::Subagent),
        tool(&["send_input", "send_message", "followup_task"], Role::Message),
        // A hook gets these names glued to that of their namespace.
        tool(&["collaborationspawn_agent"], Role::Message).counted_as(ToolClass::Subagent),
        tool(&["collaborationsend_message", "collaborationfollowup_task"], Role::Message),
        counted(&["web_search"], ToolClass::Web),
    ],
    frame: None,
    scripts_see_secrets: true,
    folder: Folder { variable: ("CODEX_HOME", ""), below_home: ".codex" },
    credential_files: &["auth.json", ".credentials.json", "config.toml"],
    project_settings: &[],
    storage: Storage {
        session_folders: &["sessions", "archived_sessions"],
        sessions: &["sessions/*/*/*/rollout-*.jsonl{,.zst}", "archived_sessions/rollout-*.jsonl{,.zst}"],
        side_files: &["history.jsonl", "session_index.jsonl", "shell_snapshots/*", "log/*.log"],
        databases: &[
            ("state_*.sqlite", Some(&["threads", "thread_attachments", "guardian_review_feedback"])),
            ("{thread_history,turn_metadata,logs,memories,goals,queue}_*.sqlite", None),
        ],
        undo: &[],
        has_manifests: false,
    },
    log: Log {
        rows: &[
            row(Record, &["payload"], Message).of_type(&["response_item", "compacted"]),
            row(Record, &["payload"], Record)
                .of_type(&["event_msg", "session_meta", "turn_context", "token_usage_record"])
                .log_only(),
            row(Record, &["item", "history_base", "source", "subagent", "thread_spawn", "thread_settings"], Record)
                .log_only(),
            labels(Record, &["session_id", "thread_id", "parent_thread_id", "forked_from_id"]),
            labels(Record, &["turn_id", "root_turn_id", "call_id", "cwd"]),
            row(Message, &["replacement_history"], Messages),
        ],
        calls: &[],
        commands: &[("type", "CommandExecution", "command"), ("type", "commandExecution", "command")],
        copied_keys: &["replacement_history"],
        entries: None,
    },
    uncovered: &["Codex's own logs stay raw until it ends, and its prompt history until that is scrubbed."],
};
