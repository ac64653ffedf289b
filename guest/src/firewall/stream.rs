//! Text that arrives in pieces.

use std::rc::Rc;

use context_gateway_scanner::{self as scanner, Stream};

use super::ledger::Findings;
use super::vault::Finder;
use super::{Destination, Firewall, RedactedText, Site};
use crate::json::InputError;
use crate::origin::Origin;

/// How much of one piece is kept, so that a recalled token is still recognised when the next piece completes it.
const SEAM_BYTES: usize = 1024;
/// A file whose path says that it is a secret is held back whole, unless it is longer than this.
const MAX_WHOLE_BYTES: usize = 256 << 10;

/// Redacts as text arrives, and learns forward only.
pub struct TextStream {
    destination: Destination,
    origin: Option<Rc<Origin>>,
    whole: Option<Vec<u8>>,
    stream: Stream,
    seam: Vec<u8>,
    is_spent: bool,
}

impl TextStream {
    /// A stream with nothing in it yet.
    pub fn new(firewall: &Firewall, destination: Destination) -> Self {
        let origin = firewall.named_source.clone();
        let of_file = |origin: &Origin| Stream::new(origin.file.as_deref().unwrap_or_default(), origin.is_illustration);
        let stream = origin.as_deref().map(of_file).unwrap_or_default();
        let whole = origin.as_ref().filter(|origin| origin.needs_whole_text()).map(|_| Vec::new());
        Self { destination, origin, whole, stream, seam: Vec::new(), is_spent: false }
    }

    /// Takes more bytes, and returns those that are settled.
    pub fn push(&mut self, firewall: &mut Firewall, mut chunk: Vec<u8>) -> Result<RedactedText, InputError> {
        if !firewall.aim_at(self.destination) {
            return Ok(RedactedText { text: chunk, findings: Vec::new() });
        }
        if let Some(whole) = &mut self.whole {
            whole.append(&mut chunk);
            chunk = self.whole.take_if(|whole| whole.len() > MAX_WHOLE_BYTES).unwrap_or_default();
        }
        #[cfg(feature = "faults")]
        super::faults::provoke(&chunk);
        if firewall.ledger.vault.awaited() > 0 {
            self.seam.extend_from_slice(&chunk);
            firewall.learn_recalled(&self.seam);
            self.seam.drain(..self.seam.len().saturating_sub(SEAM_BYTES));
        }
        let redacted = collect(firewall, self.origin.as_deref(), chunk.len(), |scanner, settled| {
            self.is_spent = self.is_spent || self.stream.push(scanner, &chunk, settled).is_err();
        });
        if self.is_spent { Err(InputError::TooLarge) } else { Ok(redacted) }
    }

    /// Returns all that was held back.
    pub fn finish(&mut self, firewall: &mut Firewall) -> RedactedText {
        let stream = std::mem::take(&mut self.stream);
        if self.is_spent || !firewall.aim_at(self.destination) {
            return RedactedText::default();
        }
        if let Some(whole) = self.whole.take() {
            return firewall.redact_file(whole, self.origin.as_deref()).unwrap_or_default();
        }
        collect(firewall, self.origin.as_deref(), 0, |scanner, settled| stream.finish(scanner, settled))
    }
}

fn collect(
    firewall: &mut Firewall,
    origin: Option<&Origin>,
    expected_bytes: usize,
    scan: impl FnOnce(&mut scanner::Scanner, &mut dyn FnMut(&[u8], &[scanner::Finding])),
) -> RedactedText {
    let mut text = Vec::with_capacity(expected_bytes);
    let mut findings = Findings::default();
    let Firewall { scanner, ledger, .. } = firewall;
    let site = Site::of_text(origin);
    scan(scanner, &mut |piece, found| {
        for finding in found {
            ledger.meet(piece, finding, site, Finder::Conversation);
        }
        ledger.write_hidden(piece, found, site, &mut findings, &mut text);
    });
    RedactedText { text, findings: findings.finish() }
}
