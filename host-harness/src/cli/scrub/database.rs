//! Writes to an agent's SQLite database. SQLite's own journal keeps it whole.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::journal::Journal;
use crate::stored::cells::Change;

const MAX_WAIT: Duration = Duration::from_secs(5);

/// Runs `write` under an exclusive lock, and keeps the modification time. False if another program has the database
/// open.
pub fn update_alone(path: &Path, journal: &Journal, write: impl FnOnce(&mut Connection) -> Result<()>) -> Result<bool> {
    // The file must outlive the connection: closing it drops all of this process's POSIX locks on the database.
    let file = File::open(path)?;
    let modified = file.metadata()?.modified()?;
    let mut database = open(path, Duration::ZERO)?;
    match database.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT") {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => return Ok(false),
        locked => locked.context("cannot write the database")?,
    }
    empty_log(&database).context("cannot write the database")?;
    journal.before_change(path, &file)?;
    write(&mut database).and_then(|()| empty_log(&database)).context("cannot write the database")?;
    journal.changed_to(path, &file)?;
    database.close().map_err(|(_, error)| error)?;
    file.set_modified(modified)?;
    Ok(true)
}

/// Runs `write` in a transaction: under an exclusive lock if possible, and otherwise while the agent has it open.
pub fn update(path: &Path, journal: &Journal, mut write: impl FnMut(&Connection) -> Result<()>) -> Result<()> {
    if update_alone(path, journal, |database| in_transaction(database, &mut write))? {
        return Ok(());
    }
    in_transaction(&mut open(path, MAX_WAIT)?, write).context("cannot write the database")
}

pub fn in_transaction(database: &mut Connection, write: impl FnOnce(&Connection) -> Result<()>) -> Result<()> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    write(&transaction)?;
    Ok(transaction.commit()?)
}

pub fn apply(database: &Connection, changes: &[Change]) -> Result<()> {
    for change in changes {
        ensure!(change.apply(database)?, "its agent wrote to it meanwhile");
    }
    Ok(())
}

/// The write-ahead log, which need not exist.
pub fn log_of(database: &Path) -> PathBuf {
    let mut path = database.as_os_str().to_owned();
    path.push("-wal");
    path.into()
}

/// Whether its write-ahead log holds anything.
pub fn has_log(database: &Path) -> bool {
    log_of(database).metadata().is_ok_and(|log| log.len() > 0)
}

fn open(path: &Path, max_wait: Duration) -> Result<Connection> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    database.busy_timeout(max_wait)?;
    Ok(database)
}

fn empty_log(database: &Connection) -> Result<()> {
    let is_busy: bool = database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    ensure!(!is_busy, "another program is reading it");
    Ok(())
}
