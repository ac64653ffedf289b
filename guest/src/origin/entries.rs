//! The entries that a secret store prints, as a table, as settings or as JSON.

use std::ops::Range;

use context_gateway_scanner::{credential_kind, is_likely_secret, is_strong};

use crate::words::{is_name_character, span_in};

/// What stands between a name and its value, and around the value.
const FRAME: [char; 7] = [' ', '\t', '"', '\\', ':', '=', '│'];

/// Each value that looks like a secret, with its name. A store also holds regions and user names, and prints metadata.
pub(super) fn values(output: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let entries = output.lines().flat_map(|line| line.split("\",")).filter_map(entry);
    let secrets = entries.filter(|(name, value)| {
        // Skip metadata. A name counts if `password_<name>` would still be a credential, which `password_id` is not.
        let is_neutral_name = credential_kind(format!("password_{name}").as_bytes()).is_some();
        is_neutral_name && is_strong(value.as_bytes()) && is_likely_secret(value.as_bytes())
    });
    secrets.map(|(name, value)| (name, span_in(output.as_bytes(), value)))
}

/// The name and the one word after it. Of records within one another, the innermost counts.
fn entry(text: &str) -> Option<(&str, &str)> {
    let text = ["{\"", "{\\\""].iter().fold(text, |text, opening| text.rsplit(opening).next().unwrap_or(text));
    let text = text.trim_start_matches(|first| !is_name_character(first));
    let (name, rest) = text.split_at(text.find(|next| !is_name_character(next))?);
    let value = rest.trim_start_matches(FRAME);
    let is_quoted = rest[..rest.len() - value.len()].ends_with('"');
    let value =
        if is_quoted { value.split('"').next()?.trim_end_matches('\\') } else { value.trim_end_matches([' ', '│']) };
    (rest.starts_with(FRAME) && !value.contains(' ')).then_some((name, value))
}
