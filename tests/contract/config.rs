use context_gateway::Session;
use context_gateway::types::{ConfigSource, Past, Workplace};
use serde_json::{Value, json};

use crate::host::{Host, PLUGIN, Project, key};
use crate::support::*;

fn rules(rules: Value) -> Value {
    json!({ "firewall": { "rules": rules } })
}

fn with_project(config: Value) -> Host {
    Project::new().with_file(".context-gateway.jsonc", config.to_string()).open()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_config_is_read_as_editors_save_it() {
    let text = "// mine\n{\n  /* on */ \"normalize\": true,\n  \"budgets\": { \"maxSearchMatches\": 5, },\n}\n";
    for contents in [text.into(), format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16(text)] {
        let status = Project::new().with_user_file("config.jsonc", contents).open().session.status().unwrap();
        assert_eq!((status.normalize, status.config_problems), (true, vec![]));
    }
    for empty in ["", " \n", "// nothing yet"] {
        let status = Host::with_config(empty).session.status().unwrap();
        assert_eq!((status.firewall, status.normalize, status.config_problems), (true, false, vec![]));
    }
}

#[test]
fn a_broken_config_is_skipped_whole_and_named_by_line_and_cause_without_quoting_it() {
    let secret = password("config");
    for (second_line, cause) in [
        (format!(r#""mode": "off" "note": "{secret}""#), "comma"),
        (format!(r#""mode": "{secret}""#), "expected `off` or `observe`"),
        (format!(r#""normalize": "{secret}, expected {secret}""#), "expected a boolean"),
        (format!(r#""firewall": {{ "allow": ["{secret}"] }}"#), "never the value"),
        (format!(r#""firewall": {{ "rules": [{{ "kind": "acme", "pattern": "({secret}" }}] }}"#), "rules[0] (acme)"),
        (r#""firewall": { "rules": [{ "kind": "acme", "pattern": "x*" }] }"#.into(), "rules[0] (acme)"),
        (r#""firewall": { "rules": [{ "kind": "a>b", "pattern": "x" }] }"#.into(), "rules[0]"),
        (format!(r#""firewall": {{ "rules": [{{ "kind": "{secret}", "pattern": "x" }}] }}"#), "rules[0]: the kind"),
        (r#""budgets": { "maxResultBytes": 0 }"#.into(), "from 1 to 67108864"),
    ] {
        let mut host = Host::with_config(format!("{{ \"nativeCompact\": true,\n{second_line}\n}}"));

        let status = host.session.status().unwrap();
        let [problem] = status.config_problems.as_slice() else { panic!("{second_line}: {status:?}") };
        assert!(
            problem.cause.contains(cause) && problem.line == 2 && problem.layer_skipped,
            "{second_line}: {problem:?}"
        );
        assert_hidden(&problem.cause, &secret);
        assert!(!status.native_compact);
        assert_hidden(&host.read(&token("broken")), &token("broken"));
    }
}

#[test]
fn an_unknown_key_is_named_by_its_line_and_the_rest_is_kept() {
    let secret = password("unknown key");

    let status = Host::with_config(format!("{{ \"normalize\": true,\n\"{secret}\": 1 }}")).session.status().unwrap();

    let [problem] = status.config_problems.as_slice() else { panic!("{status:?}") };
    assert_eq!((problem.line, problem.layer_skipped, status.normalize), (2, false, true));
    assert_hidden(&problem.cause, &secret);
}

#[test]
fn a_config_past_the_limits_is_refused() {
    for text in [" ".repeat(2 << 20), "[".repeat(100_000), format!("{{\"firewall\":{}", "{\"a\":".repeat(100_000))] {
        assert!(Host::with_config(text).session.status().unwrap().config_problems[0].layer_skipped);
    }
}

#[test]
fn a_users_rule_hides_its_matches_everywhere() {
    let mut host = Host::with_config(rules(json!([{ "kind": "badge", "pattern": "badge no\\. (\\d{6})" }])));
    let shown = host.read("badge no. 204817.");
    assert!(shown.starts_with("badge no. <SECRET:badge:") && shown.ends_with(">."), "{shown}");
    assert_eq!(host.prompt("badge no. 204817."), shown);
}

#[test]
fn a_project_can_only_add_rules() {
    let id = Host::new().read(&token("project"));
    let firewall = json!({ "enabled": false, "allow": [id], "rules": [{ "kind": "ticket", "pattern": "T-\\d+" }] });
    let mut host = with_project(json!({ "normalize": true, "firewall": firewall }));

    let status = host.session.status().unwrap();

    assert_eq!((status.firewall, status.normalize, status.project_rules), (true, false, 1));
    assert!(!status.config_problems[0].layer_skipped);
    assert_eq!(host.read(&token("project")), id);
    let too_many =
        with_project(rules(json!(vec![json!({ "kind": "a", "pattern": "a" }); 33]))).session.status().unwrap();
    assert_eq!((too_many.project_rules, too_many.config_problems[0].layer_skipped), (0, true));
}

#[test]
fn a_projects_matches_apply_to_requests_only_displace_nothing_and_never_become_known() {
    let value = password("greedy");
    let mut host = with_project(rules(json!([{ "kind": "all", "pattern": "\\S{4,}" }])));

    let sent =
        host.request(&json!({ "messages": [{ "role": "user", "content": format!("{value} {}", token("kept")) }] }));

    let text = sent["messages"][0]["content"].as_str().unwrap();
    assert_eq!(sent["messages"][0]["role"], "user");
    assert!(text.starts_with("<SECRET:all:") && text.ends_with(&Host::new().read(&token("kept"))), "{text}");
    let mut restarted = Project::new().resume(text);
    assert_eq!([host.read(&value), restarted.read(&value)], [value.clone(), value]);
}

#[test]
fn a_variable_names_another_config_which_must_then_exist() {
    let project =
        Project::new().with_config(json!({ "normalize": true })).with_file("ci.jsonc", r#"{"nativeCompact": true}"#);
    let status = |name: &str| {
        let environment = vec![("CONTEXT_GATEWAY_CONFIG".into(), project.path(name).display().to_string())];
        let workplace = Workplace { environment, ..project.workplace() };
        Session::open(&PLUGIN, workplace, Past::default()).unwrap().status().unwrap()
    };

    let chosen = status("ci.jsonc");

    assert_eq!((chosen.normalize, chosen.native_compact), (false, true));
    assert!(matches!(chosen.config_files.as_slice(), [file] if file.source == ConfigSource::User));
    assert!(status("missing.jsonc").config_problems[0].cause.contains("no such file"));
}

#[test]
fn allow_refuses_a_value_and_a_broken_config() {
    let mut host = Host::with_config("{");
    let placeholder = host.read(&token("allow"));

    for (what, cause) in [(token("allow"), "placeholder"), (placeholder.clone(), "mend the config")] {
        let reply = host.session.run_command(&format!("allow {what}")).unwrap();
        assert!(reply.is_error && reply.text.contains(cause), "{}", reply.text);
        assert_hidden(&reply.text, &token("allow"));
    }
    assert_eq!(host.read(&token("allow")), placeholder);
}

#[test]
fn a_key_is_read_as_editors_save_it_and_a_file_that_holds_none_is_left_alone() {
    let expected = Host::new().read(&token("key"));
    for key in [format!("{}\r\n", key().to_uppercase()).into_bytes(), utf16(&key())] {
        assert_eq!(Project::new().with_user_file("key", key).open().read(&token("key")), expected);
    }
    for key in [String::new(), "abc123".into(), "z".repeat(64)] {
        let mut host = Project::new().with_user_file("key", &key).open();
        assert_hidden(&host.read(&token("key")), &token("key"));
        assert!(host.session.take_notices()[0].text.contains("temporary key"));
        assert_eq!(std::fs::read_to_string(host.project.user_file("key")).unwrap(), key);
    }
}

#[test]
fn a_key_is_made_on_first_use_for_the_user_alone() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::new();
    std::fs::remove_dir_all(project.user_file("")).unwrap();

    let shown = [(); 2].map(|()| project.open().read(&token("first use")));

    assert_eq!(shown[0], shown[1]);
    assert_eq!(project.user_file("key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
