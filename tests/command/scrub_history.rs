//! What `scrub` keeps and adds, so that a session can be resumed.

use serde_json::{Value, json};

use crate::desk::Desk;
use crate::stored::*;
use crate::support::*;

const REMINDER: &str = "Read a file again before you write it";

fn entries(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_project_that_is_named_like_its_password_keeps_its_path() {
    let (desk, name) = (Desk::new(), "MyShop2024");
    let folder = format!("/srv/{name}");
    let logs = [(PI, pi(name)), (CLAUDE_CODE, claude_code(name)), (CODEX, codex(name))];
    logs.iter().for_each(|(path, log)| _ = desk.write(path, log.replace("/srv/shop", &folder)));
    let prompt = json!({ "display": format!("try {name}"), "project": "/deleted/MyShop2024" });
    desk.write(".claude/history.jsonl", json_lines([prompt]));

    desk.run("scrub --write").ok();

    for (path, log) in logs {
        let (clean, paths) = (desk.read(path), log.matches("/srv/shop").count());
        assert_eq!((clean.matches(&folder).count(), clean.matches(name).count()), (paths, paths), "{clean}");
    }
    let [prompt] = entries(&desk.read(".claude/history.jsonl")).try_into().unwrap();
    assert!(prompt["project"] == "/deleted/MyShop2024" && prompt["display"] != format!("try {name}"), "{prompt}");
}

#[test]
fn a_sessions_id_stays_also_where_a_result_calls_it_a_secret() {
    let desk = Desk::new();
    let turn = json!({ "type": "turn_context", "payload": { "session_id": ID, "history_base": { "thread_id": ID } } });
    desk.write(CODEX, codex(ID) + &json_lines([turn.clone()])).write(CLAUDE_CODE, claude_code(ID));

    desk.run("scrub --write").ok();

    let (rollout, session) = (entries(&desk.read(CODEX)), entries(&desk.read(CLAUDE_CODE)));
    assert_eq!((&rollout[0]["payload"]["id"], rollout.last()), (&json!(ID), Some(&turn)));
    assert!(session.iter().all(|entry| entry["sessionId"] == ID) && !desk.read(CODEX).contains(&format!("={ID}")));
}

#[test]
fn the_model_of_an_agent_with_no_plugin_is_told_once_to_read_before_it_writes() {
    let desk = every_agent();
    let package = ["package.json", "context-gateway.ts", "adapter.mjs", "plugin.core.wasm"];
    package.iter().for_each(|name| _ = desk.write(&format!("plugin/{name}"), r#"{ "name": "context-gateway-pi" }"#));
    desk.write(".pi/agent/settings.json", json!({ "packages": [desk.path("plugin")] }).to_string());

    let out = desk.run("scrub --write").ok().out;

    let (_, agents) = out.split_once("With no plugin").unwrap();
    let is_named = ["Claude Code:", "Codex:", "OpenCode:", "Gemini CLI:", "Pi:"].map(|agent| agents.contains(agent));
    assert_eq!(is_named, [true, true, true, true, false], "{out}");
    assert_eq!(desk.holders(REMINDER), [CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE]);
    let report = desk.run("report --json").ok().json();
    assert!(report["sessionList"].as_array().unwrap().iter().all(|session| session["firstPrompt"] == PROMPT));

    desk.write(CODEX, desk.read(CODEX) + &codex(&password("later")).replace(PROMPT, "Go on"));
    desk.run("scrub --write").ok();
    assert_eq!(desk.read(CODEX).matches(REMINDER).count(), 1);
}

#[test]
fn reasoning_that_is_bound_to_a_changed_prefix_loses_its_signature() {
    let reply = |model, block: Value| {
        let message = json!({ "role": "assistant", "model": model, "content": [block] });
        json_lines([json!({ "parentUuid": null, "type": "assistant", "sessionId": ID, "message": message })])
    };
    let signed = |words| json!({ "type": "thinking", "thinking": words, "signature": "c2lnbmVk" });
    let after = [
        reply("claude-opus-5", signed("So that is the password.")),
        reply("claude-opus-5", signed("")),
        reply("claude-opus-5", json!({ "type": "redacted_thinking", "data": "c2lnbmVk" })),
        reply("claude-sonnet-4-5", signed("This model checks no prefix.")),
    ];
    let before = reply("claude-opus-5", signed("Let me look."));
    let desk = Desk::new();
    desk.write("s.jsonl", [before.clone(), claude_code(&password("prefix")), after.concat()].concat());

    desk.run("scrub s.jsonl --write").ok();

    let text = |words| reply("claude-opus-5", text_part(words));
    let left_out = text("(Reasoning left out.)");
    let expected = [text("So that is the password."), left_out.clone(), left_out, after[3].clone()].concat();
    let clean = desk.read("s.jsonl");
    assert!(clean.starts_with(&before) && clean.ends_with(&expected), "{clean}");
}

#[test]
fn so_does_reasoning_in_opencodes_store() {
    let desk = Desk::new();
    let store = opencode_store(&desk, "ses_1", &password("prefix"));
    let unsigned = json!({ "type": "reasoning", "text": "So that is the password." });
    let signed = with(unsigned.clone(), "metadata", json!({ "anthropic": { "signature": "c2lnbmVk" } }));
    store.execute("INSERT INTO part VALUES ('z', 'msg_ses_11', 'ses_1', ?1)", [signed.to_string()]).unwrap();
    drop(store);

    desk.run("scrub --write").ok();

    let store = rusqlite::Connection::open(desk.path(OPENCODE)).unwrap();
    let part: String = store.query_row("SELECT data FROM part WHERE id = 'z'", [], |row| row.get(0)).unwrap();
    assert_eq!(part, unsigned.to_string());
}

#[test]
fn a_fork_that_shares_only_the_first_turn_is_told_too() {
    let (desk, first_turn) = (Desk::new(), codex(&password("forked")));
    let prompt = json!({ "type": "message", "role": "user", "content": [{ "type": "input_text", "text": "Go on" }] });
    desk.write(
        CODEX,
        first_turn.clone() + &json_lines([json!({ "ordinal": 8, "type": "response_item", "payload": prompt })]),
    );
    let base = json!({ "thread_id": ID, "end_ordinal_exclusive": 8, "end_byte_offset": first_turn.len() });
    let fork = CODEX.replace("abda", "ffff");
    desk.write(
        &fork,
        json_lines([json!({ "ordinal": 8, "type": "session_meta", "payload": { "history_base": base } })]),
    );

    desk.run("scrub --write").ok();

    let end = entries(&desk.read(&fork))[0]["payload"]["history_base"]["end_byte_offset"].as_u64().unwrap();
    let rollout = desk.read(CODEX);
    let (shared, own) = rollout.split_at(end as usize);
    assert!(shared.contains(REMINDER) && own.contains(REMINDER), "{rollout}");
}
