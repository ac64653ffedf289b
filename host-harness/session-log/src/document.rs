//! A session that is one JSON document, with its messages in a list, cut into one piece for each entry.

use context_gateway_json_edit::{elements, members};

use crate::{Line, LineRef};

/// Pieces that add up to `text`. `None` unless it is such a document.
pub(crate) fn pieces(text: &str) -> Option<Vec<Line>> {
    let root = members(text.trim_start_matches('\u{FEFF}'))?;
    root.iter().find(|(key, _)| key == "messages")?;
    let entries = open(root, "messages").flat_map(|value| match value.starts_with('{').then(|| members(value)) {
        Some(Some(message)) if message.iter().any(|(key, _)| key == "parts") => open(message, "parts").collect(),
        _ => vec![value],
    });

    let mut entries = entries.peekable();
    let mut pieces = Vec::new();
    let (mut offset, mut counted, mut number) = (0, 0, 1);
    while let Some(entry) = entries.next() {
        let start = entry.as_ptr().addr() - text.as_ptr().addr();
        let end = if entries.peek().is_some() { start + entry.len() } else { text.len() };
        number += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count() as u64;
        pieces.push(Line {
            at: LineRef { number, offset: offset as u64, length: (end - offset) as u64 },
            bytes: text[offset..end].into(),
            entry: start - offset..start - offset + entry.len(),
        });
        (offset, counted) = (end, start);
    }
    Some(pieces)
}

/// The values of an object, with the elements of one list in its place.
fn open<'a>(object: Vec<(String, &'a str)>, list: &str) -> impl Iterator<Item = &'a str> {
    let values =
        move |(key, value): (String, &'a str)| (key == list).then(|| elements(value)).flatten().unwrap_or(vec![value]);
    object.into_iter().flat_map(values)
}
