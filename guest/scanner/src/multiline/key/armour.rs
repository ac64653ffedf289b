//! A block whose first line says what it is.

use std::ops::Range;

use super::{KIND, end_marker, is_elided, is_ellipsis, last_run, looks_like_key, prefix_shape};
use crate::bytes::{BASE64, Text};
use crate::detect::{Hit, Line, Source};
use crate::multiline::{LOOK_AHEAD_BYTES, gutter};
use crate::placeholder;

/// The lines after a `BEGIN` marker.
pub(crate) struct Armour {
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
        let is_aligned = || self.prefix == Some(prefix_shape(&text[..last.start]));
        if runs.is_empty() && !last.is_empty() && !is_hidden_already && (is_aligned() || stands_alone(text, &last)) {
            let is_padded = is_under_way && text[last.end - 1] == b'=' && BASE64.has(text[last.start]);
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
                line.report(run, KIND, Source::of_line(self.body_lines));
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

fn base64_runs(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = text.forward(end, |byte| !BASE64.has(byte));
        end = text.forward(BASE64.end(text, start), |byte| byte == b'=');
        (start < end).then_some(start..end)
    })
}

fn stands_alone(text: &[u8], run: &Range<usize>) -> bool {
    gutter::content(text).start + 1 >= run.start
        || !text[..run.start].trim_ascii_end().last().is_some_and(u8::is_ascii_alphabetic)
}
