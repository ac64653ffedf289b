//! Codex refers to lines of a rollout (its session file) by byte offset, in its history database and in each fork's
//! header. Placeholders change the lines' lengths, so the offsets must be corrected. Each is recomputed from the line's
//! ordinal, which is stored beside it, so correcting twice is harmless.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use context_gateway::session_log::{Agent, AgentHome, Search, SessionFile, open_read_only};
use context_gateway_json_edit::{self as json_edit, Action, Edit, Fields};
use rusqlite::Connection;

use super::database;
use super::journal::Journal;
use super::rewrite::Draft;
use crate::gateway::Gateway;
use crate::stored::{Activity, Item, Plan, ThreadLocks};

/// The table, its column of offsets, an SQL expression for the line's ordinal, and whether the offset is the line's
/// end.
const POINTERS: [(&str, &str, &str, bool); 3] = [
    ("thread_turns", "rollout_byte_offset", "rollout_ordinal", false),
    ("thread_turns", "rollout_end_byte_offset", "rollout_end_ordinal", true),
    ("thread_history_projection_state", "next_rollout_byte_offset", "next_rollout_ordinal - 1", true),
];

/// Where each line of a rollout lies, by ordinal.
pub type Spans = BTreeMap<u64, Range<u64>>;

#[derive(Default)]
pub struct Offsets {
    databases: Vec<PathBuf>,
    /// Each fork, with the id of its base: the rollout that it continues.
    forks: Vec<(String, SessionFile)>,
    homes: BTreeSet<AgentHome>,
    locks: ThreadLocks,
    /// Serializes writes: one worker may clean a fork while another corrects its header.
    writing: Mutex<()>,
}

impl Offsets {
    pub fn of(gateway: &Gateway, homes: &BTreeSet<AgentHome>) -> Self {
        let mut offsets = Self { homes: homes.clone(), locks: ThreadLocks::of(homes), ..Self::default() };
        for home in homes.iter().filter(|home| home.agent == Agent::Codex) {
            let files = std::fs::read_dir(home.database_folder()).into_iter().flatten().flatten();
            let is_history = |name: &str| name.starts_with("thread_history_") && name.ends_with(".sqlite");
            offsets
                .databases
                .extend(files.filter(|file| file.file_name().to_str().is_some_and(is_history)).map(|file| file.path()));
            let rollouts = Search::below(&home.session_places(), gateway.plugin.description().limits.document_bytes);
            offsets.forks.extend(rollouts.sessions.into_iter().filter_map(|file| Some((Base::of(&file)?.id, file))));
        }
        offsets
    }

    /// Skips the base of a fork that is in use, since that fork's header cannot be corrected.
    pub fn leave_bases_of_forks_in_use(&self, plan: &mut Plan) {
        for target in &mut plan.targets {
            let forks = target.item.session().map(|file| self.descendants(file)).unwrap_or_default();
            target.skip_reason =
                target.skip_reason.or_else(|| forks.iter().find_map(|fork| plan.activity.session_in_use(fork)));
        }
    }

    /// Runs `replace`, which returns whether it replaced the session. For a rollout, also holds Codex's locks and
    /// corrects the offsets into it. Returns false, with nothing changed, if the rollout or one of its forks is open.
    pub fn keep_aligned(
        &self,
        file: &SessionFile,
        journal: &Journal,
        replace: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        if file.agent() != Agent::Codex {
            return replace();
        }
        let moved: Vec<_> = [file].into_iter().chain(self.descendants(file)).collect();
        let _writing = self.writing.lock().expect("writing does not panic");
        let Some(coordination) = self.locks.coordinate().context("cannot take Codex's lock")? else { return Ok(false) };
        let Some(_claim) = coordination.claim(&moved).context("cannot take Codex's lock")? else { return Ok(false) };
        // A Codex that takes no locks may have opened it since the scrub began.
        let activity = (!self.locks.are_used()).then(|| Activity::now(&self.homes));
        let is_open = activity.is_some_and(|activity| moved.iter().any(|file| activity.session_in_use(file).is_some()));
        if is_open || !replace()? {
            return Ok(false);
        }
        let aligned = moved.iter().try_for_each(|file| self.align(file, journal));
        aligned.context("it was replaced, but Codex's index of it is stale; scrub again")?;
        Ok(true)
    }

    fn children(&self, rollout: &SessionFile) -> impl Iterator<Item = &SessionFile> {
        let id = ThreadLocks::id_in_name(rollout);
        self.forks.iter().filter(move |(base, _)| *base == id).map(|(_, fork)| fork)
    }

    /// All direct and indirect forks, each after its base.
    pub fn descendants(&self, rollout: &SessionFile) -> Vec<&SessionFile> {
        let (mut found, mut next): (Vec<_>, _) = (self.children(rollout).collect(), 0);
        while let Some(fork) = found.get(next).filter(|_| next < self.forks.len()) {
            found.extend(self.children(fork));
            next += 1;
        }
        found
    }

    fn align(&self, rollout: &SessionFile, journal: &Journal) -> Result<()> {
        let spans = self.align_databases(rollout, journal)?;
        self.children(rollout).try_for_each(|fork| align_fork(fork, &spans, journal))
    }

    /// This needs no lock, since it changes no rollout.
    pub fn align_databases(&self, rollout: &SessionFile, journal: &Journal) -> Result<Spans> {
        let (id, spans) = (ThreadLocks::id_in_name(rollout), spans(rollout)?);
        for path in &self.databases {
            let updates = stale_pointers(&open_read_only(path)?, &id, &spans)?;
            if !updates.is_empty() {
                database::update(path, journal, |database| Ok(database.execute_batch(&updates)?))?;
            }
        }
        Ok(spans)
    }
}

fn spans(rollout: &SessionFile) -> Result<Spans> {
    let mut spans = Spans::new();
    for line in rollout.lines()? {
        let line = line?;
        let ordinal = line.text().and_then(|json| Fields::parse(json)?.json("ordinal")?.parse().ok());
        let span = line.at.offset()..line.at.offset() + line.at.length();
        if let Some(ordinal) = ordinal {
            let end = span.end;
            spans.entry(ordinal).or_insert(span).end = end;
        }
    }
    Ok(spans)
}

/// The SQL that corrects the stale offsets into the rollout `id`.
fn stale_pointers(database: &Connection, id: &str, spans: &Spans) -> Result<String> {
    let mut updates = String::new();
    for (table, column, ordinal, is_end) in POINTERS {
        if !database.column_exists(None, table, column)? {
            continue;
        }
        let sql = format!(
            "SELECT rowid, {ordinal}, {column} FROM {table} WHERE thread_id = ?1 AND {ordinal} + {column} NOT NULL"
        );
        let mut query = database.prepare(&sql)?;
        for pointer in query.query_map([id], |row| <(i64, i64, i64)>::try_from(row))? {
            let (row, ordinal, stored) = pointer?;
            let offset = spans.get(&(ordinal as u64)).map(|span| if is_end { span.end } else { span.start });
            if let Some(offset) = offset.filter(|&offset| offset != stored as u64) {
                updates += &format!("UPDATE {table} SET {column} = {offset} WHERE rowid = {row};");
            }
        }
    }
    Ok(updates)
}

/// The place in another rollout up to which a fork shares its history.
struct Base {
    id: String,
    end_ordinal: u64,
    end_offset: u64,
}

impl Base {
    fn of(fork: &SessionFile) -> Option<Self> {
        let header = fork.lines().ok()?.next()?.ok()?;
        let base = Fields::parse(header.text()?)?.object("payload")?.object("history_base")?;
        let number = |key| base.json(key)?.parse().ok();
        Some(Self {
            id: base.text("thread_id")?,
            end_ordinal: number("end_ordinal_exclusive")?,
            end_offset: number("end_byte_offset")?,
        })
    }
}

fn align_fork(fork: &SessionFile, base_spans: &Spans, journal: &Journal) -> Result<()> {
    let moved_end = |base: Base| {
        Some(base_spans.range(..base.end_ordinal).next_back()?.1.end).filter(|&end| end != base.end_offset)
    };
    let Some(end) = Base::of(fork).and_then(moved_end) else { return Ok(()) };
    let edit = [Edit::at(["payload", "history_base", "end_byte_offset"], Action::Set(end.to_string()))];
    let mut draft = Draft::of(&Item::Session(fork.clone()))?;
    for line in fork.lines()? {
        let line = line?;
        match line.text().filter(|_| line.at.number() == 1) {
            Some(header) => writeln!(draft, "{}", json_edit::apply(header, &edit)?)?,
            None => draft.write_all(&line.bytes)?,
        }
    }
    ensure!(draft.commit(journal)?, "its fork {} is in use", fork.path().display());
    Ok(())
}
