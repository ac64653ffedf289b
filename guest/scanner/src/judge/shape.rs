//! Whether text looks drawn at random or written by someone.

use crate::bytes::{Class, Text, Words};
use crate::{encoded, placeholder};

/// For each letter, the letters that commonly follow it in English words and identifiers.
const COMMON_FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeijlorsuy",
    "acehiklorstuy",
    "abdeilorsuy",
    "abcdefgilmnpqrstvwxy",
    "aefilortuy",
    "aeghilnorsu",
    "aeiortu",
    "abcdefgklmnoprstvxz",
    "aeosu",
    "aeins",
    "adefilostuvy",
    "abdeilmopsuy",
    "acdefgiklnopstuvy",
    "abcdefgiklmnoprstuvwx",
    "aehiloprstuy",
    "lu",
    "abcdefgiklmnoprstuvy",
    "acehiklmnopqstuwy",
    "acehilmoprstuwy",
    "abcdefgilmnprst",
    "aeio",
    "adehinors",
    "aceipt",
    "eilmnpst",
    "aeio",
];

/// The pair is of letters and digits, and not of two digits.
const COUNTED: u8 = 1;
/// It would be odd in a name.
const ODD: u8 = 2;
/// A small letter and a capital, which is not odd where a word ends and another starts.
const HUMP: u8 = 4;
const STARTS_WORD: u8 = 8;
const STARTS_WITH_LETTER: u8 = 16;

/// The traits of each pair of ASCII characters. Random text would defeat any branch.
static PAIRS: [[u8; 128]; 128] = {
    let mut pairs = [[0; 128]; 128];
    let mut index = 0;
    while index < 128 * 128 {
        pairs[index / 128][index % 128] = traits((index / 128) as u8, (index % 128) as u8);
        index += 1;
    }
    pairs
};

const fn traits(first: u8, second: u8) -> u8 {
    let lead = if first.is_ascii_alphabetic() { STARTS_WITH_LETTER } else { 0 };
    lead | match (first, second) {
        (b'0'..=b'9', b'0'..=b'9') => 0,
        _ if !first.is_ascii_alphanumeric() || !second.is_ascii_alphanumeric() => 0,
        (b'0'..=b'9', _) | (_, b'0'..=b'9') => COUNTED | ODD,
        (b'a'..=b'z', b'A'..=b'Z') => COUNTED | ODD | HUMP,
        _ if !is_common_pair(first, second) => COUNTED | ODD,
        (_, b'a'..=b'z') => COUNTED | STARTS_WORD,
        _ => COUNTED,
    }
}

const fn is_common_pair(first: u8, second: u8) -> bool {
    let mut followers = COMMON_FOLLOWERS[(first.to_ascii_lowercase() - b'a') as usize].as_bytes();
    while let [follower, rest @ ..] = followers {
        if *follower == second.to_ascii_lowercase() {
            return true;
        }
        followers = rest;
    }
    false
}

/// Counts the neighbouring letters and digits that would be odd in a name, and all such neighbours. Two in three are
/// odd in random text, and about one in twenty in identifiers.
fn odd_pairs(text: &[u8]) -> (usize, usize) {
    const WORD_BOUNDARY: u32 = u32::from_be_bytes([0, STARTS_WITH_LETTER, HUMP, STARTS_WORD]);
    let (mut odd, mut all, mut recent) = (0, 0, 0);
    for pair in text.array_windows::<2>() {
        let [first, second] = pair.map(|byte| usize::from(byte.min(127)));
        let traits = PAIRS[first][second];
        recent = recent << 8 | u32::from(traits);
        all += usize::from(traits & COUNTED != 0);
        odd = odd + usize::from(traits & ODD != 0) - usize::from(recent & WORD_BOUNDARY == WORD_BOUNDARY);
    }
    (odd, all)
}

/// Hexadecimal has too few letters for its pairs to tell.
pub(crate) fn is_hex(text: &[u8]) -> bool {
    static HEX_OR_DASH: Class = Class::of("0123456789abcdefABCDEF-");
    text.len() >= 16 && HEX_OR_DASH.has_all(text) && has_digit(text) && has_letter(text)
}

pub(crate) fn is_uuid(text: &[u8]) -> bool {
    text.len() == 36 && [8, 13, 18, 23].iter().all(|&index| text[index] == b'-')
}

pub(crate) fn is_random(text: &[u8]) -> bool {
    let (odd, all) = odd_pairs(text.up_to(128));
    // Names such as `fuzzyJsx` have odd pairs too, so a short value of letters alone needs more of them.
    let least = if text.len() < 20 && text.iter().all(u8::is_ascii_alphabetic) { 5 } else { 3 };
    (odd >= least && odd * 10 >= all * 3) || is_hex(text.up_to(128))
}

/// Stricter than random: no name has so many odd pairs.
pub(crate) fn is_dense(text: &[u8]) -> bool {
    let (odd, all) = odd_pairs(text.up_to(128));
    odd >= 5 && odd * 20 >= all * 9
}

/// Dense and in both cases, which rules out hashes and ids too.
pub(crate) fn is_jumbled(text: &[u8]) -> bool {
    is_dense(text) && has_both_cases(text)
}

/// Drawn from all of printable ASCII, as the salts of WordPress and Django are. Such a value may hold spaces, and
/// anything that would elsewhere mark a template.
pub(crate) fn is_noise(text: &[u8]) -> bool {
    let distinct = |is_counted: fn(&u8) -> bool| {
        text.iter().copied().filter(is_counted).fold(0_u128, |seen, byte| seen | 1 << byte).count_ones()
    };
    text.len() >= 40
        && distinct(u8::is_ascii_punctuation) >= 7
        && distinct(u8::is_ascii_alphanumeric) >= 18
        && is_dense(text)
        && !is_sequence(text)
        && !["a-z", "A-Z", "0-9", "\\", "://", placeholder::OPENING].iter().any(|sign| text.holds(sign))
}

/// Stricter than "not random": clearly made of words.
pub(crate) fn is_wordy(text: &[u8]) -> bool {
    let (odd, all) = odd_pairs(text.up_to(128));
    odd * 5 < all && !is_hex(text.up_to(128))
}

/// Whether the value was blanked out or made up for a manual.
pub(crate) fn is_masked(text: &[u8]) -> bool {
    let (mut repeats, mut run) = (0, 1);
    for &[first, second] in text.array_windows() {
        run = if first == second { run + 1 } else { 1 };
        repeats += usize::from(run > 2);
        if matches!((first, run), (b'*' | b'.', 3) | (b'x' | b'X', 5)) {
            return true;
        }
    }
    repeats * 2 >= text.len()
        || ["EXAMPLE", "\u{2026}", "\u{2022}"].iter().any(|sign| text.holds(sign))
        || is_sample_web_token(text)
}

/// The JSON Web Tokens in manuals are for nobody in particular, and never expire.
fn is_sample_web_token(text: &[u8]) -> bool {
    let payload = text.position_of(".eyJ").map(|dot| &text[dot + 1..]).filter(|payload| payload.contains(&b'.'));
    payload.map(encoded::decode).is_some_and(|claims| {
        ["John Doe\"", "Jane Doe\"", "\"someone\""].iter().any(|nobody| claims.holds(nobody))
            && !claims.holds("\"exp\"")
    })
}

/// Whether most of the value is the alphabet or the digits in order, as in examples.
pub(crate) fn is_sequence(text: &[u8]) -> bool {
    text.array_windows().filter(|&&[first, second]| second.wrapping_sub(first) == 1).count() * 5 >= text.len() * 3
}

/// Whether a digit follows a word such as `sha` or `uint`, which makes it part of a term and not of a password.
pub(crate) fn is_technical(text: &[u8]) -> bool {
    static NUMBERED: Words<128> = Words::new(
        "u i f v x c s p h r uint int float double bigint utf ucs latin base b sha md aes rsa des rc ed hs rs es ps
         pkcs pbkdf argon oauth ipv ip http tls tlsv ssl win vec bytes byte char varchar arg param var tmp str string
         buf val field col line step python node ec k8 log blake chacha secp curve crc iso rfc cp ntlmv",
    );
    let first_digit = text.forward(0, |byte| !byte.is_ascii_digit());
    text.before(first_digit).is_ascii_alphabetic()
        && first_digit < text.len()
        && crate::bytes::words(&text[..first_digit]).last().is_some_and(|word| NUMBERED.has(word))
}

pub(crate) fn has_digit(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit)
}

pub(crate) fn has_letter(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_alphabetic)
}

pub(crate) fn has_upper(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_uppercase)
}

pub(crate) fn has_lower(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_lowercase)
}

pub(crate) fn has_both_cases(text: &[u8]) -> bool {
    has_upper(text) && has_lower(text)
}
