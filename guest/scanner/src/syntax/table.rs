//! Tables with a credential's name at the head of a column: CSV, the output of database clients, Markdown and SQL.
//!
//! A table can be endless, so it is the one reader with a state of its own.

use std::ops::Range;

use super::mark::Form;
use super::reader::{Cursor, Label, Line, Reader};
use super::site::last_word;
use super::value;
use crate::knowledge::lexicon::{Role, Sense};
use crate::knowledge::name::Name;
use crate::text::{BLANK, Class, NAME, Text, characters, fields, line_end, name_before, next_line, quote};

const LONGEST_HEADER: usize = 4096;
/// A table ends after this many lines in a row that are not rows of it.
const MOST_STRAY_LINES: usize = 3;
/// A quoted cell has at most this many lines.
const MOST_CELL_LINES: usize = 200;
const SEPARATORS: [&str; 6] = ["│", "|", "\t", ",", ";", "</t"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Separated(&'static str),
    /// Columns are lined up with blanks. Each is known by how many characters stand in front of it.
    Aligned,
    /// SQL's rows in parentheses.
    Tuples,
}

struct Column {
    /// Its index, or in an aligned table its offset in characters.
    place: usize,
    name: Name,
    heading: Box<[u8]>,
}

pub(super) struct Table {
    layout: Layout,
    columns: Vec<Column>,
    width: usize,
    form: Form,
    /// Where the header was met, and the first line that is not read yet.
    pub opened_at: Option<usize>,
    pub next: usize,
    stray_lines: usize,
    /// If a quoted cell is open: the cells before it, and its lines so far.
    open_cell: Option<(usize, usize)>,
}

/// Splits `span` at each `separator` outside quotes. Returns whether a quote is left open.
fn split(text: &[u8], span: Range<usize>, separator: &str, mut is_quoted: bool, cells: &mut Vec<Range<usize>>) -> bool {
    let (text, sign) = (&text[..span.end], separator.as_bytes());
    let (mut start, mut at) = (span.start, span.start);
    // A padded table does not quote, and its cells may hold its separator.
    let is_padded = sign == b"|" && text[span.clone()].holds(" | ");
    while let Some(offset) = memchr::memchr2(sign[0], b'"', text.rest(at)) {
        at += offset;
        if text[at] == b'"' {
            let is_edge = is_quoted || text.before(at) == b'"' || text[start..at].iter().all(|&byte| byte == b' ');
            is_quoted ^= is_edge && sign.len() == 1 && !is_padded;
        } else if !is_quoted
            && text[at..].starts_with(sign)
            && !(is_padded && text.before(at) > b' ' && text.at(at + 1) > b' ')
        {
            cells.push(start..at);
            start = at + sign.len();
        }
        at += 1;
    }
    cells.push(start..text.len());
    is_quoted
}

/// A cell without its blanks, quotes and tags.
fn bare(text: &[u8], cell: Range<usize>, separator: &str) -> Range<usize> {
    let start = if separator == "</t" {
        cell.start + text[cell.clone()].backward(cell.len(), |byte| byte != b'>')
    } else {
        cell.start
    };
    let cell = text.trimmed(start..cell.end);
    match &text[cell.clone()] {
        [first @ (b'"' | b'\'' | b'`'), .., last] if first == last => cell.start + 1..cell.end - 1,
        _ => cell,
    }
}

fn is_heading(cell: &[u8]) -> bool {
    static HEADING: Class = Class::alphanumeric_and(" _-./#%?*()");
    let count = |sign: u8| cell.iter().filter(|&&byte| byte == sign).count();
    cell.len() <= 48
        && cell.iter().all(|&byte| HEADING.has(byte) || !byte.is_ascii())
        && count(b'(') == count(b')')
        && count(b' ') <= 4
}

impl Table {
    pub const LONGEST_HEADER: usize = LONGEST_HEADER;

    /// The same table, for a text that holds only rows of it.
    pub fn restarted(self) -> Self {
        Self { opened_at: None, next: 0, stray_lines: 0, open_cell: None, ..self }
    }

    /// The table that `line` heads, if it does. It has `name` at `at`.
    pub fn open(line: Line, at: usize, name: Name) -> Option<Self> {
        let text = line.text;
        if line.bytes().len() > LONGEST_HEADER {
            return Self::of_statement(line, at);
        }
        static IN_HEADER: Class = Class::alphanumeric_and(" _-./#%?*()\t,;|\"'`<>=");
        let rest =
            text.forward(at, |byte| IN_HEADER.has(byte) && (byte != b'=' || text.ends_with(b">")) || !byte.is_ascii());
        if rest < text.len() {
            return Self::of_statement(line, at);
        }
        if name.sense == Sense::Password && text.trimmed(line.start..line.end()) == (at..NAME.end(text, at)) {
            return Self::new(
                Layout::Separated("|"),
                std::iter::once((0, line.bytes().trim_ascii())),
                Form::Distant,
                at,
                line.end(),
            );
        }
        let mut cells = Vec::new();
        let separator = SEPARATORS.into_iter().find(|separator| {
            line.bytes().holds(separator) && (*separator != "\t" || text[line.content()..].contains(&b'\t'))
        });
        let Some(separator) = separator else {
            return Self::aligned(line, at).or_else(|| Self::of_statement(line, at));
        };
        split(text, line.start..line.end(), separator, false, &mut cells);
        cells[0].start = cells[0].end.min(line.content());
        let headings: Vec<_> = cells.into_iter().map(|cell| bare(text, cell, separator)).collect();
        // A gutter may have separators of its own.
        let content = line.content();
        if !headings.iter().all(|cell| cell.end <= content || is_heading(&text[cell.clone()])) {
            return Self::of_statement(line, at);
        }
        if headings.iter().filter(|cell| !cell.is_empty()).count() < 2 && separator == "," {
            return None;
        }
        let is_tight = !line.bytes().holds(", ") && !BLANK.has(text[line.start]) && !text.ends_with(b";");
        let form = if separator.len() == 1 && separator != "|" && is_tight { Form::Bare } else { Form::Adjacent };
        Self::new(
            Layout::Separated(separator),
            headings.iter().map(|cell| &text[cell.clone()]).enumerate(),
            form,
            at,
            line.end(),
        )
    }

    fn aligned(line: Line, at: usize) -> Option<Self> {
        let (text, mut start, mut headings) = (line.text, line.content(), Vec::new());
        while start < text.len() {
            let end = text[start..].position_of("  ").map_or(text.len(), |length| start + length);
            headings.push((characters(&text[line.start..start]), &text[start..end]));
            start = BLANK.end(text, end);
        }
        let is_header = headings.len() > 1
            && headings.iter().all(|(_, heading)| is_heading(heading) && !heading.iter().any(u8::is_ascii_digit));
        is_header.then(|| Self::new(Layout::Aligned, headings.into_iter(), Form::Adjacent, at, line.end()))?
    }

    /// `INSERT INTO t (a, b) VALUES …` and `COPY t (a, b) FROM stdin`
    fn of_statement(line: Line, at: usize) -> Option<Self> {
        let text = line.text;
        let before = line.before(at, LONGEST_HEADER / 4);
        let open = at - before.len() + memchr::memrchr(b'(', before)?;
        let table = text.backward(text.backward(open, |byte| byte == b' '), |byte| byte > b' ');
        let keyword = &text[name_before(text, table)];
        let close = at
            + memchr::memchr(b')', text[at..].up_to(LONGEST_HEADER / 4))
                .filter(|_| last_word(keyword).is(Role::Inserting))?;
        let mut cells = Vec::new();
        split(text, open + 1..close, ",", false, &mut cells);
        let headings = cells.into_iter().map(|cell| &text[bare(text, cell, ",")]).enumerate();
        let is_copy = text[close..].up_to(16).to_ascii_lowercase().holds("from stdin");
        if is_copy {
            Self::new(Layout::Separated("\t"), headings, Form::Bare, at, line.end())
        } else {
            Self::new(Layout::Tuples, headings, Form::Quoted, at, close + 1)
        }
    }

    fn new<'a>(
        layout: Layout,
        headings: impl Iterator<Item = (usize, &'a [u8])>,
        form: Form,
        opened_at: usize,
        next: usize,
    ) -> Option<Self> {
        let (mut columns, mut width) = (Vec::new(), 0);
        for (place, heading) in headings {
            let name = Name::classify(heading, b"").filter(|name| name.sense < Sense::Generic);
            columns.extend(name.map(|name| Column { place, name, heading: heading.into() }));
            width += 1;
        }
        (!columns.is_empty()).then_some(Self {
            layout,
            columns,
            width,
            form,
            opened_at: Some(opened_at),
            next,
            stray_lines: 0,
            open_cell: None,
        })
    }

    /// Reads the rows that there are. Returns whether more may follow.
    pub fn read(&mut self, reader: &mut Reader) -> bool {
        let mut cells = Vec::new();
        while self.next < reader.text.len() {
            let line = Line { text: &reader.text[..line_end(reader.text, self.next)], start: self.next };
            self.next = next_line(reader.text, line.end());
            let is_row = match self.layout {
                // A horizontal rule, or the rest of the header's line.
                _ if !line.bytes().iter().any(u8::is_ascii_alphanumeric) && self.open_cell.is_none() => false,
                Layout::Separated(separator) => self.separated(reader, line, separator, &mut cells),
                Layout::Aligned => self.aligned_row(reader, line),
                Layout::Tuples => self.tuples(reader, line),
            };
            if is_row {
                reader.advance(Cursor::Headers, line.end());
            }
            self.stray_lines = if is_row { 0 } else { self.stray_lines + 1 };
            let is_statement_over = self.layout == Layout::Tuples && line.bytes().trim_ascii_end().ends_with(b";");
            if self.stray_lines > MOST_STRAY_LINES
                || is_statement_over
                || self.open_cell.is_some_and(|(_, lines)| lines > MOST_CELL_LINES)
            {
                return false;
            }
        }
        true
    }

    fn separated(&mut self, reader: &mut Reader, line: Line, separator: &str, cells: &mut Vec<Range<usize>>) -> bool {
        cells.clear();
        let (earlier, lines) = self.open_cell.unwrap_or_default();
        let is_open = split(line.text, line.start..line.end(), separator, self.open_cell.is_some(), cells);
        let width = earlier + cells.len();
        if self.width == 1 && line.bytes().trim_ascii().contains(&b' ') {
            return false;
        }
        self.open_cell = (is_open && width <= self.width).then_some((width - 1, lines + 1));
        // A row may leave out empty cells at its end, or have too many.
        let form = if width == self.width || is_open { self.form } else { Form::Distant };
        for column in self.columns.iter().filter(|_| width > 1 || self.width == 1) {
            let Some(mut cell) = column.place.checked_sub(earlier).and_then(|index| cells.get(index)).cloned() else {
                continue;
            };
            if column.place == 0 && line.text[cell.clone()].iter().any(|byte| b" \t:".has(*byte)) {
                cell.start = cell.end.min(line.content());
            }
            value::offer(
                reader,
                Label { name: column.name, text: &column.heading },
                bare(line.text, cell, separator),
                form,
            );
        }
        width == self.width || self.open_cell.is_some()
    }

    fn aligned_row(&self, reader: &mut Reader, line: Line) -> bool {
        let (mut place, mut counted) = (0, line.start);
        for cell in fields(line.text.up_to(line.start + LONGEST_HEADER), line.start) {
            (place, counted) = (place + characters(&line.text[counted..cell.start]), cell.start);
            // Cells are set flush left or flush right.
            let is_under =
                |column: &&Column| place == column.place || place + cell.len() == column.place + column.heading.len();
            if let Some(column) = self.columns.iter().find(is_under) {
                value::offer(reader, Label { name: column.name, text: &column.heading }, cell, self.form);
            }
        }
        line.bytes().trim_ascii().holds("  ")
    }

    fn tuples(&mut self, reader: &mut Reader, line: Line) -> bool {
        let (text, mut at) = (line.text, line.start);
        let (mut depth, mut place) = self.open_cell.map_or((0, 0), |(place, _)| (1, place));
        while at < text.len() {
            match text[at] {
                b'(' if depth == 0 => (depth, place) = (1, 0),
                b'(' => depth += 1,
                b')' if depth > 0 => depth -= 1,
                b',' if depth == 1 => place += 1,
                b';' => {
                    self.stray_lines = MOST_STRAY_LINES;
                    return false;
                }
                b'\'' | b'"'
                    if depth > 0
                        && let Some(string) = quote::read(text, at) =>
                {
                    if let Some(column) = self.columns.iter().find(|column| column.place == place) {
                        value::offer(
                            reader,
                            Label { name: column.name, text: &column.heading },
                            string.inside,
                            self.form,
                        );
                    }
                    at = string.end - 1;
                }
                _ => {}
            }
            at += 1;
        }
        self.open_cell = (depth > 0).then_some((place, self.open_cell.map_or(0, |(_, lines)| lines + 1)));
        depth > 0 || line.bytes().contains(&b'(')
    }
}
