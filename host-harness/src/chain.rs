//! The stages, in the order of the contract.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use context_gateway_json_edit::{self as json_edit, Edit};
use serde_json::json;

use crate::recovery::{Subject, check_or_withhold};
use crate::types::{Finding, InputError, Model, Observation, Outcome, ToolCall};
use crate::{CallContext, Checked, Fault, Permission, Progress, Review, Session, ToolResult, WITHHELD_RESULT};

type Enricher = Box<dyn FnMut(&ToolResult, &[String]) -> Result<Vec<Edit>>>;
type Handler = Box<dyn FnMut(&ToolResult) -> Result<Vec<Edit>>>;

/// A result that has been through every stage.
#[derive(Debug)]
pub struct CheckedResult {
    /// What to store, and to send in the next request.
    pub result: ToolResult,
    /// Its measure before normalization.
    pub observation: Option<Observation>,
    /// How many bytes normalization took out of the log.
    pub normalized_bytes: u64,
    /// The secrets that were hidden in it.
    pub findings: Vec<Finding>,
    /// How many pieces were replaced by a notice.
    pub withheld: usize,
    /// The names of the stages and handlers that failed and were skipped. Their errors may quote the result, so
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

    /// Puts a call in flight and reviews it. A refused call is out of flight again.
    pub fn tool_call(&self, session: &mut Session, call: &ToolCall, context: &mut dyn CallContext) -> Permission {
        let mut review = Review::begin(session, call);
        loop {
            match review.advance(session, context) {
                Progress::Ask(question, choices) => review.respond(context.choose(&question, &choices)),
                Progress::Decided(permission) => return permission,
            }
        }
    }

    /// Runs every stage on the result of a call whose arguments were `input`, and ends the call.
    pub fn tool_result(&mut self, session: &mut Session, input: &str, result: &ToolResult) -> CheckedResult {
        let mut run = Run { result: result.clone(), skipped: Vec::new() };

        if !self.enrichers.is_empty()
            && let Some(Some(changed_paths)) =
                run.attempt("plan-enrichment", |result| Ok(session.plan_enrichment(input, result)?))
        {
            for (name, enrich) in &mut self.enrichers {
                run.patch(name, |result| enrich(result, &changed_paths));
            }
        }
        let observation = run.attempt("observe", |result| Ok(session.observe(result)?)).flatten();
        let normalized_bytes = run.attempt("normalize", |result| {
            let (json, bytes) = session.normalize(result)?;
            *result = result.edited(json)?;
            Ok(bytes)
        });
        for (name, handle) in &mut self.handlers {
            run.patch(name, handle);
        }

        run.attempt("wanted-files", |_| Ok(session.learn_wanted_files()?));

        let Run { result, skipped } = run;
        let redact = |session: &mut Session, json: &str| {
            session.redact_result(&result.edited(json.to_owned()).map_err(|_| InputError::InvalidJson)?)
        };
        let checked = check_or_withhold(session, result.json(), Subject::ToolResult, redact).ok();
        let checked =
            checked.and_then(|checked| Some((result.edited(checked.json).ok()?, checked.findings, checked.withheld)));
        let (result, findings, withheld) = checked.unwrap_or_else(|| (withheld_whole(&result), Vec::new(), 1));
        let _ = session.end_call(result.call_id());
        CheckedResult {
            result,
            observation,
            normalized_bytes: normalized_bytes.unwrap_or(0),
            findings,
            withheld,
            skipped,
        }
    }

    /// Checks a finished message before it is stored. After an error, do not store it.
    pub fn message(&self, session: &mut Session, message: &str) -> Result<Checked, Fault> {
        check_or_withhold(session, message, Subject::LiveMessage, Session::redact_message)
    }

    /// Checks a provider request: the firewall, then the sanitizer. After an error, do not send it.
    pub fn request(&self, session: &mut Session, payload: &str, model: Option<&Model>) -> Result<Checked, Fault> {
        let mut checked = check_or_withhold(session, payload, Subject::Other, Session::redact_request)?;
        if let Ok(sanitized) = session.sanitize_request(&checked.json, model) {
            checked.json = sanitized;
        }
        Ok(checked)
    }
}

/// A result on its way through the stages that fail open.
struct Run {
    result: ToolResult,
    skipped: Vec<String>,
}

impl Run {
    fn attempt<T>(&mut self, name: &str, stage: impl FnOnce(&mut ToolResult) -> Result<T>) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| stage(&mut self.result))).ok().and_then(Result::ok);
        if outcome.is_none() {
            self.skipped.push(name.to_owned());
        }
        outcome
    }

    fn patch(&mut self, name: &str, handle: impl FnOnce(&ToolResult) -> Result<Vec<Edit>>) {
        self.attempt(name, |result| {
            *result = result.edited(json_edit::apply(result.json(), &handle(result)?)?)?;
            Ok(())
        });
    }
}

fn withheld_whole(result: &ToolResult) -> ToolResult {
    let notice = ToolResult::with_text(result.call_id(), result.tool_name(), WITHHELD_RESULT);
    let is_error =
        Edit::at(["isError"], json_edit::Action::Set(json!(result.outcome() != Outcome::Succeeded).to_string()));
    let json = json_edit::apply(notice.json(), &[is_error]).expect("the notice is an object");
    result.edited(json).expect("the notice is a result")
}
