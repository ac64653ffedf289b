//! OpenCode.

use crate::layout::Place::*;
use crate::layout::{CallShape, labels, row};
use crate::tool::{counted, tool};
use crate::{Folder, Log, Oldest, Package, Protection, Role, Storage, Table, ToolClass};

pub(super) static TABLE: Table = Table {
    id: "opencode",
    title: "OpenCode",
    programs: &["opencode"],
    protection: Protection::Plugin(Package {
        manifest: "package.json",
        names: &["context-gateway-opencode"],
        essentials: &["package.json", "server.js", "plugin.core.wasm"],
    }),
    oldest: Some(Oldest { version: "1.18.3", update: "opencode upgrade" }),
    tools: &[
        tool(&["read"], Role::Read { path: "filePath" }),
        tool(&["grep"], Role::Search { pattern: "pattern" }),
        tool(&["bash"], Role::Shell { command: "command" }),
        tool(&["write"], Role::Write { path: "filePath", content: "content" }),
        tool(&["edit", "multiedit"], Role::Edit { path: "filePath", old: "oldString", new: "newString" }),
        tool(&["apply_patch"], Role::Patch { patch: "patchText" }),
        tool(&["task"], Role::Message).counted_as(ToolClass::Subagent),
        tool(&["todowrite", "question"], Role::Message),
        counted(&["websearch", "webfetch"], ToolClass::Web),
    ],
    frame: None,
    scripts_see_secrets: false,
    folder: Folder { variable: ("XDG_DATA_HOME", "opencode"), below_home: ".local/share/opencode" },
    credential_files: &["auth.json", "mcp-auth.json"],
    project_settings: &[],
    storage: Storage {
        session_folders: &[],
        sessions: &["opencode*.db"],
        side_files: &["tool-output/*", "log/*.log", "storage/{session,session_diff,message,part,todo}/**"],
        databases: &[("*.db", Some(STORE_TABLES))],
        undo: &["snapshot/**"],
        has_manifests: false,
    },
    log: Log {
        rows: &[
            labels(Record, &["sessionID", "messageID", "callID", "parentID", "projectID", "tool", "directory"]),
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
        calls: &[CallShape {
            mark: ("type", Some("tool")),
            id: &["callID"],
            tool: &["tool"],
            input: &["state", "input"],
        }],
        commands: &[],
        copied_keys: &["metadata", "title"],
        entries: None,
    },
    uncovered: &[
        "Its log/ has each shell command as it ran until the turn ends. A value too weak to search for may stay there.",
        "The copies and diffs of project files stay raw.",
    ],
};

/// The tables of OpenCode's store that hold sessions. Others hold logins.
pub const STORE_TABLES: &[&str] =
    &["session", "message", "part", "event", "todo", "session_message", "session_input", "session_context_epoch"];
