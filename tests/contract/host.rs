//! A small host for the tests.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use context_gateway::types::{
    Answer, Choice, ConfigLayer, ConfigSource, LabelledChoice, Location, Model, Question, Settings, Snapshot,
    TargetFile, ToolCall, Workplace,
};
use context_gateway::{
    CallContext, CheckedResult, Home, HookChain, Permission, Plugin, Response, RuntimeOptions, Session, ToolResult,
    files,
};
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

pub fn layer(source: ConfigSource, text: impl ToString) -> ConfigLayer {
    ConfigLayer { source, name: "config.jsonc".into(), contents: text.to_string().into_bytes() }
}

pub fn settings(config: impl ToString) -> Settings {
    Settings { key: key().into_bytes(), config: vec![layer(ConfigSource::User, config)], environment: vec![] }
}

pub fn call(id: &str, tool: &str, input: Value) -> ToolCall {
    ToolCall { id: id.into(), tool_name: tool.into(), input: input.to_string() }
}

pub fn result(message: &Value) -> ToolResult {
    ToolResult::from_json(message.to_string()).unwrap()
}

pub fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// A project on disk, inside a home folder of its own.
pub struct Project {
    home: TempDir,
}

impl Project {
    pub fn with<const N: usize>(files: [(&str, String); N]) -> Self {
        let project = Self { home: TempDir::new().unwrap() };
        fs::create_dir(project.path("")).unwrap();
        for (name, text) in files {
            fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
            fs::write(project.path(name), text).unwrap();
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().canonicalize().unwrap().join("project").join(name)
    }

    pub fn home(&self) -> Home {
        Home { config_folder: self.home.path().join("config"), cache_folder: self.home.path().join("cache") }
    }

    /// Puts `host` to work in it.
    pub fn enter(&self, mut host: Host) -> Host {
        let home = self.home.path().display().to_string();
        host.session.enter(Workplace { home, ..files::workplace("pi", &self.path("")).unwrap() }).unwrap();
        host.desk.disk = Some((self.path(""), self.home()));
        host
    }
}

/// One file, or a [`Project`], and a user who always gives the same answer.
#[derive(Default)]
pub struct Desk {
    pub file: String,
    pub disk: Option<(PathBuf, Home)>,
    pub answer: Option<Answer>,
    pub choice: Option<Choice>,
    pub opened: Vec<String>,
    pub asked: Vec<Question>,
    pub offered: Vec<Choice>,
}

impl CallContext for Desk {
    fn read_file(&mut self, path: &str) -> TargetFile {
        self.opened.push(path.into());
        match &self.disk {
            Some((folder, _)) => files::target(&PLUGIN, &folder.join(path)),
            None => TargetFile::Contents(self.file.clone().into_bytes()),
        }
    }

    fn confirm(&mut self, question: &Question) -> Answer {
        self.asked.push(question.clone());
        self.answer.unwrap_or(Answer::Unanswered)
    }

    fn locate_file(&mut self, path: &str) -> Option<Location> {
        files::locate(&self.disk.as_ref()?.0.join(path))
    }

    fn choose(&mut self, question: &Question, choices: &[LabelledChoice]) -> Response {
        self.offered = choices.iter().map(|offer| offer.choice).collect();
        let answer = self.confirm(question);
        self.choice.map_or(Response::Answered(answer), Response::Chose)
    }

    fn sync_grants(&mut self, session: &mut Session) {
        if let Some((_, home)) = &self.disk {
            home.sync_grants(session).unwrap();
        }
    }
}

pub struct Host {
    pub session: Session,
    pub chain: HookChain,
    pub desk: Desk,
}

impl Host {
    pub fn new() -> Self {
        Self::with_config("{}")
    }

    pub fn with_config(config: impl ToString) -> Self {
        Self::open(&PLUGIN, settings(config))
    }

    pub fn open(plugin: &Plugin, settings: Settings) -> Self {
        Self { session: Session::open(plugin, settings).unwrap(), chain: HookChain::default(), desk: Desk::default() }
    }

    pub fn call(&mut self, id: &str, tool: &str, input: Value) -> Permission {
        self.chain.tool_call(&mut self.session, &call(id, tool, input), &mut self.desk)
    }

    /// Sends a result whose call may or may not be in flight.
    pub fn deliver(&mut self, message: &Value) -> CheckedResult {
        self.chain.tool_result(&mut self.session, "{}", &result(message))
    }

    /// Sends a call and then its result.
    pub fn run(&mut self, input: Value, message: &Value) -> CheckedResult {
        let result = result(message);
        self.call(result.call_id(), result.tool_name(), input.clone());
        self.chain.tool_result(&mut self.session, &input.to_string(), &result)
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

    pub fn telemetry(&mut self) -> Snapshot {
        self.session.telemetry().unwrap()
    }
}
