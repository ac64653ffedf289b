//! A block that has to be judged by its last line or its content.

use std::ops::Range;

use super::{KEY_WIDTHS, KIND, end_marker, last_run, looks_like_key, prefix_shape};
use crate::bytes::{BASE64, Text};
use crate::detect::{Evidence, Hit, Line, Source};
use crate::encoded::{self, Content};
use crate::judge::shape;
use crate::multiline::{LOOK_AHEAD_BYTES, gutter};

/// Those of keys, of Ruby, and of mail and the `base64` command.
const WIDTHS: [usize; 4] = [60, 64, 70, 76];
/// A block without armour that is longer than this is no key.
const LONGEST_KEY: usize = 16 << 10;

/// Lines of base64 with no `BEGIN` marker above them.
pub(crate) struct Body {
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
        hits.extend(
            self.lines.drain(..).enumerate().map(|(index, span)| Hit::secret(span, KIND, Source::of_line(index))),
        );
    }
}
