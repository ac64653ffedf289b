//! Gemini CLI.

use crate::launch::{GOOGLE, closed, endpoint};
use crate::layout::Place::*;
use crate::layout::{CallShape, row};
use crate::tool::{counted, tool};
use crate::{
    ANY_PROGRAM, Dialog, Folder, Frame, Launch, Location, Log, Oldest, Protection, Role, Sign, Storage, Table,
    ToolClass,
};

const LOGIN: &[&str] = &["security", "auth", "selectedType"];

pub(super) static TABLE: Table = Table {
    id: "gemini-cli",
    title: "Gemini CLI",
    programs: &["gemini"],
    protection: Protection::Proxy(&LAUNCH),
    oldest: Some(Oldest { version: "0.72.0", update: "npm install --global @google/gemini-cli" }),
    tools: &[
        tool(&["read_file"], Role::Read { path: "file_path" }),
        tool(&["read_file"], Role::Read { path: "absolute_path" }),
        tool(&["grep_search", "search_file_content"], Role::Search { pattern: "pattern" }),
        tool(&["run_shell_command"], Role::Shell { command: "command" }),
        tool(&["write_file"], Role::Write { path: "file_path", content: "content" }),
        tool(&["replace"], Role::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        tool(&["invoke_agent"], Role::Message).counted_as(ToolClass::Subagent),
        tool(&["ask_user", "write_todos", "update_topic", "complete_task"], Role::Message),
        counted(&["google_web_search", "web_fetch"], ToolClass::Web),
    ],
    frame: Some(Frame {
        opening: "<untrusted_context>\nOutput: ",
        label: "Output: ",
        trailers: &[
            "Error: ",
            "Exit Code: ",
            "Signal: ",
            "Process Group PGID: ",
            "Background PIDs: ",
            "</untrusted_context>",
        ],
    }),
    scripts_see_secrets: false,
    folder: Folder { variable: ("GEMINI_CLI_HOME", ".gemini"), below_home: ".gemini" },
    credential_files: &["oauth_creds.json", ".env"],
    project_settings: &[],
    storage: Storage {
        session_folders: &["tmp"],
        sessions: &["tmp/*/chats/session-*.json{,l}", "tmp/*/chats/*/*.jsonl"],
        side_files: &["tmp/*/{logs.json,shell_history,checkpoint-*.json}", "tmp/*/tool-outputs/**"],
        databases: &[],
        undo: &["history/**", "tmp/*/checkpoints/**"],
        has_manifests: false,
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
        entries: None,
    },
    uncovered: &[],
};

const NEEDS_KEY: &str = "a Google or Vertex AI login has an API that cannot be checked. Use a Gemini API key";

static LAUNCH: Launch = Launch {
    endpoints: &[
        endpoint("GOOGLE_GEMINI_BASE_URL", GOOGLE),
        // The login can be changed during the run.
        closed("CODE_ASSIST_ENDPOINT", NEEDS_KEY),
        closed("GOOGLE_VERTEX_BASE_URL", NEEDS_KEY),
    ],
    dotenv_files: &[".gemini/.env", ".env"],
    settings: &[
        &[Location::Variable("GEMINI_CLI_HOME", ".gemini/settings.json"), Location::Home(".gemini/settings.json")],
        &[Location::Project(".gemini/settings.json")],
        &[
            Location::Variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH", ""),
            Location::System("/etc/gemini-cli/settings.json", "/Library/Application Support/GeminiCli/settings.json"),
        ],
    ],
    idle_commands: &["mcp", "extensions", "skills", "hooks", "--version", "-v", "--help", "-h"],
    obstacles: &[
        (
            Sign::Setting(LOGIN, &["oauth-personal", "vertex-ai", "compute-default-credentials", "cloud-shell"]),
            NEEDS_KEY,
        ),
        // With none selected, it would take the proxy's address for a kind of login, and then reject that.
        (
            Sign::NoneOf(&[Sign::Setting(LOGIN, &[])]),
            "no login is selected. Pick the API key in `gemini` once, or set security.auth.selectedType to \
             \"gemini-api-key\" in its settings",
        ),
        // It takes system settings only from a file of root's, so this one cannot be overridden.
        (
            Sign::Setting(&["tools", "disableLLMCorrection"], &["false"]),
            "it mends a failed edit from plain text, and would write a placeholder over the secret. Remove \
             tools.disableLLMCorrection from its settings",
        ),
    ],
    folder_argument: Some("dir_path"),
    dialog: Some(Dialog {
        tool: "ask_user",
        input: r#"{"questions":[{"header":"Secret","type":"choice","options":$OPTIONS,"question":$QUESTION}]}"#,
        option: r#"{"label":$LABEL,"description":""}"#,
        max_options: 4,
        answer: (r#"{"answers":{"0":""#, r#""}}"#),
    }),
    ..ANY_PROGRAM
};
