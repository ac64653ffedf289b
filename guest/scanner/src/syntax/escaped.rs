//! Escaped text is decoded only where the filter has stopped in it, so most strings with a backslash never are.

use std::ops::Range;

use super::mark::MarkKind;
use super::reader::{Cursor, Line, Reader};
use crate::text::escape::Escaping;
use crate::text::{Class, Text};

/// If the place at `at` lies in escaped text, marks that for a scan of its own and returns its end.
pub(super) fn around(reader: &mut Reader, line: Line, at: usize) -> Option<usize> {
    if !reader.options.decodes {
        return None;
    }
    if reader.is_first(Cursor::Lines, line) {
        if line.bytes().holds("#012") {
            reader.mark(line.start..line.end(), MarkKind::Escaped(Escaping::Syslog));
            return Some(line.end());
        }
        if memchr::memchr3(b'\\', b'%', b'&', line.bytes()).is_none() {
            [Cursor::Strings, Cursor::Components, Cursor::Markup]
                .into_iter()
                .for_each(|cursor| reader.advance(cursor, line.end()));
        }
    }
    type Finder = fn(Line, usize, usize) -> (Range<usize>, Option<Escaping>);
    for (cursor, find) in
        [(Cursor::Strings, string as Finder), (Cursor::Components, component), (Cursor::Markup, markup)]
    {
        if !reader.is_done(cursor, at) {
            let (span, escaping) = find(line, reader.progress[cursor as usize].max(line.start), at);
            reader.advance(cursor, span.end);
            if let Some(escaping) = escaping.filter(|escaping| escaping.occurs_in(&line.text[span.clone()])) {
                reader.mark(span.clone(), MarkKind::Escaped(escaping));
                return Some(span.end);
            }
        }
    }
    None
}

fn is_escaped(text: &[u8], at: usize) -> bool {
    (at - text.backward(at, |byte| byte == b'\\')) % 2 == 1
}

/// The string around `at`. Text in no quotes is one only if it has an escaped line break or quote before `at`.
fn string(line: Line, floor: usize, at: usize) -> (Range<usize>, Option<Escaping>) {
    let text = line.text;
    let edges = |quote: u8| {
        let start = memchr::memrchr_iter(quote, &text[floor..at])
            .map(|offset| floor + offset)
            .find(|&at| !is_escaped(text, at))?;
        // A closing quote opens nothing.
        let is_closing = b",:;)]}".has(text.at(start + 1)) && !b" :=([,".has(text.before(start));
        let end = memchr::memchr_iter(quote, &text[at..]).map(|offset| at + offset).find(|&at| !is_escaped(text, at));
        (!is_closing).then(|| start + 1..end.unwrap_or(text.len()))
    };
    match edges(b'"').or_else(|| edges(b'\'').filter(|span| text[span.clone()].holds("\\n"))) {
        Some(span) => (span, Some(Escaping::Backslash)),
        None if ["\\n", "\\\"", "\\u"].iter().any(|escape| text[floor..text.len().min(at + 2)].holds(escape)) => {
            (floor..text.len(), Some(Escaping::Backslash))
        }
        None => (at..at + 1, None),
    }
}

/// The part of a URL or form around `at`. An encoded name takes its value with it, but a value is read as it is written.
fn component(line: Line, floor: usize, at: usize) -> (Range<usize>, Option<Escaping>) {
    static UNRESERVED: Class = Class::alphanumeric_and("%-._~+/!*()");
    let text = line.text;
    let span = floor + UNRESERVED.start(&text[floor..], at - floor)..UNRESERVED.end(text, at);
    if span.end == at || !Escaping::Percent.occurs_in(&text[span.clone()]) {
        return (span, None);
    }
    let end = if text.at(span.end) == b'=' { UNRESERVED.end(text, span.end + 1) } else { span.end };
    let is_form = text.before(span.start) == b'=' && !text[span.clone()].holds("%20");
    (span.start..end, Some(if is_form { Escaping::Form } else { Escaping::Percent }))
}

/// The text or attribute value around `at`.
fn markup(line: Line, floor: usize, at: usize) -> (Range<usize>, Option<Escaping>) {
    let start = memchr::memrchr3(b'<', b'>', b'"', &line.text[floor..at]).map_or(floor, |offset| floor + offset + 1);
    let end = memchr::memchr3(b'<', b'>', b'"', &line.text[at..]).map_or(line.end(), |offset| at + offset);
    (start..end, Some(Escaping::Entity))
}
