//! The new secrets in the output of a command that makes them, such as `openssl rand`.

use std::ops::Range;

use context_gateway_scanner::{is_strong, placeholder};
use context_gateway_shell::assignment;

/// Shorter random text is a suffix for a name, or an id.
const MIN_BYTES: usize = 12;

/// The words of `output` that are random, and that the command `line` does not spell out itself.
pub(super) fn values(output: &str, line: &str) -> Vec<Range<usize>> {
    let is_alone = !output.trim().contains(char::is_whitespace);
    let mut start = 0;
    let words = output.split_inclusive(char::is_whitespace).filter_map(|piece| {
        let (word, word_start) = (piece.trim_end(), start);
        start += piece.len();
        let labelled = assignment(word).filter(|(name, _)| line.contains(name)).map_or(word, |(_, value)| value);
        // Laravel's prefix is no part of the key.
        let rest = labelled.strip_prefix("base64:").unwrap_or(labelled);
        let inside =
            |quote| rest.trim_end_matches(',').trim_start_matches('b').strip_prefix(quote)?.strip_suffix(quote);
        let value = ['"', '\''].into_iter().find_map(inside).unwrap_or(rest);
        let at = word_start + word.rfind(value)?;
        let is_new = value.len() >= MIN_BYTES && !line.contains(value) && !value.contains(placeholder::OPENING);
        (is_new && (is_alone || is_random(value))).then_some(at..at + value.len())
    });
    words.collect()
}

/// Whether a word among other output is the generator's, and no path, time, UUID or word of a message.
fn is_random(word: &str) -> bool {
    let is_uuid = word.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    let is_time = word.chars().all(|next| next.is_ascii_digit() || "-+:.TZ".contains(next));
    let is_padded_base64 = word.ends_with('=') && word.len().is_multiple_of(4) && word.chars().any(char::is_lowercase);
    !is_uuid && !is_time && !word.contains("://") && (is_padded_base64 || is_strong(word.as_bytes()))
}
