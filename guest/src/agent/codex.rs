//! Codex.

use super::{Agent, Folder, Role};
use crate::api::Place::*;
use crate::api::row;

pub(super) const AGENT: Agent = Agent {
    name: "codex",
    title: "Codex",
    tools: &[
        ("exec_command", Role::Shell { command: "cmd" }),
        ("bash shell shell_command", Role::Shell { command: "command" }),
        ("apply_patch", Role::Patch { patch: "command" }),
        ("apply_patch", Role::Patch { patch: "input" }),
        ("exec", Role::Script { code: "input" }),
        ("update_plan create_goal update_goal request_user_input send_message_to_user_async", Role::Message),
        ("spawn_agent send_input send_message followup_task", Role::Message),
        // A hook gets these names glued to that of their namespace.
        ("collaborationspawn_agent collaborationsend_message collaborationfollowup_task", Role::Message),
    ],
    log_rows: &[
        row(Record, &["payload"], Message).of_type(&["response_item", "compacted"]),
        row(Record, &["payload"], Record).of_type(&["event_msg"]).log_only(),
        row(Record, &["item"], Record).log_only(),
        row(Message, &["replacement_history"], Messages),
    ],
    log_calls: &[],
    log_commands: &[("type", "CommandExecution", "command"), ("type", "commandExecution", "command")],
    scripts_see_secrets: true,
    folder: Folder { variable: ("CODEX_HOME", ""), below_home: ".codex" },
    credential_files: &["auth.json", ".credentials.json", "config.toml"],
    uncovered: &["Codex's own logs stay raw until they are scrubbed."],
};
