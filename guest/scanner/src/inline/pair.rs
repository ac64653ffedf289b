//! Markup, and records that give the name and the value in separate fields.

use std::ops::Range;

use crate::bytes::{BLANK, Class, NAME, QUOTE, Text, Words, words};
use crate::inline::literal;
use crate::inline::offer;
use crate::inline::site::Site;
use crate::judge::Setting;
use crate::judge::name::ABOUT;

/// How far from a name its value's field may be.
const RECORD_BYTES: usize = 200;

static PUNCTUATION: Class = Class::of("\"' \t:=>");

/// Whether a field with this label holds the name of a setting.
pub(crate) fn is_name_label(label: &[u8]) -> bool {
    static LABELS: Words<32> = Words::new("name key variable var param parameter property setting output env");
    words(label).last().is_some_and(|word| LABELS.has(word))
}

/// If a field such as `value: …` starts at `start`, returns its value and whether that is quoted or in markup.
pub(crate) fn value_field(text: &[u8], start: usize) -> Option<(Range<usize>, bool)> {
    static LABELS: Words<16> = Words::new("value val default string content plaintext");
    let end = NAME.end(text.up_to(start + 32), start);
    words(&text[start..end]).last().filter(|word| LABELS.has(word))?;
    let operator = BLANK.end(text, end + usize::from(QUOTE.has(text.at(end))));
    match text.rest(operator) {
        [b'>', ..] if text.before(start) == b'<' => Some((element_text(text, operator + 1), true)),
        [b'=', b'>', ..] => Some(literal::any(text, BLANK.end(text, operator + 2))),
        [b':' | b'=', ..] => Some(literal::any(text, BLANK.end(text, operator + 1))),
        _ => None,
    }
}

fn element_text(text: &[u8], start: usize) -> Range<usize> {
    let text = text.up_to(start + 4096);
    if text.rest(start).starts_with(b"<![CDATA[") {
        return start + 9
            ..text.rest(start).position_of("]]>").map_or(text.len(), |offset| start + offset).max(start + 9);
    }
    let end = memchr::memchr_iter(b'<', text.rest(start))
        .take(3)
        .map(|offset| start + offset)
        .find(|&at| text.at(at + 1) == b'/');
    text.trimmed(start..end.filter(|_| text.at(start) != b'<').unwrap_or(start))
}

/// `<password>value</password>` and `<password value="…"/>`
pub(super) fn element(site: &mut Site) {
    let text = site.line.text;
    let end = text.up_to(site.span.end + RECORD_BYTES).forward(site.span.end, |byte| byte != b'>' && byte != b'<');
    if text.at(end) != b'>' {
        return;
    }
    if end > site.span.end
        && let Some((value, _)) = value_field(text, site.span.end + 1)
    {
        site.has_read(value.end);
        site.offer(value, Setting::Quoted);
    } else if text.rest(end + 1).trim_ascii().is_empty() && text.before(end) != b'/' && site.starts_line() {
        site.followers.expect_value(site.line, site.name);
    } else {
        site.offer(element_text(text, end + 1), Setting::Quoted);
    }
}

/// Handles a name that is itself the value of a field such as `name:`. Returns whether it was one.
pub(super) fn labelled(site: &mut Site, closed: usize) -> bool {
    static PATH: Class = Class::alphanumeric_and("_-./");
    let text = site.line.text;
    if matches!(text.rest(closed).up_to(8).trim_ascii_start(), [b':' | b'=' | b'(', ..]) {
        return false;
    }
    let near = site.span.start.saturating_sub(RECORD_BYTES);
    let before = &text[near..site.span.start];
    let mut start = PATH.start(before, before.len());
    if QUOTE.has(text.at(site.span.end))
        && before.before(start) == b':'
        && before.before(start - 1).is_ascii_alphanumeric()
    {
        // A section of .NET settings: `"Smtp:Password"`.
        start = before.backward(start, |byte| PATH.has(byte) || byte == b':');
    }
    let label_end = PUNCTUATION.start(before, start);
    let label = &before[NAME.start(before, label_end)..label_end];
    let is_field = before[label_end..start].iter().any(|byte| !BLANK.has(*byte));
    if !is_field || !(is_name_label(label) || site.written() == b"SecureString") {
        return false;
    }
    if before.holds("form-data") {
        site.followers.expect_value(site.line, site.name);
        return true;
    }
    let mut at = closed;
    while at < text.len().min(closed + RECORD_BYTES) {
        let end = NAME.end(text.up_to(at + RECORD_BYTES), at);
        if end > at
            && let Some((value, is_quoted)) = value_field(text, at)
        {
            site.offer(value, if is_quoted { Setting::Quoted } else { Setting::Bare });
            return true;
        } else if text[at] == b'>' && QUOTE.has(text.before(at)) && !matches!(text.at(at + 1), b'<' | 0) {
            site.offer(element_text(text, at + 1), Setting::Quoted);
            return true;
        } else if text[at] == b'}' || text.rest(at).starts_with(b"/>") {
            value_before(site, near..near + label_end);
            return true;
        } else if end > at && text.before(at) != b'/' && is_name_label(&text[at..end]) {
            return true;
        }
        at = end.max(at + 1);
    }
    if at >= text.len() {
        site.followers.expect_field(site.line, site.name);
    }
    true
}

/// `{"value": "…", "name": "DB_PASSWORD"}`
fn value_before(site: &mut Site, range: Range<usize>) {
    let text = site.line.text;
    let record = &text[range.clone()];
    let opening = range.start + record.backward(record.len(), |byte| !matches!(byte, b'{' | b'<' | b'}' | b'>'));
    let mut starts = (opening..range.end).filter(|&at| NAME.has(text[at]) && !NAME.has(text.before(at)));
    if let Some((value, true)) = starts.find_map(|at| value_field(text, at)) {
        site.offer(value, Setting::Quoted);
    }
}

/// `"password": {"value": "…"}`, and `"tokens": {"host": "…"}`. The object opens at `brace`.
pub(super) fn members(site: &mut Site, brace: usize) {
    let text = site.line.text.up_to(brace + 4 * RECORD_BYTES);
    let holds_many = site.name.is_plural || site.written().ends_with(b"oauth");
    let mut at = brace;
    while let Some((label, after)) =
        literal::quoted(text, BLANK.end(text, at + 1)).filter(|(_, after)| text.at(*after) == b':')
    {
        let (value, is_quoted) = literal::any(text, BLANK.end(text, after + 1));
        at = value.end + usize::from(is_quoted);
        if value_field(text, label.start).is_some() {
            offer(site.line, value, site.name, Setting::Quoted);
        } else if holds_many && !words(&text[label]).any(|word| ABOUT.has(word)) {
            offer(site.line, value, site.name, Setting::Loose);
        }
        if text.at(at) != b',' {
            return;
        }
    }
}
