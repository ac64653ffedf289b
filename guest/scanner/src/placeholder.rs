//! Recognises `<SECRET:kind:id>`, which no finding may touch.

use std::ops::Range;

use crate::bytes::{NAME, Text};

pub(crate) const OPENING: &str = "<SECRET:";
const LONGEST: usize = 160;

/// The end of the placeholder that starts at `start`, if one does.
pub(crate) fn end(text: &[u8], start: usize) -> Option<usize> {
    if !text.rest(start).starts_with(OPENING.as_bytes()) {
        return None;
    }
    let text = text.up_to(start + LONGEST);
    let kind_end = NAME.end(text, start + OPENING.len());
    let id_end = NAME.end(text, kind_end + 1);
    (text.at(kind_end) == b':' && text.at(id_end) == b'>').then_some(id_end + 1)
}

/// Whether `span` shares a byte with a placeholder.
pub(crate) fn touches(text: &[u8], span: &Range<usize>) -> bool {
    let from = span.start.saturating_sub(LONGEST);
    memchr::memchr_iter(b'<', &text[from..span.end])
        .any(|offset| end(text, from + offset).is_some_and(|end| end > span.start))
}
