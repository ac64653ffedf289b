//! The filter that sees every byte and names the few places worth a closer look.
//!
//! Vector code judges 64 positions at a time by the low four bits of three bytes. Three table look-ups then make that
//! exact, without a branch. Long runs of token characters are found by arithmetic on a bit mask.

use wide::{i8x16, u8x16};

use crate::bytes::Text;

/// A run of token characters is looked at once it is this long.
pub(crate) const LONG_RUN: usize = 20;

const BLOCK: usize = 64;
/// Each position is judged by its own byte and the two after it.
const WINDOW: usize = BLOCK + 2;
/// Marks are collected for this many bytes at a time, so that the vector loop calls nothing.
const BATCH: usize = 4096;

/// What a place in the text suggests.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Trigger {
    /// Part of a word that names a credential, which starts this many bytes earlier.
    Keyword(usize, &'static str),
    /// The end of `data`, as in a Kubernetes manifest.
    Data,
    /// The end of `value`, whose record may name it later.
    Value,
    /// The end of `user`.
    User,
    /// A parameter that is just called `p`.
    ShortPassword,
    /// The end of a label that is not in ASCII.
    ForeignLabel,
    /// The two bytes in front of `BEGIN` or `END`.
    Armour,
    Backslash,
    Percent,
    Entity,
    Syslog,
    At,
    /// The byte in front of a command's flag.
    Flag,
    /// The byte in front of a colon that follows a port.
    Port,
    /// The last byte of [`LONG_RUN`] that may all be token characters.
    Run,
}

use Trigger::Keyword;

const ANY: &[u8] = b"";
const HEX: &[u8] = b"0123456789abcdef";

/// Three bytes, each from a set in which letters stand for either case.
struct Pattern {
    bytes: [&'static [u8]; 3],
    trigger: Trigger,
    /// Patterns that share a row share one of the vector filter's eight bits, and so let each other's mixtures through.
    /// Those with no row have a test of their own in [`filter`].
    row: Option<u8>,
}

const fn fragment(row: u8, text: &'static str, trigger: Trigger) -> Pattern {
    let (first, rest) = text.as_bytes().split_at(1);
    let (second, thirds) = rest.split_at(1);
    Pattern { bytes: [first, second, thirds], trigger, row: Some(row) }
}

const fn special(bytes: [&'static [u8]; 3], trigger: Trigger) -> Pattern {
    Pattern { bytes, trigger, row: None }
}

/// A fragment is two bytes, and then each byte that may be the third. Fragments and rows are chosen so that their
/// mixtures are rare in source code.
const PATTERNS: &[Pattern] = &[
    fragment(0, "pas", Keyword(0, "pass")),
    fragment(0, "psk", Keyword(0, "psk")),
    fragment(0, "&#x13", Trigger::Entity),
    fragment(1, "pwd=: \t\"'", Keyword(0, "pw")),
    fragment(1, "jwt", Keyword(0, "jwt")),
    fragment(2, "in(", Keyword(3, "login(")),
    fragment(2, "on(", Keyword(8, "connection(")),
    fragment(2, "li(", Keyword(4, "mysqli(")),
    fragment(2, "do(", Keyword(1, "pdo(")),
    fragment(2, "ay(", Keyword(9, "tochararray(")),
    fragment(3, "ecr", Keyword(1, "secret")),
    fragment(3, "ecu", Keyword(1, "securestring")),
    fragment(3, "ken", Keyword(2, "token")),
    fragment(3, "key", Keyword(0, "key")),
    fragment(3, "use", Trigger::User),
    fragment(3, "ue:\"", Trigger::Value),
    fragment(4, "/p: ", Trigger::ShortPassword),
    fragment(4, "：", Trigger::ForeignLabel),
    fragment(5, "cre", Keyword(0, "cred")),
    fragment(5, "&p=", Trigger::ShortPassword),
    fragment(5, "&qu", Trigger::Entity),
    fragment(5, "#01", Trigger::Syslog),
    fragment(5, "ña", Trigger::ForeignLabel),
    fragment(6, "kie", Keyword(3, "cookie")),
    fragment(6, "mmu", Keyword(2, "community")),
    fragment(6, "tif", Keyword(4, "identified ")),
    fragment(6, "ta:\"", Trigger::Data),
    fragment(7, "uth", Keyword(1, "auth")),
    fragment(7, "ct(", Keyword(5, "connect(")),
    fragment(7, "lt'", Keyword(2, "salt")),
    special([b"\\", b"nrtuxe0\"'/\\", ANY], Trigger::Backslash),
    special([b"%", HEX, HEX], Trigger::Percent),
    special([b"@", ANY, ANY], Trigger::At),
    special([b"-", b"-", b"be"], Trigger::Armour),
    special([b" \t\"'", b"-", b"-abcfknpsuwx"], Trigger::Flag),
    special([b"*0123456789", b":", b"*abcdefghijklmnopqrstuvwxyz"], Trigger::Port),
    // The last bytes of the labels that are looked for.
    special([b"\x81\xbc\xa4\x89\xb8\x8c\xa5\xbd", b":", ANY], Trigger::ForeignLabel),
];

/// For each of the three positions and each byte, the patterns that allow it there.
static ALLOWED: [[u64; 256]; 3] = {
    let mut tables = [[0; 256]; 3];
    let mut index = 0;
    while index < PATTERNS.len() * 3 * 256 {
        let (pattern, position, byte) = (index / 768, index / 256 % 3, index % 256);
        let mut set = PATTERNS[pattern].bytes[position];
        let mut is_member = set.is_empty();
        while let [member, rest @ ..] = set {
            (is_member, set) = (is_member || *member == (byte as u8).to_ascii_lowercase(), rest);
        }
        tables[position][byte] |= (is_member as u64) << pattern;
        index += 1;
    }
    tables
};

/// For each of the three positions and each value of a byte's low four bits, the rows that allow it there.
const NIBBLE_ROWS: [[u8; 16]; 3] = {
    let mut tables = [[0; 16]; 3];
    let mut index = 0;
    while index < PATTERNS.len() * 3 {
        let (pattern, position) = (&PATTERNS[index / 3], index % 3);
        let mut set = pattern.bytes[position];
        while let (Some(row), [member, rest @ ..]) = (pattern.row, set) {
            tables[position][(*member & 15) as usize] |= 1 << row;
            set = rest;
        }
        index += 1;
    }
    tables
};

fn patterns_at(window: [u8; 3]) -> u64 {
    ALLOWED[0][usize::from(window[0])] & ALLOWED[1][usize::from(window[1])] & ALLOWED[2][usize::from(window[2])]
}

/// Calls `visit` with each trigger in `text` from `from` on, in order.
#[inline]
pub(crate) fn for_each(text: &[u8], from: usize, mut visit: impl FnMut(usize, Trigger)) {
    let mut marks = [Marks::default(); BATCH / BLOCK];
    let mut tokens = 0;
    for batch in (from..text.len()).step_by(BATCH) {
        let count = mark(&text[batch..], &mut tokens, &mut marks);
        for marks in &marks[..count] {
            let mut remaining = marks.patterns | marks.runs;
            while remaining != 0 {
                let bit = remaining.trailing_zeros();
                remaining &= remaining - 1;
                let position = batch + marks.block * BLOCK + bit as usize;
                if marks.runs >> bit & 1 == 1 {
                    visit(position, Trigger::Run);
                }
                if marks.patterns >> bit & 1 == 1 {
                    let patterns = patterns_at([text[position], text.at(position + 1), text.at(position + 2)]);
                    visit(position, PATTERNS[patterns.trailing_zeros() as usize].trigger);
                }
            }
        }
    }
}

/// One bit for each byte of a block.
#[derive(Clone, Copy, Default)]
struct Marks {
    block: usize,
    patterns: u64,
    runs: u64,
}

/// Marks the first batch of `text`, and returns how many blocks have a mark. `tokens` is carried from the last batch.
#[inline(never)]
fn mark(text: &[u8], tokens: &mut u64, out: &mut [Marks; BATCH / BLOCK]) -> usize {
    let blocks = text.len().div_ceil(BLOCK).min(out.len());
    let whole_blocks = (text.len().saturating_sub(2) / BLOCK).min(blocks);
    // The last one or two windows reach past the end, and are read from a copy.
    let mut tail = [0; BLOCK + WINDOW];
    if whole_blocks < blocks {
        let rest = &text[whole_blocks * BLOCK..];
        tail[..rest.len()].copy_from_slice(rest);
    }
    let window = |block: usize| {
        let bytes = if block < whole_blocks { &text[block * BLOCK..] } else { &tail[(block - whole_blocks) * BLOCK..] };
        bytes.first_chunk::<WINDOW>().unwrap_or(&[0; WINDOW])
    };
    for (block, marks) in out[..blocks].iter_mut().enumerate() {
        let (patterns, current) = filter(window(block));
        *marks = Marks { block, patterns, runs: long_runs(std::mem::replace(tokens, current), current) };
    }
    let mut count = 0;
    for block in 0..blocks {
        let (mut marks, window) = (out[block], window(block));
        let mut candidates = std::mem::take(&mut marks.patterns);
        while candidates != 0 {
            let bit = candidates.trailing_zeros() as usize % BLOCK;
            candidates &= candidates - 1;
            marks.patterns |= u64::from(patterns_at([window[bit], window[bit + 1], window[bit + 2]]) != 0) << bit;
        }
        out[count] = marks;
        count += usize::from(marks.patterns | marks.runs != 0);
    }
    count
}

/// The bits of `current` that are the twentieth in a row, counting those at the end of `previous`.
#[inline]
fn long_runs(previous: u64, current: u64) -> u64 {
    let in_half = |bits: u64| {
        let two = bits & bits << 1;
        let four = two & two << 2;
        let eight = four & four << 4;
        let twenty = eight & eight << 8 & four << 16;
        (twenty & !(bits << LONG_RUN)) >> 32
    };
    in_half(previous >> 32 | current << 32) | in_half(current) << 32
}

fn load(bytes: &[u8]) -> u8x16 {
    u8x16::from_array(bytes.first_chunk().copied().unwrap_or_default())
}

/// Compares as signed bytes, which is one instruction, and puts everything that is not ASCII below the rest.
fn below(bytes: u8x16, limit: u8) -> u8x16 {
    bytes.cast_signed().simd_lt(i8x16::splat(limit.cast_signed())).cast_unsigned()
}

fn within(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    below(bytes + u8x16::splat(0x80 - low), 0x81 + (high - low))
}

/// Returns the places in a block where a pattern may start, and those that may hold a token character.
#[inline(always)]
fn filter(window: &[u8; WINDOW]) -> (u64, u64) {
    // Each at the index of its low four bits.
    const SINGLES: [u8; 16] = [b'@', 0, 0, 0, 0, b'%', 0, 0, 0, 0, 0, 0, b'\\', 0, 0, 0];
    let is = |bytes: u8x16, byte: u8| bytes.simd_eq(u8x16::splat(byte));
    let look_up = |table: [u8; 16], bytes: u8x16| u8x16::from_array(table).shuffle(bytes & u8x16::splat(15));
    let lane = |offset: usize| {
        let [first, second, third] =
            [load(&window[offset..]), load(&window[offset + 1..]), load(&window[offset + 2..])];
        let rows = look_up(NIBBLE_ROWS[0], first) & look_up(NIBBLE_ROWS[1], second) & look_up(NIBBLE_ROWS[2], third);
        let single = look_up(SINGLES, first).simd_eq(first);
        let punctuation = (is(second, b'-') | is(second, b':')) & below(first, b':');
        let is_blank = first.min(u8x16::splat(b' ')).simd_eq(first);
        let found = single | punctuation | !(is(rows, 0) | is_blank);
        let no_token = below(first, b'+') | within(first, b':', b'@');
        (u64::from(found.to_bitmask()) << offset, u64::from(no_token.to_bitmask()) << offset)
    };
    let lanes = [lane(0), lane(16), lane(32), lane(48)];
    (lanes[0].0 | lanes[1].0 | lanes[2].0 | lanes[3].0, !(lanes[0].1 | lanes[1].1 | lanes[2].1 | lanes[3].1))
}

/// The end of the run of token characters at `start`, and how often it has a letter next to a digit, or capitals where
/// no identifier has them. Most runs are names and paths, which have hardly any such places.
#[inline]
pub(crate) fn measure_run(text: &[u8], start: usize) -> (usize, u32) {
    let (mut end, mut oddities) = (start, 0);
    loop {
        let rest = &text[end..];
        let bytes = if rest.len() >= 16 { load(rest) } else { load_padded(rest) };
        let is = |byte: u8| bytes.simd_eq(u8x16::splat(byte));
        let others = (within(bytes, b'-', b'/') | is(b'_') | is(b'+') | is(b'~')).to_bitmask();
        let digits = within(bytes, b'0', b'9').to_bitmask();
        let (upper, lower) = (within(bytes, b'A', b'Z').to_bitmask(), within(bytes, b'a', b'z').to_bitmask());
        let letters = upper | lower;
        let length = (digits | letters | others).trailing_ones();
        let odd = digits & letters << 1 | letters & digits << 1 | upper & lower << 1 & (upper << 2 | upper >> 1);
        oddities += (odd & ((1 << length) - 1)).count_ones();
        end += length as usize;
        if length < 16 {
            return (end, oddities);
        }
    }
}

#[cold]
fn load_padded(bytes: &[u8]) -> u8x16 {
    let mut padded = [0; 16];
    padded[..bytes.len()].copy_from_slice(bytes);
    u8x16::from_array(padded)
}

/// Whether the vector filter takes `byte` for a token character.
pub(crate) fn passes_for_token(byte: u8) -> bool {
    matches!(byte, b'+'..=b'9' | b'A'..=0x7f)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bytes::TOKEN;

    fn triggers(text: &[u8]) -> Vec<(usize, Trigger)> {
        let mut found = Vec::new();
        for_each(text, 0, |position, trigger| found.push((position, trigger)));
        found
    }

    #[test]
    fn the_vector_filter_passes_everything_that_the_patterns_allow() {
        for pattern in PATTERNS {
            let [firsts, seconds, thirds] = pattern.bytes.map(|set| if set.is_empty() { b"a \x80" } else { set });
            for &first in firsts {
                for &second in seconds {
                    for &third in thirds {
                        let window = [first, second, third];
                        for window in [window, window.map(|byte| byte.to_ascii_uppercase())] {
                            assert_eq!(triggers(&window).first(), Some(&(0, pattern.trigger)), "{window:?}");
                        }
                    }
                }
            }
        }
    }

    #[test]
    fn vector_and_scalar_code_agree_on_token_characters() {
        for byte in 0..=u8::MAX {
            assert_eq!(filter(&[byte; WINDOW]).1 != 0, passes_for_token(byte), "{byte}");
            assert_eq!(measure_run(&[byte; 16], 0).0 == 16, TOKEN.has(byte), "{byte}");
            assert!(passes_for_token(byte) || !TOKEN.has(byte), "{byte}");
        }
    }

    #[test]
    fn a_long_run_is_reported_once_wherever_it_lies() {
        for offset in (0..200).chain(BATCH - 30..BATCH + 30) {
            let text = [" ".repeat(offset), "a".repeat(150), " ".into(), "a".repeat(LONG_RUN - 1)].concat();
            assert_eq!(triggers(text.as_bytes()), [(offset + LONG_RUN - 1, Trigger::Run)]);
        }
    }
}
