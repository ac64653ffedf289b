//! The policy, as tables of calls.

use context_gateway_native_compact::{Outcome, apply, covers};
use serde_json::{Value, json};

fn call(args: &str, mode: &str) -> Value {
    json!({ "args": args.split_whitespace().collect::<Vec<_>>(), "outputMode": mode })
}

/// The input as the tool receives it.
fn allowed(tool: &str, mut input: Value) -> Value {
    let outcome = apply(tool, &input);
    let Outcome::Allowed { fields, full_override } = outcome else { panic!("{tool} {input}: {outcome:?}") };
    assert_eq!(full_override, input["outputMode"] == "full");
    for (name, value) in fields {
        assert_ne!(input[name], value, "{name} is listed without a change");
        input[name] = value;
    }
    input
}

fn refusal(tool: &str, input: &Value) -> &'static str {
    let Outcome::Refused { reason, message } = apply(tool, input) else { panic!("{tool} {input} was not refused") };
    assert!(message.contains(reason.name()), "{message}");
    assert!(!message.contains("hunter") && !message.contains("777"), "the input is quoted: {message}");
    reason.name()
}

#[test]
fn other_tools_are_left_alone() {
    for tool in ["read", "repo_", "repo_knowledge", "search"] {
        assert!(!covers(tool));
        assert_eq!(apply(tool, &json!({ "args": ["--anything"] })), Outcome::NotCovered);
    }
}

#[test]
fn compact_mode_adds_the_narrow_defaults_once() {
    for (tool, args, expected) in [
        ("repo_architecture", "--path-prefix src", "--path-prefix src"),
        ("repo_structure", "", "--max-files 20 --max-depth 2"),
        ("repo_structure", "--max-depth=1 --cursor 0", "--max-depth 1 --cursor 0 --max-files 20"),
        (
            "repo_ast",
            "--cursor 9007199254740991",
            "--cursor 9007199254740991 --max-depth 3 --max-nodes 40 --no-include-text",
        ),
        ("repo_search", "--mode symbol --min-score .5", "--mode symbol --min-score .5"),
        ("repo_search", "--include-content", "--include-content --max-files 1"),
        ("repo_search", "--path-prefix=--a=b", "--path-prefix=--a=b"),
        ("repo_explain", "", "--signature-only"),
        ("repo_explain", "--include-body", "--include-body --body-lines 20"),
        ("repo_deps", "--direction both --tests", "--direction both --tests --depth 1"),
    ] {
        assert!(covers(tool));
        let input = allowed(tool, call(args, "compact"));
        assert_eq!(input["args"], call(expected, "compact")["args"], "{tool} {args}");
        assert_eq!(apply(tool, &input), Outcome::Allowed { fields: vec![], full_override: false });
    }
}

#[test]
fn output_caps_are_filled_in_for_the_mode() {
    for (input, lines, bytes) in [
        (json!({}), 400, 12_000),
        (json!({ "args": null, "maxLines": null, "maxBytes": null, "outputMode": null }), 400, 12_000),
        (json!({ "maxLines": 5 }), 5, 12_000),
        (json!({ "outputMode": "full" }), 2_000, 50_000),
    ] {
        let input = allowed("repo_search", input);
        assert_eq!((&input["maxLines"], &input["maxBytes"]), (&json!(lines), &json!(bytes)));
    }
}

#[test]
fn each_limit_holds_at_its_edge_and_full_mode_adds_no_flag() {
    for (tool, flag, compact, full) in [
        ("repo_structure", "--max-depth", 2, 8),
        ("repo_structure", "--max-files", 20, 300),
        ("repo_ast", "--max-depth", 3, 8),
        ("repo_ast", "--max-nodes", 40, 500),
        ("repo_search", "--max-files", 3, 50),
        ("repo_search", "--include-content --max-files", 1, 50),
        ("repo_explain", "--body-lines", 20, 200),
        ("repo_deps", "--depth", 1, 6),
    ] {
        let at = |value: u32, mode| call(&format!("{flag} {value}"), mode);
        allowed(tool, at(compact, "compact"));
        assert_eq!(refusal(tool, &at(compact + 1, "compact")), "compact-limit-exceeded");
        assert_eq!(allowed(tool, at(full, "full"))["args"], at(full, "full")["args"]);
        assert_eq!(refusal(tool, &at(full + 1, "full")), "full-limit-exceeded");
    }
}

#[test]
fn bad_flags_are_refused_in_both_modes() {
    for (tool, args, reason) in [
        ("repo_search", "--cursor 777", "unknown-flag"),
        ("repo_ast", "--hunter2", "unknown-flag"),
        ("repo_ast", "hunter2", "unknown-flag"),
        ("repo_ast", "--cursor", "missing-flag-value"),
        ("repo_ast", "--cursor=", "missing-flag-value"),
        ("repo_ast", "--cursor --no-include-text", "missing-flag-value"),
        ("repo_ast", "--cursor 777 --cursor=777", "duplicate-flag"),
        ("repo_ast", "--cursor -777", "invalid-flag-value"),
        ("repo_ast", "--cursor 1.777", "invalid-flag-value"),
        ("repo_structure", "--cursor 9007199254740992", "invalid-flag-value"),
        ("repo_ast", "--max-depth 0", "invalid-flag-value"),
        ("repo_ast", "--no-include-text=hunter2", "invalid-flag-value"),
        ("repo_deps", "--mode hunter2", "invalid-flag-value"),
        ("repo_search", "--min-score NaN", "invalid-flag-value"),
        ("repo_search", "--include-tests --exclude-tests", "conflicting-flags"),
        ("repo_structure", "--no-tests --include-tests-summary", "conflicting-flags"),
        ("repo_explain", "--include-body --signature-only", "conflicting-flags"),
    ] {
        for mode in ["compact", "full"] {
            assert_eq!(refusal(tool, &call(args, mode)), reason, "{tool} {args}");
        }
    }
}

#[test]
fn bad_fields_are_refused() {
    for (input, reason) in [
        (json!("hunter2"), "invalid-wrapper-budget"),
        (json!({ "maxLines": 0 }), "invalid-wrapper-budget"),
        (json!({ "maxLines": 1.777 }), "invalid-wrapper-budget"),
        (json!({ "maxBytes": "777" }), "invalid-wrapper-budget"),
        (json!({ "maxLines": 401 }), "compact-limit-exceeded"),
        (json!({ "maxBytes": 1e30 }), "compact-limit-exceeded"),
        (json!({ "maxBytes": 50_001, "outputMode": "full" }), "full-limit-exceeded"),
        (json!({ "outputMode": "hunter2" }), "invalid-flag-value"),
        (json!({ "args": "--cluster hunter2" }), "invalid-flag-value"),
        (json!({ "args": ["--max-files", 777] }), "invalid-flag-value"),
    ] {
        assert_eq!(refusal("repo_search", &input), reason, "{input}");
    }
}
