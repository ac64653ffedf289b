//! Private keys and other wrapped base64, with or without the lines that say what they are.

use std::ops::Range;

use crate::bytes::{BASE64, Class, Text};
use crate::detect::{Evidence, Hit, Line, Source};
use crate::encoded::{self, Content};
use crate::judge::shape;
use crate::multiline::{LOOK_AHEAD_BYTES, gutter};
use crate::placeholder;

const KIND: &str = "private-key";
/// PEM and OpenPGP wrap at 64 characters and OpenSSH at 70. The `base64` command and mail wrap at 76.
const KEY_WIDTHS: [usize; 2] = [64, 70];
const WIDTHS: [usize; 4] = [60, 64, 70, 76];
/// A block without armour that is longer than this is no key.
const LONGEST_KEY: usize = 16 << 10;

static PADDED: Class = Class::alphanumeric_and("+/=");

/// The label of the `BEGIN` or `END` marker whose word starts at `at`: whether it is a private key's, and its end.
pub(super) fn marker(text: &[u8], at: usize) -> Option<(bool, usize)> {
    let text = text.up_to(at + 80);
    let label_end = text.forward(at, |byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b' '));
    let label = &text[at..label_end];
    let is_private = label.holds("PRIVATE KEY") || label.holds("SECRET KEY") || label.holds("STATIC KEY");
    ((label.starts_with(b"BEGIN ") || label.starts_with(b"END ")) && text.rest(label_end).starts_with(b"--"))
        .then(|| (is_private, text.up_to(label_end + 5).forward(label_end, |byte| byte == b'-')))
}

fn end_marker(text: &[u8]) -> Option<bool> {
    let at = text.position_of("-END ")?;
    marker(text, at + 1).map(|(is_private, _)| is_private)
}

fn looks_like_key(run: &[u8]) -> bool {
    shape::has_both_cases(run.up_to(128)) && (!shape::is_wordy(run) || run.holds("AAAA"))
}

/// The run of base64 that ends the line, but for what a program's source puts after a piece of a string.
fn last_run(text: &[u8]) -> Range<usize> {
    let mut end = text.len();
    loop {
        end -= match &text[..end] {
            [.., b'\\', b'n' | b'r'] | [.., b'^', b'M'] => 2,
            [.., b' ' | b'"' | b'\'', b'+']
            | [.., b' ' | b'\t' | b'"' | b'\'' | b'`' | b',' | b';' | b'\\' | b'$' | b'|' | b')'] => 1,
            [.., 0xe2, 0x94, 0x82] => 3,
            _ => return PADDED.start(text, end)..end,
        };
    }
}

fn base64_runs(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = text.forward(end, |byte| !BASE64.has(byte));
        end = text.forward(BASE64.end(text, start), |byte| byte == b'=');
        (start < end).then_some(start..end)
    })
}

/// Hides the body of a key that goes on in the line of its `BEGIN` marker. Returns how far that reaches.
pub(super) fn same_line(line: &mut Line, from: usize) -> usize {
    let text = line.text;
    let (mut at, mut source) = (from, Source::Format);
    loop {
        let start = text.forward(at, |byte| byte == b' ' || byte == b'\t');
        let end = PADDED.end(text, start);
        let is_last = source == Source::NextLine
            && (text.rest(end).up_to(8).trim_ascii_start().starts_with(b"--")
                || text.before(end) == b'='
                || text.rest(end).starts_with(b" ="));
        let is_header =
            ["Proc-Type: ", "DEK-Info: "].iter().any(|header| text.rest(start).starts_with(header.as_bytes()));
        if is_header {
            at = text.forward(start + 11, |byte| byte > b' ' && byte != b'\\');
        } else if end > start
            && (is_last
                || end - start >= 20
                    && looks_like_key(&text[start..end])
                    && (source == Source::NextLine || !is_elided(text, start..end)))
        {
            line.report(start..end, KIND, source);
            (at, source) = (end, Source::NextLine);
        } else {
            return at;
        }
    }
}

/// Hides the body of a key that stands in the line of its `END` marker, from `from` up to the marker's dashes at `end`.
pub(super) fn before_end_marker(line: &mut Line, from: usize, mut end: usize) {
    let text = line.text;
    let mut runs = Vec::new();
    loop {
        end = text.backward(end, |byte| byte == b' ');
        let run = PADDED.start(text, end).max(from).min(end)..end;
        let is_last_line = runs.is_empty() && !run.is_empty();
        if !(is_last_line || run.len() >= 12 && looks_like_key(&text[run.clone()])) {
            break;
        }
        end = run.start;
        runs.push(run);
    }
    if runs.iter().any(|run| KEY_WIDTHS.contains(&run.len())) {
        for (index, run) in runs.into_iter().rev().enumerate() {
            line.report(run, KIND, if index == 0 { Source::Format } else { Source::NextLine });
        }
    }
}

/// Manuals show the first few characters, which all keys share.
fn is_elided(text: &[u8], run: Range<usize>) -> bool {
    run.len() < 60 && is_ellipsis(text.rest(run.end))
        || shape::is_masked(&text[run.clone()]) && !text[run].holds("AAAA")
}

fn is_ellipsis(rest: &[u8]) -> bool {
    rest.starts_with(b"..") || rest.starts_with("…".as_bytes())
}

fn stands_alone(text: &[u8], run: &Range<usize>) -> bool {
    gutter::content(text).start + 1 >= run.start
        || !text[..run.start].trim_ascii_end().last().is_some_and(u8::is_ascii_alphabetic)
}

/// The lines after a `BEGIN` marker.
pub(super) struct Armour {
    is_private: bool,
    is_putty: bool,
    /// Each line starts with a diff's plus sign, which is also a base64 character.
    in_diff: bool,
    body_lines: usize,
    other_lines: usize,
    /// What stood in front of the last line of the body.
    prefix: Option<u32>,
    /// Short lines that are the end of the key if the `END` marker follows.
    pub last_lines: Vec<Range<usize>>,
}

impl Armour {
    pub fn new(is_private: bool, in_diff: bool) -> Self {
        Self {
            is_private,
            is_putty: false,
            in_diff,
            body_lines: 0,
            other_lines: 0,
            prefix: None,
            last_lines: Vec::new(),
        }
    }

    /// PuTTY's file starts with the public half.
    pub fn putty(in_diff: bool) -> Self {
        Self { is_putty: true, ..Self::new(false, in_diff) }
    }

    /// Returns whether the line belongs to the block.
    pub fn read(&mut self, line: &mut Line) -> bool {
        let text = line.text;
        if self.is_putty && text.holds("Private-") {
            *self = Self { is_private: true, body_lines: 0, other_lines: 0, last_lines: Vec::new(), ..*self };
            return text.holds("Private-Lines");
        }
        let is_end = end_marker(text).is_some();
        if is_end {
            self.confirm_last_lines(line);
        } else if text.holds("-BEGIN ") {
            return false;
        }
        let body = if is_end { text.up_to(text.position_of("--").unwrap_or(0)) } else { text };
        let in_diff = self.in_diff;
        let without_mark = |run: Range<usize>| {
            let is_marked = in_diff && text.at(run.start) == b'+' && !run.is_empty() && text.before(run.start) != b' ';
            run.start + usize::from(is_marked)..run.end
        };
        let is_under_way = self.has_just_read_body();
        let is_key =
            |run: &Range<usize>| (is_under_way || !is_elided(text, run.clone())) && looks_like_key(&text[run.clone()]);
        let is_cut = |run: &Range<usize>| is_under_way && run.len() >= 8 && is_ellipsis(text.rest(run.end));
        let is_long = |run: &Range<usize>| run.len() >= 40 || is_cut(run);
        let mut runs: Vec<_> = base64_runs(body).filter(is_long).map(without_mark).filter(is_key).collect();
        let last = without_mark(last_run(body));
        let is_hidden_already = text.holds(placeholder::OPENING);
        let is_aligned = self.prefix == Some(prefix_shape(&text[..last.start]));
        if runs.is_empty() && !last.is_empty() && !is_hidden_already && (is_aligned || stands_alone(text, &last)) {
            let is_padded = self.has_just_read_body() && text[last.end - 1] == b'=' && BASE64.has(text[last.start]);
            if is_padded || last.len() >= 12 && is_key(&last) {
                runs.push(last);
            } else if self.is_private && self.body_lines > 0 && gutter::content(text).start <= last.start + 1 {
                self.last_lines.push(line.absolute(last));
            }
        }
        self.body_lines += usize::from(is_hidden_already);
        self.other_lines = if is_hidden_already { 0 } else { self.other_lines + 1 };
        for run in runs {
            self.prefix = Some(prefix_shape(&text[..run.start]));
            self.confirm_last_lines(line);
            if self.is_private {
                line.report(run, KIND, if self.body_lines == 0 { Source::Format } else { Source::NextLine });
            }
            (self.body_lines, self.other_lines) = (self.body_lines + 1, 0);
        }
        if is_end {
            self.confirm_last_lines(line);
        }
        // Headers come before the body. After it there may be a short line and a checksum.
        !is_end && self.other_lines <= if self.body_lines == 0 { 6 } else { 2 } && text.len() < LOOK_AHEAD_BYTES / 4
    }

    fn confirm_last_lines(&mut self, line: &mut Line) {
        line.hits.extend(self.last_lines.drain(..).map(|span| Hit::secret(span, KIND, Source::NextLine)));
    }

    pub fn has_just_read_body(&self) -> bool {
        self.body_lines > 0 && self.other_lines == 0
    }
}

/// A digest of a line's prefix that is the same whatever the time or line number.
fn prefix_shape(prefix: &[u8]) -> u32 {
    let kept = prefix.up_to(gutter::LONGEST).iter().filter(|byte| !byte.is_ascii_digit() && **byte != b' ');
    kept.fold(0, |digest: u32, &byte| digest.wrapping_mul(31).wrapping_add(byte.into()))
}

/// Lines of base64 with no `BEGIN` marker above them.
pub(super) struct Body {
    pub lines: Vec<Range<usize>>,
    width: usize,
    in_diff: bool,
    prefix: u32,
    short_lines: usize,
    /// It has proved too long for a key, and the rest passes.
    is_data: bool,
}

impl Body {
    /// Starts a block if the line is nothing but base64. The first line may have been cut.
    pub fn open(line: &Line, token_run: &Range<usize>) -> Option<Self> {
        if token_run.end + 10 < line.text.len() || token_run.len() > gutter::LONGEST {
            return None;
        }
        let start = BASE64.start(line.text, token_run.end);
        if token_run.end - start < 20
            || matches!(line.text.before(start), b'_' | b'.')
            || !looks_like_key(&line.text[token_run.end - 20..token_run.end]) && token_run.len() < 60
        {
            return None;
        }
        let mut body = Self { lines: Vec::new(), width: 0, in_diff: false, prefix: 0, short_lines: 0, is_data: false };
        let run = body.bare_run(line.text)?;
        let bytes = &line.text[run.clone()];
        let is_plausible = (20..=76).contains(&run.len()) && !bytes.ends_with(b"=") && looks_like_key(bytes);
        body.width = if WIDTHS.contains(&run.len()) { run.len() } else { 0 };
        body.lines.push(line.absolute(run));
        is_plausible.then_some(body)
    }

    fn bare_run(&mut self, text: &[u8]) -> Option<Range<usize>> {
        let mut run = last_run(text);
        if text.at(run.start) == b'+' && !run.is_empty() && (self.in_diff || WIDTHS.contains(&(run.len() - 1))) {
            (run.start, self.in_diff) = (run.start + 1, true);
        }
        let quoted = usize::from(matches!(text.before(run.start), b'"' | b'\''));
        let prefix = prefix_shape(&text[..run.start]);
        // A first line of full width may follow anything, and the others may repeat its prefix.
        let is_full = KEY_WIDTHS.contains(&run.len()) && !matches!(text.before(run.start), b'-' | b'_' | b'.');
        let fits = std::mem::replace(&mut self.prefix, prefix) == prefix && !self.lines.is_empty() && run.start > 8
            || self.lines.is_empty() && is_full;
        (!run.is_empty() && (fits || gutter::content(text).start + quoted >= run.start)).then_some(run)
    }

    /// Returns whether the block goes on.
    pub fn read(&mut self, whole: &[u8], line: &mut Line) -> bool {
        if let Some(is_private) = end_marker(line.text) {
            if is_private {
                self.hide(line.hits);
            }
            return false;
        }
        let run = self.bare_run(line.text).unwrap_or_default();
        if self.width == 0 && WIDTHS.contains(&run.len()) && self.lines.iter().all(|first| first.len() < run.len()) {
            self.width = run.len();
        }
        let is_full = run.len() == self.width && self.short_lines == 0;
        let is_checksum = run.len() == 5 && line.text[run.start] == b'=';
        if run.is_empty()
            || !(is_full || is_checksum && self.short_lines < 2 || run.len() < self.width && self.short_lines == 0)
        {
            self.close(whole, line.hits);
            return false;
        }
        self.short_lines += usize::from(!is_full);
        if !self.is_data {
            self.lines.push(line.absolute(run));
        }
        if self.lines.first().is_some_and(|first| line.start - first.start > LOOK_AHEAD_BYTES) {
            self.is_data = !self.close(whole, line.hits);
            return self.is_data;
        }
        true
    }

    /// Decides by the content alone. Returns whether that is text.
    pub fn close(&mut self, whole: &[u8], hits: &mut Vec<Hit>) -> bool {
        // A short word below the block, such as `done`, is no part of it.
        let is_tail = |span: &Range<usize>| {
            span.len() == self.width
                || whole[span.clone()].contains(&b'=')
                || span.len() >= 8 && looks_like_key(&whole[span.clone()])
        };
        let is_text = self.lines.first().is_some_and(|first| encoded::content(&whole[first.clone()]) == Content::Text);
        if self.lines.len() > 1
            && self.lines.last().is_some_and(|last| {
                !(is_tail(last) || is_text && last.len() % 4 == 0 && shape::has_upper(&whole[last.clone()]))
            })
        {
            self.lines.pop();
        }
        let full: Vec<&[u8]> =
            self.lines.iter().filter(|span| span.len() == self.width).map(|span| &whole[span.clone()]).collect();
        if let (Some(first_full), [first, .., last]) = (full.first(), self.lines.as_slice()) {
            let base64 = full.concat();
            match encoded::content(first_full) {
                Content::PrivateKey => self.hide(hits),
                Content::Text => {
                    let span = first.start..last.end;
                    hits.push(Hit { span, evidence: Evidence::Base64(std::mem::take(&mut self.lines)) });
                }
                Content::Unknown
                    if KEY_WIDTHS.contains(&self.width)
                        && (2 * self.width..=LONGEST_KEY).contains(&base64.len())
                        && memchr::memchr2(b'+', b'/', &base64).is_some() | base64.holds("AAAA")
                        && full.iter().all(|line| looks_like_key(line))
                        && !encoded::is_recognisably_harmless(&encoded::decode(&base64)) =>
                {
                    self.hide(hits);
                }
                _ => {}
            }
        }
        self.lines.clear();
        is_text
    }

    fn hide(&mut self, hits: &mut Vec<Hit>) {
        let source = |index: usize| if index == 0 { Source::Format } else { Source::NextLine };
        hits.extend(self.lines.drain(..).enumerate().map(|(index, span)| Hit::secret(span, KIND, source(index))));
    }
}
