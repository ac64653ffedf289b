//! Every agent's format, through every command that reads one.

use serde_json::{Value, json};

use crate::desk::{Desk, utf16};
use crate::stored::*;
use crate::support::*;

/// Each container of each agent, with its secret.
fn every_form() -> (Desk, Vec<(&'static str, String)>) {
    let (desk, secret) = (every_agent(), password("other forms"));
    let mut gemini = gemini_cli(&secret);
    let older = with(gemini.remove(0), "messages", json!(gemini));
    desk.write(".gemini/tmp/shop/chats/session-0.json", format!("{older:#}"));
    desk.write("export.json", format!("{:#}\n", opencode(&secret)))
        .write("compact.json", opencode(&secret).to_string());
    desk.write(
        "powershell.json",
        utf16(&format!("\u{feff}{:#}", opencode(&secret)).replace('\n', "\r\n"), u16::to_le_bytes),
    );
    desk.write("rollout.jsonl.zst", zstd::encode_all(codex(&secret).as_bytes(), 0).unwrap());
    let others = [
        ".gemini/tmp/shop/chats/session-0.json",
        "export.json",
        "compact.json",
        "powershell.json",
        "rollout.jsonl.zst",
    ];
    let usual = [PI, CLAUDE_CODE, CODEX, OPENCODE, GEMINI_CLI].map(|path| (path, password(path)));
    (desk, usual.into_iter().chain(others.map(|path| (path, secret.clone()))).collect())
}

#[test]
fn the_same_conversation_gives_the_same_report_and_copies_count_once() {
    let (desk, forms) = every_form();
    for (path, _) in forms {
        let report = desk.run(&format!("report --json {path}")).ok().json();

        let [secret] = report["secrets"].as_array().unwrap().as_slice() else { panic!("{path}: {report:#}") };
        let facts = ["name", "project", "occurrences", "reachesProvider"].map(|key| &secret[key]);
        assert_eq!(json!(facts), json!(["DB_PASSWORD", "shop", 1, true]), "{path}");
        assert!(secret["source"].as_str().is_some_and(|source| source.ends_with(".env")), "{path}: {secret}");
        let counts = ["/toolCalls", "/telemetry/results", "/testRuns/hiddenFailures", "/tornLines"]
            .map(|key| report.pointer(key));
        assert_eq!(json!(counts), json!([2, 2, 1, 0]), "{path}");
        assert_eq!(
            (&secret["firstSeen"]["callId"], &report["sessionList"][0]["firstPrompt"]),
            (&json!("c1"), &json!(PROMPT)),
            "{path}"
        );
    }
}

#[test]
fn show_and_replay_read_every_format() {
    let (desk, forms) = every_form();
    for (path, secret) in forms {
        let placeholder = placeholders(&desk.redact(dotenv(&secret)).out)[0].to_owned();

        assert!(desk.run(&format!("show {path} --call c1")).ok().out.starts_with(&dotenv(&placeholder)), "{path}");
        let listing = desk.run(&format!("show {path}")).ok().out;
        assert!(listing.contains(PROMPT) && listing.matches(" ok ").count() == 2, "{path}: {listing}");
        desk.run(&format!("replay {path} --out copy")).ok();
        assert_hidden(&desk.read("copy"), &secret);
        assert_eq!(desk.run("show copy --call c1").ok().out, desk.run(&format!("show {path} --call c1")).out, "{path}");
    }
    let placeholder = placeholders(&desk.redact(dotenv(&password("other forms"))).out)[0].to_owned();
    assert_eq!(desk.run("replay export.json").out, format!("{:#}\n", opencode(&placeholder)));
}

#[test]
fn with_no_path_every_agent_is_found_where_its_variables_say_and_nothing_is_written_there() {
    let desk = every_agent();
    desk.write(".claude/history.jsonl", r#"{"display":"hi","sessionId":"1"}"#)
        .write(".claude/projects/-srv-shop/new.jsonl", "");
    let agents = |script: &str| {
        let report = desk.shell(&format!("{script} \"$0\" report --json")).ok().json();
        let mut agents: Vec<_> =
            report["sessionList"].as_array().unwrap().iter().map(|session| session["agent"].to_string()).collect();
        agents.sort();
        agents.join(" ").replace('"', "")
    };
    let before = desk.snapshot(".local");

    assert_eq!(agents(""), "claude-code codex gemini-cli opencode pi");
    assert_eq!(desk.snapshot(".local"), before);
    desk.run("report .claude").ok();
    desk.shell("mkdir m && mv .claude .codex .gemini .local/share/opencode m").ok();
    assert_eq!(agents(""), "pi");
    let variables = "CLAUDE_CONFIG_DIR=~/m/.claude CODEX_HOME=~/m/.codex GEMINI_CLI_HOME=~/m XDG_DATA_HOME=~/m";
    assert_eq!(agents(variables), "claude-code codex gemini-cli opencode pi");
}

#[test]
fn an_entry_of_an_unknown_type_is_scanned() {
    let (desk, secret) = (Desk::new(), password("known"));
    let unknown = json!({ "type": "from-the-future", "data": { "deep": [token("unknown")] } });
    let mut export = opencode(&secret);
    export["messages"][0]["parts"].as_array_mut().unwrap().push(unknown.clone());
    let logs =
        [claude_code(&secret), codex(&secret), json_lines(gemini_cli(&secret))].map(|log| format!("{log}{unknown}\n"));
    for session in
        logs.into_iter().chain([export.to_string(), with(opencode(&secret), "more", unknown.clone()).to_string()])
    {
        assert_eq!(desk.write("s", &session).run("report s --json").ok().json()["toRotate"], 2, "{session}");
    }
}

#[test]
fn a_store_is_read_with_its_write_ahead_log_and_without_its_logins() {
    let desk = Desk::new();
    opencode_store(&desk, "ses_1", &password("first"));
    let running = opencode_store(&desk, "ses_2", &password("second"));
    running.execute("INSERT INTO account VALUES ('a', ?1)", [token("login")]).unwrap();
    let live_output = json!({ "sessionID": "ses_2", "part": { "type": "tool", "state": { "metadata": { "output": token("live") } } } });
    running.execute("INSERT INTO event VALUES ('e', 'ses_2', 1, '', ?1)", [live_output.to_string()]).unwrap();

    let report = desk.run("report --json").ok().json();

    let reach: Value =
        report["secrets"].as_array().unwrap().iter().map(|secret| secret["reachesProvider"].clone()).collect();
    assert_eq!((&report["sessions"], reach), (&json!(2), json!([true, true, false])));
    desk.run(&format!("show {OPENCODE}")).fails_with(&["2 sessions", "opencode.db#ses_2"]);
    desk.run(&format!("show {OPENCODE}#ses_2 --call c1")).ok();
    desk.run(&format!("show {OPENCODE}#ses_3")).fails_with(&["no such session"]);
}
