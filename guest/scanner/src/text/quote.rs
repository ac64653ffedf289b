//! Quoted strings, and what is left open in front of a place.

use std::ops::Range;

use super::{ALPHANUMERIC, BLANK, Class, QUOTE, Text};

/// Multi-byte quotes, each with its closing quote: Python's triple quotes, quotes escaped for a shell, CSV or another
/// string, typographic quotes, XML's CDATA and Lua's long brackets.
const LONG_QUOTES: [(&str, &str); 13] = [
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    (r"'\''", r"'\''"),
    ("\"\"", "\"\""),
    ("\\\"", "\\\""),
    ("\\'", "\\'"),
    ("“", "”"),
    ("„", "“"),
    ("‘", "’"),
    ("「", "」"),
    ("«", "»"),
    ("<![CDATA[", "]]>"),
    ("[[", "]]"),
];

/// The ways in which a shell puts an apostrophe into a word that is in single quotes.
const SHELL_APOSTROPHES: [&str; 2] = [r"'\''", r#"'"'"'"#];

pub(crate) struct Quoted {
    pub inside: Range<usize>,
    /// After the closing quote, or the end of the line if there is none.
    pub end: usize,
}

/// The string that starts at `at` in `line`, perhaps with a prefix such as `b` or `r#`.
pub(crate) fn read(line: &[u8], at: usize) -> Option<Quoted> {
    let prefix = line.up_to(at + 2).forward(at, |byte| b"bBrRuUfFLNE8@$#".has(byte));
    let open = if QUOTE.has(line.at(prefix)) { prefix } else { at };
    let (quote, rest) = (line.at(open), line.rest(open));
    if quote.is_ascii_alphanumeric() {
        return None;
    }
    let may_be_long = !quote.is_ascii()
        || matches!(quote, b'\\' | b'<')
        || rest.starts_with(b"[[") && !QUOTE.has(rest.at(2))
        || matches!(rest.at(1), b'\\' | b'"' | b'\'');
    for (opening, closing) in LONG_QUOTES.into_iter().filter(|_| may_be_long) {
        if let Some(inside) = rest.strip_prefix(opening.as_bytes())
            && !b" ,;)]}".has(inside.at(0))
            && let Some(length) = inside.position_of(closing)
        {
            let start = open + opening.len();
            return Some(Quoted { inside: start..start + length, end: start + length + closing.len() });
        }
    }
    if !QUOTE.has(quote) {
        return None;
    }
    // Some languages know no backslash between single quotes.
    let close = closing(line, open, true).or_else(|| closing(line, open, false));
    match close {
        // Letters in front of a quote that never closes are no prefix, and a lone backtick is a character.
        None if open > at || quote == b'`' => None,
        None => Some(Quoted { inside: open + 1..line.len(), end: line.len() }),
        Some(close) => Some(Quoted { inside: open + 1..close, end: close + 1 }),
    }
}

fn closing(line: &[u8], open: usize, has_escapes: bool) -> Option<usize> {
    let (quote, mut at) = (line[open], open + 1);
    loop {
        at += memchr::memchr2(quote, b'\\', line.rest(at))?;
        let apostrophe = SHELL_APOSTROPHES.iter().find(|form| line[at..].starts_with(form.as_bytes()));
        at += match apostrophe {
            _ if line[at] == b'\\' => 1 + usize::from(has_escapes && !line[at + 1..].starts_with(br"'\''")),
            Some(form) if line.rest(at + form.len()).contains(&quote) => form.len(),
            _ if line.at(at + 1) == quote && line.rest(at + 2).contains(&quote) => 2,
            _ => return Some(at),
        };
    }
}

/// What the start of a line has opened and not closed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Open {
    /// The innermost open quote, or NUL.
    pub quote: u8,
    /// The innermost open bracket within that quote, or NUL.
    pub bracket: u8,
}

impl Open {
    pub fn after(prefix: &[u8]) -> Self {
        const DEEPEST: usize = 16;
        let (mut stack, mut depth, mut at) = ([0; DEEPEST], 0, 0);
        static SPECIAL: Class = Class::of("\"'`\\()[]{}");
        while let Some(offset) = prefix.rest(at).iter().position(|&byte| SPECIAL.has(byte)) {
            at += offset;
            let byte = prefix[at];
            let opened = |opener: u8| stack[..depth].iter().rposition(|&open| open == opener);
            let is_in_word =
                || ALPHANUMERIC.has(prefix.before(at)) && ALPHANUMERIC.has(prefix.before(at.wrapping_sub(1)));
            // The prefix may start within a string, whose closing quote opens nothing.
            let is_closing = || {
                matches!(prefix.at(at + 1), b',' | b':' | b';' | b')' | b']' | b'}') && !BLANK.has(prefix.before(at))
            };
            match byte {
                b'\\' => at += 1,
                b'"' | b'\'' | b'`' if let Some(outer) = opened(byte) => depth = outer,
                b'"' | b'\'' | b'`' if is_closing() || byte == b'\'' && is_in_word() => {}
                b'"' | b'\'' | b'`' | b'(' | b'[' | b'{' if depth < DEEPEST => {
                    (stack[depth], depth) = (byte, depth + 1)
                }
                b')' | b']' | b'}' if depth > 0 && !QUOTE.has(stack[depth - 1]) => depth -= 1,
                _ => {}
            }
            at += 1;
        }
        let quote = stack[..depth].iter().copied().rfind(|&open| QUOTE.has(open)).unwrap_or(0);
        let innermost = stack.before(depth);
        Self { quote, bracket: if innermost == quote { 0 } else { innermost } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_ends_at_its_own_closing_quote() {
        for (line, inside) in [
            (r#""a\"b", "c""#, r#"a\"b"#),
            (r"'a'\''b' 'c'", r"a'\''b"),
            ("'a''b', 'c'", "a''b"),
            (r"'a\'", r"a\"),
            (r#"b"a" + "c""#, "a"),
            (r#""", "c""#, ""),
            ("“a” b", "a"),
            ("'cut", "cut"),
        ] {
            assert_eq!(&line[read(line.as_bytes(), 0).unwrap().inside], inside, "{line}");
        }
    }

    #[test]
    fn an_apostrophe_in_a_word_opens_nothing() {
        let open = Open::after(b"don't call(a[1], \"x (");
        assert_eq!((open.quote, open.bracket), (b'"', b'('));
        assert_eq!(Open::after(b"don't call(a[1], \"x\", ").quote, 0);
    }
}
