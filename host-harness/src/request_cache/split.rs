//! Splits a payload's top-level arrays into elements. A cached element is skipped by comparing bytes, without parsing.
//! Nothing is validated here, since the firewall parses every piece that it checks.

use context_gateway_json_edit::Cursor;

/// A member of the payload, as JSON text.
pub(super) struct Member<'a, Known> {
    pub key: &'a str,
    pub value: Value<'a, Known>,
}

pub(super) enum Value<'a, Known> {
    Array(Vec<(&'a str, Option<Known>)>),
    Other(&'a str),
}

/// The members of `json`, or `None` if it is not an object. `recognizer` gives a function for the array under a key.
/// That gets an index and the text from that element on. If the text begins with a cached element, it returns the
/// element's length and cache entry.
pub(super) fn split<'a, Known, Recognize: Fn(usize, &str) -> Option<(usize, Known)>>(
    json: &'a str,
    recognizer: impl Fn(&'a str) -> Recognize,
) -> Option<Vec<Member<'a, Known>>> {
    let member = |cursor: &mut Cursor<'a>, key| {
        if !cursor.rest().starts_with('[') {
            return Some(Member { key, value: Value::Other(cursor.value()?) });
        }
        let recognize = recognizer(key);
        let elements = cursor.array(|cursor, index| match recognize(index, cursor.rest()) {
            Some((length, known)) => Some((cursor.advance(length), Some(known))),
            None => Some((cursor.value()?, None)),
        })?;
        Some(Member { key, value: Value::Array(elements) })
    };
    Cursor::read_all(json, |cursor| cursor.object(member))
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
