//! What users stored with 0.1.0 keeps its meaning. The placeholders here are as that release wrote them.

use serde_json::json;

use crate::desk::Desk;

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
