//! One short conversation, as each agent stores it: a prompt, a read of `.env`, and a build that fails behind a pipe.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::support::*;

pub const PROMPT: &str = "Fix the checkout";
pub const ID: &str = "01a2cfec-c44e-7df3-9614-40b5bf65abda";
pub const PI: &str = ".pi/agent/sessions/--srv-shop--/s.jsonl";
pub const CLAUDE_CODE: &str = ".claude/projects/-srv-shop/01a2cfec-c44e-7df3-9614-40b5bf65abda.jsonl";
pub const CODEX: &str =
    ".codex/sessions/2026/03/01/rollout-2026-03-01T09-00-00-01a2cfec-c44e-7df3-9614-40b5bf65abda.jsonl";
pub const OPENCODE: &str = ".local/share/opencode/opencode.db";
pub const GEMINI_CLI: &str = ".gemini/tmp/shop/chats/session-1.jsonl";

const TIME: &str = "2026-03-01T09:00:00.000Z";
const BUILD: &str = "npx tsc | tail";
const BUILD_OUTPUT: &str = "a.ts(1,1): error TS2304: Cannot find name 'a'.\n";

pub fn dotenv(secret: &str) -> String {
    format!("APP=shop\nDB_PASSWORD={secret}\n")
}

pub fn json_lines(entries: impl IntoIterator<Item = Value>) -> String {
    entries.into_iter().map(|entry| format!("{entry}\n")).collect()
}

pub fn pi(secret: &str) -> String {
    let session = session_text([
        user_message(PROMPT),
        call_message("c1", "read", json!({ "path": ".env" })),
        with(result_message("c1", "read", &dotenv(secret)), "details", truncation(&dotenv(secret))),
        call_message("c2", "bash", json!({ "command": BUILD })),
        result_message("c2", "bash", BUILD_OUTPUT),
    ]);
    session.replacen('{', r#"{"cwd":"/srv/shop","#, 1)
}

pub fn claude_code(secret: &str) -> String {
    let entry = |number: u32, role, content: Value| {
        json!({
            "parentUuid": number.checked_sub(1).map(|parent| format!("u{parent}")), "type": role, "uuid": format!("u{number}"),
            "message": { "role": role, "content": content }, "timestamp": TIME, "cwd": "/srv/shop", "sessionId": ID,
        })
    };
    let call = |id, name, input| json!([{ "type": "tool_use", "id": id, "name": name, "input": input }]);
    let result = |id, text: &str| json!([{ "type": "tool_result", "tool_use_id": id, "content": text }]);
    json_lines([
        json!({ "type": "queue-operation", "operation": "enqueue", "sessionId": ID, "content": PROMPT }),
        entry(0, "user", json!(PROMPT)),
        entry(1, "assistant", call("c1", "Read", json!({ "file_path": "/srv/shop/.env" }))),
        with(
            entry(2, "user", result("c1", &dotenv(secret))),
            "toolUseResult",
            json!({ "file": { "content": dotenv(secret) } }),
        ),
        json!({ "type": "api-request-blob", "sessionId": ID, "message": { "role": "user", "content": result("c1", &dotenv(secret)) } }),
        entry(3, "assistant", call("c2", "Bash", json!({ "command": BUILD }))),
        entry(4, "user", result("c2", BUILD_OUTPUT)),
    ])
}

pub fn codex(secret: &str) -> String {
    let message =
        |text| json!({ "type": "message", "role": "user", "content": [{ "type": "input_text", "text": text }] });
    let printed = json!({ "chunk_id": "1", "exit_code": 0, "output": BUILD_OUTPUT }).to_string();
    let run = json!({ "type": "CommandExecution", "id": "x", "command": ["bash", "-lc", "cat .env"], "aggregated_output": dotenv(secret) });
    let items = [
        ("session_meta", json!({ "id": ID, "cwd": "/srv/shop" })),
        ("response_item", message("<environment_context>\n</environment_context>")),
        ("response_item", message(PROMPT)),
        (
            "response_item",
            json!({ "type": "function_call", "call_id": "c1", "name": "exec_command", "arguments": r#"{"cmd":"cat .env"}"# }),
        ),
        ("event_msg", json!({ "type": "item_completed", "item": run })),
        ("response_item", json!({ "type": "function_call_output", "call_id": "c1", "output": dotenv(secret) })),
        (
            "response_item",
            json!({ "type": "custom_tool_call", "call_id": "c2", "name": "exec", "input": format!("text(await tools.exec_command({{cmd: {BUILD:?}}}));") }),
        ),
        (
            "response_item",
            json!({ "type": "custom_tool_call_output", "call_id": "c2", "output": [{ "type": "input_text", "text": printed }] }),
        ),
    ];
    let line =
        |(ordinal, (kind, payload))| json!({ "timestamp": TIME, "ordinal": ordinal, "type": kind, "payload": payload });
    json_lines(items.into_iter().enumerate().map(line))
}

/// What `opencode export` prints.
pub fn opencode(secret: &str) -> Value {
    let tool = |id, tool, input, output: &str| {
        let state =
            json!({ "status": "completed", "input": input, "output": output, "metadata": { "preview": output } });
        json!({ "type": "tool", "tool": tool, "callID": id, "state": state })
    };
    let message =
        |role, parts| json!({ "info": { "role": role, "time": { "created": 1_772_355_600_000_u64 } }, "parts": parts });
    let calls = [
        tool("c1", "read", json!({ "filePath": ".env" }), &dotenv(secret)),
        tool("c2", "bash", json!({ "command": BUILD }), BUILD_OUTPUT),
    ];
    json!({
        "info": { "id": "ses_1", "directory": "/srv/shop" },
        "messages": [message("user", json!([text_part(PROMPT)])), message("assistant", json!(calls))],
    })
}

/// Adds that conversation to OpenCode's store, and returns the open store.
pub fn opencode_store(desk: &Desk, session: &str, secret: &str) -> Connection {
    std::fs::create_dir_all(desk.path(OPENCODE).parent().unwrap()).unwrap();
    let store = Connection::open(desk.path(OPENCODE)).unwrap();
    let schema = "PRAGMA journal_mode = WAL;
        CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, project_id, slug, directory, title, version, time_created, time_updated);
        CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id, time_created, data);
        CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id, session_id, data);
        CREATE TABLE IF NOT EXISTS event (id TEXT PRIMARY KEY, aggregate_id, seq, type, data);
        CREATE TABLE IF NOT EXISTS account (id TEXT PRIMARY KEY, access_token)";
    store.execute_batch(schema).unwrap();
    store.execute("INSERT INTO session (id, directory) VALUES (?1, '/srv/shop')", [session]).unwrap();
    for (number, message) in opencode(secret)["messages"].as_array().unwrap().iter().enumerate() {
        let id = format!("msg_{session}{number}");
        store
            .execute("INSERT INTO message VALUES (?1, ?2, 0, ?3)", (&id, session, message["info"].to_string()))
            .unwrap();
        for (number, part) in message["parts"].as_array().unwrap().iter().enumerate() {
            let (part_id, event) = (format!("{id}{number}"), json!({ "sessionID": session, "part": part }).to_string());
            store
                .execute("INSERT INTO part VALUES (?1, ?2, ?3, ?4)", (&part_id, &id, session, part.to_string()))
                .unwrap();
            store
                .execute(
                    "INSERT INTO event VALUES (?1, ?2, 0, 'message.part.updated.1', ?3)",
                    (part_id, session, event),
                )
                .unwrap();
        }
    }
    store
}

pub fn gemini_cli(secret: &str) -> Vec<Value> {
    let result = |id, name, text: &str| json!([{ "functionResponse": { "id": id, "name": name, "response": { "output": text } } }]);
    let message =
        |id, kind, key, value| with(json!({ "id": id, "timestamp": TIME, "type": kind, "content": "" }), key, value);
    let read = json!({ "id": "c1", "name": "read_file", "args": { "file_path": ".env" } });
    let done = with(
        with(read.clone(), "result", result("c1", "read_file", &dotenv(secret))),
        "resultDisplay",
        json!(dotenv(secret)),
    );
    let build = json!({ "id": "c2", "name": "run_shell_command", "args": { "command": BUILD }, "result": result("c2", "run_shell_command", BUILD_OUTPUT) });
    vec![
        json!({ "sessionId": ID, "projectHash": "0f", "startTime": TIME }),
        message("m1", "user", "content", json!([{ "text": PROMPT }])),
        message("m2", "gemini", "toolCalls", json!([read])),
        message("m2", "gemini", "toolCalls", json!([done])),
        message("m3", "user", "content", result("c1", "read_file", &dotenv(secret))),
        json!({ "$set": { "lastUpdated": TIME } }),
        message("m4", "gemini", "toolCalls", json!([build])),
    ]
}

/// A home in which every agent has had that conversation. The secret of each is `password(PATH)`.
pub fn every_agent() -> Desk {
    let desk = Desk::new();
    desk.write(PI, pi(&password(PI)))
        .write(CLAUDE_CODE, claude_code(&password(CLAUDE_CODE)))
        .write(CODEX, codex(&password(CODEX)));
    desk.write(GEMINI_CLI, json_lines(gemini_cli(&password(GEMINI_CLI))))
        .write(".gemini/tmp/shop/.project_root", "/srv/shop");
    opencode_store(&desk, "ses_1", &password(OPENCODE));
    desk
}
