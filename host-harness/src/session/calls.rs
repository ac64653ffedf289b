//! Tool calls and their results.

use super::Session;
use crate::bindings::apply;
use crate::types::{
    Choice, Decision, Evidence, LabelledChoice, Location, Observation, TargetFile, ToolCall, ToolClass,
};
use crate::{Fault, ToolResult};

impl Session {
    /// Puts a call in flight, without reviewing it.
    pub fn begin_call(&mut self, call: &ToolCall) -> Result<(), Fault> {
        self.call(call.input.len(), |api, store, session| api.call_begin_call(store, session, call))?;
        self.briefing.begin_call(call);
        Ok(())
    }

    /// Takes a call out of flight, whether it ran, was blocked or was aborted.
    pub fn end_call(&mut self, call_id: &str) -> Result<(), Fault> {
        self.briefing.end_call(call_id);
        self.call(0, |api, store, session| api.call_end_call(store, session, call_id))
    }

    /// Measures a result, if its call was in flight and the mode is `observe`.
    pub fn observe(&mut self, result: &ToolResult) -> Result<Option<Observation>, Fault> {
        self.measure(&result.typed, result.json().len())
    }

    fn measure(&mut self, result: &crate::types::ToolResult, bytes: usize) -> Result<Option<Observation>, Fault> {
        self.call(bytes, |api, store, session| api.call_observe_result(store, session, result))
    }

    /// Measures a result that is not checked afterwards, so that a fresh instance need not hear of its call.
    pub(crate) fn measure_last(
        &mut self,
        result: &crate::types::ToolResult,
        bytes: usize,
    ) -> Result<Option<Observation>, Fault> {
        let observation = self.measure(result, bytes);
        self.briefing.end_call(&result.call_id);
        observation
    }

    /// The class of a tool.
    pub fn classify(&mut self, tool_name: &str) -> Result<ToolClass, Fault> {
        self.call_exports(0, |exports, store, _| {
            exports.context_gateway_plugin_telemetry().call_classify(store, tool_name)
        })
    }

    pub(crate) fn compact_call(&mut self, call: &ToolCall) -> Result<Decision, Fault> {
        self.call(call.input.len(), |api, store, session| api.call_compact_call(store, session, call))
    }

    pub(crate) fn review_call(&mut self, call: &ToolCall, evidence: &Evidence) -> Result<Decision, Fault> {
        let file_bytes = match &evidence.file {
            Some(TargetFile::Contents(bytes)) => bytes.len(),
            _ => 0,
        };
        self.call(call.input.len() + file_bytes, |api, store, session| {
            api.call_review_call(store, session, call, evidence)
        })
    }

    pub(crate) fn locate_file(&mut self, call_id: &str, location: &Location) -> Result<(), Fault> {
        self.call(0, |api, store, session| api.call_locate_file(store, session, call_id, location))
    }

    pub(crate) fn choices(&mut self, call_id: &str) -> Result<Vec<LabelledChoice>, Fault> {
        self.call(0, |api, store, session| api.call_choices(store, session, call_id))
    }

    pub(crate) fn choose(&mut self, call_id: &str, choice: Choice) -> Result<(), Fault> {
        self.call(0, |api, store, session| api.call_choose(store, session, call_id, choice))
    }

    pub(crate) fn plan_enrichment(&mut self, input: &str, result: &ToolResult) -> Result<Option<Vec<String>>, Fault> {
        self.call_exports(input.len() + result.json().len(), |exports, store, _| {
            exports.context_gateway_plugin_gateway().call_plan_enrichment(store, &input.into(), &result.typed)
        })
    }

    /// The normalized JSON, and how many bytes went.
    pub(crate) fn normalize(&mut self, result: &ToolResult) -> Result<(String, u64), Fault> {
        let json = result.json();
        let answer =
            self.call(json.len(), |api, store, session| api.call_normalize_result(store, session, &result.typed))?;
        Ok((apply(json, answer.edits)?, answer.log_bytes))
    }
}
