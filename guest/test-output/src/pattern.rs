//! Line patterns, matched from the start of a line in linear time.
//!
//! | In a pattern | Matches |
//! |---|---|
//! | a space | one or more spaces or tabs |
//! | `<n>` | a number |
//! | `<1+>` | a number other than 0 |
//! | `*` | anything, up to the first place where the next piece matches; that piece starts with a literal or a space |
//! | `$` | the end of the line |

pub(crate) fn matches(pattern: &[u8], line: &[u8]) -> bool {
    let mut state = match_piece(pattern, line);
    while let Some(([_star, pattern @ ..], line)) = state {
        state = find_piece(pattern, line);
    }
    state.is_some()
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn find_piece<'a>(pattern: &'a [u8], mut line: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let &first = pattern.first()?;
    loop {
        let start = if first == b' ' { line.iter().position(is_blank) } else { memchr::memchr(first, line) };
        line = line.get(start?..)?;
        if let Some(rest) = match_piece(pattern, line) {
            return Some(rest);
        }
        // Trying each blank of a run in turn would take quadratic time.
        line = if first == b' ' { skip_some(line, is_blank)? } else { line.get(1..)? };
    }
}

/// Matches up to the next `*`, and returns what is left of the pattern and of the line.
fn match_piece<'a>(mut pattern: &'a [u8], mut line: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    loop {
        (pattern, line) = match pattern {
            [] | [b'*', ..] => return Some((pattern, line)),
            [b'$', rest @ ..] if line.is_empty() => (rest, line),
            [b' ', rest @ ..] => (rest, skip_some(line, is_blank)?),
            [b'<', b'n', b'>', rest @ ..] => (rest, skip_some(line, u8::is_ascii_digit)?),
            [b'<', b'1', b'+', b'>', rest @ ..] if line.first() != Some(&b'0') => {
                (rest, skip_some(line, u8::is_ascii_digit)?)
            }
            [literal, rest @ ..] if *literal != b'$' && line.first() == Some(literal) => (rest, line.get(1..)?),
            _ => return None,
        };
    }
}

fn skip_some(line: &[u8], class: fn(&u8) -> bool) -> Option<&[u8]> {
    let length = line.iter().take_while(|byte| class(byte)).count();
    line.get(length..).filter(|_| length > 0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_element_matches_what_the_table_says() {
        for (pattern, line, expected) in [
            ("ok <n>", "ok \t 12 more", true),
            ("ok <n>", "ok12", false),
            ("ok <n>$", "ok 12 more", false),
            ("ok$", "ok$", false),
            ("<1+> failed", "10 failed", true),
            ("<1+> failed", "0 failed", false),
            ("Tests:* <1+> failed", "Tests: 0 failed, 10 passed", false),
            ("*(<n>,<n>): e", "app/(auth)/a.ts(1,2): error", true),
            ("a*b*c", "a c b", false),
        ] {
            assert_eq!(super::matches(pattern.as_bytes(), line.as_bytes()), expected, "{pattern} on {line}");
        }
    }
}
