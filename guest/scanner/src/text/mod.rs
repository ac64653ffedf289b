//! Bytes as text: classes, cursor moves, words and lines. Nothing in this layer knows what a secret is.

pub(crate) mod base64;
pub(crate) mod escape;
pub(crate) mod gutter;
pub(crate) mod looks;
pub(crate) mod quote;
pub(crate) mod vector;

use std::cmp::Reverse;
use std::ops::Range;

/// A set of bytes that answers with one load.
pub(crate) struct Class([bool; 256]);

impl Class {
    /// Exactly the given bytes.
    pub const fn of(members: &str) -> Self {
        Self([false; 256]).with(members)
    }

    /// ASCII letters and digits, and the given bytes.
    pub const fn alphanumeric_and(members: &str) -> Self {
        Self::of("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ").with(members)
    }

    const fn with(mut self, members: &str) -> Self {
        let mut index = 0;
        while index < members.len() {
            self.0[members.as_bytes()[index] as usize] = true;
            index += 1;
        }
        self
    }

    pub const fn has(&self, byte: u8) -> bool {
        self.0[byte as usize]
    }

    pub fn has_all(&self, text: &[u8]) -> bool {
        self.end(text, 0) == text.len()
    }

    pub fn has_any(&self, text: &[u8]) -> bool {
        text.iter().any(|&byte| self.has(byte))
    }

    /// The end of the run of members that starts at `from`.
    pub fn end(&self, text: &[u8], mut from: usize) -> usize {
        while let Some(bytes) = text.rest(from).first_chunk() {
            match self.members(bytes) {
                u8::MAX => from += bytes.len(),
                members => return from + members.trailing_ones() as usize,
            }
        }
        text.forward(from, |byte| self.has(byte))
    }

    /// The start of the run of members that ends at `from`.
    pub fn start(&self, text: &[u8], from: usize) -> usize {
        let mut text = text.up_to(from);
        while let Some((before, bytes)) = text.split_last_chunk() {
            match self.members(bytes) {
                u8::MAX => text = before,
                members => return text.len() - members.leading_ones() as usize,
            }
        }
        text.backward(text.len(), |byte| self.has(byte))
    }

    /// A bit for each byte that is a member. Eight bytes per iteration also means fewer of the deadline checks that
    /// Wasmtime puts into each loop.
    #[inline(always)]
    fn members(&self, bytes: &[u8; 8]) -> u8 {
        (0..8).fold(0, |bits, index| bits | u8::from(self.has(bytes[index])) << index)
    }
}

pub(crate) static ALPHANUMERIC: Class = Class::alphanumeric_and("");
pub(crate) static BASE64: Class = Class::alphanumeric_and("+/");
pub(crate) static BASE64_URL: Class = Class::alphanumeric_and("-_");
/// Both alphabets, without padding.
pub(crate) static ANY_BASE64: Class = Class::alphanumeric_and("+/-_");
pub(crate) static BLANK: Class = Class::of(" \t");
pub(crate) static HEX: Class = Class::of("0123456789abcdefABCDEF");
/// What the name of a setting is made of.
pub(crate) static NAME: Class = Class::alphanumeric_and("_-.");
pub(crate) static IDENTIFIER: Class = Class::alphanumeric_and("_");
pub(crate) static QUOTE: Class = Class::of("\"'`");
/// What tokens are made of. The vector filter has the same class.
pub(crate) static TOKEN: Class = Class::alphanumeric_and("_-./+~");

/// Only the end of a longer name is read.
pub(crate) const LONGEST_NAME: usize = 96;

/// Helpers for byte strings. Positions past the end are clamped or read as NUL.
pub(crate) trait Text {
    /// The byte at `index`, or NUL past the end.
    fn at(&self, index: usize) -> u8;
    /// The byte in front of `index`, or NUL at the start.
    fn before(&self, index: usize) -> u8;
    /// Everything from `index` on.
    fn rest(&self, index: usize) -> &Self;
    /// The first `length` bytes, or all if there are fewer.
    fn up_to(&self, length: usize) -> &Self;
    /// The first position from `from` on whose byte is not accepted.
    fn forward(&self, from: usize, accept: impl Fn(u8) -> bool) -> usize;
    /// The position, at or before `from`, where the accepted bytes that lead up to it begin.
    fn backward(&self, from: usize, accept: impl Fn(u8) -> bool) -> usize;
    /// Where a short `needle` first occurs.
    fn position_of(&self, needle: &str) -> Option<usize>;
    /// Whether a short list holds `byte`. Unlike `contains`, it compiles to a test of bits.
    fn has(&self, byte: u8) -> bool;
    /// Whether a short `needle` occurs.
    fn holds(&self, needle: &str) -> bool;
    /// `range` without the white space at its ends.
    fn trimmed(&self, range: Range<usize>) -> Range<usize>;
}

impl Text for [u8] {
    fn at(&self, index: usize) -> u8 {
        self.get(index).copied().unwrap_or(0)
    }

    fn before(&self, index: usize) -> u8 {
        self.at(index.wrapping_sub(1))
    }

    fn rest(&self, index: usize) -> &Self {
        self.get(index..).unwrap_or_default()
    }

    fn up_to(&self, length: usize) -> &Self {
        &self[..length.min(self.len())]
    }

    fn forward(&self, from: usize, accept: impl Fn(u8) -> bool) -> usize {
        let from = from.min(self.len());
        self[from..].iter().position(|&byte| !accept(byte)).map_or(self.len(), |offset| from + offset)
    }

    fn backward(&self, from: usize, accept: impl Fn(u8) -> bool) -> usize {
        self.up_to(from).iter().rposition(|&byte| !accept(byte)).map_or(0, |index| index + 1)
    }

    fn position_of(&self, needle: &str) -> Option<usize> {
        let (needle, last) = (needle.as_bytes(), needle.len() - 1);
        let rare = usize::from(matches!(needle[0], b'-' | b' '));
        memchr::memchr_iter(needle[rare], self.rest(rare))
            .find(|&index| self.at(index + last) == needle[last] && self[index..].starts_with(needle))
    }

    #[inline(always)]
    #[expect(clippy::manual_contains, reason = "that calls a search made for long texts")]
    fn has(&self, byte: u8) -> bool {
        self.iter().any(|&member| member == byte)
    }

    fn holds(&self, needle: &str) -> bool {
        self.position_of(needle).is_some()
    }

    fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let start = self.up_to(range.end).forward(range.start, |byte| byte.is_ascii_whitespace());
        start..start + self[start..range.end.min(self.len())].trim_ascii_end().len()
    }
}

/// The words of an identifier or phrase: `dbAPIKey_2` has `db`, `API` and `Key`. Other scripts count as small letters.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_small = |byte: u8| byte.is_ascii_lowercase() || !byte.is_ascii();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = text.forward(end, |byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
        end = text.forward(start, |byte| byte.is_ascii_uppercase());
        if end - start <= 1 {
            end = text.forward(end, is_small);
        } else if text.at(end).is_ascii_lowercase() {
            end -= 1;
        } else if !text.at(end).is_ascii() {
            end = text.forward(end, |byte| !byte.is_ascii() || byte.is_ascii_uppercase());
        }
        (start < end).then(|| &text[start..end])
    })
}

/// The character that `text` starts with, if that is valid UTF-8.
pub(crate) fn first_character(text: &[u8]) -> Option<char> {
    text.up_to(4).utf8_chunks().next()?.valid().chars().next()
}

/// How many characters of UTF-8 `text` has.
pub(crate) fn characters(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// The length of the punctuation mark, symbol or blank outside ASCII that `text` starts with, or 0.
pub(crate) fn wide_punctuation(text: &[u8]) -> usize {
    match text {
        [0xc2, 0xa0 | 0xab | 0xb6 | 0xbb, ..] => 2,
        // Icons and the marks of citations lie in the area for private use.
        [0xee, _, _, ..] => 3,
        [0xe2, 0x80 | 0x86 | 0x94..=0x96, _, ..] | [0xe3, 0x80, _, ..] => 3,
        [0xef, 0xbc, 0x81..=0x8f | 0x9a..=0x9f, ..] | [0xef, 0xbb, 0xbf, ..] => 3,
        _ => 0,
    }
}

/// Skips spaces and tabs, and their no-break and ideographic forms.
pub(crate) fn skip_blanks(text: &[u8], mut from: usize) -> usize {
    loop {
        from += match text.rest(from) {
            [b' ' | b'\t', ..] => 1,
            [0xc2, 0xa0, ..] => 2,
            [0xe3, 0x80, 0x80, ..] | [0xe2, 0x80, 0xaf, ..] => 3,
            _ => return from,
        };
    }
}

/// The name in front of `end`, skipping blanks. It is empty if there is none.
pub(crate) fn name_before(text: &[u8], end: usize) -> Range<usize> {
    let end = text.backward(end, |byte| BLANK.has(byte));
    let floor = end.saturating_sub(LONGEST_NAME);
    floor + NAME.start(&text[floor..], end - floor)..end
}

/// The stretches of `text` between white space, from `from` on.
pub(crate) fn fields(text: &[u8], from: usize) -> impl Iterator<Item = Range<usize>> {
    let mut end = from;
    std::iter::from_fn(move || {
        let start = text.forward(end, |byte| byte <= b' ');
        end = text.forward(start, |byte| byte > b' ');
        (start < end).then_some(start..end)
    })
}

/// A fast hash. It is not collision-resistant against an attacker.
#[inline(never)]
pub fn digest(text: &[u8], seed: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(text, seed)
}

/// Sorts by start, then the longer first, then by rank. All callers share one key type, so the component holds the
/// sorting code once.
pub(crate) fn sort_by_place<T>(items: &mut [T], place: impl Fn(&T) -> (&Range<usize>, u8)) {
    items.sort_by_cached_key(|item| {
        let (span, rank) = place(item);
        (span.start, Reverse(span.end), rank)
    });
}

/// The end of the line that holds `from`. NUL ends a line too, as in `env -0`.
pub(crate) fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr3(b'\n', b'\r', 0, text.rest(from)).map_or(text.len(), |offset| from + offset)
}

/// The start of the line that holds `from`.
pub(crate) fn line_start(text: &[u8], from: usize) -> usize {
    memchr::memrchr3(b'\n', b'\r', 0, text.up_to(from)).map_or(0, |index| index + 1)
}

/// The start of the line after the one that ends at `end`.
pub(crate) fn next_line(text: &[u8], end: usize) -> usize {
    end + if text.rest(end).starts_with(b"\r\n") { 2 } else { 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_at_case_changes_and_separators() {
        let found: Vec<_> = words(b"dbAPIKey_2.X-value").map(String::from_utf8_lossy).collect();
        assert_eq!(found, ["db", "API", "Key", "X", "value"]);
    }
}
