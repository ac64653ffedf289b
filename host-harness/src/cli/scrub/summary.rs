//! What a scrub did, or would do.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Write as _;

use context_gateway::types::{Grade, Secret};
use context_gateway_agents::{Agent, Protection};

use super::journal::KEPT_DAYS;
use super::knowledge::Knowledge;
use super::verdict::Verdict;
use crate::sessions::is_expired;
use crate::stored::{Plan, Reason};
use crate::terminal::{ALARM, CAUTION, DIM, GOOD, HEADING, count, inert};

const MAX_FILES: usize = 20;
const MAX_EXCERPTS_PER_FILE: usize = 5;
const MAX_CREDENTIALS: usize = 30;

pub struct Summary<'a> {
    pub plan: &'a Plan,
    pub knowledge: &'a Knowledge,
    pub verdicts: &'a [Verdict],
    pub has_written: bool,
    pub can_undo: bool,
}

impl Summary<'_> {
    pub fn render(&self) -> String {
        let (skipped, cleaned): (Vec<_>, Vec<_>) =
            self.verdicts.iter().partition(|verdict| verdict.skip_reason.is_some());
        let mut sections = vec![self.cleaned_files(&cleaned)];
        sections.extend(skipped_files(self.plan, skipped, !cleaned.is_empty()));
        sections.extend(self.reminded_agents(&cleaned));
        if !self.verdicts.is_empty() {
            sections.push(rotation(self.knowledge));
        }
        if !self.has_written && !cleaned.is_empty() {
            sections.push(format!("{HEADING}Nothing was changed.{HEADING:#} Add --write to clean these files.\n"));
        }
        if self.can_undo && !cleaned.is_empty() {
            sections.push(format!(
                "For {KEPT_DAYS} days, `context-gateway scrub --undo` puts it all back from a sealed copy.\n"
            ));
        }
        sections.join("\n")
    }

    /// A preview shows each secret's surroundings once, so that a false alarm can be seen for what it is.
    fn cleaned_files(&self, cleaned: &[&Verdict]) -> String {
        let files = count(self.plan.targets.len() as u64, "file");
        if cleaned.is_empty() {
            return format!("{GOOD}Nothing to clean{GOOD:#} in {files}.\n");
        }
        let ids: BTreeSet<_> = cleaned.iter().flat_map(|verdict| &verdict.secrets).map(|(id, _)| id).collect();
        let (verb, secrets) = (if self.has_written { "Hid" } else { "Would hide" }, count(ids.len() as u64, "secret"));
        let mut text = format!("{HEADING}{verb} {secrets} in {} of {files}{HEADING:#}\n", cleaned.len());
        let mut cleaned = cleaned.to_vec();
        cleaned.sort_by_key(|verdict| Reverse((verdict.sent_ids.len(), verdict.secrets.len())));
        let mut shown = BTreeSet::new();
        for verdict in cleaned.iter().take(MAX_FILES) {
            text += &file_line(verdict);
            let unseen = verdict.secrets.iter().filter(|(id, _)| !self.has_written && shown.insert(id));
            for (_, excerpt) in unseen.take(MAX_EXCERPTS_PER_FILE) {
                let _ = writeln!(text, "    {DIM}{}{DIM:#}", inert(excerpt));
            }
        }
        text + &more(cleaned.len(), MAX_FILES)
    }

    fn reminded_agents(&self, cleaned: &[&Verdict]) -> Option<String> {
        let agents: BTreeSet<_> = cleaned.iter().filter_map(|verdict| verdict.reminded).collect();
        let line = |agent: &Agent| {
            let advice = match agent.table().protection {
                Protection::Plugin(_) => "run `context-gateway install` before you resume".to_owned(),
                Protection::Hooks | Protection::Proxy(_) => {
                    format!("resume with `context-gateway run {}`", agent.programs()[0])
                }
            };
            format!("  {}: {advice}\n", agent.title())
        };
        let tells = if self.has_written { "now tells" } else { "would tell" };
        let heading = format!(
            "{CAUTION}With no plugin, an agent could write placeholders over real values.{CAUTION:#} A line in each \
            session {tells} the model to read a file again before it writes it.\n"
        );
        (!agents.is_empty()).then(|| heading + &agents.iter().map(line).collect::<String>())
    }
}

fn file_line(verdict: &Verdict) -> String {
    let held = match verdict.secrets.len() {
        0 => "deleted rows".to_owned(),
        secrets => count(secrets as u64, "secret"),
    };
    format!("  {} {DIM}({held}){DIM:#}\n", inert(&verdict.path.to_string_lossy()))
}

fn more(total: usize, shown: usize) -> String {
    if total > shown { format!("  {DIM}and {} more{DIM:#}\n", total - shown) } else { String::new() }
}

/// Lists every file that still holds a secret, grouped by reason.
fn skipped_files(plan: &Plan, mut skipped: Vec<&Verdict>, has_secrets: bool) -> Vec<String> {
    skipped.sort_by_key(|verdict| (verdict.skip_reason, &verdict.path));
    let group = |verdicts: &[&Verdict]| {
        let why = match verdicts[0].skip_reason {
            Some(Reason::InUse) => "in use. Close the agent and scrub again",
            Some(Reason::MaybeInUse) => {
                "this system does not show whether they are in use. Close the agent and scrub again"
            }
            Some(Reason::NotNamed) => "shared with sessions that you did not name. Scrub the agent's whole folder",
            Some(Reason::UndoCopy) => "the agent's undo restores from these",
            Some(Reason::HardLink) => "these have a second name, a hard link, under which the old text stays",
            Some(Reason::NotASession) | None => "a login, a setting, or something else that is no session",
        };
        let files: String = verdicts.iter().map(|verdict| file_line(verdict)).collect();
        format!("{ALARM}Left with secrets:{ALARM:#} {why}\n{files}")
    };
    let mut sections: Vec<_> = skipped.chunk_by(|a, b| a.skip_reason == b.skip_reason).map(group).collect();
    if has_secrets && !plan.undo_repositories.is_empty() {
        let folders = plan.undo_repositories.iter().map(|folder| format!("  {}\n", inert(&folder.to_string_lossy())));
        let heading =
            format!("{HEADING}Left unchecked:{HEADING:#} compressed copies that the agent's undo restores from\n");
        sections.push([heading].into_iter().chain(folders).collect());
    }
    sections
}

/// Lists the credentials to rotate, which `report` can no longer do after a scrub.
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
