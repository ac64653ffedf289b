//! Small operations on words and text.

use std::ops::Range;

/// The words of a name in lower case, whether they are joined by punctuation or by capitals.
pub(crate) fn of_name(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut follows_lower_case = false;
    for character in name.chars() {
        if !character.is_alphanumeric() || (character.is_uppercase() && follows_lower_case) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character.is_alphanumeric()) {
            word.push(character.to_ascii_lowercase());
        }
        follows_lower_case = character.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether `character` can be part of a variable's or a key's name.
pub(crate) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// The name that `text` ends with, which may be empty.
pub(crate) fn last_name(text: &str) -> &str {
    &text[text.trim_end_matches(is_name_character).len()..]
}

/// `text` with each of these stretches, which are in order, replaced.
pub(crate) fn spliced(text: &str, replacements: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut spliced, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in replacements {
        spliced.push_str(&text[copied..span.start]);
        spliced.push_str(&replacement);
        copied = span.end;
    }
    spliced + &text[copied..]
}

/// Where `part`, which is a slice of `text`, lies in it.
pub(crate) fn span_in(text: &[u8], part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Where the first `wanted` stands that no backslash escapes.
pub(crate) fn find_unescaped(text: &str, wanted: char) -> Option<usize> {
    let mut is_escaped = false;
    text.find(|character| {
        let is_found = character == wanted && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_found
    })
}

/// Whether `word` has the groups of a UUID.
pub(crate) fn is_uuid(word: &str) -> bool {
    word.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
