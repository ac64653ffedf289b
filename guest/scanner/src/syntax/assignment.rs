//! A name, an operator and a value, as config files, programs, headers and logs write them.

use super::mark::Form;
use super::reader::{Label, Reader};
use super::site::Site;
use super::{below, bytes, expression, markup, value};
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::knowledge::name::Name;
use crate::text::looks::Looks;
use crate::text::{ALPHANUMERIC, BLANK, Class, IDENTIFIER, NAME, QUOTE, Text, fields, quote, skip_blanks};

/// The first match wins, so each operator comes before its own prefixes.
const OPERATORS: [&str; 20] = [
    ":::=", "::=", ":=", "?=", ".=", "+=", "||=", "??=", "===", "!==", "==", "!=", "=>", "<-", "=", ":: ", ":", "：",
    "＝", "→",
];
const LONGEST_REMARK: usize = 48;

#[derive(Clone, Copy)]
pub(super) struct Operator {
    pub end: usize,
    /// The form of an unquoted value after it.
    pub form: Form,
    /// No value after it is surer than this.
    pub surest: Form,
    pub is_colon: bool,
}

/// What followed an operator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Hidden,
    Kept,
    /// Nothing, or only the start of a list or a string. Lines below would have this form.
    Open(Form),
    /// A record opens. The offset is that after its brace.
    Record(usize),
    /// A list of records. The offset is that of the first.
    Records(usize),
}

/// Skips what closes a name or is a remark on it: `"]`, `**`, `[32]`, ` (again)`.
pub(super) fn after_name(site: &Site) -> usize {
    let (text, mut at) = (site.line.text.up_to(site.span.end + 3 * LONGEST_REMARK), site.span.end);
    let mut is_quote_open = site.open.quote != 0 || QUOTE.has(site.lead);
    let remark = |open: usize, close: u8| {
        let end =
            text.up_to(open + LONGEST_REMARK).forward(open + 1, |byte| byte != close && byte != b'"' && byte != b'\'');
        let next = text.at(BLANK.end(text, end + 1));
        (text.at(end) == close && (next == b':' || close == b']' && matches!(next, b'=' | b'['))).then_some(end + 1)
    };
    loop {
        at = match text.rest(at) {
            [b'"' | b'\'' | b'`', ..] if is_quote_open => {
                is_quote_open = text.at(at + 1) == text[at];
                at + 1
            }
            [b'\\', b'"' | b'\'', ..] => at + 2,
            [b']' | b'*', ..]
            | [b'?' | b'!' | b')' | b'$', b':', ..]
            | [b' ', b'*', b'"' | b':' | b'<', ..]
            | [b'}', b' ', b' ', ..] => at + 1,
            [0xe2, 0x80, 0x9d | 0x99, ..] | [0xe3, 0x80, 0x8d | 0x91, ..] => at + 3,
            [b'[', ..] if let Some(end) = remark(at, b']') => end,
            [b' ', b'[', ..] if let Some(end) = remark(at + 1, b']') => end,
            [b' ', b'(', ..] if let Some(end) = remark(at + 1, b')') => end,
            _ => return at,
        };
    }
}

/// The operator at `from`, after any blanks and any type.
pub(super) fn operator(site: &Site, from: usize) -> Option<Operator> {
    let text = site.line.text;
    let at = after_type(text, from).unwrap_or_else(|| skip_blanks(text, from));
    let rest = text.rest(at);
    if rest.at(0).is_ascii() && !b":?.+|=!<".has(rest.at(0)) {
        return None;
    }
    let mut sign =
        *OPERATORS.iter().find(|sign| sign.as_bytes()[0] == rest.at(0) && rest.starts_with(sign.as_bytes()))?;
    let is_tight = at == site.span.end;
    let is_followed = |sign: &str| rest.at(sign.len()) > b' ';
    match sign {
        ":" if rest.at(1) == b':' || rest.starts_with(b"://") || site.lead == b'?' && !is_tight => return None,
        // A value may start with a sign.
        "==" | "===" | "=>" if is_tight && is_followed(sign) && !QUOTE.has(rest.at(sign.len())) => sign = "=",
        ":" if rest.at(1) == b'-' && site.lead == b'{' => sign = ":-",
        _ => {}
    }
    let is_expansion = text[..site.span.start].ends_with(b"${");
    let is_in_call =
        site.open.bracket != 0 && site.open.quote == 0 && !site.label.name.is_all_caps && !value::is_listed(site);
    let form = match sign {
        "==" | "===" | "!=" | "!==" | "+=" => Form::Distant,
        _ if is_expansion => Form::Data,
        "=" if is_tight && !is_followed(sign) => Form::Adjacent,
        _ if site.lead == b'$' || site.previous().is(Role::Declaring) => Form::Adjacent,
        "=" if is_tight && !is_in_call => Form::Data,
        _ if site.open.bracket != 0
            || site.label.text.starts_with(b"self.")
            || site.label.text.starts_with(b"this.") =>
        {
            Form::Adjacent
        }
        _ => Form::Bare,
    };
    Some(Operator { end: at + sign.len(), form, surest: Form::Data, is_colon: matches!(sign, ":" | "：") })
}

/// The `=` of a declaration whose type, or whose accessors, start at `from`.
fn after_type(text: &[u8], from: usize) -> Option<usize> {
    static TYPE: Class = Class::alphanumeric_and("_&'<>[]?.*:|!");
    let text = text.up_to(from + 2 * LONGEST_REMARK);
    let start = BLANK.end(text, from + usize::from(text.at(from) == b':'));
    if start == from || !matches!(text.at(start), b'{' | b'&' | b'[' | b'*' | b'A'..=b'Z' | b'a'..=b'z') {
        return None;
    }
    let mut end =
        if text.at(start) == b'{' { text.forward(start, |byte| !b"}=\"".has(byte)) + 1 } else { TYPE.end(text, start) };
    // `&'static str`, `As String`, `string | null`, `Dict[str, str]`
    while text.at(end) == b' '
        && (text[start..end].starts_with(b"&'")
            || &text[start..end] == b"As"
            || text[start..end].ends_with(b"const")
            || text.at(end + 1) == b'|'
            || text.before(end) == b'|')
        && TYPE.has(text.at(end + 1))
    {
        end = TYPE.end(text, end + 1);
    }
    let equals = BLANK.end(text, end);
    let is_keyword = || text.at(from) != b':' && lexicon::is(&text[start..end], Role::FunctionWord);
    (equals > end && text.rest(equals).starts_with(b"= ") && !is_keyword()).then_some(equals)
}

/// Offers the value after `operator`.
pub(super) fn right_side<'a>(reader: &mut Reader<'a>, site: &Site<'a>, operator: Operator) -> Outcome {
    let text = site.line.text;
    let is_tight = operator.form == Form::Data;
    let at = if is_tight && !text.rest(operator.end).starts_with(b"0x") {
        operator.end
    } else {
        after_decoration(text, operator.end)
    };
    let outcome = |is_hidden| if is_hidden { Outcome::Hidden } else { Outcome::Kept };
    match text.rest(at).up_to(8).trim_ascii_end() {
        [] | [b'#', b' ', ..] | [b'\\'] | [b'('] if text.before(at) != b':' || operator.is_colon => {
            return Outcome::Open(if operator.is_colon { Form::Adjacent } else { Form::Quoted });
        }
        _ if bytes::read(reader, site, at) => return Outcome::Hidden,
        [b'[', b'{', b'"', ..] if site.label.name.is_plural => return Outcome::Records(at + 1),
        [b'['] | [b'{'] if text.at(at) == b'[' => return Outcome::Open(Form::Adjacent),
        [b'|' | b'>'] | [b'|' | b'>', b'-' | b'+'] | b"\"\"\"" | b"'''" => return Outcome::Open(Form::Data),
        [b'{'] | [b'{', b'"' | b'\'' | b' ', ..] if !is_tight => return Outcome::Record(at + 1),
        _ if !is_tight && markup::is_tag(text, at) => return outcome(markup::next_text(reader, site, at)),
        _ => {}
    }
    let is_variable = is_tight && site.label.name.is_all_caps;
    let start = after_opening(site, at, operator);
    let is_list = text[at..start].contains(&b'[');
    let form = if is_list || start > at && site.label.name.argument.is_some() {
        Form::Adjacent
    } else if is_variable {
        Form::Data
    } else {
        Form::Quoted
    };
    if let Some(first) = value::quoted(reader, site, start, form.max(operator.surest)) {
        let is_hidden = further_values(reader, site, first, is_list, form.max(operator.surest));
        return outcome(is_hidden || start > at && expression::assigned(reader, site, at, operator.surest));
    }
    if value::is_labelled(text, start) && !site.label.name.has_pairs || text.at(start) == site.open.quote {
        return Outcome::Kept;
    }
    let callee = text.up_to(start + 2).forward(start, |byte| b"[]&$".has(byte));
    let callee = callee..text.up_to(callee + 64).forward(callee, |byte| NAME.has(byte) || byte == b':');
    let is_call =
        matches!(text.at(callee.end), b'(' | b'[' | b'{') && callee.len() > 2 && Looks::of(&text[callee]).is_wordy();
    let has_literal = memchr::memchr2(b'"', b'\'', text.rest(start).up_to(240)).is_some() || text.ends_with(b"(");
    if is_call && has_literal && !is_variable && !value::is_listed(site) {
        return outcome(expression::assigned(reader, site, at, operator.surest));
    }
    let site =
        &Site { open: if is_list { quote::Open { bracket: b'[', ..site.open } } else { site.open }, ..site.clone() };
    let form = if is_list { Form::Adjacent } else { operator.form.max(operator.surest) };
    outcome(
        unquoted(reader, site, start, form, is_list)
            || has_literal && !is_tight && expression::assigned(reader, site, at, operator.surest),
    )
}

fn unquoted<'a>(reader: &mut Reader<'a>, site: &Site<'a>, mut start: usize, mut form: Form, is_list: bool) -> bool {
    let text = site.line.text;
    let first_end = NAME.end(text.up_to(start + 64), start);
    if site.label.name.has_pairs && text.at(first_end) == b'=' {
        return value::pairs(reader, site.label, start..text.len());
    }
    let is_scheme = site.label.name.kind == "credential"
        && text.at(first_end) == b' '
        && text[start].is_ascii_uppercase()
        && Looks::of(&text[start..first_end]).is_wordy();
    if text.at(first_end) == b' ' && (is_scheme || lexicon::is(&text[start..first_end], Role::Scheme)) {
        start = BLANK.end(text, first_end);
        return value::string_or_word(reader, site, start, form.max(Form::Bare)).is_hidden;
    }
    if form <= Form::Bare
        && site.label.name.sense <= Sense::Secret
        && let Some(end) = phrase_end(site, start)
    {
        if value::offer(reader, site.label, start..end, Form::Bare) {
            return true;
        }
        form = if form == Form::Bare { Form::Adjacent } else { form };
    }
    let first = value::unquoted(reader, site, start, form);
    further_values(reader, site, first, is_list, form)
}

/// Where the words after `start` end, if there are several and the first is no password on its own.
fn phrase_end(site: &Site, start: usize) -> Option<usize> {
    let text = site.line.text.up_to(start + 256);
    let mut words =
        fields(text, start).take_while(|word| !matches!(text[word.start], b'#' | b';') && text[word.clone()] != *b"//");
    let first = words.next()?;
    let is_alone = first.len() > 6 && !Looks::of(&text[first.clone()]).is_wordy()
        || first.len() > 6 && text[first.clone()].iter().any(|byte| !byte.is_ascii_alphabetic());
    words.last().map(|last| last.end).filter(|_| !is_alone && !value::is_listed(site))
}

/// Goes on to the new value of a change, the next of a list or a sum, or the password after a user's name.
fn further_values<'a>(
    reader: &mut Reader<'a>,
    site: &Site<'a>,
    mut read: value::Read,
    is_list: bool,
    form: Form,
) -> bool {
    let (text, mut is_hidden) = (site.line.text, read.is_hidden);
    loop {
        let at = BLANK.end(text, read.end);
        let goes_on = |next: usize| read.is_hidden || QUOTE.has(text.at(BLANK.end(text, next)));
        let (next, form) = match text.rest(at) {
            [b'-' | b'=', b'>', b' ', ..] => (at + 2, if goes_on(at + 2) { form } else { form.max(Form::Adjacent) }),
            [b'\\' | b'+' | b'.'] if read.is_hidden && QUOTE.has(text.before(read.end)) => {
                below::continued(reader, site);
                return true;
            }
            [b',', ..] if is_list => (at + 1, form),
            [b'+', ..] if goes_on(at + 1) => (at + 1, Form::Distant),
            [b'/', b' ', ..] if !read.is_hidden && site.label.name.is_of_login() => {
                let label = Label { name: Name { sense: Sense::Password, ..site.label.name }, ..site.label };
                let site = Site { label, ..site.clone() };
                return value::string_or_word(reader, &site, BLANK.end(text, at + 1), Form::Distant).is_hidden
                    || is_hidden;
            }
            _ => return is_hidden,
        };
        read = value::string_or_word(reader, site, BLANK.end(text, next), form);
        is_hidden |= read.is_hidden;
        if !read.is_hidden && read.end > site.span.end + 256 {
            return is_hidden;
        }
    }
}

/// Skips blanks, Markdown's emphasis, YAML's anchors and tags, and the size or address in front of a dumped string.
pub(super) fn after_decoration(text: &[u8], mut at: usize) -> usize {
    loop {
        at = skip_blanks(text, at);
        let word = text.up_to(at + 40).forward(at + 1, |byte| IDENTIFIER.has(byte) || byte == b'!');
        let size = text.forward(word + 1, |byte| byte.is_ascii_digit());
        at = match text.rest(at) {
            [b'*', b'*', b' ', ..] => at + 2,
            [b'&', b'a'..=b'z', ..] | [b'!', b'!', ..]
                if text.at(word) == b' ' && Looks::of(&text[at + 1..word]).is_wordy() && text.at(word + 1) != b'#' =>
            {
                word
            }
            [b'a'..=b'z', ..] if text.at(word) == b'(' && size > word + 1 && text.rest(size).starts_with(b") \"") => {
                size + 1
            }
            [b'0', b'x', ..] if text.rest(word).starts_with(b" \"") => word,
            _ => return at,
        };
    }
}

/// Skips the brackets in front of a literal, or of the first word of a list.
fn after_opening(site: &Site, at: usize, operator: Operator) -> usize {
    let text = site.line.text;
    let inside = text.up_to(at + 8).forward(at, |byte| b"([< ".has(byte));
    let is_list = text.at(at) == b'['
        && operator.is_colon
        && ALPHANUMERIC.has(text.at(inside))
        && text.rest(at).up_to(4096).contains(&b']');
    let is_plain_list =
        || site.open.bracket != 0 || !Looks::of(&text[inside..ALPHANUMERIC.end(text, inside)]).is_wordy();
    let is_variable = operator.form == Form::Data && site.label.name.is_all_caps;
    if inside > at
        && !is_variable
        && !matches!(text[at..], [b'[', b'[', b'0'..=b'z', ..])
        && (QUOTE.has(text.at(inside))
            || text.at(inside) == b'b' && QUOTE.has(text.at(inside + 1))
            || is_list && is_plain_list())
    {
        inside
    } else {
        at
    }
}
