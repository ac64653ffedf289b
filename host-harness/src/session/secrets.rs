//! The secrets in plain text, and what is known of them.

use super::Session;
use super::events::PLACEHOLDER_BYTES;
use crate::Fault;
use crate::types::{Destination, RedactedText, Secret, Sighting};

impl Session {
    /// Hides the secrets in plain text. `source` is the path of the file that it comes from.
    pub fn redact_text(
        &mut self,
        text: &[u8],
        source: Option<&str>,
        destination: Destination,
    ) -> Result<RedactedText, Fault> {
        self.check_size(text.len())?;
        let redacted = self.call(text.len(), |api, store, session| {
            api.call_redact_text(store, session, text, source, destination)
        })??;
        self.keep_findings(&redacted.findings);
        Ok(redacted)
    }

    /// The secrets in plain text, in order, and with `explains` also the candidates that were left alone. Nothing is
    /// learned.
    pub fn find_secrets(&mut self, text: &[u8], source: Option<&str>, explains: bool) -> Result<Vec<Sighting>, Fault> {
        self.check_size(text.len())?;
        Ok(self
            .call(text.len(), |api, store, session| api.call_find_secrets(store, session, text, source, explains))??)
    }

    /// What is known of the secrets behind these placeholders. One that the session has not met is left out.
    pub fn describe_secrets(&mut self, placeholders: &[String]) -> Result<Vec<Secret>, Fault> {
        let bytes = placeholders.len() * PLACEHOLDER_BYTES;
        self.call(bytes, |api, store, session| api.call_describe_secrets(store, session, placeholders))
    }
}
