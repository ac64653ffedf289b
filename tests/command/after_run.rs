//! What `run` does once an agent behind the proxy has ended, and which of those agents' sessions count as in use. A
//! script takes the agent's place and waits, while the test writes its files.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::desk::{Desk, Ran};
use crate::stored::json_lines;
use crate::support::*;

const PROVIDER: &str = "http://localhost:1/v1";
const PROVIDERS: &str = ".cline/data/settings/providers.json";
const QWEN: &str = ".qwen/projects/shop/chats/own.jsonl";
const NONE: [&str; 0] = [];

/// Starts an agent that makes one request, and gives the path of the copy of its settings. A line of input ends it.
fn start(desk: &Desk, arguments: &str) -> (Child, PathBuf) {
    let script =
        r#"echo "$CLINE_PROVIDER_SETTINGS_PATH$QWEN_CODE_SYSTEM_SETTINGS_PATH"; echo "$OPENAI_BASE_URL"; read -r _"#;
    let variables = [("OPENAI_API_KEY", "made-up"), ("OPENAI_BASE_URL", PROVIDER)];
    let mut command = crate::run::command(desk, arguments, &variables, script);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let (copy, url) = (lines.next().unwrap(), lines.next().unwrap());
    let listed = read(Path::new(&copy))["providers"]["mine"]["settings"]["baseUrl"].take();

    // The proxy answers a request for a WebSocket itself.
    let (host, path) = listed.as_str().unwrap_or(&url).trim_start_matches("http://").split_once('/').unwrap();
    let mut stream = TcpStream::connect(host).unwrap();
    write!(stream, "GET /{path}/models HTTP/1.1\r\nhost: {host}\r\nupgrade: websocket\r\n\r\n").unwrap();
    stream.read_exact(&mut [0]).unwrap();
    (child, copy.into())
}

fn run(desk: &Desk, arguments: &str, work: impl FnOnce(&Path)) -> Ran {
    let (mut child, copy) = start(desk, arguments);
    work(&copy);
    writeln!(child.stdin.take().unwrap()).unwrap();
    Ran::from(child.wait_with_output().unwrap()).ok()
}

/// The agent does not end by itself.
fn run_until_stopped(desk: &Desk, arguments: &str, work: impl FnOnce(&Path)) -> Ran {
    let (mut child, copy) = start(desk, arguments);
    let _open_input = child.stdin.take();
    work(&copy);
    Ran::from(child.wait_with_output().unwrap())
}

/// A process that has this agent's name, and runs in `folder` until it is waited for.
fn running(desk: &Desk, agent: &str, folder: &str) -> Child {
    fs::create_dir_all(desk.path(folder)).unwrap();
    symlink(which::which("bash").unwrap(), desk.path(agent)).unwrap();
    let mut command = desk.program(desk.path(agent).to_str().unwrap());
    let mut child =
        command.current_dir(desk.path(folder)).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "echo").unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn cline_providers() -> Value {
    let mine = json!({ "settings": { "apiKey": "made-up", "baseUrl": PROVIDER }, "updatedAt": "once" });
    json!({ "lastUsedProvider": "mine", "providers": { "mine": mine, "cline": { "settings": { "auth": {} } } } })
}

/// Writes a session as of now, with the manifest of one that ran in `folder` and has ended, if that is given.
fn cline_session(desk: &Desk, home: &str, id: &str, folder: Option<&str>) {
    let text = json!([{ "type": "text", "text": github_token(id) }]);
    let messages = json!([{ "role": "user", "content": text, "ts": jiff::Timestamp::now().as_millisecond() + 1 }]);
    let session = json!({ "updated_at": "now", "agent": "lead", "sessionId": id, "messages": messages });
    desk.write_now(&format!("{home}/sessions/{id}/{id}.messages.json"), format!("{session:#}"));
    if let Some(folder) = folder {
        let (cwd, now) = (desk.path(folder), jiff::Timestamp::now().to_string());
        fs::create_dir_all(&cwd).unwrap();
        let manifest = json!({ "pid": i32::MAX, "cwd": cwd, "ended_at": now, "prompt": github_token(id) });
        desk.write_now(&format!("{home}/sessions/{id}/{id}.json"), manifest.to_string());
    }
}

fn qwen_session(folder: &Path, text: &str) -> String {
    let (message, now) = (json!({ "role": "user", "parts": [{ "text": text }] }), jiff::Timestamp::now().to_string());
    json_lines([json!({ "sessionId": "own", "cwd": folder, "timestamp": now, "type": "user", "message": message })])
}

#[test]
fn a_session_that_names_no_folder_is_in_use_while_its_agent_runs_anywhere() {
    let desk = Desk::new();
    let mut hub = running(&desk, "cline", "elsewhere");
    cline_session(&desk, ".cline/data", "live", None);
    cline_session(&desk, ".cline/data", "ended", Some("shop"));
    let out = desk.run("scrub --write").alarmed().out;
    hub.wait().unwrap();
    assert!(out.contains("in use") && desk.holders(&github_token("live")).len() == 1, "{out}");
    assert_eq!(desk.holders(&github_token("ended")), NONE);
}

#[test]
fn a_session_that_may_be_in_use_is_left_with_a_warning_also_if_it_names_its_folder_by_a_link() {
    let desk = Desk::new();
    let mut other = running(&desk, "qwen", "shop");
    symlink(desk.path("shop"), desk.path("link")).unwrap();
    let ran = run(&desk, "qwen", |_| _ = desk.write_now(QWEN, qwen_session(&desk.path("link"), &github_token("a"))));
    other.wait().unwrap();
    assert!(ran.err.contains("another Qwen Code may be writing to it"), "{}", ran.err);
    assert_eq!(desk.holders(&github_token("a")), [QWEN]);
}

#[test]
fn clines_own_session_and_rows_are_cleaned_in_the_home_that_a_flag_names() {
    let desk = Desk::new();
    desk.write_now("moved/data/settings/providers.json", cline_providers().to_string());
    let ran = run(&desk, &format!("cline --config {}", desk.path("moved").display()), |_| {
        cline_session(&desk, "moved/data", "own", Some("shop"));
        cline_session(&desk, "moved/data", "unprotected", Some("elsewhere"));
        let database =
            Connection::open(desk.write_now("moved/data/db/sessions.db", "").path("moved/data/db/sessions.db"));
        let rows = format!(
            "CREATE TABLE sessions (session_id, prompt); INSERT INTO sessions VALUES ('own', '{}')",
            github_token("own")
        );
        database.unwrap().execute_batch(&rows).unwrap();
    });
    assert_eq!(desk.holders(&github_token("own")), NONE, "{}", ran.err);
    assert_eq!(desk.holders(&github_token("unprotected")).len(), 2);
}

#[test]
fn a_clean_session_still_has_its_side_files_and_subagents_cleaned_and_no_others() {
    let (desk, secret) = (Desk::new(), github_token("side"));
    let (named, others) = (".qwen/tmp/shop/shell_1.output", [".qwen/debug/other.txt", ".qwen/tmp/shop/shell_2.output"]);
    let ran = run(&desk, "qwen", |_| {
        let shop = desk.path("shop");
        desk.write_now(QWEN, qwen_session(&shop, &format!("Saved to {}", desk.path(named).display())));
        desk.write_now(".qwen/projects/shop/subagents/own/agent-1.jsonl", qwen_session(&shop, &secret));
        for path in [named, ".qwen/debug/own.txt"].iter().chain(&others) {
            desk.write_now(path, &secret);
        }
    });
    assert_eq!(desk.holders(&secret), others, "{}", ran.err);
}

#[test]
fn a_provider_that_is_set_up_in_cline_is_kept_and_stops_it() {
    let desk = Desk::new();
    desk.write_now(PROVIDERS, cline_providers().to_string());
    let add = |settings: &mut Value| {
        settings["providers"]["mine"]["settings"]["apiKey"] = json!("renewed");
        settings["providers"]["anthropic"] = json!({ "settings": { "apiKey": "new" } });
    };
    let ran = run_until_stopped(&desk, "cline", |copy| {
        cline_session(&desk, ".cline/data", "own", Some("shop"));
        let mut settings = read(copy);
        add(&mut settings);
        fs::write(copy, settings.to_string()).unwrap();
    });
    let mut expected = cline_providers();
    add(&mut expected);
    assert_eq!(read(&desk.path(PROVIDERS)), expected);
    ran.fails_with(&["Cline was stopped", "(anthropic)"]);
    assert_eq!(desk.holders(&github_token("own")), NONE);
}

#[test]
fn a_log_stays_raw_if_the_settings_no_longer_show_where_requests_went() {
    let desk = Desk::new();
    let ran = run(&desk, "qwen", |_| {
        desk.write_now(".qwen/settings.json", "{");
        desk.write_now(QWEN, qwen_session(&desk.path("shop"), &github_token("a")));
    });
    assert!(ran.err.contains("not protected"), "{}", ran.err);
    assert_eq!(desk.holders(&github_token("a")), [QWEN]);
}

#[test]
fn a_time_stamp_in_the_copy_changes_nothing() {
    let desk = Desk::new();
    desk.write_now(PROVIDERS, cline_providers().to_string());
    let stamp = |copy: &Path| fs::write(copy, read(copy).to_string().replace("once", "again")).unwrap();
    assert_eq!((run(&desk, "cline", stamp).err, desk.read(PROVIDERS)), (String::new(), cline_providers().to_string()));
}

#[test]
fn a_provider_that_is_set_up_in_qwens_own_settings_stops_it() {
    for (settings, name) in [
        (json!({ "modelProviders": { "openai": [{ "id": "a", "baseUrl": PROVIDER }] } }), "(openai)"),
        (json!({ "security": { "auth": { "baseUrl": PROVIDER } } }), "(security.auth.baseUrl)"),
    ] {
        let desk = Desk::new();
        let save = |_: &Path| _ = desk.write_now(".qwen/settings.json", settings.to_string());
        run_until_stopped(&desk, "qwen", save).fails_with(&["Qwen Code was stopped", name]);
    }
}

#[test]
fn a_broken_settings_file_hides_no_provider_in_another() {
    let desk = Desk::new();
    let save = |_: &Path| {
        desk.write_now("shop/.qwen/settings.json", "{");
        desk.write_now(".qwen/settings.json", json!({ "modelProviders": { "openai": [{ "id": "a" }] } }).to_string());
    };
    run_until_stopped(&desk, "qwen", save).fails_with(&["Qwen Code was stopped"]);
}

#[test]
fn an_edit_that_the_copy_overrides_stops_nothing() {
    let desk = Desk::new();
    let listing = |url: &str| json!({ "modelProviders": { "openai": [{ "id": "a", "baseUrl": url }] } }).to_string();
    desk.write_now(".qwen/settings.json", listing(PROVIDER));
    assert_eq!(
        run(&desk, "qwen", |_| _ = desk.write_now(".qwen/settings.json", listing("http://localhost:2"))).err,
        ""
    );
}

#[test]
fn a_login_that_cannot_be_protected_is_named_when_it_stops_the_agent() {
    let desk = Desk::new();
    desk.write_now(PROVIDERS, cline_providers().to_string());
    let log_in = |copy: &Path| {
        let mut settings = read(copy);
        settings["providers"]["bedrock"] = json!({ "settings": {} });
        settings["lastUsedProvider"] = json!("bedrock");
        fs::write(copy, settings.to_string()).unwrap();
    };
    run_until_stopped(&desk, "cline", log_in).fails_with(&["cannot be started again", "bedrock"]);
}
