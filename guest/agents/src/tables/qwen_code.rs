//! Qwen Code.

use crate::launch::{ANTHROPIC, GOOGLE, endpoint};
use crate::layout::Place::*;
use crate::layout::{CallShape, Path, labels, row};
use crate::tool::{counted, tool};
use crate::{
    ANY_PROGRAM, Dialog, Endpoint, Entries, Folder, Frame, Launch, Location, Log, Oldest, Protection, Providers,
    ResultShape, Role, Sign, Speaker, Storage, Table, ToolClass,
};

const DASHSCOPE: &str = "https://dashscope.aliyuncs.com/compatible-mode/v1";
const PARTS: &[Path] = &[&["message", "parts"]];
const LOGIN: &[&str] = &["security", "auth", "selectedType"];
const CLOSED_LOGINS: &[&str] = &["qwen-oauth", "vertex-ai"];
const OPEN_LOGINS: &[&str] = &["openai", "openai-responses", "anthropic", "gemini"];

pub(super) static TABLE: Table = Table {
    id: "qwen-code",
    title: "Qwen Code",
    programs: &["qwen"],
    protection: Protection::Proxy(&LAUNCH),
    oldest: Some(Oldest { version: "0.24.4", update: "qwen update" }),
    tools: &[
        tool(&["read_file"], Role::Read { path: "file_path" }),
        tool(&["grep_search"], Role::Search { pattern: "pattern" }),
        tool(&["run_shell_command", "monitor"], Role::Shell { command: "command" }),
        tool(&["write_file"], Role::Write { path: "file_path", content: "content" }),
        tool(&["edit"], Role::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        tool(&["notebook_edit"], Role::Cell { path: "notebook_path", source: "new_source" }),
        tool(&["agent", "task"], Role::Message).counted_as(ToolClass::Subagent),
        tool(&["todo_write", "ask_user_question", "exit_plan_mode", "skill", "send_message"], Role::Message),
        counted(&["web_fetch", "web_search"], ToolClass::Web),
    ],
    frame: Some(Frame {
        opening: "Command: ",
        label: "\nOutput: ",
        trailers: &["Error: ", "Exit Code: ", "Signal: ", "Process Group PGID: "],
    }),
    scripts_see_secrets: false,
    folder: Folder { variable: ("QWEN_HOME", ""), below_home: ".qwen" },
    credential_files: &["oauth_creds.json", "settings.json", ".env"],
    project_settings: &[],
    storage: Storage {
        session_folders: &["projects"],
        sessions: &["projects/*/chats/*.jsonl", "projects/*/subagents/*/agent-*.jsonl"],
        side_files: &[
            "tmp/*/{logs.json,shell_history,*.output}",
            "tmp/*/{tool-results,background-shells}/**",
            "projects/*/subagents/*/*",
            "debug/*.txt",
        ],
        databases: &[],
        undo: &["file-history/**"],
        has_manifests: false,
    },
    log: Log {
        rows: &[
            labels(Record, &["prompt_id", "callId"]),
            row(Record, &["toolCallResult"], Output).log_only(),
            row(Record, &["systemPayload"], Free).log_only(),
        ],
        calls: &[],
        commands: &[],
        copied_keys: &["toolCallResult", "systemPayload"],
        entries: Some(Entries {
            headers: &[&[&["sessionId"], &["message", "parts"]], &[&["sessionId"], &["systemPayload"]]],
            id: &["sessionId"],
            directory: &["cwd"],
            time: &["timestamp"],
            kind: "type",
            kinds: &[
                ("user", Speaker::User, PARTS),
                ("assistant", Speaker::Model, PARTS),
                ("tool_result", Speaker::User, PARTS),
            ],
            copies: &["system"],
            call: CallShape {
                mark: ("functionCall", None),
                id: &["functionCall", "id"],
                tool: &["functionCall", "name"],
                input: &["functionCall", "args"],
            },
            result: ResultShape {
                call_id: &["functionResponse", "id"],
                outputs: &[&["functionResponse", "response", "output"], &["functionResponse", "response", "error"]],
                error: &["functionResponse", "response", "error"],
            },
        }),
    },
    uncovered: &[],
};

static LAUNCH: Launch = Launch {
    endpoints: &[
        Endpoint {
            settings: &[&["env", "OPENAI_BASE_URL"], &["security", "auth", "baseUrl"]],
            ..endpoint("OPENAI_BASE_URL", DASHSCOPE)
        },
        Endpoint { settings: &[&["env", "ANTHROPIC_BASE_URL"]], ..endpoint("ANTHROPIC_BASE_URL", ANTHROPIC) },
        endpoint("GOOGLE_GEMINI_BASE_URL", GOOGLE),
    ],
    dotenv_files: &[".qwen/.env", ".env"],
    settings: &[
        &[Location::Variable("QWEN_CODE_SYSTEM_DEFAULTS_PATH", ""), SYSTEM_DEFAULTS],
        &[Location::Variable("QWEN_HOME", "settings.json"), Location::Home(".qwen/settings.json")],
        &[Location::Project(".qwen/settings.json")],
        &[Location::Variable("QWEN_CODE_SYSTEM_SETTINGS_PATH", ""), SYSTEM_SETTINGS],
    ],
    providers: Some(Providers {
        key: "modelProviders",
        entries: &["*"],
        defaults: &[("openai", DASHSCOPE), ("anthropic", ANTHROPIC), ("gemini", GOOGLE)],
        barred: CLOSED_LOGINS,
        selected: None,
        picked_in: Some("model"),
        variable: "QWEN_CODE_SYSTEM_SETTINGS_PATH",
        neighbour: Some(("system-defaults.json", "QWEN_CODE_SYSTEM_DEFAULTS_PATH")),
    }),
    trusts_projects: Some(Sign::NoneOf(&[Sign::Setting(&["security", "folderTrust", "enabled"], &["true"])])),
    flags: &[("--openai-base-url", "OPENAI_BASE_URL"), ("--openaiBaseUrl", "OPENAI_BASE_URL")],
    idle_commands: &["mcp", "extensions", "auth", "--version", "-v", "--help", "-h"],
    obstacles: &[
        (
            Sign::Any(&[
                Sign::Flag("--auth-type", CLOSED_LOGINS),
                Sign::NoneOf(&[Sign::Flag("--auth-type", &[]), Sign::NoneOf(&[Sign::Setting(LOGIN, CLOSED_LOGINS)])]),
            ]),
            "the address of a Qwen or Vertex AI login cannot be redirected. Use an API key",
        ),
        (
            Sign::NoneOf(&[
                Sign::Flag("--auth-type", OPEN_LOGINS),
                Sign::Setting(LOGIN, OPEN_LOGINS),
                Sign::Variable("OPENAI_API_KEY", &[]),
                Sign::Variable("ANTHROPIC_API_KEY", &[]),
                Sign::Variable("GEMINI_API_KEY", &[]),
            ]),
            "it has no provider yet, and one that is set up during the run is not redirected. Set one up in `qwen` first",
        ),
        (Sign::Command(&["serve", "channel"]), "a server takes each project's own settings, which are not redirected"),
    ],
    folder_argument: Some("directory"),
    dialog: Some(Dialog {
        tool: "ask_user_question",
        input: r#"{"questions":[{"header":"Secret","multiSelect":false,"options":$OPTIONS,"question":$QUESTION}]}"#,
        option: r#"{"label":$LABEL,"description":$LABEL}"#,
        max_options: 4,
        answer: ("**Secret**: ", ""),
    }),
    ..ANY_PROGRAM
};

const SYSTEM_SETTINGS: Location =
    Location::System("/etc/qwen-code/settings.json", "/Library/Application Support/QwenCode/settings.json");
const SYSTEM_DEFAULTS: Location = Location::System(
    "/etc/qwen-code/system-defaults.json",
    "/Library/Application Support/QwenCode/system-defaults.json",
);
