//! What a scrub did, or would do.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use context_gateway::types::{Grade, Secret};

use super::knowledge::Knowledge;
use super::plan::Plan;
use super::verdict::{Reason, Verdict};
use crate::sessions::is_expired;
use crate::terminal::{ALARM, DIM, GOOD, HEADING, count, inert};

const MAX_FILES: usize = 20;
const MAX_CREDENTIALS: usize = 30;

pub fn render(plan: &Plan, knowledge: &Knowledge, verdicts: &[Verdict], has_written: bool) -> String {
    let (left, cleaned): (Vec<_>, Vec<_>) = verdicts.iter().partition(|verdict| verdict.left.is_some());
    let mut sections = vec![cleaned_files(&cleaned, plan.targets.len(), has_written)];
    sections.extend(left_files(plan, left, !cleaned.is_empty()));
    if !verdicts.is_empty() {
        sections.push(rotation(knowledge));
    }
    if !has_written && !cleaned.is_empty() {
        sections.push(format!("{HEADING}Nothing was changed.{HEADING:#} Add --write to clean these files.\n"));
    }
    sections.join("\n")
}

fn cleaned_files(cleaned: &[&Verdict], files: usize, has_written: bool) -> String {
    let files = count(files as u64, "file");
    if cleaned.is_empty() {
        return format!("{GOOD}Nothing to clean{GOOD:#} in {files}.\n");
    }
    let secrets = cleaned.iter().flat_map(|verdict| &verdict.ids).collect::<BTreeSet<_>>().len() as u64;
    let verb = if has_written { "Hid" } else { "Would hide" };
    let mut text = format!("{HEADING}{verb} {} in {} of {files}{HEADING:#}\n", count(secrets, "secret"), cleaned.len());
    text.extend(cleaned.iter().take(MAX_FILES).map(|verdict| file_line(verdict)));
    text + &more(cleaned.len(), MAX_FILES)
}

fn file_line(verdict: &Verdict) -> String {
    let held =
        if verdict.ids.is_empty() { "deleted rows".to_owned() } else { count(verdict.ids.len() as u64, "secret") };
    format!("  {} {DIM}({held}){DIM:#}\n", inert(&verdict.path.to_string_lossy()))
}

fn more(total: usize, shown: usize) -> String {
    if total > shown { format!("  {DIM}and {} more{DIM:#}\n", total - shown) } else { String::new() }
}

/// Every one is named.
fn left_files(plan: &Plan, mut left: Vec<&Verdict>, has_secrets: bool) -> Vec<String> {
    left.sort_by_key(|verdict| (verdict.left, &verdict.path));
    let group = |verdicts: &[&Verdict]| {
        let why = match verdicts[0].left {
            Some(Reason::InUse) => "in use. Close the agent and scrub again",
            Some(Reason::NotNamed) => "shared with sessions that you did not name. Scrub the agent's whole folder",
            Some(Reason::UndoCopy) => "the agent's undo restores from these",
            Some(Reason::HardLink) => "these have a second name, a hard link, under which the old text stays",
            Some(Reason::NotASession) | None => "a login, a setting, or something else that is no session",
        };
        let files: String = verdicts.iter().map(|verdict| file_line(verdict)).collect();
        format!("{ALARM}Left with secrets:{ALARM:#} {why}\n{files}")
    };
    let mut sections: Vec<_> = left.chunk_by(|a, b| a.left == b.left).map(group).collect();
    if has_secrets && !plan.undo_repositories.is_empty() {
        let folders = plan.undo_repositories.iter().map(|folder| format!("  {}\n", inert(&folder.to_string_lossy())));
        let heading =
            format!("{HEADING}Left unchecked:{HEADING:#} compressed copies that the agent's undo restores from\n");
        sections.push([heading].into_iter().chain(folders).collect());
    }
    sections
}

/// `report` cannot list them once they are gone.
fn rotation(knowledge: &Knowledge) -> String {
    let mut text = format!(
        "{HEADING}Scrubbing is no substitute for rotating.{HEADING:#} What was sent to a provider stays there, and \
        backups keep the old files.\n"
    );
    let mut credentials: Vec<_> =
        knowledge.secrets.values().filter(|secret| secret.grade == Grade::Credential && !is_expired(secret)).collect();
    credentials.sort_by_key(|secret| (!secret.is_certain, &secret.title, &secret.name));
    for Secret { title, name, source, rotate, .. } in credentials.iter().take(MAX_CREDENTIALS) {
        let facts: Vec<_> = [Some(title), name.as_ref(), source.as_ref(), rotate.as_ref()]
            .into_iter()
            .flatten()
            .map(|fact| inert(fact))
            .collect();
        let _ = writeln!(text, "  {}", facts.join(" · "));
    }
    text + &more(credentials.len(), MAX_CREDENTIALS)
}
