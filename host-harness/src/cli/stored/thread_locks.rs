//! The locks by which Codex keeps a thread to itself.
//!
//! While a thread is open, Codex holds `flock` on `thread-writer-locks/ID.lock` and keeps the rollout open. Replacing
//! the rollout then would send every later turn to an unlinked file. Codex takes a thread's lock only while it holds
//! `.coordination.lock`, so holding that makes a resuming Codex wait.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use context_gateway::session_log::{Agent, AgentHome, SessionFile};

const FOLDER: &str = "thread-writer-locks";
const COORDINATION: &str = ".coordination.lock";
const UUID_CHARACTERS: usize = 36;
const MAX_WAIT: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(10);

/// The lock folders of one or more Codex homes.
#[derive(Clone, Default)]
pub struct ThreadLocks {
    folders: Vec<PathBuf>,
}

/// No thread can be opened until this is dropped.
pub struct Coordination {
    held: Vec<(PathBuf, File)>,
}

/// Threads' locks, held until this is dropped.
pub struct Claim<'a> {
    held: Vec<(PathBuf, File)>,
    coordination: std::marker::PhantomData<&'a Coordination>,
}

impl ThreadLocks {
    pub fn of(homes: &BTreeSet<AgentHome>) -> Self {
        let homes = homes.iter().filter(|home| home.agent == Agent::Codex);
        Self { folders: homes.map(|home| home.folder.join(FOLDER)).collect() }
    }

    /// An old Codex takes no locks, and then a free lock proves nothing.
    pub fn are_used(&self) -> bool {
        !self.folders.is_empty() && self.folders.iter().all(|folder| folder.is_dir())
    }

    /// Whether the thread is open. Creates no lock file.
    pub fn is_held(&self, rollout: &SessionFile) -> bool {
        let mut paths = self.folders.iter().flat_map(|folder| lock_paths(folder, rollout));
        paths.any(|path| match File::open(path) {
            Ok(lock) => lock.try_lock().is_err(),
            Err(error) => error.kind() != io::ErrorKind::NotFound,
        })
    }

    /// Takes the coordination locks. `None` if another process holds one past `MAX_WAIT`.
    pub fn coordinate(&self) -> io::Result<Option<Coordination>> {
        let folders: BTreeSet<_> = self.folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
        let (deadline, mut held) = (Instant::now() + MAX_WAIT, Vec::new());
        for folder in folders {
            let lock = loop {
                match try_lock(&folder.join(COORDINATION))? {
                    Some(lock) => break lock,
                    None if Instant::now() > deadline => return Ok(None),
                    None => std::thread::sleep(PAUSE),
                }
            };
            held.push((folder, lock));
        }
        Ok(Some(Coordination { held }))
    }

    /// The id at the end of a rollout's name, by which Codex's databases and forks refer to it.
    pub fn id_in_name(rollout: &SessionFile) -> String {
        let name = rollout.path().file_name().unwrap_or_default().to_string_lossy();
        let stem = name.trim_end_matches(".zst").trim_end_matches(".jsonl");
        stem.get(stem.len().saturating_sub(UUID_CHARACTERS)..).unwrap_or_default().to_owned()
    }
}

impl Coordination {
    /// `None` if one of the threads is open.
    pub fn claim(&self, rollouts: &[&SessionFile]) -> io::Result<Option<Claim<'_>>> {
        let in_folder = |folder| rollouts.iter().flat_map(move |rollout| lock_paths(folder, rollout));
        let paths: BTreeSet<_> = self.held.iter().flat_map(|(folder, _)| in_folder(folder)).collect();
        let mut claim = Claim { held: Vec::new(), coordination: std::marker::PhantomData };
        for path in paths {
            let Some(lock) = try_lock(&path)? else { return Ok(None) };
            claim.held.push((path, lock));
        }
        Ok(Some(claim))
    }
}

impl Drop for Claim<'_> {
    /// Removes the lock files, since some tools take their existence to mean that the thread is open.
    fn drop(&mut self) {
        for (path, _) in &self.held {
            let _ = fs::remove_file(path);
        }
    }
}

/// The lock for the id in the header, and for that in the file name. They differ only in some old rollouts.
fn lock_paths(folder: &Path, rollout: &SessionFile) -> Vec<PathBuf> {
    let is_id = |id: &String| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let ids = [rollout.id().to_owned(), ThreadLocks::id_in_name(rollout)];
    ids.into_iter().filter(is_id).map(|id| folder.join(format!("{id}.lock"))).collect()
}

fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let lock = File::options().write(true).create(true).truncate(false).open(path)?;
    match lock.try_lock() {
        Ok(()) => Ok(Some(lock)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
