//! Scans input that arrives in pieces.

use super::found::into_findings;
use super::resolve::{Depth, walk};
use super::scanner::Scanner;
use crate::finding::{Finding, Origin};
use crate::judge;
use crate::knowledge::files::Dialect;
use crate::syntax::{LOOK_BEHIND_BYTES, Walk};
use crate::text::escape::Escaping;

/// The longest line that a [`Stream`] accepts, without its line feed.
pub const MAX_LINE_BYTES: usize = 128 << 20;

/// Large chunks are taken in slices that stay in the processor's cache.
const SLICE_BYTES: usize = 128 << 10;

/// A line is longer than [`MAX_LINE_BYTES`]. Nothing of it was released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a line is longer than {} MiB", MAX_LINE_BYTES >> 20)]
pub struct LineTooLong;

/// Finds what [`Scanner::scan`] would find in the whole input, however it is cut. The one exception is the start of a
/// value that a terminal has wrapped, if it is too short, too plain or glued to other text to tell until the next line has come.
///
/// Each line is released as soon as it is complete, unless the lines after it decide whether it is secret. Then at most
/// [`LOOK_AHEAD_BYTES`](crate::LOOK_AHEAD_BYTES) and one more line are held back.
pub struct Stream {
    /// Complete lines without terminal escape sequences. Some released lines are kept, for readers that look back.
    plain: Vec<u8>,
    /// The unreleased lines in their original bytes, if they had any such sequence.
    raw: Option<Vec<u8>>,
    /// How much of `plain` is released.
    released: usize,
    incomplete_line: Vec<u8>,
    walk: Walk,
    origin: Origin<'static>,
}

impl Default for Stream {
    fn default() -> Self {
        Self::new(&Origin::default())
    }
}

impl Stream {
    /// A stream of text from `origin`, whose name, heading and given stretches do not count here.
    pub fn new(origin: &Origin) -> Self {
        let Origin { path, is_illustration, is_by_model, uses_project_rules, .. } = *origin;
        let walk = walk(judge::verdict, Dialect::of(path), Depth::default(), false);
        let origin = Origin { is_illustration, is_by_model, uses_project_rules, ..Origin::default() };
        Self { plain: Vec::new(), raw: None, released: 0, incomplete_line: Vec::new(), walk, origin }
    }

    /// Takes the next chunk. `settled` gets consecutive pieces of the input, each with findings relative to that piece.
    pub fn push(
        &mut self,
        scanner: &mut Scanner,
        chunk: &[u8],
        mut settled: impl FnMut(&[u8], &[Finding]),
    ) -> Result<(), LineTooLong> {
        for slice in chunk.chunks(SLICE_BYTES) {
            let first_end = memchr::memchr(b'\n', slice);
            if self.incomplete_line.len() + first_end.unwrap_or(slice.len()) > MAX_LINE_BYTES {
                return Err(LineTooLong);
            }
            let mut rest = slice;
            if let Some(first_end) = first_end {
                let last_end = memchr::memrchr(b'\n', slice).unwrap_or(first_end);
                self.incomplete_line.extend_from_slice(&slice[..=first_end]);
                let first = std::mem::take(&mut self.incomplete_line);
                self.add(&first);
                drop(first);
                self.add(&slice[first_end + 1..=last_end]);
                self.advance(scanner, false, &mut settled);
                rest = &slice[last_end + 1..];
            }
            self.incomplete_line.extend_from_slice(rest);
        }
        Ok(())
    }

    /// Ends the input and releases the rest.
    pub fn finish(mut self, scanner: &mut Scanner, mut settled: impl FnMut(&[u8], &[Finding])) {
        let last = std::mem::take(&mut self.incomplete_line);
        self.add(&last);
        drop(last);
        self.advance(scanner, true, &mut settled);
    }

    fn add(&mut self, lines: &[u8]) {
        let plain = Escaping::Terminal.decode(lines);
        if plain.len() != lines.len() || self.raw.is_some() {
            self.raw.get_or_insert_with(|| self.plain[self.released..].to_vec()).extend_from_slice(lines);
        }
        self.plain.extend_from_slice(&plain);
    }

    fn advance(&mut self, scanner: &mut Scanner, is_last: bool, settled: &mut dyn FnMut(&[u8], &[Finding])) {
        let (decided, marks) = self.walk.feed(&self.plain, is_last);
        let mut found = scanner.pass(&self.origin).resolve(&self.plain, decided.clone(), marks, Depth::default());
        for found in &mut found {
            found.span = found.span.start - decided.start..found.span.end - decided.start;
        }
        let mut piece = &self.plain[decided.clone()];
        if let Some(raw) = &self.raw {
            Escaping::Terminal.map_to_source(raw, found.iter_mut().map(|found| &mut found.span));
            // Terminal sequences hold no line feed, so both texts have the same lines.
            piece = match memchr::memchr_iter(b'\n', &self.plain[decided.end..]).count() {
                0 => raw,
                held => &raw[..memchr::memrchr_iter(b'\n', raw).nth(held).map_or(0, |index| index + 1)],
            };
        }
        if !piece.is_empty() {
            settled(piece, &into_findings(found));
        }
        let length = piece.len();
        self.raw.take_if(|raw| {
            raw.drain(..length);
            raw.is_empty()
        });
        self.released = decided.end;

        let spare = self.walk.first_needed().saturating_sub(2 * LOOK_BEHIND_BYTES);
        if spare > self.plain.len() / 2 {
            self.plain.drain(..spare);
            self.walk.shift(spare);
            self.released -= spare;
        }
    }
}
