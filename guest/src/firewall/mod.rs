//! Hides secrets. The scanner says where they are; this module says what is scanned and what takes their place.

#[cfg(feature = "faults")]
mod faults;
mod ledger;
mod place;
mod placeholder;
mod stream;
mod vault;
mod walk;

use std::collections::HashMap;

use context_gateway_json_edit::{Edit, Step};
use context_gateway_scanner::{self as scanner, Scanner};

pub use self::ledger::Finding;
use self::ledger::{Findings, Ledger};
use self::place::{Place, Purpose};
pub use self::placeholder::{Id, InvalidKey, Key};
pub(crate) use self::placeholder::{Placeholder, is_kind, placeholders};
pub use self::stream::TextStream;
pub use self::vault::MAX_PLACEHOLDERS;
use self::vault::Vault;
use self::walk::Walk;
use crate::config::FirewallConfig;
use crate::json::{self, InputError};
use crate::tool::{Part, ToolResult};

/// Passes are repeated until one finds nothing new, which is nearly always the second. The bound keeps time linear.
const MAX_PASSES: usize = 8;

/// Where checked text is bound, which decides the settings that apply to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Destination {
    SessionLog,
    Provider,
    Display,
    Audit,
}

/// The answer for a structured value.
#[derive(Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Redaction {
    pub edits: Vec<Edit>,
    pub findings: Vec<Finding>,
}

/// The answer for plain text.
#[derive(Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct RedactedText {
    pub text: Vec<u8>,
    pub findings: Vec<Finding>,
}

/// What one session knows to be secret.
pub struct Firewall {
    scanner: Scanner,
    ledger: Ledger,
    enabled: bool,
    session_hygiene: bool,
    /// Changes of outcome that the scanner does not know of.
    own_revision: u64,
}

impl Firewall {
    /// `scanner` already holds the configured rules.
    pub fn new(key: Key, mut scanner: Scanner, config: &FirewallConfig) -> Self {
        scanner.remember("gateway-key", key.digits.as_bytes());
        let allowed = config.allow.iter().copied().collect();
        let ledger = Ledger { key, vault: Vault::new(), allowed, secrets_found: 0 };
        Self { scanner, ledger, enabled: config.enabled, session_hygiene: config.session_hygiene, own_revision: 0 }
    }

    /// Learns the secrets in an environment variable, if it holds any.
    pub fn learn_variable(&mut self, name: &str, value: &str) {
        for secret in self.scanner.learn_variable(name.as_bytes(), value.as_bytes()) {
            for span in secret.spans {
                let value = &value.as_bytes()[span];
                self.ledger.vault.store(self.ledger.key.id(value), || secret.kind.clone(), value);
            }
        }
    }

    /// Notes the placeholders in a piece of the session's history.
    pub fn recall(&mut self, history: &str) {
        for Placeholder { kind, id, .. } in placeholders(history.as_bytes()) {
            self.own_revision += u64::from(self.ledger.vault.recall(id, kind));
        }
    }

    /// Stops hiding the value behind `id`.
    pub fn allow(&mut self, id: Id) {
        self.own_revision += u64::from(self.ledger.allowed.insert(id));
    }

    /// How many values are allowed.
    pub fn allowed_count(&self) -> usize {
        self.ledger.allowed.len()
    }

    /// How many distinct secrets have been found.
    pub fn secrets_found(&self) -> usize {
        self.ledger.secrets_found
    }

    /// Changes whenever text that was checked before could now come out differently.
    pub fn revision(&self) -> u64 {
        self.own_revision + self.scanner.known_revision()
    }

    /// Hides the secrets in a result that is bound for the session log.
    pub fn redact_result(&mut self, result: &ToolResult) -> Result<Redaction, InputError> {
        self.walk(Destination::SessionLog, Purpose::LiveLog, |walk| {
            for (index, part) in (0..).zip(&result.content) {
                let path = vec!["content".into(), Step::Index(index)];
                match part {
                    Part::Text(text) => walk.text_part(path, text)?,
                    Part::Other(part) => walk.json(path, part, Place::TOOL_PART, true)?,
                    Part::Image(_) => {}
                }
            }
            if let Some(details) = &result.details {
                walk.json(vec!["details".into()], details, Place::Free, false)?;
            }
            if let Some(structured) = &result.structured_content {
                walk.json(vec!["structuredContent".into()], structured, Place::Structured, false)?;
            }
            Ok(())
        })
    }

    /// Hides the secrets in a finished message of a live session.
    pub fn redact_message(&mut self, message: &str) -> Result<Redaction, InputError> {
        self.walk(Destination::SessionLog, Purpose::LiveLog, |walk| {
            walk.json(Vec::new(), message, Place::Message, true)
        })
    }

    /// Hides the secrets in a session entry or a stored message that will not run again.
    pub fn redact_record(&mut self, record: &str, destination: Destination) -> Result<Redaction, InputError> {
        self.walk(destination, Purpose::Record, |walk| walk.json(Vec::new(), record, Place::Record, true))
    }

    /// Hides the secrets in a provider request.
    pub fn redact_request(&mut self, payload: &str) -> Result<Redaction, InputError> {
        self.walk(Destination::Provider, Purpose::Request, |walk| walk.json(Vec::new(), payload, Place::Payload, true))
    }

    /// Hides the secrets in plain text.
    pub fn redact_text(&mut self, text: Vec<u8>, destination: Destination) -> Result<RedactedText, InputError> {
        if !self.aim_at(destination) {
            return Ok(RedactedText { text, findings: Vec::new() });
        }
        json::check_size(text.len())?;
        let (hidden, findings) = self.settle(|firewall, findings| Ok(firewall.hide(b"", &text, true, findings)))?;
        Ok(RedactedText { text: hidden.unwrap_or(text), findings })
    }

    /// The value behind `id`, if this instance has met it.
    pub(crate) fn value(&self, id: Id) -> Option<&[u8]> {
        self.ledger.vault.value(id)
    }

    /// Those of the `wanted` values that `file` holds. It needs no memory of them, so it works after a restart.
    pub(crate) fn values_held_by(&mut self, file: &[u8], wanted: &[Id]) -> HashMap<Id, Vec<u8>> {
        self.scanner.set_project_rules_active(true);
        let found = self.scanner.scan(file);
        let secrets = found.iter().flat_map(|secret| secret.spans.iter().map(|span| (span.clone(), secret.origin)));
        let tokens = scanner::bare_tokens(file).map(|span| (span, scanner::Origin::BuiltIn));
        let mut held: HashMap<Id, Option<&[u8]>> = wanted.iter().map(|&id| (id, None)).collect();
        for (span, origin) in secrets.chain(tokens) {
            if let Some(value) = held.get_mut(&self.ledger.id(&file[span.clone()], origin)) {
                *value = Some(&file[span]);
            }
        }
        let remembered = |id| self.value(id).filter(|value| memchr::memmem::find(file, value).is_some());
        held.into_iter().filter_map(|(id, value)| Some((id, value.or_else(|| remembered(id))?.to_vec()))).collect()
    }

    /// Sets the scanner up for `destination`, and returns whether text bound there is redacted at all.
    fn aim_at(&mut self, destination: Destination) -> bool {
        self.scanner.set_project_rules_active(destination == Destination::Provider);
        match destination {
            Destination::SessionLog => self.enabled && self.session_hygiene,
            Destination::Provider | Destination::Display => self.enabled,
            Destination::Audit => true,
        }
    }

    fn walk(
        &mut self,
        destination: Destination,
        purpose: Purpose,
        visit: impl Fn(&mut Walk) -> Result<(), InputError>,
    ) -> Result<Redaction, InputError> {
        if !self.aim_at(destination) {
            return Ok(Redaction::default());
        }
        let (edits, findings) = self.settle(|firewall, findings| {
            let mut walk = Walk::new(firewall, findings, purpose);
            visit(&mut walk)?;
            Ok(walk.into_edits())
        })?;
        Ok(Redaction { edits, findings })
    }

    /// Runs `pass`, and again if it learned a value, which may also stand bare before the place that gave it away.
    fn settle<T>(
        &mut self,
        mut pass: impl FnMut(&mut Self, &mut Findings) -> Result<T, InputError>,
    ) -> Result<(T, Vec<Finding>), InputError> {
        let mut findings = Findings::default();
        let mut passes = 0;
        loop {
            let before = self.revision();
            let outcome = pass(self, &mut findings)?;
            passes += 1;
            if self.revision() == before || passes == MAX_PASSES {
                return Ok((outcome, findings.finish()));
            }
            findings.restart();
        }
    }

    /// `text`, which stands under the key `name`, with its secrets hidden. `None` if nothing changes.
    fn hide(&mut self, name: &[u8], text: &[u8], reaches_provider: bool, findings: &mut Findings) -> Option<Vec<u8>> {
        #[cfg(feature = "faults")]
        faults::provoke(text);
        self.learn_recalled(text);
        let mut hidden = self.hide_once(name, text, reaches_provider, findings)?;
        // A placeholder can set free what a secret was glued to. Unless that goes now, the next check changes the text.
        for _ in 1..MAX_PASSES {
            let Some(further) = self.hide_once(name, &hidden, reaches_provider, findings) else { break };
            hidden = further;
        }
        Some(hidden)
    }

    fn hide_once(
        &mut self,
        name: &[u8],
        text: &[u8],
        reaches_provider: bool,
        findings: &mut Findings,
    ) -> Option<Vec<u8>> {
        let found = if name.is_empty() { self.scanner.scan(text) } else { self.scanner.scan_field(name, text) };
        if found.is_empty() {
            return None;
        }
        let mut hidden = Vec::with_capacity(text.len());
        self.ledger.write_hidden(text, &found, reaches_provider, findings, &mut hidden);
        (hidden != text).then_some(hidden)
    }

    /// Makes known each bare token of `text` that hashes to a placeholder from the history.
    fn learn_recalled(&mut self, text: &[u8]) {
        if !self.ledger.vault.has_recalled() {
            return;
        }
        for span in scanner::bare_tokens(text) {
            let token = &text[span];
            let id = self.ledger.key.id(token);
            if let Some(kind) = self.ledger.vault.awaited_kind(id) {
                self.scanner.remember(&kind, token);
                self.ledger.vault.store(id, || kind, token);
            }
        }
    }
}
