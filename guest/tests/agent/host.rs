use std::collections::BTreeMap;

use context_gateway_guest::config::{Layer, Source};
use context_gateway_guest::dialogue::{HostFacts, Reply};
use context_gateway_guest::firewall::{Destination, Entry};
use context_gateway_guest::restore::{Answer, Choice, Evidence, Location, TargetFile, Tracking};
use context_gateway_guest::tool::{Decision, Outcome, Part, ToolCall, ToolResult};
use context_gateway_guest::workplace::Workplace;
use context_gateway_guest::{Session, Settings};
use context_gateway_json_edit::{Edit, apply};
use serde_json::{Value, json};

pub const PROJECT: &str = "/home/ann/shop";

pub struct Host {
    pub session: Session,
    /// By path from the project, or absolute.
    pub disk: BTreeMap<String, Vec<u8>>,
    pub links: BTreeMap<String, String>,
    pub tracking: Tracking,
    pub config: String,
    pub grants: String,
    /// Nobody is there if there is none.
    pub choice: Option<Choice>,
    pub questions: Vec<(String, Vec<&'static str>)>,
    /// Messages as Pi stores them.
    pub log: Vec<Value>,
    calls: u32,
}

pub fn edited(value: &Value, edits: &[Edit]) -> Value {
    serde_json::from_str(&apply(&value.to_string(), edits).unwrap()).unwrap()
}

pub fn placeholders(text: &str) -> Vec<String> {
    context_gateway_scanner::placeholder::find(text.as_bytes()).map(|found| text[found.span].to_owned()).collect()
}

fn user_config(text: &str) -> Layer {
    Layer { source: Source::User, name: "config.jsonc".into(), contents: text.into() }
}

fn open(config: &str) -> Session {
    Session::open(&Settings { key: vec![b'0'; 64], config: vec![user_config(config)], environment: vec![] }).unwrap()
}

impl Host {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let mut host = Self {
            session: open(""),
            disk: files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect(),
            links: BTreeMap::new(),
            tracking: Tracking::Ignored,
            config: String::new(),
            grants: String::new(),
            choice: None,
            questions: Vec::new(),
            log: Vec::new(),
            calls: 0,
        };
        host.restart();
        host
    }

    pub fn restart(&mut self) {
        self.session = open(&self.config);
        let [directory, project, home, agent] = [PROJECT, PROJECT, "/home/ann", "pi"].map(String::from);
        self.session.enter(Workplace { agent, directory, project, home, is_live: true, offers_choices: true });
        self.session.firewall.recall(&json!(self.log).to_string());
        for message in &self.log {
            self.session.firewall.redact_record(&message.to_string(), Destination::Provider).unwrap();
        }
        self.supply_files();
    }

    fn supply_files(&mut self) {
        while let wanted @ [_, ..] = self.session.firewall.wanted_files().as_slice() {
            for file in wanted {
                let path =
                    file.path.strip_prefix(PROJECT).map_or(file.path.as_str(), |path| path.trim_start_matches('/'));
                let folder = if path.is_empty() { String::new() } else { format!("{path}/") };
                let inside =
                    self.disk.keys().filter_map(|name| name.strip_prefix(&folder)?.split_inclusive('/').next());
                let names: Vec<String> = inside.filter(|name| *name != "/").map(String::from).collect();
                let entry = self.disk.get(path).map_or(Entry::Folder(names), |bytes| Entry::File(bytes.clone()));
                self.session.firewall.learn_file(&file.path, &entry);
            }
        }
    }

    pub fn put(&mut self, path: &str, text: &str) {
        self.disk.insert(path.into(), text.into());
    }

    pub fn file(&self, path: &str) -> String {
        String::from_utf8_lossy(self.disk.get(path).map_or(&[], Vec::as_slice)).into_owned()
    }

    fn sync_grants(&mut self) {
        if let Some(text) = self.session.restorer.grants.sync(self.grants.as_bytes()) {
            self.grants = text;
        }
    }

    /// The input that the tool would get, or why it gets none.
    pub fn call(&mut self, tool: &str, input: Value) -> Result<Value, String> {
        self.calls += 1;
        let call = ToolCall { id: format!("c{}", self.calls), tool_name: tool.into(), input: input.to_string() };
        self.log.push(json!({ "role": "assistant", "content": [{ "type": "toolCall", "id": call.id, "name": tool, "arguments": input }] }));
        self.session.begin_call(&call);
        let mut evidence = Evidence::default();
        loop {
            self.sync_grants();
            match self.session.review_call(&call, evidence.clone()) {
                Decision::Run(edits) => return Ok(edited(&input, &edits)),
                Decision::Refuse(reason) => return Err(reason),
                Decision::ReadFile(path) => {
                    let path = self.links.get(&path).cloned().unwrap_or(path);
                    evidence.file = Some(TargetFile::Contents(self.disk.get(&path).cloned().unwrap_or_default()));
                    let path = self.session.firewall.workplace.absolute(&path);
                    self.session.restorer.locate_file(&call.id, Location { path, tracking: self.tracking });
                }
                Decision::Confirm(question) => {
                    let labels = self.session.restorer.choices(&call.id).iter().map(|choice| choice.label).collect();
                    self.questions.push((question.message, labels));
                    self.choice.inspect(|choice| self.session.restorer.choose(&call.id, *choice));
                    evidence.answer = Some(self.choice.map_or(Answer::Unanswered, |_| Answer::Confirmed));
                }
            }
        }
    }

    /// What the model is shown of the last call's result.
    pub fn result(&mut self, text: &str) -> String {
        let call_id = format!("c{}", self.calls);
        let result = ToolResult {
            call_id: call_id.clone(),
            tool_name: "tool".into(),
            content: vec![Part::Text(text.into())],
            details: None,
            structured_content: None,
            outcome: Outcome::Succeeded,
        };
        self.supply_files();
        let edits = self.session.firewall.redact_result(&result).unwrap().edits;
        self.session.end_call(&call_id);
        self.log.push(edited(
            &json!({ "role": "toolResult", "toolCallId": call_id, "content": [{ "type": "text", "text": text }] }),
            &edits,
        ));
        self.log.last().unwrap()["content"][0]["text"].as_str().unwrap().to_owned()
    }

    pub fn read(&mut self, path: &str) -> String {
        self.call("read", json!({ "path": path })).unwrap();
        self.result(&self.file(path))
    }

    /// The first placeholder in a file.
    pub fn placeholder_in(&mut self, path: &str) -> String {
        let shown = self.read(path);
        placeholders(&shown).first().expect(&shown).clone()
    }

    pub fn prints(&mut self, command: &str, output: &str) -> String {
        self.bash(command).unwrap();
        self.result(output)
    }

    /// The command that would run.
    pub fn bash(&mut self, command: &str) -> Result<String, String> {
        Ok(self.call("bash", json!({ "command": command }))?["command"].as_str().unwrap().to_owned())
    }

    pub fn write(&mut self, path: &str, content: &str) -> Result<(), String> {
        let input = self.call("write", json!({ "path": path, "content": content }))?;
        self.put(path, input["content"].as_str().unwrap());
        Ok(())
    }

    pub fn edit(&mut self, path: &str, old: &str, new: &str) -> Result<(), String> {
        let input = self.call("edit", json!({ "path": path, "edits": [{ "oldText": old, "newText": new }] }))?;
        let [old, new] = ["oldText", "newText"].map(|key| input["edits"][0][key].as_str().unwrap());
        assert!(self.file(path).contains(old));
        self.put(path, &self.file(path).replacen(old, new, 1));
        Ok(())
    }

    pub fn request(&mut self, payload: &Value) -> Value {
        edited(payload, &self.session.firewall.redact_request(&payload.to_string()).unwrap().edits)
    }

    pub fn command(&mut self, arguments: &str) -> Reply {
        let facts = HostFacts {
            agent_version: "1".into(),
            user_config: user_config(&self.config),
            key_path: None,
            problems: vec![],
        };
        self.sync_grants();
        let reply = self.session.run_command(arguments, &facts);
        self.sync_grants();
        reply
    }
}
