//! Every stretch of a text that could be a secret on its own.

use std::ops::Range;

use crate::bytes::{Class, QUOTE, Text, fields};

const LENGTHS: std::ops::RangeInclusive<usize> = 8..=4096;
/// How many `=` and `:` of one word are each tried as the start of a value.
const MAX_SEPARATORS: usize = 4;

/// From coarse to fine, the characters that a word is cut at.
static CUTS: [Class; 7] = [
    Class::of("\"'`"),
    Class::of("\"'`\\<>"),
    Class::of("\"'`\\<>&;,()[]{}|"),
    Class::of("\"'`\\<>&;,()[]{}|?#@"),
    Class::of("\"'`\\<>&;,()[]{}|?#@=:"),
    Class::of("\"'`\\<>&;,()[]{}|?#@=:/!*$%^"),
    Class::of("\"'`\\<>&;,()[]{}|?#@=:/!*$%^.+~"),
];

/// Every range of `text` that could be a strong secret standing bare. Ranges may overlap or repeat; their lengths add
/// up to a fixed multiple of the text's.
///
/// This lets a caller that has only the hash of a value find the value.
pub fn bare_tokens(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let in_words =
        fields(text, 0).filter(|word| word.len() >= *LENGTHS.start()).flat_map(|word| within_word(text, word));
    let quoted = b"\"'`".iter().flat_map(|&quote| between_quotes(text, quote));
    in_words.chain(quoted).filter(|range| LENGTHS.contains(&range.len()))
}

/// The stretches between neighbouring quotes. Only these can hold spaces.
fn between_quotes(text: &[u8], quote: u8) -> impl Iterator<Item = Range<usize>> {
    let mut previous = None;
    memchr::memchr_iter(quote, text)
        .filter(|&index| text.before(index) != b'\\')
        .filter_map(move |index| previous.replace(index).map(|start| start + 1..index))
        .filter(|inside| inside.len() <= 256 && !text[inside.clone()].contains(&b'\n'))
}

fn within_word(text: &[u8], word: Range<usize>) -> Vec<Range<usize>> {
    let mut ranges = vec![word.clone()];
    if text[word.clone()].iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return ranges;
    }
    with_variants(text, word.clone(), &mut ranges);
    for (level, cuts) in CUTS.iter().enumerate() {
        // Text without spaces, as in Chinese, is told from a token by not being ASCII.
        let is_cut = |byte: u8| cuts.has(byte) || (level >= 3 && !byte.is_ascii());
        let (text, mut end) = (&text[..word.end], word.start);
        while end < word.end {
            let start = text.forward(end, is_cut);
            end = text.forward(start, |byte| !is_cut(byte));
            if end - start >= *LENGTHS.start() && (start..end) != word {
                with_variants(text, start..end, &mut ranges);
            }
        }
    }
    ranges.sort_unstable_by_key(|range| (range.start, range.end));
    ranges.dedup();
    ranges
}

/// Adds `piece` as it is, from each place where a value could start and to each place where one could end.
fn with_variants(text: &[u8], piece: Range<usize>, out: &mut Vec<Range<usize>>) {
    static CLOSING: Class = Class::of(".,;:!?)]}>\"'`");
    let bytes = &text[piece.clone()];
    let after_separators = memchr::memchr2_iter(b'=', b':', bytes).take(MAX_SEPARATORS).map(|index| index + 1);
    let after_opening = match bytes {
        [b'-', b'p', ..] => 2,
        // What is left of `\n`.
        [b'n' | b'r' | b't', ..] if text.before(piece.start) == b'\\' => 1,
        [first, ..] if b"+-([{<".contains(first) || QUOTE.has(*first) => 1,
        _ => 0,
    };
    let padded = text.up_to(piece.end + 2).forward(piece.end, |byte| byte == b'=') - piece.start;
    let at_host = memchr::memrchr(b'@', bytes).unwrap_or(bytes.len());
    let ends = [bytes.len(), CLOSING.start(bytes, bytes.len()), padded, at_host];
    for start in [0, after_opening].into_iter().chain(after_separators) {
        for (index, &end) in ends.iter().enumerate() {
            if end >= start + LENGTHS.start() && !ends[..index].contains(&end) {
                out.push(piece.start + start..piece.start + end);
            }
        }
    }
}
