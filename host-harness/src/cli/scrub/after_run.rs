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
use context_gateway::types::{Caller, Destination, ToolCall, Workplace};
use context_gateway::{Session, replay};
use context_gateway_agents::Protection;
use jiff::Timestamp;
use walkdir::WalkDir;

use super::database;
use super::journal::{self, Journal};
use super::offsets::Offsets;
use super::reminder::Reminder;
use super::rewrite::Draft;
use crate::arguments::Setup;
use crate::gateway::{Gateway, Use};
use crate::stored::{Activity, Item, Reason, ThreadLocks, cells};
use crate::terminal;

/// A file's modification time comes from a coarser clock than `started`.
const CLOCK_SLACK: Duration = Duration::from_secs(2);
/// The reminder may go on the last message of any of these kinds. No request has carried that yet, so changing it does
/// not invalidate the provider's prompt cache.
const REMINDED_KINDS: &[EntryKind] = &[EntryKind::User, EntryKind::Assistant, EntryKind::Summary];

/// Cleans the sessions that the agent ran under protection since `started`. Call it after the agent has exited. A
/// failure is only a warning.
pub fn after_run(setup: &Setup, home: Option<AgentHome>, directory: &Path, started: Timestamp) {
    journal::expire();
    let Some(home) = home else { return };
    if let Err(error) = clean_all(setup, &home, directory, started) {
        let (title, advice) = (home.agent.title(), "Run `context-gateway scrub --write`");
        terminal::warning(format_args!("{title}'s log still holds what was hidden: {error:#}. {advice}"));
    }
}

fn clean_all(setup: &Setup, home: &AgentHome, directory: &Path, started: Timestamp) -> Result<()> {
    let earliest = SystemTime::try_from(started)? - CLOCK_SLACK;
    let is_recent = |path: &Path| path.metadata().and_then(|file| file.modified()).is_ok_and(|time| time >= earliest);
    let files = home.session_places().into_iter().flat_map(WalkDir::new).flatten().map(walkdir::DirEntry::into_path);
    let recent: Vec<_> = files.filter(|path| home.role(path) == Role::Session && is_recent(path)).collect();
    if recent.is_empty() {
        return Ok(());
    }
    let gateway = Gateway::inspect(setup, Use::Agent, Workplace::here(home.agent.id(), directory)?)?;
    let Some(note) = gateway.status.placeholder_note.as_deref().filter(|_| gateway.status.session_hygiene) else {
        return Ok(());
    };
    // Codex logs the placeholder note, which proves that a session was protected. Behind the proxy the note never
    // reaches the log, so the session's folder has to serve instead.
    let note = Some(note).filter(|_| !is_behind_proxy(home.agent));
    let is_here =
        |file: &SessionFile| file.directory().is_none_or(|it| it.canonicalize().is_ok_and(|it| it == directory));
    let homes = BTreeSet::from([home.clone()]);
    let (locks, activity) = (ThreadLocks::of(&homes), note.is_none().then(|| Activity::now(&homes)));
    let mut session = gateway.session()?;
    let mut own = Vec::new();
    for path in recent {
        let Ok(file) = SessionFile::open(&path, gateway.plugin.description().limits.document_bytes) else { continue };
        // One that is still open belongs to another run.
        if !locks.is_held(&file)
            && activity.as_ref().is_none_or(|it| is_here(&file) && it.of_session(&file) != Some(Reason::InUse))
            && let Some(start) = start_of_run(&file, note, started)?
        {
            replay::learn(&mut session, &file)?;
            learn_from_calls(&mut session, &file, start)?;
            own.push((file, start));
        }
    }
    for (file, start) in own {
        clean(&gateway, &mut session, home, &file, start).with_context(|| file.name())?;
    }
    Ok(())
}

/// Reports the run's calls again, so that the plugin learns from the files that they name, as it did live. A result may
/// show only one page of a CSV file, for example.
fn learn_from_calls(session: &mut Session, file: &SessionFile, start: u64) -> Result<()> {
    let mut reader = file.reader();
    for line in file.lines()? {
        let line = line?;
        let entry = line.text().and_then(|json| reader.read(json)).filter(|_| line.at.offset() >= start);
        for call in entry.into_iter().flat_map(|entry| entry.calls) {
            // A user's call is recorded, and not reviewed.
            session.begin_call(&ToolCall {
                caller: Caller::User,
                ..ToolCall::new(call.id, call.tool_name, call.arguments)
            })?;
        }
    }
    Ok(())
}

/// The offset of the first line that was written since `started`, if the session was protected since then.
fn start_of_run(file: &SessionFile, note: Option<&str>, started: Timestamp) -> Result<Option<u64>> {
    let (mut reader, mut start) = (file.reader(), None);
    for line in file.lines()? {
        let line = line?;
        let Some(entry) = line.text().and_then(|json| reader.read(json)) else { continue };
        if entry.timestamp.and_then(|time| time.parse::<Timestamp>().ok()).is_some_and(|time| time >= started) {
            start.get_or_insert(line.at.offset());
        }
        if start.is_some()
            && note.is_none_or(|note| entry.kind == EntryKind::System && entry.text.contains(note.trim()))
        {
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
        let clean = if line.at.offset() < start { entry.to_vec() } else { hide(session, home.agent, entry)? };
        is_changed |= clean != entry;
        [before, &reminder.add_to(&line, clean)?, after].iter().try_for_each(|bytes| draft.write_all(bytes))?;
    }
    if !is_changed {
        return Ok(());
    }
    let (offsets, journal) = (Offsets::of(gateway, &BTreeSet::from([home.clone()])), Journal::default());
    ensure!(offsets.keep_aligned(file, &journal, || draft.commit(&journal))?, "it is in use again");
    clean_side_files(gateway, session, home, file)?;
    clean_rows(session, home, file)
}

/// Cleans the side files next to a session, if it has a folder of its own.
fn clean_side_files(gateway: &Gateway, session: &mut Session, home: &AgentHome, file: &SessionFile) -> Result<()> {
    let Some(folder) = file.path().parent().filter(|folder| folder.ends_with(file.id())) else { return Ok(()) };
    let paths = WalkDir::new(folder).into_iter().flatten().map(walkdir::DirEntry::into_path);
    for path in paths.filter(|path| path.is_file() && home.role(path) == Role::SideFile) {
        let item = Item::side_file(path, gateway.plugin.description().limits.document_bytes);
        let mut draft = Draft::of(&item)?;
        if item.clean(session, &mut draft)?.is_changed {
            ensure!(draft.commit(&Journal::default())?, "it is in use again");
        }
    }
    Ok(())
}

fn clean_rows(session: &mut Session, home: &AgentHome, file: &SessionFile) -> Result<()> {
    for entry in std::fs::read_dir(home.database_folder())?.flatten() {
        let Role::Database(tables) = home.role(entry.file_name().as_ref()) else { continue };
        let (reading, mut changes) = (open_read_only(&entry.path())?, Vec::new());
        for table in cells::table_names(&reading, tables)? {
            let has = |column: &&str| reading.column_exists(None, table.as_str(), column).unwrap_or(false);
            let Some(column) = ["thread_id", "session_id", "id"].into_iter().find(has) else { continue };
            let condition = format!("{column} = {}", cells::literal(file.id()));
            changes
                .extend(cells::changes_in(&reading, &table, &condition, &mut |cell| hide(session, home.agent, cell))?);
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

fn hide(session: &mut Session, agent: Agent, entry: &[u8]) -> Result<Vec<u8>> {
    // Behind a proxy a call is logged with its real values, which the model was never given.
    let destination = if is_behind_proxy(agent) { Destination::Provider } else { Destination::SessionLog };
    Ok(replay::redact_entry(session, entry, destination)?.bytes)
}

fn is_behind_proxy(agent: Agent) -> bool {
    matches!(agent.table().protection, Protection::Proxy(_))
}
