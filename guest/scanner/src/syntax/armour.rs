//! Private keys in ASCII armour (PEM, OpenSSH, OpenPGP), where the `BEGIN` or the `END` marker may be missing.

use std::ops::Range;

use super::block::{self, PADDED};
use super::reader::{Cursor, Line, Reader};
use crate::knowledge::lexicon::{self, Role};
use crate::placeholder;
use crate::text::looks::{Looks, is_ellipsis, is_masked};
use crate::text::{Text, gutter, words};

const RULE: &str = "key-armour";
/// This many lines may come before the body, as headers, and this many may interrupt it.
const MOST_HEADER_LINES: usize = 6;
const MOST_OTHER_LINES: usize = 2;
/// Base64 of this length is key material wherever it stands in the armour.
const LONG: usize = 20;
const BASE64_GROUP: usize = 4;

/// If the word at `word` is in the marker of a private key, hides the key. Returns whether it is in any marker.
pub(super) fn read<'a>(reader: &mut Reader<'a>, line: Line<'a>, word: usize) -> bool {
    let text = line.text;
    let is_in_label = |byte: u8| byte.is_ascii_alphanumeric() || byte == b' ';
    let label = word - line.before(word, 48).iter().rev().take_while(|&&byte| is_in_label(byte)).count()
        ..text.up_to(word + 32).forward(word, is_in_label);
    if !text[..label.start].ends_with(b"--") || !text[label.end..].starts_with(b"--") {
        return false;
    }
    let is_private = words(&text[label.clone()])
        .map(lexicon::entry)
        .any(|entry| entry.is(Role::Private) || entry.name().is_some_and(|row| row.kind == "secret"));
    let dashes = text.backward(label.start, |byte| byte == b'-').max(line.start);
    match words(&text[label.clone()]).next().unwrap_or_default() {
        _ if !is_private || reader.is_done(Cursor::Keys, label.start) => {}
        b"BEGIN" => {
            after_beginning(reader, line, &text[line.start..dashes], text.forward(label.end, |byte| byte == b'-'))
        }
        b"END" => before_end(reader, line, dashes),
        _ => return false,
    }
    true
}

/// The stretches of base64 in `span`.
fn runs(text: &[u8], span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (text, mut end) = (&text[..span.end], span.start);
    std::iter::from_fn(move || {
        let start = text.forward(end, |byte| !PADDED.has(byte));
        end = PADDED.end(text, start);
        (start < end).then_some(start..end)
    })
}

/// Manuals show the first few characters, which all keys share.
fn is_material(text: &[u8], run: &Range<usize>, is_first: bool) -> bool {
    let is_elided = is_first && run.len() < 60 && is_ellipsis(text.rest(run.end));
    block::is_keylike(&text[run.clone()])
        && !is_elided
        && (!is_masked(&text[run.clone()]) || text[run.clone()].holds("AAAA"))
}

/// Whether `text` is nothing but the gutter that stood in front of the `BEGIN` marker, whatever wrote that.
fn repeats_gutter(text: &[u8], first_gutter: &[u8]) -> bool {
    // A line's number may have grown, but by less than a group of base64.
    text.len().abs_diff(first_gutter.len()) < BASE64_GROUP
        && text.len() <= gutter::LONGEST
        && gutter::are_alike(text, first_gutter)
}

/// `first_gutter` is what stands in front of the `BEGIN` marker, and `from` is where the marker ends.
fn after_beginning<'a>(reader: &mut Reader<'a>, first: Line<'a>, first_gutter: &[u8], mut from: usize) {
    let (mut line, mut body, mut other_lines) = (first, Vec::<Range<usize>>::new(), 0);
    let mut has_body = false;
    let is_diff = first.before(from, 80).holds("+--");
    loop {
        let text = line.text;
        let is_marker = |&at: &usize| {
            text[at..].starts_with(b"--")
                && [&b"END "[..], b"BEGIN "].iter().any(|word| {
                    text[at..].up_to(12).rest(text[at..].up_to(6).forward(0, |byte| b"- ".has(byte))).starts_with(word)
                })
        };
        let marker = memchr::memchr_iter(b'-', &text[from..]).map(|at| from + at).find(is_marker);
        let (end, count) = (marker.unwrap_or(text.len()), body.len());
        let is_hidden_already = text[from..end].holds(placeholder::OPENING);
        let (last, mut previous_end) = (block::last_run(Line { text: &text[..end], ..line }), from);
        // A line's number is base64 too, and must not pass for the key's last few characters.
        let is_all_gutter = line.start > first.start && repeats_gutter(&text[from..end], first_gutter);
        let content = line.content();
        let is_gutter =
            |run: &Range<usize>| is_all_gutter || run.end <= content && !block::is_keylike(&text[run.clone()]);
        for mut run in runs(text, from..end).filter(|run| !is_gutter(run) && !placeholder::touches(text, run)) {
            run.start += usize::from(
                is_diff && text[run.start] == b'+' && text.before(run.start) != b' ' && line.start > first.start,
            );
            let goes_on = has_body || body.len() > count;
            let is_alone = if line.start == first.start {
                run.start == previous_end + 1
            } else {
                is_like_gutter(line, run.start, first, body.last(), reader.text)
            };
            let is_whole = run.len() >= LONG && (line.start == first.start || is_alone || run.len() >= 2 * LONG);
            let is_rest = goes_on
                && is_alone
                && (run.end == last.end || text.before(run.end) == b'=' || is_ellipsis(text.rest(run.end)));
            let is_short_last = is_rest
                && !run.is_empty()
                && (marker.is_some() || other_lines == 0 && is_before_end(reader, line, run.start));
            if (is_whole || is_rest) && is_material(text, &run, !goes_on) || is_short_last {
                previous_end = run.end;
                body.push(run);
            } else if line.start == first.start && run.start > previous_end + 80 {
                break;
            }
        }
        has_body |= body.len() > count || is_hidden_already;
        other_lines = if body.len() > count || is_hidden_already { 0 } else { other_lines + 1 };
        if marker.is_some() || other_lines > if has_body { MOST_OTHER_LINES } else { MOST_HEADER_LINES } {
            let is_end = marker.filter(|&at| text[at..].up_to(12).holds("END "));
            reader.advance(Cursor::Keys, is_end.map_or(0, |at| at + 12));
            break;
        }
        let Some(next) = reader.below(line) else { break };
        (line, from) = (next, next.start);
    }
    reader.advance(Cursor::Keys, body.last().map_or(0, |run| run.end));
    reader.hide_key(body, RULE);
}

/// Whether only a gutter stands in front of `start`, or what stood in front of the key's previous line.
fn is_like_gutter(line: Line, start: usize, first: Line, previous: Option<&Range<usize>>, text: &[u8]) -> bool {
    let earlier = previous
        .filter(|run| run.start > first.end())
        .map(|run| &text[crate::text::line_start(text, run.start)..run.start]);
    start <= line.content() + 1
        || earlier.is_some_and(|earlier| gutter::are_alike(earlier, &line.text[line.start..start]))
}

/// Whether the `END` marker, or the checksum in front of it, follows. Until that is known, `start` is held back.
fn is_before_end(reader: &mut Reader, line: Line, start: usize) -> bool {
    !block::is_keylike(&line.text[start..PADDED.end(line.text, start)])
        && reader
            .below_holding_back(line, start)
            .is_some_and(|next| next.bytes().holds("-END ") || next.text.at(block::last_run(next).start) == b'=')
}

fn before_end(reader: &mut Reader, line: Line, dashes: usize) {
    let text = line.text;
    let floor = line.content().max(reader.progress[Cursor::Keys as usize]).min(dashes);
    let (mut body, mut end) = (Vec::new(), dashes);
    loop {
        end = text.backward(end, |byte| byte == b' ').max(floor);
        let run = PADDED.start(text, end).max(floor)..end;
        if run.len() < 2 || !(body.is_empty() || block::is_keylike(&text[run.clone()])) {
            break;
        }
        end = run.start;
        body.insert(0, run);
    }
    if !body.iter().any(|run| run.len() >= 8 && Looks::of(&text[run.clone()]).is_random_mixed_case()) {
        body = block::fragments_above(reader, line.start);
    }
    reader.advance(Cursor::Keys, dashes);
    reader.hide_key(body, RULE);
}
