//! Splits a session file into lines, exactly as they are stored.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use context_gateway_json_edit::Fields;

use crate::{as_utf8, open_regular};

const NEWEST_FORMAT: u32 = 3;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Where a line is. Only reading the file makes one, so it cannot be pointed anywhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineRef {
    number: u64,
    offset: u64,
    length: u64,
}

impl LineRef {
    /// Counted from 1.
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
}

/// One line.
#[derive(Debug)]
pub struct Line {
    /// Where it is.
    pub at: LineRef,
    /// All of it, with the line end.
    pub bytes: Vec<u8>,
}

impl Line {
    /// What comes before the entry (a byte order mark, blanks), the entry, and what comes after it.
    pub fn split(&self) -> (&[u8], &[u8], &[u8]) {
        let rest = self.bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.bytes).trim_ascii_start();
        let (entry, after) = rest.split_at(rest.trim_ascii_end().len());
        (&self.bytes[..self.bytes.len() - rest.len()], entry, after)
    }

    /// The entry's text, if it is UTF-8. It is empty on a blank line, and may be torn.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self.split().1).ok()
    }
}

/// The lines of a file, read one at a time.
pub struct Lines {
    reader: BufReader<Box<dyn Read>>,
    max_line_bytes: u32,
    last: LineRef,
}

impl Lines {
    /// Splits `input`, and refuses a line longer than `max_line_bytes` without reading the rest of it.
    pub fn new(input: impl Read + 'static, max_line_bytes: u32) -> io::Result<Self> {
        let reader = BufReader::with_capacity(1 << 16, Box::new(as_utf8(input)?.0) as Box<dyn Read>);
        Ok(Self { reader, max_line_bytes, last: LineRef { number: 0, offset: 0, length: 0 } })
    }

    fn read(&mut self) -> Result<Option<Line>> {
        let mut bytes = Vec::new();
        let length =
            self.reader.by_ref().take(u64::from(self.max_line_bytes) + 1).read_until(b'\n', &mut bytes)? as u64;
        self.last = LineRef { number: self.last.number + 1, offset: self.last.offset + self.last.length, length };
        if length > self.max_line_bytes.into() {
            bail!("line {} is longer than the limit of {} MiB", self.last.number, self.max_line_bytes >> 20);
        }
        Ok((length > 0).then_some(Line { at: self.last, bytes }))
    }
}

impl Iterator for Lines {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

/// A file that begins with a session header. It is only ever read.
#[derive(Clone, Debug)]
pub struct SessionFile {
    path: PathBuf,
    id: String,
    max_line_bytes: u32,
}

impl SessionFile {
    /// Checks the header. Errors give the cause; the caller names the file.
    pub fn open(path: &Path, max_line_bytes: u32) -> Result<Self> {
        let mut file = Self { path: path.to_owned(), id: String::new(), max_line_bytes };
        let first = file.lines()?.find(|line| !line.as_ref().is_ok_and(|line| line.text() == Some("")));
        let first = first.context("not a Pi session: the file is empty")??;
        let number = first.at.number;
        let header = first.text().and_then(Fields::parse);
        let header = header.with_context(|| format!("not a Pi session: line {number} is not a JSON object"))?;
        ensure!(
            header.is("type", "session"),
            "not a Pi session: line {number} is not a header with \"type\": \"session\""
        );
        let format = header.json("version").and_then(|version| version.parse().ok()).unwrap_or(1);
        ensure!(
            format <= NEWEST_FORMAT,
            "session format {format} is newer than {NEWEST_FORMAT}, the newest that can be read"
        );
        file.id = header.text("id").unwrap_or_default();
        Ok(file)
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The session's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Every line, from the header on.
    pub fn lines(&self) -> Result<Lines> {
        Ok(Lines::new(open_regular(&self.path)?, self.max_line_bytes)?)
    }

    /// Reads that one line.
    pub fn line(&self, at: LineRef) -> io::Result<Line> {
        let mut file = open_regular(&self.path)?;
        let mut bytes = vec![0; at.length as usize];
        match as_utf8(file.try_clone()?)? {
            // Offsets count UTF-8 bytes, so a file in another encoding cannot be entered in the middle.
            (mut converted, Some(_)) => {
                io::copy(&mut converted.by_ref().take(at.offset), &mut io::sink())?;
                converted.read_exact(&mut bytes)?;
            }
            (_, None) => {
                file.seek(SeekFrom::Start(at.offset))?;
                file.read_exact(&mut bytes)?;
            }
        }
        Ok(Line { at, bytes })
    }
}
