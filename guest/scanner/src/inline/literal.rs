//! Where a value ends.

use std::ops::Range;

use crate::bytes::{Class, NAME, QUOTE, Text, Words};
use crate::judge::shape::{has_both_cases, is_wordy};

/// The inside of the string literal at `start`, and the place after it.
pub(crate) fn quoted(text: &[u8], start: usize) -> Option<(Range<usize>, usize)> {
    static PREFIXES: Words<32> = Words::new("b r u f l n e br rb u8 @ $");
    let opening =
        text.up_to(start + 2).forward(start, |byte| byte.is_ascii_alphanumeric() || byte == b'@' || byte == b'$');
    if opening > start && !PREFIXES.has(&text[start..opening]) {
        return None;
    }
    if let Some((_, closing)) =
        [("“", "”"), ("‘", "’")].iter().find(|(opening, _)| text.rest(start).starts_with(opening.as_bytes()))
    {
        let end = start + 3 + text.rest(start + 3).up_to(256).position_of(closing)?;
        return Some((start + 3..end, end + 3));
    }
    let quote = Some(text.at(opening)).filter(|&quote| QUOTE.has(quote))?;
    // CSV doubles the quotes inside a field.
    let is_doubled = quote == b'"' && text.at(opening + 1) == quote && text.at(opening + 2).is_ascii_alphanumeric();
    let width = if text.rest(opening).starts_with(&[quote; 3]) { 3 } else { 1 + usize::from(is_doubled) };
    let inside = opening + width;
    let mut end = inside;
    loop {
        end += memchr::memchr2(quote, b'\\', text.rest(end))?;
        // SQL and YAML write a quote inside quotes twice.
        let is_doubled = width == 1
            && quote == b'\''
            && end > inside
            && text.at(end + 1) == quote
            && text.at(end + 2).is_ascii_alphanumeric();
        if text[end] == quote && !is_doubled {
            return Some((inside..end, (end + width).min(text.len())));
        }
        end += 2;
    }
}

/// The end of the unquoted value at `start`. `lead` is the byte in front of its name, which hints at the syntax.
pub(crate) fn unquoted_end(text: &[u8], start: usize, lead: u8) -> usize {
    static NOTABLE: Class = Class::of(" \t\"'`\\<&;,|#^\x0b\x0c");
    let mut end = start;
    loop {
        end = text.forward(end, |byte| !NOTABLE.has(byte) && !matches!(byte, 0xe2 | 0xe3 | 0xef));
        let rest = text.rest(end + 1);
        let stops = match text.at(end) {
            _ if end == text.len() => true,
            b'\\' => {
                matches!(rest.at(0), b'n' | b'r' | b't' | b'"' | b'\'' | b'\\' | b' ' | 0)
                    || rest.starts_with(b"u00")
                    || rest.starts_with(b"x1b")
            }
            b'<' => rest.at(0) == b'/' || rest.starts_with(b"br") && !rest.at(2).is_ascii_alphanumeric(),
            b'&' => {
                matches!(lead, b'?' | b'&')
                    || starts_field(rest)
                    || matches!(rest.at(0), b'&' | b'#')
                    || rest.starts_with(b"quot;")
            }
            b';' => lead == b';' || starts_field(rest),
            b',' | b'|' => starts_field(rest),
            // How `cat -v` shows a carriage return and a NUL.
            b'^' => matches!(rest, b"M" | b"M$" | b"@") || rest.at(0) == b'@' && starts_field(&rest[1..]),
            b'#' => matches!(lead, b'?' | b'&') || rest.starts_with(b"012") || rest.starts_with(b"015"),
            // Punctuation of Chinese and Japanese, curly quotes and box drawing.
            0xe2 => matches!(rest, [0x80, 0x98..=0x9d, ..] | [0x94 | 0x95, ..]),
            0xe3 => rest.at(0) == 0x80,
            0xef => rest.at(0) == 0xbc,
            b'\'' | b'`' => {
                text.at(end) == lead || !rest.at(0).is_ascii_alphanumeric() || !text.before(end).is_ascii_alphanumeric()
            }
            _ => true,
        };
        if stops {
            return without_closing(text, start..end);
        }
        end += 1;
    }
}

/// Whether another `name=` follows, and not just more of a password that holds such symbols.
fn starts_field(rest: &[u8]) -> bool {
    let rest = rest.strip_prefix(b"amp;").unwrap_or(rest).up_to(48);
    let end = NAME.end(rest, 0);
    let name = &rest[..end];
    let has_value = rest.at(end) == b'=' || (end > 3 && matches!(rest.at(end), b':' | b' '));
    has_value
        && name.at(0).is_ascii_alphabetic()
        && (end > 3 && is_wordy(name) || !has_both_cases(name) && end != 3 && end < 9 || is_short_field(name))
}

fn is_short_field(name: &[u8]) -> bool {
    static FIELDS: Words<32> =
        Words::new("uid pwd ssl tls url uri key env app api sig exp ttl org ref src lat lon tag dsn");
    FIELDS.has(name)
}

/// Leaves out the punctuation that closes a sentence, a list or brackets that were opened before the value.
pub(crate) fn without_closing(text: &[u8], value: Range<usize>) -> usize {
    let mut end = value.end;
    while end > value.start && value.end - end < 8 {
        let inside = &text[value.start..end - 1];
        let is_unopened = |opening: u8| {
            let count = |wanted: u8| inside.up_to(256).iter().filter(|&&byte| byte == wanted).count();
            count(opening) <= count(text[end - 1])
        };
        match text[end - 1] {
            b',' | b';' | b':' | b'|' | b'[' => {}
            b'.' if !inside.ends_with(b".") => {}
            b')' if is_unopened(b'(') => {}
            b']' if is_unopened(b'[') => {}
            b'}' if is_unopened(b'{') => {}
            b'>' if is_unopened(b'<') => {}
            b'/' if text.at(end) == b'>' => {}
            _ => break,
        }
        end -= 1;
    }
    end
}

/// The literal at `start`, with or without quotes, and whether it had them.
pub(crate) fn any(text: &[u8], start: usize) -> (Range<usize>, bool) {
    let start = start.min(text.len());
    quoted(text, start).map_or_else(|| (start..unquoted_end(text, start, b' '), false), |(inside, _)| (inside, true))
}

/// A string that holds a string literal, as a build script passes one: `"\"value\""`.
pub(crate) fn without_escaped_quotes(text: &[u8], value: Range<usize>) -> Range<usize> {
    match text[value.clone()] {
        [b'\\', b'"', .., b'\\', b'"'] => value.start + 2..value.end - 2,
        _ => value,
    }
}

/// Leaves out a label in front of the secret itself, as in `Bearer …` or `base64:…`.
pub(crate) fn without_scheme(text: &[u8], value: Range<usize>) -> Range<usize> {
    let end = text.up_to(value.end.min(value.start + 24)).forward(value.start, |byte| NAME.has(byte));
    let word = &text[value.start..end];
    let is_label = match text.at(end) {
        b' ' => is_scheme(word),
        b':' => matches!(word, b"base64" | b"pass" | b"hex"),
        _ => false,
    };
    if is_label && end < value.end { end + 1..value.end } else { value }
}

/// Whether `word` is a scheme of the `Authorization` header.
pub(crate) fn is_scheme(word: &[u8]) -> bool {
    static SCHEMES: Words<64> = Words::new(
        "bearer basic token apikey api-key key bot oauth jwt ssws splunk negotiate ntlm dpop sharedkey geniekey
         deepl-auth-key zoho-oauthtoken klaviyo-api-key client-id",
    );
    SCHEMES.has(word)
}
