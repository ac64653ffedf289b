//! Whether text looks drawn at random or written by someone.
//!
//! Each pair of neighbouring characters gets a surprise: by how many bits it is likelier in random text than in words
//! and identifiers. Random text gains about two bits a character, and words lose about one.

use super::{Class, Text, words};

/// One digit for each pair of letters: its surprise plus three, with a row for each first letter and a column for each
/// second. It was counted over the words in Python's standard library, each weighted by the root of its frequency.
const LETTER_PAIRS: [&str; 26] = [
    "63237637375122737121455547",
    "14441667237155247334176737",
    "17461672372256067341367757",
    "25530557177365257324367657",
    "36224347577331645112745357",
    "27542257077265157233276747",
    "36550632277342367224356776",
    "17650777176455167343477757",
    "44333337777230247322747474",
    "17450677374677147435077757",
    "35440536177373446514463757",
    "26530477177265157633367737",
    "13640677276436217734377757",
    "27222317374564257621447767",
    "54326447574321327133243577",
    "16551575376266237142376737",
    "66756676777473657436076777",
    "16340547275434257322456747",
    "36361553275455336520265747",
    "26451572176456247223365737",
    "33342447377221527121777777",
    "06570677177756367556776777",
    "15542572177462257225775677",
    "35241465277436417540667346",
    "54342456377332317411654655",
    "27650576177555257654676755",
];

/// From this many bits on, text counts as random.
const RANDOM_BITS: i32 = 14;
const VERY_RANDOM_BITS: i32 = 24;
/// A stretch with this many is random whatever words stand around it.
const RANDOM_STRETCH_BITS: i32 = 32;
/// A long text is judged by its start.
pub(crate) const SAMPLE_BYTES: usize = 160;

/// Symbols that neither join words nor belong to the commonest syntax.
pub(crate) static SYMBOL: Class = Class::of("!@#$%^&*+?~|;");

/// Bit flags that classify a byte.
const DIGIT: u8 = 1;
const UPPER: u8 = 2;
const LOWER: u8 = 4;
const SIGN: u8 = 8;
const BLANK: u8 = 16;
const FOREIGN: u8 = 32;
const NOT_HEX: u8 = 64;
/// Punctuation that does not join the parts of names and paths.
const RARE_PUNCTUATION: u8 = 128;

static FLAGS: [u8; 256] = {
    let (mut table, mut index) = ([0; 256], 0);
    while index < table.len() {
        let byte = index as u8;
        table[index] = match byte {
            b'0'..=b'9' => DIGIT,
            b'A'..=b'Z' => UPPER,
            b'a'..=b'z' => LOWER,
            b' ' => BLANK,
            0x80.. => FOREIGN,
            _ if SYMBOL.has(byte) => SIGN,
            _ => 0,
        } | if byte.is_ascii_hexdigit() || byte == b'-' { 0 } else { NOT_HEX }
            | if byte.is_ascii_punctuation() && !matches!(byte, b'-' | b'_' | b'.' | b'/') {
                RARE_PUNCTUATION
            } else {
                0
            };
        index += 1;
    }
    table
};

/// A table, since random text would defeat any branch.
static SURPRISES: [[i8; 128]; 128] = {
    let mut surprises = [[0; 128]; 128];
    let mut index = 0;
    while index < 128 * 128 {
        surprises[index / 128][index % 128] = surprise((index / 128) as u8, (index % 128) as u8);
        index += 1;
    }
    surprises
};

const fn surprise(first: u8, second: u8) -> i8 {
    match (first, second) {
        (b'0'..=b'9', b'0'..=b'9') => 0,
        (b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z') | (b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9') => 3,
        (b'a'..=b'z', b'A'..=b'Z') => 2,
        (b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z' | b'A'..=b'Z') => {
            let row = LETTER_PAIRS[(first.to_ascii_lowercase() - b'a') as usize].as_bytes();
            (row[(second.to_ascii_lowercase() - b'a') as usize] - b'0') as i8 - 3
        }
        (b' ', _) | (_, b' ') => 0,
        _ if SYMBOL.has(second) => 3,
        (_, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'=' | b':' | b',') => 1,
        _ => 0,
    }
}

/// Character statistics of a value. They use no dictionary.
#[derive(Clone, Copy, Default)]
pub(crate) struct Looks {
    /// The surprise of the whole, and of its most surprising stretch.
    pub bits: i32,
    pub stretch_bits: i32,
    pub digits: usize,
    pub has_upper: bool,
    pub has_lower: bool,
    pub has_symbol: bool,
    pub has_blank: bool,
    pub is_ascii: bool,
    /// It is a long hex string. That counts as random, since six letters are too few for pair statistics.
    pub is_hex: bool,
}

impl Looks {
    pub fn of(text: &[u8]) -> Self {
        let text = text.up_to(SAMPLE_BYTES);
        let (mut bits, mut stretch, mut stretch_bits, mut digits, mut in_order) = (0, 0, 0, 0, 0);
        let (mut previous, mut recent, mut seen) = (b' ', 0_u32, 0);
        for &byte in text {
            let flags = FLAGS[usize::from(byte)];
            recent = recent << 8 | u32::from(flags);
            let is = |wanted: [u8; 3]| {
                recent & u32::from_be_bytes([0, wanted[0], wanted[1], wanted[2]])
                    == u32::from_be_bytes([0, wanted[0], wanted[1], wanted[2]])
            };
            // A word has one capital, or only capitals.
            let is_odd_case = is([LOWER, UPPER, UPPER]) | is([LOWER, UPPER, DIGIT]) | is([UPPER, UPPER, LOWER]);
            let pair = i32::from(SURPRISES[usize::from(previous.min(127))][usize::from(byte.min(127))])
                + 2 * i32::from(is_odd_case);
            (bits, stretch) = (bits + pair, (stretch + pair).max(0));
            stretch_bits = stretch_bits.max(stretch);
            in_order += usize::from(byte.wrapping_sub(previous) <= 1);
            digits += usize::from(flags & DIGIT);
            (previous, seen) = (byte, seen | flags);
        }
        let has = |flags: u8| seen & flags != 0;
        let is_hex = text.len() >= 16 && !has(NOT_HEX) && has(DIGIT) && has(UPPER | LOWER);
        let (has_upper, has_lower, has_symbol, has_blank) = (has(UPPER), has(LOWER), has(SIGN), has(BLANK));
        let mut looks = Self {
            bits,
            stretch_bits,
            digits,
            has_upper,
            has_lower,
            has_symbol,
            has_blank,
            is_ascii: !has(FOREIGN),
            is_hex,
        };
        if has(RARE_PUNCTUATION)
            && looks.has_both_cases()
            && !looks.has_blank
            && looks.bits >= if looks.has_symbol { 2 } else { RANDOM_BITS / 2 }
            && is_punctuation_heavy(text)
        {
            looks.bits = looks.bits.max(VERY_RANDOM_BITS);
        }
        if seen & !(NOT_HEX | RARE_PUNCTUATION) == UPPER | LOWER
            && looks.bits < RANDOM_STRETCH_BITS
            && is_camel_case(text)
        {
            // Rare letters, as in `LazyLock`, do not make words random.
            looks.bits = looks.bits.min(-1);
        }
        if in_order * 3 >= text.len() * 2 {
            // The alphabet, or one character over and over.
            (looks.bits, looks.stretch_bits, looks.is_hex) = (0, 0, false);
        }
        looks
    }

    pub fn is_random(self) -> bool {
        self.bits >= RANDOM_BITS || self.stretch_bits >= RANDOM_STRETCH_BITS || self.is_hex
    }

    /// More random than any identifier or expression.
    pub fn is_very_random(self) -> bool {
        self.bits >= VERY_RANDOM_BITS || self.is_hex
    }

    /// Random and in both cases, which rules out digests and most ids.
    pub fn is_random_mixed_case(self) -> bool {
        self.is_random() && self.has_both_cases()
    }

    /// Stricter than "not random": clearly made of words.
    pub fn is_wordy(self) -> bool {
        self.bits < RANDOM_BITS / 3 && !self.is_random()
    }

    pub fn has_both_cases(self) -> bool {
        self.has_upper && self.has_lower
    }
}

/// Two words or more, each of three letters or more and with a vowel, and with capitals only where they start.
fn is_camel_case(text: &[u8]) -> bool {
    let is_word = |word: &[u8]| {
        word.len() >= 3
            && word[1..].iter().all(u8::is_ascii_lowercase)
            && word.iter().any(|byte| b"aeiou".has(byte | 0x20))
    };
    text.iter().all(u8::is_ascii_alphabetic) && words(text).all(is_word) && words(text).nth(1).is_some()
}

/// Whether it looks like a generated password with so much punctuation that few letter pairs are left to measure. Code
/// has as much punctuation, but longer words between.
fn is_punctuation_heavy(text: &[u8]) -> bool {
    let distinct_signs = text
        .iter()
        .filter(|&&byte| FLAGS[usize::from(byte)] & RARE_PUNCTUATION != 0)
        .fold(0_u128, |seen, byte| seen | 1 << byte)
        .count_ones();
    let is_name =
        |word: &&[u8]| word.len() > 2 && word.array_windows().all(|&[first, second]| surprise(first, second) < 3);
    let in_names = || words(text).filter(is_name).map(<[u8]>::len).sum::<usize>();
    text.len() >= 10
        && distinct_signs >= 3
        && in_names() * 2 < text.len()
        && text.iter().filter(|&&byte| byte == b'.').count() < 2
}

pub(crate) fn is_uuid(text: &[u8]) -> bool {
    text.len() == 36 && [8, 13, 18, 23].iter().all(|&index| text[index] == b'-')
}

/// Written in capitals, as environment variables and constants are.
pub(crate) fn is_all_caps(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_uppercase) && !text.iter().any(u8::is_ascii_lowercase)
}

/// Whether the value was blanked out, in whole or in part.
pub(crate) fn is_masked(text: &[u8]) -> bool {
    let text = text.up_to(SAMPLE_BYTES);
    let (mut repeats, mut run) = (0, 1);
    for &[first, second] in text.array_windows() {
        run = if first == second { run + 1 } else { 1 };
        repeats += usize::from(run > 2);
        if matches!((first, run), (b'*', 4) | (b'x' | b'X', 6)) {
            return true;
        }
    }
    repeats * 2 >= text.len() || ["EXAMPLE", "\u{2022}", "\u{25cf}"].iter().any(|sign| text.holds(sign))
}

/// Whether `rest` starts with the dots that stand for what was left out.
pub(crate) fn is_ellipsis(rest: &[u8]) -> bool {
    rest.starts_with(b"..") || rest.starts_with("…".as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_and_runs_of_the_alphabet_are_not_random() {
        for text in [
            "getOAuth2ClientSecret",
            "x86_64-unknown-linux-gnu",
            "Ed25519KeyPair",
            "LazyLock",
            "azureApiKey",
            "abcdefghijklmnop0123456789",
        ] {
            assert!(!Looks::of(text.as_bytes()).is_random(), "{text}");
        }
    }

    #[test]
    fn a_random_stretch_shows_among_words() {
        let stretch: String = (0..24_u32).map(|at| char::from_digit(at * at * 7 % 36, 36).unwrap()).collect();
        assert!(Looks::of(format!("insecure-development-environment-{stretch}").as_bytes()).is_random());
    }
}
