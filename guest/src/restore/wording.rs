//! What the user is asked and what the model is told.

use super::{Request, Target};
use crate::firewall::{Destination, Firewall};
use crate::tool::Question;

const ANSWER_TIMEOUT_MS: u32 = 120_000;
const MAX_SHOWN_CHARACTERS: usize = 2000;
const MAX_LISTED_PLACEHOLDERS: usize = 3;

const INSTEAD: &str = "Do not repeat it with the placeholder. Use the secret where it already is (an environment \
    variable, or the file that holds it, read by the command itself), or ask the user to put it in place.";

const READ_AGAIN: &str = "The value behind a placeholder is not known in this session, as after a restart. Read the \
    file that holds the secret again, and use the placeholder that it shows.";

pub(super) enum Refusal<'a> {
    UnreadableInput,
    NeedsEscaping { placeholder: &'a str },
    Declined { requests: &'a [Request<'a>] },
    Unanswered { requests: &'a [Request<'a>] },
}

impl Refusal<'_> {
    pub fn reason(&self) -> String {
        let cause = match self {
            Self::UnreadableInput => "its input holds a placeholder and is too large or too deep to check".to_owned(),
            Self::NeedsEscaping { placeholder } => format!(
                "the secret behind {placeholder} has characters that would need escaping there (it may work alone \
                 between single quotes, or within the quotes that it had before)"
            ),
            Self::Declined { requests } => format!("the user declined this use of {}", listed(requests.iter())),
            Self::Unanswered { requests } => format!(
                "this use of {} needs the user's confirmation, and none was given. A placeholder stands for a hidden \
                 secret, which is restored unasked only into a file that already holds it",
                listed(requests.iter())
            ),
        };
        let advice = match self {
            Self::Declined { requests } if requests.iter().all(|request| !request.is_known) => READ_AGAIN,
            _ => INSTEAD,
        };
        format!("Context Gateway refused this call, and nothing was run or changed: {cause}. {advice}")
    }
}

pub(super) fn question(firewall: &mut Firewall, target: Target, requests: &[Request]) -> Question {
    let mut shown = |text: &str, keeps_lines| display(firewall, text, keeps_lines);
    let (place, detail) = match target {
        Target::File { path } => (format!("the file {}", shown(path, false)), None),
        Target::Command { tool, command } => {
            (format!("this {} command", shown(tool, false)), Some(shown(command, true)))
        }
        Target::Tool { tool, input } => (format!("this call of {}", shown(tool, false)), Some(shown(input, false))),
    };
    let (known, unknown): (Vec<_>, Vec<_>) = requests.iter().partition(|request| request.is_known);

    let mut paragraphs = Vec::new();
    if !known.is_empty() {
        let mut kinds: Vec<&str> = known.iter().map(|request| request.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        paragraphs.push(format!(
            "Put the real {} behind {} into {place}?",
            kinds.join(" and "),
            listed(known.iter().copied())
        ));
    }
    if !unknown.is_empty() {
        let placeholders = listed(unknown.iter().copied());
        paragraphs.push(format!(
            "The value behind {placeholders} is not known. Put the placeholder itself into {place}, as plain text? \
             It will not work as a credential."
        ));
    }
    paragraphs.extend(detail);
    let title = if known.is_empty() { "Use a placeholder as plain text?" } else { "Use a hidden secret?" };
    Question { title: title.to_owned(), message: paragraphs.join("\n\n"), timeout_ms: ANSWER_TIMEOUT_MS }
}

fn listed<'a>(requests: impl ExactSizeIterator<Item = &'a Request<'a>>) -> String {
    let more = requests.len().saturating_sub(MAX_LISTED_PLACEHOLDERS);
    let list = requests.take(MAX_LISTED_PLACEHOLDERS).map(|request| request.placeholder).collect::<Vec<_>>().join(", ");
    if more == 0 { list } else { format!("{list} and {more} more") }
}

/// The model wrote this text, so it must neither steer the terminal nor show a secret of its own.
fn display(firewall: &mut Firewall, text: &str, keeps_lines: bool) -> String {
    let redacted = firewall.redact_text(text.into(), Destination::Audit).unwrap_or_default().text;
    let redacted = String::from_utf8_lossy(&redacted);
    let mut characters = redacted.chars();
    let mut shown = String::new();
    for character in characters.by_ref().take(MAX_SHOWN_CHARACTERS) {
        let reorders_text =
            matches!(character, '\u{200E}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if (character.is_control() && !(keeps_lines && character == '\n')) || reorders_text {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    match characters.count() {
        0 => shown,
        rest => format!("{shown} [and {rest} more characters that are not shown]"),
    }
}
