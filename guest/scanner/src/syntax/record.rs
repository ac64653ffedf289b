//! Records, in which one field holds the name and another the value: `name: DB_PASSWORD`, then `value: …`.

use std::ops::Range;

use super::assignment::{self, Outcome};
use super::mark::{Form, Mark};
use super::reader::{Cursor, LOOK_BEHIND_BYTES, Line, Reader};
use super::site::{Site, last_word};
use super::{below, markup, value};
use crate::knowledge::lexicon::{self, Role};
use crate::text::{BLANK, Class, NAME, QUOTE, Text, gutter, name_before, quote, words};

/// The value is at most this many lines below the name or above it, and this far into a line.
const MOST_LINES_BELOW: usize = 10;
const MOST_LINES_ABOVE: usize = 3;
const LONGEST: usize = 400;

/// The span of `name` in `name: DB_PASSWORD`, if the name at `site` is the value of such a field.
pub(super) fn naming_field(site: &Site) -> Option<Range<usize>> {
    static PATH: Class = Class::alphanumeric_and("_-./[");
    let text = site.line.text;
    let floor = site.line.start.max(site.span.start.saturating_sub(LONGEST / 4));
    static PHRASE: Class = Class::alphanumeric_and(" ");
    let start_of = |class: &Class| floor + class.start(&text[floor..], site.span.start - floor);
    // A quoted label may have several words.
    let phrase = Some(start_of(&PHRASE)).filter(|&start| site.is_quoted() && text.before(start) == site.open.quote);
    let start = phrase.unwrap_or_else(|| start_of(&PATH));
    let between = floor + text[floor..].backward(start - floor, |byte| b" \"'\\:=>".has(byte));
    let field = name_before(text, between);
    let is_paired = text[between..start].iter().any(|&byte| byte != b' ') || text[field.clone()].starts_with(b"--");
    (is_paired && last_word(&text[field.clone()]).is(Role::Naming)).then_some(field)
}

/// Where a record's value was hidden. Only one in the name's line ends the search, since a stream releases that line
/// before it has seen the later ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hidden {
    InLine,
    Below,
}

/// Offers the value of the record that the name at `site` names, in the field `naming`.
pub(super) fn read<'a>(reader: &mut Reader<'a>, site: &Site<'a>, naming: Range<usize>) -> Option<Hidden> {
    let text = site.line.text;
    let from = assignment::after_name(site);
    let opens = Some(BLANK.end(text, from)).filter(|&at| text.at(at) == b'{');
    let marks = reader.marks.len();
    let is_hidden = fields(reader, site, opens.map_or(from, |at| at + 1), &text[naming.clone()], opens.is_some());
    let is_in_line = reader.marks[marks..].iter().any(|mark| mark.is_secret() && mark.span.start < text.len());
    let hidden = is_hidden.then_some(if is_in_line { Hidden::InLine } else { Hidden::Below });
    if is_in_line || opens.is_some() {
        return hidden;
    }
    let prefix = site.line.before(naming.start, LONGEST);
    let start = naming.start - prefix.len() + prefix.backward(prefix.len(), |byte| !b"{}<(".has(byte));
    let earlier = Line { text: &text[..naming.start], ..site.line };
    if in_line(reader, site, earlier, start, b"", &mut 0) == Some(true) {
        return Some(Hidden::InLine);
    }
    let is_first_of_record = start > site.line.start || gutter::content(site.line.bytes()).is_list_item;
    if !is_first_of_record && let Some((line, at)) = unnamed_value_above(reader, site.line.start) {
        in_line(reader, site, line, at, b"", &mut 0);
    }
    // An attribute can name its element's text, and a header the part below it.
    match markup::tag_end(text, from) {
        Some(end) if text.before(start) == b'<' && text.before(end - 1) != b'/' && site.is_quoted() => {
            _ = markup::content(reader, site, end, Form::Bare)
        }
        None if !is_hidden && from == text.len() && site.is_quoted() && site.line.bytes().contains(&b';') => {
            below::following(reader, site, Form::Adjacent)
        }
        _ => {}
    }
    hidden
}

/// Offers each field from `from` on that holds a value, until the record ends. Returns whether one is hidden.
pub(super) fn fields<'a>(
    reader: &mut Reader<'a>,
    site: &Site<'a>,
    from: usize,
    naming: &[u8],
    is_parent: bool,
) -> bool {
    let (mut line, mut at, mut depth) = (site.line, from, 0);
    let marks = reader.marks.len();
    for _ in 0..MOST_LINES_BELOW {
        if in_line(reader, site, line, at, naming, &mut depth).is_some() || line.end() > at + LONGEST {
            break;
        }
        let Some(next) = reader.below(line) else { break };
        let [own, theirs] = gutter::contents(site.line.bytes(), next.bytes());
        let starts_next =
            theirs.indent == own.indent && theirs.is_list_item && !own.is_list_item && !next.bytes().holds(" = ");
        let is_blank = next.start + theirs.start == next.end();
        if !is_blank && (theirs.indent < own.indent + usize::from(is_parent) || starts_next) {
            break;
        }
        (line, at) = (next, next.content().min(next.start + theirs.start));
    }
    reader.marks[marks..].iter().any(Mark::is_secret)
}

/// Offers the value of each record of the list that starts at `at` and has one line, as cookies are in a HAR file.
pub(super) fn list<'a>(reader: &mut Reader<'a>, site: &Site<'a>, mut at: usize) {
    let text = site.line.text;
    while text.at(at) == b'{'
        && !reader.is_done(Cursor::Lists, at)
        && let Some(length) = memchr::memchr(b'}', text[at..].up_to(LOOK_BEHIND_BYTES))
    {
        in_line(reader, site, site.line, at + 1, b"", &mut 0);
        at = text.forward(at + length + 1, |byte| b", ".has(byte));
        reader.advance(Cursor::Lists, at);
    }
}

/// Reads the fields of one line. If the record ends in it, returns whether a value was hidden there.
fn in_line<'a>(
    reader: &mut Reader<'a>,
    site: &Site<'a>,
    line: Line<'a>,
    mut at: usize,
    naming: &[u8],
    depth: &mut usize,
) -> Option<bool> {
    let text = line.text.up_to(at + LONGEST);
    let mut is_hidden = false;
    while at < text.len() {
        let start = at + usize::from(QUOTE.has(text[at]));
        let word = start..NAME.end(text, start);
        let after = BLANK.end(text, word.end + start - at);
        let is_element = text.before(start) == b'<' && matches!(text.at(word.end), b'>' | b' ');
        if text[word.clone()].starts_with(b"--")
            && text.at(word.end) == b' '
            && last_word(&text[word.clone()]).is(Role::Holder)
        {
            is_hidden |=
                value::string_or_word(reader, &Site::new(site.label, line, word.clone()), after, Form::Data).is_hidden;
        }
        if !word.is_empty() && (matches!(text.at(after), b':' | b'=') || is_element) {
            let entry = last_word(&text[word.clone()]);
            if text[word.clone()].eq_ignore_ascii_case(naming) && *depth == 0 {
                return Some(is_hidden);
            }
            let is_host = naming.is_empty() && text[word.clone()].contains(&b'.') && entry.is(Role::Extension);
            // `password: {old: …, new: …}`, and `api_keys: {billing: …}`
            let is_variant = naming.is_empty()
                && *depth == 0
                && (entry.is(Role::Neutral) || site.label.name.is_plural && entry.is_unknown());
            let is_public = || words(&text[word.clone()]).any(|word| lexicon::is(word, Role::Public));
            if (entry.is_any(&[Role::Holder, Role::PossibleHolder]) || is_host || is_variant)
                && *depth <= 2
                && !is_public()
            {
                let surest = if entry.is(Role::Holder) { Form::Data } else { Form::Adjacent };
                is_hidden |= field(reader, &Site::new(site.label, line, word.clone()), is_element, surest);
            }
            at = after;
            continue;
        }
        at = match text[at] {
            b'{' | b'(' => {
                *depth += 1;
                at + 1
            }
            b'}' | b')' if *depth > 0 => {
                *depth -= 1;
                at + 1
            }
            b'}' | b')' | b';' => return Some(is_hidden),
            b'>' if text.before(at) == b'/' || QUOTE.has(text.before(at)) => return Some(is_hidden),
            byte if QUOTE.has(byte) => quote::read(text, at).map_or(at + 1, |string| string.end),
            _ => word.end.max(at + 1),
        };
    }
    is_hidden.then_some(true).filter(|_| naming.is_empty() && line.start == site.line.start)
}

fn field<'a>(reader: &mut Reader<'a>, site: &Site<'a>, is_element: bool, surest: Form) -> bool {
    if is_element {
        return markup::tag_end(site.line.text, site.span.end)
            .is_some_and(|end| markup::content(reader, site, end, surest));
    }
    let Some(operator) = assignment::operator(site, assignment::after_name(site)) else { return false };
    match assignment::right_side(reader, site, assignment::Operator { surest, ..operator }) {
        Outcome::Open(form) => below::nested(reader, site, form.max(surest)),
        outcome => outcome == Outcome::Hidden,
    }
}

/// A value that is the first field of a record, in the lines above the one at `start`, whose name has not come yet.
pub(super) fn unnamed_value_above<'a>(reader: &Reader<'a>, start: usize) -> Option<(Line<'a>, usize)> {
    let mut lines = reader.above(start, LOOK_BEHIND_BYTES / 2).peekable();
    for _ in 0..MOST_LINES_ABOVE {
        let line = lines.next()?;
        let content = gutter::content(line.bytes());
        let at = line.start + content.start;
        let word = at + usize::from(QUOTE.has(line.text.at(at)));
        let entry = last_word(&line.text[word..NAME.end(line.text, word)]);
        let is_first =
            content.is_list_item || lines.peek().is_some_and(|above| above.bytes().trim_ascii_end().ends_with(b"{"));
        if entry.is(Role::Holder) && is_first {
            return Some((line, at));
        }
        if is_first || entry.is(Role::Naming) || !line.bytes().iter().any(|byte| matches!(byte, b':' | b'=')) {
            break;
        }
    }
    None
}
