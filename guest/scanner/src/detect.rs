//! Walks a text once, and sends each place that the filter marks to the detector that it concerns.

use std::borrow::Cow;
use std::ops::Range;

use crate::bytes::{Class, TOKEN, Text, line_end, line_start, next_line};
use crate::decode::Escaping;
use crate::judge::name::Name;
use crate::multiline::{self, Followers};
use crate::trigger::{self, LONG_RUN, Trigger};
use crate::{inline, vendor};

/// How a secret was found. Where two sources agree on a span, the earlier one names its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Rule,
    /// A further line of the secret before it.
    NextLine,
    Format,
    Known,
    Context,
}

impl Source {
    /// For each line of a secret that its format gives away, counted from 0.
    pub fn of_line(index: usize) -> Self {
        if index == 0 { Self::Format } else { Self::NextLine }
    }
}

pub(crate) enum Evidence {
    Secret(Cow<'static, str>, Source),
    /// The span is escaped text, to be decoded and scanned.
    Escaped(Escaping),
    /// The span is base64 of text. If it is wrapped, these are its lines.
    Base64(Vec<Range<usize>>),
}

impl Evidence {
    pub fn source(&self) -> Option<Source> {
        if let Self::Secret(_, source) = self { Some(*source) } else { None }
    }
}

pub(crate) struct Hit {
    pub span: Range<usize>,
    pub evidence: Evidence,
}

impl Hit {
    pub fn secret(span: Range<usize>, kind: &'static str, source: Source) -> Self {
        Self { span, evidence: Evidence::Secret(Cow::Borrowed(kind), source) }
    }
}

/// One line as detectors see it. They count from the start of the line.
pub(crate) struct Line<'a> {
    pub text: &'a [u8],
    /// Where the line starts in the whole text.
    pub start: usize,
    pub hits: &'a mut Vec<Hit>,
}

impl Line<'_> {
    pub fn absolute(&self, span: Range<usize>) -> Range<usize> {
        self.start + span.start..self.start + span.end
    }

    pub fn report(&mut self, span: Range<usize>, kind: &'static str, source: Source) {
        self.hits.push(Hit::secret(self.absolute(span), kind, source));
    }

    pub fn look_inside(&mut self, span: Range<usize>, evidence: Evidence) {
        self.hits.push(Hit { span: self.absolute(span), evidence });
    }
}

/// For each sort of trigger, how far into the current line it is dealt with. No detector reads a long stretch twice,
/// which keeps the scan linear.
#[derive(Default)]
pub(crate) struct Progress {
    pub names: usize,
    pub sentences: usize,
    pub expressions: usize,
    pub urls: usize,
    pub backslashes: usize,
    pub percents: usize,
    pub entities: usize,
    pub armour: usize,
    pub tried_table: bool,
    pub tried_pgpass: bool,
    pub tried_syslog: bool,
    pub tried_carets: bool,
    pub is_secret_manifest: Option<bool>,
    pub command: inline::Command,
    /// The strongest name of a credential in the line.
    pub mentioned: Option<Name>,
}

impl Progress {
    pub fn mention(&mut self, name: Name) {
        if self.mentioned.is_none_or(|earlier| name.strength < earlier.strength) {
            self.mentioned = Some(name);
        }
    }
}

/// The state of a walk, which can be continued when more lines arrive.
#[derive(Default)]
pub(crate) struct Detector {
    hits: Vec<Hit>,
    followers: Followers,
    /// The line of the last trigger that needed one.
    line: Range<usize>,
    progress: Progress,
    /// The first line that the followers have not seen.
    followed: usize,
}

impl Detector {
    /// Reads `text` from `from`, which starts a line. Unless it is the last, its last line must be complete.
    pub fn feed(&mut self, text: &[u8], from: usize) {
        (self.line, self.followed) = (0..0, from);
        trigger::for_each(text, from, |position, trigger| {
            if trigger == Trigger::Run {
                self.long_runs(text, position + 1 - LONG_RUN);
            } else if is_promising(trigger, text, position) {
                self.trigger(text, position, trigger);
            }
        });
        self.leave(text);
        self.follow(text, text.len());
    }

    /// Decides whatever was waiting for more lines.
    pub fn finish(&mut self, text: &[u8]) {
        self.followers.finish(text, &mut self.hits);
    }

    /// How much of `text`, in whole lines, no later line can change.
    pub fn decided(&self, text: &[u8]) -> usize {
        let Some(mut undecided) = self.followers.undecided_from() else { return text.len() };
        loop {
            let start = memchr::memrchr(b'\n', &text[..undecided]).map_or(0, |index| index + 1);
            match self.hits.iter().find(|hit| hit.span.start < start && start < hit.span.end) {
                Some(wrapped) => undecided = wrapped.span.start,
                None => return start,
            }
        }
    }

    /// Hands over the hits in the first `length` bytes. From now on positions count from there.
    pub fn take_hits(&mut self, length: usize) -> Vec<Hit> {
        let mut later: Vec<Hit> = self.hits.extract_if(.., |hit| hit.span.start >= length).collect();
        for hit in &mut later {
            multiline::shift([&mut hit.span], length);
            if let Evidence::Base64(lines) = &mut hit.evidence {
                multiline::shift(lines, length);
            }
        }
        self.followers.shift(length);
        std::mem::replace(&mut self.hits, later)
    }

    /// Shows the followers every line that starts before `limit`, for as long as any is listening.
    fn follow(&mut self, text: &[u8], limit: usize) {
        while self.followed < limit && self.followers.is_listening() {
            let start = self.followed;
            let end = line_end(text, start);
            self.followers.read(text, &mut Line { text: &text[start..end], start, hits: &mut self.hits });
            self.followed = next_line(text, end);
        }
    }

    fn leave(&mut self, text: &[u8]) {
        let mut line = Line { text: &text[self.line.clone()], start: self.line.start, hits: &mut self.hits };
        inline::leave(&mut line, &std::mem::take(&mut self.progress));
    }

    /// Makes the line that holds `position` the current one.
    fn enter<'a>(&'a mut self, text: &'a [u8], position: usize) -> (Line<'a>, &'a mut Progress, &'a mut Followers) {
        if position >= self.line.end {
            self.leave(text);
            self.follow(text, position + 1);
            self.line = line_start(text, position)..line_end(text, position);
            self.followed = next_line(text, self.line.end);
        }
        let line = Line { text: &text[self.line.clone()], start: self.line.start, hits: &mut self.hits };
        (line, &mut self.progress, &mut self.followers)
    }

    /// The filter's idea of a token character is wide, so what it marks at `start` may be several runs.
    fn long_runs(&mut self, text: &[u8], mut start: usize) {
        loop {
            let (end, oddities) = trigger::measure_run(text, start);
            // A short token may have few odd places by chance, but then it still has its prefix or its quotes.
            // Only one in capitals may well have none.
            let is_odd = || match oddities {
                0 => text[start + 1].is_ascii_uppercase() && vendor::has_prefix(&text[start..end]),
                1 | 2 => matches!(text.before(start), b'"' | b'=' | b'$') || vendor::has_prefix(&text[start..end]),
                _ => true,
            };
            if end - start >= LONG_RUN && is_odd() {
                self.long_run(text, start..end);
            }
            start = text.forward(end, |byte| !TOKEN.has(byte) && trigger::passes_for_token(byte));
            if !TOKEN.has(text.at(start)) {
                return;
            }
        }
    }

    #[inline(never)]
    fn long_run(&mut self, text: &[u8], run: Range<usize>) {
        let (mut line, progress, followers) = self.enter(text, run.start);
        let run = run.start - line.start..run.end - line.start;
        let follows_code = line.text[run.start.saturating_sub(12)..run.start].holds("^[[");
        if follows_code && !std::mem::replace(&mut progress.tried_carets, true) {
            line.look_inside(0..line.text.len(), Evidence::Escaped(Escaping::Caret));
        }
        if inline::is_embedded_file(line.text, &run) {
            progress.names = progress.names.max(run.end);
            return;
        }
        if !followers.long_run(&mut line, &run) {
            let earlier = line.hits.len();
            vendor::find(&mut line, &run);
            let is_one_token = line.hits.len() > earlier && line.hits[earlier].span == line.absolute(run.clone());
            if !is_one_token {
                inline::long_run(&mut line, &run, progress, followers);
            }
        }
    }

    #[inline(never)]
    fn trigger(&mut self, text: &[u8], position: usize, trigger: Trigger) {
        let (mut line, progress, followers) = self.enter(text, position);
        let at = position - line.start;
        match trigger {
            Trigger::Keyword(..) if at >= progress.names => inline::keyword(&mut line, at, progress, followers),
            Trigger::Data => followers.data_field(&mut line, at + 2, progress),
            Trigger::Value if at < multiline::gutter::LONGEST => followers.value_field(&line, at + 2),
            Trigger::ForeignLabel => inline::foreign_label(&mut line, at, progress, followers),
            Trigger::User if line.text[at..].starts_with(b"userlist.txt") => {
                followers.expect_output(&line, Name::PASSWORD)
            }
            Trigger::User => inline::after_user(&mut line, at + 4),
            Trigger::ShortPassword if at >= progress.names => progress.names = inline::short_parameter(&mut line, at),
            Trigger::Syslog if !std::mem::replace(&mut progress.tried_syslog, true) => {
                line.look_inside(0..line.text.len(), Evidence::Escaped(Escaping::Syslog));
            }
            Trigger::Armour if at >= progress.armour => {
                progress.armour = followers.armour_marker(&mut line, at + 2, progress.armour);
                progress.names = progress.names.max(progress.armour);
            }
            Trigger::At if at >= progress.urls => progress.urls = inline::url_password(&mut line, at, progress.urls),
            Trigger::Flag => {
                progress.command.flag(&mut line, at + 1);
                if progress.command.asks_for_password {
                    progress.mention(Name::PASSWORD);
                }
            }
            Trigger::Port if !std::mem::replace(&mut progress.tried_pgpass, true) => inline::pgpass(&mut line),
            Trigger::Backslash if at >= progress.backslashes => {
                progress.backslashes = string_literal(&mut line, at, progress.backslashes);
            }
            Trigger::Percent if at >= progress.percents => {
                progress.percents = url_component(&mut line, at, progress, followers)
            }
            Trigger::Entity if at >= progress.entities => progress.entities = markup_text(&mut line, at),
            _ => {}
        }
    }
}

/// Turns away most triggers before their line is even looked for. It reads no further than that line.
#[inline]
fn is_promising(trigger: Trigger, text: &[u8], position: usize) -> bool {
    let is = |offset: usize, word: &str| position >= offset && text[position - offset..].begins_ignoring_case(word);
    match trigger {
        Trigger::Keyword(offset, word) => is(offset, word),
        Trigger::Data => is(2, "data"),
        Trigger::Value => is(3, "value"),
        Trigger::User => is(0, "user ") || is(0, "user:") || is(0, "userlist"),
        Trigger::Syslog => is(0, "#012"),
        Trigger::Armour => is(0, "--BEGIN ") || is(0, "--END "),
        Trigger::At => !matches!(text.before(position), 0..=b' ' | b'@'),
        _ => true,
    }
}

/// Escaped text shorter than this has no room for a secret that the plain scan would miss.
const SHORTEST_ESCAPED: usize = 10;

/// Marks the stretch between double quotes around the backslash at `at`, and returns its end.
fn string_literal(line: &mut Line, at: usize, from: usize) -> usize {
    let text = line.text;
    let start = memchr::memrchr(b'"', &text[from..at]).map_or(from, |offset| from + offset + 1);
    let mut end = at;
    while text.at(end) == b'\\' {
        end = memchr::memchr2(b'"', b'\\', text.rest(end + 2)).map_or(text.len(), |offset| end + 2 + offset);
    }
    let only_ends_the_line = end == at + 2 && text.at(at + 1) == b'n';
    if end - start >= SHORTEST_ESCAPED && !only_ends_the_line {
        line.look_inside(start..end, Evidence::Escaped(Escaping::Backslash));
    }
    end
}

/// Marks the percent-encoded stretch around `at`, and returns its end.
fn url_component(line: &mut Line, at: usize, progress: &mut Progress, followers: &mut Followers) -> usize {
    static UNRESERVED: Class = Class::alphanumeric_and("%-._~+/!*()");
    let span = UNRESERVED.start(line.text, at)..UNRESERVED.end(line.text, at);
    if span.len() >= SHORTEST_ESCAPED {
        inline::hinted(line, &span, progress, followers);
        let is_form = line.text.before(span.start) == b'=' && !line.text[span.clone()].holds("%20");
        line.look_inside(span.clone(), Evidence::Escaped(if is_form { Escaping::Form } else { Escaping::Percent }));
    }
    span.end
}

/// Marks the text or attribute value around the entity at `at`, and returns its end.
fn markup_text(line: &mut Line, at: usize) -> usize {
    let inside = |byte: u8| !matches!(byte, b'<' | b'>' | b'"');
    let span = line.text.backward(at, inside)..line.text.forward(at, inside);
    line.look_inside(span.clone(), Evidence::Escaped(Escaping::Entity));
    span.end
}
