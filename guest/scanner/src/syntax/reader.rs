//! What every reader works with: the text in lines, the judge, and the marks made so far.

use std::ops::Range;

use super::mark::{Candidate, Form, Judge, Mark, MarkKind, Secret, Source, Verdict};
use crate::knowledge::files::Dialect;
use crate::knowledge::name::Name;
use crate::placeholder;
use crate::text::{Text, gutter, line_end, line_start, next_line};

/// How much a [`Stream`](crate::Stream) holds back at most, while later lines decide whether earlier ones are secret.
pub const LOOK_AHEAD_BYTES: usize = 64 << 10;
/// How far back a reader may look in text that has been released.
pub(crate) const LOOK_BEHIND_BYTES: usize = 4 << 10;
/// How much the judge sees of what follows a value.
const AFTER_BYTES: usize = 32;
/// How far a reader may follow what a line has opened.
const REACH: usize = 1 << 20;

/// What stays the same for a whole text.
#[derive(Clone, Copy)]
pub(crate) struct WalkOptions {
    pub judge: Judge,
    pub dialect: Dialect,
    /// If candidates that are kept are to be marked too, what gives the reason.
    pub explain: Option<fn(&Candidate) -> &'static str>,
    /// Escaped stretches are left to a scan of their decoded text.
    pub decodes: bool,
    /// The text was decoded from a part of another, so its lines may have lost their neighbours.
    pub is_nested: bool,
}

/// One line. `text` runs from the start of the whole input to the line's end, so offsets are absolute and a reader
/// cannot run into the next line.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a [u8],
    pub start: usize,
}

impl<'a> Line<'a> {
    pub fn bytes(self) -> &'a [u8] {
        &self.text[self.start..]
    }

    pub fn end(self) -> usize {
        self.text.len()
    }

    /// At most `most` bytes of the line in front of `at`.
    pub fn before(self, at: usize, most: usize) -> &'a [u8] {
        &self.text[self.start.max(at.saturating_sub(most)).min(at)..at]
    }

    /// Where the line's own text starts, after any gutter and indentation.
    pub fn content(self) -> usize {
        self.start + gutter::content(self.bytes()).start
    }
}

/// A credential's name, and how it is written.
#[derive(Clone, Copy)]
pub(super) struct Label<'a> {
    pub name: Name,
    pub text: &'a [u8],
}

/// Each reader that could be called many times for one stretch records how far it has read, under one of these. So no
/// long stretch is read twice, and the scan stays linear.
#[derive(Clone, Copy)]
pub(super) enum Cursor {
    Cues,
    /// This and the next are the ends of the stretch that [`Reader::skip_names_in`] was given last.
    SkippedStart,
    SkippedEnd,
    Names,
    Strings,
    Components,
    Markup,
    Lines,
    Addresses,
    Headers,
    Fields,
    Keys,
    Manifests,
    Lists,
    Quotations,
    Hashes,
}

pub(super) type Progress = [usize; Cursor::Hashes as usize + 1];

pub(super) struct Reader<'a> {
    pub text: &'a [u8],
    pub options: WalkOptions,
    pub marks: Vec<Mark>,
    pub progress: Progress,
    /// No more text will come.
    pub is_complete: bool,
    /// A reader wanted a line that has not come yet.
    pub needs_more_text: bool,
    /// The first place that such a line could still make secret.
    pub undecided: usize,
    /// The line that was entered last.
    pub line: Range<usize>,
}

impl<'a> Reader<'a> {
    fn line_from(&self, start: usize) -> Line<'a> {
        Line { text: &self.text[..line_end(self.text, start)], start }
    }

    /// Makes the line that holds `at` the current one.
    pub fn enter(&mut self, at: usize) -> Line<'a> {
        if !self.line.contains(&at) {
            self.line = line_start(self.text, at)..line_end(self.text, at);
        }
        Line { text: &self.text[..self.line.end], start: self.line.start }
    }

    /// The line after `line`, if it has arrived. Unlike [`Self::below`], it asks for no second run if it has not.
    pub fn next_available(&self, line: Line) -> Option<Line<'a>> {
        let start = next_line(self.text, line.end());
        (start < self.text.len()).then(|| self.line_from(start))
    }

    /// The line after `line`. If it has yet to come, the present reader is run again when it has.
    pub fn below(&mut self, line: Line) -> Option<Line<'a>> {
        if line.end() > self.line.end + REACH {
            return None;
        }
        let below = self.next_available(line);
        self.needs_more_text |= below.is_none() && !self.is_complete;
        below
    }

    /// Like [`Self::below`], and also keeps a stream from releasing the text from `undecided` on until that line has
    /// come.
    pub fn below_holding_back(&mut self, line: Line, undecided: usize) -> Option<Line<'a>> {
        if line.end() > undecided + LOOK_AHEAD_BYTES {
            return None;
        }
        let below = self.below(line);
        if below.is_none() && !self.is_complete {
            self.undecided = self.undecided.min(undecided);
        }
        below
    }

    /// The lines that start at most `most` bytes before the one at `start`, nearest first.
    pub fn above(&self, mut start: usize, most: usize) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let (text, floor) = (self.text, start.saturating_sub(most));
        std::iter::from_fn(move || {
            let end =
                start.checked_sub(1 + usize::from(text[..start].ends_with(b"\r\n"))).filter(|&end| end >= floor)?;
            start = floor + line_start(&text[floor..end], end - floor);
            (start > floor || floor == 0).then_some(Line { text: &text[..end], start })
        })
    }

    pub fn is_done(&self, cursor: Cursor, at: usize) -> bool {
        at < self.progress[cursor as usize]
    }

    pub fn advance(&mut self, cursor: Cursor, to: usize) {
        self.progress[cursor as usize] = self.progress[cursor as usize].max(to);
    }

    /// Notes that `value` has been read, with any names inside it. Names between here and there still count: in
    /// `auth: {password: …, key: …}`, `auth` reaches the key before the walk has come to `password`.
    pub fn skip_names_in(&mut self, value: Range<usize>) {
        self.progress[Cursor::SkippedStart as usize] = value.start;
        self.progress[Cursor::SkippedEnd as usize] = value.end;
    }

    pub fn skips_name(&self, at: usize) -> bool {
        self.is_done(Cursor::SkippedEnd, at) && !self.is_done(Cursor::SkippedStart, at)
    }

    /// Whether this is the first time that `cursor` is read in `line`.
    pub fn is_first(&mut self, cursor: Cursor, line: Line) -> bool {
        let is_first = !self.is_done(cursor, line.start);
        self.advance(cursor, line.end());
        is_first
    }

    fn candidate<'b>(&self, label: Label<'b>, span: &Range<usize>, form: Form) -> Candidate<'b>
    where
        'a: 'b,
    {
        let form = match (self.options.dialect, form) {
            (Dialect::Settings, Form::Bare) => Form::Data,
            (Dialect::Code, Form::Bare) => Form::Adjacent,
            (Dialect::Messages, _) => form.max(Form::Adjacent),
            _ => form,
        };
        Candidate {
            name: label.name,
            label: label.text,
            form,
            value: &self.text[span.clone()],
            before: &self.text[span.start.saturating_sub(LOOK_BEHIND_BYTES / 2)..span.start],
            after: self.text[span.end..].up_to(AFTER_BYTES),
        }
    }

    /// Asks the judge, and marks nothing.
    pub fn would_hide(&self, label: Label, span: &Range<usize>, form: Form) -> bool {
        (self.options.judge)(&self.candidate(label, span, form)) != Verdict::Harmless
    }

    /// Hands a value to the judge. Returns whether it is hidden, or was before.
    pub fn offer(&mut self, label: Label, span: Range<usize>, form: Form) -> bool {
        if self.text.rest(span.start).starts_with(placeholder::OPENING.as_bytes())
            && placeholder::touches(self.text, &span)
        {
            return true;
        }
        let candidate = self.candidate(label, &span, form);
        let source = match (self.options.judge)(&candidate) {
            Verdict::Firm => Source::Context,
            Verdict::Guess => Source::Guess,
            Verdict::Harmless => {
                if let Some(explain) = self.options.explain.filter(|_| form < Form::Distant && !span.is_empty()) {
                    let name = String::from_utf8_lossy(label.text).into_owned();
                    self.mark(span, MarkKind::Kept { name, reason: explain(&candidate) });
                }
                return false;
            }
        };
        self.hide(span, Secret::new(label.name.kind, label.name.rule, source).named(label.text));
        true
    }

    pub fn hide(&mut self, span: Range<usize>, secret: Secret) {
        self.mark(span, MarkKind::Secret(secret));
    }

    /// Hides the lines of one private key.
    pub fn hide_key(&mut self, lines: impl IntoIterator<Item = Range<usize>>, rule: &'static str) {
        for (index, line) in lines.into_iter().enumerate() {
            self.hide(line, Secret { continues: index > 0, ..Secret::new("private-key", rule, Source::Format) });
        }
    }

    pub fn mark(&mut self, span: Range<usize>, kind: MarkKind) {
        self.marks.push(Mark { span, kind });
    }
}
