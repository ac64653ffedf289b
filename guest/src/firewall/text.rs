//! Checks plain text.

use super::Firewall;
use super::ledger::Finding;
use super::site::{Destination, Site};
use crate::json::{self, InputError};
use crate::origin::Origin;
use crate::workplace::Workplace;

/// The answer for plain text.
#[derive(Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct RedactedText {
    pub text: Vec<u8>,
    pub findings: Vec<Finding>,
}

impl Firewall {
    /// Hides the secrets in plain text, which comes from the file that the user calls `source`.
    pub fn redact_text(
        &mut self,
        text: Vec<u8>,
        source: Option<&str>,
        destination: Destination,
    ) -> Result<RedactedText, InputError> {
        match self.treatment(destination) {
            Some(treatment) => self.redact_at(text, Site::of_text(source.map(origin_of).as_ref(), treatment)),
            None => Ok(RedactedText { text, findings: Vec::new() }),
        }
    }

    pub(super) fn redact_at(&mut self, text: Vec<u8>, site: Site) -> Result<RedactedText, InputError> {
        json::check_size(text.len())?;
        let (hidden, findings) = self.until_settled(|firewall, findings| Ok(firewall.hide(&text, site, findings)))?;
        Ok(RedactedText { text: hidden.unwrap_or(text), findings })
    }
}

/// The origin of a file that the user names. It need not lie in the project, so its path is judged and shown as given.
pub(super) fn origin_of(source: &str) -> Origin {
    let nowhere = Workplace::default();
    Origin::of_file(&nowhere.absolute(source), &nowhere)
}
