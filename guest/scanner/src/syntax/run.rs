//! A long run of token characters: a vendor's token, a hash of a password, encoded text, or the value of a generic name.

use std::ops::Range;

use super::mark::{Secret, Source};
use super::reader::{Cursor, LOOK_BEHIND_BYTES, Reader};
use super::site::{self, Site};
use super::{address, block, escaped, named, nearby, shape};
use crate::filter::LONG_RUN;
use crate::knowledge::formats;
use crate::text::base64::{self, Content};
use crate::text::vector::Run;
use crate::text::{BASE64_URL, Class, QUOTE, Text, vector};

/// Names and paths have fewer [oddities](vector::Classes::oddities) than this.
const FEWEST_ODDITIES: u32 = 3;
/// Random text has an oddity at least once in this many bytes.
const RANDOM_SPACING: usize = 6;
/// Text with less than one oddity in this many bytes is mostly words.
const NAME_SPACING: usize = 10;

/// Reads the run at `start`. Returns the offset up to which the filter can skip, or 0.
#[inline]
pub(super) fn read(reader: &mut Reader, start: usize) -> usize {
    let text = reader.text;
    if let Some(length) = formats::integrity(&text[start..]) {
        return start + length;
    }
    let run = vector::run(text, start);
    // What is left of `\n` or `%3D`.
    let escape = match text.before(start) {
        b'\\' => 1,
        b'%' => 2,
        _ => 0,
    };
    if run.oddities < FEWEST_ODDITIES && !formats::has_prefix(&text[start + escape..run.end]) {
        return 0;
    }
    read_suspicious(reader, start, run)
}

#[inline(never)]
fn read_suspicious(reader: &mut Reader, start: usize, Run { end, oddities, is_base64, is_hex }: Run) -> usize {
    let (text, run) = (reader.text, start..end);
    if text[..run.start].ends_with(b";base64,") && base64::content(&text[run.start..]) != Content::Text {
        return run.end;
    }
    let ends_line =
        || run.end + 10 >= text.len() || text[run.end..run.end + 10].iter().any(|&byte| matches!(byte, b'\n' | b'\r'));
    if !is_hex && run.len() >= 2 * LONG_RUN && ends_line() {
        let line = reader.enter(run.start);
        if let Some(end) = block::read(reader, line) {
            return end;
        }
    }
    let is_dense = oddities as usize * RANDOM_SPACING >= run.len();
    let is_escaped = |byte: u8| matches!(byte, b'\\' | b'%' | b'&' | b';' | b'#');
    let after = text[run.end..].iter().take(2).take_while(|byte| !b"\r\n\0".has(**byte));
    let is_by_escape = is_escaped(text.before(run.start)) || after.copied().any(is_escaped);
    let (name, has_operator) = site::name_in_front(text, encoded_start(text, run.start));
    let is_plain_hex = || {
        !b"$*:".has(text.before(run.start))
            && !formats::has_prefix(&text[run.start..])
            && !shape::is_hex_of_text(&text[run.clone()])
    };
    // A log has ids in every line, so they are turned away before their name is looked up.
    if is_hex && has_operator && !is_by_escape && names_id(&text[name.clone()]) && is_plain_hex() {
        return run.end;
    }
    if !has_operator && QUOTE.has(text.before(run.start)) && is_dense {
        nearby::cell_output(reader, &run);
    }
    // A path or a long name is no value of a generic name, and a stronger name has found its value already.
    if oddities as usize * NAME_SPACING >= run.len()
        && text.before(run.start) != b'\\'
        && !reader.is_done(Cursor::Names, name.start)
        && !reader.skips_name(name.start)
        && let Some((name, span)) = site::classify(text, name.clone()).or_else(|| {
            site::classify(
                text,
                site::callee_in_front(text, run.start).filter(|callee| !reader.is_done(Cursor::Names, callee.start))?,
            )
        })
    {
        let line = reader.enter(run.start);
        if let Some(end) = escaped::around(reader, line, span.start) {
            return end;
        }
        reader.advance(Cursor::Names, span.end);
        named::read(reader, &Site::of(name, line, span));
    }
    if is_by_escape {
        let line = reader.enter(run.start);
        if let Some(end) = escaped::around(reader, line, run.start) {
            return end;
        }
    }
    let name = if has_operator { &text[name] } else { b"" };
    let marks = reader.marks.len();
    // Most digests and ids end here.
    if is_hex && name.len() > 2 && run.len() != shape::HEX_KEY_DIGITS && is_plain_hex() {
        return run.end;
    }
    let is_one_token = formats::find(text, &run, is_base64, |token, kind| {
        let name = if token.start <= run.start { name } else { b"" };
        reader.hide(token, Secret::new(kind, kind, Source::Format).named(name));
    });
    // Skip the token, since a credential's name inside it is there by chance.
    if is_one_token {
        return run.end;
    }
    wrapped(reader, &run);
    if reader.marks.len() == marks {
        shape::read(reader, &run, name, is_base64);
    }
    if reader.marks.len() == marks {
        // It may end a sentence.
        let is_one_word = || is_base64 || BASE64_URL.end(text, run.start) + 1 >= run.end;
        if text[run.clone()].starts_with(b"//") && text.before(run.start) == b':' && oddities >= 2 * FEWEST_ODDITIES {
            address::key_in_path(reader, run.start + "//".len()..run.end);
        } else if !has_operator && is_dense && is_one_word() {
            nearby::name_of_run(reader, &run);
        }
    }
    // Skip long random base64 for the same reason.
    if is_base64 && run.len() >= 2 * LONG_RUN && is_dense { run.end } else { 0 }
}

fn names_id(name: &[u8]) -> bool {
    matches!(name, [.., b'_' | b'-' | b'.', b'i', b'd'] | [.., b'a'..=b'z', b'I', b'd'] | b"id")
}

/// Where the value starts, if the run at `start` is only the part of it after a percent-encoded character.
fn encoded_start(text: &[u8], start: usize) -> usize {
    static ENCODED: Class = Class::alphanumeric_and("%-._~");
    let floor = start.saturating_sub(2 * shape::SHORTEST_PREFIXED);
    if text.before(start) == b'%' { floor + ENCODED.start(&text[floor..], start - floor) } else { start }
}

/// A terminal breaks a long line anywhere. Hides a token that ends one line and goes on in the next, if `run` is a part.
fn wrapped(reader: &mut Reader, run: &Range<usize>) {
    let text = reader.text;
    let is_first = matches!(text.at(run.end), b'\n' | b'\r') && formats::has_prefix(&text[run.clone()]);
    let line_break = if is_first { run.end } else { text.backward(run.start, |byte| matches!(byte, b'\n' | b'\r')) };
    let first = BASE64_URL.start(text.up_to(line_break), line_break)..line_break;
    if line_break == run.start
        || first.len() > LOOK_BEHIND_BYTES / 16
        || !formats::has_prefix(&text[first.clone()])
        || formats::kind_of(&text[first.clone()]).is_some()
    {
        return;
    }
    let line = reader.enter(run.start);
    let Some(next) = (if is_first { reader.below_holding_back(line, first.start) } else { Some(line) }) else { return };
    let rest = next.start..BASE64_URL.end(next.text, next.start);
    if let Some(kind) =
        formats::kind_of(&[&text[first.clone()], &text[rest.clone()]].concat()).filter(|_| next.start <= line_break + 2)
    {
        reader.hide(first, Secret::new(kind, kind, Source::Format));
        reader.hide(rest, Secret { continues: true, ..Secret::new(kind, kind, Source::Format) });
    }
}
