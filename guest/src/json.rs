//! A read-only JSON tree that keeps key order and borrows its strings. Answers are edits, so it is never written.
//!
//! `serde_json` parses. The trees that libraries offer stop at 128 levels or at none, and let a key repeat.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};

use context_gateway_json_edit::mend_surrogates;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// The longest JSON value, text or file that is checked.
pub const MAX_DOCUMENT_BYTES: usize = context_gateway_scanner::MAX_LINE_BYTES;
/// The deepest nesting that is checked. The walks recurse, so this also bounds the stack.
pub const MAX_DEPTH: usize = 512;

const USUAL_MEMBERS: usize = 6;

/// Why a value was not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputError {
    /// Not JSON, or an object repeats a key, which no path could then address.
    InvalidJson,
    /// Past [`MAX_DOCUMENT_BYTES`].
    TooLarge,
    /// Past [`MAX_DEPTH`].
    TooDeep,
}

/// Refuses input past [`MAX_DOCUMENT_BYTES`].
pub fn check_size(length: usize) -> Result<(), InputError> {
    if length > MAX_DOCUMENT_BYTES { Err(InputError::TooLarge) } else { Ok(()) }
}

/// A JSON value.
#[derive(Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Node<'a> {
    Null,
    Bool(bool),
    Number(f64),
    String(Cow<'a, str>),
    Array(Vec<Node<'a>>),
    Object(Vec<(Cow<'a, str>, Node<'a>)>),
}

/// Parses `json` and hands the tree to `inspect`.
pub fn read<T>(json: &str, inspect: impl FnOnce(&Node) -> T) -> Result<T, InputError> {
    check_size(json.len())?;
    let mended;
    let root = match parse(json) {
        Err(InputError::InvalidJson) => {
            mended = mend_surrogates(json);
            parse(&mended)
        }
        parsed => parsed,
    };
    Ok(inspect(&root?))
}

fn parse(json: &str) -> Result<Node<'_>, InputError> {
    let error = Cell::new(InputError::InvalidJson);
    let mut parser = serde_json::Deserializer::from_str(json);
    parser.disable_recursion_limit();
    let root = Builder { depth: 0, error: &error }.deserialize(&mut parser).map_err(|_| error.get())?;
    parser.end().map(|()| root).map_err(|_| InputError::InvalidJson)
}

/// The length of `text` as a JSON string, spelt as `JSON.stringify` would.
pub fn quoted_length(text: &str) -> usize {
    // With no branch and sums that fit a byte, this compiles to vector code.
    let extra = |&byte: &u8| {
        let has_letter = (0x08..=0x0D).contains(&byte) & (byte != 0x0B);
        u8::from((byte < b' ') | (byte == b'"') | (byte == b'\\')) + 4 * u8::from((byte < b' ') & !has_letter)
    };
    let (blocks, rest) = text.as_bytes().as_chunks::<48>();
    let in_block = |block: &[u8]| usize::from(block.iter().map(extra).sum::<u8>());
    2 + text.len() + blocks.iter().map(|block| in_block(block)).sum::<usize>() + in_block(rest)
}

impl<'a> Node<'a> {
    /// The member `key`, if this is an object that has it.
    pub fn member(&self, key: &str) -> Option<&Self> {
        self.members().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// What the keys of `path` lead to.
    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |node, key| node.member(key))
    }

    /// The member `key`, or null.
    pub fn get(&self, key: &str) -> &Self {
        self.member(key).unwrap_or(&Node::Null)
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The member `key` if it is a string, or else the empty string.
    pub fn text(&self, key: &str) -> &str {
        self.get(key).as_str().unwrap_or_default()
    }

    /// Whether the member `key` is `true`.
    pub fn is_true(&self, key: &str) -> bool {
        *self.get(key) == Self::Bool(true)
    }

    /// The elements of an array. Anything else has none.
    pub fn elements(&self) -> &[Self] {
        if let Self::Array(elements) = self { elements } else { &[] }
    }

    /// The members of an object. Anything else has none.
    pub fn members(&self) -> &[(Cow<'a, str>, Self)] {
        if let Self::Object(members) = self { members } else { &[] }
    }
}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => {}
            Self::Bool(value) => value.hash(state),
            Self::Number(number) => number.to_bits().hash(state),
            Self::String(text) => text.hash(state),
            Self::Array(elements) => elements.hash(state),
            Self::Object(members) => members.hash(state),
        }
    }
}

#[derive(Clone, Copy)]
struct Builder<'e> {
    depth: usize,
    error: &'e Cell<InputError>,
}

impl Builder<'_> {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            self.error.set(InputError::TooDeep);
            return Err(E::custom("too deep"));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Node<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Node<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Node<'de>, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node<'de>, E> {
        Ok(Node::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node<'de>, E> {
        Ok(Node::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node<'de>, E> {
        Ok(Node::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node<'de>, E> {
        Ok(Node::Number(value))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Node<'de>, E> {
        Ok(Node::String(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node<'de>, E> {
        Ok(Node::String(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Node<'de>, A::Error> {
        let inner = self.deeper()?;
        let mut elements = Vec::new();
        while let Some(element) = array.next_element_seed(inner)? {
            elements.push(element);
        }
        Ok(Node::Array(elements))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Node<'de>, A::Error> {
        let inner = self.deeper()?;
        let mut members = Vec::with_capacity(USUAL_MEMBERS);
        while let Some((Node::String(key), value)) = object.next_entry_seed(inner, inner)? {
            members.push((key, value));
        }
        if repeats_a_key(&members) { Err(de::Error::custom("repeated key")) } else { Ok(Node::Object(members)) }
    }
}

fn repeats_a_key(members: &[(Cow<str>, Node)]) -> bool {
    // Nearly every object is small, and a set for each would cost more than the parse.
    if members.len() <= 16 {
        return (1..members.len()).any(|at| members[..at].iter().any(|(key, _)| *key == members[at].0));
    }
    members.iter().map(|(key, _)| key).collect::<HashSet<_>>().len() < members.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(json: &str) -> Result<(), InputError> {
        read(json, |_| ())
    }

    #[test]
    fn nesting_is_bounded() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert_eq!(parse(&nested(MAX_DEPTH)), Ok(()));
        assert_eq!(parse(&nested(MAX_DEPTH + 1)), Err(InputError::TooDeep));
        assert_eq!(parse(&nested(1_000_000)), Err(InputError::TooDeep));
    }

    #[test]
    fn what_a_path_cannot_address_is_invalid() {
        let wide: String = (0..40).map(|n| format!(r#""k{n}":0,"#)).collect();
        for json in [r#"{"a":1,"a":2}"#, &format!(r#"{{{wide}"k7":1}}"#), "{} {}", r#"{"a":"#, ""] {
            assert_eq!(parse(json), Err(InputError::InvalidJson), "{json}");
        }
    }

    #[test]
    fn quoted_length_agrees_with_the_serialiser() {
        let text: String = ('\0'..'\u{100}').chain(['🙂']).collect();
        assert_eq!(quoted_length(&text), serde_json::to_string(&text).unwrap().len());
    }
}
