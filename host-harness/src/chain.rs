//! Sends an agent's events to the plugin, with the agent's own handlers, and withholds what cannot be checked.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use context_gateway_json_edit::{self as json_edit, Edit};
use serde_json::json;

use crate::bindings::apply;
use crate::recovery::{Subject, check_or_withhold, withhold};
use crate::types::{
    Answer, Destination, Finding, InputError, Model, Need, Observation, Outcome, Task, ToolCall, Waiting,
};
use crate::{CallContext, Checked, Fault, Permission, Progress, Review, Session, ToolResult};

type Enricher = Box<dyn FnMut(&ToolResult, &[String]) -> Result<Vec<Edit>>>;
type Handler = Box<dyn FnMut(&ToolResult) -> Result<Vec<Edit>>>;

/// A result that has been through every stage.
#[derive(Debug)]
pub struct CheckedResult {
    /// What to store, and to send in the next request.
    pub result: ToolResult,
    /// Its sizes and class, measured before normalization.
    pub observation: Option<Observation>,
    /// How many bytes normalization took out of the log.
    pub normalized_bytes: u64,
    /// What the model is to be told with it.
    pub for_model: Option<String>,
    /// The secrets that were hidden in it.
    pub findings: Vec<Finding>,
    /// How many pieces were replaced by a notice.
    pub withheld: usize,
    /// The names of the enrichers and handlers that failed and were skipped. Their errors may quote the result, so
    /// they are not kept.
    pub skipped: Vec<String>,
}

/// Sends events through a [`Session`] and the host's own handlers.
///
/// A result passes the enrichers, observe, normalize, the handlers, and last the firewall. Only the firewall fails
/// closed; any other stage that fails is skipped.
#[derive(Default)]
pub struct HookChain {
    enrichers: Vec<(String, Enricher)>,
    handlers: Vec<(String, Handler)>,
}

impl HookChain {
    /// Adds a stage before observe. It gets the result and the paths that the call changed.
    pub fn enricher(
        mut self,
        name: &str,
        enrich: impl FnMut(&ToolResult, &[String]) -> Result<Vec<Edit>> + 'static,
    ) -> Self {
        self.enrichers.push((name.to_owned(), Box::new(enrich)));
        self
    }

    /// Adds a stage between normalize and the firewall. It sees secrets, and what it adds is still redacted.
    pub fn handler(mut self, name: &str, handle: impl FnMut(&ToolResult) -> Result<Vec<Edit>> + 'static) -> Self {
        self.handlers.push((name.to_owned(), Box::new(handle)));
        self
    }

    /// Reviews a call. One that may run is in flight until its result comes.
    pub fn tool_call(&self, session: &mut Session, call: &ToolCall, context: &mut dyn CallContext) -> Permission {
        let mut review = Review::new(call.clone());
        loop {
            match review.advance(session, &|path| context.resolve(path)) {
                Progress::Ask(question) => {
                    review.respond(context.ask(&question).map_or(Answer::Nothing, Answer::Choice))
                }
                Progress::Decided(permission) => return permission,
            }
        }
    }

    /// Runs every stage on a result, and ends its call.
    pub fn tool_result(&mut self, session: &mut Session, result: &ToolResult) -> CheckedResult {
        let mut run = Run::new(self, result);
        let checked = match run.attempt(session) {
            Ok((json, findings)) => Some(Checked { json, findings, withheld: 0 }),
            Err(_) => {
                let json = run.checked.result.json().to_owned();
                let retry = |session: &mut Session, json: &str| {
                    run.replace(json.to_owned())?;
                    run.attempt(session)
                };
                withhold(session, &json, Subject::ToolResult, retry).ok().flatten()
            }
        };
        session.take_out_of_flight(result.call_id());

        let left =
            checked.and_then(|checked| Some((result.edited(checked.json).ok()?, checked.findings, checked.withheld)));
        let (result, findings, withheld) = left.unwrap_or_else(|| (withheld_whole(session, result), Vec::new(), 1));
        CheckedResult { result, findings, withheld, ..run.checked }
    }

    /// Checks a finished message before it is stored. After an error, do not store it.
    pub fn message(&self, session: &mut Session, message: &str) -> Result<Checked, Fault> {
        let redact = |session: &mut Session, json: &str| session.redact_record(json, Destination::SessionLog);
        check_or_withhold(session, message, Subject::LiveMessage, redact)
    }

    /// Checks a provider request. After an error, do not send it.
    pub fn request(&self, session: &mut Session, payload: &str, model: Option<&Model>) -> Result<Checked, Fault> {
        check_or_withhold(session, payload, Subject::Other, |session, json| session.redact_request(json, model))
    }
}

/// A result on its way through the plugin. Each of the host's stages runs once, however many attempts that takes.
struct Run<'a> {
    enrichers: &'a mut [(String, Enricher)],
    handlers: &'a mut [(String, Handler)],
    /// Its result has yet to pass the firewall.
    checked: CheckedResult,
}

impl<'a> Run<'a> {
    fn new(chain: &'a mut HookChain, result: &ToolResult) -> Self {
        let checked = CheckedResult {
            result: result.clone(),
            observation: None,
            normalized_bytes: 0,
            for_model: None,
            findings: Vec::new(),
            withheld: 0,
            skipped: Vec::new(),
        };
        Self { enrichers: &mut chain.enrichers, handlers: &mut chain.handlers, checked }
    }

    /// The result as it may be stored, and the secrets that were hidden in it.
    fn attempt(&mut self, session: &mut Session) -> Result<(String, Vec<Finding>), Fault> {
        let has_handlers = !self.enrichers.is_empty() || !self.handlers.is_empty();
        let mut task = session.redact_result(&self.checked.result, has_handlers)?;
        let conclusion = loop {
            let Waiting { ticket, need } = match task {
                Task::Done(conclusion) => break conclusion,
                Task::Waiting(waiting) => waiting,
            };
            self.meet(need)?;
            let result = &self.checked.result;
            task = session.resume(result.json().len(), ticket, &Answer::Result(result.typed.clone()))?;
        };
        let checked = &mut self.checked;
        checked.observation = checked.observation.or(conclusion.observation);
        checked.for_model = checked.for_model.take().or(conclusion.for_model);
        checked.normalized_bytes = checked.normalized_bytes.max(conclusion.normalized_bytes);
        Ok((apply(checked.result.json(), conclusion.decision.into_edits()?)?, conclusion.findings))
    }

    fn meet(&mut self, need: Need) -> Result<(), Fault> {
        match need {
            Need::Enrich(changed_paths) => {
                for (name, enrich) in std::mem::take(&mut self.enrichers) {
                    self.patch(name, |result| enrich(result, &changed_paths));
                }
            }
            Need::Handle(edits) => {
                self.replace(apply(self.checked.result.json(), edits)?)?;
                for (name, handle) in std::mem::take(&mut self.handlers) {
                    self.patch(name, handle);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn replace(&mut self, json: String) -> Result<(), InputError> {
        self.checked.result = self.checked.result.edited(json).map_err(|_| InputError::InvalidJson)?;
        Ok(())
    }

    /// Runs one of the host's stages, which is skipped if it fails or panics.
    fn patch(&mut self, name: &str, stage: impl FnOnce(&ToolResult) -> Result<Vec<Edit>>) {
        let result = &self.checked.result;
        let patch = || result.edited(json_edit::apply(result.json(), &stage(result)?)?);
        match catch_unwind(AssertUnwindSafe(patch)) {
            Ok(Ok(patched)) => self.checked.result = patched,
            _ => self.checked.skipped.push(name.to_owned()),
        }
    }
}

fn withheld_whole(session: &Session, result: &ToolResult) -> ToolResult {
    let note = &session.plugin().description().wording.withheld_result;
    let notice = ToolResult::with_text(result.call_id(), result.tool_name(), note);
    let is_error =
        Edit::at(["isError"], json_edit::Action::Set(json!(result.outcome() != Outcome::Succeeded).to_string()));
    let json = json_edit::apply(notice.json(), &[is_error]).expect("the notice is an object");
    result.edited(json).expect("the notice is a result")
}
