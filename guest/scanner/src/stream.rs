//! Scans input that arrives in pieces.

use crate::decode::Escaping;
use crate::detect::Detector;
use crate::resolve::into_findings;
use crate::scanner::{Finding, Scanner};

/// The longest line that a [`Stream`] accepts, without its line feed.
pub const MAX_LINE_BYTES: usize = 128 << 20;

/// Large chunks are taken in slices that stay in the processor's cache.
const SLICE_BYTES: usize = 128 << 10;

/// A line is longer than [`MAX_LINE_BYTES`]. Nothing of it was released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a line is longer than {} MiB", MAX_LINE_BYTES >> 20)]
pub struct LineTooLong;

/// Finds what [`Scanner::scan`] would find in the whole input, however it is cut.
///
/// Each line is released as soon as it is complete, unless the lines after it decide whether it is secret. Then at most
/// [`LOOK_AHEAD_BYTES`](crate::LOOK_AHEAD_BYTES) and one more line are held back.
#[derive(Default)]
pub struct Stream {
    /// Input that is not released yet: the lines that are held back, then the start of an incomplete one.
    pending: Vec<u8>,
    /// Where the incomplete line starts in `pending`.
    complete: usize,
    /// How much the held lines come to without terminal sequences, which is what the detector has seen of them.
    fed: usize,
    detector: Detector,
}

impl Stream {
    /// A stream of the file at `path`. Neither argument changes a finding yet.
    pub fn new(_path: &str, _is_illustration: bool) -> Self {
        Self::default()
    }

    /// Takes the next chunk. `settled` gets consecutive pieces of the input, each with findings relative to that piece.
    pub fn push(
        &mut self,
        scanner: &mut Scanner,
        chunk: &[u8],
        mut settled: impl FnMut(&[u8], &[Finding]),
    ) -> Result<(), LineTooLong> {
        for slice in chunk.chunks(SLICE_BYTES) {
            let first_break = memchr::memchr(b'\n', slice);
            if self.pending.len() - self.complete + first_break.unwrap_or(slice.len()) > MAX_LINE_BYTES {
                return Err(LineTooLong);
            }
            self.pending.extend_from_slice(slice);
            if let Some(last_break) = first_break.and_then(|_| memchr::memrchr(b'\n', slice)) {
                self.complete = self.pending.len() - slice.len() + last_break + 1;
                self.advance(scanner, false, &mut settled);
            }
        }
        Ok(())
    }

    /// Ends the input and releases the rest.
    pub fn finish(mut self, scanner: &mut Scanner, mut settled: impl FnMut(&[u8], &[Finding])) {
        self.complete = self.pending.len();
        self.advance(scanner, true, &mut settled);
    }

    fn advance(&mut self, scanner: &mut Scanner, is_last: bool, settled: &mut dyn FnMut(&[u8], &[Finding])) {
        let raw = &self.pending[..self.complete];
        let plain = Escaping::Terminal.decode(raw);
        self.detector.feed(&plain, self.fed);
        if is_last {
            self.detector.finish(&plain);
        }
        let decided = self.detector.decided(&plain);
        let mut found = scanner.resolve(&plain[..decided], self.detector.take_hits(decided), 0);
        let mut released = decided;
        if plain.len() != raw.len() {
            Escaping::Terminal.restore(raw, found.iter_mut().map(|found| &mut found.span));
            // Terminal sequences hold no line feed, so both texts have the same lines.
            released = match memchr::memchr_iter(b'\n', &plain[decided..]).count() {
                0 => raw.len(),
                held => memchr::memrchr_iter(b'\n', raw).nth(held).map_or(0, |index| index + 1),
            };
        }
        if released > 0 {
            settled(&raw[..released], &into_findings(found));
        }
        self.fed = plain.len() - decided;
        self.complete -= released;
        self.pending.drain(..released);
    }
}
