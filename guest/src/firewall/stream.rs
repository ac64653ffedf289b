//! Text that arrives in pieces.

use context_gateway_scanner::{self as scanner, Stream};
use foldhash::HashMap;

use super::Firewall;
use super::knowledge::Knowledge;
use super::ledger::Findings;
use super::site::{Destination, Site, Treatment};
use super::text::{RedactedText, origin_of};
use super::vault::Finder;
use crate::json::InputError;
use crate::origin::Origin;

/// How much of one piece is kept, so that a recalled token is still recognised when the next piece completes it.
const OVERLAP_BYTES: usize = 1024;
/// A file whose path says that it is a secret is held back whole, unless it is longer than this.
const MAX_WHOLE_BYTES: usize = 256 << 10;

/// Redacts text as it arrives. A value that is learned late is not hidden in what has been returned already.
pub struct TextStream {
    /// `None` if the settings leave the text alone.
    treatment: Option<Treatment>,
    origin: Option<Origin>,
    whole: Option<Vec<u8>>,
    stream: Stream,
    overlap: Vec<u8>,
    has_failed: bool,
}

impl TextStream {
    /// A stream with nothing in it yet, from the file that the user calls `source`.
    pub fn new(firewall: &Firewall, source: Option<&str>, destination: Destination) -> Self {
        let (origin, treatment) = (source.map(origin_of), firewall.treatment(destination));
        let stream = Stream::new(&scanner::Origin {
            path: origin.as_ref().and_then(|origin| origin.file.as_deref()).unwrap_or_default(),
            is_illustration: origin.as_ref().is_some_and(|origin| origin.is_illustration),
            uses_project_rules: treatment.is_some_and(|treatment| treatment.uses_project_rules),
            ..Default::default()
        });
        let whole = origin.as_ref().filter(|origin| origin.needs_whole_text()).map(|_| Vec::new());
        Self { treatment, origin, whole, stream, overlap: Vec::new(), has_failed: false }
    }

    /// Takes more bytes, and returns those that are settled.
    pub fn push(&mut self, firewall: &mut Firewall, mut chunk: Vec<u8>) -> Result<RedactedText, InputError> {
        let Some(treatment) = self.treatment else { return Ok(RedactedText { text: chunk, findings: Vec::new() }) };
        if let Some(whole) = &mut self.whole {
            whole.append(&mut chunk);
            chunk = self.whole.take_if(|whole| whole.len() > MAX_WHOLE_BYTES).unwrap_or_default();
        }
        #[cfg(feature = "faults")]
        super::faults::provoke(&chunk);
        if firewall.vault().unresolved() > 0 {
            self.overlap.extend_from_slice(&chunk);
            firewall.knowledge.learn_recalled(&self.overlap);
            self.overlap.drain(..self.overlap.len().saturating_sub(OVERLAP_BYTES));
        }
        let site = Site::of_text(self.origin.as_ref(), treatment);
        let redacted = collect(&mut firewall.knowledge, site, chunk.len(), |scanner, settled| {
            self.has_failed = self.has_failed || self.stream.push(scanner, &chunk, settled).is_err();
        });
        if self.has_failed { Err(InputError::TooLarge) } else { Ok(redacted) }
    }

    /// Takes the last bytes, and returns all that has not been.
    pub fn push_last(&mut self, firewall: &mut Firewall, chunk: Vec<u8>) -> Result<RedactedText, InputError> {
        let (mut settled, mut rest) = (self.push(firewall, chunk)?, self.finish(firewall));
        settled.text.append(&mut rest.text);
        let mut later: HashMap<&str, u32> = rest.findings.iter().map(|it| (&*it.placeholder, it.occurrences)).collect();
        for finding in &mut settled.findings {
            finding.occurrences += later.remove(&*finding.placeholder).unwrap_or(0);
        }
        settled.findings.extend(rest.findings.iter().filter(|it| later.contains_key(&*it.placeholder)).cloned());
        Ok(settled)
    }

    /// Returns all that was held back.
    pub fn finish(&mut self, firewall: &mut Firewall) -> RedactedText {
        let stream = std::mem::take(&mut self.stream);
        let Some(treatment) = self.treatment.filter(|_| !self.has_failed) else { return RedactedText::default() };
        let site = Site::of_text(self.origin.as_ref(), treatment);
        if let Some(whole) = self.whole.take() {
            return firewall.redact_at(whole, site).unwrap_or_default();
        }
        collect(&mut firewall.knowledge, site, 0, |scanner, settled| stream.finish(scanner, settled))
    }
}

fn collect(
    Knowledge { scanner, ledger, .. }: &mut Knowledge,
    site: Site,
    expected_bytes: usize,
    scan: impl FnOnce(&mut scanner::Scanner, &mut dyn FnMut(&[u8], &[scanner::Finding])),
) -> RedactedText {
    let mut text = Vec::with_capacity(expected_bytes);
    let mut findings = Findings::default();
    scan(scanner, &mut |piece, found| {
        for finding in found {
            ledger.record(piece, finding, site, Finder::Conversation);
        }
        ledger.write_hidden(piece, found, site, &mut findings, &mut text);
    });
    RedactedText { text, findings: findings.finish() }
}
