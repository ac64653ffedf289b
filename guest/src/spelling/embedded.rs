//! Syntaxes that stand inside a string of any format: URLs and connection strings.

use super::Layer;

const PASSWORD_KEYS: [&str; 2] = ["password", "pwd"];
/// Drivers named like this quote with braces, and ADO.NET with double quotes.
const BRACED_DIALECTS: [&str; 3] = ["driver=", "dsn=", "jdbc:"];
const LIBPQ_KEYS: [&str; 2] = ["host=", "dbname="];

/// The layer of a value that stands between these two parts of a string.
pub(super) fn layer(before: &str, after: &str) -> Option<Layer> {
    in_connection_string(before, after).or_else(|| in_url(before, after))
}

fn in_url(before: &str, after: &str) -> Option<Layer> {
    let ends_url = |character: char| character.is_whitespace() || "\"'`".contains(character);
    let (_, address) = before.rsplit(ends_url).next()?.rsplit_once("://")?;
    let rest = after.split(ends_url).next()?;
    if !address.contains(['/', '?', '@']) && rest.split(['/', '?']).next()?.contains('@') {
        Some(Layer::Percent)
    } else if address.contains('?') && address.ends_with('=') {
        Some(Layer::Query)
    } else {
        Some(Layer::unknown(before, after))
    }
}

fn in_connection_string(before: &str, after: &str) -> Option<Layer> {
    let quote = before.chars().next_back().filter(|last| "\"'{".contains(*last));
    let lead = before[..before.len() - usize::from(quote.is_some())].trim_end().strip_suffix('=')?.trim_end();
    let (lead, after) = (lead.to_ascii_lowercase(), after.to_ascii_lowercase());
    let others = PASSWORD_KEYS.iter().find_map(|key| lead.strip_suffix(key))?;
    if others.ends_with(|last: char| last.is_alphanumeric() || "_-.?&".contains(last)) {
        return None;
    }
    let mentions = |keys: &[&str]| keys.iter().any(|key| others.contains(key) || after.contains(key));
    let rest = after.trim_start_matches(['"', '\'', '}']);
    if others.trim_end().ends_with(';') || (rest.starts_with(';') && rest.contains('=')) {
        return Some(match quote {
            Some('{') => Layer::Doubled('}'),
            Some(quote) => Layer::Doubled(quote),
            None if mentions(&BRACED_DIALECTS) => Layer::ConnectionAlone(['{', '}']),
            None => Layer::ConnectionAlone(['"'; 2]),
        });
    }
    match quote {
        Some('\'') if mentions(&LIBPQ_KEYS) => Some(Layer::LIBPQ_QUOTED),
        None if mentions(&LIBPQ_KEYS) => Some(Layer::LibpqAlone),
        _ => None,
    }
}
