//! Splits a payload's top-level arrays into elements. A cached element is skipped by comparing bytes, without parsing.

use serde::Deserialize;
use serde_json::value::RawValue;

/// A member of the payload, as JSON text.
pub(super) struct Member<'a, Known> {
    pub key: &'a str,
    pub value: Value<'a, Known>,
}

pub(super) enum Value<'a, Known> {
    Array(Vec<(&'a str, Option<Known>)>),
    Other(&'a str),
}

/// The members of `json`, or `None` if it is not an object. `recognize` gets an array's key, an index and the text from
/// that element on. If that begins with a cached element, it returns the element's length and cache entry.
pub(super) fn split<'a, Known>(
    json: &'a str,
    recognize: impl Fn(&str, usize, &str) -> Option<(usize, Known)>,
) -> Option<Vec<Member<'a, Known>>> {
    let mut cursor = Cursor(json);
    let members = cursor.list('{', '}', |cursor, _| {
        let key = cursor.value().filter(|key| key.starts_with('"'))?;
        cursor.take(':')?;
        let element = |cursor: &mut Cursor<'a>, index| match recognize(key, index, cursor.rest()) {
            Some((length, known)) => Some((cursor.advance(length), Some(known))),
            None => Some((cursor.value()?, None)),
        };
        let value = match cursor.rest().starts_with('[') {
            true => Value::Array(cursor.list('[', ']', element)?),
            false => Value::Other(cursor.value()?),
        };
        Some(Member { key, value })
    })?;
    cursor.rest().is_empty().then_some(members)
}

/// The inverse of [`split`]. `element` gives each element's text, or `None` to leave it out.
pub(super) fn join<'a, Known>(
    members: &'a [Member<Known>],
    element: impl Fn(&'a str, &'a Option<Known>) -> Option<&'a str>,
) -> String {
    let mut parts = vec!["{"];
    for (index, Member { key, value }) in members.iter().enumerate() {
        parts.extend([if index == 0 { "" } else { "," }, key, ":"]);
        match value {
            Value::Other(json) => parts.push(json),
            Value::Array(elements) => {
                let texts = elements.iter().filter_map(|(json, known)| element(json, known));
                parts.push("[");
                parts.extend(texts.flat_map(|json| [",", json]).skip(1));
                parts.push("]");
            }
        }
    }
    parts.push("}");
    parts.concat()
}

struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn rest(&mut self) -> &'a str {
        self.0 = self.0.trim_start_matches([' ', '\t', '\n', '\r']);
        self.0
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest().split_at(length);
        self.0 = rest;
        taken
    }

    fn take(&mut self, mark: char) -> Option<()> {
        self.rest().strip_prefix(mark).map(|rest| self.0 = rest)
    }

    fn value(&mut self) -> Option<&'a str> {
        let value = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(self.rest())).ok()?;
        Some(self.advance(value.get().len()))
    }

    fn list<T>(&mut self, open: char, close: char, item: impl Fn(&mut Self, usize) -> Option<T>) -> Option<Vec<T>> {
        self.take(open)?;
        let mut items = Vec::new();
        while self.take(close).is_none() {
            if !items.is_empty() {
                self.take(',')?;
            }
            items.push(item(self, items.len())?);
        }
        Some(items)
    }
}
