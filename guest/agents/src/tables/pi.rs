//! The Pi coding agent.

use crate::layout::Place::*;
use crate::layout::{labels, row};
use crate::tool::{counted, tool};
use crate::{Folder, Log, Oldest, Package, Protection, Role, Storage, Table, ToolClass};

pub(super) static TABLE: Table = Table {
    id: "pi",
    title: "Pi",
    programs: &["pi"],
    protection: Protection::Plugin(Package {
        manifest: "package.json",
        names: &["context-gateway-pi", "context-gateway-workspace"],
        essentials: &["package.json", "context-gateway.ts", "adapter.mjs", "plugin.core.wasm"],
    }),
    oldest: Some(Oldest { version: "0.85.1", update: "pi update" }),
    tools: &[
        tool(&["read"], Role::Read { path: "path" }),
        tool(&["grep"], Role::Search { pattern: "pattern" }),
        tool(&["bash", "shell"], Role::Shell { command: "command" }),
        tool(&["write"], Role::Write { path: "path", content: "content" }),
        tool(&["edit", "multiedit"], Role::Edit { path: "path", old: "oldText", new: "newText" }),
        tool(&["codemode"], Role::Script { code: "code" }),
        counted(&["powershell"], ToolClass::Shell),
        // Those of common extensions.
        counted(&["repo_search"], ToolClass::RepoSearch),
        counted(&["repo_ast"], ToolClass::RepoAst),
        counted(&["repo_structure"], ToolClass::RepoStructure),
        counted(&["ast_grep"], ToolClass::AstGrep),
        counted(&["ast_apply"], ToolClass::Mutation),
        counted(&["web_search", "web_fetch"], ToolClass::Web),
        counted(&["subagents", "async_subagents_*"], ToolClass::Subagent),
    ],
    frame: None,
    scripts_see_secrets: false,
    folder: Folder { variable: ("PI_CODING_AGENT_DIR", ""), below_home: ".pi/agent" },
    credential_files: &["auth.json", "mcp-auth.json", "models.json", "mcp.json"],
    project_settings: &[],
    storage: Storage {
        session_folders: &["sessions"],
        sessions: &["sessions/--*--/*.jsonl"],
        side_files: &["pi-debug.log"],
        databases: &[],
        undo: &[],
        has_manifests: false,
    },
    log: Log {
        rows: &[
            labels(Record, &["type", "id", "parentId", "timestamp", "firstKeptEntryId", "fromId", "targetId"]),
            labels(Record, &["cwd", "parentSession"]).of_type(&["session"]),
            row(Record, &["message", "systemMessage", "replacement"], Message),
            row(Record, &["retainedTail"], Messages).log_only(),
            row(Record, &["content"], Parts),
            row(Record, &["summary"], Free),
            row(Record, &["data"], State).of_type(&["custom"]).log_only(),
            labels(Message, &["api", "provider", "model", "responseId", "stopReason"]),
            row(Message, &["details", "nestedCalls", "errorMessage"], Free).log_only(),
            row(Part, &["arguments"], Arguments).of_type(&["toolCall"]).by_model(),
            row(Part, &["name"], Opaque).of_type(&["toolCall"]).by_model(),
            // Pi's own API sends the stored messages.
            row(Payload, &["context"], Payload),
        ],
        calls: &[],
        commands: &[("role", "bashExecution", "command")],
        copied_keys: &["truncation"],
        entries: None,
    },
    uncovered: &[
        "Live output on the screen stays raw.",
        "Lines that a session already held are not rewritten. They are redacted in requests.",
        "State that other extensions save in the session is stored as given. It is never sent.",
        "Model calls made by other extensions, and the summary for a bug report, are not checked.",
        "What an extension that loads later adds to a request is not checked.",
    ],
};
