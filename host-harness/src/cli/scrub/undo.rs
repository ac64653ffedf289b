//! Puts back what the last scrub changed. Nothing that has been written since is ever lost.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use context_gateway::session_log::{Search, SessionFile};
use rustix::fs::FlockOperation;

use super::database;
use super::journal::{self, Backup, Journal, Step};
use super::offsets::Offsets;
use super::rewrite::Draft;
use crate::Exit;
use crate::gateway::Gateway;
use crate::stored::Activity;
use crate::stored::cells::Change;
use crate::terminal::{self, DIM, HEADING, count, inert};

const IN_USE: &str = "it is in use, or may be. Close the agent and undo again";
const SQLITE_MAGIC: &[u8; 16] = b"SQLite format 3\0";

/// The backup's records for one file.
struct Saved {
    /// The record with the file as it was.
    original: PathBuf,
    original_digest: u128,
    scrubbed_digests: Vec<u128>,
    /// The records with a database's changed cells.
    cells: Vec<PathBuf>,
}

struct Undo {
    copy: Backup,
    activity: Activity,
    offsets: Offsets,
}

pub fn run(gateway: &Gateway) -> Result<Exit> {
    let copy = Backup::latest(gateway)?;
    let saved = index(&copy)?;
    let paths: Vec<_> = saved.keys().cloned().collect();
    let Search { sessions, homes, .. } = Search::below(&paths, gateway.plugin.description().limits.document_bytes);
    let sessions: BTreeMap<_, _> = sessions.iter().map(|file| (file.path(), file)).collect();
    let undo = Undo { copy, activity: Activity::now(&homes), offsets: Offsets::of(gateway, &homes) };

    // Databases and forks are restored before the rollouts that they point into, whose offsets are then already right.
    let mut order: Vec<_> = saved.iter().map(|(path, saved)| (path, saved, sessions.get(&**path).copied())).collect();
    order.sort_by_cached_key(|(path, _, file)| {
        (!is_database(path), file.map(|file| undo.offsets.descendants(file).len()))
    });
    let (mut restored, mut is_whole) = (Vec::new(), true);
    for (path, saved, file) in order {
        match if is_database(path) { undo.database(path, saved) } else { undo.file(path, saved, file) } {
            Ok(()) => restored.push(format!("  {}\n", inert(&path.to_string_lossy()))),
            Err(error) => {
                terminal::error(&error.context(format!("{} was not restored", path.display())));
                is_whole = false;
            }
        }
    }

    let files = count(saved.len() as u64, "file");
    let ending = if is_whole {
        fs::remove_dir_all(&undo.copy.folder)?;
        String::new()
    } else {
        format!("{DIM}The copy stays in {} until its time is up.{DIM:#}\n", inert(&undo.copy.folder.to_string_lossy()))
    };
    let heading = format!("{HEADING}Restored {} of {files}{HEADING:#}, with their secrets\n", restored.len());
    terminal::print(&[heading, restored.concat(), ending].concat())?;
    Ok(if is_whole { Exit::Done } else { Exit::Error })
}

/// Opens every record, so that a damaged copy changes nothing.
fn index(copy: &Backup) -> Result<BTreeMap<PathBuf, Saved>> {
    let mut files: BTreeMap<PathBuf, Saved> = BTreeMap::new();
    for record in copy.records() {
        let (header, _) = copy.open(&record)?;
        let path = PathBuf::from(header.path);
        match (header.step, files.get_mut(&path)) {
            (Step::Original { digest }, earlier) => {
                let cells = earlier.map(|earlier| std::mem::take(&mut earlier.cells)).unwrap_or_default();
                let scrubbed_digests = Vec::new();
                files.insert(path, Saved { original: record, original_digest: digest, scrubbed_digests, cells });
            }
            (Step::Changed { digest }, Some(saved)) => saved.scrubbed_digests.push(digest),
            (Step::Cells, Some(saved)) => saved.cells.push(record),
            (_, None) => bail!("a record before {} is missing", record.display()),
        }
    }
    Ok(files)
}

fn is_database(path: &Path) -> bool {
    let mut start = [0; SQLITE_MAGIC.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *SQLITE_MAGIC
}

impl Undo {
    fn file(&self, path: &Path, saved: &Saved, session: Option<&SessionFile>) -> Result<()> {
        let draft = Draft::at(path)?;
        let digest = journal::digest(&File::open(path)?)?;
        let is_busy = match session {
            Some(file) => self.activity.session_in_use(file).is_some(),
            None => self.activity.has_open(path) || self.activity.agent_in_use(None).is_some(),
        };
        let restores = saved.scrubbed_digests.contains(&digest) && !is_busy;
        let restore = || if restores { self.restore(draft, saved) } else { Ok(true) };
        // Offsets are checked even if the file stays, since what points into it may have been restored.
        let is_done = match session {
            Some(file) => self.offsets.keep_aligned(file, &Journal::default(), restore)?,
            None => restore()?,
        };
        if !is_done && let Some(file) = session {
            self.offsets.align_databases(file, &Journal::default())?;
        }
        if digest != saved.original_digest {
            ensure!(saved.scrubbed_digests.contains(&digest), "it has been written to since the scrub");
            ensure!(restores && is_done, IN_USE);
        }
        Ok(())
    }

    /// Restores the whole file if it is unchanged since the scrub. Otherwise reverts each cell that is unchanged.
    fn database(&self, path: &Path, saved: &Saved) -> Result<()> {
        let is_idle = self.activity.database_in_use(path).is_none();
        if is_idle && self.restore_database(path, saved)? || saved.cells.is_empty() {
            return Ok(());
        }
        ensure!(is_idle, IN_USE);
        let mut changes: Vec<Change> = Vec::new();
        for record in &saved.cells {
            let mut body = Vec::new();
            self.copy.open(record)?.1.read_to_end(&mut body)?;
            changes.extend(postcard::from_bytes::<Vec<Change>>(&body)?);
        }
        database::update(path, &Journal::default(), |database| {
            changes.iter().try_for_each(|change| change.revert(database).map(drop))
        })
    }

    fn restore_database(&self, path: &Path, saved: &Saved) -> Result<bool> {
        let draft = Draft::at(path)?;
        let file = File::options().read(true).write(true).open(path)?;
        if rustix::fs::fcntl_lock(&file, FlockOperation::NonBlockingLockExclusive).is_err() || database::has_log(path) {
            return Ok(false);
        }
        let digest = journal::digest(&file)?;
        Ok(digest == saved.original_digest || saved.scrubbed_digests.contains(&digest) && self.restore(draft, saved)?)
    }

    fn restore(&self, mut draft: Draft, saved: &Saved) -> Result<bool> {
        io::copy(&mut self.copy.open(&saved.original)?.1, &mut draft).context("cannot write it")?;
        draft.commit(&Journal::default())
    }
}
