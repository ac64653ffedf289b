//! Private keys and other wrapped base64, with or without the lines that say what they are.

mod armour;
mod body;

use std::ops::Range;

pub(super) use self::armour::Armour;
pub(super) use self::body::Body;
use crate::bytes::{Class, Text};
use crate::detect::{Line, Source};
use crate::judge::shape;
use crate::multiline::gutter;

const KIND: &str = "private-key";
/// PEM and OpenPGP wrap at 64 characters and OpenSSH at 70.
const KEY_WIDTHS: [usize; 2] = [64, 70];

static PADDED: Class = Class::alphanumeric_and("+/=");

/// The label of the `BEGIN` or `END` marker whose word starts at `at`: whether it is a private key's, and its end.
pub(super) fn marker(text: &[u8], at: usize) -> Option<(bool, usize)> {
    let text = text.up_to(at + 80);
    let label_end = text.forward(at, |byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b' '));
    let label = &text[at..label_end];
    let is_private = label.holds("PRIVATE KEY") || label.holds("SECRET KEY") || label.holds("STATIC KEY");
    ((label.starts_with(b"BEGIN ") || label.starts_with(b"END ")) && text.rest(label_end).starts_with(b"--"))
        .then(|| (is_private, text.up_to(label_end + 5).forward(label_end, |byte| byte == b'-')))
}

fn end_marker(text: &[u8]) -> Option<bool> {
    let at = text.position_of("-END ")?;
    marker(text, at + 1).map(|(is_private, _)| is_private)
}

fn looks_like_key(run: &[u8]) -> bool {
    shape::has_both_cases(run.up_to(128)) && (!shape::is_wordy(run) || run.holds("AAAA"))
}

/// The run of base64 that ends the line, but for what a program's source puts after a piece of a string.
fn last_run(text: &[u8]) -> Range<usize> {
    let mut end = text.len();
    loop {
        end -= match &text[..end] {
            [.., b'\\', b'n' | b'r'] | [.., b'^', b'M'] => 2,
            [.., b' ' | b'"' | b'\'', b'+']
            | [.., b' ' | b'\t' | b'"' | b'\'' | b'`' | b',' | b';' | b'\\' | b'$' | b'|' | b')'] => 1,
            [.., 0xe2, 0x94, 0x82] => 3,
            _ => return PADDED.start(text, end)..end,
        };
    }
}

/// Hides the body of a key that goes on in the line of its `BEGIN` marker. Returns how far that reaches.
pub(super) fn same_line(line: &mut Line, from: usize) -> usize {
    let text = line.text;
    let (mut at, mut source) = (from, Source::Format);
    loop {
        let start = text.forward(at, |byte| byte == b' ' || byte == b'\t');
        let end = PADDED.end(text, start);
        let is_last = source == Source::NextLine
            && (text.rest(end).up_to(8).trim_ascii_start().starts_with(b"--")
                || text.before(end) == b'='
                || text.rest(end).starts_with(b" ="));
        let is_header =
            ["Proc-Type: ", "DEK-Info: "].iter().any(|header| text.rest(start).starts_with(header.as_bytes()));
        if is_header {
            at = text.forward(start + 11, |byte| byte > b' ' && byte != b'\\');
        } else if end > start
            && (is_last
                || end - start >= 20
                    && looks_like_key(&text[start..end])
                    && (source == Source::NextLine || !is_elided(text, start..end)))
        {
            line.report(start..end, KIND, source);
            (at, source) = (end, Source::NextLine);
        } else {
            return at;
        }
    }
}

/// Hides the body of a key that stands in the line of its `END` marker, from `from` up to the marker's dashes at `end`.
pub(super) fn before_end_marker(line: &mut Line, from: usize, mut end: usize) {
    let text = line.text;
    let mut runs = Vec::new();
    loop {
        end = text.backward(end, |byte| byte == b' ');
        let run = PADDED.start(text, end).max(from).min(end)..end;
        let is_last_line = runs.is_empty() && !run.is_empty();
        if !(is_last_line || run.len() >= 12 && looks_like_key(&text[run.clone()])) {
            break;
        }
        end = run.start;
        runs.push(run);
    }
    if runs.iter().any(|run| KEY_WIDTHS.contains(&run.len())) {
        for (index, run) in runs.into_iter().rev().enumerate() {
            line.report(run, KIND, Source::of_line(index));
        }
    }
}

/// Manuals show the first few characters, which all keys share.
fn is_elided(text: &[u8], run: Range<usize>) -> bool {
    run.len() < 60 && is_ellipsis(text.rest(run.end))
        || shape::is_masked(&text[run.clone()]) && !text[run].holds("AAAA")
}

fn is_ellipsis(rest: &[u8]) -> bool {
    rest.starts_with(b"..") || rest.starts_with("…".as_bytes())
}

/// A digest of a line's prefix that is the same whatever the time or line number.
fn prefix_shape(prefix: &[u8]) -> u32 {
    let kept = prefix.up_to(gutter::LONGEST).iter().filter(|byte| !byte.is_ascii_digit() && **byte != b' ');
    kept.fold(0, |digest: u32, &byte| digest.wrapping_mul(31).wrapping_add(byte.into()))
}
