//! A small live host for the tests, with a project and a home folder on disk.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use context_gateway::types::{Choice, Mode, Model, Past, Question, Snapshot, ToolCall, Workplace};
use context_gateway::{CallContext, CheckedResult, HookChain, Permission, Plugin, RuntimeOptions, Session, ToolResult};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::result_message;

pub static WASM: LazyLock<Vec<u8>> = LazyLock::new(|| match std::env::var_os("CONTEXT_GATEWAY_PLUGIN") {
    Some(path) => fs::read(path).unwrap(),
    None => Plugin::EMBEDDED.to_vec(),
});

pub static PLUGIN: LazyLock<Plugin> = LazyLock::new(|| Plugin::load(&WASM, options()).unwrap());

pub fn options() -> RuntimeOptions {
    RuntimeOptions {
        cache_folder: Some(concat!(env!("CARGO_TARGET_TMPDIR"), "/compiled").into()),
        ..Default::default()
    }
}

pub fn key() -> String {
    crate::support::random("key", 32).bytes().map(|byte| format!("{byte:02x}")).collect()
}

pub fn call(id: &str, tool: &str, input: Value) -> ToolCall {
    ToolCall::new(id, tool, input.to_string())
}

pub fn result(message: &Value) -> ToolResult {
    ToolResult::from_json(message.to_string()).unwrap()
}

pub fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// A project on disk, inside a home folder of its own. Every one has the same key.
#[derive(Clone)]
pub struct Project {
    home: Arc<TempDir>,
}

impl Project {
    pub fn new() -> Self {
        let project = Self { home: TempDir::new().unwrap().into() };
        fs::create_dir(project.path("")).unwrap();
        project.with_user_file("key", key())
    }

    pub fn with_file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn with_user_file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(self.user_file(name).to_str().unwrap(), contents);
        self
    }

    pub fn with_config(self, config: impl ToString) -> Self {
        self.with_user_file("config.jsonc", config.to_string())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home().join("project").join(name)
    }

    pub fn user_file(&self, name: &str) -> PathBuf {
        self.home().join(".config/context-gateway").join(name)
    }

    pub fn store(&self) -> PathBuf {
        self.home().join(".local/state/context-gateway/store")
    }

    /// What a command line prints here. It must succeed.
    #[track_caller]
    pub fn sh(&self, line: &str) -> String {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.path("")).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        for role in ["AUTHOR", "COMMITTER"] {
            shell.env(format!("GIT_{role}_NAME"), "Dev").env(format!("GIT_{role}_EMAIL"), "dev@shop.test");
        }
        let output = shell.env("HOME", self.home()).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn workplace(&self) -> Workplace {
        let home = self.home().display().to_string();
        Workplace { home, environment: vec![], ..Workplace::here("pi", &self.home().join("project")).unwrap() }
    }

    pub fn open(&self) -> Host {
        self.open_with(&PLUGIN)
    }

    pub fn open_with(&self, plugin: &Plugin) -> Host {
        self.host(Session::open(plugin, self.workplace(), Past::default()).unwrap())
    }

    /// Opens a session whose log holds `text`.
    pub fn resume(&self, text: &str) -> Host {
        let past = Past { entries: vec![result_message("c0", "read", text).to_string()], ..Past::default() };
        self.host(Session::open(&PLUGIN, self.workplace(), past).unwrap())
    }

    pub fn host(&self, session: Session) -> Host {
        Host { session, chain: HookChain::default(), user: User::default(), project: self.clone() }
    }

    fn home(&self) -> PathBuf {
        self.home.path().canonicalize().unwrap()
    }
}

/// Always gives the same answer, which by default is none.
#[derive(Default)]
pub struct User {
    pub choice: Option<Choice>,
    pub asked: Vec<Question>,
}

impl CallContext for User {
    fn ask(&mut self, question: &Question) -> Option<Choice> {
        self.asked.push(question.clone());
        self.choice
    }
}

pub struct Host {
    pub session: Session,
    pub chain: HookChain,
    pub user: User,
    pub project: Project,
}

impl Host {
    pub fn new() -> Self {
        Project::new().open()
    }

    pub fn with_config(config: impl ToString) -> Self {
        Project::new().with_config(config).open()
    }

    pub fn call(&mut self, id: &str, tool: &str, input: Value) -> Permission {
        self.chain.tool_call(&mut self.session, &call(id, tool, input), &mut self.user)
    }

    /// Sends a result whose call may or may not be in flight.
    pub fn deliver(&mut self, message: &Value) -> CheckedResult {
        self.chain.tool_result(&mut self.session, &result(message))
    }

    /// Sends a call and then its result.
    pub fn run(&mut self, input: Value, message: &Value) -> CheckedResult {
        let result = result(message);
        self.call(result.call_id(), result.tool_name(), input);
        self.chain.tool_result(&mut self.session, &result)
    }

    /// Has the model run a command line. Gives what it is told beside the output, or why the call was refused.
    #[track_caller]
    pub fn shell(&mut self, command: &str) -> Result<String, String> {
        let output = match self.call("sh", "bash", json!({ "command": command })) {
            Permission::Run(input) => self.project.sh(parse(&input)["command"].as_str().unwrap()),
            Permission::Refuse(reason) => return Err(reason),
        };
        Ok(self.deliver(&result_message("sh", "bash", &output)).for_model.unwrap_or_default())
    }

    /// What is stored for `message`.
    pub fn stored(&mut self, message: &Value) -> Value {
        parse(self.run(json!({}), message).result.json())
    }

    /// What the model is shown when it reads `text`.
    pub fn read(&mut self, text: &str) -> String {
        self.run(json!({}), &result_message("read-1", "read", text)).result.text()
    }

    pub fn message(&mut self, message: &Value) -> Value {
        parse(&self.chain.message(&mut self.session, &message.to_string()).unwrap().json)
    }

    pub fn request(&mut self, payload: &Value) -> Value {
        self.request_to(None, payload)
    }

    pub fn request_to(&mut self, model: Option<(&str, &str)>, payload: &Value) -> Value {
        let model = model.map(|(provider, id)| Model { provider: provider.into(), id: id.into() });
        parse(&self.chain.request(&mut self.session, &payload.to_string(), model.as_ref()).unwrap().json)
    }

    /// What the provider gets for a prompt.
    pub fn prompt(&mut self, text: &str) -> String {
        let sent = self.request(&json!({ "messages": [{ "role": "user", "content": text }] }));
        sent["messages"][0]["content"].as_str().unwrap().to_owned()
    }

    /// Whether the user's command changes the mode.
    pub fn switch_to(&mut self, mode: Mode) -> bool {
        let reply = self.session.run_command(if mode == Mode::Off { "mode off" } else { "mode observe" }).unwrap();
        assert_eq!(self.session.status().unwrap().mode == mode, !reply.is_error, "{}", reply.text);
        !reply.is_error
    }

    pub fn telemetry(&mut self) -> Snapshot {
        self.session.telemetry().unwrap()
    }
}
