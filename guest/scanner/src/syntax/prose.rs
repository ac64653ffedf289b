//! A value with no operator in front: in a sentence, a directive, a list of arguments or a comparison.

use super::mark::Form;
use super::reader::Reader;
use super::site::Site;
use super::{below, expression, value};
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::text::{ALPHANUMERIC, BLANK, Class, NAME, QUOTE, Text, name_before, quote, skip_blanks, wide_punctuation};

/// A value is at most this many words after its name.
const MOST_WORDS: usize = 8;
const LONGEST: usize = 200;

/// Offers the word that directly follows the name, as in `--password x` and `requirepass x`.
pub(super) fn directive<'a>(reader: &mut Reader<'a>, site: &Site<'a>, from: usize) -> bool {
    let (text, name) = (site.line.text, site.label.name);
    let at = skip_blanks(text, from);
    let is_column = matches!(text.rest(at), [b'|', b' ', ..] | [0xe2, 0x94, 0x82, ..]);
    // Docker Compose puts a service's name and number in front of each line.
    if is_column && text.before(from).is_ascii_digit() {
        return true;
    }
    let at = if is_column { text.forward(at + 1, |byte| byte == b' ' || byte & 0xc0 == 0x80) } else { at };
    if at == from
        || matches!(text.at(at), 0 | b'-' | b'(' | b'{' | b'/' | b'=') && !site.is_flag()
        || text.at(at) == b'-'
        || value::starts_pair(text, at)
    {
        return false;
    }
    let end = text.up_to(at + LONGEST).forward(at, |byte| byte > b' ');
    let is_last = BLANK.end(text, end) == text.len();
    let follows_login = || {
        let before = text[site.span.start.saturating_sub(80)..site.span.start].split(u8::is_ascii_whitespace);
        let mut before = before.rev().filter(|word| !word.is_empty());
        // In "username and password", no user is called "and".
        before.next().is_some_and(|user| !lexicon::is(user, Role::FunctionWord))
            && before.next().is_some_and(|word| word.len() > "user".len() && lexicon::is(word, Role::User))
            && ALPHANUMERIC.has(text.before(end))
            && (is_last
                || text[end..].split(u8::is_ascii_whitespace).nth(1).is_some_and(|word| lexicon::is(word, Role::User)))
    };
    let is_setting = is_last
        && !text.ends_with(b".")
        && (name.is_all_caps
            || site.label.text.len() > "passphrase".len()
                && site.label.text.is_ascii()
                && site.span.start <= site.line.content())
        || follows_login();
    let form = match text[at] {
        b'`' => Form::Adjacent,
        _ if is_column => Form::Adjacent,
        byte if QUOTE.has(byte)
            && site.open.quote != b'`'
            && (name.sense == Sense::Password
                || site.is_flag()
                || !text.at(BLANK.end(text, end)).is_ascii_lowercase()) =>
        {
            Form::Quoted
        }
        _ if site.is_flag() && at == from + 1 || name.sense == Sense::Password && is_setting => Form::Bare,
        _ => Form::Adjacent,
    };
    let read = value::string_or_word(reader, site, at, form);
    if read.is_hidden && is_column {
        below::wrapped_cell(reader, site, at..read.end);
    }
    read.is_hidden
}

/// Offers the likely words in the rest of the sentence, and the next line if the sentence leads up to it.
pub(super) fn sentence<'a>(reader: &mut Reader<'a>, site: &Site<'a>, mut at: usize) {
    static PLAIN: Class = Class::of("abcdefghijklmnopqrstuvwxyz,.:-'");
    let text = site.line.text.up_to(at + LONGEST);
    // Whether the previous word leads to a value ("is", ":"), or says that something else follows ("id", "hash").
    let (mut is_linked, mut is_other) = (true, false);
    for index in 0..MOST_WORDS {
        at = skip_blanks(text, at);
        if at >= text.len() || text[at] == site.open.quote && !site.is_quoted() && !ALPHANUMERIC.has(text.at(at + 1)) {
            break;
        }
        let start = at;
        let is_string = quote::read(text, at).is_some();
        if !text[at].is_ascii() && !is_string {
            // In scripts without spaces, a value starts where the script ends.
            let length = wide_punctuation(&text[at..]);
            at = if length > 0 {
                at + length
            } else {
                (at + 1..text.len())
                    .find(|&at| text[at].is_ascii() || wide_punctuation(&text[at..]) > 0)
                    .unwrap_or(text.len())
            };
            if text[start..at] == *"。".as_bytes() {
                return;
            }
            if text[start] >= 0xe3 || text.at(at) <= b' ' || text[at] == b':' {
                (is_linked, is_other) = (true, false);
                if text[start] < 0xe3 || index == 0 || !text.at(at).is_ascii_digit() {
                    continue;
                }
            }
        }
        at = start;
        let is_plain =
            !is_string && matches!(text.at(PLAIN.end(text, at + 1)), 0..=b' ') && PLAIN.end(text, at + 1) < at + 16;
        let form = match site.label.name.kind {
            "password" if is_linked && is_string && index > 0 && text[at] != b'`' => Form::Quoted,
            _ if is_linked => Form::Adjacent,
            _ => Form::Distant,
        };
        if value::starts_pair(text, at) {
            return;
        }
        at = if is_plain || is_other || text[at] == b'-' {
            quote::read(text, at).map_or_else(|| text.forward(at, |byte| byte > b' '), |string| string.end)
        } else {
            let read = value::string_or_word(reader, site, at, form);
            if read.is_hidden {
                return;
            }
            text.forward(read.end.max(at + 1), |byte| byte > b' ' && (byte.is_ascii() || byte < 0xc0))
        };
        let entry = lexicon::entry(&text[start..at]);
        if matches!(text.before(at), b'.' | b';' | b'{')
            || text[start..at].contains(&b'=') && at > start + 1 && !is_string
        {
            return;
        }
        is_linked = is_linked && at == start + 1 && text[start].is_ascii_digit()
            || entry.is_any(&[Role::Copula, Role::Scheme])
            || matches!(text[..at], [.., b':' | b'='] | [.., b'-', b'>']);
        is_other = entry.is_any(&[Role::About, Role::Digest]);
        if is_other && index == 0 {
            return;
        }
    }
    if site.line.bytes().trim_ascii_end().ends_with(b":") && site.line.end() < site.span.end + LONGEST {
        below::following(reader, site, Form::Distant);
    }
}

/// Offers the word in the brackets at `open`, if they are those of a note and not of a call: `password(Tulip42!)`.
pub(super) fn in_brackets(reader: &mut Reader, site: &Site, open: usize) {
    static WORD: Class = Class::alphanumeric_and("_!@#$%^&*+?~-");
    static NEVER_IN_NAMES: Class = Class::of("!@#%^");
    let text = site.line.text.up_to(open + LONGEST);
    let word = open + 1..WORD.end(text, open + 1);
    let is_note = text.at(word.end) == b')' && NEVER_IN_NAMES.has_any(text[word.clone()].rest(1));
    if is_note && site.label.name.sense == Sense::Password {
        reader.offer(site.label, word, Form::Distant);
    }
}

/// Offers the item after the name in a list, as in `("password", "x")`. The comma is at `comma`.
pub(super) fn next_item<'a>(reader: &mut Reader<'a>, site: &Site<'a>, comma: usize) {
    let text = site.line.text;
    let at = text.forward(comma + 1, |byte| b" <".has(byte));
    if at == text.len() && site.is_flag() {
        return below::following(reader, site, Form::Bare);
    }
    // Node lists a request's headers as names and values in turn.
    if at == text.len() && site.is_quoted() && site.span.start == site.line.content() + 1 {
        return below::following(reader, site, Form::Distant);
    }
    let Some(string) = quote::read(text.up_to(at + 4 * LONGEST), at) else {
        if at == comma + 1 && site.open.bracket == 0 && site.lead == 0 {
            value::unquoted(reader, site, at, Form::Distant);
        }
        return;
    };
    let opening = text.backward(NAME.start(text, site.span.start), |byte| QUOTE.has(byte) || byte == b' ');
    let is_stored = text.before(opening) == b'(' && expression::takes_value(&text[name_before(text, opening - 1)]);
    let is_pair = site.is_quoted() || site.lead == b'{' || site.label.name.is_all_caps;
    let is_argument = site.open.bracket == b'(' && site.label.name.sense == Sense::Password;
    if (is_pair || is_argument) && text.at(string.inside.start) != b'-' && text.at(string.end) != b':' {
        let site = Site { open: Default::default(), ..site.clone() };
        value::quoted(
            reader,
            &site,
            at,
            if site.is_flag() || is_stored && is_pair {
                Form::Quoted
            } else if is_pair {
                Form::Adjacent
            } else {
                Form::Distant
            },
        );
    }
}

/// Offers a value that comes before its name: the other side of a comparison, or what is piped into a command.
pub(super) fn in_front(reader: &mut Reader, site: &Site) {
    let text = site.line.text;
    let prefix = site.line.before(site.span.start, LONGEST);
    let floor = site.span.start - prefix.len();
    let operand = prefix.trim_ascii_end().strip_suffix(b"==").or_else(|| prefix.trim_ascii_end().strip_suffix(b"!="));
    let is_method = site.lead == b'(' && prefix.ends_with(b"\".equals(");
    if let Some(operand) = operand.or_else(|| is_method.then(|| &prefix[..prefix.len() - ".equals(".len()])) {
        let close = operand.backward(operand.len(), |byte| b" =!".has(byte)).saturating_sub(1);
        if let Some(open) = operand[..close].iter().rposition(|&byte| QUOTE.has(byte) && byte == operand[close]) {
            value::offer(reader, site.label, floor + open + 1..floor + close, Form::Quoted);
        }
    } else if let Some(pipe) = memchr::memrchr(b'|', prefix).filter(|_| site.label.name.sense <= Sense::Token) {
        let mut arguments = crate::text::fields(&text[..floor + pipe], floor);
        let is_printed = arguments.any(|word| lexicon::is(&text[word], Role::Printer));
        let Some(last) = arguments.last().filter(|_| is_printed) else { return };
        let span = quote::read(&text[..last.end], last.start).map_or(last, |string| string.inside);
        let user = NAME.end(text, span.start);
        let is_login = text.at(user) == b':' && user < span.end && !site.is_flag();
        value::offer(reader, site.label, if is_login { user + 1..span.end } else { span }, Form::Bare);
    }
}
