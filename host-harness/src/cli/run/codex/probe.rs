//! Asks Codex itself for its settings and hooks, over the JSON lines of `codex app-server`.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};

use crate::agents::ask::PATIENCE;
use crate::run::proxy::Workspace;

/// This request may fail offline, where Codex itself still starts.
const OPTIONAL_QUESTION: &str = "account/read";

/// What Codex says of its own settings.
pub struct ReportedSettings {
    pub version: String,
    pub home: PathBuf,
    /// The settings in force, with no profile, as far as this version of Codex understands them.
    pub config: Value,
    /// The config's layers, highest precedence first.
    pub layers: Vec<Value>,
    pub hooks: Vec<Value>,
    /// The settings that an administrator enforces.
    pub requirements: Value,
    /// The workspace of a ChatGPT login, if Codex could look it up.
    pub workspace: Option<Workspace>,
}

pub fn ask(codex: &mut Command, directory: &Path) -> Result<ReportedSettings> {
    let questions = [
        ("initialize", json!({ "clientInfo": { "name": "context-gateway", "version": env!("CARGO_PKG_VERSION") } })),
        ("config/read", json!({ "includeLayers": true, "cwd": directory })),
        ("hooks/list", json!({ "cwds": [directory] })),
        ("configRequirements/read", Value::Null),
        (OPTIONAL_QUESTION, json!({})),
    ];
    let mut errors = tempfile::tempfile()?;
    codex.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?);
    let mut server = codex.spawn().with_context(|| format!("cannot start {}", codex.get_program().display()))?;
    let answers = converse(&mut server, &questions);
    // By now it has ended, unless it is stuck.
    let _ = server.kill();
    server.wait()?;

    let [start, mut config, mut hooks, mut requirements, account] = answers.map_err(|cause| {
        let mut printed = String::new();
        let _ = errors.rewind().and_then(|()| errors.read_to_string(&mut printed));
        let own_words =
            printed.rfind("Error:").map(|at| printed[at..].split_whitespace().collect::<Vec<_>>().join(" "));
        anyhow!("Codex did not tell its settings: {}", own_words.unwrap_or_else(|| cause.to_string()))
    })?;
    let list = |value: &mut Value| serde_json::from_value(value.take()).unwrap_or_default();
    Ok(ReportedSettings {
        version: start["userAgent"].as_str().and_then(|agent| agent.split(['/', ' ']).nth(1)).unwrap_or("").to_owned(),
        home: start["codexHome"].as_str().context("Codex did not name its home folder: update it")?.into(),
        layers: list(&mut config["layers"]),
        config: config["config"].take(),
        hooks: hooks.pointer_mut("/data/0/hooks").map(list).unwrap_or_default(),
        requirements: requirements["requirements"].take(),
        workspace: serde_json::from_value(account["workspaceRouting"].clone()).ok(),
    })
}

fn converse<const N: usize>(server: &mut Child, questions: &[(&str, Value); N]) -> Result<[Value; N]> {
    let output = BufReader::new(server.stdout.take().expect("it is piped"));
    let (sender, messages) = mpsc::channel::<Value>();
    thread::spawn(move || {
        let mut lines = output.lines().map_while(Result::ok);
        lines.try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap_or_default()))
    });

    let deadline = Instant::now() + PATIENCE;
    let next_message = || messages.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();

    let mut input = server.stdin.take().expect("it is piped");
    for (id, (method, params)) in questions.iter().enumerate() {
        input.write_all(format!("{}\n", json!({ "id": id, "method": method, "params": params })).as_bytes())?;
    }
    let mut answers = [const { Value::Null }; N];
    while answers.iter().any(Value::is_null) {
        let mut message = next_message().context("`codex app-server` gave no answer")?;
        let Some(id) = message["id"].as_u64().filter(|&id| id < N as u64 && message["method"].is_null()) else {
            continue;
        };
        answers[id as usize] = match message["result"].take() {
            result @ Value::Object(_) => result,
            _ if questions[id as usize].0 == OPTIONAL_QUESTION => json!({}),
            _ => bail!("{}", message["error"]["message"].as_str().unwrap_or("`codex app-server` gave an empty answer")),
        };
    }
    // The server exits when its input is closed.
    drop(input);
    while next_message().is_some() {}
    Ok(answers)
}
