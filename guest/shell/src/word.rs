//! One word of a command line, and its quotes.

use std::ops::Range;

/// A word as it was typed.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    /// With its quotes.
    pub raw: &'a str,
    /// Where it starts in the command line.
    pub start: usize,
}

/// What encloses a byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Quoting {
    #[default]
    None,
    Single,
    Double,
}

/// A word without its quotes.
#[derive(Debug, Default)]
pub struct Unquoted {
    /// What the program gets, if nothing expands.
    pub text: String,
    /// The shell will put something else in place of a part of it.
    pub expands: bool,
}

/// The last component of a path.
pub fn file_name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| matches!(byte, b'/' | b'\\')).map_or(0, |slash| slash + 1)..]
}

/// Takes the quotes off `raw`.
pub fn unquote(raw: &str) -> Unquoted {
    let mut word = Unquoted::default();
    let mut characters = raw.chars().peekable();
    let mut open = Quoting::None;
    while let Some(character) = characters.next() {
        match (open, character) {
            (Quoting::None, '\'') => open = Quoting::Single,
            (Quoting::None, '"') => open = Quoting::Double,
            (Quoting::Single, '\'') | (Quoting::Double, '"') => open = Quoting::None,
            (Quoting::Single, _) => word.text.push(character),
            (_, '\\') => match characters.next_if(|next| open == Quoting::None || "$`\"\\\n".contains(*next)) {
                Some('\n') => {}
                escaped => word.text.push(escaped.unwrap_or('\\')),
            },
            _ => {
                let expansion = characters.peek().filter(|_| character == '$');
                word.expands |= character == '`' || expansion.is_some_and(|next| !" \"".contains(*next));
                word.text.push(character);
            }
        }
    }
    word
}

impl<'a> Word<'a> {
    /// Where it lies in the command line.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.raw.len()
    }

    /// What the program gets, if nothing expands.
    pub fn text(&self) -> String {
        let is_plain = !self.raw.bytes().any(|byte| matches!(byte, b'"' | b'\'' | b'\\'));
        if is_plain { self.raw.to_owned() } else { unquote(self.raw).text }
    }

    /// The word without a pair of quotes around all of it, which needs no copy.
    pub fn inside_quotes(&self) -> &'a str {
        let inside = |quote| self.raw.strip_prefix(quote)?.strip_suffix(quote);
        ['"', '\''].into_iter().find_map(inside).unwrap_or(self.raw)
    }
}

/// The name and the value, if `word` has the form `NAME=value`.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    let end = word.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
    Some((&word[..end], word[end..].strip_prefix('=')?)).filter(|_| end > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_come_off_as_in_a_shell() {
        for (raw, text, expands) in
            [(r#"a'b c'"d\"\e"\ f"#, r#"ab cd"\e f"#, false), ("'$a", "$a", false), ("\"${a}x", "${a}x", true)]
        {
            let word = unquote(raw);
            assert_eq!((word.text.as_str(), word.expands), (text, expands), "{raw}");
        }
    }
}
