//! Walks a text once, and sends each place that the filter marks to the reader that it concerns.
//!
//! On a stream, a reader may want a line that has not come. The walk then goes on, but notes where it stood, and starts
//! from there again when more has arrived. Lines are released all the same, unless a reader could still mark them.

use std::ops::Range;

use super::mark::{Form, Mark};
use super::reader::{Cursor, Label, Line, Progress, Reader, WalkOptions};
use super::site::{self, Site};
use super::table::Table;
use super::{address, armour, block, command, dump, escaped, manifest, named, nearby, record, run, value};
use crate::filter::{self, Place};
use crate::knowledge::cues::Cue;
use crate::knowledge::files::Dialect;
use crate::knowledge::lexicon::Sense;
use crate::knowledge::name::Name;
use crate::placeholder;
use crate::text::{Text, line_end, next_line};

pub(crate) struct Walk {
    options: WalkOptions,
    /// Marks in lines that are not released yet.
    marks: Vec<Mark>,
    progress: Progress,
    /// The tables that more rows may follow.
    tables: Vec<Table>,
    /// Where the filter starts next.
    from: usize,
    /// The first line of a password file that is not read yet.
    fed: usize,
    /// How much of the text is released.
    released: usize,
}

/// Where to start again.
struct Checkpoint {
    from: usize,
    progress: Progress,
    marks: usize,
}

impl Walk {
    pub fn new(options: WalkOptions) -> Self {
        Self {
            options,
            marks: Vec::new(),
            progress: Progress::default(),
            tables: Vec::new(),
            from: 0,
            fed: 0,
            released: 0,
        }
    }

    fn reader<'a>(&mut self, text: &'a [u8], is_complete: bool) -> Reader<'a> {
        let (options, marks, progress) = (self.options, std::mem::take(&mut self.marks), self.progress);
        Reader {
            text,
            options,
            marks,
            progress,
            is_complete,
            needs_more_text: false,
            undecided: text.len(),
            line: 0..0,
        }
    }

    /// Takes over the table that `heading` opens, if it does. The text is a later page of it.
    pub fn continue_table(&mut self, heading: &[u8]) {
        let heading = [heading.trim_ascii_end(), b"\n"].concat();
        let mut walk = Self::new(self.options);
        walk.feed(&heading, false);
        self.tables = walk.tables.into_iter().map(Table::restarted).collect();
    }

    /// Offers all of `text`, if it is one line, as the value of `name`, which is written as `label`.
    pub fn offer_whole(&mut self, text: &[u8], name: Name, label: &[u8]) {
        let span = text.trimmed(0..text.len());
        if line_end(text, span.start) >= span.end {
            let mut reader = self.reader(text, true);
            let form = if name.is_all_caps { Form::Data } else { Form::Quoted };
            value::offer(&mut reader, Label { name, text: label }, span, form);
            self.marks = reader.marks;
        }
    }

    /// Reads what is new in `text`, whose last line is complete. Returns the lines that are now decided, and their marks.
    pub fn feed(&mut self, text: &[u8], is_complete: bool) -> (Range<usize>, Vec<Mark>) {
        let mut reader = self.reader(text, is_complete);
        self.tables.retain_mut(|table| table.read(&mut reader));
        while let Dialect::Fields(count) = self.options.dialect
            && self.fed < text.len()
        {
            let line = reader.enter(self.fed);
            address::last_field(&mut reader, line, count);
            self.fed = next_line(text, line.end());
        }
        let mut checkpoint = None;
        filter::for_each(text, self.from, |place| {
            let (Place::Run(from) | Place::Cue(Range { start: from, .. }, _)) = place;
            let before = Checkpoint { from, progress: reader.progress, marks: reader.marks.len() };
            let done = match place {
                Place::Run(start) => run::read(&mut reader, start),
                Place::Cue(span, cue) => read_cue(&mut reader, &mut self.tables, span, cue),
            };
            if reader.needs_more_text && checkpoint.is_none() {
                checkpoint = Some(before);
            }
            done
        });
        let decided = self.released..decided(&reader).max(self.released);
        let checkpoint =
            checkpoint.unwrap_or(Checkpoint { from: text.len(), progress: reader.progress, marks: usize::MAX });
        let mut settled = Vec::new();
        for (index, mark) in reader.marks.into_iter().enumerate() {
            if decided.contains(&mark.span.start) {
                settled.push(mark);
            } else if mark.span.start >= decided.end && index < checkpoint.marks {
                self.marks.push(mark);
            }
        }
        self.tables.retain(|table| table.opened_at.is_none_or(|at| at < checkpoint.from));
        (self.from, self.progress, self.released) = (checkpoint.from, checkpoint.progress, decided.end);
        (decided, settled)
    }

    /// The first place that is still needed, look-behind aside.
    pub fn first_needed(&self) -> usize {
        self.from.min(self.released)
    }

    /// The first `length` bytes of the text have been dropped.
    pub fn shift(&mut self, length: usize) {
        let spans = self.marks.iter_mut().flat_map(|mark| [&mut mark.span.start, &mut mark.span.end]);
        let table = self.tables.iter_mut().flat_map(|table| table.opened_at.iter_mut().chain([&mut table.next]));
        for place in
            spans.chain(table).chain(&mut self.progress).chain([&mut self.from, &mut self.fed, &mut self.released])
        {
            *place = place.saturating_sub(length);
        }
    }
}

/// How much of the text, in whole lines, no later line can change.
fn decided(reader: &Reader) -> usize {
    let (text, end) = (reader.text, reader.text.len());
    if reader.is_complete {
        return end;
    }
    // These are what the readers that look upward could still mark.
    let lines = [record::unnamed_value_above(reader, end).map(|(line, _)| line), manifest::entries_above(reader, end)];
    let fragments = block::fragments_above(reader, end).into_iter().map(|run| run.start);
    let mut undecided =
        lines.into_iter().flatten().map(|line: Line| line.start).chain(fragments).fold(reader.undecided, usize::min);
    loop {
        let start = memchr::memrchr(b'\n', &text[..undecided]).map_or(0, |index| index + 1);
        match reader.marks.iter().find(|mark| mark.span.start < start && start < mark.span.end).filter(|_| start < end)
        {
            Some(wrapped) => undecided = wrapped.span.start,
            None => return start,
        }
    }
}

/// Rejects most cues before their line is even looked for. Returns the offset up to which the filter can skip, or 0.
#[inline]
fn read_cue(reader: &mut Reader, tables: &mut Vec<Table>, cue: Range<usize>, meaning: Cue) -> usize {
    let (text, at) = (reader.text, cue.start);
    match meaning {
        Cue::Name if reader.is_done(Cursor::Cues, at) || reader.skips_name(at) => return 0,
        Cue::Name => return read_name(reader, tables, cue),
        Cue::Offset => {
            let end = dump::offset_end(text, at).and_then(|offset_end| {
                let line = reader.enter(at);
                dump::read(reader, line, offset_end)
            });
            return end.unwrap_or(0);
        }
        Cue::At if reader.is_done(Cursor::Addresses, at) || !address::may_end_login(text, at) => return 0,
        Cue::Flag if !command::is_flag(text, at) => return 0,
        Cue::Port if text[at] != b'*' && text.before(at.saturating_sub(1)) != b':' => return 0,
        Cue::Escape if text[at..].starts_with(b"\\u00") && !text[at..].starts_with(b"\\u001") => return 0,
        _ => {}
    }
    let line = reader.enter(at);
    if let Some(end) = escaped::around(reader, line, at) {
        return end;
    }
    match meaning {
        Cue::At => address::login(reader, line, at),
        Cue::Flag => command::read(reader, line, at),
        Cue::Quotation if reader.is_first(Cursor::Quotations, line) => nearby::quotation(reader, line, at),
        Cue::Account if reader.is_first(Cursor::Fields, line) => command::account(reader, line, cue.end),
        Cue::Port if reader.is_first(Cursor::Fields, line) => address::after_port(reader, line, cue.end - 1),
        _ => {}
    }
    0
}

fn read_name(reader: &mut Reader, tables: &mut Vec<Table>, cue: Range<usize>) -> usize {
    let text = reader.text;
    if text[cue.start] == b'S'
        && let Some(end) = placeholder::mangled_end(text, cue.start)
    {
        return end;
    }
    let span = site::name_around(text, cue.clone());
    reader.advance(Cursor::Cues, span.end);
    let is_marker =
        text.before(cue.start) == b' ' && text.rest(cue.end).up_to(9).array_windows().any(|pair| pair == b"--");
    let is_by_escape =
        matches!(text.before(span.start), b'\\' | b'%') || matches!(text.at(span.end), b'\\' | b'%' | b'+' | b'^');
    // A generic name counts only with a long random value, and `run` finds those from the value's side.
    let found = site::classify(text, span.clone()).filter(|(name, span)| {
        name.sense < Sense::Generic
            || name.argument.is_some() && text.at(span.end) == b'('
            || b"?&".has(text.before(span.start))
    });
    let found = found.filter(|(name, span)| site::may_have_value(text, *name, span));
    if found.is_none() && !is_marker && !is_by_escape {
        return 0;
    }
    let line = reader.enter(cue.start);
    // A marker that ends its line has its key in the lines below, whatever is escaped in front of it.
    if !(is_marker && line.text.ends_with(b"--") && !line.bytes().holds("\\n"))
        && let Some(end) = escaped::around(reader, line, cue.start)
    {
        return end;
    }
    if is_marker && armour::read(reader, line, cue.start) || manifest::read(reader, line, &span) {
        return 0;
    }
    let Some((name, span)) = found else { return 0 };
    reader.advance(Cursor::Cues, span.end);
    reader.advance(Cursor::Names, span.end);
    if !named::read(reader, &Site::of(name, line, span.clone())) && !reader.is_done(Cursor::Headers, span.start) {
        reader.advance(Cursor::Headers, if line.bytes().len() > Table::LONGEST_HEADER { span.end } else { line.end() });
        tables.extend(Table::open(line, span.start, name).and_then(|mut table| table.read(reader).then_some(table)));
    }
    0
}
