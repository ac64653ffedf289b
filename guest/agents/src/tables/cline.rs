//! Cline's command line.

use crate::launch::{ANTHROPIC, OPENAI};
use crate::layout::CallShape;
use crate::tool::{counted, tool};
use crate::{
    ANY_PROGRAM, Dialog, Entries, Folder, Launch, Location, Log, Oldest, Protection, Providers, ResultShape, Role,
    Sign, Speaker, Storage, Table, ToolClass,
};

pub(super) static TABLE: Table = Table {
    id: "cline",
    title: "Cline",
    programs: &["cline"],
    protection: Protection::Proxy(&LAUNCH),
    oldest: Some(Oldest { version: "3.0.76", update: "cline update" }),
    tools: &[
        tool(&["read_files"], Role::Reads { files: "files", path: "path" }),
        tool(&["search_codebase"], Role::Search { pattern: "queries" }),
        tool(&["run_commands"], Role::Commands { commands: "commands" }),
        tool(&["editor"], Role::Edit { path: "path", old: "old_text", new: "new_text" }),
        tool(&["apply_patch"], Role::Patch { patch: "input" }),
        tool(&["spawn_agent"], Role::Message).counted_as(ToolClass::Subagent),
        tool(&["ask_question", "submit_and_exit", "skills", "team_*"], Role::Message),
        counted(&["fetch_web_content"], ToolClass::Web),
    ],
    frame: None,
    scripts_see_secrets: false,
    folder: Folder { variable: ("CLINE_DATA_DIR", ""), below_home: ".cline/data" },
    credential_files: &["settings/providers.json", "secrets.json", "settings/cline_mcp_settings.json"],
    project_settings: &[],
    storage: Storage {
        session_folders: &["sessions"],
        sessions: &["sessions/*/*.messages.json"],
        side_files: &["sessions/*/*.json", "logs/*"],
        databases: &[("db/sessions.db", Some(&["sessions", "subagent_spawn_queue"]))],
        undo: &[],
        has_manifests: true,
    },
    log: Log {
        rows: &[],
        calls: &[],
        commands: &[],
        copied_keys: &[],
        entries: Some(Entries {
            headers: &[&[&["sessionId"], &["agent"], &["updated_at"]]],
            id: &["sessionId"],
            directory: &["cwd"],
            time: &["ts"],
            kind: "role",
            kinds: &[("user", Speaker::User, &[&["content"]]), ("assistant", Speaker::Model, &[&["content"]])],
            copies: &[],
            call: CallShape { mark: ("type", Some("tool_use")), id: &["id"], tool: &["name"], input: &["input"] },
            result: ResultShape { call_id: &["tool_use_id"], outputs: &[&["content"]], error: &["is_error"] },
        }),
    },
    uncovered: &[],
};

static LAUNCH: Launch = Launch {
    endpoints: &[],
    settings: &[&[
        Location::Variable("CLINE_PROVIDER_SETTINGS_PATH", ""),
        Location::Variable("CLINE_DATA_DIR", "settings/providers.json"),
        Location::Variable("CLINE_DIR", "data/settings/providers.json"),
        Location::Home(".cline/data/settings/providers.json"),
    ]],
    providers: Some(Providers {
        key: "providers",
        entries: &["settings"],
        defaults: &[
            ("anthropic", ANTHROPIC),
            ("deepseek", "https://api.deepseek.com"),
            ("gemini", "https://generativelanguage.googleapis.com/v1beta"),
            ("openai-compatible", OPENAI),
            ("openai-native", OPENAI),
            ("openrouter", "https://openrouter.ai/api/v1"),
        ],
        barred: &[
            "bedrock",
            "vertex",
            "claude-code",
            "cline",
            "cline-pass",
            "oca",
            "openai-codex",
            "openai-codex-cli",
            "opencode",
        ],
        selected: Some((&["-P", "--provider"], &["lastUsedProvider"])),
        picked_in: None,
        variable: "CLINE_PROVIDER_SETTINGS_PATH",
        neighbour: None,
    }),
    flags: &[("--data-dir", "CLINE_DATA_DIR"), ("--config", "CLINE_DIR")],
    folder_flags: &["-c", "--cwd"],
    // Or the session would run in its background hub, which has read the user's own settings. The terminal interface
    // ignores the first variable. With no place for the hub's record, it neither finds a hub nor starts one.
    variables: &[("CLINE_SESSION_BACKEND_MODE", "local"), ("CLINE_HUB_DISCOVERY_PATH", "/dev/null/hub.json")],
    idle_commands: &["auth", "config", "plugin", "skill", "mcp", "doctor", "update", "version", "--version", "--help"],
    obstacles: &[(
        Sign::Any(&[
            Sign::Command(&["connect", "hub", "kanban", "schedule"]),
            Sign::Flag("--kanban", &[]),
            Sign::Flag("--zen", &[]),
            Sign::Flag("-z", &[]),
        ]),
        "that runs the session in the background, where it would outlive the proxy",
    )],
    dialog: Some(Dialog {
        tool: "ask_question",
        input: r#"{"options":$OPTIONS,"question":$QUESTION}"#,
        option: "$LABEL",
        max_options: 5,
        answer: ("", ""),
    }),
    ..ANY_PROGRAM
};
