//! The events that need nothing from the agent.

use super::Session;
use crate::bindings::{apply, edits};
use crate::types::{
    self, Completion, Conclusion, Decision, Destination, Finding, InputError, LifecycleEvent, Model, Observation,
    Reply, Task, ToolCall,
};
use crate::{Edit, Fault, ToolResult};

/// Enough of the history after each `<SECRET:` to hold any placeholder whole.
pub(super) const PLACEHOLDER_BYTES: usize = 64;

impl Session {
    /// Registers a call without a review: one that the user typed, or one in a stored session.
    pub fn begin_call(&mut self, call: &ToolCall) -> Result<(), Fault> {
        self.run(call.input.len(), |api, store, session| api.call_review_call(store, session, call))?;
        self.keep_in_flight(call);
        Ok(())
    }

    /// Ends a call that has no result, as when it was blocked or aborted. Returns a note for the model, if there is
    /// one.
    pub fn end_call(&mut self, call_id: &str) -> Result<Option<String>, Fault> {
        self.briefing.end_call(call_id);
        Ok(self.run(0, |api, store, session| api.call_end_call(store, session, call_id))?.for_model)
    }

    /// Measures a result without checking it, if its call was in flight and the mode is `observe`.
    pub fn observe(&mut self, result: &ToolResult) -> Result<Option<Observation>, Fault> {
        self.measure(&result.typed, result.json().len())
    }

    /// Hides the secrets in a message, a session entry or any other value with text in it.
    pub fn redact_record(&mut self, json: &str, destination: Destination) -> Result<(String, Vec<Finding>), Fault> {
        self.check_size(json.len())?;
        let json = json.to_owned();
        let Conclusion { decision, findings, .. } =
            self.run(json.len(), |api, store, session| api.call_redact_record(store, session, &json, destination))?;
        let edits = decision.into_edits()?;
        Ok((if edits.is_empty() { json } else { apply(&json, edits)? }, findings))
    }

    /// Tells the session the placeholders in a piece of its history.
    pub fn recall(&mut self, history: &str) -> Result<(), Fault> {
        let starts = memchr::memmem::find_iter(history.as_bytes(), "<SECRET:");
        let pieces = starts.map(|start| &history[start..history.floor_char_boundary(start + PLACEHOLDER_BYTES)]);
        let pieces: Vec<&str> = pieces.filter_map(|piece| piece.split_inclusive('>').next()).collect();
        if pieces.is_empty() {
            return Ok(());
        }
        self.keep_placeholders(pieces.iter().copied());
        self.run(history.len(), |api, store, session| api.call_recall(store, session, &[pieces.join("\n")])).map(drop)
    }

    /// Carries out `/context-gateway ARGUMENTS`.
    pub fn run_command(&mut self, arguments: &str) -> Result<Reply, Fault> {
        let conclusion = self.run(0, |api, store, session| api.call_run_command(store, session, arguments, &[]))?;
        self.briefing.mode = Some(self.status()?.mode);
        if let Decision::Reply(reply) = conclusion.decision { Ok(reply) } else { Err(Fault::Trapped) }
    }

    /// What the arguments of a command, as typed so far, can be completed to.
    pub fn complete_command(&mut self, typed: &str) -> Result<Vec<Completion>, Fault> {
        self.call(0, |api, store, session| api.call_complete_command(store, session, typed))
    }

    /// Says that the session starts again, moves or ends.
    pub fn lifecycle(&mut self, event: LifecycleEvent) -> Result<(), Fault> {
        match &event {
            LifecycleEvent::DirectoryChange(directory) => self.briefing.directory = Some(directory.clone()),
            _ => self.briefing.calls.clear(),
        }
        self.run(0, |api, store, session| api.call_lifecycle(store, session, &event)).map(drop)
    }

    pub(crate) fn measure(&mut self, result: &types::ToolResult, bytes: usize) -> Result<Option<Observation>, Fault> {
        self.briefing.end_call(&result.call_id);
        self.call(bytes, |api, store, session| api.call_observe_result(store, session, result))
    }

    pub(crate) fn review_call(&mut self, call: &ToolCall) -> Result<Task, Fault> {
        self.begin(call.input.len(), |api, store, session| api.call_review_call(store, session, call))
    }

    /// Remembers a call for a restart. Do so only after its review: a call that traps would make every restart fail.
    pub(crate) fn keep_in_flight(&mut self, call: &ToolCall) {
        self.briefing.begin_call(call);
    }

    pub(crate) fn redact_result(&mut self, result: &ToolResult, has_handlers: bool) -> Result<Task, Fault> {
        let bytes = result.json().len();
        self.check_size(bytes)?;
        self.begin(bytes, |api, store, session| api.call_redact_result(store, session, &result.typed, has_handlers))
    }

    /// Notes that a call's result has been checked, or withheld.
    pub(crate) fn take_out_of_flight(&mut self, call_id: &str) {
        self.briefing.end_call(call_id);
    }

    pub(crate) fn redact_request(
        &mut self,
        json: &str,
        model: Option<&Model>,
    ) -> Result<(String, Vec<Finding>), Fault> {
        let (edits, findings) = self.request_edits(json.to_owned(), model)?;
        Ok((context_gateway_json_edit::apply(json, &edits)?, findings))
    }

    pub(crate) fn request_edits(
        &mut self,
        json: String,
        model: Option<&Model>,
    ) -> Result<(Vec<Edit>, Vec<Finding>), Fault> {
        self.check_size(json.len())?;
        let Conclusion { decision, findings, .. } =
            self.run(json.len(), |api, store, session| api.call_redact_request(store, session, &json, model))?;
        Ok((edits(decision.into_edits()?), findings))
    }

    /// Refuses oversized input here, since the component could do so only after copying it into its memory.
    pub(super) fn check_size(&self, bytes: usize) -> Result<(), InputError> {
        let limit = self.plugin.description().limits.document_bytes;
        if bytes > limit as usize { Err(InputError::TooLarge(limit)) } else { Ok(()) }
    }
}
