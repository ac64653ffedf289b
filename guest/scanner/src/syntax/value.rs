//! Where a value ends, and which part of it is the credential.

use std::ops::Range;

use super::mark::Form;
use super::reader::{Label, Reader};
use super::site::Site;
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::knowledge::name::Name;
use crate::text::looks::{Looks, SYMBOL};
use crate::text::{ALPHANUMERIC, BLANK, Class, IDENTIFIER, NAME, QUOTE, Text, quote, wide_punctuation};

/// A value is read this far, and further only if that much is a secret. Otherwise many names in one long word would
/// take quadratic time.
const HORIZON: usize = 256;

static ENCODED: Class = Class::alphanumeric_and("-_./+=");

/// How a value was dealt with.
#[derive(Clone, Copy)]
pub(super) struct Read {
    pub end: usize,
    pub is_hidden: bool,
}

/// Offers the string at `at`, if one starts there.
pub(super) fn quoted(reader: &mut Reader, site: &Site, at: usize, form: Form) -> Option<Read> {
    let text = site.line.text;
    // This quote may end the string that holds the name, as in `"password=" + given`.
    if text.at(at) == site.open.quote
        && !site.is_quoted()
        && !ALPHANUMERIC.has(text.at(at + 1))
        && text.at(at + 1) != text.at(at)
        && text.at(at + 1) != b'\\'
    {
        return None;
    }
    let mut string = quote::read(text.up_to(at + HORIZON), at)
        .or_else(|| (text.at(at) == b'`').then(|| quote::read(text, at))?)?;
    if string.end >= at + HORIZON
        && reader.would_hide(site.label, &credential(text, site.label, string.inside.clone()).1, form)
    {
        string = quote::read(text, at)?;
        reader.skip_names_in(at..string.end);
    }
    // An error message cuts a long line, and the closing quote with it.
    if string.inside.end == string.end
        && let Some(shown) = text[string.inside.clone()].trim_ascii_end().strip_suffix(b"...")
    {
        string.inside.end = string.inside.start + shown.trim_ascii_end().len();
    }
    Some(Read { end: string.end, is_hidden: offer(reader, site.label, string.inside, form) })
}

/// Offers the unquoted word at `at`.
pub(super) fn unquoted(reader: &mut Reader, site: &Site, at: usize, form: Form) -> Read {
    let text = site.line.text;
    let mut span = word(site, text.up_to(at + HORIZON), at, form);
    if span.end + 2 >= at + HORIZON && reader.would_hide(site.label, &span, form) {
        span = word(site, text, at, form);
        reader.skip_names_in(at..span.end);
    }
    // In code, a comma or a bracket follows.
    let is_in_code = form <= Form::Bare
        && (site.open.quote == 0 || site.is_quoted())
        && !is_listed(site)
        && b",;)}".has(text.at(span.end))
        && !starts_pair(text, span.end + 1);
    Read { end: span.end, is_hidden: offer(reader, site.label, span, if is_in_code { Form::Adjacent } else { form }) }
}

/// Offers the string or the word at `at`.
pub(super) fn string_or_word(reader: &mut Reader, site: &Site, at: usize, form: Form) -> Read {
    quoted(reader, site, at, if form <= Form::Bare { form.min(Form::Quoted) } else { form })
        .unwrap_or_else(|| unquoted(reader, site, at, form))
}

/// Offers what is secret of the whole value at `span`.
pub(super) fn offer(reader: &mut Reader, label: Label, span: Range<usize>, form: Form) -> bool {
    let text = reader.text;
    if label.name.has_pairs && text.at(NAME.end(text, span.start)) == b'=' {
        return pairs(reader, label, span);
    }
    let may_be_login = takes_login(label.name);
    let (label, part) = credential(text, label, span.clone());
    let is_login = may_be_login && label.name.sense == Sense::Password && part.start > span.start;
    !is_labelled(&text[..part.end], part.start)
        && reader.offer(label, part, if is_login { form.max(Form::Adjacent) } else { form })
}

/// Offers each value of `a=1; b=2`, but those that say how a cookie is to be sent.
pub(super) fn pairs(reader: &mut Reader, label: Label, span: Range<usize>) -> bool {
    let text = &reader.text[..span.end];
    let (mut start, mut is_hidden) = (span.start, false);
    while let Some(equals) = Some(NAME.end(text, start)).filter(|&end| text.at(end) == b'=') {
        let end = text.forward(equals, |byte| byte > b' ' && !b";\"',".has(byte));
        let own = Name::classify(&text[start..equals], b"").filter(|own| own.sense < Sense::Generic);
        let name = own.unwrap_or(label.name.no_stronger_than(Sense::Generic));
        is_hidden |= reader.offer(Label { name, text: &text[start..equals] }, equals + 1..end, Form::Data);
        start = BLANK.end(text, end + 1);
    }
    reader.skip_names_in(span.start..start.min(span.end));
    is_hidden
}

/// Whether the value at `at` starts with a credential's name of its own, as in `auth=token=x`. The inner name then
/// decides.
pub(super) fn is_labelled(text: &[u8], at: usize) -> bool {
    let end = NAME.end(text.up_to(at + 64), at);
    let is_pair = text.at(end) == b'=' && !matches!(text.at(end + 1), 0..=b' ' | b'=')
        || text.at(end) == b':' && text.before(at) == b':';
    is_pair
        && !text.before(end).is_ascii_digit()
        && Looks::of(&text[at..end]).is_wordy()
        && Name::classify(&text[at..end], b"").is_some_and(|name| name.sense <= Sense::Token)
}

/// Whether its value may be a user's name and a password, as under `auth` and `login`.
fn takes_login(name: Name) -> bool {
    name.kind == "credential" || name.rule == "login"
}

/// Narrows `span` to the secret: `x` in `Bearer x`, `user:x` and `${VAR:-x}`.
fn credential<'a>(text: &[u8], label: Label<'a>, span: Range<usize>) -> (Label<'a>, Range<usize>) {
    let text = &text[..span.end];
    if let [b'$', b'{', .., b'}'] = &text[span.clone()] {
        let colon = NAME.end(text, span.start + 2);
        let start = colon + 1 + usize::from(matches!(text.at(colon + 1), b'-' | b'='));
        if text.at(colon) == b':' && !b"?+".has(text.at(start)) && !text[span.start..colon].contains(&b'.') {
            return (label, start..span.end - 1);
        }
    }
    if let [b'\\', b'"', _, .., b'\\', b'"'] = &text[span.clone()] {
        return (label, span.start + 2..span.end - 2);
    }
    let end = NAME.end(text.up_to(span.start + 32), span.start);
    let (first, rest) = (&text[span.start..end], BLANK.end(text, end + 1)..span.end);
    match text.at(end) {
        b' ' | b':' if lexicon::is(first, Role::Scheme) && !text[rest.clone()].contains(&b' ') => (label, rest),
        b':' if takes_login(label.name)
            && Looks::of(first).is_wordy()
            && !lexicon::is(first, Role::Store)
            && text.at(end + 1) != b'/'
            && !text[span.clone()].contains(&b' ') =>
        {
            (Label { name: Name { sense: Sense::Password, ..label.name }, ..label }, rest)
        }
        b'/' if label.name.kind == "credential" && lexicon::is(first, Role::Default) => {
            (Label { name: Name { sense: Sense::Password, ..label.name }, ..label }, rest)
        }
        _ => (label, span),
    }
}

/// Whether the name is one of a list such as a query or a connection string.
pub(super) fn is_listed(site: &Site) -> bool {
    let text = site.line.text;
    let is_connection_string =
        site.lead == b';' && site.line.before(site.span.start, 80).contains(&b'=') && text.at(site.span.end) == b'=';
    matches!(text.before(site.span.start), b'?' | b'&') || is_connection_string
}

/// Whether `name=` starts at `at`, with a name that is not there by chance.
pub(super) fn starts_pair(text: &[u8], at: usize) -> bool {
    let mut end = NAME.end(text.up_to(at + 40), at);
    let name = text.get(at..end).unwrap_or_default();
    if text.at(end) == b' ' && text.at(end + 1).is_ascii_uppercase() {
        end = IDENTIFIER.end(text.up_to(end + 24), end + 1);
    }
    let is_capitalised = || name[1..].iter().all(u8::is_ascii_lowercase) || !name.iter().any(u8::is_ascii_lowercase);
    let is_words = || {
        name.len() >= 3
            && (name.len() >= 6 || is_capitalised())
            && name.iter().all(|byte| !byte.is_ascii_digit())
            && Looks::of(name).bits <= name.len() as i32 / 3
    };
    text.at(end) == b'=' && name.at(0).is_ascii_alphabetic() && (lexicon::is(name, Role::About) || is_words())
}

/// The unquoted value at `start`. Any symbol may be part of it, so it ends only at a blank, or where something that was
/// opened before it is closed.
pub(super) fn word(site: &Site, text: &[u8], start: usize, form: Form) -> Range<usize> {
    let separator = if !is_listed(site) {
        0
    } else if site.lead == b';' {
        b';'
    } else {
        b'&'
    };
    if separator == b';'
        && let Some(span) = connection_value(text, start)
    {
        return span;
    }
    let is_in_sentence = form >= Form::Adjacent || !site.label.text.is_ascii();
    let is_in_angles =
        || site.line.before(start, 80).rsplit(|&byte| byte == b' ').next().is_some_and(|word| word.starts_with(b"<"));
    let is_closing_tag = |at: usize| {
        text.at(at + 1) == b'/' && text.at(at + 2).is_ascii_alphabetic() && text.at(NAME.end(text, at + 2)) == b'>'
    };
    let is_variable = form == Form::Data && site.label.name.is_all_caps && site.open.bracket == 0;
    let is_in_record = site.open.bracket != 0 || site.is_quoted();
    let delimiter = substitution_delimiter(site);
    let (mut end, mut depth) = (start, 0);
    loop {
        end = IDENTIFIER.end(text, end);
        let is_last = !ALPHANUMERIC.has(text.at(end + 1));
        match text.at(end) {
            0..=b' ' => break,
            b'\\'
                if text.at(end + 1) > b' '
                    || form == Form::Data
                        && text.at(end + 1) == b' '
                        && text.at(end + 2) > b' '
                        && text.at(end + 2) != b'-' =>
            {
                end += 1
            }
            byte if byte == separator || Some(byte) == delimiter => break,
            b'&' | b','
                if is_variable
                    && site.lead != b','
                    && !lexicon::is(&text[end + 1..NAME.end(text, end + 1)], Role::About) => {}
            b';' | b'&' | b',' if separator == 0 && starts_pair(text, end + 1) => break,
            b',' if is_in_record && (QUOTE.has(text.at(end + 1)) || is_key(text, end + 1)) => break,
            byte if QUOTE.has(byte) && is_last && (byte == site.open.quote || separator == b'&') => break,
            b'<' if is_closing_tag(end) || separator == b'&' && end > start => break,
            b'(' | b'[' | b'{' => depth += 1,
            // A remark in brackets, at the end of its string.
            b')' if depth == 1 && text[start] == b'(' && is_in_sentence && QUOTE.has(text.at(end + 1)) => {
                end += 1;
                break;
            }
            b')' | b']' | b'}' if depth > 0 => depth -= 1,
            b')' | b']' | b'}' if is_last && site.open.bracket != 0 => break,
            b'>' if is_last && (separator == b'&' || is_in_angles()) && text.at(start) != b'<' => break,
            0x80.. if wide_punctuation(&text[end..]) > 0 => break,
            // Chinese and Japanese go on without a space.
            0xe3..=0xed if is_in_sentence && end >= start + 6 && text[start..end].is_ascii() => break,
            _ => {}
        }
        end += 1;
    }
    let value = &text[start..end];
    if let [b'[', .., b']'] | [b'(', .., b')'] = value
        && form >= Form::Adjacent
        && ALPHANUMERIC.has(value[1])
        && !(SYMBOL.has_any(value) && Looks::of(value).is_very_random())
        && value.len() > 2
    {
        return start + 1..end - 1;
    }
    let is_statement = site.open.bracket == 0 && form <= Form::Bare && end == text.len();
    let has_symbols = || !ENCODED.has_all(&value[..value.len() - 1]) && Looks::of(value).is_random();
    let is_punctuation =
        |byte: u8| b",;".has(byte) || form >= Form::Adjacent && b".:".has(byte) || form == Form::Bare && byte == b'[';
    let is_own = || {
        is_variable && (is_statement && value[value.len() - 1] == b',' || has_symbols())
            || is_statement && has_symbols()
    };
    start..end - usize::from(value.last().is_some_and(|&last| is_punctuation(last) && !is_own()))
}

/// The sign between the parts of the substitution that the name stands in, as in `sed 's/a/b/'`.
fn substitution_delimiter(site: &Site) -> Option<u8> {
    let quote = Some(site.open.quote).filter(|&quote| quote != 0)?;
    let before = site.line.before(site.span.start, HORIZON / 2);
    match before[memchr::memrchr(quote, before)? + 1..] {
        [b's', delimiter @ (b'/' | b'|' | b'#'), ..] => Some(delimiter),
        _ => None,
    }
}

/// Whether `name:` starts at `at`.
fn is_key(text: &[u8], at: usize) -> bool {
    let end = IDENTIFIER.end(text.up_to(at + 40), at);
    end > at + 1 && text.at(end) == b':' && Looks::of(&text[at..end]).is_wordy()
}

/// In a connection string a value may be in braces, and may hold blanks if another setting follows.
fn connection_value(text: &[u8], start: usize) -> Option<Range<usize>> {
    if text.at(start) == b'{' {
        let is_close = |&at: &usize| text[at] == b'}' && matches!(text.at(at + 1), b';' | b'"' | b'\'' | 0);
        return (start..text.len()).find(is_close).map(|close| start + 1..close);
    }
    let end = start + memchr::memchr2(b';', b'"', text.rest(start))?;
    (text[end] == b';' && (starts_pair(text, end + 1) || matches!(text.at(end + 1), b'"' | 0))).then_some(start..end)
}
