//! What the user is asked and told.

use super::choice::{Choice, Question};
use super::destination::Destination;
use super::refusal::Refusal;
use super::uses::Use;
use crate::firewall::{Firewall, escape_controls};
use crate::workplace::file_name;

/// How much of a line is shown on either side of the placeholder.
const SHOWN_CHARACTERS: usize = 300;
/// A longer command is shown by its first and last lines, and those with a placeholder or a destination.
const MAX_COMMAND_LINES: usize = 20;
const EDGE_LINES: usize = 3;
const MAX_LISTED: usize = 3;
const MAX_QUESTION_ENTRIES: usize = 6;

/// The refusal for uses that the user said no to.
pub(super) fn declined(open: &[Use]) -> Refusal {
    unknown(open).unwrap_or_else(|| Refusal::Declined(placeholders(open.iter())))
}

/// The refusal for uses that nobody answered for.
pub(super) fn unanswered(open: &[Use]) -> Refusal {
    unknown(open).unwrap_or_else(|| Refusal::Unanswered(placeholders(open.iter())))
}

fn unknown(open: &[Use]) -> Option<Refusal> {
    open.iter().any(Use::is_unknown).then(|| Refusal::Unknown(placeholders(open.iter().filter(|it| it.is_unknown()))))
}

pub(super) fn question(firewall: &Firewall, open: &[Use], choices: impl Iterator<Item = Choice>) -> Question {
    let has_unknown = open.iter().any(Use::is_unknown);
    let entries = distinct(open.iter().map(|it| (entry(firewall, it), it)));
    let mut paragraphs: Vec<String> = entries
        .iter()
        .take(MAX_QUESTION_ENTRIES)
        .map(|(entry, it)| match it.spot.route.command {
            Some(_) => format!("{entry}."),
            None => format!("{entry}:\n  {}", shown_line(firewall, it.line.trim(), &it.spot.placeholder)),
        })
        .collect();
    if let Some(rest) = entries.get(MAX_QUESTION_ENTRIES..).filter(|rest| !rest.is_empty()) {
        let places = distinct(rest.iter().map(|(_, it)| (place(firewall, it), ())));
        paragraphs.push(format!(
            "And {} more, to {}.",
            rest.len(),
            places.into_iter().map(|(place, ())| place).collect::<Vec<_>>().join(", ")
        ));
    }
    paragraphs.extend(
        open.iter()
            .find_map(|it| it.spot.route.command.as_deref())
            .map(|command| shown_command(firewall, command, open)),
    );
    let title = if has_unknown { "Use a placeholder as plain text?" } else { "Use a hidden secret?" };
    Question::new(title, paragraphs.join("\n\n"), choices)
}

/// What the user is told when there was nobody to ask.
pub(super) fn unanswered_notice(firewall: &Firewall, open: &[Use]) -> String {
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
        None => "this command".to_owned(),
        Some(destination) => firewall.printable(&destination.to_string()),
    }
}

fn shown_command(firewall: &Firewall, command: &str, open: &[Use]) -> String {
    let signs = open.iter().flat_map(|it| match &it.destination {
        Some(Destination::File(path)) => [file_name(path), &it.spot.placeholder],
        Some(Destination::Host(name) | Destination::Variable(name)) => {
            [name.trim_start_matches('*'), &it.spot.placeholder]
        }
        _ => [it.spot.placeholder.as_str(); 2],
    });
    let signs: Vec<String> = distinct(signs.map(|sign| (sign.to_owned(), ())))
        .into_iter()
        .map(|(sign, ())| sign)
        .take(MAX_COMMAND_LINES)
        .collect();
    let lines: Vec<&str> = command.trim().lines().collect();
    let (mut shown, mut telling) = (vec!["The command:".to_owned()], 0);
    for (at, line) in lines.iter().enumerate() {
        let sign = signs.iter().find(|sign| line.contains(*sign));
        telling += usize::from(sign.is_some());
        let is_at_edge = at < EDGE_LINES || at + EDGE_LINES >= lines.len();
        if lines.len() <= MAX_COMMAND_LINES || is_at_edge || (sign.is_some() && telling <= MAX_COMMAND_LINES) {
            shown.push(shown_line(firewall, &line.replace('\t', "    "), sign.map_or("", String::as_str)));
        } else if shown.last().is_some_and(|last| last != "…") {
            shown.push("…".to_owned());
        }
    }
    shown.join("\n  ")
}

/// The part of a line around `sign`. The model wrote it, so it must neither steer the terminal nor show a secret.
fn shown_line(firewall: &Firewall, line: &str, sign: &str) -> String {
    let line = firewall.printable(line);
    let (before, after) = line.split_at(line.find(sign).unwrap_or_default());
    let start = before.char_indices().rev().nth(SHOWN_CHARACTERS).map_or(0, |(at, _)| at);
    let end = after.char_indices().nth(SHOWN_CHARACTERS).map_or(after.len(), |(at, _)| at);
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    escape_controls(&format!("{}{}{}{}", mark(start > 0), &before[start..], &after[..end], mark(end < after.len())))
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
