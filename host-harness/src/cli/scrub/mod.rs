//! Cleans stored sessions and their side files, in place.
//!
//! Everything is read twice. The first time only learns, so that a value with a label in one file is hidden in all.

mod after_run;
mod database;
mod history;
mod journal;
mod knowledge;
mod offsets;
mod reminder;
mod remnants;
mod rewrite;
mod scrubber;
mod summary;
mod undo;
mod verdict;

use anyhow::{Result, ensure};
use context_gateway::session_log::Unreadable;

pub use self::after_run::after_run;
use self::journal::Journal;
pub use self::journal::expire as expire_undo_copies;
use self::knowledge::Knowledge;
use self::offsets::Offsets;
use self::scrubber::Scrubber;
use self::summary::Summary;
use self::verdict::Verdict;
use crate::agents::Host;
use crate::arguments::Scrub;
use crate::gateway::Gateway;
use crate::sessions::ScrubbedIds;
use crate::stored::{Activity, Item, Plan};
use crate::workers::Workers;
use crate::{Exit, terminal};

pub fn run(gateway: &Gateway, arguments: &Scrub) -> Result<Exit> {
    journal::expire();
    if arguments.undo {
        return undo::run(gateway);
    }
    let mut plan = Plan::make(gateway, &arguments.paths, Activity::now)?;
    ensure!(!plan.names_part_of_store, "a store is scrubbed as a whole; name it without #ID");
    let journal = if arguments.write && !arguments.no_undo { Journal::begin(gateway)? } else { Journal::default() };
    let knowledge = Knowledge::gather(gateway, &mut plan)?;
    let offsets = Offsets::of(gateway, &plan.homes);
    offsets.leave_bases_of_forks_in_use(&mut plan);
    let mut scrubbed = arguments.write.then(|| ScrubbedIds::read(gateway));
    scrubbed.iter_mut().try_for_each(|scrubbed| scrubbed.add(knowledge.sent_ids()))?;

    // Files that reveal a value are cleaned last, so that a killed scrub can learn it again. Codex's rollouts come
    // before the databases that point into them. Files that are only checked come last, so that no login is learned
    // from them and then hidden elsewhere.
    let (databases, mut files): (Vec<_>, Vec<_>) =
        plan.targets.iter().partition(|target| matches!(target.item, Item::Database { .. }));
    files.retain(|_| !knowledge.is_empty());
    files.sort_by_cached_key(|target| knowledge.is_source(&target.item));
    let only_checked = plan.only_checked.iter().filter(|_| !knowledge.is_empty()).collect();
    let mut workers = Workers::open(plan.targets.len(), || knowledge.session(gateway, &plan))?;
    let agents = plan.homes.iter().map(|home| home.agent);
    let scrubber = Scrubber {
        knowledge: &knowledge,
        offsets: &offsets,
        journal: &journal,
        sessions: &plan.sessions,
        without_plugin: agents.filter(|agent| !Host::of(*agent).is_some_and(Host::is_installed)).collect(),
        writes: arguments.write,
    };
    let mut verdicts: Vec<Verdict> = Vec::new();
    for (doing, targets) in
        [("Cleaning", files), ("Cleaning databases", databases), ("Checking the rest", only_checked)]
    {
        let answers = workers.map(doing, &targets, |session, target| scrubber.target(session, target));
        for (target, answer) in targets.iter().zip(answers) {
            match answer {
                Ok(answer) => verdicts.extend(answer),
                Err(error) => plan.unreadable.push(Unreadable::new(target.item.path().display(), &error)),
            }
        }
    }

    // Some secrets were recognised only by what another file revealed.
    let sent_ids = || verdicts.iter().flat_map(|verdict| &verdict.sent_ids).map(String::as_str);
    scrubbed.iter_mut().try_for_each(|scrubbed| scrubbed.add(sent_ids()))?;

    plan.unreadable.iter().for_each(terminal::unreadable);
    let (has_written, can_undo) = (arguments.write, journal.has_records());
    terminal::print(
        &Summary { plan: &plan, knowledge: &knowledge, verdicts: &verdicts, has_written, can_undo }.render(),
    )?;
    Ok(match verdicts {
        _ if !plan.unreadable.is_empty() => Exit::Error,
        _ if has_written && verdicts.iter().any(|verdict| verdict.skip_reason.is_some()) => Exit::SecretsFound,
        _ => Exit::Done,
    })
}
