//! Starts from a value, and seeks its name in the words around it or in the lines above.

use std::ops::Range;

use super::mark::Form;
use super::reader::{Label, Line, Reader};
use super::{below, site, value};
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::knowledge::name::Name;
use crate::placeholder;
use crate::text::{ALPHANUMERIC, BLANK, NAME, QUOTE, Text, base64, quote};

/// A name is sought this far from a value, and in this many words.
const REACH: usize = 80;
const MOST_WORDS: usize = 5;
/// What an error quotes is at most this many lines below the name, and this far into its line.
const MOST_LINES: usize = 2;
const LONGEST_LINE: usize = 400;
/// The source of a notebook's cell ends at most this many lines below its output.
const MOST_CELL_LINES: usize = 24;

/// The names in `span`, from last to first. It stops at a placeholder, whose words must not count as names.
fn names_backward(text: &[u8], span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = span.len();
    let part = &text[span.clone()];
    std::iter::from_fn(move || {
        let end = part.backward(start, |byte| !ALPHANUMERIC.has(byte));
        start = NAME.start(part, end);
        (start < end).then_some(span.start + start..span.start + end)
    })
    .take_while(|name| !(text.at(name.end) == b'>' && placeholder::touches(text, name)))
}

fn label(text: &[u8], span: Range<usize>) -> Option<Label<'_>> {
    site::classify(text, span).map(|(name, span)| Label { name, text: &text[span] })
}

/// The last name in `line` that is clearly a credential's.
fn name_in(line: Line<'_>) -> Option<Label<'_>> {
    let names = names_backward(line.text, line.start..line.end().min(line.start + LONGEST_LINE));
    names.filter_map(|span| label(line.text, span)).find(|label| label.name.sense <= Sense::Token)
}

/// Offers each string from `at` on, if the lines above have a credential's name. A failed assertion, a validator and a
/// query's log all print the name first and the value below.
pub(super) fn quotation<'a>(reader: &mut Reader<'a>, line: Line<'a>, mut at: usize) {
    let Some(label) = reader.above(line.start, LONGEST_LINE).take(MOST_LINES).find_map(name_in) else { return };
    let text = line.text.up_to(at + LONGEST_LINE);
    while let Some(string) =
        quote::read(line.text, text.forward(at, |byte| !QUOTE.has(byte))).filter(|_| at < text.len())
    {
        value::offer(reader, label, string.inside, Form::Distant);
        at = string.end;
    }
}

/// Offers `run`, if it is all that a notebook's cell put out and the cell's last line names a credential.
/// A notebook stores a cell's output in front of its source.
pub(super) fn cell_output(reader: &mut Reader, run: &Range<usize>) {
    const OPENINGS: [&[u8]; 2] = [b"\"text/plain\": [", b"\"text\": ["];
    let text = reader.text;
    let before = &text[run.start.saturating_sub(REACH)..run.start];
    let opening = &before[..before.backward(before.len(), |byte| byte <= b' ' || QUOTE.has(byte))];
    if !OPENINGS.iter().any(|known| opening.ends_with(known)) {
        return;
    }
    let (mut line, mut is_in_source) = (reader.enter(run.start), false);
    for _ in 0..MOST_CELL_LINES {
        let Some(next) = reader.below_holding_back(line, run.start) else { return };
        if is_in_source && next.bytes().trim_ascii() == b"]" {
            let end = base64::padding_end(text, run.end);
            return name_in(line).into_iter().for_each(|label| _ = reader.offer(label, run.start..end, Form::Distant));
        }
        is_in_source |= next.bytes().ends_with(b"\"source\": [");
        line = next;
    }
}

/// Offers a long random word that has no operator in front, if a vendor or a credential is spoken of next to it.
pub(super) fn name_of_run(reader: &mut Reader, run: &Range<usize>) {
    let text = reader.text;
    let end = base64::padding_end(text, run.end);
    let span = run.start..text.backward(end, |byte| byte == b'.').max(run.start);
    let is_edge = |byte: u8| byte <= b' ' || QUOTE.has(byte) || b"(),".has(byte);
    if !is_edge(text.before(run.start)) || !is_edge(text.at(end)) {
        return;
    }
    let line = reader.enter(run.start);
    let is_alone = run.start <= line.start + REACH && !ALPHANUMERIC.has_any(&line.text[line.start..run.start]);
    let found = if is_alone && end + 1 >= line.end() {
        let is_filler = |above: &Line| above.content() == above.end() || below::is_fence(above.bytes().trim_ascii());
        let above = reader.above(line.start, LONGEST_LINE).take(MOST_LINES + 1).find(|above| !is_filler(above));
        // A heading or a sentence, and not a line of settings that has a value of its own.
        above
            .filter(|above| !above.bytes().contains(&b'=') && !above.bytes().holds(": "))
            .and_then(|above| name_before(above, above.end(), 1))
    } else {
        name_before(line, run.start, MOST_WORDS).or_else(|| name_after(line, end))
    };
    if let Some(label) = found {
        let form = if label.name.sense == Sense::Generic { Form::Adjacent } else { Form::Distant };
        reader.offer(label, span, form);
    }
}

/// The nearest name among the `most` words in front of `at`, unless a word between says that the value is something else.
fn name_before(line: Line<'_>, at: usize, most: usize) -> Option<Label<'_>> {
    let text = line.text;
    let floor = (at - line.before(at, REACH).len()).max(line.content()).min(at);
    let words = names_backward(text, floor..at).take(most);
    let mut words = words.take_while(|word| !site::last_word(&text[word.clone()]).is_any(&[Role::About, Role::Digest]));
    // Words such as "session" and "auth" are too common in a sentence to say anything of its other words.
    let is_specific = |name: Name| {
        name.sense <= Sense::Token && name.kind != "credential" || matches!(name.kind, "api-key" | "secret-key")
    };
    words.find_map(|word| label(text, word)).filter(|label| is_specific(label.name))
}

/// The name in "… is the API key" or "… as your password".
fn name_after(line: Line<'_>, from: usize) -> Option<Label<'_>> {
    let text = line.text.up_to(from + REACH);
    let mut end = from + usize::from(QUOTE.has(text.at(from)));
    let mut words = std::iter::from_fn(|| {
        let start = BLANK.end(text, end);
        let word = (start > end).then(|| start..ALPHANUMERIC.end(text, start))?;
        end = word.end;
        Some(word)
    });
    words.next().filter(|word| lexicon::is(&text[word.clone()], Role::Copula))?;
    words.take(MOST_WORDS).filter_map(|word| label(text, word)).find(|label| label.name.sense <= Sense::Token)
}
