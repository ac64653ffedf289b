//! Claude Code.

use crate::layout::Place::*;
use crate::layout::{labels, row};
use crate::tool::{counted, tool};
use crate::{Folder, Log, Oldest, Package, Protection, Role, Storage, Table, ToolClass};

pub(super) static TABLE: Table = Table {
    id: "claude-code",
    title: "Claude Code",
    programs: &["claude"],
    protection: Protection::Plugin(Package {
        manifest: ".claude-plugin/plugin.json",
        names: &["context-gateway"],
        essentials: &[".claude-plugin/plugin.json", "hooks/hooks.json", "hooks/register.js", "hooks/plugin.core.wasm"],
    }),
    oldest: Some(Oldest { version: "2.1.339", update: "claude update" }),
    tools: &[
        tool(&["read"], Role::Read { path: "file_path" }),
        tool(&["grep"], Role::Search { pattern: "pattern" }),
        tool(&["bash", "monitor"], Role::Shell { command: "command" }),
        tool(&["write"], Role::Write { path: "file_path", content: "content" }),
        tool(&["edit", "multiedit"], Role::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        tool(&["notebookedit"], Role::Cell { path: "notebook_path", source: "new_source" }),
        tool(&["agent", "task"], Role::Message).counted_as(ToolClass::Subagent),
        tool(&["skill", "sendmessage", "subagenthandback", "croncreate", "schedulewakeup", "setgoal"], Role::Message),
        tool(
            &[
                "todowrite",
                "taskcreate",
                "taskupdate",
                "askuserquestion",
                "exitplanmode",
                "sendusermessage",
                "reportfindings",
            ],
            Role::Message,
        ),
        counted(&["powershell"], ToolClass::Shell),
        counted(&["websearch", "webfetch"], ToolClass::Web),
    ],
    frame: None,
    scripts_see_secrets: false,
    folder: Folder { variable: ("CLAUDE_CONFIG_DIR", ""), below_home: ".claude" },
    // `.claude.json` lies beside the usual folder, and inside one that the variable names.
    credential_files: &[".credentials.json", "settings.json", ".claude.json", "../.claude.json"],
    project_settings: &[".claude/settings.json", ".claude/settings.local.json"],
    storage: Storage {
        session_folders: &["projects"],
        sessions: &["projects/-*/*.jsonl", "projects/-*/*/subagents/**/agent-*.jsonl"],
        side_files: &[
            "history.jsonl",
            "paste-cache/*",
            "projects/*/sessions-index.json",
            "projects/*/*/{subagents,tool-results,workflows}/**",
            "{debug,shell-snapshots,todos}/*",
        ],
        databases: &[],
        undo: &["file-history/**"],
        has_manifests: false,
    },
    log: Log {
        rows: &[
            labels(
                Record,
                &["uuid", "parentUuid", "leafUuid", "sessionId", "promptId", "toolUseId", "hash", "shapeHash"],
            ),
            labels(Record, &["logicalParentUuid", "messageId", "agentId", "cwd", "project"]),
            row(Record, &["toolUseResult"], Output).log_only(),
            // A tool's record, which repeats what Read returned.
            row(Output, &["file"], Media).of_type(&["image", "pdf"]),
            row(Structured, &["file"], Media).of_type(&["image", "pdf"]),
            row(Structured, &["source"], Media).of_type(&["image", "document"]),
            row(Media, &["base64"], Opaque),
            row(Record, &["rendered", "shape"], Free),
            row(Record, &["input"], Arguments).of_type(&["call-started"]).log_only(),
        ],
        calls: &[],
        commands: &[],
        copied_keys: &["toolUseResult", "rendered"],
        entries: None,
    },
    uncovered: &[
        "The files that hold background output, and the copies kept for undo, stay raw.",
        "Tools' descriptions, and a system prompt given on the command line, are stored raw. They are redacted in requests.",
        "Requests that another mod makes itself are not checked.",
        "Lines that a session already held are not rewritten. They are redacted in requests.",
    ],
};
