//! Text that a model uses as if it were a placeholder, and that cannot be restored: a placeholder that was escaped, cut
//! or mistyped, the note that stands for withheld text, or the agent's own mask.

use crate::id::references;

const WORD: &str = "SECRET";
/// The opening bracket and the colon, as they come out of each kind of escaping.
const OPENINGS: [&str; 9] = ["<", "[", "&lt;", "&#60;", "&#x3c;", "%3c", "\\u003c", "\\x3c", "＜"];
const COLONS: [&str; 7] = [":", "%3a", "&#58;", "&#x3a;", "\\u003a", "\\:", "："];
/// So many hex digits do not follow the word by chance.
const MIN_ID_DIGITS: usize = 6;
const MAX_NOTE_BYTES: usize = 300;

/// What is left of a placeholder.
pub(super) struct Altered<'a> {
    pub text: &'a str,
    pub kind: &'a str,
    pub has_id: bool,
}

/// A quick test on the raw input, whose brackets a JSON writer may have escaped.
pub(super) fn may_need_review(input: &str, mask: Option<&str>) -> bool {
    [WORD, "secret:", "Secret:", "Context Gateway"].into_iter().chain(mask).any(|sign| input.contains(sign))
}

/// The remains of placeholders in `text`.
pub(super) fn altered(text: &str) -> impl Iterator<Item = Altered<'_>> {
    let starts = [WORD, "secret", "Secret"].into_iter().flat_map(|word| text.match_indices(word));
    starts.filter_map(|(start, word)| {
        let is_opened = OPENINGS.iter().any(|opening| {
            let at = start.checked_sub(opening.len());
            at.and_then(|at| text.get(at..start)).is_some_and(|before| before.eq_ignore_ascii_case(opening))
        });
        let rest = after_colon(&text[start + WORD.len()..])?.trim_start_matches(' ');
        let (kind, rest) =
            rest.split_at(rest.find(|next: char| !next.is_ascii_alphanumeric() && next != '-').unwrap_or(rest.len()));
        let id = after_colon(rest).unwrap_or(rest).trim_start_matches(' ');
        let digits = if after_colon(rest).is_some() { id.bytes().take_while(u8::is_ascii_hexdigit).count() } else { 0 };
        let has_id = digits >= MIN_ID_DIGITS
            || (kind.len() >= MIN_ID_DIGITS && is_opened && kind.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let end = if digits > 0 { text.len() - id.len() + digits } else { text.len() - rest.len() };
        let around = &text[text.floor_char_boundary(start.saturating_sub(1))..text.ceil_char_boundary(end + 1)];
        let is_whole = references(around).next().is_some();
        // `secret:name:123456` is an ordinary key of a cache or a cloud resource.
        let is_like_one = if word == WORD { is_opened || has_id } else { is_opened && has_id };
        (is_like_one && !is_whole && !kind.is_empty()).then(|| Altered { text: &text[start..end], kind, has_id })
    })
}

/// The first note in `text` that says that something was withheld.
pub(super) fn withheld_note(text: &str) -> Option<&str> {
    text.match_indices("Context Gateway").find_map(|(at, _)| {
        let reach =
            text.ceil_char_boundary(at.saturating_sub(MAX_NOTE_BYTES))..text.floor_char_boundary(at + MAX_NOTE_BYTES);
        let note = &text[reach.start + text[reach.start..at].rfind('[')?..at + text[at..reach.end].find(']')?];
        (note.contains("ithheld") && !note.contains(']')).then_some(note)
    })
}

fn after_colon(text: &str) -> Option<&str> {
    COLONS
        .iter()
        .find_map(|colon| text.split_at_checked(colon.len()).filter(|(start, _)| start.eq_ignore_ascii_case(colon)))
        .map(|(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_is_recognised_whatever_was_done_to_it() {
        for (text, expected) in [
            ("&lt;SECRET:api-key:0123456789ab&gt;", Some(true)),
            ("%3CSECRET%3Aapi-key%3A0123456789ab%3E", Some(true)),
            ("\\u003cSECRET:api-key:0123456789ab\\u003e", Some(true)),
            ("<SECRET:api-key:0123456789a>", Some(true)),
            ("<SECRET:api-key:0123456789ab", Some(true)),
            ("<secret:api-key:0123456789ab>", Some(true)),
            ("<SECRET: api-key: 0123456789ab>", Some(true)),
            ("<SECRET:0123456789ab>", Some(true)),
            ("SECRET:api-key:0123456789ab>", Some(true)),
            ("=SECRET:api-key:0123456789ab", None),
            ("<SECRET:api-key>", Some(false)),
            ("<SECRET:api-key:0123456789ab>", None),
            ("JWT_SECRET: value", None),
            ("arn:aws:secretsmanager:secret:db:0123456789ab", None),
        ] {
            assert_eq!(altered(text).next().map(|altered| altered.has_id), expected, "{text}");
        }
    }
}
