//! Text that arrives in pieces.

use context_gateway_scanner::{self as scanner, Stream};

use super::ledger::Findings;
use super::{Destination, Firewall, RedactedText};
use crate::json::InputError;

/// How much of one piece is kept, so that a recalled token is still recognised when the next piece completes it.
const SEAM_BYTES: usize = 1024;

/// Redacts as text arrives, and learns forward only.
pub struct TextStream {
    destination: Destination,
    stream: Stream,
    seam: Vec<u8>,
    is_spent: bool,
}

impl TextStream {
    /// A stream with nothing in it yet.
    pub fn new(destination: Destination) -> Self {
        Self { destination, stream: Stream::default(), seam: Vec::new(), is_spent: false }
    }

    /// Takes more bytes, and returns those that are settled.
    pub fn push(&mut self, firewall: &mut Firewall, chunk: Vec<u8>) -> Result<RedactedText, InputError> {
        if !firewall.aim_at(self.destination) {
            return Ok(RedactedText { text: chunk, findings: Vec::new() });
        }
        #[cfg(feature = "faults")]
        super::faults::provoke(&chunk);
        if firewall.ledger.vault.has_recalled() {
            self.seam.extend_from_slice(&chunk);
            firewall.learn_recalled(&self.seam);
            self.seam.drain(..self.seam.len().saturating_sub(SEAM_BYTES));
        }
        let redacted = collect(firewall, chunk.len(), |scanner, settled| {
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
        collect(firewall, 0, |scanner, settled| stream.finish(scanner, settled))
    }
}

fn collect(
    firewall: &mut Firewall,
    expected_bytes: usize,
    scan: impl FnOnce(&mut scanner::Scanner, &mut dyn FnMut(&[u8], &[scanner::Finding])),
) -> RedactedText {
    let mut text = Vec::with_capacity(expected_bytes);
    let mut findings = Findings::default();
    let Firewall { scanner, ledger, .. } = firewall;
    scan(scanner, &mut |piece, found| ledger.write_hidden(piece, found, true, &mut findings, &mut text));
    RedactedText { text, findings: findings.finish() }
}
