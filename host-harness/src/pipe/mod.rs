//! Runs the component for a JavaScript host in another process, whose own engine would interpret it.
//!
//! Each line is JSON, with values in the form of jco's bindings. The first line out is the component's description.
//! After that a call comes in, as `calls.rs` describes, and a line out gives its result. Needs for files, git,
//! randomness and the clock are met here, so a task comes back waiting only for what the agent alone can answer.

mod calls;
mod spelling;

use std::collections::HashMap;
use std::io::{BufRead, Write};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Value, from_value, to_value};
use wasmtime::component::types::{ComponentFunc, ComponentItem};
use wasmtime::component::{Component, ResourceAny};

use self::calls::Call;
use self::spelling::{Jco, Serde, respell};
use crate::runtime::Instance;
use crate::types::{Task, Waiting};
use crate::{Plugin, machine};

/// Answers calls until `input` ends. A trap or a time-out ends it with an error, since the instance is then lost.
pub fn serve(plugin: &Plugin, mut input: impl BufRead, mut output: impl Write) -> Result<()> {
    let signatures = signatures(plugin.component());
    let mut reply = |function: &ComponentFunc, result: Value| -> Result<()> {
        // Of `open` only the task comes back, since a pipe has one session.
        let result_type = match function.results().next().context("the function has no result")? {
            wasmtime::component::Type::Tuple(pair) => pair.types().last().context("the tuple is empty")?,
            other => other,
        };
        let result = respell::<Serde, Jco>(result, &result_type).context("the result is not of its type")?;
        output.write_all(format!("{result}\n").as_bytes())?;
        Ok(output.flush()?)
    };
    let signature = |name: &str| signatures.get(name).context("the component has no such function");
    reply(signature("describe")?, to_value(plugin.description())?)?;

    let mut callee = Callee { instance: plugin.instantiate()?, session: None };
    while let Some(Call { name, arguments, bytes }) = Call::read(&mut input)? {
        let function = signature(&name)?;
        let types = function.params().filter(|(name, _)| *name != "self");
        let arguments = arguments.into_iter().zip(types).map(|(value, (_, ty))| respell::<Jco, Serde>(value, &ty));
        let arguments = arguments.collect::<Option<Value>>().context("an argument is not of its type")?;
        reply(function, callee.call(&name, arguments, bytes)?)?;
    }
    Ok(())
}

/// By the function's own name, without its interface or resource.
fn signatures(component: &Component) -> HashMap<String, ComponentFunc> {
    let engine = component.engine();
    let mut signatures = HashMap::new();
    for (_, export) in component.component_type().exports(engine) {
        let ComponentItem::ComponentInstance(interface) = export.ty else { continue };
        for (name, export) in interface.exports(engine) {
            if let ComponentItem::ComponentFunc(function) = export.ty {
                signatures.insert(name.rsplit('.').next().unwrap_or(name).to_owned(), function);
            }
        }
    }
    signatures
}

struct Callee {
    instance: Instance,
    session: Option<ResourceAny>,
}

impl Callee {
    fn call(&mut self, name: &str, arguments: Value, input_bytes: usize) -> Result<Value> {
        let opened = &mut self.session;
        let outcome = self.instance.call(input_bytes, |exports, store| {
            let api = exports.context_gateway_plugin_gateway().session();
            let recovery = exports.context_gateway_plugin_recovery();
            if name == "open" {
                let (workplace, past) = from_value(arguments)?;
                let (session, task) = api.call_open(store, &workplace, &past)?;
                *opened = Some(session);
                return Ok(Outcome::Task(task));
            }
            let session = opened.ok_or_else(|| wasmtime::Error::msg("no session is open"))?;
            Ok(match name {
                "resume" => {
                    let (ticket, answer) = from_value(arguments)?;
                    Outcome::Task(api.call_resume(store, session, ticket, &answer)?)
                }
                "review-call" => {
                    let (call,) = from_value(arguments)?;
                    Outcome::Task(api.call_review_call(store, session, &call)?)
                }
                "redact-result" => {
                    let (result, has_handlers) = from_value(arguments)?;
                    Outcome::Task(api.call_redact_result(store, session, &result, has_handlers)?)
                }
                "end-call" => {
                    let (id,): (String,) = from_value(arguments)?;
                    Outcome::Task(api.call_end_call(store, session, &id)?)
                }
                "redact-record" => {
                    let (record, destination): (String, _) = from_value(arguments)?;
                    Outcome::Task(api.call_redact_record(store, session, &record, destination)?)
                }
                "redact-request" => {
                    let (payload, selected): (String, Option<_>) = from_value(arguments)?;
                    Outcome::Task(api.call_redact_request(store, session, &payload, selected.as_ref())?)
                }
                "redact-file" => {
                    let (path,): (String,) = from_value(arguments)?;
                    Outcome::Task(api.call_redact_file(store, session, &path)?)
                }
                "recall" => {
                    let (entries,): (Vec<String>,) = from_value(arguments)?;
                    Outcome::Task(api.call_recall(store, session, &entries)?)
                }
                "run-command" => {
                    let (line, problems): (String, Vec<String>) = from_value(arguments)?;
                    Outcome::Task(api.call_run_command(store, session, &line, &problems)?)
                }
                "lifecycle" => {
                    let (event,) = from_value(arguments)?;
                    Outcome::Task(api.call_lifecycle(store, session, &event)?)
                }
                "status" => Outcome::of(api.call_status(store, session)?)?,
                "complete-command" => {
                    let (typed,): (String,) = from_value(arguments)?;
                    Outcome::of(api.call_complete_command(store, session, &typed)?)?
                }
                "pieces" => {
                    let (value, subject): (String, _) = from_value(arguments)?;
                    Outcome::of(recovery.call_pieces(store, &value, subject)?)?
                }
                "remedies" => {
                    let (value, subject, failed): (String, _, Vec<u32>) = from_value(arguments)?;
                    Outcome::of(recovery.call_remedies(store, &value, subject, &failed)?)?
                }
                _ => return Err(wasmtime::Error::msg("no JavaScript host calls that function")),
            })
        })?;
        match outcome {
            Outcome::Task(task) => Ok(to_value(self.meet_machine_needs(task, input_bytes)?)?),
            Outcome::Value(value) => Ok(value),
        }
    }

    fn meet_machine_needs(&mut self, mut task: Task, input_bytes: usize) -> Result<Task> {
        let session = self.session.context("no session is open")?;
        while let Task::Waiting(Waiting { ticket, need }) = &task
            && !need.is_for_agent()
        {
            let answer = machine::answer(need);
            task = self.instance.call(input_bytes + answer.bytes(), |exports, store| {
                exports.context_gateway_plugin_gateway().session().call_resume(store, session, *ticket, &answer)
            })?;
        }
        Ok(task)
    }
}

enum Outcome {
    Task(Task),
    Value(Value),
}

impl Outcome {
    fn of(result: impl Serialize) -> serde_json::Result<Self> {
        to_value(result).map(Self::Value)
    }
}
