//! Cleans what an agent logged while `run` kept it from the provider.
//!
//! The log then shows what the model was given, as it does in an agent that loads the plugin: examples stay readable,
//! `firewall.sessionHygiene` applies, and what the session held before the run stays as it is.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use context_gateway::session_log::{Agent, AgentHome, EntryKind, Role, SessionFile, open_read_only};
use context_gateway::types::{Destination, Workplace};
use context_gateway::{Session, replay};
use jiff::Timestamp;
use walkdir::WalkDir;

use super::database;
use super::journal::{self, Journal};
use super::offsets::Offsets;
use super::reminder::Reminder;
use super::rewrite::Draft;
use crate::arguments::Setup;
use crate::gateway::{Gateway, Use};
use crate::stored::{Item, ThreadLocks, cells};
use crate::terminal;

/// A file's time comes from a coarser clock.
const CLOCK_SLACK: Duration = Duration::from_secs(2);
/// The last text was in no request yet, so adding to it costs no cached prefix.
const REMINDED_KINDS: &[EntryKind] = &[EntryKind::User, EntryKind::Assistant, EntryKind::Summary];

/// Cleans the sessions that `agent` has run under protection since `started`, once it has ended. They are known by the
/// plugin's note on placeholders, which was given to the model. A failure is only a warning.
pub fn after_run(setup: &Setup, agent: Agent, directory: &Path, started: Timestamp) {
    journal::expire();
    if let Err(error) = clean_all(setup, agent, directory, started) {
        let advice = "Run `context-gateway scrub --write`";
        terminal::warning(format_args!("{}'s log still holds what was hidden: {error:#}. {advice}", agent.title()));
    }
}

fn clean_all(setup: &Setup, agent: Agent, directory: &Path, started: Timestamp) -> Result<()> {
    let home = AgentHome::of(agent).context("cannot find its folder")?;
    let earliest = SystemTime::try_from(started)? - CLOCK_SLACK;
    let is_recent = |path: &Path| path.metadata().and_then(|file| file.modified()).is_ok_and(|time| time >= earliest);
    let files = home.session_places().into_iter().flat_map(WalkDir::new).flatten().map(walkdir::DirEntry::into_path);
    let recent: Vec<_> = files.filter(|path| home.role(path) == Role::Session && is_recent(path)).collect();
    if recent.is_empty() {
        return Ok(());
    }
    let gateway = Gateway::inspect(setup, Use::Agent, Workplace::here(agent.id(), directory)?)?;
    let Some(note) = &gateway.status.placeholder_note else { return Ok(()) };
    let locks = ThreadLocks::of(&BTreeSet::from([home.clone()]));
    let mut session = gateway.session()?;
    let mut own = Vec::new();
    for path in recent {
        let Ok(file) = SessionFile::open(&path, gateway.plugin.description().limits.document_bytes) else { continue };
        // One that is still open belongs to another run.
        if !locks.is_held(&file)
            && let Some(start) = start_of_run(&file, note, started)?
        {
            replay::learn(&mut session, &file)?;
            own.push((file, start));
        }
    }
    for (file, start) in own {
        clean(&gateway, &mut session, &home, &file, start).with_context(|| file.name())?;
    }
    Ok(())
}

/// The offset of the first line that was written since `started`, if the session was protected since then.
fn start_of_run(file: &SessionFile, note: &str, started: Timestamp) -> Result<Option<u64>> {
    let (mut reader, mut start) = (file.reader(), None);
    for line in file.lines()? {
        let line = line?;
        let Some(entry) = line.text().and_then(|json| reader.read(json)) else { continue };
        if entry.timestamp.and_then(|time| time.parse::<Timestamp>().ok()).is_some_and(|time| time >= started) {
            start.get_or_insert(line.at.offset());
        }
        if start.is_some() && entry.kind == EntryKind::System && entry.text.contains(note.trim()) {
            return Ok(start);
        }
    }
    Ok(None)
}

/// Cleans one session from the offset `start` on, and its rows in the agent's databases.
fn clean(gateway: &Gateway, session: &mut Session, home: &AgentHome, file: &SessionFile, start: u64) -> Result<()> {
    let mut draft = Draft::of(&Item::Session(file.clone()))?;
    let reminder = Reminder::place(file, REMINDED_KINDS, false)?;
    let mut is_changed = false;
    for line in file.lines()? {
        let line = line?;
        let (before, entry, after) = line.split();
        let clean = if line.at.offset() < start { entry.to_vec() } else { hide(session, entry)? };
        is_changed |= clean != entry;
        [before, &reminder.add_to(&line, clean)?, after].iter().try_for_each(|bytes| draft.write_all(bytes))?;
    }
    if !is_changed {
        return Ok(());
    }
    let (offsets, journal) = (Offsets::of(gateway, &BTreeSet::from([home.clone()])), Journal::default());
    ensure!(offsets.keep_aligned(file, &journal, || draft.commit(&journal))?, "it is in use again");
    clean_rows(session, home, file)
}

fn clean_rows(session: &mut Session, home: &AgentHome, file: &SessionFile) -> Result<()> {
    for entry in std::fs::read_dir(home.database_folder())?.flatten() {
        let Role::Database(tables) = home.role(entry.file_name().as_ref()) else { continue };
        let (reading, mut changes) = (open_read_only(&entry.path())?, Vec::new());
        for table in cells::table_names(&reading, tables)? {
            let has = |column: &&str| reading.column_exists(None, table.as_str(), column).unwrap_or(false);
            let Some(column) = ["thread_id", "id"].into_iter().find(has) else { continue };
            let condition = format!("{column} = {}", cells::literal(file.id()));
            changes.extend(cells::changes_in(&reading, &table, &condition, &mut |cell| hide(session, cell))?);
        }
        drop(reading);
        if !changes.is_empty() {
            database::update(&entry.path(), &Journal::default(), |database| {
                // Compacting would take too long for the end of every run.
                database.pragma_update(None, "secure_delete", true)?;
                changes.iter().try_for_each(|change| change.apply(database).map(drop))
            })?;
        }
    }
    Ok(())
}

fn hide(session: &mut Session, entry: &[u8]) -> Result<Vec<u8>> {
    Ok(replay::redact_entry(session, entry, Destination::SessionLog)?.bytes)
}
