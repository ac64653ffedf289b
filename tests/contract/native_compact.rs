use context_gateway::Permission;
use serde_json::{Value, json};

use crate::host::{Host, parse};

fn compacting() -> Host {
    Host::with_config(json!({ "nativeCompact": true }))
}

fn input_for(host: &mut Host, tool: &str, input: Value) -> Value {
    match host.call("c1", tool, input) {
        Permission::Run(input) => parse(&input),
        Permission::Refuse(reason) => panic!("{reason}"),
    }
}

#[test]
fn native_compact_is_opt_in_and_for_repo_tools_only() {
    let input = json!({ "args": ["--no-such-flag"] });
    assert_eq!(input_for(&mut Host::new(), "repo_structure", input.clone()), input);
    assert_eq!(input_for(&mut compacting(), "bash", input.clone()), input);
}

#[test]
fn it_fills_in_narrow_defaults_and_allows_a_bounded_full_call() {
    let mut host = compacting();

    let compact = input_for(&mut host, "repo_structure", json!({ "args": ["--cursor", "20"] }));
    let full = input_for(&mut host, "repo_structure", json!({ "args": ["--max-files", "300"], "outputMode": "full" }));

    let flags: Vec<_> = compact["args"].as_array().unwrap().chunks(2).map(|flag| json!(flag)).collect();
    for flag in [json!(["--cursor", "20"]), json!(["--max-depth", "2"]), json!(["--max-files", "20"])] {
        assert!(flags.contains(&flag), "{flags:?}");
    }
    assert_eq!((&compact["maxLines"], &compact["maxBytes"]), (&json!(400), &json!(12000)));
    assert_eq!((&full["maxLines"], &full["maxBytes"]), (&json!(2000), &json!(50000)));
    let policy = host.telemetry().native_policy;
    assert_eq!((policy.results, policy.refusals, policy.full_overrides), (2, 0, 1));
}

#[test]
fn it_refuses_before_execution_with_a_named_reason() {
    for (tool, input, reason) in [
        ("repo_search", json!({ "args": ["--cursor", "1"] }), "unknown-flag"),
        ("repo_ast", json!({ "args": ["--cursor", "-1"] }), "invalid-flag-value"),
        ("repo_ast", json!({ "args": ["--cursor", "9007199254740992"] }), "invalid-flag-value"),
        ("repo_structure", json!({ "args": ["--max-files", "21"] }), "compact-limit-exceeded"),
        ("repo_structure", json!({ "args": ["--max-files", "301"], "outputMode": "full" }), "full-limit-exceeded"),
        ("repo_structure", json!({ "maxLines": 0 }), "invalid-wrapper-budget"),
    ] {
        let mut host = compacting();
        let permission = host.call("c1", tool, input);
        assert!(matches!(&permission, Permission::Refuse(text) if text.contains(reason)), "{reason}: {permission:?}");
        let telemetry = host.telemetry();
        assert_eq!((telemetry.native_policy.by_reason[0].name.as_str(), telemetry.pending_calls), (reason, 0));
    }
    input_for(&mut compacting(), "repo_ast", json!({ "args": ["--cursor", "9007199254740991"] }));
}
