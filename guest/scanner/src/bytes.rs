//! Character classes, cursor moves and word lists.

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

    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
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

    /// A bit for each byte. One branch for eight bytes also means one check of the host's clock.
    #[inline(always)]
    fn members(&self, bytes: &[u8; 8]) -> u8 {
        (0..8).fold(0, |bits, index| bits | u8::from(self.has(bytes[index])) << index)
    }
}

pub(crate) static ALPHANUMERIC: Class = Class::alphanumeric_and("");
pub(crate) static BASE64: Class = Class::alphanumeric_and("+/");
pub(crate) static BASE64_URL: Class = Class::alphanumeric_and("-_");
pub(crate) static BLANK: Class = Class::of(" \t");
pub(crate) static HEX: Class = Class::of("0123456789abcdefABCDEF");
/// What the name of a setting is made of.
pub(crate) static NAME: Class = Class::alphanumeric_and("_-.");
pub(crate) static QUOTE: Class = Class::of("\"'`");
/// What tokens are made of. The vector filter has the same class.
pub(crate) static TOKEN: Class = Class::alphanumeric_and("_-./+~");

/// Moves through text without ever leaving it.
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
    /// Whether a short `needle` occurs.
    fn holds(&self, needle: &str) -> bool;
    fn begins_ignoring_case(&self, prefix: &str) -> bool;
    fn ends_ignoring_case(&self, suffix: &str) -> bool;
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

    fn holds(&self, needle: &str) -> bool {
        self.position_of(needle).is_some()
    }

    fn begins_ignoring_case(&self, prefix: &str) -> bool {
        self.up_to(prefix.len()).eq_ignore_ascii_case(prefix.as_bytes())
    }

    fn ends_ignoring_case(&self, suffix: &str) -> bool {
        self.len() >= suffix.len() && self[self.len() - suffix.len()..].eq_ignore_ascii_case(suffix.as_bytes())
    }

    fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let start = self.up_to(range.end).forward(range.start, |byte| byte.is_ascii_whitespace());
        start..start + self[start..range.end.min(self.len())].trim_ascii_end().len()
    }
}

/// A list of words, hashed when the crate is compiled. Look-ups ignore ASCII case.
pub(crate) struct Words<const SLOTS: usize>([u32; SLOTS]);

impl<const SLOTS: usize> Words<SLOTS> {
    /// `list` holds words separated by white space.
    pub const fn new(list: &str) -> Self {
        let mut slots = [0; SLOTS];
        let mut rest = list.as_bytes().trim_ascii();
        let mut count = 0;
        while !rest.is_empty() {
            let mut length = 0;
            while length < rest.len() && !rest[length].is_ascii_whitespace() {
                length += 1;
            }
            let (word, tail) = rest.split_at(length);
            let hash = Self::hash(word);
            let mut slot = (hash >> 8) as usize % SLOTS;
            while slots[slot] != 0 {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = hash;
            rest = tail.trim_ascii_start();
            count += 1;
            assert!(count * 3 <= SLOTS * 2, "this list needs more slots");
        }
        Self(slots)
    }

    /// FNV-1a, never 0, which marks a free slot.
    const fn hash(word: &[u8]) -> u32 {
        let mut hash = 0x811c_9dc5_u32;
        let mut index = 0;
        while index < word.len() {
            hash = (hash ^ (word[index] | 0x20) as u32).wrapping_mul(0x0100_0193);
            index += 1;
        }
        if hash == 0 { 1 } else { hash }
    }

    pub fn has(&self, word: &[u8]) -> bool {
        if word.is_empty() || word.len() > 32 {
            return false;
        }
        let hash = Self::hash(word);
        let mut slot = (hash >> 8) as usize % SLOTS;
        while self.0[slot] != 0 && self.0[slot] != hash {
            slot = (slot + 1) % SLOTS;
        }
        self.0[slot] != 0
    }
}

/// The words of an identifier or phrase: `dbAPIKey_2` has `db`, `API` and `Key`.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = text.forward(end, |byte| !byte.is_ascii_alphabetic());
        end = text.forward(start, |byte| byte.is_ascii_uppercase());
        if end - start <= 1 {
            end = text.forward(end, |byte| byte.is_ascii_lowercase());
        } else if text.at(end).is_ascii_lowercase() {
            end -= 1;
        }
        (start < end).then(|| &text[start..end])
    })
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

    #[test]
    fn word_lists_ignore_case_and_match_whole_words() {
        let list = Words::<8>::new("alpha\n  beta");
        assert!(list.has(b"BETA") && list.has(b"alpha"));
        assert!(!list.has(b"alph") && !list.has(b""));
    }
}
