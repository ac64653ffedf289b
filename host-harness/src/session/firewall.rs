//! Finding and hiding secrets.

use wasmtime::component::ResourceAny;

use super::{Context, Session};
use crate::bindings::gateway::GuestSession;
use crate::bindings::{apply, edits};
use crate::types::{Destination, Finding, InputError, Model, RedactedText, Redaction, Secret, Sighting};
use crate::{Edit, Fault, ToolResult};

/// Enough of the history after each `<SECRET:` to hold any placeholder whole.
const PLACEHOLDER_BYTES: usize = 64;

impl Session {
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

    /// Hides the secrets in a session entry or a stored message that will not run again.
    pub fn redact_record(&mut self, json: &str, destination: Destination) -> Result<(String, Vec<Finding>), Fault> {
        self.check_size(json.len())?;
        let json = json.to_owned();
        let Redaction { edits, findings } = self
            .redaction(json.len(), |api, store, session| api.call_redact_record(store, session, &json, destination))?;
        Ok((if edits.is_empty() { json } else { apply(&json, edits)? }, findings))
    }

    /// Hides the secrets in plain text.
    pub fn redact_text(&mut self, text: &[u8], destination: Destination) -> Result<RedactedText, Fault> {
        self.check_size(text.len())?;
        let redacted =
            self.call(text.len(), |api, store, session| api.call_redact_text(store, session, text, destination))??;
        self.keep_findings(&redacted.findings);
        Ok(redacted)
    }

    /// Names the file that text comes from in later calls of `redact_text`, `stream` and `find_secrets`.
    pub fn name_source(&mut self, path: Option<&str>) -> Result<(), Fault> {
        self.call(0, |api, store, session| api.call_name_source(store, session, path))?;
        self.briefing.source = path.map(str::to_owned);
        Ok(())
    }

    /// The secrets in plain text, in order, and with `explains` also the candidates that were kept. Nothing is learned.
    pub fn find_secrets(&mut self, text: &[u8], explains: bool) -> Result<Vec<Sighting>, Fault> {
        self.check_size(text.len())?;
        Ok(self.call(text.len(), |api, store, session| api.call_find_secrets(store, session, text, explains))??)
    }

    /// What is known of the secrets behind these placeholders. One that the session has not met is left out.
    pub fn describe_secrets(&mut self, placeholders: &[String]) -> Result<Vec<Secret>, Fault> {
        let bytes = placeholders.len() * PLACEHOLDER_BYTES;
        self.call(bytes, |api, store, session| api.call_describe_secrets(store, session, placeholders))
    }

    /// Whether a secret could not be learned for want of room, so that it may stand bare in checked text.
    pub fn is_full(&mut self) -> Result<bool, Fault> {
        self.call(0, |api, store, session| api.call_is_full(store, session))
    }

    pub(crate) fn redact_result(&mut self, result: &ToolResult) -> Result<(String, Vec<Finding>), Fault> {
        self.redact(result.json(), |api, store, session| api.call_redact_result(store, session, &result.typed))
    }

    pub(crate) fn redact_message(&mut self, json: &str) -> Result<(String, Vec<Finding>), Fault> {
        self.redact(json, |api, store, session| api.call_redact_message(store, session, &json.into()))
    }

    pub(crate) fn redact_request(&mut self, json: &str) -> Result<(String, Vec<Finding>), Fault> {
        let (edits, findings) = self.request_edits(json.to_owned())?;
        Ok((context_gateway_json_edit::apply(json, &edits)?, findings))
    }

    /// The firewall's answer for a request, once the files that the request points to have been read.
    pub(crate) fn request_edits(&mut self, json: String) -> Result<(Vec<Edit>, Vec<Finding>), Fault> {
        let ask = |this: &mut Self| {
            this.redaction(json.len(), |api, store, session| api.call_redact_request(store, session, &json))
        };
        let mut answer = ask(self)?;
        let revision = self.revision()?;
        self.learn_wanted_files()?;
        if self.revision()? != revision {
            let first = std::mem::replace(&mut answer, ask(self)?);
            for finding in &mut answer.findings {
                finding.is_new |= first.findings.iter().any(|met| met.is_new && met.placeholder == finding.placeholder);
            }
        }
        Ok((edits(answer.edits), answer.findings))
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
        let Redaction { edits, findings } = self.redaction(json.len(), call)?;
        Ok((apply(json, edits)?, findings))
    }

    fn redaction(
        &mut self,
        input_bytes: usize,
        call: impl FnOnce(GuestSession, Context, ResourceAny) -> wasmtime::Result<Result<Redaction, InputError>>,
    ) -> Result<Redaction, Fault> {
        self.check_size(input_bytes)?;
        let redaction = self.call(input_bytes, call)??;
        self.keep_findings(&redaction.findings);
        Ok(redaction)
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
        let kept = &mut self.briefing.placeholders;
        kept.extend(placeholders.take(room - kept.len()).map(str::to_owned));
    }
}
