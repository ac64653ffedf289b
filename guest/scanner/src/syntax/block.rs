//! Lines of base64, with nothing but their shape, their content and the lines around them to say what they are.

use std::ops::Range;

use super::mark::MarkKind;
use super::reader::{LOOK_BEHIND_BYTES, Line, Reader};
use crate::knowledge::lexicon::{self, Role};
use crate::text::base64::{self, Content};
use crate::text::looks::Looks;
use crate::text::{BASE64, Class, Text, gutter, vector, words};

/// The widths at which base64 is wrapped: 60 by Ruby, 64 to 72 in keys, and 76 in mail and by the `base64` command.
const WIDTHS: [usize; 5] = [60, 64, 70, 72, 76];
/// PEM and OpenPGP wrap at 64 characters and OpenSSH at 70.
const KEY_WIDTHS: [usize; 2] = [64, 70];
/// A block without armour that is longer than this is no key.
const LONGEST_KEY: usize = 16 << 10;
/// A block's label is at most this many lines above it, since armour may have headers.
const MOST_LABEL_LINES: usize = 4;

pub(super) static PADDED: Class = Class::alphanumeric_and("+/=");

/// Where a line ends, without the quotes, `\n` and `+` that source code puts after a piece of a string.
fn bare_end(line: Line) -> usize {
    let mut end = line.end();
    loop {
        end -= match &line.text[line.start..end] {
            [.., b'\\', b'n' | b'r'] => 2,
            [.., b' ' | b'"' | b'\'', b'+']
            | [.., b' ' | b'\t' | b'"' | b'\'' | b'`' | b',' | b';' | b'\\' | b'$' | b'|' | b')'] => 1,
            [.., 0xe2, 0x94, 0x82] => 3,
            _ => return end,
        };
    }
}

/// The base64 that ends `line`, without a diff's plus sign in front of a full line.
pub(super) fn last_run(line: Line) -> Range<usize> {
    let end = bare_end(line);
    let start = PADDED.start(line.text, end);
    start + usize::from(line.text.at(start) == b'+' && WIDTHS.contains(&(end - start).saturating_sub(1)))..end
}

/// Whether base64 after `before` is the tail of a longer token, as after `sk_` or `sha-`.
fn ends_in_prefix(before: &[u8]) -> bool {
    matches!(before, [.., b'_' | b'.'] | [.., b'a'..=b'z', b'-'])
}

/// Whether base64 could be key material, and is not words.
pub(super) fn is_keylike(run: &[u8]) -> bool {
    let looks = Looks::of(run);
    let padding = run.backward(run.len(), |byte| byte == b'=');
    let is_padded = padding < run.len() && run.len().is_multiple_of(4);
    !run[1.min(padding)..padding].contains(&b'=')
        && (is_padded || looks.has_both_cases() && !looks.is_wordy() || run.holds("AAAA"))
}

/// The base64 of a line that holds nothing else, and that could be a part of a key.
pub(super) fn fragment(line: Line) -> Option<Range<usize>> {
    if line.bytes().len() > gutter::LONGEST + WIDTHS[4] {
        return None;
    }
    let run = last_run(line);
    let is_alone = || line.content() + usize::from(b"\"'".has(line.text.before(run.start))) >= run.start;
    let is_full = KEY_WIDTHS.contains(&run.len()) && !ends_in_prefix(&line.text[..run.start]);
    ((2..=WIDTHS[4]).contains(&run.len()) && is_keylike(&line.text[run.clone()]) && (is_full || is_alone()))
        .then_some(run)
}

/// Where the lines start that end in front of `start` and could be parts of a key.
pub(super) fn fragments_above(reader: &Reader, start: usize) -> Vec<Range<usize>> {
    let mut runs: Vec<_> = reader.above(start, LOOK_BEHIND_BYTES / 8).map_while(fragment).collect();
    runs.reverse();
    runs
}

/// The base64 of `line`, if it is as wide as `first` of `first_line` and has the same gutter.
fn full_run(line: Line, first_line: Line, first: &Range<usize>) -> Option<Range<usize>> {
    let end = bare_end(line);
    let start = end.checked_sub(first.len()).filter(|&start| start >= line.start)?;
    let is_alike = || gutter::are_alike(&line.text[line.start..start], &first_line.text[first_line.start..first.start]);
    (vector::is_base64(&line.text[start..end])
        && (start == line.start && first.start == first_line.start || is_alike()))
    .then_some(start..end)
}

/// Whether a line says that the block next to it is private, or that it is public.
fn label(line: Line) -> Option<bool> {
    let text = &line.text[line.start.max(line.end().saturating_sub(80))..];
    words(text)
        .map(lexicon::entry)
        .filter(|entry| entry.is_any(&[Role::Private, Role::Public]))
        .map(|entry| entry.is(Role::Private))
        .last()
}

/// Reads the block that starts in `line`, if one does. Returns the offset up to which the filter can skip.
pub(super) fn read<'a>(reader: &mut Reader<'a>, line: Line<'a>) -> Option<usize> {
    let (text, first) = (reader.text, last_run(line));
    let mut above = reader.above(line.start, LOOK_BEHIND_BYTES / 2).peekable();
    if !WIDTHS.contains(&first.len()) || !BASE64.has_all(&text[first.clone()]) {
        let is_labelled = above
            .peek()
            .is_some_and(|&above| above.bytes().last().is_some_and(u8::is_ascii_digit) && label(above) == Some(true));
        reader.hide_key(is_labelled.then(|| fragment(line)).flatten(), "key-body");
        return None;
    }
    if ends_in_prefix(&text[..first.start])
        || !is_keylike(&text[first.clone()]) && base64::content(&text[first.clone()]) != Content::Text
    {
        return None;
    }
    let content = base64::content(&text[first.clone()]);
    let is_continuation = above.peek().is_some_and(|&above| full_run(above, line, &first).is_some());
    let head = above
        .peek()
        .copied()
        .and_then(fragment)
        .filter(|head| head.len() < first.len() && text.before(head.end) != b'=');
    let is_header = |line: &Line| line.bytes().holds(": ") || line.content() == line.end();
    let headers = reader.above(line.start, LOOK_BEHIND_BYTES / 2).take(MOST_LABEL_LINES).take_while(is_header).count();
    // A line of the block may have been cut or blanked out, but its armour still says what it is.
    let armour = || {
        reader.above(line.start, LOOK_BEHIND_BYTES / 2).take(MOST_LABEL_LINES).find(|line| line.bytes().holds("-----"))
    };
    let is_public =
        || armour().filter(|line| line.bytes().holds("BEGIN ")).and_then(label).filter(|is_private| !is_private);
    let is_private = above.take(headers + 1).find_map(label).or_else(is_public);
    let may_be_key = content == Content::PrivateKey
        || is_private == Some(true)
        || is_private.is_none() && KEY_WIDTHS.contains(&first.len()) && content == Content::Unknown;
    let is_data = content != Content::Text && (is_continuation || !may_be_key);

    let start = head.as_ref().map_or(first.start, |head| head.start);
    let (mut runs, mut last) = (vec![first.clone()], line);
    // Most data has no gutter, and is passed over without looking for its line ends.
    let is_next_row = |end: usize| {
        text.get(end..end + first.len() + 2)
            .is_some_and(|row| matches!(row, [b'\n', inner @ .., b'\n'] if vector::is_base64(inner)))
    };
    while is_data && first.start == line.start && is_next_row(last.end()) {
        last = Line { text: &text[..last.end() + 1 + first.len()], start: last.end() + 1 };
    }
    let after = loop {
        // A line that stands alone is no block, so the first one waits for the second.
        let is_settled = is_data && (is_continuation || last.start > line.start);
        let next = if is_settled { reader.next_available(last) } else { reader.below_holding_back(last, start) };
        match next.map(|next| (next, full_run(next, line, &first))) {
            Some((next, Some(run))) => {
                runs.extend((!is_data).then_some(run));
                last = next;
            }
            _ => break next,
        }
    };
    let is_one_line = last.start == line.start;
    if is_data {
        return (!is_one_line || is_continuation).then_some(last.end());
    }
    let tail = after.map(|after| (after, last_run(after))).filter(|(after, run)| {
        let gutter = &text[after.start..run.start + usize::from(text.before(first.start) == b'+' && !run.is_empty())];
        let is_whole =
            content == Content::Text && run.len().is_multiple_of(4) && Looks::of(&text[run.clone()]).has_upper;
        (1..=first.len() + 1).contains(&run.len())
            && gutter::are_alike(gutter, &text[line.start..first.start])
            && (is_whole || is_keylike(&text[run.clone()]))
    });
    let closing = match &tail {
        Some((line, _)) => reader.below_holding_back(*line, start),
        None => after,
    };
    let full = runs.iter().map(|run| &text[run.clone()]).collect::<Vec<_>>().concat();
    runs.extend(tail.map(|(_, run)| run.start + usize::from(text.before(first.start) == b'+')..run.end));
    if content == Content::Text {
        let lines = runs.iter().map(|run| run.start - first.start..run.end - first.start).collect();
        reader.mark(first.start..runs[runs.len() - 1].end, MarkKind::Base64(lines));
        return (!is_one_line).then_some(last.end());
    }
    let is_private = is_private.or_else(|| {
        closing.filter(|closing| closing.bytes().holds("END ") || closing.bytes().holds("</")).and_then(label)
    });
    let is_unlabelled_key = || {
        // One line has to stand alone, as it would in a key's file.
        let is_enough = runs.len() > 1
            || head.is_some()
            || !reader.options.is_nested
                && line.content() >= first.start
                && !line.before(first.start, 2).contains(&b'#');
        let is_varied = memchr::memchr2(b'+', b'/', &full).is_some() || full.holds("AAAA");
        is_enough && is_varied && full.len() <= LONGEST_KEY && !base64::is_recognisably_harmless(&base64::decode(&full))
    };
    if content == Content::PrivateKey || is_private.unwrap_or_else(is_unlabelled_key) {
        reader.hide_key(head.filter(|_| content != Content::PrivateKey).into_iter().chain(runs), "key-body");
    }
    (!is_one_line).then_some(last.end())
}
