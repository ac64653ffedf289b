//! How much of a known value stands at a place: all of it in some quoting, or a piece that was cut, shortened or wrapped.

use std::fmt::Write;
use std::ops::Range;

use crate::text::escape::readings;
use crate::text::looks::Looks;
use crate::text::vector::next_ellipsis;
use crate::text::{ALPHANUMERIC, ANY_BASE64, Class, NAME, QUOTE, Text, first_character, gutter, line_end, next_line};

/// A piece this long is a secret whatever is glued to it.
const UNMISTAKABLE: usize = 16;
const LONGEST_ESCAPE: usize = 12;

/// The offsets of the windows of `value` that are worth indexing, and whether each is distinctive. A vendor's prefix
/// and a JWT's header are not, since other values share them, nor is a number, which may be an id.
pub(super) fn windows(value: &[u8], size: usize) -> Vec<(usize, bool)> {
    let mut is_distinctive = vec![false; value.len()];
    let (mut start, mut longest) = (0, 0);
    for segment in value.split(|&byte| !ALPHANUMERIC.has(byte)) {
        let is_random = segment.len() >= size && !segment.starts_with(b"eyJ") && !Looks::of(segment).is_wordy();
        if is_random {
            is_distinctive[start..=start + segment.len() - size].fill(true);
            longest = longest.max(segment.len());
        }
        start += segment.len() + 1;
    }
    let is_generated = longest < UNMISTAKABLE && !value.starts_with(b"eyJ") && Looks::of(value).is_very_random();
    let all = || value.windows(size).enumerate();
    let identifies_value = |&(offset, window): &(usize, &[u8])| {
        (is_distinctive[offset] || is_generated && !Looks::of(window).is_wordy())
            && !window.iter().all(u8::is_ascii_digit)
    };
    // A value with symbols may be escaped anywhere but in a window that has none.
    let plain = all()
        .take(if NAME.has_all(value) { 0 } else { usize::MAX })
        .filter(|(_, window)| NAME.has_all(window))
        .max_by_key(|(_, window)| Looks::of(window).bits);
    all()
        .filter(identifies_value)
        .map(|(offset, _)| (offset, true))
        .chain(plain.map(|(offset, _)| (offset, false)))
        .collect()
}

/// `value` as a URL, JSON, markup and a shell write it.
pub(super) fn escaped_forms(value: &[u8]) -> Vec<String> {
    let value = String::from_utf8_lossy(value);
    let form = |escape: &dyn Fn(char, &mut String) -> std::fmt::Result| {
        value.chars().fold(String::new(), |mut form, character| {
            _ = if character.is_ascii_alphanumeric() || "-_.".contains(character) {
                form.write_char(character)
            } else {
                escape(character, &mut form)
            };
            form
        })
    };
    vec![
        form(&|character, form| {
            character.encode_utf8(&mut [0; 4]).bytes().try_for_each(|byte| write!(form, "%{byte:02X}"))
        }),
        form(&|character, form| match character {
            '"' | '\\' => write!(form, "\\{character}"),
            ' '..='~' => form.write_char(character),
            _ => character.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(form, "\\u{unit:04x}")),
        }),
        form(&|character, form| write!(form, "\\{character}")),
        form(&|character, form| {
            if "$`\"\\".contains(character) { write!(form, "\\{character}") } else { form.write_char(character) }
        }),
        value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;"),
        value.replace('\'', r"'\''"),
    ]
}

/// An abbreviation shows at least this many bytes at each end of a value.
const SHORTEST_END: usize = 3;
pub(super) type Ends = [[u8; SHORTEST_END]; 2];

pub(super) fn ends(value: &[u8]) -> Ends {
    [value.first_chunk(), value.last_chunk()].map(|end| end.copied().unwrap_or_default())
}

/// The short words on both sides of each ellipsis that starts within `range`.
pub(super) fn abbreviations(text: &[u8], range: Range<usize>) -> impl Iterator<Item = [Range<usize>; 2]> {
    static SHOWN: Class = Class::alphanumeric_and("-_+/!@#$%^&*~");
    let searched = text.up_to(range.end + "..".len());
    let starts = std::iter::successors(next_ellipsis(searched, range.start), move |at| next_ellipsis(searched, at + 3));
    starts.filter_map(move |start| {
        let dots = start..start + "...".len();
        let floor = dots.start.saturating_sub(UNMISTAKABLE);
        let head = floor + SHOWN.start(&text[floor..], dots.start - floor)..dots.start;
        let tail = dots.end..SHOWN.end(text.up_to(dots.end + UNMISTAKABLE), dots.end);
        (head.len() >= SHORTEST_END && tail.len() >= SHORTEST_END).then_some([head, tail])
    })
}

pub(super) struct Match {
    /// One for each line.
    pub spans: Vec<Range<usize>>,
    /// How many bytes of the value they stand for.
    pub length: usize,
    /// The match is a cut-off piece of the value. If more token characters adjoin it, it is instead another value that
    /// shares a part with this one.
    pub is_piece: bool,
}

impl Match {
    /// Compares outward from `position`, where `text` has the bytes that `value` has at `offset`. A key shares its public
    /// half with certificates, so a piece of a key has to stand apart on both sides.
    pub fn around(text: &[u8], position: usize, value: &[u8], offset: usize, is_key: bool) -> Self {
        let is_literal =
            |&start: &usize| text[start..].starts_with(value) && value[0] != b'"' && !value.ends_with(b"\\");
        let literal = position.checked_sub(offset).filter(is_literal);
        let (start, first) = literal.map_or_else(|| backward(text, position, value, offset), |start| (start, 0));
        let (end, last) =
            literal.map_or_else(|| forward(text, position, value, offset), |start| (start + value.len(), value.len()));

        let class = if is_key { &ANY_BASE64 } else { &ALPHANUMERIC };
        let is_after_escape = text.before(start.wrapping_sub(1)) == b'\\' || text.before(start.wrapping_sub(2)) == b'%';
        let (starts_apart, ends_apart) = (!class.has(text.before(start)) || is_after_escape, !class.has(text.at(end)));
        let (has_start, has_end, is_long) = (first == 0, last == value.len(), last - first >= UNMISTAKABLE);
        let is_piece = if is_key {
            starts_apart && ends_apart && is_long
        } else {
            (has_start || starts_apart) && (has_end || ends_apart)
                || is_long && (has_start || has_end) && (starts_apart || ends_apart)
        };
        // A quote at the edge of a piece is as likely the text's own.
        let start = if has_start { start } else { text[..position].forward(start, |byte| QUOTE.has(byte)) };
        let end = if has_end { end } else { text.backward(end, |byte| QUOTE.has(byte)).max(position) };
        let mut found = Self { spans: std::iter::once(start..end).collect(), length: last - first, is_piece };
        // A certificate has the same characters, with its line breaks elsewhere.
        if is_key && !(starts_apart && ends_apart) {
            return found;
        }
        if !has_start {
            found.add_head(text, &value[..first]);
        }
        found.add_tail(text, &value[last..]);
        found
    }

    /// Adds the start of the value, from the end of the line above or from in front of an ellipsis.
    fn add_head(&mut self, text: &[u8], head: &[u8]) {
        let start = self.spans[0].start;
        let dots = [&b"..."[..], "…".as_bytes()].into_iter().find(|dots| text[..start].ends_with(dots));
        if let Some(before) = dots.map(|dots| &text[..start - dots.len()]) {
            let shown = (1..=head.len()).rev().find(|&length| before.ends_with(&head[..length])).unwrap_or(0);
            self.spans[0].start = if shown > 0 { before.len() - shown } else { start };
            return;
        }
        let floor = start.saturating_sub(gutter::LONGEST);
        let Some(line_break) = memchr::memrchr(b'\n', &text[floor..start]).map(|at| floor + at) else { return };
        let end = text.backward(line_break, |byte| b"\r \\".has(byte));
        let is_first_of_line = line_break + 1 + gutter::content(&text[line_break + 1..=start]).start >= start;
        if is_first_of_line && text[..end].ends_with(head) {
            self.spans.insert(0, end - head.len()..end);
            self.length += head.len();
        }
    }

    /// Adds the rest of the value, from the lines below or from behind an ellipsis.
    fn add_tail(&mut self, text: &[u8], mut tail: &[u8]) {
        while !tail.is_empty() {
            let last = self.spans.len() - 1;
            let end = self.spans[last].end;
            if let Some(after) =
                [&b"..."[..], "…".as_bytes()].into_iter().find_map(|dots| text[end..].strip_prefix(dots))
            {
                let shown = (1..=tail.len()).rev().find(|&length| after.starts_with(&tail[tail.len() - length..]));
                self.spans[last].end = shown.map_or(end, |shown| text.len() - after.len() + shown);
                return;
            }
            let line_break = text.up_to(end + 4).forward(end, |byte| b" \\".has(byte));
            if !matches!(text.at(line_break), b'\r' | b'\n') {
                return;
            }
            let next = next_line(text, line_break).min(text.len());
            let line = &text[next..line_end(text.up_to(next + gutter::LONGEST + tail.len()), next)];
            let shared = |start: usize| line[start..].iter().zip(tail).take_while(|(a, b)| a == b).count();
            let goes_on = |&start: &usize| shared(start) == tail.len() || shared(start) >= UNMISTAKABLE / 2;
            let Some(start) = [0, gutter::content(line).start].into_iter().find(goes_on) else { return };
            let length = shared(start);
            self.spans.push(next + start..next + start + length);
            (self.length, tail) = (self.length + length, &tail[length..]);
        }
    }
}

/// Returns where the match ends in the text and in the value.
fn forward(text: &[u8], mut at: usize, value: &[u8], mut offset: usize) -> (usize, usize) {
    while offset < value.len() {
        let wanted = first_character(&value[offset..]).filter(|wanted| !wanted.is_ascii_alphanumeric());
        let escaped = wanted.and_then(|wanted| {
            let next = offset + wanted.len_utf8();
            // `''` may be two quotes of the value, or its last one and the closing one.
            let fits = |length: usize| match first_character(&value[next..]) {
                Some(after) => {
                    text.at(at + length) == value[next]
                        || readings(text.rest(at + length)).any(|(_, read)| read == after)
                }
                None => length > 2 || text.at(at) == b'\\',
            };
            readings(text.rest(at))
                .find(|&(length, read)| read == wanted && (text.at(at) != value[offset] || fits(length)))
                .map(|(length, _)| (length, wanted.len_utf8()))
        });
        let Some((written, meant)) = escaped.or((text.get(at) == Some(&value[offset])).then_some((1, 1))) else {
            break;
        };
        (at, offset) = ((at + written).min(text.len()), offset + meant);
    }
    (at, offset)
}

/// Returns where the match starts in the text and in the value.
fn backward(text: &[u8], mut at: usize, value: &[u8], mut offset: usize) -> (usize, usize) {
    while offset > 0 {
        let start = value.backward(offset, |byte| byte & 0xc0 == 0x80).saturating_sub(1);
        let wanted = first_character(&value[start..offset]).filter(|wanted| !wanted.is_ascii_alphanumeric());
        let is_literal = at > 0 && text[at - 1] == value[offset - 1];
        let escaped = wanted.and_then(|wanted| {
            let reads = |&length: &usize| readings(&text[at - length..at]).any(|read| read == (length, wanted));
            let fits = |&length: &usize| {
                !is_literal
                    || if start == 0 {
                        text[at - length] == b'\\' || length > 2
                    } else {
                        value[start - 1] != text[at - 2] || text.before(at - length) == value[start - 1]
                    }
            };
            (1..=LONGEST_ESCAPE.min(at))
                .rev()
                .filter(|&length| length > 1 || !is_literal)
                .filter(reads)
                .find(fits)
                .map(|length| (length, offset - start))
        });
        let Some((written, meant)) = escaped.or(is_literal.then_some((1, 1))) else { break };
        (at, offset) = (at - written, offset - meant);
    }
    (at, offset)
}
