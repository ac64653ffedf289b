//! Cleans an SQLite database: its rows, then the free space and the write-ahead log, where old rows linger.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use context_gateway::Session;
use context_gateway::session_log::open_read_only;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::clean::{Item, Tally};

/// It holds counters that change with every write.
const HEADER_BYTES: u64 = 100;

/// The tables to clean, or else all.
pub type Tables = Option<&'static [&'static str]>;

pub struct Scrubbed {
    pub tally: Tally,
    /// It held secrets, in rows or in free space.
    pub is_dirty: bool,
    /// What the bytes of the database and of its log hold now.
    pub remnants: Vec<(PathBuf, Tally)>,
}

/// Adds what the rows hold to `tally`.
pub fn read(session: &mut Session, path: &Path, tables: Tables, tally: &mut Tally) -> Result<()> {
    changes(session, &open_read_only(path)?, tables, tally).map(drop)
}

pub fn scrub(session: &mut Session, path: &Path, tables: Tables, writes: bool) -> Result<Scrubbed> {
    let mut tally = Tally::default();
    let changes = changes(session, &open_read_only(path)?, tables, &mut tally)?;
    if !changes.is_empty() && writes {
        update(path, |database| apply(database, &changes).and_then(|()| compact(database)))?;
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

/// One cell, with its clean text.
struct Change {
    table: String,
    column: String,
    row: i64,
    /// Of the text that was read, so that a cell which has been written since is not set back.
    length: usize,
    text: String,
}

fn changes(session: &mut Session, database: &Connection, tables: Tables, tally: &mut Tally) -> Result<Vec<Change>> {
    let mut list = database.prepare(
        r"SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND NOT wr
        AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND name NOT LIKE '%migration%' ORDER BY name",
    )?;
    let names: Vec<String> = list.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let mut changes = Vec::new();
    for table in names.iter().filter(|name| tables.is_none_or(|tables| tables.contains(&name.as_str()))) {
        let mut query = database.prepare(&format!("SELECT rowid, * FROM {} ORDER BY rowid", quoted(table)))?;
        let columns = query.column_names().map(str::to_owned).enumerate();
        let columns: Vec<_> = columns.filter(|(_, name)| !is_reference(name)).collect();
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            for (index, column) in &columns {
                let ValueRef::Text(stored) = row.get_ref(*index)? else { continue };
                let clean = tally.entry(session, stored).with_context(|| format!("table {table}"))?;
                if clean != stored {
                    let (table, column, text) = (table.clone(), column.clone(), String::from_utf8_lossy(&clean).into());
                    changes.push(Change { table, column, row: row.get(0)?, length: stored.len(), text });
                }
            }
        }
    }
    Ok(changes)
}

/// A column by which the agent finds other rows or files.
fn is_reference(column: &str) -> bool {
    matches!(column.rsplit('_').next(), Some("id" | "uuid" | "path" | "cwd" | "directory" | "key" | "token"))
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn apply(database: &mut Connection, changes: &[Change]) -> Result<()> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for Change { table, column, row, length, text } in changes {
        let (table, column) = (quoted(table), quoted(column));
        let sql = format!("UPDATE {table} SET {column} = ?1 WHERE rowid = ?2 AND octet_length({column}) = ?3");
        let updated = transaction.prepare_cached(&sql)?.execute((text, row, *length as i64))?;
        ensure!(updated == 1, "its agent wrote to it meanwhile");
    }
    Ok(transaction.commit()?)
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
