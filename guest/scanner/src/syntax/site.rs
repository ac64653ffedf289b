//! One occurrence of a credential's name, with what surrounds it in its line.

use std::ops::Range;

use super::reader::{Label, Line};
use crate::knowledge::lexicon::{self, Entry, Role, Sense};
use crate::knowledge::name::Name;
use crate::text::quote::Open;
use crate::text::vector::next_secret_hint;
use crate::text::{ALPHANUMERIC, BLANK, LONGEST_NAME, NAME, QUOTE, Text, line_end, name_before, words};

/// What a line has opened is worked out from this many bytes at most.
const LONGEST_PREFIX: usize = 160;

#[derive(Clone)]
pub(super) struct Site<'a> {
    pub label: Label<'a>,
    pub line: Line<'a>,
    /// The word that the value follows: the name itself, or in a record a field such as `value`.
    pub span: Range<usize>,
    pub open: Open,
    /// The last byte in front of it that is not blank.
    pub lead: u8,
}

impl<'a> Site<'a> {
    pub fn new(label: Label<'a>, line: Line<'a>, span: Range<usize>) -> Self {
        let prefix = line.before(span.start, LONGEST_PREFIX);
        Self {
            label,
            line,
            open: Open::after(prefix),
            lead: prefix.trim_ascii_end().last().copied().unwrap_or(0),
            span,
        }
    }

    /// The site of the name at `span`.
    pub fn of(name: Name, line: Line<'a>, span: Range<usize>) -> Self {
        // In a URL, on a command line or after a user's name, a plain `key` is more likely a credential.
        let is_parameter = matches!(line.text.before(span.start), b'?' | b'&') || line.text[span.start] == b'-';
        let mut site = Self::new(Label { name, text: &line.text[span.clone()] }, line, span);
        if name.sense == Sense::Generic && name.kind == "secret-key" && (is_parameter || site.follows_user()) {
            site.label.name.sense = Sense::Ambiguous;
        }
        site
    }

    /// Whether a user's name has just been given.
    pub fn follows_user(&self) -> bool {
        let before = &self.line.text[self.span.start.saturating_sub(48)..self.span.start];
        before.split(|&byte| !NAME.has(byte)).any(|word| lexicon::is(word, Role::User))
    }

    pub fn is_flag(&self) -> bool {
        let text = self.line.text;
        text.at(self.span.start) == b'-' && (text.at(self.span.start + 1) == b'-' || self.span.start > self.line.start)
    }

    pub fn is_quoted(&self) -> bool {
        QUOTE.has(self.line.text.at(self.span.end)) && self.line.text.at(self.span.end) == self.open.quote
    }

    /// The lexicon's entry for the word in front, with only blanks between.
    pub fn previous(&self) -> Entry {
        lexicon::entry(&self.line.text[name_before(self.line.text, self.span.start)])
    }
}

/// The lexicon's entry for the last word of a name.
pub(super) fn last_word(name: &[u8]) -> Entry {
    words(name).last().map(lexicon::entry).unwrap_or_default()
}

/// The name that a cue is part of. It extends over accented, Greek and Cyrillic letters, but not over scripts that have
/// no spaces between words.
#[inline]
pub(super) fn name_around(text: &[u8], cue: Range<usize>) -> Range<usize> {
    let floor = cue.start.saturating_sub(LONGEST_NAME);
    let mut start = floor + NAME.start(&text[floor..cue.start], cue.start - floor);
    let mut end = if text[cue.start].is_ascii() { cue.start } else { cue.end };
    if text[cue.start] >= 0xe3 && !b"_.".has(text.at(cue.end)) {
        return start..cue.end;
    }
    while start >= floor + 2 && matches!(text[start - 2..start], [0xc3..=0xd9, 0x80..=0xbf]) {
        start -= 2;
    }
    loop {
        end = NAME.end(text, end);
        match text.rest(end) {
            [0xc3..=0xd9, 0x80..=0xbf, ..] => end += 2,
            [0xe1, 0x80..=0xbf, 0x80..=0xbf, ..] => end += 3,
            // A PHP stack trace shows a constructor as a method: `PDO->__construct`.
            [b'>', b'_', b'_', b'c', ..] if text.before(end) == b'-' => end += 1,
            _ => return start..text.backward(end, |byte| matches!(byte, b'.' | b'-')),
        }
    }
}

/// Classifies the name at `span`. A label may have several words, as in "API key" and "Unseal Key 1".
#[inline(always)]
pub(super) fn classify(text: &[u8], mut span: Range<usize>) -> Option<(Name, Range<usize>)> {
    let lead = text.before(span.start);
    if matches!(lead, b'?' | b'&') && text.at(span.end) == b'=' && last_word(&text[span.clone()]).is(Role::Parameter) {
        return Some((Name::of(Sense::Ambiguous, "secret", "signed-address"), span));
    }
    for _ in 0..3 {
        if lead == b'<' || text.at(span.end) != b' ' {
            break;
        }
        let end = ALPHANUMERIC.end(text.up_to(span.end + 24), span.end + 1);
        if end <= span.end + 1 || NAME.has(text.at(end)) {
            break;
        }
        let (word, entry) = (&text[span.end + 1..end], lexicon::entry(&text[span.end + 1..end]));
        let ends_label = b":=\"'*<,|".has(text.at(end)) || text.at(BLANK.end(text, end)) == b':';
        let is_part =
            entry.is_any(&[Role::Neutral, Role::About, Role::Digest]) || word.len() <= 2 && word[0].is_ascii_digit();
        if !(entry.is_credential() || ends_label && is_part) {
            break;
        }
        span.end = end;
    }
    let is_after_word =
        span.start > 1 && matches!(text[span.start - 1], b' ' | b'/') && !BLANK.has(text[span.start - 2]);
    let is_one_word = || text[span.clone()].iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b' ');
    let previous = if is_after_word && is_one_word() { name_before(text, span.start - 1) } else { 0..0 };
    Some((Name::classify(&text[span.clone()], &text[previous])?, span))
}

/// A quick test of whether the name at `span` could have a value. It rejects most names in code and prose.
#[inline]
pub(super) fn may_have_value(text: &[u8], name: Name, span: &Range<usize>) -> bool {
    const NEAR: usize = 160;
    let (lead, next) = (text.before(span.start), text.at(span.end));
    if lead == b'/' && next == b'/' {
        return name.kind == "token";
    }
    // Under these names even a plain word can be a secret.
    if name.sense <= Sense::Secret || name.is_all_caps || name.argument.is_some() && name.kind == "password" {
        return true;
    }
    let end = line_end(text.up_to(span.end + NEAR), span.end);
    let rest = text[span.end..end].trim_ascii_end();
    // The value may be in the lines below: after an open operator or bracket, in a record, or under a header.
    let is_open = matches!(rest.last(), Some(b':' | b'|' | b'>' | b'-' | b'[' | b'=' | b'\\'))
        || rest.ends_with(b"(") && rest.len() < 8
        || rest.ends_with(b"{") && rest.len() < 6
        || super::bytes::may_follow(rest);
    let is_cell = |byte: u8| matches!(byte, b',' | b';' | b'|' | b'\t' | 0x80..);
    let is_header = is_cell(lead)
        || is_cell(next) && text.at(span.end + 1) != b' '
        || matches!(rest, [] | [b' ', b' ' | b'|' | 0x80.., ..])
        || matches!(next, b',' | b')') && !text[span.end..end].ends_with(b"{") && matches!(lead, b' ' | b'(');
    let is_item =
        QUOTE.has(next) && text.at(span.end + 1) != b':' || next == b'<' || lead == b'=' || text[span.start] == b'-';
    let is_compared = text[..span.start].ends_with(b"= ");
    let line = &text[..end];
    is_open || is_header || is_item || is_compared || next_secret_hint(line, span.end).is_some()
}

/// The name in front of the value at `start`, and whether an operator stands between them.
#[inline]
pub(super) fn name_in_front(text: &[u8], start: usize) -> (Range<usize>, bool) {
    let start = start - if text[..start].ends_with(b"(b\"") || text[..start].ends_with(b"(b'") { 2 } else { 0 };
    let floor = start.saturating_sub(24);
    let between = floor + text[floor..start].backward(start - floor, |byte| b" \t\"'`\\([]:=>,?*|".has(byte));
    let has_operator = text[between..start].iter().any(|byte| matches!(byte, b':' | b'='));
    (name_before(text, between), has_operator)
}

/// The callee of the call in which the string at `start` is a later argument.
pub(super) fn callee_in_front(text: &[u8], start: usize) -> Option<Range<usize>> {
    let floor = start.saturating_sub(64);
    let before = text[floor..start]
        .strip_suffix(b"\"")
        .or_else(|| text[floor..start].strip_suffix(b"'"))?
        .strip_suffix(b", ")?;
    let open = before.iter().rposition(|byte| b"()\n".has(*byte)).filter(|&at| before[at] == b'(')?;
    Some(name_before(text, floor + open))
}
