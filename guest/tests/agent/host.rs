//! An agent that reports its events to the plugin.

use std::ops::{Deref, DerefMut};

use context_gateway_guest::dialogue::{Notice, Reply};
use context_gateway_guest::firewall::Destination;
use context_gateway_guest::flow::{Conclusion, Decision, Gateway, Past, Surroundings, Task};
use context_gateway_guest::tool::{Caller, Outcome, Part, ToolCall, ToolResult};
use context_gateway_json_edit::{Edit, apply};
use serde_json::{Value, json};

pub use crate::machine::PROJECT;
use crate::machine::{HOME, Machine};

pub struct Host {
    pub gateway: Gateway,
    agent: &'static str,
    machine: Machine,
    /// Messages as Pi stores them.
    pub log: Vec<Value>,
    notices: Vec<Notice>,
    calls: u32,
}

impl Deref for Host {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.machine
    }
}

impl DerefMut for Host {
    fn deref_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }
}

pub fn edited(value: &Value, edits: &[Edit]) -> Value {
    serde_json::from_str(&apply(&value.to_string(), edits).unwrap()).unwrap()
}

pub fn placeholders(text: &str) -> Vec<String> {
    context_gateway_scanner::placeholder::find(text.as_bytes()).map(|found| text[found.span].to_owned()).collect()
}

pub fn model_call(id: &str, tool: &str, input: &Value) -> ToolCall {
    ToolCall { id: id.into(), tool_name: tool.into(), input: input.to_string(), caller: Caller::Model, directory: None }
}

fn open(agent: &str, log: &[Value], is_live: bool) -> (Gateway, Task) {
    let [agent, directory, home] = [agent, PROJECT, HOME].map(String::from);
    let past = Past { entries: log.iter().map(Value::to_string).collect(), ..Past::default() };
    Gateway::open(Surroundings { agent, directory, home, is_live, ..Surroundings::default() }, past)
}

fn edits(conclusion: Conclusion) -> Vec<Edit> {
    let Decision::Proceed(edits) = conclusion.decision else { panic!("{conclusion:?}") };
    edits
}

impl Host {
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::of_agent("pi", files)
    }

    pub fn of_agent(agent: &'static str, files: &[(&str, &str)]) -> Self {
        Self::open(agent, files, true)
    }

    /// A tool that reads stored sessions.
    pub fn of_stored_sessions() -> Self {
        Self::open("pi", &[], false)
    }

    fn open(agent: &'static str, files: &[(&str, &str)], is_live: bool) -> Self {
        let disk = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect();
        let (gateway, task) = open(agent, &[], is_live);
        let machine = Machine { disk, ..Machine::default() };
        let mut host = Self { gateway, agent, machine, log: Vec::new(), notices: Vec::new(), calls: 0 };
        host.finish(task);
        host
    }

    pub fn restart(&mut self) {
        let task;
        (self.gateway, task) = open(self.agent, &self.log, true);
        self.finish(task);
    }

    /// Reports an event, and meets its needs.
    pub fn report(&mut self, event: impl FnOnce(&mut Gateway) -> Task) -> Conclusion {
        let task = event(&mut self.gateway);
        self.finish(task)
    }

    pub fn finish(&mut self, mut task: Task) -> Conclusion {
        loop {
            match task {
                Task::Waiting(waiting) => task = self.gateway.resume(waiting.ticket, self.machine.answer(waiting.need)),
                Task::Done(mut conclusion) => {
                    self.notices.append(&mut conclusion.notices);
                    return conclusion;
                }
            }
        }
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    pub fn put(&mut self, path: &str, text: &str) {
        self.disk.insert(path.into(), text.into());
    }

    pub fn file(&self, path: &str) -> String {
        String::from_utf8_lossy(self.disk.get(path).map_or(&[], Vec::as_slice)).into_owned()
    }

    /// The input that the tool would get, or why it gets none.
    pub fn call(&mut self, tool: &str, input: Value) -> Result<Value, String> {
        self.calls += 1;
        let call = model_call(&format!("c{}", self.calls), tool, &input);
        self.log.push(json!({ "role": "assistant", "content": [{ "type": "toolCall", "id": call.id, "name": tool, "arguments": input }] }));
        match self.report(|gateway| gateway.review_call(call)) {
            Conclusion { decision: Decision::Refuse(reason), .. } => Err(reason),
            conclusion => Ok(edited(&input, &edits(conclusion))),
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
        let edits = edits(self.report(|gateway| gateway.redact_result(result, false)));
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
        edited(payload, &edits(self.report(|gateway| gateway.redact_request(payload.to_string(), None))))
    }

    pub fn record(&mut self, record: &Value, destination: Destination) -> Value {
        edited(record, &edits(self.report(|gateway| gateway.redact_record(record.to_string(), destination))))
    }

    /// What is stored for a message or an entry.
    pub fn store(&mut self, record: &Value) -> Value {
        self.record(record, Destination::SessionLog)
    }

    pub fn command(&mut self, arguments: &str) -> Reply {
        match self.report(|gateway| gateway.run_command(arguments.to_owned(), Vec::new())).decision {
            Decision::Reply(reply) => reply,
            other => panic!("{other:?}"),
        }
    }
}
