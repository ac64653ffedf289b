//! A session as lines, exactly as they are stored.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use anyhow::{Result, bail};

use crate::as_utf8;

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Where a line is. Only reading the file makes one, so it cannot be pointed anywhere else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineRef {
    pub(crate) number: u64,
    pub(crate) offset: u64,
    pub(crate) length: u64,
}

impl LineRef {
    /// Counted from 1. Entries of a document share a number if they begin on the same line.
    pub fn number(self) -> u64 {
        self.number
    }

    /// In bytes from the start of the file, as UTF-8.
    pub fn offset(self) -> u64 {
        self.offset
    }

    /// In bytes, with the line end.
    pub fn length(self) -> u64 {
        self.length
    }

    /// The place of a line that follows this one.
    pub(crate) fn next(self, length: usize) -> Self {
        Self { number: self.number + 1, offset: self.offset + self.length, length: length as u64 }
    }
}

/// One entry and what surrounds it: a line, or a piece of a document. One after another, they are the whole file.
#[derive(Debug)]
pub struct Line {
    /// Where it is.
    pub at: LineRef,
    /// All of it, with the line end.
    pub bytes: Vec<u8>,
    pub(crate) entry: Range<usize>,
}

impl Line {
    pub(crate) fn new(at: LineRef, bytes: Vec<u8>) -> Self {
        let rest = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes).trim_ascii_start();
        let start = bytes.len() - rest.len();
        Self { at, entry: start..start + rest.trim_ascii_end().len(), bytes }
    }

    /// What comes before the entry (a byte order mark, blanks, a document's punctuation), the entry, and what comes
    /// after it.
    pub fn split(&self) -> (&[u8], &[u8], &[u8]) {
        (&self.bytes[..self.entry.start], &self.bytes[self.entry.clone()], &self.bytes[self.entry.end..])
    }

    /// The entry's text, if it is UTF-8. It is empty on a blank line, and may be torn.
    pub fn text(&self) -> Option<&str> {
        simdutf8::basic::from_utf8(self.split().1).ok()
    }
}

/// The lines of a session, read one at a time.
pub struct Lines(pub(crate) Box<dyn Iterator<Item = Result<Line>>>);

impl Lines {
    /// Splits `input`, and refuses a line longer than `max_line_bytes` without reading the rest of it.
    pub fn new(input: impl Read + 'static, max_line_bytes: u32) -> io::Result<Self> {
        let mut reader = BufReader::with_capacity(1 << 16, as_utf8(input)?);
        let mut last = LineRef::default();
        let mut read = move || {
            let mut bytes = Vec::new();
            last = last.next(read_line(&mut reader.by_ref().take(u64::from(max_line_bytes) + 1), &mut bytes)?);
            if last.length > max_line_bytes.into() {
                bail!("line {} is longer than the limit of {} MiB", last.number, max_line_bytes >> 20);
            }
            Ok((last.length > 0).then(|| Line::new(last, bytes)))
        };
        Ok(Self(Box::new(std::iter::from_fn(move || read().transpose()))))
    }
}

/// `read_until`, with a vector search.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    loop {
        let buffer = match reader.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            filled => filled?,
        };
        let end = memchr::memchr(b'\n', buffer).map(|at| at + 1);
        let length = end.unwrap_or(buffer.len());
        line.extend_from_slice(&buffer[..length]);
        reader.consume(length);
        if end.is_some() || length == 0 {
            return Ok(line.len());
        }
    }
}

impl Iterator for Lines {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}
