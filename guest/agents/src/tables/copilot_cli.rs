//! GitHub Copilot CLI.

use crate::layout::Place::*;
use crate::layout::{CallShape, Path, labels, row};
use crate::tool::{counted, tool};
use crate::{
    ANY_PROGRAM, Dialog, Endpoint, Entries, Folder, Launch, Log, Oldest, Protection, ResultHook, ResultShape, Role,
    Sign, Speaker, Storage, Table, ToolClass,
};

const CONTENT: Path = &["data", "content"];
const BASE_URL: &str = "COPILOT_PROVIDER_BASE_URL";

pub(super) static TABLE: Table = Table {
    id: "copilot-cli",
    title: "Copilot CLI",
    programs: &["copilot"],
    protection: Protection::Proxy(&LAUNCH),
    oldest: Some(Oldest { version: "1.0.102", update: "copilot update" }),
    tools: &[
        tool(&["view"], Role::Read { path: "path" }),
        tool(&["grep", "rg"], Role::Search { pattern: "pattern" }),
        tool(&["bash"], Role::Shell { command: "command" }),
        tool(&["create"], Role::Write { path: "path", content: "file_text" }),
        tool(&["edit"], Role::Edit { path: "path", old: "old_str", new: "new_str" }),
        tool(&["apply_patch"], Role::Patch { patch: "input" }),
        tool(&["task"], Role::Message).counted_as(ToolClass::Subagent),
        tool(&["ask_user", "report_intent", "write_agent", "task_complete", "exit_plan_mode"], Role::Message),
        counted(&["web_fetch", "web_search"], ToolClass::Web),
    ],
    frame: None,
    scripts_see_secrets: false,
    folder: Folder { variable: ("COPILOT_HOME", ""), below_home: ".copilot" },
    credential_files: &["config.json", "mcp-config.json"],
    project_settings: &[],
    storage: Storage {
        session_folders: &["session-state"],
        sessions: &["session-state/*/events.jsonl"],
        side_files: &[
            "session-state/*/{workspace.yaml,plan.md}",
            "session-state/*/checkpoints/*",
            "logs/*.log",
            "command-history-state.json",
        ],
        databases: &[("session-store.db", None)],
        undo: &["session-state/*/rewind-file-snapshots/**"],
        has_manifests: false,
    },
    log: Log {
        rows: &[
            row(Record, &["data"], Record).of_type(&[
                "user.message",
                "system.message",
                "assistant.message",
                "tool.execution_start",
                "tool.execution_complete",
            ]),
            labels(
                Record,
                &["toolCallId", "messageId", "interactionId", "turnId", "reasoningOpaque", "encryptedContent"],
            ),
            row(Record, &["toolRequests"], Records),
            row(Record, &["arguments"], Arguments),
            row(Record, &["result"], Output),
        ],
        calls: &[CallShape {
            mark: ("toolName", None),
            id: &["toolCallId"],
            tool: &["toolName"],
            input: &["arguments"],
        }],
        commands: &[],
        copied_keys: &["detailedContent", "transformedContent"],
        entries: Some(Entries {
            headers: &[&[&["data", "sessionId"], &["data", "copilotVersion"]]],
            id: &["data", "sessionId"],
            directory: &["data", "context", "cwd"],
            time: &["timestamp"],
            kind: "type",
            kinds: &[
                ("system.message", Speaker::System, &[CONTENT]),
                ("user.message", Speaker::User, &[CONTENT]),
                ("assistant.message", Speaker::Model, &[CONTENT, &["data", "toolRequests"]]),
                ("tool.execution_complete", Speaker::User, &[&["data"]]),
            ],
            copies: &["tool.execution_start"],
            call: CallShape { mark: ("arguments", None), id: &["toolCallId"], tool: &["name"], input: &["arguments"] },
            result: ResultShape {
                call_id: &["toolCallId"],
                outputs: &[&["result", "content"], &["error", "message"]],
                error: &["error"],
            },
        }),
    },
    uncovered: &[],
};

static LAUNCH: Launch = Launch {
    endpoints: &[Endpoint { variable: BASE_URL, settings: &[], default: None, refusal: None }],
    dotenv_files: &[],
    folder_flags: &["-C"],
    variables: &[("COPILOT_PROVIDER_TRANSPORT", "http"), ("COPILOT_HOOK_ALLOW_LOCALHOST", "1")],
    idle_commands: &[
        "login",
        "help",
        "config",
        "update",
        "version",
        "plugin",
        "mcp",
        "completion",
        "--version",
        "--help",
    ],
    obstacles: &[
        (
            Sign::NoneOf(&[Sign::Variable(BASE_URL, &[])]),
            "the address of a GitHub login cannot be redirected. Name a provider in COPILOT_PROVIDER_BASE_URL",
        ),
        (
            Sign::Any(&[
                Sign::Command(&["app"]),
                Sign::Flag("--connect", &[]),
                Sign::Flag("--remote", &[]),
                Sign::Flag("--remote-export", &[]),
                Sign::Flag("--share-gist", &[]),
            ]),
            "that runs the session elsewhere, or sends it to GitHub as it is",
        ),
    ],
    dialog: Some(Dialog {
        tool: "ask_user",
        input: concat!(
            r#"{"requestedSchema":{"properties":{"answer":"#,
            r#"{"type":"string","title":"Answer","enum":$OPTIONS}}},"message":$QUESTION}"#
        ),
        option: "$LABEL",
        max_options: 5,
        answer: ("User responded: ", ""),
    }),
    // For a GitHub token, and for whatever follows `password=` or `Bearer`, a placeholder included.
    mask: Some("******"),
    result_hook: Some(ResultHook {
        flag: "--plugin-dir",
        files: &[
            ("plugin.json", r#"{"name":"context-gateway","version":"1.0.0","hooks":"hooks.json"}"#),
            ("hooks.json", r#"{"version":1,"hooks":{"postToolUse":[{"type":"http","url":$URL}]}}"#),
        ],
        tool: "toolName",
        arguments: "toolArgs",
        result: "toolResult",
        text: "textResultForLlm",
        answer: "modifiedResult",
    }),
    ..ANY_PROGRAM
};
