//! What users stored with 0.1.0 and 0.2.0 keeps its meaning. The files and placeholders here are as those wrote them.

use context_gateway::types::{Choice, Past, Question, ToolCall, Workplace};
use context_gateway::{CallContext, HookChain, Permission, Plugin, Session};
use serde_json::json;

use crate::desk::Desk;
use crate::stored::json_lines;

const CONFIG: &str = r#"{
  // Every key that 0.1.0 had.
  "$schema": "config.schema.json", "mode": "off", "normalize": true, "nativeCompact": true,
  "budgets": {
    "maxResultBytes": 1, "maxInlineBytes": 2, "maxSearchBytes": 3, "maxExactReadBytes": 4, "maxSearchMatches": 5,
  },
  "firewall": {
    "enabled": true, "sessionHygiene": true,
    "rules": [{ "kind": "door-code", "pattern": "door code: (\\d{6})" }],
    "allow": ["5d1ff1cdd6ff"],
    // And the one that 0.2.0 added.
    "restore": "ask",
  },
}"#;

/// Unlike a hasher of the standard library, this cannot change with the compiler.
fn fixed(seed: usize, length: usize) -> String {
    let alphabet: Vec<char> = ('0'..='9').chain('A'..='Z').chain('a'..='z').collect();
    (0..length).map(|at| alphabet[(at * at * seed + at * 17 + seed) % alphabet.len()]).collect()
}

fn as_released() -> Desk {
    let desk = Desk::new();
    desk.write(".config/context-gateway/key", format!("{}\n", "5e".repeat(32)));
    desk.write(".config/context-gateway/config.jsonc", CONFIG);
    desk
}

#[test]
fn its_key_and_config_give_the_same_placeholders() {
    let text = |[token, password, key, code]: [&str; 4]| {
        let allowed = fixed(19, 20);
        format!(
            "GITHUB_TOKEN={token}\nURL=postgres://app:{password}@db/x\n{{\"api_key\": \"{key}\"}}\n\
             DB_PASSWORD={allowed}\ndoor code: {code}\n"
        )
    };
    let desk = as_released();
    desk.write(
        "a",
        text([&format!("ghp_{}", fixed(7, 36)), &format!("{}%40x", fixed(11, 20)), &fixed(13, 24), "480913"]),
    );
    let expected = text([
        "<SECRET:github-token:990f313ce17b>",
        "<SECRET:password:9d95ecfa8ded>",
        "<SECRET:api-key:f58fd2b58e53>",
        "<SECRET:door-code:73f1ebe93d35>",
    ]);
    assert_eq!(desk.run("redact a").ok().out, expected);
}

#[test]
fn a_placeholder_in_its_log_still_names_its_value() {
    let said = |text: &str| json!({ "type": "message", "id": "a", "message": { "role": "user", "content": text } });
    let log = |last: &str| {
        let header = json!({ "type": "session", "version": 3, "id": "s" });
        format!("{header}\n{}\n{}\n", said("<SECRET:api-key:f58fd2b58e53>"), said(last))
    };
    let desk = as_released();
    desk.write("s.jsonl", log(&fixed(13, 24)));
    assert_eq!(desk.run("replay s.jsonl").ok().out, log("<SECRET:api-key:f58fd2b58e53>"));
}

#[test]
fn an_id_in_its_list_of_scrubbed_secrets_counts_as_sent() {
    let result = json!({ "role": "user", "content": "<SECRET:api-key:f58fd2b58e53> <SECRET:password:9d95ecfa8ded>" });
    let entries = [
        json!({ "type": "session", "version": 3, "id": "s" }),
        json!({ "type": "message", "id": "a", "message": result }),
    ];
    let desk = as_released();
    desk.write("s.jsonl", json_lines(entries))
        .write(".config/context-gateway/scrubbed", "0123456789ab\nf58fd2b58e53\n");
    let report = desk.run("report s.jsonl --json").ok().json();
    assert_eq!([&report["scrubbed"], &report["keptFromProvider"]], [1, 1]);
}

struct Nobody;

impl CallContext for Nobody {
    fn ask(&mut self, _: &Question) -> Option<Choice> {
        None
    }
}

#[test]
fn its_grants_let_a_secret_go_where_they_say_and_nowhere_else() {
    let desk = as_released();
    let home = desk.path("").canonicalize().unwrap();
    let grant =
        |to: &str| format!(r#"{{"project":{},"secret":"f58fd2b58e53","name":"API_KEY","to":{to}}}"#, json!(home));
    let grants = [r#"{"program":"ship"}"#, r#"{"host":"a.test"}"#].map(grant).join(",\n    ");
    let grants = format!("{{\n  \"version\": 1,\n  \"grants\": [\n    {grants}\n  ]\n}}\n");
    desk.write(".config/context-gateway/grants.json", &grants).write(".env", format!("API_KEY={}\n", fixed(13, 24)));

    let plugin = Plugin::load(Plugin::EMBEDDED, Default::default()).unwrap();
    let workplace =
        Workplace { home: home.display().to_string(), environment: vec![], ..Workplace::here("pi", &home).unwrap() };
    let mut session = Session::open(&plugin, workplace, Past::default()).unwrap();
    let mut gets_value = |host: &str| {
        let input = json!({ "command": format!("curl -u 'a:<SECRET:api-key:f58fd2b58e53>' https://{host}") });
        let call = ToolCall::new(host, "bash", input.to_string());
        let permission = HookChain::default().tool_call(&mut session, &call, &mut Nobody);
        matches!(permission, Permission::Run(input) if input.contains(&fixed(13, 24)))
    };
    assert_eq!([gets_value("a.test"), gets_value("b.test")], [true, false]);
    assert_eq!(desk.read(".config/context-gateway/grants.json"), grants);
}
