use context_gateway::types::{Destination, Past, Workplace};
use context_gateway::{Session, ToolResult};
use serde_json::json;

use crate::host::{Host, PLUGIN, Project, key, parse};
use crate::support::*;

#[test]
fn a_placeholder_is_the_same_after_a_restart_and_depends_on_the_key() {
    let shown = Host::new().read(&token("stable"));
    let (kind, id) = shown.strip_prefix("<SECRET:").unwrap().strip_suffix('>').unwrap().split_once(':').unwrap();

    assert!(
        kind.starts_with("gitlab") && id.len() == 12 && id.bytes().all(|digit| digit.is_ascii_hexdigit()),
        "{shown}"
    );
    assert_eq!(Host::new().read(&token("stable")), shown);
    assert_eq!(Host::new().read(&shown), shown);
    assert_ne!(Project::new().with_user_file("key", "0".repeat(64)).open().read(&token("stable")), shown);
}

#[test]
fn a_value_keeps_its_first_kind_also_after_a_restart() {
    let secret = password("kind");
    let mut host = Host::new();
    let history = host.read(&format!("DB_PASSWORD={secret}"));
    let mut restarted = Project::new().resume(&history);

    for host in [&mut host, &mut restarted] {
        assert_eq!(placeholders(&host.read(&format!("Authorization: Bearer {secret}"))), placeholders(&history));
    }
}

#[test]
fn a_private_key_has_a_placeholder_on_each_line_and_counts_once() {
    let (lines, whole) = private_key("key");

    let checked = Host::new().run(json!({}), &result_message("c1", "read", &whole));

    let shown = checked.result.text();
    assert_eq!((shown.lines().count(), placeholders(&shown).len()), (whole.lines().count(), lines.len()));
    assert_eq!((checked.findings.len(), checked.findings[0].occurrences), (1, 1));
}

#[test]
fn a_strong_value_is_hidden_wherever_it_stands_and_a_weak_one_only_as_a_password() {
    let secret = password("known");
    let mut host = Host::new();
    let revision = host.session.revision().unwrap();

    let shown = host.read(&format!("bare {secret}\npassword={secret}\nDB_URL=postgres://app:hunter7@db/app"));

    assert_eq!(placeholders(&shown).len(), 3, "{shown}");
    assert_ne!(host.session.revision().unwrap(), revision);
    assert_hidden(&host.read(&format!("again {secret}")), &secret);
    assert_eq!(host.read("image: hunter7"), "image: hunter7");
}

#[test]
fn secret_variables_and_the_key_itself_are_known_from_the_start() {
    let (secret, harmless) = (password("variable"), password("build"));
    let environment = vec![("DEPLOY_API_TOKEN".into(), secret.clone()), ("BUILD_ID".into(), harmless.clone())];
    let project = Project::new();
    let workplace = Workplace { environment, ..project.workplace() };
    let mut host = project.host(Session::open(&PLUGIN, workplace, Past::default()).unwrap());

    let shown = host.read(&format!("{secret} {} {harmless}", key()));

    assert_eq!(placeholders(&shown).len(), 2);
    assert!(shown.ends_with(&harmless));
}

#[test]
fn a_fresh_instance_hides_a_bare_token_whose_id_is_in_the_history() {
    let secret = password("recall");
    let history = Host::new().read(&format!("password={secret}"));
    let mut restarted = Host::new();
    assert_eq!(restarted.read(&secret), secret);

    restarted.session.recall(&history).unwrap();

    let checked = restarted.run(json!({}), &result_message("c1", "bash", &format!("password={secret}")[9..]));
    assert_eq!([checked.result.text()], *placeholders(&history));
    assert!(!checked.findings[0].is_new);
}

#[test]
fn a_secret_is_new_once() {
    let mut host = Host::new();
    let message = result_message("c1", "read", &format!("{0} {0}", token("new")));
    let mut findings = || {
        host.run(json!({}), &message).findings.iter().map(|found| (found.is_new, found.occurrences)).collect::<Vec<_>>()
    };
    assert_eq!([findings(), findings()], [[(true, 2)], [(false, 2)]]);
}

#[test]
fn structured_values_are_judged_by_their_names_and_keep_their_shape() {
    let secrets = ["a", "b", "c", "d", "e"].map(|label| if label < "c" { token(label) } else { password(label) });
    let details = |[a, b, c, d, e]: [&str; 5]| {
        json!({
            "stdout": a, "stderr": "", "interrupted": false, "byToken": { b: 1, "other": 2 },
            "db": { "password": c }, "env": [{ "name": "API_SECRET", "value": d }], "api_key": { "value": e },
        })
    };
    let message = with(result_message("c1", "tool", "ok"), "details", details(secrets.each_ref().map(String::as_str)));

    let stored = Host::new().stored(&with(message.clone(), "structuredContent", message["details"].clone()));

    let hidden = stored["details"].to_string();
    assert_eq!(hidden, details(placeholders(&hidden).try_into().unwrap()).to_string());
    assert_eq!(stored["structuredContent"], stored["details"]);
}

#[test]
fn a_lone_surrogate_does_not_stop_redaction_and_what_is_sent_on_is_well_formed() {
    let json =
        result_message("c1", "bash", &format!("ok @ {}", token("surrogate"))).to_string().replace('@', r"\ud83d");
    let mut host = Host::new();

    let checked = host.chain.tool_result(&mut host.session, &ToolResult::from_json(json).unwrap());

    let expected = format!("ok \u{fffd} {}", checked.findings[0].placeholder);
    assert_eq!(parse(checked.result.json())["content"][0]["text"], expected);
}

#[test]
fn a_stream_gives_the_same_output_however_it_is_split() {
    let secret = password("stream");
    let text = format!("é\npassword={secret}\r\n{}{secret} {}", private_key("stream").1, token("stream"));
    let redact = |size: usize| {
        let mut host = Host::new();
        let mut stream = host.session.stream(None, Destination::Display).unwrap();
        let mut out: Vec<u8> =
            text.as_bytes().chunks(size).flat_map(|chunk| stream.push(chunk).unwrap().text).collect();
        out.extend(stream.finish().unwrap().text);
        String::from_utf8(out).unwrap()
    };
    let whole = redact(text.len());
    assert_eq!(placeholders(&whole).len(), 3 + private_key("stream").0.len());
    [1, 2, 7, 64].into_iter().for_each(|size| assert_eq!(redact(size), whole));
}

#[test]
fn allow_lifts_one_value_at_once_and_for_good() {
    let text = format!("{} {}", token("harmless"), token("real"));
    let mut host = Host::with_config("{\n  // mine\n  \"normalize\": true\n}\n");
    let shown = host.read(&text);
    let (lifted, kept) = (placeholders(&shown)[0], placeholders(&shown)[1]);
    let revision = host.session.revision().unwrap();

    assert!(!host.session.run_command(&format!("allow {lifted}")).unwrap().is_error);

    let expected = format!("{} {kept}", token("harmless"));
    assert_ne!(host.session.revision().unwrap(), revision);
    assert_eq!(host.read(&text), expected);
    assert_eq!(host.project.open().read(&text), expected);
    let saved = std::fs::read_to_string(host.project.user_file("config.jsonc")).unwrap();
    assert!(saved.contains("// mine") && saved.contains("normalize"), "{saved}");
    assert_hidden(&saved, &token("harmless"));
}

#[test]
fn with_the_firewall_off_nothing_is_hidden_and_an_audit_still_finds() {
    let mut host = Host::with_config(json!({ "firewall": { "enabled": false } }));
    assert_eq!([host.read(&token("off")), host.prompt(&token("off"))], [token("off"), token("off")]);
    assert_eq!(host.session.redact_text(token("off").as_bytes(), None, Destination::Audit).unwrap().findings.len(), 1);
}

#[test]
fn a_comment_that_allows_a_line_for_a_scanner_shows_nothing_to_a_live_agent() {
    let line = format!("TOKEN={} # gitleaks:allow", token("allowed"));
    let mut host = Host::new();

    assert_eq!(host.session.find_secrets(line.as_bytes(), None, false).unwrap().len(), 1);
    assert_hidden(&host.read(&line), &token("allowed"));
}
