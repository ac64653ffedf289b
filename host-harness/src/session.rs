//! One agent session, on whichever instance is alive.

use std::collections::BTreeSet;

use anyhow::Result;
use wasmtime::component::ResourceAny;
use wasmtime::{Store, StoreLimits};

use crate::bindings::gateway::GuestSession;
use crate::bindings::{Exports, apply};
use crate::runtime::Instance;
use crate::types::{
    AllowError, ConfigLayer, Decision, Destination, Evidence, Finding, InputError, LifecycleEvent, Mode, ModeError,
    Model, Observation, RedactedText, Redaction, Settings, Snapshot, Status, ToolCall, ToolClass,
};
use crate::{Fault, Plugin, ToolResult};

type Context<'a> = &'a mut Store<StoreLimits>;

/// Enough of the history after each `<SECRET:` to hold any placeholder whole.
const PLACEHOLDER_BYTES: usize = 64;

/// One agent session. A call that traps returns a [`Fault`], and the next call gets a fresh instance that has been
/// told the mode and the placeholders met so far. [`HookChain`](crate::HookChain) adds order and retries.
pub struct Session {
    plugin: Plugin,
    settings: Settings,
    live: Option<(Instance, ResourceAny)>,
    mode: Option<Mode>,
    placeholders: BTreeSet<String>,
}

impl Session {
    /// Opens a session. Fails with an [`OpenError`](crate::types::OpenError) if the key is no key.
    pub fn open(plugin: &Plugin, settings: Settings) -> Result<Self> {
        let mut session =
            Self { plugin: plugin.clone(), settings, live: None, mode: None, placeholders: BTreeSet::new() };
        session.live = Some(session.start()?);
        Ok(session)
    }

    /// The settings in force, and what was wrong with the config.
    pub fn status(&mut self) -> Result<Status, Fault> {
        self.call(0, |api, store, session| api.call_status(store, session))
    }

    /// The counters so far. A trap resets them.
    pub fn telemetry(&mut self) -> Result<Snapshot, Fault> {
        self.call(0, |api, store, session| api.call_telemetry(store, session))
    }

    /// Switches telemetry, unless a call is in flight.
    pub fn set_mode(&mut self, mode: Mode) -> Result<Result<(), ModeError>, Fault> {
        let answer = self.call(0, |api, store, session| api.call_set_mode(store, session, mode))?;
        Ok(answer.inspect(|()| self.mode = Some(mode)))
    }

    /// Forgets calls in flight and counters.
    pub fn lifecycle(&mut self, event: LifecycleEvent) -> Result<(), Fault> {
        self.call(0, |api, store, session| api.call_lifecycle(store, session, event))
    }

    /// Tells the session the placeholders in a piece of its history.
    pub fn recall(&mut self, history: &str) -> Result<(), Fault> {
        let starts = memchr::memmem::find_iter(history.as_bytes(), "<SECRET:");
        let pieces = starts.map(|start| &history[start..history.floor_char_boundary(start + PLACEHOLDER_BYTES)]);
        let pieces: Vec<&str> = pieces.filter_map(|piece| piece.split_inclusive('>').next()).collect();
        if pieces.is_empty() {
            return Ok(());
        }
        self.keep_for_restart(pieces.iter().copied());
        self.call(history.len(), |api, store, session| api.call_recall(store, session, &pieces.join("\n")))
    }

    /// Stops hiding a value, and returns the text to save as the user's config.
    pub fn allow(&mut self, placeholder: &str, user_config: ConfigLayer) -> Result<Result<String, AllowError>, Fault> {
        let answer = self.call(0, |api, store, session| api.call_allow(store, session, placeholder, &user_config))?;
        Ok(answer.inspect(|text| {
            self.settings.config.retain(|layer| layer.source != user_config.source);
            self.settings.config.push(ConfigLayer { contents: text.clone().into_bytes(), ..user_config });
        }))
    }

    /// Changes whenever text that was checked before could now come out differently.
    pub fn revision(&mut self) -> Result<u64, Fault> {
        self.call(0, |api, store, session| api.call_revision(store, session))
    }

    /// Puts a call in flight, without reviewing it.
    pub fn begin_call(&mut self, call: &ToolCall) -> Result<(), Fault> {
        self.call(call.input.len(), |api, store, session| api.call_begin_call(store, session, call))
    }

    /// Takes a call out of flight, whether it ran, was blocked or was aborted.
    pub fn end_call(&mut self, call_id: &str) -> Result<(), Fault> {
        self.call(0, |api, store, session| api.call_end_call(store, session, call_id))
    }

    /// Measures a result, if its call was in flight and the mode is `observe`.
    pub fn observe(&mut self, result: &ToolResult) -> Result<Option<Observation>, Fault> {
        self.call(result.json().len(), |api, store, session| api.call_observe_result(store, session, &result.typed))
    }

    /// The class of a tool.
    pub fn classify(&mut self, tool_name: &str) -> Result<ToolClass, Fault> {
        self.call_exports(0, |exports, store, _| {
            exports.context_gateway_plugin_telemetry().call_classify(store, tool_name)
        })
    }

    /// Hides the secrets in a session entry or a stored message that will not run again.
    pub fn redact_record(&mut self, json: &str, destination: Destination) -> Result<(String, Vec<Finding>), Fault> {
        self.redact(json, |api, store, session| api.call_redact_record(store, session, &json.into(), destination))
    }

    /// Hides the secrets in plain text.
    pub fn redact_text(&mut self, text: &[u8], destination: Destination) -> Result<RedactedText, Fault> {
        self.check_size(text.len())?;
        let redacted =
            self.call(text.len(), |api, store, session| api.call_redact_text(store, session, text, destination))??;
        self.keep_findings(&redacted.findings);
        Ok(redacted)
    }

    /// Starts on text that arrives in pieces.
    pub fn stream(&mut self, destination: Destination) -> Result<TextStream<'_>, Fault> {
        let stream = self.call(0, |api, store, session| api.call_open_stream(store, session, destination))?;
        Ok(TextStream { session: self, stream, unsettled_bytes: 0 })
    }

    pub(crate) fn compact_call(&mut self, call: &ToolCall) -> Result<Decision, Fault> {
        self.call(call.input.len(), |api, store, session| api.call_compact_call(store, session, call))
    }

    pub(crate) fn review_call(&mut self, call: &ToolCall, evidence: &Evidence) -> Result<Decision, Fault> {
        let file_bytes = match &evidence.file {
            Some(crate::types::TargetFile::Contents(bytes)) => bytes.len(),
            _ => 0,
        };
        self.call(call.input.len() + file_bytes, |api, store, session| {
            api.call_review_call(store, session, call, evidence)
        })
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

    pub(crate) fn redact_result(&mut self, result: &ToolResult) -> Result<(String, Vec<Finding>), Fault> {
        self.redact(result.json(), |api, store, session| api.call_redact_result(store, session, &result.typed))
    }

    pub(crate) fn redact_message(&mut self, json: &str) -> Result<(String, Vec<Finding>), Fault> {
        self.redact(json, |api, store, session| api.call_redact_message(store, session, &json.into()))
    }

    pub(crate) fn redact_request(&mut self, json: &str) -> Result<(String, Vec<Finding>), Fault> {
        self.redact(json, |api, store, session| api.call_redact_request(store, session, &json.into()))
    }

    pub(crate) fn sanitize_request(&mut self, json: &str, model: Option<&Model>) -> Result<String, Fault> {
        let edits = self.call_exports(json.len(), |exports, store, _| {
            exports.context_gateway_plugin_gateway().call_sanitize_request(store, &json.into(), model)
        })?;
        apply(json, edits?)
    }

    fn redact(
        &mut self,
        json: &str,
        call: impl FnOnce(GuestSession, Context, ResourceAny) -> wasmtime::Result<Result<Redaction, InputError>>,
    ) -> Result<(String, Vec<Finding>), Fault> {
        self.check_size(json.len())?;
        let Redaction { edits, findings } = self.call(json.len(), call)??;
        self.keep_findings(&findings);
        Ok((apply(json, edits)?, findings))
    }

    /// The component can refuse input only after it has been copied in, which would take the memory first.
    fn check_size(&self, bytes: usize) -> Result<(), InputError> {
        let limit = self.plugin.description().limits.document_bytes;
        if bytes > limit as usize { Err(InputError::TooLarge(limit)) } else { Ok(()) }
    }

    fn keep_findings(&mut self, findings: &[Finding]) {
        self.keep_for_restart(findings.iter().map(|finding| finding.placeholder.as_str()));
    }

    fn keep_for_restart<'a>(&mut self, placeholders: impl Iterator<Item = &'a str>) {
        let room = self.plugin.description().limits.remembered_placeholders as usize;
        self.placeholders.extend(placeholders.take(room - self.placeholders.len()).map(str::to_owned));
    }

    fn call<T>(
        &mut self,
        input_bytes: usize,
        call: impl FnOnce(GuestSession, Context, ResourceAny) -> wasmtime::Result<T>,
    ) -> Result<T, Fault> {
        self.call_exports(input_bytes, |exports, store, session| {
            call(exports.context_gateway_plugin_gateway().session(), store, session)
        })
    }

    fn call_exports<T>(
        &mut self,
        input_bytes: usize,
        call: impl FnOnce(&Exports, Context, ResourceAny) -> wasmtime::Result<T>,
    ) -> Result<T, Fault> {
        let (mut instance, session) = match self.live.take() {
            Some(live) => live,
            None => self.start().map_err(|_| Fault::Trapped)?,
        };
        let answer = instance.call(input_bytes, |exports, store| call(exports, store, session))?;
        self.live = Some((instance, session));
        Ok(answer)
    }

    fn start(&self) -> Result<(Instance, ResourceAny)> {
        let mut instance = self.plugin.instantiate()?;
        let session = instance.call(0, |exports, store| {
            let api = exports.context_gateway_plugin_gateway().session();
            let opened = api.call_open(&mut *store, &self.settings)?;
            if let Ok(session) = opened {
                api.call_recall(
                    &mut *store,
                    session,
                    &self.placeholders.iter().map(String::as_str).collect::<String>(),
                )?;
                if let Some(mode) = self.mode {
                    api.call_set_mode(store, session, mode)??;
                }
            }
            Ok(opened)
        })??;
        Ok((instance, session))
    }
}

/// Text being redacted as it arrives. After a [`Fault`], what it held back is lost and every call fails.
pub struct TextStream<'a> {
    session: &'a mut Session,
    stream: ResourceAny,
    unsettled_bytes: usize,
}

impl TextStream<'_> {
    /// Takes more bytes, and returns those that are settled.
    pub fn push(&mut self, chunk: &[u8]) -> Result<RedactedText, Fault> {
        self.unsettled_bytes += chunk.len();
        let settled = self.call(|exports, store, stream| {
            exports.context_gateway_plugin_gateway().text_stream().call_push(store, stream, chunk)
        })??;
        self.unsettled_bytes = self.unsettled_bytes.saturating_sub(settled.text.len());
        Ok(settled)
    }

    /// Returns all that was held back.
    pub fn finish(mut self) -> Result<RedactedText, Fault> {
        self.call(|exports, store, stream| {
            exports.context_gateway_plugin_gateway().text_stream().call_finish(store, stream)
        })
    }

    fn call<T>(
        &mut self,
        call: impl FnOnce(&Exports, Context, ResourceAny) -> wasmtime::Result<T>,
    ) -> Result<T, Fault> {
        // A stream does not outlive its instance.
        self.session.live.as_ref().ok_or(Fault::Trapped)?;
        self.session.call_exports(self.unsettled_bytes, |exports, store, _| call(exports, store, self.stream))
    }
}

impl Drop for TextStream<'_> {
    fn drop(&mut self) {
        let _ = self.call(|_, store, stream| stream.resource_drop(store));
    }
}
