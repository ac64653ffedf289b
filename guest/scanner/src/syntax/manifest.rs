//! Kubernetes Secrets, whose entries are secret whatever they are called.

use std::ops::Range;

use super::below;
use super::mark::Form;
use super::reader::{Cursor, LOOK_AHEAD_BYTES, Label, Line, Reader};
use super::site::{Site, name_in_front};
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::knowledge::name::Name;
use crate::text::{BLANK, NAME, QUOTE, Text, gutter, quote};

const ENTRY: Name = Name { is_all_caps: true, ..Name::of(Sense::Password, "secret", "kubernetes-secret") };

/// The key at `at`, and where its value starts.
fn entry(text: &[u8], at: usize) -> Option<(Range<usize>, usize)> {
    let quotes = usize::from(QUOTE.has(text.at(at)));
    let key = at + quotes..NAME.end(text, at + quotes);
    (!key.is_empty() && text.at(key.end + quotes) == b':').then(|| (key.clone(), BLANK.end(text, key.end + quotes + 1)))
}

fn opens_entries(text: &[u8], at: usize) -> Option<usize> {
    entry(text, at).filter(|(key, _)| lexicon::is(&text[key.clone()], Role::Entries)).map(|(_, value)| value)
}

/// If the name at `span` is the kind of a manifest, offers its entries and returns true.
pub(super) fn read<'a>(reader: &mut Reader<'a>, line: Line<'a>, span: &Range<usize>) -> bool {
    let text = line.text;
    if text[span.clone()] != *b"Secret" || text[name_in_front(text, span.start).0] != *b"kind" {
        return false;
    }
    if line.bytes().contains(&b'{') && line.bytes().contains(&b'}') {
        if reader.is_first(Cursor::Manifests, line) {
            for at in memchr::memmem::find_iter(line.bytes(), "ata\":") {
                let key = NAME.start(text, line.start + at);
                opens_entries(text, key.saturating_sub(1)).inspect(|&brace| in_braces(reader, line, brace));
            }
        }
        return true;
    }
    if let Some(first) = entries_above(reader, line.start) {
        entries_below(reader, first);
    }
    let mut current = line;
    while let Some(next) = reader.below(current) {
        let [own, theirs] = gutter::contents(line.bytes(), next.bytes());
        let at = next.start + theirs.start;
        let is_sibling = theirs.indent == own.indent;
        let is_next_manifest = is_sibling
            && (theirs.is_list_item || entry(next.text, at).is_some_and(|(key, _)| next.text[key] == *b"kind"));
        if at < next.end() && (theirs.indent < own.indent || next.bytes().ends_with(b"---") || is_next_manifest)
            || next.bytes().holds("kind: Secret")
        {
            break;
        }
        current = match opens_entries(next.text, at).filter(|_| is_sibling) {
            Some(brace) if next.text.at(brace) == b'{' && brace + 1 < next.end() => {
                in_braces(reader, next, brace);
                next
            }
            Some(_) => entries_below(reader, next),
            None if is_sibling && at < next.end() && entry(next.text, at).is_none() && !b"}]#".has(next.text[at]) => {
                break;
            }
            None => next,
        };
    }
    true
}

/// The line that opens entries, if only entries stand between it and the line at `start`.
pub(super) fn entries_above<'a>(reader: &Reader<'a>, start: usize) -> Option<Line<'a>> {
    for line in reader.above(start, LOOK_AHEAD_BYTES) {
        let (text, at) = (line.text, line.content());
        match entry(text, at) {
            Some((key, value)) if lexicon::is(&text[key.clone()], Role::Entries) && value + 1 >= text.len() => {
                return Some(line);
            }
            Some((key, value))
                if value < text.len() && !text[value..].contains(&b' ') && text[key.clone()] != *b"kind" => {}
            None if text.at(at) == b'}' => {}
            _ => break,
        }
    }
    None
}

/// Offers the entries under `opening`, and returns the last line of them.
fn entries_below<'a>(reader: &mut Reader<'a>, opening: Line<'a>) -> Line<'a> {
    let (mut line, mut level) = (opening, None);
    while let Some(next) = reader.below(line) {
        let [own, theirs] = gutter::contents(opening.bytes(), next.bytes());
        let at = next.start + theirs.start;
        if theirs.indent <= own.indent && at < next.end() {
            break;
        }
        if let Some((key, value)) =
            entry(next.text, at).filter(|_| *level.get_or_insert(theirs.indent) == theirs.indent)
        {
            let site = Site::new(Label { name: ENTRY, text: &next.text[key.clone()] }, next, key);
            if matches!(next.text.at(value), b'|' | b'>') {
                below::nested(reader, &site, Form::Data);
            } else {
                let end = next.text.forward(value, |byte| byte > b' ');
                reader.offer(
                    site.label,
                    quote::read(next.text, value).map_or(value..end, |string| string.inside),
                    Form::Data,
                );
            }
        }
        line = next;
    }
    line
}

fn in_braces(reader: &mut Reader, line: Line, brace: usize) {
    let (text, mut at) = (line.text, brace);
    while matches!(text.at(at), b'{' | b',')
        && let Some((key, value)) = entry(text, BLANK.end(text, at + 1))
        && let Some(string) = quote::read(text, value)
    {
        reader.offer(Label { name: ENTRY, text: &text[key] }, string.inside, Form::Data);
        at = string.end;
    }
}
