//! What the user is asked and what the model is told.

use super::choice::{Choice, LabelledChoice, Question};
use super::grants::Destination;
use super::uses::Use;
use crate::firewall::{Firewall, inert};

const ANSWER_TIMEOUT_MS: u32 = 120_000;
/// How much of a line is shown on either side of the placeholder.
const SHOWN_CHARACTERS: usize = 300;
const MAX_LISTED: usize = 3;
const MAX_QUESTION_ENTRIES: usize = 6;

const INSTEAD: &str = "Do not repeat it with the placeholder. Use the secret where it already is (an environment \
    variable, or the file that holds it, read by the command itself), or ask the user to put it in place.";
const READ_AGAIN: &str = "Read the file that holds the secret again, and use the placeholder that it shows.";
const EDIT_AROUND: &str = "Read the whole file again, or edit only the lines that are to change.";

/// Why a call does not run. Each holds placeholders or names, never a value.
pub(super) enum Refusal {
    UnreadableInput,
    NeedsEscaping(String),
    Garbled(String),
    WideFile,
    Altered(String),
    Withheld,
    Cut,
    Changed(String),
    Unseen(Option<String>),
    Unknown(String),
    Declined(String),
    Unanswered(String),
}

impl Refusal {
    pub fn declined(open: &[Use]) -> Self {
        if open.iter().any(Use::is_unknown) { Self::unknown(open) } else { Self::Declined(placeholders(open.iter())) }
    }

    pub fn unanswered(open: &[Use]) -> Self {
        if open.iter().any(Use::is_unknown) { Self::unknown(open) } else { Self::Unanswered(placeholders(open.iter())) }
    }

    fn unknown(open: &[Use]) -> Self {
        Self::Unknown(placeholders(open.iter().filter(|it| it.is_unknown())))
    }

    pub fn reason(&self) -> String {
        let (cause, advice) = match self {
            Self::UnreadableInput => {
                ("its input is too large or too deep to check for placeholders".to_owned(), "Send it in smaller parts.")
            }
            Self::NeedsEscaping(placeholder) => (
                format!("the secret behind {placeholder} has characters whose escaping there cannot be worked out"),
                "Put the placeholder alone as a whole value or argument, or have the command read the secret from its \
                 file or an environment variable.",
            ),
            Self::Garbled(placeholder) => {
                (format!("the secret behind {placeholder} was read in the wrong encoding"), INSTEAD)
            }
            Self::WideFile => (
                "the file is UTF-16, and this text would corrupt it".to_owned(),
                "Write its text without the NUL and replacement characters, or convert it with iconv first.",
            ),
            Self::Altered(text) => (
                format!(
                    "`{text}` is a placeholder that was escaped, cut or mistyped, and would stand where a secret should"
                ),
                "Copy the placeholder exactly as it was shown, with its angle brackets. Its value is escaped for you.",
            ),
            Self::Withheld => (
                "it would save the note about withheld text in place of that text".to_owned(),
                "Edit only the lines that are to change.",
            ),
            Self::Cut => ("it would leave only a part of a secret, which was shown cut".to_owned(), EDIT_AROUND),
            Self::Changed(placeholder) => (
                format!(
                    "the file does not hold the value behind {placeholder}, which may be mistyped or have been changed since it was read"
                ),
                READ_AGAIN,
            ),
            Self::Unseen(name) => (
                format!(
                    "it would overwrite {}, which the file holds now and you have not been shown",
                    name.as_deref().unwrap_or("a secret")
                ),
                EDIT_AROUND,
            ),
            Self::Unknown(list) => (format!("the value behind {list} is not known in this session"), READ_AGAIN),
            Self::Declined(list) => (format!("the user declined this use of {list}"), INSTEAD),
            Self::Unanswered(list) => (
                format!(
                    "this use of {list} needs the user's confirmation, and none was given. A secret goes unasked only into a \
                     file that has held it, into a .env file that git ignores, or as the credential of one plain command \
                     such as curl or psql to its own server"
                ),
                INSTEAD,
            ),
        };
        format!("Context Gateway refused this call, and nothing was run or changed: {cause}. {advice}")
    }
}

fn label(choice: Choice) -> &'static str {
    match choice {
        Choice::No => "No",
        Choice::Once => "Once",
        Choice::Session => "For this session",
        Choice::Always => "Always in this project",
        Choice::KeepPlaceholder => "Keep the placeholder",
    }
}

pub(super) fn question(firewall: &Firewall, open: &[Use], choices: impl Iterator<Item = Choice>) -> Question {
    let has_unknown = open.iter().any(Use::is_unknown);
    let entries = distinct(open.iter().map(|it| (entry(firewall, it), it)));
    let mut paragraphs: Vec<String> = entries
        .iter()
        .take(MAX_QUESTION_ENTRIES)
        .map(|(entry, it)| format!("{entry}:\n  {}", shown_line(firewall, it)))
        .collect();
    if let Some(rest) = entries.get(MAX_QUESTION_ENTRIES..).filter(|rest| !rest.is_empty()) {
        let places = distinct(rest.iter().map(|(_, it)| (place(firewall, it), ())));
        paragraphs.push(format!(
            "And {} more, to {}.",
            rest.len(),
            places.into_iter().map(|(place, ())| place).collect::<Vec<_>>().join(", ")
        ));
    }
    let title = if has_unknown { "Use a placeholder as plain text?" } else { "Use a hidden secret?" };
    let choices = choices.map(|choice| LabelledChoice { choice, label: label(choice) }).collect();
    Question { title: title.to_owned(), message: paragraphs.join("\n\n"), choices, timeout_ms: ANSWER_TIMEOUT_MS }
}

/// What the user is told when there was nobody to ask.
pub(super) fn unheard(firewall: &Firewall, open: &[Use]) -> String {
    let entries = distinct(open.iter().map(|it| (entry(firewall, it), ()))).into_iter().map(|(entry, ())| entry);
    let remedy =
        if open.iter().any(Use::is_unknown) { "" } else { " For unattended runs, set firewall.restore to \"always\"." };
    format!("Context Gateway refused a call, since nobody answered: {}.{remedy}", listed(entries.collect()))
}

fn entry(firewall: &Firewall, it: &Use) -> String {
    let place = place(firewall, it);
    match firewall.describe(it.spot.id).filter(|_| !it.is_unknown()) {
        None => {
            format!("The value behind {} is not known, so it would go to {place} as plain text", it.spot.placeholder)
        }
        Some(secret) => {
            let title = secret.name.as_ref().map(|_| secret.title.clone());
            let facts: Vec<String> =
                title.into_iter().chain(secret.source.as_ref().map(|source| format!("from {source}"))).collect();
            let facts = if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
            format!("{}{facts} would go to {place}", secret.label())
        }
    }
}

fn place(firewall: &Firewall, it: &Use) -> String {
    match &it.destination {
        Some(Destination::Command { .. }) | None => "this command".to_owned(),
        Some(destination) => firewall.printable(&destination.to_string()),
    }
}

/// The model wrote this text, so it must neither steer the terminal nor show a secret of its own.
fn shown_line(firewall: &Firewall, it: &Use) -> String {
    let line = firewall.printable(it.line.trim());
    let (before, after) = line.split_at(line.find(&it.spot.placeholder).unwrap_or_default());
    let start = before.char_indices().rev().nth(SHOWN_CHARACTERS).map_or(0, |(at, _)| at);
    let end = after.char_indices().nth(SHOWN_CHARACTERS).map_or(after.len(), |(at, _)| at);
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    inert(&format!("{}{}{}{}", mark(start > 0), &before[start..], &after[..end], mark(end < after.len())))
}

fn distinct<T>(items: impl Iterator<Item = (String, T)>) -> Vec<(String, T)> {
    let mut seen = foldhash::HashSet::default();
    items.filter(|(text, _)| seen.insert(text.clone())).collect()
}

fn placeholders<'a>(uses: impl Iterator<Item = &'a Use>) -> String {
    listed(
        distinct(uses.map(|it| (it.spot.placeholder.clone(), ())))
            .into_iter()
            .map(|(placeholder, ())| placeholder)
            .collect(),
    )
}

fn listed(items: Vec<String>) -> String {
    match items.split_at_checked(MAX_LISTED) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}
