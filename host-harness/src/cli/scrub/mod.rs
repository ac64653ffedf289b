//! Cleans stored sessions and their side files, in place.
//!
//! Everything is read twice. The first time only learns, so that a value with a label in one file is hidden in all.

mod cells;
mod clean;
mod database;
mod in_use;
mod knowledge;
mod offsets;
mod plan;
mod rewrite;
mod summary;
mod tally;
mod verdict;

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::Result;
use context_gateway::session_log::Unreadable;
use context_gateway::{Session, replay};

use self::cells::Tables;
use self::clean::Item;
use self::database::Scrubbed;
use self::knowledge::Knowledge;
use self::offsets::Offsets;
use self::plan::{Plan, Target};
use self::tally::Tally;
use self::verdict::{Reason, Verdict};
use crate::arguments::Scrub;
use crate::gateway::Gateway;
use crate::sessions::ScrubbedIds;
use crate::workers::Workers;
use crate::{Exit, terminal};

/// A file that changes under a scrub is read once more before it is given up as in use.
const ATTEMPTS: usize = 2;

pub fn run(gateway: &Gateway, arguments: &Scrub) -> Result<Exit> {
    let mut plan = Plan::make(gateway, &arguments.paths)?;
    let knowledge = Knowledge::gather(gateway, &mut plan)?;
    let offsets = Offsets::of(gateway, &plan.homes);
    offsets.leave_bases_of_forks_in_use(&mut plan);
    let mut scrubbed = arguments.write.then(|| ScrubbedIds::read(gateway));
    scrubbed.iter_mut().try_for_each(|scrubbed| scrubbed.add(knowledge.sent_ids()))?;

    // What taught a value is cleaned last, so that a scrub which was killed can learn it again. Rollouts come before
    // the databases that point into them, and what is only looked at after both, so that no login is learned.
    let (databases, mut files): (Vec<_>, Vec<_>) =
        plan.targets.iter().partition(|target| matches!(target.item, Item::Database { .. }));
    files.retain(|_| !knowledge.is_empty());
    files.sort_by_cached_key(|target| knowledge.is_taught_by(&target.item));
    let bystanders = plan.bystanders.iter().filter(|_| !knowledge.is_empty()).collect();
    let mut workers = Workers::open(plan.targets.len(), || knowledge.session(gateway))?;
    let scrub = Scrubber { knowledge: &knowledge, offsets: &offsets, writes: arguments.write };
    let mut verdicts: Vec<Verdict> = Vec::new();
    for (doing, targets) in [("Cleaning", files), ("Cleaning databases", databases), ("Checking the rest", bystanders)]
    {
        let answers = workers.map(doing, &targets, |session, target| scrub.target(session, target));
        for (target, answer) in targets.iter().zip(answers) {
            match answer {
                Ok(answer) => verdicts.extend(answer),
                Err(error) => plan.unreadable.push(Unreadable::new(target.item.path().display(), &error)),
            }
        }
    }

    // Some were known only from another file.
    let sent_ids = || verdicts.iter().flat_map(|verdict| &verdict.sent_ids).map(String::as_str);
    scrubbed.iter_mut().try_for_each(|scrubbed| scrubbed.add(sent_ids()))?;

    plan.unreadable.iter().for_each(terminal::unreadable);
    terminal::print(&summary::render(&plan, &knowledge, &verdicts, arguments.write))?;
    Ok(if plan.unreadable.is_empty() { Exit::Done } else { Exit::Error })
}

struct Scrubber<'a> {
    knowledge: &'a Knowledge,
    offsets: &'a Offsets,
    writes: bool,
}

impl Scrubber<'_> {
    fn target(&self, session: &mut Session, Target { item, left }: &Target) -> Result<Vec<Verdict>> {
        match (item, *left) {
            (Item::Database { path, tables }, left) => self.database(session, path, *tables, left),
            (_, None | Some(Reason::InUse)) => self.file(session, item, *left),
            (_, Some(reason)) => {
                let tally = item.clean(session, &mut io::sink())?;
                Ok(self.bystander(item.path(), &tally, reason).into_iter().collect())
            }
        }
    }

    /// Its own secrets, such as a login, are none of a scrub's business.
    fn bystander(&self, path: &Path, tally: &Tally, reason: Reason) -> Option<Verdict> {
        let ids: Vec<_> = tally.ids().filter(|id| self.knowledge.holds(id)).collect();
        (!ids.is_empty()).then(|| Verdict { path: path.into(), ids, sent_ids: Vec::new(), left: Some(reason) })
    }

    fn database(
        &self,
        session: &mut Session,
        path: &Path,
        tables: Tables,
        left: Option<Reason>,
    ) -> Result<Vec<Verdict>> {
        let Scrubbed { tally, is_dirty, mut remnants } =
            database::scrub(session, path, tables, self.writes && left.is_none())?;
        replay::ensure_room(session)?;
        match left {
            Some(_) => remnants.retain(|(remnant, _)| !is_dirty || remnant != path),
            None => remnants.retain(|_| self.writes || !is_dirty),
        }
        let reason = left.unwrap_or(Reason::NotASession);
        let remnants = remnants.iter().filter_map(|(path, tally)| self.bystander(path, tally, reason));
        Ok(is_dirty
            .then(|| Verdict { path: path.into(), ids: tally.ids().collect(), sent_ids: Vec::new(), left })
            .into_iter()
            .chain(remnants)
            .collect())
    }

    fn file(&self, session: &mut Session, item: &Item, left: Option<Reason>) -> Result<Vec<Verdict>> {
        let has_other_name = item.path().metadata()?.nlink() > 1;
        let (tally, left) = match left {
            None if self.writes => self.rewrite(session, item)?,
            left => (item.clean(session, &mut io::sink())?, left),
        };
        replay::ensure_room(session)?;
        let outcomes = [left].into_iter().chain((has_other_name && left.is_none()).then_some(Some(Reason::HardLink)));
        let verdict = |left| Verdict {
            path: item.path().into(),
            ids: tally.ids().collect(),
            sent_ids: item.sent_ids(&tally),
            left,
        };
        Ok(outcomes.filter(|_| tally.is_changed).map(verdict).collect())
    }

    fn rewrite(&self, session: &mut Session, item: &Item) -> Result<(Tally, Option<Reason>)> {
        let mut attempts = 0;
        loop {
            let mut draft = rewrite::Draft::of(item)?;
            let tally = item.clean(session, &mut draft)?;
            // Offsets are mended in a rollout that is already clean too, in case an earlier scrub was killed between.
            let is_whole = self.offsets.keep_aligned(item, tally.has_placeholder || tally.is_changed, || {
                if tally.is_changed { draft.commit() } else { Ok(true) }
            })?;
            attempts += 1;
            if is_whole || attempts == ATTEMPTS {
                return Ok((tally, (!is_whole).then_some(Reason::InUse)));
            }
        }
    }
}
