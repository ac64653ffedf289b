//! Cleans one file or database.

use std::collections::BTreeSet;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::Result;
use context_gateway::session_log::{Agent, SessionFile, open_read_only};
use context_gateway::{Session, replay};

use super::history::{self, History};
use super::journal::Journal;
use super::knowledge::Knowledge;
use super::offsets::Offsets;
use super::rewrite::Draft;
use super::verdict::Verdict;
use super::{database, remnants};
use crate::stored::cells::{self, Tables};
use crate::stored::{Item, Reason, Tally, Target};

/// A file that changes under a scrub is read once more before it is given up as in use.
const ATTEMPTS: usize = 2;

pub struct Scrubber<'a> {
    pub knowledge: &'a Knowledge,
    pub offsets: &'a Offsets,
    pub journal: &'a Journal,
    pub sessions: &'a [SessionFile],
    /// The agents that cannot put a value back.
    pub without_plugin: BTreeSet<Agent>,
    pub writes: bool,
}

impl Scrubber<'_> {
    pub fn target(&self, session: &mut Session, Target { item, skip_reason }: &Target) -> Result<Vec<Verdict>> {
        match (item, *skip_reason) {
            (Item::Database { path, tables }, skip_reason) => self.database(session, path, *tables, skip_reason),
            (_, None | Some(Reason::InUse | Reason::MaybeInUse)) => self.file(session, item, *skip_reason),
            (_, Some(reason)) => match item.clean(session, &mut io::sink()) {
                // Such as a lock, or a temporary file of a running agent.
                Err(_) if !item.path().exists() => Ok(Vec::new()),
                tally => Ok(self.check_only(item.path(), &tally?, reason).into_iter().collect()),
            },
        }
    }

    /// The verdict on a file that is only checked. It lists the secrets that sessions hold too, not the file's own
    /// logins.
    fn check_only(&self, path: &Path, tally: &Tally, reason: Reason) -> Option<Verdict> {
        let mut verdict = Verdict::new(path, tally, Some(reason));
        verdict.secrets.retain(|(id, _)| self.knowledge.holds(id));
        (!verdict.secrets.is_empty()).then_some(verdict)
    }

    /// Cleans its rows, and then its free space and its write-ahead log, where old rows linger.
    fn database(
        &self,
        session: &mut Session,
        path: &Path,
        tables: Tables,
        mut skip_reason: Option<Reason>,
    ) -> Result<Vec<Verdict>> {
        let mut tally = Tally::default();
        let mut changes = cells::changes(&open_read_only(path)?, tables, &mut |cell| tally.entry(session, cell))?;
        let mut remnants = remnants::find(session, path)?;
        let is_dirty = !changes.is_empty() || !remnants.is_empty() && remnants::may_be_old_rows(session, path)?;
        replay::ensure_room(session)?;

        let is_here =
            |file: &&SessionFile| file.is_in_store() && same_file::is_same_file(file.path(), path).is_ok_and(|is| is);
        let stored: Vec<_> = self.sessions.iter().filter(is_here).collect();
        let reminded = stored.first().and_then(|file| self.reminded(file, &tally));
        if is_dirty && self.writes && skip_reason.is_none() {
            if !stored.is_empty() {
                history::redo_parts(session, &open_read_only(path)?, &stored, reminded.is_some(), &mut changes)?;
            }
            let is_written = database::update_alone(path, self.journal, |database| {
                self.journal.cells(path, &changes)?;
                database::in_transaction(database, |database| database::apply(database, &changes))?;
                // Without `secure_delete`, page splits leave fragments that the next scrub takes for deleted rows.
                Ok(database.execute_batch("PRAGMA secure_delete = ON; VACUUM")?)
            })?;
            skip_reason = (!is_written).then_some(Reason::InUse);
            remnants = remnants::find(session, path)?;
        }

        match skip_reason {
            Some(_) => remnants.retain(|(remnant, _)| !is_dirty || remnant != path),
            None => remnants.retain(|_| self.writes || !is_dirty),
        }
        let reason = skip_reason.unwrap_or(Reason::NotASession);
        let remnants = remnants.iter().filter_map(|(path, tally)| self.check_only(path, tally, reason));
        let mut own = is_dirty.then(|| Verdict { reminded, ..Verdict::new(path, &tally, skip_reason) });
        if skip_reason == Some(Reason::NotNamed) {
            own = self.check_only(path, &tally, Reason::NotNamed);
        }
        Ok(own.into_iter().chain(remnants).collect())
    }

    fn file(&self, session: &mut Session, item: &Item, skip_reason: Option<Reason>) -> Result<Vec<Verdict>> {
        let has_other_name = item.path().metadata()?.nlink() > 1;
        let (tally, skip_reason) = match skip_reason {
            None if self.writes => self.rewrite(session, item)?,
            skip_reason => (item.clean(session, &mut io::sink())?, skip_reason),
        };
        replay::ensure_room(session)?;
        let outcomes = [skip_reason]
            .into_iter()
            .chain((has_other_name && skip_reason.is_none()).then_some(Some(Reason::HardLink)));
        let verdict = |skip_reason| Verdict {
            sent_ids: item.sent_ids(&tally),
            reminded: item.session().and_then(|file| self.reminded(file, &tally)),
            ..Verdict::new(item.path(), &tally, skip_reason)
        };
        Ok(outcomes.filter(|_| tally.is_changed).map(verdict).collect())
    }

    fn rewrite(&self, session: &mut Session, item: &Item) -> Result<(Tally, Option<Reason>)> {
        let mut attempts = 0;
        loop {
            let mut draft = Draft::of(item)?;
            let tally = match item {
                Item::Session(file) => self.draft_session(session, file, item, &mut draft)?,
                _ => item.clean(session, &mut draft)?,
            };
            let commit = || if tally.is_changed { draft.commit(self.journal) } else { Ok(true) };
            // A clean rollout's offsets are checked too, in case an earlier scrub was killed before it corrected them.
            let is_whole = match item.session().filter(|_| tally.has_placeholder || tally.is_changed) {
                Some(file) => self.offsets.keep_aligned(file, self.journal, commit)?,
                None => commit()?,
            };
            attempts += 1;
            if is_whole || attempts == ATTEMPTS {
                return Ok((tally, (!is_whole).then_some(Reason::InUse)));
            }
        }
    }

    fn draft_session(
        &self,
        session: &mut Session,
        file: &SessionFile,
        item: &Item,
        draft: &mut Draft,
    ) -> Result<Tally> {
        let tally = item.clean(session, &mut io::sink())?;
        if tally.is_changed {
            let has_forks = !self.offsets.descendants(file).is_empty();
            History::of(file, self.reminded(file, &tally).is_some(), has_forks)?.write(session, file, draft)?;
        }
        Ok(tally)
    }

    /// The session's agent, if its model will be given placeholders that nothing turns back into values.
    fn reminded(&self, file: &SessionFile, tally: &Tally) -> Option<Agent> {
        let is_shown = tally.found.values().any(|found| found.finding.reaches_provider);
        Some(file.agent()).filter(|agent| is_shown && self.without_plugin.contains(agent))
    }
}
