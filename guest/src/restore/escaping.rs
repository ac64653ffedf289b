//! Whether a value means the same in a new place without being escaped. When in doubt it does not.

use std::ops::Range;

/// How far back on a line quotes are counted, so that a huge line with many placeholders stays linear.
const LOOK_BACK_BYTES: usize = 1024;

/// What will read the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Shell,
    /// A format in which only the quote and the backslash are special inside quotes.
    PlainStrings,
    Markup,
    /// Any other file, such as `.env` or a script, where double quotes may expand `$`.
    Unknown,
    /// An argument of some other tool.
    Argument,
}

impl Syntax {
    pub fn of_file(path: &str) -> Self {
        match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "json" | "jsonc" | "toml" | "yaml" | "yml" | "py" | "js" | "ts" | "go" | "rs" | "java" => {
                Self::PlainStrings
            }
            "xml" | "html" | "config" | "plist" => Self::Markup,
            _ => Self::Unknown,
        }
    }
}

/// What encloses a value, as far as that decides which of its characters are special.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Surroundings {
    quote: Option<u8>,
    is_url_userinfo: bool,
}

impl Surroundings {
    pub fn of(text: &[u8], span: Range<usize>) -> Self {
        let (before, after) = (&text[..span.start], &text[span.end..]);
        Self { quote: open_quote(before), is_url_userinfo: is_url_userinfo(before, after) }
    }
}

/// Whether `value` can stand as it is between `before` and `after`.
pub(super) fn fits(value: &str, syntax: Syntax, before: &str, after: &str) -> bool {
    // U+FFFD stands for bytes that were lost when the file was decoded.
    if value.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER) {
        return false;
    }
    if syntax == Syntax::Argument && before.is_empty() && after.is_empty() {
        return true;
    }
    if is_url_userinfo(before.as_bytes(), after.as_bytes()) && value.contains(['/', ':', '@', '?', '#', ' ']) {
        return false;
    }
    // Such as the `/` of `s/old/new/`, or the `:` between the fields of a line.
    if after.starts_with(|c: char| c.is_ascii_punctuation() && !"=.-_".contains(c) && value.contains(c)) {
        return false;
    }
    let is_inert = |c: char| c.is_alphanumeric() || "-_.,/:=+@%".contains(c);
    if value.chars().all(|c| is_inert(c) || c == '~') && !value.starts_with('~') {
        return true;
    }

    let quote = match syntax {
        // Quotes mean nothing in a here-document, and text inside a longer string may be read a second time.
        Syntax::Shell if before.contains("<<") || before.contains("$'") => None,
        Syntax::Shell => unclosed_quote(before.as_bytes(), |_| true)
            .filter(|&quote| before.as_bytes().ends_with(&[quote]) && after.as_bytes().starts_with(&[quote])),
        _ => open_quote(before.as_bytes()),
    };
    let special = match (quote, syntax) {
        (Some(_), Syntax::Markup) => "\"'<&",
        (Some(b'\''), Syntax::Shell) => "'",
        (Some(b'\''), _) => "'\\",
        (Some(_), Syntax::PlainStrings) => "\"\\",
        (Some(_), _) => "\"\\$`",
        (None, _) => return false,
    };
    !value.contains(|c| special.contains(c))
}

/// The quote that is open at the end of the last line of `before`. An apostrophe in a word opens none.
fn open_quote(before: &[u8]) -> Option<u8> {
    let near = &before[before.len().saturating_sub(LOOK_BACK_BYTES)..];
    let line = memchr::memrchr(b'\n', near).map_or(near, |at| &near[at + 1..]);
    unclosed_quote(line, |previous| !previous.is_ascii_alphanumeric())
}

fn unclosed_quote(text: &[u8], can_open_after: impl Fn(u8) -> bool) -> Option<u8> {
    let (mut open, mut previous, mut is_escaped) = (None, b' ', false);
    for &byte in text {
        match (byte, open) {
            _ if is_escaped => is_escaped = false,
            (b'\\', None | Some(b'"')) => is_escaped = true,
            (b'"' | b'\'', None) if can_open_after(previous) => open = Some(byte),
            (_, Some(quote)) if byte == quote => open = None,
            _ => {}
        }
        previous = byte;
    }
    open
}

fn is_url_userinfo(before: &[u8], after: &[u8]) -> bool {
    after.starts_with(b"@") && (before.ends_with(b":") || before.ends_with(b"//"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_fits_only_where_it_keeps_its_meaning() {
        use Syntax::*;
        for (syntax, template, value, expected) in [
            (Shell, "curl -u app:{} host", "a1-b_2+/==", true),
            (Shell, "login {}", "a;b", false),
            (Shell, "login {}", "~a", false),
            (Shell, "PW='{}' run", "a$b \"c\\", true),
            (Shell, "PW='{}' run", "a'b", false),
            (Shell, "PW=\"{}\" run", "a b#", true),
            (Shell, "PW=\"{}\" run", "a$b", false),
            (Shell, "echo \"'{}'\"", "a$b", false),
            (Shell, "sh -c 'login {}'", "a;b", false),
            (Shell, "cat <<EOF\nPW='{}'\nEOF", "a$b", false),
            (Shell, "sed s/old/{}/ file", "a/b", false),
            (Unknown, "PW={}\n", "a#b", false),
            (Unknown, "PW=\"{}\"", "a$b", false),
            (Unknown, "PW='{}'", "a$b", true),
            (Unknown, "# don't use {}", "a$b", false),
            (Unknown, "URL=postgres://app:{}@db", "a/b", false),
            (Unknown, "PW={}", "a\u{fffd}b", false),
            (PlainStrings, "{\"pw\": \"{}\"}", "a$b'", true),
            (PlainStrings, "{\"pw\": \"{}\"}", "a\"b", false),
            (Markup, "<add value=\"{}\"/>", "a&b", false),
            (Argument, "{}", "a\"b$", true),
            (Argument, "run(\"{}\")", "a\"b", false),
        ] {
            let (before, after) = template.split_once("{}").unwrap();
            assert_eq!(fits(value, syntax, before, after), expected, "{value} in {template}");
        }
    }
}
