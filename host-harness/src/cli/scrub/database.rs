//! Cleans an SQLite database: its rows, then the free space and the write-ahead log, where old rows linger.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use context_gateway::Session;
use context_gateway::session_log::open_read_only;
use rusqlite::{Connection, OpenFlags};

use super::cells::{self, Tables};
use super::clean::Item;
use super::tally::Tally;

/// It holds counters that change with every write.
const HEADER_BYTES: u64 = 100;

pub struct Scrubbed {
    pub tally: Tally,
    /// It held secrets, in rows or in free space.
    pub is_dirty: bool,
    /// What the bytes of the database and of its log hold now.
    pub remnants: Vec<(PathBuf, Tally)>,
}

pub fn scrub(session: &mut Session, path: &Path, tables: Tables, writes: bool) -> Result<Scrubbed> {
    let mut tally = Tally::default();
    let changes = cells::changes(session, &open_read_only(path)?, tables, &mut tally)?;
    if !changes.is_empty() && writes {
        update(path, |database| cells::apply(database, &changes).and_then(|()| compact(database)))?;
    }
    let mut remnants = raw_findings(session, path)?;
    let has_leftovers = changes.is_empty() && !remnants.is_empty() && !is_compact(path)?;
    if has_leftovers && writes {
        update(path, compact)?;
        remnants = raw_findings(session, path)?;
    }
    Ok(Scrubbed { tally, is_dirty: has_leftovers || !changes.is_empty(), remnants })
}

/// Opens the database for `write`, and keeps its time. SQLite's journal keeps it whole.
pub fn update(path: &Path, write: impl FnOnce(&mut Connection) -> Result<()>) -> Result<()> {
    let modified = path.metadata()?.modified()?;
    let mut database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    database.busy_timeout(Duration::from_secs(5))?;
    write(&mut database).context("cannot write the database")?;
    database.close().map_err(|(_, error)| error)?;
    Ok(File::open(path)?.set_modified(modified)?)
}

fn compact(database: &mut Connection) -> Result<()> {
    database.execute_batch("VACUUM")?;
    let is_busy: bool = database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    ensure!(!is_busy, "another program is reading it, so its write-ahead log still holds the old rows");
    Ok(())
}

fn write_ahead_log(database: &Path) -> PathBuf {
    let mut path = database.as_os_str().to_owned();
    path.push("-wal");
    path.into()
}

fn raw_findings(session: &mut Session, database: &Path) -> Result<Vec<(PathBuf, Tally)>> {
    let mut findings = Vec::new();
    for path in [database.to_owned(), write_ahead_log(database)].into_iter().filter(|path| path.exists()) {
        let tally = Item::Text(path.clone()).clean(session, &mut io::sink())?;
        findings.extend(tally.is_changed.then_some((path, tally)));
    }
    Ok(findings)
}

/// Whether it holds nothing but its rows, so that what a raw scan finds is a login, and compacting would not help.
fn is_compact(path: &Path) -> Result<bool> {
    if write_ahead_log(path).metadata().is_ok_and(|log| log.len() > 0) {
        return Ok(false);
    }
    let copy = tempfile::NamedTempFile::new()?;
    open_read_only(path)?.execute("VACUUM INTO ?1", [copy.path().to_string_lossy()])?;
    Ok(digest(path)? == digest(copy.path())?)
}

fn digest(path: &Path) -> io::Result<u128> {
    let (mut file, mut hasher, mut block) = (File::open(path)?, xxhash_rust::xxh3::Xxh3::new(), Vec::new());
    file.seek(SeekFrom::Start(HEADER_BYTES))?;
    while file.by_ref().take(1 << 20).read_to_end(&mut block)? > 0 {
        hasher.update(&std::mem::take(&mut block));
    }
    Ok(hasher.digest128())
}
