//! Fills variables and substitutions into a word or a here-document.

use crate::lexer::substitution_end;

/// What an expansion stands for.
pub(crate) trait Scope {
    fn variable(&mut self, name: &str) -> Option<String>;
    fn substitution(&mut self, script: &str) -> String;
}

/// `raw` without its quotes, and with what `scope` knows filled in. In a here-document quotes are plain text.
pub(crate) fn expand(raw: &str, is_document: bool, scope: &mut impl Scope) -> String {
    let (mut text, mut at, mut is_quoted) = (String::new(), 0, is_document);
    while let Some(character) = raw.get(at..).and_then(|rest| rest.chars().next()) {
        at += character.len_utf8();
        let rest = &raw[at..];
        let until = |close: char| &rest[..rest.find(close).unwrap_or(rest.len())];
        match character {
            '"' if !is_document => is_quoted = !is_quoted,
            '\'' if !is_quoted => {
                text.push_str(until('\''));
                at += until('\'').len() + 1;
            }
            '\\' => {
                let is_special = |next: &char| !is_quoted || "$`\\\n".contains(*next) || (*next == '"' && !is_document);
                let escaped = rest.chars().next().filter(is_special);
                at += escaped.map_or(0, char::len_utf8);
                text.extend(escaped.or(Some('\\')).filter(|escaped| *escaped != '\n'));
            }
            '`' => {
                text.push_str(&scope.substitution(until('`')));
                at += until('`').len() + 1;
            }
            '$' if rest.starts_with('(') => {
                let end = substitution_end(raw, at + 1);
                let is_arithmetic = rest.starts_with("((");
                text.push_str(&if is_arithmetic { "$()".to_owned() } else { scope.substitution(&raw[at + 1..end]) });
                at = end + 1;
            }
            '$' if rest.starts_with('{') => {
                let inside = &until('}')[1..];
                let (name, operation) = inside.split_at(name_length(inside));
                let default = [":-", ":=", "-"].iter().find_map(|operator| operation.strip_prefix(operator));
                text.push_str(
                    &scope.variable(name).or(default.map(String::from)).unwrap_or_else(|| format!("${{{inside}}}")),
                );
                at += inside.len() + 2;
            }
            '$' => {
                let is_one_character = rest.starts_with(|next: char| next == '@' || next.is_ascii_digit());
                let name = &rest[..if is_one_character { 1 } else { name_length(rest) }];
                text.push_str(&scope.variable(name).unwrap_or_else(|| format!("${name}")));
                at += name.len();
            }
            _ => text.push(character),
        }
    }
    text
}

fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}
