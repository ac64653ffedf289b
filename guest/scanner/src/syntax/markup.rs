//! Elements, and text that tags set apart from its label.

use super::mark::Form;
use super::reader::{Line, Reader};
use super::site::Site;
use super::value;
use crate::knowledge::lexicon::{self, Role};
use crate::text::{BLANK, NAME, Text, fields, quote, skip_blanks};

const LONGEST_TAG: usize = 300;
/// A label's value is at most this many tags or lines further on.
const MOST_STEPS: usize = 8;

/// The end of the tag that `at` is in.
pub(super) fn tag_end(text: &[u8], at: usize) -> Option<usize> {
    let end = at + memchr::memchr2(b'<', b'>', text.rest(at).up_to(LONGEST_TAG))?;
    (text[end] == b'>').then_some(end + 1)
}

/// Whether a tag starts at `at`. `<your password>` is none, as nothing in its line is closed.
pub(super) fn is_tag(text: &[u8], at: usize) -> bool {
    let name = at + 1 + usize::from(text.at(at + 1) == b'/');
    text.at(at) == b'<'
        && text.at(name).is_ascii_alphabetic()
        && matches!(text.at(NAME.end(text.up_to(name + 40), name)), b' ' | b'>' | b':' | b'/')
        && tag_end(text, name).is_some()
        && text.rest(at).up_to(2 * LONGEST_TAG).holds("</")
}

/// If the name is that of an element, offers its text. Returns whether that is hidden, or nothing if it is no tag.
pub(super) fn element<'a>(reader: &mut Reader<'a>, site: &Site<'a>) -> Option<bool> {
    let text = site.line.text;
    let mut start = site.span.start;
    if text.before(start) == b':' {
        start = NAME.start(text, start - 1).max(start.saturating_sub(16));
    }
    if text[..start].ends_with(b"</") {
        return Some(true);
    }
    let is_element = text.before(start) == b'<' && matches!(text.at(site.span.end), b'>' | b' ');
    let end = is_element.then(|| tag_end(text, site.span.end))??;
    let is_hidden =
        attribute(reader, site, end) || text.before(end - 1) != b'/' && content(reader, site, end, Form::Data);
    (is_hidden || text.at(site.span.end) == b'>').then_some(is_hidden)
}

/// Offers the attribute that holds the value of the element whose opening tag ends at `end`.
fn attribute(reader: &mut Reader, site: &Site, end: usize) -> bool {
    let tag = &site.line.text[..end];
    let mut names = fields(tag, site.span.end).map(|field| field.start..NAME.end(tag, field.start));
    let holder = names.find(|name| tag.at(name.end) == b'=' && lexicon::is(&tag[name.clone()], Role::Holder));
    holder.is_some_and(|name| {
        value::string_or_word(reader, &Site::new(site.label, site.line, name.clone()), name.end + 1, Form::Quoted)
            .is_hidden
    })
}

/// Offers the text of the element whose opening tag ends at `at`, in that line or alone in the next.
pub(super) fn content<'a>(reader: &mut Reader<'a>, site: &Site<'a>, at: usize, form: Form) -> bool {
    let (mut line, mut start) = (site.line, BLANK.end(site.line.text, at));
    let is_below = start == line.end();
    if is_below && let Some(next) = reader.below(line) {
        (line, start) = (next, next.content());
    }
    if line.text.at(start) == b'<' {
        let section = quote::read(line.text.up_to(start + 4 * LONGEST_TAG), start);
        return section.is_some_and(|section| value::offer(reader, site.label, section.inside, form));
    }
    match memchr::memchr(b'<', line.text.rest(start)).map(|length| start + length) {
        Some(end) if line.text.at(end + 1) == b'/' => {
            value::offer(reader, site.label, line.text.trimmed(start..end), form)
        }
        None if is_below => {
            value::offer(reader, site.label, line.text.trimmed(start..line.end()), form.max(Form::Adjacent))
        }
        _ => false,
    }
}

/// Offers the first text after the tags at `at`, which follow a label.
pub(super) fn next_text<'a>(reader: &mut Reader<'a>, site: &Site<'a>, mut at: usize) -> bool {
    let mut line: Line = site.line;
    for _ in 0..MOST_STEPS {
        at = skip_blanks(line.text, at);
        match line.text.rest(at) {
            [] => match reader.below(line) {
                Some(next) => (line, at) = (next, next.content()),
                None => break,
            },
            [b':', ..] => at += 1,
            rest if rest.starts_with(b"&nbsp;") => at += 6,
            [b'<', b'/' | b'a'..=b'z' | b'A'..=b'Z', ..] if let Some(end) = tag_end(line.text, at + 1) => at = end,
            // Text of a later line that no tag leads to is another matter.
            _ if line.start != site.line.start && !line.before(at, LONGEST_TAG).contains(&b'>') => break,
            _ => {
                let site = Site::new(site.label, line, at..at);
                let end = line.text.up_to(at + 4 * LONGEST_TAG).forward(at, |byte| byte > b' ' && byte != b'<');
                let is_cell = line.text.at(BLANK.end(line.text, end)) == b'<';
                let form = if is_cell && site.label.name.is_all_caps { Form::Bare } else { Form::Adjacent };
                return if is_cell {
                    value::offer(reader, site.label, at..end, form)
                } else {
                    value::string_or_word(reader, &site, at, form).is_hidden
                };
            }
        }
    }
    false
}
