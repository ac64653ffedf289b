//! Undoes what tools do to text, and maps places in the result back to the original.
//!
//! No offset map is stored. Findings are rare, so it is cheaper to walk the escapes again when there is one.

use std::borrow::Cow;
use std::ops::Range;

use super::{Class, Text, first_character, vector};

const ESCAPE: u8 = 0x1b;

/// A way of writing text in which some stretches stand for one character, or for none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Escaping {
    /// Colour codes and other terminal sequences, also as `cat -A` shows them, and the NUL bytes of UTF-16.
    Terminal,
    /// String literals of JSON and most programming languages.
    Backslash,
    /// URLs.
    Percent,
    /// Form bodies, which also write a space as `+`.
    Form,
    /// Syslog, which writes a line feed as `#012`.
    Syslog,
    /// HTML and XML.
    Entity,
}

/// What an escape stands for.
#[derive(Clone, Copy)]
enum Meaning {
    Nothing,
    Byte(u8),
    Character(char),
}

impl Meaning {
    fn bytes(self, buffer: &mut [u8; 4]) -> &[u8] {
        match self {
            Self::Nothing => &[],
            Self::Byte(byte) => {
                buffer[0] = byte;
                &buffer[..1]
            }
            Self::Character(character) => character.encode_utf8(buffer).as_bytes(),
        }
    }
}

impl Escaping {
    /// Borrows `source` if it has no escape.
    pub fn decode(self, source: &[u8]) -> Cow<'_, [u8]> {
        if self == Self::Backslash && source.contains(&b'\\') {
            return Some(without_backslashes(source))
                .filter(|decoded| decoded.len() < source.len())
                .map_or(Cow::Borrowed(source), Cow::Owned);
        }
        let mut decoded = Vec::new();
        let mut copied = 0;
        while let Some((escape, meaning)) = self.next_escape(source, copied) {
            decoded.reserve(source.len() - copied);
            decoded.extend_from_slice(&source[copied..escape.start]);
            decoded.extend_from_slice(meaning.bytes(&mut [0; 4]));
            copied = escape.end;
        }
        if copied == 0 {
            return Cow::Borrowed(source);
        }
        decoded.extend_from_slice(&source[copied..]);
        Cow::Owned(decoded)
    }

    /// Turns ascending spans of the decoded text into the tightest spans of `source` that cut no escape.
    pub fn map_to_source<'a>(self, source: &[u8], spans: impl Iterator<Item = &'a mut Range<usize>>) {
        // `source_at` and `decoded_at` name the same place: the end of the last escape that was passed.
        let (mut source_at, mut decoded_at) = (0, 0);
        let mut upcoming = self.next_escape(source, 0);
        let mut source_of = |index: usize| {
            while let Some((escape, meaning)) = upcoming.clone() {
                let start = decoded_at + escape.start - source_at;
                let end = start + meaning.bytes(&mut [0; 4]).len();
                if index < start {
                    break;
                } else if index < end {
                    return escape;
                }
                (source_at, decoded_at) = (escape.end, end);
                upcoming = self.next_escape(source, escape.end);
            }
            let place = source_at + index - decoded_at;
            place..place + 1
        };
        for span in spans {
            *span = source_of(span.start).start..source_of(span.end - 1).end;
        }
    }

    /// Whether `source` has an escape.
    pub fn occurs_in(self, source: &[u8]) -> bool {
        self.next_escape(source, 0).is_some()
    }

    fn next_escape(self, source: &[u8], mut from: usize) -> Option<(Range<usize>, Meaning)> {
        let next = |rest: &[u8]| match self {
            Self::Terminal => memchr::memchr3(ESCAPE, 0, b'^', rest),
            Self::Backslash => memchr::memchr(b'\\', rest),
            Self::Percent => memchr::memchr(b'%', rest),
            Self::Form => memchr::memchr2(b'%', b'+', rest),
            Self::Syslog => memchr::memchr(b'#', rest),
            Self::Entity => memchr::memchr(b'&', rest),
        };
        loop {
            let start = from + next(source.rest(from))?;
            let rest = &source[start..];
            let escape = match rest[0] {
                0 => (is_utf16_padding(source, start) || is_cell_padding(rest)).then_some((1, Meaning::Nothing)),
                ESCAPE => Some((terminal_sequence_length(rest), Meaning::Nothing)),
                b'^' if rest.starts_with(b"^@") && is_between_variables(&rest[2..]) => Some((2, Meaning::Byte(0))),
                b'^' if rest.starts_with(b"^M$\n") => Some((3, Meaning::Nothing)),
                b'^' => {
                    let length = rest.starts_with(b"^[[").then(|| 1 + terminal_sequence_length(&rest[1..]));
                    length.filter(|&length| b"mK".has(rest[length - 1])).map(|length| (length, Meaning::Nothing))
                }
                b'\\' => backslash_escape(rest),
                b'%' => number(rest.get(1..3), 16).map(|byte| (3, Meaning::Byte(byte as u8))),
                b'#' => number(rest.get(1..4), 8).filter(|&byte| byte < 32).map(|byte| (4, Meaning::Byte(byte as u8))),
                b'+' => Some((1, Meaning::Byte(b' '))),
                _ => entity(rest),
            };
            if let Some((length, meaning)) = escape {
                return Some((start..start + length, meaning));
            }
            from = start + 1;
        }
    }
}

/// Strings in JSON have an escape every few words, so they are copied by vectors and not piece by piece.
fn without_backslashes(source: &[u8]) -> Vec<u8> {
    let mut decoded = vec![0; source.len() + 16];
    let (mut read, mut written) = (0, 0);
    while read < source.len() {
        let bytes = vector::load(&source[read..]);
        decoded[written..written + 16].copy_from_slice(&bytes.to_array());
        let plain = (vector::equal(bytes, b'\\').to_bitmask() | 1 << 16).trailing_zeros() as usize;
        (read, written) = (read + plain, written + plain);
        while source.at(read) == b'\\' {
            let (length, meaning) = backslash_escape(&source[read..]).unwrap_or((1, Meaning::Byte(b'\\')));
            let mut buffer = [0; 4];
            let count = meaning.bytes(&mut buffer).len();
            decoded[written..written + 4].copy_from_slice(&buffer);
            (read, written) = (read + length, written + count);
        }
    }
    decoded.truncate(written - (read - source.len()));
    decoded
}

/// The ways in which the start of `text` can be read as one escaped character, in any common escaping or two of them.
/// Each comes with its length.
pub(crate) fn readings(text: &[u8]) -> impl Iterator<Item = (usize, char)> {
    const SHELL_QUOTES: [&str; 4] = [r"'\''", r"'\\''", r#"'"'"'"#, r#"'\"'\"'"#];
    let character = |(length, meaning): (usize, Meaning)| match meaning {
        Meaning::Byte(byte) if byte.is_ascii() => Some((length, char::from(byte))),
        Meaning::Character(character) => Some((length, character)),
        _ => None,
    };
    let backslashes = text.up_to(8).forward(0, |byte| byte == b'\\');
    let (first, second) = match text.at(0) {
        b'\\' => {
            let innermost = backslash_escape(&text[backslashes - 1..]).and_then(character);
            let quoted = Some((backslashes + 1, char::from(text.at(backslashes))));
            let lone = Some((backslashes, '\\'));
            return [
                innermost.map(|(length, read)| (length + backslashes - 1, read)),
                quoted,
                lone,
                Some((2, '\\')).filter(|_| backslashes > 2),
            ]
            .into_iter()
            .flatten();
        }
        b'%' => (
            percent_character(text),
            number(text.get(3..5), 16).filter(|_| text.starts_with(b"%25")).map(|byte| (5, char::from(byte as u8))),
        ),
        b'&' => (entity(text).and_then(character), None),
        b'+' => (Some((1, ' ')), None),
        b'\'' => (
            SHELL_QUOTES.iter().find(|quote| text.starts_with(quote.as_bytes())).map(|quote| (quote.len(), '\'')),
            None,
        ),
        b'`' | b'^' => (Some((2, char::from(text.at(1)))), None),
        _ => (None, None),
    };
    let doubled = matches!(text, [one @ (b'\'' | b'"' | b'$' | b'%' | b'{' | b'}'), other, ..] if one == other);
    [first, second, doubled.then(|| (2, char::from(text[0]))), None].into_iter().flatten()
}

fn percent_character(text: &[u8]) -> Option<(usize, char)> {
    let escapes = text.as_chunks::<3>().0.iter().take(4).take_while(|escape| escape[0] == b'%');
    let bytes: Vec<u8> = escapes.map_while(|escape| Some(number(Some(&escape[1..]), 16)? as u8)).collect();
    let character = first_character(&bytes)?;
    Some((3 * character.len_utf8(), character))
}

/// Whether `NAME=` comes next, as after each `^@` when `cat -v` shows an environment.
fn is_between_variables(rest: &[u8]) -> bool {
    let name = rest.up_to(64).forward(0, |byte| byte.is_ascii_uppercase() || byte == b'_');
    name > 2 && rest.at(name) == b'='
}

/// In UTF-16 every other byte of Latin text is NUL. A line feed is never looked across, as a stream may be cut there.
fn is_utf16_padding(source: &[u8], index: usize) -> bool {
    let alternates = |near: usize, far: usize| !matches!(source.at(near), 0 | b'\n') && source.get(far) == Some(&0);
    alternates(index + 1, index + 2) || alternates(index.wrapping_sub(1), index.wrapping_sub(2))
}

/// An export from a table of fixed widths leaves NUL bytes in front of a separator, where they end no line.
fn is_cell_padding(rest: &[u8]) -> bool {
    b",;\t|\"".has(rest.at(rest.up_to(64).forward(0, |byte| byte == 0)))
}

/// Measures a CSI or character-set sequence. Of any other, only the ESC is dropped. An ANSI stripper such as `anstream`
/// would also drop the payload, but a window title or a link's target can hold a secret.
fn terminal_sequence_length(rest: &[u8]) -> usize {
    let parameters_end = match rest.at(1) {
        b'[' => rest.up_to(64).forward(2, |byte| matches!(byte, b'0'..=b'9' | b';' | b':' | b'?')),
        b'(' | b')' => 2,
        _ => return 1,
    };
    if rest.at(parameters_end).is_ascii_alphabetic() { parameters_end + 1 } else { 1 }
}

fn number(digits: Option<&[u8]>, radix: u32) -> Option<u32> {
    let digits = digits.filter(|digits| !digits.is_empty())?;
    digits.iter().try_fold(0_u32, |sum, &digit| sum.checked_mul(radix)?.checked_add(char::from(digit).to_digit(radix)?))
}

#[inline]
fn backslash_escape(rest: &[u8]) -> Option<(usize, Meaning)> {
    let byte = match rest.at(1) {
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'e' if rest.at(2) == b'[' => ESCAPE,
        byte @ (b'"' | b'\'' | b'\\' | b'/') => byte,
        b'x' => return number(rest.get(2..4), 16).map(|byte| (4, Meaning::Byte(byte as u8))),
        b'0'..=b'3' => return number(rest.get(1..4), 8).map(|byte| (4, Meaning::Byte(byte as u8))),
        b'u' => return unicode_escape(rest),
        _ => return None,
    };
    Some((2, Meaning::Byte(byte)))
}

fn unicode_escape(rest: &[u8]) -> Option<(usize, Meaning)> {
    let first = number(rest.get(2..6), 16)? as u16;
    let second = number(rest.get(8..12).filter(|_| rest[6..].starts_with(b"\\u")), 16).unwrap_or(0) as u16;
    let character = char::decode_utf16([first, second]).next()?.ok()?;
    Some((6 * character.len_utf16(), Meaning::Character(character)))
}

fn entity(rest: &[u8]) -> Option<(usize, Meaning)> {
    static INSIDE: Class = Class::alphanumeric_and("#");
    let end = INSIDE.end(rest.up_to(10), 1);
    let character = match rest.get(1..=end)? {
        b"quot;" => '"',
        b"apos;" => '\'',
        b"amp;" => '&',
        b"lt;" => '<',
        b"gt;" => '>',
        [b'#', b'x' | b'X', digits @ .., b';'] => char::from_u32(number(Some(digits), 16)?)?,
        [b'#', digits @ .., b';'] => char::from_u32(number(Some(digits), 10)?)?,
        _ => return None,
    };
    Some((end + 1, Meaning::Character(character)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decoded_span_maps_back_to_whole_escapes() {
        for (escaping, source, decoded, origin) in [
            (Escaping::Terminal, "a\x1b[1mb\x1b[0mc\x1b[Kd", "abcd", "b\x1b[0mc"),
            (Escaping::Terminal, "a\0b\0c\0d\0", "abcd", "b\0c"),
            (Escaping::Backslash, r"a\ud83d\ude00\nd", "a😀\nd", r"\ud83d\ude00\n"),
            (Escaping::Percent, "a%2F%zd", "a/%zd", "%2F%z"),
            (Escaping::Form, "a+%2Bd", "a +d", "+%2B"),
            (Escaping::Entity, "a&lt;&#x27;d", "a<'d", "&lt;&#x27;"),
        ] {
            assert_eq!(escaping.decode(source.as_bytes()), decoded.as_bytes());
            let mut inner = 1..decoded.len() - 1;
            escaping.map_to_source(source.as_bytes(), std::iter::once(&mut inner));
            assert_eq!(&source[inner], origin);
        }
    }
}
