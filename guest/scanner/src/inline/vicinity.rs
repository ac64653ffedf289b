//! The last resort for a line that speaks of a credential in a syntax that no other detector knows: a literal that has
//! no label of its own, and could hardly be anything but a password or key.

use std::ops::Range;

use crate::bytes::{Class, NAME, QUOTE, Text, words};
use crate::detect::Line;
use crate::inline::offer;
use crate::judge::name::{ABOUT, Name, Strength};
use crate::judge::{Setting, shape};
use crate::placeholder;

const LONGEST_LINE: usize = 400;

pub(super) fn search(line: &mut Line, name: Name) {
    static BOUNDARY: Class = Class::of(" \t\"'`");
    let text = line.text;
    let is_settled =
        || line.hits.last().is_some_and(|hit| hit.span.start >= line.start && hit.evidence.source().is_some());
    if text.len() > LONGEST_LINE || name.strength > Strength::Token || !shape::has_digit(text) || is_settled() {
        return;
    }
    let mut end = 0;
    while end < text.len() {
        let start = BOUNDARY.end(text, end);
        end = text.forward(start, |byte| !BOUNDARY.has(byte));
        let value = start..end;
        if is_candidate(text, &value, name) && !is_labelled(text, start) && !text.holds(placeholder::OPENING) {
            offer(line, value, name, Setting::Loose);
            return;
        }
    }
}

fn is_candidate(text: &[u8], value: &Range<usize>, name: Name) -> bool {
    static PLAIN: Class = Class::alphanumeric_and("_-");
    let bytes = &text[value.clone()];
    let is_quoted = QUOTE.has(text.before(value.start)) && text.before(value.start) == text.at(value.end);
    if !(10..=64).contains(&bytes.len())
        || !PLAIN.has_all(bytes)
        || !shape::has_digit(bytes)
        || !shape::has_both_cases(bytes)
    {
        return false;
    }
    let is_argument = is_quoted || matches!(text[..value.start], [.., b' ', b'-' | b'/', b'p' | b'P', b' ']);
    // `req_8fK2…` and `auth-8fK2…` are the names of things.
    let has_prefix = bytes
        .split(|byte| matches!(byte, b'_' | b'-'))
        .next()
        .is_some_and(|first| first.len() < bytes.len() && !shape::has_upper(first));
    let ends_in_number = bytes[bytes.len() - 1].is_ascii_digit() && !shape::is_technical(bytes);
    if shape::is_dense(bytes) {
        !has_prefix
    } else {
        is_argument && ends_in_number && name.strength == Strength::Password
    }
}

/// Whether something in front of `start` says what the literal is: `id: …`, `--name …`, `for user …`.
fn is_labelled(text: &[u8], start: usize) -> bool {
    let end = text.backward(start, |byte| matches!(byte, b' ' | b'\t' | b'"' | b'\'' | b'`'));
    let previous = &text[NAME.start(text, end)..end];
    matches!(text.before(end), b':' | b'=')
        || previous.starts_with(b"--")
        || words(previous).last().is_some_and(|word| ABOUT.has(word) && word != b"login")
}
