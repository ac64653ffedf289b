//! Tables whose header names a column as a credential's: SQL results, CSV, Markdown and aligned columns.

use std::ops::Range;

use crate::bytes::{Class, QUOTE, Text, words};
use crate::detect::Line;
use crate::inline::literal;
use crate::inline::offer;
use crate::judge::name::{Name, Strength};
use crate::judge::{FUNCTION_WORDS, Setting, shape};
use crate::multiline::gutter;

const LONGEST_HEADER: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Border {
    Bar,
    Byte(u8),
    /// Two spaces or more.
    Gap,
    /// The rows of SQL's `VALUES`.
    Tuple,
}

pub(super) struct Table {
    border: Border,
    cells: usize,
    /// The index of each column of credentials, where its header starts, and its name.
    columns: Vec<(usize, usize, Name)>,
    /// Lines in a row that were not rows.
    misfits: usize,
}

impl Table {
    pub fn open(text: &[u8]) -> Option<Self> {
        static HEADER: Class = Class::alphanumeric_and(" \t_-.|,;\"*#`/");
        let fits = |byte: u8| HEADER.has(byte) || !byte.is_ascii();
        let last = text.before(text.len());
        if text.len() > LONGEST_HEADER || !fits(last) || matches!(last, b';' | b',') {
            return None;
        }
        let start = gutter::content(text).start;
        let header = &text[start..];
        if text.forward(HEADER.end(text, start), fits) < text.len() || header.holds(", ") {
            return None;
        }
        let border = match () {
            () if header.contains(&b'|') || header.holds("│") || header.holds("┃") => Border::Bar,
            () => b"\t,;".iter().find(|byte| header.contains(byte)).map_or(Border::Gap, |&byte| Border::Byte(byte)),
        };
        if border == Border::Gap && !header.holds("  ") {
            return None;
        }
        let cells = cells(text, start, border);
        let is_label = |cell: &Range<usize>| {
            let label = &text[cell.clone()];
            words(label).count() <= 5
                && !label.at(0).is_ascii_digit()
                && !(label.contains(&b' ')
                    && words(label).any(|word| FUNCTION_WORDS.has(word) && !word.eq_ignore_ascii_case(b"at")))
        };
        if cells.len() < 2 || !cells.iter().all(is_label) {
            return None;
        }
        Self::with_header(text, &cells, border)
    }

    /// `INSERT INTO t (name, password) VALUES` and `COPY t (name, password) FROM stdin`
    pub fn open_statement(line: &mut Line) -> Option<Self> {
        let text = line.text;
        let head = text.up_to(LONGEST_HEADER);
        let ends = [(") VALUES", Border::Tuple), (") values", Border::Tuple), (") FROM stdin", Border::Byte(b'\t'))];
        let (end, border) = memchr::memchr_iter(b')', head).find_map(|at| {
            ends.iter().find(|(words, _)| head[at..].starts_with(words.as_bytes())).map(|&(_, border)| (at, border))
        })?;
        let start = memchr::memrchr(b'(', &head[..end])? + 1;
        let table = Self::with_header(text, &cells(&text[..end], start, Border::Byte(b',')), border)?;
        table.tuples(line, end);
        Some(table)
    }

    /// Returns whether there was a row.
    fn tuples(&self, line: &mut Line, from: usize) -> bool {
        let text = line.text;
        let (mut at, mut index, mut depth, mut is_row) = (from, 0, 0, false);
        while at < text.len() {
            match text[at] {
                b'\'' | b'"' if depth > 0 => {
                    let Some((value, after)) = literal::quoted(text, at) else { break };
                    if let Some(&(_, _, name)) = self.columns.iter().find(|column| column.0 == index) {
                        offer(line, value, name, if depth == 1 { Setting::Quoted } else { Setting::Loose });
                    }
                    at = after - 1;
                }
                b'(' => (index, depth, is_row) = (if depth == 0 { 0 } else { index }, depth + 1, true),
                b')' if depth > 0 => depth -= 1,
                b',' if depth == 1 => index += 1,
                b';' => return false,
                _ => {}
            }
            at += 1;
        }
        is_row
    }

    fn with_header(text: &[u8], cells: &[Range<usize>], border: Border) -> Option<Self> {
        let column = |(index, cell): (usize, &Range<usize>)| {
            let name = Name::classify(&text[cell.clone()], b"").filter(|name| name.strength < Strength::Faint)?;
            Some((index, cell.start, name))
        };
        let columns: Vec<_> = cells.iter().enumerate().filter_map(column).collect();
        (!columns.is_empty()).then_some(Self { border, cells: cells.len(), columns, misfits: 0 })
    }

    /// Returns whether the table goes on.
    pub fn read(&mut self, line: &mut Line) -> bool {
        let text = line.text;
        if self.border == Border::Tuple {
            let start = gutter::content(text).start;
            return text.at(start) == b'(' && self.tuples(line, start);
        }
        if !text.iter().any(u8::is_ascii_alphanumeric) {
            self.misfits += 1;
            return self.misfits < 2 && !text.is_empty();
        }
        // A row's first cell may look like a gutter, so the row is also read from its very start.
        let row = [gutter::content(text).start, gutter::indentation_end(text, 0)]
            .map(|start| cells(text, start, self.border))
            .into_iter()
            .reduce(|first, second| if first.len() == self.cells { first } else { second })
            .unwrap_or_default();
        let fits = row.len() == self.cells;
        for &(index, start, name) in &self.columns {
            let aligned = || row.iter().find(|cell| self.border == Border::Gap && cell.start == start);
            if let Some(cell) = if fits { row.get(index) } else { aligned() } {
                let setting = if shape::is_random(&text[cell.clone()]) { Setting::Bare } else { Setting::Loose };
                offer(line, cell.clone(), name, setting);
            }
        }
        self.misfits = 0;
        fits || self.border == Border::Gap && row.len() >= 2
    }
}

/// The cells of a line, without padding and quotes.
fn cells(text: &[u8], from: usize, border: Border) -> Vec<Range<usize>> {
    const MOST: usize = 256;
    let text = text.trim_ascii_end();
    let mut cells = Vec::new();
    let (mut start, mut at, mut is_quoted) = (from, from, false);
    while at <= text.len() && cells.len() < MOST {
        let width = match (border, text.rest(at)) {
            (_, []) => 1,
            (Border::Byte(_), [b'"', ..]) => {
                is_quoted = !is_quoted;
                0
            }
            (Border::Byte(border), [byte, ..]) => usize::from(border == *byte && !is_quoted),
            (Border::Bar, [b'|', ..]) => 1,
            (Border::Bar, [0xe2, 0x94, 0x82 | 0x83, ..]) => 3,
            (Border::Gap, [b' ', b' ', ..]) => text.forward(at, |byte| byte == b' ') - at,
            _ => 0,
        };
        if width > 0 {
            let cell = text.trimmed(start..at);
            let quotes =
                usize::from(cell.len() >= 2 && QUOTE.has(text[cell.start]) && text[cell.start] == text[cell.end - 1]);
            if !(cell.is_empty() && border == Border::Bar && (at == from || start == text.len())) {
                cells.push(cell.start + quotes..cell.end - quotes);
            }
            start = at + width;
        }
        at += width.max(1);
    }
    cells
}
