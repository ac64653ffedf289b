//! The new secrets in the output of a command that makes them, such as `openssl rand`.

use std::ops::Range;

use context_gateway_scanner::{is_strong, placeholder};
use context_gateway_shell::assignment;

use crate::words::{is_uuid, span_in};

/// Shorter random text is a suffix for a name, or an id.
const MIN_BYTES: usize = 12;

/// The words of `output` that are random, and that the command `line` does not spell out itself.
pub(super) fn values(output: &str, line: &str) -> Vec<Range<usize>> {
    let is_alone = !output.trim().contains(char::is_whitespace);
    let is_value = |value: &&str| {
        let is_new = value.len() >= MIN_BYTES && !line.contains(value) && !value.contains(placeholder::OPENING);
        is_new && (is_alone || is_random(value))
    };
    let values = output.split_whitespace().flat_map(|word| values_in(word, line)).filter(is_value);
    values.map(|value| span_in(output.as_bytes(), value)).collect()
}

/// A word without the label that the command gives it, or the strings in it if it is a piece of a printed object.
fn values_in<'a>(word: &'a str, line: &str) -> Vec<&'a str> {
    let rest = assignment(word).filter(|(name, _)| line.contains(name)).map_or(word, |(_, value)| value);
    let opening = rest.trim_start_matches(['{', '[', '(', 'b']).chars().next();
    match opening.filter(|quote| matches!(quote, '"' | '\'') && rest.matches(*quote).count().is_multiple_of(2)) {
        Some(quote) => rest.split(quote).skip(1).step_by(2).collect(),
        // Laravel's prefix is no part of the key.
        None => vec![rest.strip_prefix("base64:").unwrap_or(rest)],
    }
}

/// Whether a word among other output is the generator's, and no path, time, UUID or word of a message.
fn is_random(word: &str) -> bool {
    let is_time = word.chars().all(|next| next.is_ascii_digit() || "-+:.TZ".contains(next));
    let is_padded_base64 = word.ends_with('=') && word.len().is_multiple_of(4) && word.chars().any(char::is_lowercase);
    !is_uuid(word) && !is_time && !word.contains("://") && (is_padded_base64 || is_strong(word.as_bytes()))
}
