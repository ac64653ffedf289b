//! The `id` of `<SECRET:kind:id>`. Session logs hold these for good, so the hash behind it never changes.

use std::fmt;
use std::ops::Range;

use context_gateway_scanner::placeholder::{self, OPENING};
use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher24;
use siphasher::sip128;

use crate::words::{hex, spliced};

const ID_DIGITS: usize = 12;
const MIN_KEY_DIGITS: usize = 32;
/// How much randomness goes into a new key.
pub(crate) const KEY_BYTES: usize = 32;

/// 48 bits of a keyed hash of the bytes that a placeholder replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Id(u64);

impl Id {
    /// The id that a user means by a placeholder, with or without its brackets, or by its last part alone.
    pub fn named_by(text: &str) -> Option<Self> {
        let text = text.trim();
        Self::parse(text.as_bytes())
            .or_else(|| references(text).find(|found| found.span.len() == text.len()).map(|found| found.id))
    }

    fn parse(digits: &[u8]) -> Option<Self> {
        let value = |digit: &u8| char::from(*digit).to_digit(16).filter(|_| !digit.is_ascii_uppercase());
        let digits: &[u8; ID_DIGITS] = digits.try_into().ok()?;
        digits.iter().try_fold(0, |id, digit| Some(id << 4 | u64::from(value(digit)?))).map(Self)
    }

    pub(crate) fn digits(self) -> [u8; ID_DIGITS] {
        std::array::from_fn(|at| b"0123456789abcdef"[(self.0 >> (4 * (ID_DIGITS - 1 - at))) as usize & 0xF])
    }

    /// Appends the placeholder for this id.
    pub(crate) fn write_placeholder(self, kind: &str, out: &mut Vec<u8>) {
        out.extend_from_slice(OPENING.as_bytes());
        out.extend_from_slice(kind.as_bytes());
        out.push(b':');
        out.extend_from_slice(&self.digits());
        out.push(b'>');
    }

    pub(crate) fn placeholder(self, kind: &str) -> String {
        let mut text = Vec::with_capacity(OPENING.len() + kind.len() + ID_DIGITS + 2);
        self.write_placeholder(kind, &mut text);
        String::from_utf8(text).expect("every piece is UTF-8")
    }
}

impl TryFrom<String> for Id {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::named_by(&text).ok_or("expected a placeholder or its 12-digit id, never the value itself")
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.digits()))
    }
}

/// The key file does not hold 32 or more hex digits.
#[derive(Debug, PartialEq, Eq)]
pub struct InvalidKey;

/// The user's key. SipHash-2-4 is a pseudorandom function made for short input, so an id gives nothing to guess against.
pub struct Key {
    pub(crate) digits: String,
    hasher: SipHasher24,
    project_hasher: SipHasher24,
}

impl Key {
    /// Reads the text of a key file.
    pub fn parse(text: &str) -> Result<Self, InvalidKey> {
        let digits = text.trim();
        if digits.len() < MIN_KEY_DIGITS || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(InvalidKey);
        }
        let derive = |purpose| {
            let key = sip128::SipHasher24::new_with_keys(purpose, 0).hash(digits.to_ascii_lowercase().as_bytes());
            SipHasher24::new_with_keys(key.h1, key.h2)
        };
        Ok(Self { digits: digits.to_owned(), hasher: derive(0), project_hasher: derive(1) })
    }

    /// The key whose digits spell these bytes.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, InvalidKey> {
        Self::parse(&hex(bytes))
    }

    pub(crate) fn id(&self, value: &[u8]) -> Id {
        Id(self.hasher.hash(value) >> 16)
    }

    /// Matches of a project's rules get ids of their own. If the model repeats such a placeholder into the log,
    /// recalling it then cannot turn the repository's choice of text into a known value.
    pub(crate) fn project_id(&self, value: &[u8]) -> Id {
        Id(self.project_hasher.hash(value) >> 16)
    }
}

/// A placeholder found in text.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Placeholder<'a> {
    pub span: Range<usize>,
    pub kind: &'a str,
    pub id: Id,
}

/// Every well-formed placeholder in `text`, in order.
pub(crate) fn placeholders(text: &[u8]) -> impl Iterator<Item = Placeholder<'_>> {
    placeholder::find(text).map(|found| Placeholder { span: found.span, kind: found.kind, id: Id(found.id) })
}

/// The placeholders in text that a model or a user wrote, in order. One counts without both of its brackets too,
/// since Markdown shows it so on the screen, from where people copy it.
pub(crate) fn references(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    without_brackets(text).filter_map(|Placeholder { span, kind, id }| {
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let brackets = usize::from(before.ends_with('<') && after.starts_with('>'));
        // What is left of one bracket, or of an escaped one, shows that the placeholder was altered.
        let is_bare = !before.ends_with(|last: char| last.is_alphanumeric() || "<[;_＜".contains(last))
            && !after.starts_with(|next: char| next.is_alphanumeric() || next == '>');
        (brackets == 1 || is_bare).then(|| Placeholder { span: span.start - brackets..span.end + brackets, kind, id })
    })
}

/// Whether raw JSON holds a placeholder, however its brackets are escaped. Go's encoder writes `\u003c` for `<`.
pub(crate) fn json_has_placeholder(json: &str) -> bool {
    without_brackets(json).next().is_some()
}

/// Each `SECRET:kind:id` in `text`, whatever stands around it.
fn without_brackets(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    text.match_indices(&OPENING[1..]).filter_map(|(start, word)| {
        let rest = &text[start + word.len()..];
        let kind = &rest[..rest.bytes().position(|byte| !byte.is_ascii_alphanumeric() && !b"-_.".contains(&byte))?];
        let (digits, after) = rest[kind.len()..].strip_prefix(':')?.split_at_checked(ID_DIGITS)?;
        let id = Id::parse(digits.as_bytes()).filter(|_| placeholder::is_kind(kind.as_bytes()))?;
        Some(Placeholder { span: start..text.len() - after.len(), kind, id })
    })
}

/// Stands for each byte of a placeholder in [`masked`] text. No syntax gives it a meaning.
pub(crate) const MASK: char = '\x1a';

/// `text` with its placeholders blanked out, so that their brackets and colons are not read as syntax.
pub(crate) fn masked(text: &str) -> String {
    let mask = |found: Placeholder| (found.span.clone(), MASK.to_string().repeat(found.span.len()));
    spliced(text, references(text).map(mask))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(digit: &str) -> Key {
        Key::parse(&digit.repeat(64)).unwrap()
    }

    #[test]
    fn ids_in_stored_logs_keep_their_meaning() {
        assert_eq!(key("a").id(b"value").placeholder("password"), "<SECRET:password:572b3dfbcc93>");
    }

    #[test]
    fn an_id_depends_on_the_key_and_not_on_its_case() {
        assert_eq!(key("a").id(b"value"), key("A").id(b"value"));
        assert_ne!(key("a").id(b"value"), key("b").id(b"value"));
        assert_ne!(key("a").id(b"value"), key("a").project_id(b"value"));
    }

    #[test]
    fn only_well_formed_placeholders_are_found() {
        let id = key("a").id(b"value");
        let good = id.placeholder("api-key");
        let text = format!("<SECRET:kind:id> <SECRET:{good} <SECRET::{id}> <SECRET:a b:{id}> <SECRET:a:{id}");
        let found: Vec<_> =
            placeholders(text.as_bytes()).map(|found| (&text[found.span], found.kind, found.id)).collect();
        assert_eq!(found, [(good.as_str(), "api-key", id)]);
    }
}
