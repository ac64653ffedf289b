use serde_json::{Value, json};

use crate::desk::Desk;
use crate::stored::*;
use crate::support::*;

fn report(desk: &Desk, paths: &str) -> Value {
    serde_json::from_str(&desk.run(&format!("report --json {paths}")).out).unwrap()
}

fn report_on(items: impl IntoIterator<Item = Value>) -> Value {
    report(Desk::new().write("s.jsonl", session_text(items)), "s.jsonl")
}

#[test]
fn each_secret_is_listed_once_with_its_first_place_its_count_and_its_reach() {
    let (desk, sent, logged) = (Desk::new(), password("sent"), token("logged"));
    let newer = session_text([
        call_message("c1", "bash", json!({ "command": format!("./login {sent}") })),
        with(result_message("c1", "bash", &format!("password={sent}")), "details", json!({ "diff": logged })),
        json!({ "role": "bashExecution", "command": "cat", "output": logged, "excludeFromContext": true }),
    ]);
    let older = session_text([user_message("hello"), result_message("c7", "read", &format!("password={sent}"))]);
    desk.write("all/a.jsonl", newer)
        .write("all/deep/b.jsonl", older.replace("2026-03", "2025-11"))
        .write("all/notes.txt", "x");

    let secrets = report(&desk, "all all/a.jsonl")["secrets"].clone();

    let facts = |secret: &Value| json!([secret["occurrences"], secret["sessions"], secret["reachesProvider"]]);
    assert_eq!(secrets.as_array().unwrap().iter().map(facts).collect::<Value>(), json!([[3, 2, true], [2, 1, false]]));
    let first = json!({ "timestamp": "2025-11-01T09:01:00Z", "file": "all/deep/b.jsonl", "line": 3, "role": "toolResult", "tool": "read", "callId": "c7" });
    assert_eq!((&secrets[0]["firstSeen"], &secrets[1]["placeholder"]), (&first, &json!(desk.redact(&logged).out)));
    let every_form =
        [desk.run("report all --json --html r.html").ok().out, desk.run("report all").ok().out, desk.read("r.html")];
    [sent, logged].iter().for_each(|secret| assert_hidden(&every_form.concat(), secret));
}

#[test]
fn a_row_says_what_to_rotate_and_the_most_serious_comes_first() {
    let stripe = format!("sk_live_{}", random("stripe", 32));
    let base64 = |json: &str| Desk::new().write("j", json).shell(r"base64 < j | tr -d '=\n' | tr '+/' '\055_'").out;
    let expired =
        format!("{}.{}.{}", base64(r#"{"alg":"HS256"}"#), base64(r#"{"sub":"7","exp":1600000000}"#), random("jwt", 43));
    let read =
        |path, text: String| [call_message(path, "read", json!({ "path": path })), result_message(path, "read", &text)];
    let session = [
        read("compose.yml", "POSTGRES_PASSWORD: postgres\n".into()),
        read("old.log", format!("Authorization: Bearer {expired}\n")),
        read(".env", format!("DB_PASSWORD={}\nSTRIPE_KEY={stripe}\n", password("row"))),
    ];
    let session = session_text([user_message("Fix the checkout")].into_iter().chain(session.into_iter().flatten()));
    let desk = Desk::new();
    desk.write("s.jsonl", session.replacen('{', r#"{"cwd":"/srv/shop","#, 1).replace("2026-03-01", "2020-11-02"));

    let (out, report) = (desk.run("report s.jsonl").ok().out, report(&desk, "s.jsonl"));

    let lines: Vec<_> = out.lines().skip(2).collect();
    assert_eq!(lines[0], "2 credentials to rotate, 2 sent to a provider");
    assert!(
        lines[1].starts_with("  Stripe live key · STRIPE_KEY · shop/.env · sent on 2 November 2020 · https://"),
        "{out}"
    );
    assert!(lines[2].contains("DB_PASSWORD") && out.contains("shop: Fix the checkout"), "{out}");
    assert_eq!(lines[3], "Not counted: 1 example and 1 expired token.");
    let facts = |secret: &Value| json!([secret["name"], secret["source"], secret["grade"], secret["rotate"].is_null()]);
    let facts: Vec<_> = report["secrets"].as_array().unwrap().iter().map(facts).collect();
    assert_eq!(
        facts[..2],
        [json!(["STRIPE_KEY", ".env", "credential", false]), json!(["DB_PASSWORD", ".env", "credential", true])]
    );
    assert!(facts.contains(&json!(["POSTGRES_PASSWORD", "compose.yml", "example", true])), "{facts:?}");
}

#[test]
fn a_value_that_one_session_labels_is_not_shown_in_the_title_of_another() {
    let (desk, secret) = (Desk::new(), format!("{}#;{}", random("title", 9), password("title")));
    let bare = [
        user_message(&format!("try {secret}")),
        call_message("c", "bash", json!({ "command": format!("./in '{secret}'") })),
    ];
    desk.write("all/a.jsonl", session_text(bare.into_iter().chain([result_message("c", "bash", "ok")])));
    desk.write("all/b.jsonl", session_text([result_message("c", "read", &format!("DB_PASSWORD='{secret}'"))]));

    let shown = desk.run("report all --json --html r.html").ok().out + &desk.read("r.html");

    assert!(shown.contains("try <SECRET:"), "{shown}");
    assert_hidden(&shown, &secret);
}

#[test]
fn a_placeholder_counts_as_kept_unless_its_value_was_sent_in_any_session() {
    let (desk, kept, sent) = (Desk::new(), password("kept"), password("sent bare"));
    let shown = desk.redact(format!("A_PASSWORD={kept}\nB_PASSWORD={sent}\n")).ok().out;
    desk.write("all/protected.jsonl", session_text([result_message("c", "read", &shown)]));
    desk.write("all/bare.jsonl", session_text([user_message(&format!("log in with {sent}"))]));
    let counts = || ["toRotate", "keptFromProvider", "scrubbed"].map(|key| report(&desk, "all")[key].as_u64().unwrap());

    assert_eq!(counts(), [1, 1, 0]);
    assert!(desk.run("report all").ok().out.contains("1 secret was kept from the provider."));
    desk.run("scrub all --write").ok();
    assert_eq!(counts(), [0, 1, 1]);
}

#[test]
fn the_exit_status_tells_secrets_from_errors_and_an_unreadable_file_stops_nothing() {
    let desk = Desk::new();
    desk.write("clean.jsonl", session_text([user_message("hi")]))
        .write("leaky.jsonl", session_text([user_message(&token("exit"))]));
    desk.write("broken.jsonl", "nonsense").write("off.jsonc", r#"{ "mode": "off", "firewall": { "enabled": false } }"#);

    desk.run("report clean.jsonl --fail-on-secret").ok();
    desk.run("report leaky.jsonl").ok();
    assert_eq!(desk.run("report leaky.jsonl --fail-on-secret --config off.jsonc").status, Some(1));
    let ran = desk.run("report . absent --fail-on-secret").fails_with(&["broken.jsonl: not a session", "absent"]);
    assert!(ran.out.contains("2 sessions") && ran.out.contains("1 credential to rotate"), "{}", ran.out);
    desk.run("report . --html leaky.jsonl").fails_with(&["never overwritten"]);
}

#[test]
fn by_default_it_reads_pis_own_sessions() {
    let desk = Desk::new();
    desk.run("report").fails_with(&[".pi/agent/sessions"]);
    desk.write(".pi/agent/sessions/--app--/a.jsonl", session_text([]));
    desk.write("moved/sessions/a.jsonl", session_text([])).write("moved/sessions/b.jsonl", session_text([]));

    assert!(desk.run("report").ok().out.starts_with("1 session,"));
    assert!(desk.shell("PI_CODING_AGENT_DIR='~/moved' \"$0\" report").ok().out.starts_with("2 sessions,"));
    desk.write(".pi/agent/settings.json", r#"{ "sessionDir": "~/moved/sessions" }"#);
    assert!(desk.run("report").ok().out.starts_with("3 sessions,"));
}

#[test]
fn bytes_are_split_by_role_and_class_and_add_up_to_the_file() {
    let (path, long) = (json!({ "path": "big.txt" }), "x".repeat(9000));
    let items = [
        user_message("12345"),
        call_message("c1", "read", path.clone()),
        with(result_message("c1", "read", &long), "details", truncation(&long)),
        call_message("c2", "read", path.clone()),
        result_message("c2", "read", "short"),
        call_message("c3", "bash", json!({ "command": "npx tsc | tail" })),
        result_message("c3", "bash", "a.ts(1,1): error TS2304: Cannot find name 'a'."),
    ];

    let report = report_on(items.clone());

    let number = |pointer| {
        report.pointer(pointer).and_then(Value::as_u64).unwrap_or_else(|| panic!("{pointer}: {report:#}")) as usize
    };
    assert_eq!(number("/bytes/modelVisible") + number("/bytes/logOnly"), session_text(items).len());
    for (pointer, expected) in [
        ("/version", 1),
        ("/byRole/user/modelVisible", 5),
        ("/byToolClass/code-read/argumentBytes", 2 * path.to_string().len()),
        ("/byToolClass/code-read/resultBytes", 9005),
        ("/largestResults/0/bytes", 9000),
        ("/repeatedReads/bytes", 5),
        ("/normalize/bytes", 9000 + r#""content":"","#.len()),
        ("/testRuns/hiddenFailures", 1),
        ("/testRuns/listed/0/line", 8),
        ("/telemetry/results", 3),
        ("/telemetry/repeatCandidateCount", 1),
        ("/telemetry/byClass/code-read/upstreamTruncatedResults", 1),
        ("/telemetry/testOutput/byFormat/typescript", 1),
        ("/telemetry/nativePolicy/refusals", 0),
    ] {
        assert_eq!(number(pointer), expected, "{pointer}");
    }
}

#[test]
fn the_summary_tells_of_lines_that_are_not_json() {
    let desk = Desk::new();
    desk.write("s.jsonl", format!("{}{{\"torn\":", session_text([])));
    assert!(desk.run("report s.jsonl").ok().out.contains("1 line was not valid JSON"));
}

#[test]
fn reads_and_searches_have_budgets_of_their_own() {
    let turn = |tool, input, text: String| [call_message(tool, tool, input), result_message(tool, tool, &text)];
    let turns = [
        turn("read", json!({ "path": "a" }), "x".repeat(9000)),
        turn("grep", json!({ "pattern": "a" }), "a.ts:1: a\n".repeat(12)),
        turn("bash", json!({ "command": "ls" }), "x".repeat(9000)),
    ];
    let desk = Desk::new();
    desk.write("s.jsonl", session_text(turns.into_iter().flatten()));
    for (budgets, expected) in [
        (json!({}), [0, 0, 1]),
        (json!({ "maxResultBytes": 10_000, "maxExactReadBytes": 9000 }), [1, 0, 0]),
        (json!({ "maxSearchBytes": 100 }), [0, 1, 1]),
        (json!({ "maxSearchMatches": 11 }), [0, 1, 1]),
    ] {
        let report =
            report(desk.write("c.jsonc", json!({ "budgets": budgets }).to_string()), "s.jsonl --config c.jsonc");
        let over =
            ["code-read", "other", "shell"].map(|class| &report["telemetry"]["byClass"][class]["overBudgetResults"]);
        assert_eq!(json!(over), json!(expected), "{budgets}");
    }
}

#[test]
fn growth_follows_branches_and_compactions() {
    let reply = |bytes| json!({ "role": "assistant", "content": [text_part(&"r".repeat(bytes))] });
    let report = report_on([
        user_message(&"u".repeat(1000)),
        reply(100),
        reply(10),
        json!({ "type": "compaction", "summary": "s".repeat(20), "firstKeptEntryId": "e2" }),
        reply(1),
        json!({ "type": "message", "parentId": "e0", "message": reply(5) }),
    ]);
    assert_eq!(report["contextGrowth"][0]["bytesByTurn"], json!([1100, 1110, 31, 1005]));
}

#[test]
fn the_summary_stays_short_and_holds_colour_only_when_asked() {
    let turn = |number: usize| {
        let (id, tool) =
            (format!("c{number}\x1b[2J"), ["read", "bash", "edit", "web_fetch", "x\x07", "ast_grep"][number % 6]);
        [call_message(&id, tool, json!({})), result_message(&id, tool, &token(&id))]
    };
    let desk = Desk::new();
    desk.write("s.jsonl", session_text((0..60).flat_map(turn)));

    let out = desk.run("report s.jsonl").ok().out;

    assert!(out.lines().count() <= 50 && out.contains("and 35 more"), "{out}");
    assert!(!out.contains(['\x1b', '\x07']));
    let coloured = desk.shell("CLICOLOR_FORCE=1 \"$0\" report s.jsonl").ok().out;
    assert!(coloured.contains("\x1b[1m") && !coloured.contains("\x1b[2J"));
    assert_eq!(desk.shell("NO_COLOR=1 CLICOLOR_FORCE=1 \"$0\" report s.jsonl").ok().out, out);
}

#[test]
fn a_call_that_only_the_command_can_read_still_says_what_its_result_is() {
    let call = call_message("c1", "bash", json!({ "command": "cat secrets/db_password" }));
    let session = session_text([with(call, "twice", json!(1)), result_message("c1", "bash", "tulipfields\n")]);
    let session = session.replace(r#""twice":1"#, r#""twice":1,"twice":2"#);

    let found = report(Desk::new().write("s.jsonl", session), "s.jsonl");

    assert_eq!((&found["tornLines"], &found["secrets"][0]["rule"]), (&json!(1), &json!("secret-file")));
}

#[test]
fn it_reads_all_that_scrub_cleans_also_where_no_session_is_left() {
    for path in [".claude/history.jsonl", ".codex/shell_snapshots/a.sh", ".local/share/opencode/tool-output/a"] {
        let desk = Desk::new();
        desk.write(path, json_lines([json!({ "display": "hi" }), json!({ "display": token(path) })]));

        let secret = &desk.run("report --fail-on-secret --json").alarmed().json()["secrets"][0];

        let facts = json!([secret["firstSeen"]["file"], secret["firstSeen"]["line"], secret["sessions"]]);
        assert_eq!(facts, json!([desk.path(path).canonicalize().unwrap(), 2, 0]));
        desk.run("scrub --write").ok();
        desk.run("report --fail-on-secret").ok();
    }
}

#[test]
fn it_reads_databases_and_overflow_files_and_counts_a_sessions_secret_once() {
    let (desk, overflow) = (every_agent(), "pi-bash-0123456789abcdef.log");
    let named = json!({ "role": "bashExecution", "command": "x", "fullOutputPath": desk.path(overflow) });
    desk.write(overflow, token("overflow")).write(".pi/agent/sessions/--x--/a.jsonl", session_text([named]));
    let sql = format!("CREATE TABLE threads AS SELECT '{}' AS title, 'password={}'", token("title"), password(CODEX));
    rusqlite::Connection::open(desk.path(".codex/state_5.sqlite")).unwrap().execute_batch(&sql).unwrap();

    assert!(desk.run("report").ok().out.contains("7 credentials to rotate, 5 sent to a provider"));
    assert!(desk.run(&format!("report {CODEX}")).ok().out.contains("1 credential to rotate"));
}

#[test]
fn an_empty_session_file_is_no_error() {
    let desk = Desk::new();
    desk.write("all/empty.jsonl", "").write("all/saved.jsonl", "\u{feff}\r\n");

    for command in ["report all/empty.jsonl --fail-on-secret", "report all", "scrub all --write"] {
        assert_eq!(desk.run(command).ok().err, "");
    }
}

#[test]
fn among_many_placeholders_the_value_of_each_is_still_found_bare() {
    let desk = Desk::new();
    let secrets: Vec<_> = (0..400).map(|number| password(&format!("many {number}"))).collect();
    let shown = desk.redact(secrets.iter().map(|secret| dotenv(secret)).collect::<String>()).out;
    desk.write("all/protected.jsonl", session_text([user_message(&shown)]));
    (0..9).for_each(|at| _ = desk.write(&format!("all/{at}.jsonl"), session_text([user_message(&secrets[at / 3])])));

    let found = report(&desk, "all");

    assert_eq!(
        json!([found["toRotate"], found["keptFromProvider"], found["secrets"][0]["sessions"]]),
        json!([3, 397, 3])
    );
}
