//! The filter that sees every byte, 64 at a time, and names the few places worth a closer look.

use wide::u8x16;

/// A run of token characters is reported once it is this long.
pub(crate) const LONG_RUN: usize = 20;

const BLOCK: usize = 64;
/// Each position is judged by its own byte and the two after it.
const WINDOW: usize = BLOCK + 2;

/// What three bytes in a row suggest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trigger {
    /// Part of a word that names a credential.
    Keyword,
    /// The end of `data`, as in a Kubernetes manifest.
    Data,
    /// The end of `value`, whose record may name it later.
    Value,
    /// The end of a label that is not in ASCII.
    ForeignLabel,
    /// The end of `user`.
    User,
    /// A parameter that is just called `p`.
    ShortPassword,
    /// The last dash in front of `BEGIN` or `END`.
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
}

/// Fragments that share a row share a filter bit, so rows hold fragments that mix into few others.
const FRAGMENTS: [&[&str]; 8] = [
    &["pas", "psk", "ser"],
    &["pwd", "pw=", "pw:", "pw ", "pw\t", "pw\"", "pw'"],
    &["cre", "ecu", "uth"],
    &["tok", "oki", "：", "ña"],
    &["key", "ied"],
    &["in(", "on(", "ct(", "li(", "do("],
    &["ta:", "ta\"", "ue:", "ue\"", "&p=", "/p:"],
    &["-be", "-en", "&qu", "&#x", "&#1", "&#3", "#01"],
];

/// For each of the three positions, the rows that allow a byte with the given low four bits.
const NIBBLE_ROWS: [[u8; 16]; 3] = {
    let mut tables = [[0; 16]; 3];
    let mut row = 0;
    while row < FRAGMENTS.len() {
        let mut index = 0;
        while index < FRAGMENTS[row].len() * 3 {
            let byte = FRAGMENTS[row][index / 3].as_bytes()[index % 3];
            tables[index % 3][(byte & 15) as usize] |= 1 << row;
            index += 1;
        }
        row += 1;
    }
    tables
};

/// The exact test behind the filter's approximate one.
#[inline]
pub(crate) fn classify(window: [u8; 3]) -> Option<Trigger> {
    Some(match &window.map(|byte| byte.to_ascii_lowercase()) {
        b"pas" | b"psk" | b"cre" | b"ecu" | b"tok" | b"oki" | b"key" | b"uth" | b"ied" => Trigger::Keyword,
        b"in(" | b"on(" | b"ct(" | b"li(" | b"do(" => Trigger::Keyword,
        b"ser" => Trigger::User,
        b"&p=" | b"/p:" => Trigger::ShortPassword,
        b"#01" => Trigger::Syslog,
        [b'p', b'w', b'd' | b'=' | b':' | b' ' | b'\t' | b'"' | b'\''] => Trigger::Keyword,
        [b't', b'a', b':' | b'"'] => Trigger::Data,
        [b'u', b'e', b':' | b'"'] => Trigger::Value,
        b"-be" | b"-en" => Trigger::Armour,
        b"&qu" | b"&#x" | b"&#1" | b"&#3" => Trigger::Entity,
        [0x80..=0xbf, b':', _] | [0xef, 0xbc, 0x9a] | [0xc3, 0xb1, b'a'] => Trigger::ForeignLabel,
        [b'\\', ..] => Trigger::Backslash,
        [b'%', ..] => Trigger::Percent,
        [b'@', ..] => Trigger::At,
        [b' ' | b'\t' | b'"' | b'\'', b'-', b'-' | b'a'..=b'z'] => Trigger::Flag,
        [b'*' | b'0'..=b'9', b':', b'*'..=u8::MAX] => Trigger::Port,
        _ => return None,
    })
}

/// One bit for each byte of a block.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    /// Where [`classify`] may answer.
    pub candidates: u64,
    /// Where a run of token characters reaches [`LONG_RUN`] bytes.
    pub long_runs: u64,
}

/// Yields each block that has a mark, with its position.
pub(crate) struct Blocks<'a> {
    text: &'a [u8],
    position: usize,
    previous_tokens: u64,
}

impl<'a> Blocks<'a> {
    pub fn new(text: &'a [u8], position: usize) -> Self {
        Self { text, position, previous_tokens: 0 }
    }
}

impl Iterator for Blocks<'_> {
    type Item = (usize, Marks);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.position < self.text.len() {
            let start = self.position;
            self.position += BLOCK;
            let rest = &self.text[start..];
            let (candidates, tokens) = rest.first_chunk().map_or_else(|| filter_last(rest), filter);
            let long_runs = long_runs(std::mem::replace(&mut self.previous_tokens, tokens), tokens);
            if candidates | long_runs != 0 {
                return Some((start, Marks { candidates, long_runs }));
            }
        }
        None
    }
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

#[inline(never)]
fn filter_last(rest: &[u8]) -> (u64, u64) {
    let mut padded = [0; WINDOW];
    padded[..rest.len()].copy_from_slice(rest);
    filter(&padded)
}

/// Returns the candidates and the token characters of one block.
#[inline(always)]
fn filter(window: &[u8; WINDOW]) -> (u64, u64) {
    let splat = u8x16::splat;
    let is = |bytes: u8x16, byte: u8| bytes.simd_eq(splat(byte));
    let within = |bytes: u8x16, low: u8, high: u8| (bytes - splat(low)).simd_le(splat(high - low));
    let rows = |position: usize, bytes: u8x16| u8x16::from_array(NIBBLE_ROWS[position]).shuffle(bytes & splat(15));
    let (mut candidates, mut tokens) = (0, 0);
    for lane in [0, 16, 32, 48] {
        let load = |offset: usize| u8x16::from_array(window[lane + offset..][..16].try_into().unwrap_or_default());
        let (first, second, third) = (load(0), load(1), load(2));
        let no_fragment = is(rows(0, first) & rows(1, second) & rows(2, third), 0) | is(first, b' ');
        let single = is(first, b'\\') | is(first, b'%') | is(first, b'@');
        let flag = is(second, b'-') & first.simd_le(splat(b'\''));
        let port = is(second, b':') & within(first, b'*', b'9');
        let foreign = is(second, b':') & first.simd_ge(splat(0x80));
        let found = !no_fragment | single | foreign | ((flag | port) & third.simd_ge(splat(b'*')));
        let letter = within(first | splat(0x20), b'a', b'z');
        let token = letter | within(first, b'-', b'9') | is(first, b'_') | is(first, b'+') | is(first, b'~');
        candidates |= u64::from(found.to_bitmask()) << lane;
        tokens |= u64::from(token.to_bitmask()) << lane;
    }
    (candidates, tokens)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bytes::TOKEN;

    #[test]
    fn the_filter_passes_every_fragment_in_either_case() {
        for fragment in FRAGMENTS.concat().into_iter().flat_map(|text| [text.to_owned(), text.to_ascii_uppercase()]) {
            assert!(classify(fragment.as_bytes().try_into().unwrap()).is_some(), "{fragment}");
            assert_eq!(filter_last(fragment.as_bytes()).0 & 1, 1, "{fragment}");
        }
    }

    #[test]
    fn the_filter_and_the_table_agree_on_token_characters() {
        for byte in 0..=u8::MAX {
            assert_eq!(filter_last(&[byte]).1 == 1, TOKEN.has(byte), "{byte}");
        }
    }

    #[test]
    fn a_long_run_is_reported_once_wherever_it_lies() {
        for offset in 0..200 {
            let text = [" ".repeat(offset), "a".repeat(150), " ".into(), "a".repeat(LONG_RUN - 1)].concat();
            let found: Vec<_> = Blocks::new(text.as_bytes(), 0)
                .flat_map(|(start, marks)| {
                    (0..64).filter(move |bit| marks.long_runs >> bit & 1 == 1).map(move |bit| start + bit)
                })
                .collect();
            assert_eq!(found, [offset + LONG_RUN - 1]);
        }
    }
}
