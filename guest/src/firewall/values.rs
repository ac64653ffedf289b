//! Checks structured values: results, records and requests.

use context_gateway_json_edit::{Edit, Step, mend_surrogates};

use super::Firewall;
use super::ledger::Finding;
use super::site::{Destination, Treatment};
use super::stale::{self, Passage};
use super::walk::{Position, Purpose, Walk};
use crate::api::Place;
use crate::json::InputError;
use crate::tool::{Part, ToolResult};

/// The answer for a structured value.
#[derive(Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Redaction {
    pub edits: Vec<Edit>,
    pub findings: Vec<Finding>,
}

impl Firewall {
    /// Hides the secrets in a result that is bound for the session log.
    pub fn redact_result(&mut self, result: &ToolResult) -> Result<Redaction, InputError> {
        let origin = self.calls.answer(&result.call_id);
        let (redaction, _) = self.walk(Destination::SessionLog, Purpose::LiveLog, |walk, treatment| {
            let at = |place, reaches_provider| Position::new(place, origin.as_deref(), reaches_provider, treatment);
            for (index, part) in (0..).zip(&result.content) {
                let path = vec!["content".into(), Step::Index(index)];
                match part {
                    Part::Text(text) => walk.text_part(path, text, at(Place::Free, true))?,
                    Part::Other(part) => walk.json(path, part, at(Place::Part, true))?,
                    Part::Image(_) => {}
                }
            }
            if let Some(details) = &result.details {
                walk.json(vec!["details".into()], details, at(Place::Free, false))?;
            }
            if let Some(structured) = &result.structured_content {
                let mut position = at(Place::Structured, false);
                position.site.is_output = true;
                walk.json(vec!["structuredContent".into()], structured, position)?;
            }
            Ok(())
        })?;
        Ok(redaction)
    }

    /// Hides the secrets in a message, a session entry or any other value.
    pub fn redact_record(&mut self, record: &str, destination: Destination) -> Result<Redaction, InputError> {
        let is_being_stored = self.workplace.is_live && destination == Destination::SessionLog;
        let purpose = if is_being_stored { Purpose::LiveLog } else { Purpose::Record };
        Ok(self.walk_root(record, Place::Record, destination, purpose)?.0)
    }

    /// Hides the secrets in a provider request.
    pub fn redact_request(&mut self, payload: &str) -> Result<Redaction, InputError> {
        let (mut redaction, passages) =
            self.walk_root(payload, Place::Payload, Destination::Provider, Purpose::Request)?;
        let verdicts = self.prefixes.judge(&passages);
        if !verdicts.is_empty() {
            let edits = stale::without_stale(&mend_surrogates(payload), redaction.edits, &verdicts);
            redaction.edits = edits.expect("the paths came from this text");
        }
        Ok(redaction)
    }

    fn walk_root(
        &mut self,
        json: &str,
        place: Place,
        destination: Destination,
        purpose: Purpose,
    ) -> Result<(Redaction, Vec<Passage>), InputError> {
        self.walk(destination, purpose, |walk, treatment| {
            walk.json(Vec::new(), json, Position::new(place, None, true, treatment))
        })
    }

    fn walk(
        &mut self,
        destination: Destination,
        purpose: Purpose,
        visit: impl Fn(&mut Walk, Treatment) -> Result<(), InputError>,
    ) -> Result<(Redaction, Vec<Passage>), InputError> {
        let Some(treatment) = self.treatment(destination) else { return Ok(Default::default()) };
        let ((edits, passages), findings) = self.until_settled(|firewall, findings| {
            let mut walk = Walk::new(firewall, findings, purpose);
            walk.is_after_change = destination == Destination::RewrittenLog;
            visit(&mut walk, treatment)?;
            Ok((walk.edits, walk.passages.unwrap_or_default()))
        })?;
        Ok((Redaction { edits, findings }, passages))
    }
}
