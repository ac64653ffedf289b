//! Every stretch of a text that could be a strong secret on its own.

use std::ops::Range;

use crate::text::vector::next_secret_hint;
use crate::text::{Class, IDENTIFIER, QUOTE, Text, base64};

const LENGTHS: std::ops::RangeInclusive<usize> = 8..=4096;
/// How many `=` and `:` of one word are each tried as the start of a value.
const MAX_SEPARATORS: usize = 4;
/// Only a quoted value can hold spaces, and only one as short as this.
const LONGEST_PHRASE: usize = 128;

/// From coarse to fine, the characters that a word is cut at.
static CUTS: [Class; 7] = [
    Class::of("\"'`"),
    Class::of("\\<>"),
    Class::of("&;,()[]{}|"),
    Class::of(""),
    Class::of("?#@"),
    Class::of("=:"),
    Class::of("/!*$%^.+~"),
];

/// The level of [`CUTS`] that cuts at non-ASCII bytes, which separates a token from text without spaces, such as
/// Chinese.
const FOREIGN_LEVEL: usize = 3;

/// Every range of `text` that could be a strong secret standing bare. Ranges may overlap or repeat; their lengths add
/// up to a fixed multiple of the text's. Words and identifiers are passed over by vector code.
///
/// This lets a caller that has only the hash of a value find the value.
pub fn bare_tokens(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let (mut from, mut phrases_end, mut ranges) = (0, 0, Vec::new());
    std::iter::from_fn(move || {
        while ranges.is_empty() {
            let at = next_secret_hint(text, from)?;
            let word = text.backward(at, |byte| byte > b' ')..text.forward(at, |byte| byte > b' ');
            from = word.end.max(at + 1);
            if at >= phrases_end
                && let Some(phrase) = phrase_around(text, &word, at)
            {
                phrases_end = phrase.end;
                ranges.push(phrase);
            }
            add_pieces(text, word, 0, &mut ranges);
        }
        ranges.pop()
    })
}

/// The string with spaces in it that holds `at`.
fn phrase_around(text: &[u8], word: &Range<usize>, at: usize) -> Option<Range<usize>> {
    let floor = at.saturating_sub(LONGEST_PHRASE);
    let open = floor + memchr::memrchr3(b'"', b'\'', b'\n', &text[floor..at])?;
    let close = at + memchr::memchr2(text[open], b'\n', text[at..].up_to(LONGEST_PHRASE))?;
    let has_spaces = open + 1 < word.start || close > word.end;
    (QUOTE.has(text[open]) && text[close] == text[open] && has_spaces && close - open > *LENGTHS.start())
        .then_some(open + 1..close)
}

/// Adds `piece`, and its parts between the cuts from `level` on.
fn add_pieces(text: &[u8], piece: Range<usize>, level: usize, out: &mut Vec<Range<usize>>) {
    let bytes = &text[piece.clone()];
    if piece.len() < *LENGTHS.start() || level > 0 && next_secret_hint(bytes, 0).is_none() {
        return;
    }
    if IDENTIFIER.has_all(bytes) && !matches!((text.before(piece.start), text.at(piece.end)), (b'\\', _) | (_, b'=')) {
        return out.extend(LENGTHS.contains(&piece.len()).then_some(piece));
    }
    // A piece with several strings in it is a structure, not a value.
    if memchr::memchr_iter(b'"', bytes).nth(2).is_none() {
        add_variants(text, piece.clone(), out);
    }
    let is_cut = |level: usize, byte: u8| CUTS[level].has(byte) || level == FOREIGN_LEVEL && !byte.is_ascii();
    let Some(level) = (level..CUTS.len()).find(|&level| bytes.iter().any(|&byte| is_cut(level, byte))) else { return };
    let mut start = piece.start;
    for part in bytes.split(|&byte| is_cut(level, byte)) {
        add_pieces(text, start..start + part.len(), level + 1, out);
        start += part.len() + 1;
    }
}

/// Adds `piece` as it is, from each place where a value could start and to each place where one could end.
fn add_variants(text: &[u8], piece: Range<usize>, out: &mut Vec<Range<usize>>) {
    static CLOSING: Class = Class::of(".,;:!?)]}>\"'`");
    let bytes = &text[piece.clone()];
    let after_separators = memchr::memchr2_iter(b'=', b':', bytes).take(MAX_SEPARATORS).map(|index| index + 1);
    let after_opening = match bytes {
        [b'-', b'p', ..] => Some(2),
        // What is left of `\n`.
        [b'n' | b'r' | b't', ..] if text.before(piece.start) == b'\\' => Some(1),
        [first, ..] if b"+-([{<".contains(first) || QUOTE.has(*first) => Some(1),
        _ => None,
    };
    let padded = base64::padding_end(text, piece.end) - piece.start;
    let at_host = memchr::memrchr(b'@', bytes).unwrap_or(bytes.len());
    let ends = [bytes.len(), CLOSING.start(bytes, bytes.len()), padded, at_host];
    for start in std::iter::once(0).chain(after_opening).chain(after_separators) {
        for (index, &end) in ends.iter().enumerate() {
            if LENGTHS.contains(&end.saturating_sub(start)) && !ends[..index].contains(&end) {
                out.push(piece.start + start..piece.start + end);
            }
        }
    }
}
