//! The `s/old/new/` of sed and Perl.

use std::ops::Range;

use crate::words::find_unescaped;

const DELIMITERS: &str = "/|#,:@!%~^;";

/// One substitution in a piece of code.
pub(crate) struct Substitution {
    pub delimiter: char,
    pub pattern: Range<usize>,
    pub replacement: Range<usize>,
    /// Perl's `e` flag makes the replacement code.
    pub is_evaluated: bool,
}

impl Substitution {
    /// The one whose pattern or replacement holds the byte at `offset`, or ends there.
    pub fn around(code: &str, offset: usize) -> Option<Self> {
        let mut at = 0;
        loop {
            at += code.get(at..offset)?.find('s')? + 1;
            let starts_command = !code[..at - 1].ends_with(|last: char| last.is_alphabetic() || "_\\".contains(last));
            let Some(delimiter) = code[at..].chars().next().filter(|next| starts_command && DELIMITERS.contains(*next))
            else {
                continue;
            };
            let pattern = part(code, at + 1, delimiter)?;
            let replacement = part(code, pattern.end + 1, delimiter)?;
            at = replacement.end + 1;
            if offset < at {
                let is_evaluated = code[at..].chars().take_while(char::is_ascii_alphabetic).any(|flag| flag == 'e');
                return Some(Self { delimiter, pattern, replacement, is_evaluated });
            }
        }
    }
}

/// From `start` to the next delimiter that has no backslash before it.
fn part(code: &str, start: usize, delimiter: char) -> Option<Range<usize>> {
    Some(start..start + find_unescaped(&code[start..], delimiter)?)
}
