//! A whole document, parsed for reading.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use simd_json::prelude::{ValueAsScalar, Writable};
use simd_json::tape::{self, Tape};
use simd_json::{Buffers, ErrorType, INPUT_PADDING, StaticNode};

use crate::{KeyFilter, mend_surrogates};

/// The deepest nesting that is read. Walks recurse, so this also bounds the stack.
pub const MAX_DEPTH: usize = 512;
/// The parser's buffers are kept for reuse only after a document of at most this size.
const MAX_SPARE_BYTES: usize = 256 << 10;

/// Why a document was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// It is not JSON.
    Invalid,
    /// It is nested past [`MAX_DEPTH`].
    TooDeep,
}

/// A JSON value. A member that is missing or of another type reads as absent, because documents come from many
/// versions of many programs.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    /// This value's part of simd-json's tape: a flat list in which a container is followed by its contents.
    tape: &'a [tape::Node<'a>],
    keys: KeyFilter,
}

/// Parses `json` and hands its root to `inspect`. An escaped lone surrogate reads as U+FFFD.
pub fn read<T>(json: &str, inspect: impl FnOnce(Node) -> T) -> Result<T, ReadError> {
    let (mut inspect, mut answer) = (Some(inspect), None);
    let mut visit = |root: Node| answer = inspect.take().map(|inspect| inspect(root));
    match parse(json, &mut visit) {
        Err(ReadError::Invalid) if let Cow::Owned(mended) = mend_surrogates(json) => parse(&mended, &mut visit),
        outcome => outcome,
    }?;
    answer.ok_or(ReadError::Invalid)
}

/// Not generic, so that the component holds it once.
#[inline(never)]
fn parse(json: &str, visit: &mut dyn FnMut(Node)) -> Result<(), ReadError> {
    thread_local! {
        /// Most documents are short, and setting up for each would cost a fifth of its parse.
        static SPARE: Cell<Option<(Vec<u8>, Buffers, Tape<'static>)>> = const { Cell::new(None) };
    }
    let (mut text, mut buffers, tape) =
        SPARE.take().unwrap_or_else(|| (Vec::new(), Buffers::with_max_depth(0, MAX_DEPTH), Tape::null()));
    text.clear();
    text.reserve_exact(json.len() + INPUT_PADDING);
    text.extend_from_slice(json.as_bytes());
    text.extend_from_slice(&[b' '; INPUT_PADDING]);

    let mut tape = tape.reset();
    let parsed = simd_json::fill_tape_padded(&mut text, json.len(), &mut buffers, &mut tape);
    let buffers = (json.len() <= MAX_SPARE_BYTES).then_some(buffers);
    let outcome = parsed.map(|()| visit(Node::new(&tape.0))).map_err(|error| match error.error() {
        ErrorType::DepthLimitExceeded => ReadError::TooDeep,
        _ => ReadError::Invalid,
    });
    let tape = tape.reset();
    SPARE.set(buffers.map(|buffers| (text, buffers, tape)));
    outcome
}

impl<'a> Node<'a> {
    /// What [`Self::get`] returns for a missing member.
    pub const NULL: Self = Self::new(&[tape::Node::Static(StaticNode::Null)]);

    const fn new(tape: &'a [tape::Node<'a>]) -> Self {
        Self { tape, keys: KeyFilter::ANY }
    }

    /// The same value, with a [`KeyFilter`] that makes look-ups of missing members fast.
    pub fn indexed(self) -> Self {
        Self { keys: self.members().map(|(key, _)| key).collect(), ..self }
    }

    /// The member `key`, if this is an object that has it.
    #[inline]
    pub fn member(self, key: &str) -> Option<Self> {
        self.keys.may_have(key).then(|| self.search(key))?
    }

    #[inline(never)]
    fn search(self, key: &str) -> Option<Self> {
        self.members().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// What the keys of `path` lead to.
    pub fn at(self, path: &[&str]) -> Option<Self> {
        path.iter().try_fold(self, |node, key| node.member(key))
    }

    /// The member `key`, or null.
    pub fn get(self, key: &str) -> Self {
        self.member(key).unwrap_or(Self::NULL)
    }

    /// Whether the member `key` is there, and not null.
    pub fn has(self, key: &str) -> bool {
        !self.get(key).is_null()
    }

    /// The member `key` if it is a string, or else the empty string.
    pub fn text(self, key: &str) -> &'a str {
        self.get(key).as_str().unwrap_or_default()
    }

    /// A copy of the member `key`, if it is a string.
    pub fn string(self, key: &str) -> Option<String> {
        self.get(key).as_str().map(str::to_owned)
    }

    /// The member `key` as JSON text, unless it is absent or null.
    pub fn json(self, key: &str) -> Option<String> {
        Some(self.get(key)).filter(|member| !member.is_null()).map(Self::to_json)
    }

    /// Whether the member `key` is `true`.
    pub fn is_true(self, key: &str) -> bool {
        self.get(key).as_bool() == Some(true)
    }

    /// The text, if this is a string.
    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        if let [tape::Node::String(text)] = self.tape { Some(text) } else { None }
    }

    /// The value, if this is a number.
    pub fn as_number(self) -> Option<f64> {
        self.scalar()?.cast_f64()
    }

    /// The value, if this is `true` or `false`.
    pub fn as_bool(self) -> Option<bool> {
        self.scalar()?.as_bool()
    }

    /// Whether this is null.
    pub fn is_null(self) -> bool {
        matches!(self.scalar(), Some(StaticNode::Null))
    }

    /// Whether this is null, a number, `true` or `false`.
    #[inline]
    pub fn is_scalar(self) -> bool {
        self.scalar().is_some()
    }

    /// Whether this is an array.
    #[inline]
    pub fn is_array(self) -> bool {
        matches!(self.tape, [tape::Node::Array { .. }, ..])
    }

    /// Whether this is an object.
    #[inline]
    pub fn is_object(self) -> bool {
        matches!(self.tape, [tape::Node::Object { .. }, ..])
    }

    /// The elements of an array. Anything else has none.
    #[inline]
    pub fn elements(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = if self.is_array() { &self.tape[1..] } else { &[] };
        std::iter::from_fn(move || Self::split_off(&mut rest))
    }

    /// The members of an object, in order. Anything else has none.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        let mut rest = if self.is_object() { &self.tape[1..] } else { &[] };
        std::iter::from_fn(move || {
            let tape::Node::String(key) = rest.split_off_first()? else { return None };
            Some((*key, Self::split_off(&mut rest)?))
        })
    }

    /// Whether an object anywhere within has a key twice, so that no path could address each.
    pub fn repeats_a_key(self) -> bool {
        const MOST_COMPARED: usize = 16;
        self.tape.iter().enumerate().any(|(at, item)| {
            let &tape::Node::Object { len, count } = item else { return false };
            let keys = Self::new(&self.tape[at..=at + count]).members().map(|(key, _)| key);
            if len > MOST_COMPARED {
                return keys.collect::<HashSet<_>>().len() < len;
            }
            // Nearly every object is small, and a set for each would cost more than the parse.
            let mut met = KeyFilter::default();
            let is_repeat = |(index, key)| met.add(key) && keys.clone().take(index).any(|earlier| earlier == key);
            keys.clone().enumerate().any(is_repeat)
        })
    }

    /// The value as compact JSON text. A number with a fraction may be respelt.
    pub fn to_json(self) -> String {
        Tape(self.tape.to_vec()).as_value().encode()
    }

    #[inline]
    fn scalar(self) -> Option<&'a StaticNode> {
        if let [tape::Node::Static(scalar)] = self.tape { Some(scalar) } else { None }
    }

    /// Takes the first value off `rest`.
    #[inline]
    fn split_off(rest: &mut &'a [tape::Node<'a>]) -> Option<Self> {
        let held = match rest.first()? {
            tape::Node::Object { count, .. } | tape::Node::Array { count, .. } => *count,
            _ => 0,
        };
        rest.split_off(..=held).map(Self::new)
    }
}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for item in self.tape {
            match item {
                tape::Node::String(text) => text.hash(state),
                tape::Node::Object { count, .. } | tape::Node::Array { count, .. } => count.hash(state),
                tape::Node::Static(scalar) => (scalar.as_bool(), scalar.cast_f64().map(f64::to_bits)).hash(state),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nesting_is_bounded() {
        let nested = |depth| read(&("[".repeat(depth) + &"]".repeat(depth)), |_| ());
        assert_eq!(nested(MAX_DEPTH), Ok(()));
        assert_eq!(nested(MAX_DEPTH + 1), Err(ReadError::TooDeep));
        assert_eq!(nested(1_000_000), Err(ReadError::TooDeep));
    }

    #[test]
    fn whatever_javascript_writes_is_read() {
        let json =
            r#"{"cut":"a\ud83d","id":123456789012345678901234567890,"tiny":5e-324,"list":[{},[1],"x"],"on":true}"#;
        let seen = read(json, |root| {
            let list: Vec<_> = root.get("list").elements().map(Node::to_json).collect();
            (root.string("cut"), root.get("id").as_number(), list, root.is_true("on"), root.has("off"))
        });
        let list = ["{}", "[1]", "\"x\""].map(String::from).to_vec();
        assert_eq!(seen, Ok((Some("a\u{FFFD}".into()), Some(123456789012345678901234567890.0), list, true, false)));
    }

    #[test]
    fn a_document_can_be_read_while_another_is() {
        let inner = read(r#"{"arguments":"{\"a\":\"b\"}","c":"d"}"#, |outer| {
            (read(outer.text("arguments"), |inner| inner.string("a")), outer.string("c"))
        });
        assert_eq!(inner, Ok((Ok(Some("b".into())), Some("d".into()))));
    }
}
