//! Cleans what an agent logged while `run` kept it from the provider.
//!
//! The log then shows what the model was given, as it does in an agent that loads the plugin: examples stay readable,
//! `firewall.sessionHygiene` applies, and what the session held before the run stays as it is.

use std::collections::{BTreeSet, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use context_gateway::session_log::{Agent, AgentHome, EntryKind, Role, SessionFile, open_read_only};
use context_gateway::types::{Caller, Destination, ToolCall, Workplace};
use context_gateway::{Session, replay};
use context_gateway_agents::Protection;
use jiff::Timestamp;
use memchr::memmem;
use walkdir::WalkDir;

use super::database;
use super::journal::{self, Journal};
use super::offsets::Offsets;
use super::reminder::{Position, Reminder};
use super::rewrite::Draft;
use crate::arguments::Setup;
use crate::gateway::{Gateway, Use};
use crate::stored::{Activity, Item, Manifest, Reason, ThreadLocks, cells, databases, is_binary, names_one_of};
use crate::terminal;

/// A file's modification time comes from a coarser clock than `started`.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

/// Cleans the sessions that the agent ran under protection since `started`. Call it after the agent has exited. A
/// failure is only a warning.
pub fn after_run(setup: &Setup, home: Option<AgentHome>, directory: &Path, started: Timestamp) {
    journal::expire();
    let Some(home) = home else { return };
    if let Err(error) = clean_all(setup, &home, directory, started) {
        let is_usual = AgentHome::of(home.agent).as_ref() == Some(&home);
        let path = if is_usual { String::new() } else { format!(" {}", home.folder.display()) };
        terminal::warning(format_args!(
            "{}'s log still holds what was hidden: {error:#}. Run `context-gateway scrub --write{path}`",
            home.agent.title()
        ));
    }
}

fn clean_all(setup: &Setup, home: &AgentHome, directory: &Path, started: Timestamp) -> Result<()> {
    let earliest = SystemTime::try_from(started)? - CLOCK_SLACK;
    let recent = written_since(earliest, home, home.session_places(), Role::Session);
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
    let homes = BTreeSet::from([home.clone()]);
    let (locks, activity) = (ThreadLocks::of(&homes), note.is_none().then(|| Activity::now(&homes)));
    let mut session = gateway.session()?;
    let (mut own, mut has_skipped) = (Vec::new(), false);
    for path in recent {
        let Ok(file) = SessionFile::open(&path, gateway.plugin.description().limits.document_bytes) else { continue };
        // A thread that is still open belongs to another run.
        if locks.is_held(&file) || note.is_none() && !may_have_run_in(&file, directory) {
            continue;
        }
        let Some(start) = start_of_run(&file, note, started)? else { continue };
        if activity.as_ref().is_some_and(|activity| activity.session_in_use(&file) == Some(Reason::InUse)) {
            has_skipped = true;
            continue;
        }
        replay::learn(&mut session, &file)?;
        learn_from_calls(&mut session, &file, start)?;
        own.push((file, start));
    }
    for (file, start) in &own {
        clean_session(&gateway, &mut session, home, file, *start).with_context(|| file.name())?;
        clean_rows(&mut session, home, file)?;
    }
    for path in side_files(home, &own, earliest)?.into_iter().filter(|path| !is_binary(path)) {
        clean_side_file(&gateway, &mut session, &path).with_context(|| path.display().to_string())?;
    }
    ensure!(!has_skipped, "another {} may be writing to it, and has to end first", home.agent.title());
    ensure!(note.is_some() || !own.is_empty(), "no session names {} as its folder", directory.display());
    Ok(())
}

/// The files with this role, at or below `places`, that have changed since `earliest`.
fn written_since(earliest: SystemTime, home: &AgentHome, places: Vec<PathBuf>, role: Role) -> Vec<PathBuf> {
    let is_recent = |path: &Path| path.metadata().and_then(|file| file.modified()).is_ok_and(|time| time >= earliest);
    let entries = places.into_iter().flat_map(WalkDir::new).flatten().filter(|entry| entry.file_type().is_file());
    entries.map(walkdir::DirEntry::into_path).filter(|path| home.role(path) == role && is_recent(path)).collect()
}

fn may_have_run_in(file: &SessionFile, directory: &Path) -> bool {
    let named = file.directory().map(Path::to_owned).or_else(|| Manifest::of(file)?.cwd);
    named.is_none_or(|folder| folder.canonicalize().is_ok_and(|folder| folder == directory))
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

/// Cleans one session from the offset `start` on.
fn clean_session(
    gateway: &Gateway,
    session: &mut Session,
    home: &AgentHome,
    file: &SessionFile,
    start: u64,
) -> Result<()> {
    let mut draft = Draft::of(&Item::Session(file.clone()))?;
    let reminder = Reminder::place(file, Position::LastMessage, false)?;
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
    Ok(())
}

/// The side files that these sessions wrote since `earliest`. Each has a session's id in its path, or is new and named
/// in a session, as the whole of a long output is. Those that all sessions share are not among them.
fn side_files(home: &AgentHome, sessions: &[(SessionFile, u64)], earliest: SystemTime) -> Result<Vec<PathBuf>> {
    let patterns = home.agent.table().storage.side_files.iter();
    let folders: BTreeSet<_> = patterns.filter_map(|glob| Some(home.folder.join(glob.split_once('/')?.0))).collect();
    let recent = written_since(earliest, home, Vec::from_iter(folders), Role::SideFile);
    let ids: HashSet<_> = sessions.iter().map(|(file, _)| file.id().to_owned()).collect();
    let (mut own, mut others): (Vec<_>, Vec<_>) = recent.into_iter().partition(|path| names_one_of(path, &ids));
    others.retain(|path| !path.metadata().and_then(|file| file.created()).is_ok_and(|time| time < earliest));
    for (file, _) in sessions {
        if others.is_empty() {
            break;
        }
        for line in file.lines()? {
            let line = line?;
            own.extend(others.extract_if(.., |path| {
                let name = path.strip_prefix(&home.folder).unwrap_or(path.as_path());
                memmem::find(&line.bytes, name.as_os_str().as_encoded_bytes()).is_some()
            }));
        }
    }
    Ok(own)
}

fn clean_side_file(gateway: &Gateway, session: &mut Session, path: &Path) -> Result<()> {
    let item = Item::side_file(path.to_owned(), gateway.plugin.description().limits.document_bytes);
    let mut draft = Draft::of(&item)?;
    if item.clean(session, &mut draft)?.is_changed {
        ensure!(draft.commit(&Journal::default())?, "it is in use again");
    }
    Ok(())
}

fn clean_rows(session: &mut Session, home: &AgentHome, file: &SessionFile) -> Result<()> {
    for (path, tables) in databases(home) {
        let (reading, mut changes) = (open_read_only(&path)?, Vec::new());
        for table in cells::table_names(&reading, tables)? {
            let has = |column: &&str| reading.column_exists(None, table.as_str(), column).unwrap_or(false);
            let Some(column) = ["thread_id", "session_id", "id"].into_iter().find(has) else { continue };
            let condition = format!("{column} = {}", cells::literal(file.id()));
            changes
                .extend(cells::changes_in(&reading, &table, &condition, &mut |cell| hide(session, home.agent, cell))?);
        }
        drop(reading);
        if !changes.is_empty() {
            database::update(&path, &Journal::default(), |database| {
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
