//! Which files a running agent may still write to. What cannot be shown to be idle counts as in use.
//!
//! The agent's own record is asked first: Codex's locks, Claude Code's list of sessions, SQLite's lock. The list of
//! processes covers the rest. Linux also shows who has a file open, which spares some files from being skipped.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use context_gateway::session_log::{Agent, AgentHome, SessionFile};
use context_gateway_json_edit::Fields;
use rustix::process::{FlockType, Pid};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use super::manifest::Manifest;
use super::reason::Reason;
use super::thread_locks::ThreadLocks;

/// A snapshot of the agents' processes, locks and open files. The default is empty.
#[derive(Default)]
pub struct Activity {
    pub thread_locks: ThreadLocks,
    /// The sessions that Claude Code lists as running.
    registered_ids: HashSet<String>,
    running: Option<Vec<Running>>,
    open_files: Option<HashSet<PathBuf>>,
}

/// A process of an agent.
struct Running {
    agent: Agent,
    /// `None` if the system does not say.
    folder: Option<PathBuf>,
    user: Option<u32>,
    /// In seconds since 1970.
    started: u64,
}

impl Activity {
    pub fn now(homes: &BTreeSet<AgentHome>) -> Self {
        let registries = homes.iter().filter(|home| home.agent == Agent::ClaudeCode);
        let entries = registries.flat_map(|home| children(&home.folder.join("sessions")));
        let running = running_agents();
        Self {
            thread_locks: ThreadLocks::of(homes),
            registered_ids: entries.filter_map(|entry| running_session(&entry)).collect(),
            open_files: running.as_ref().and_then(|_| open_files()),
            running,
        }
    }

    /// Why a session must be left alone, if it must.
    pub fn session_in_use(&self, file: &SessionFile) -> Option<Reason> {
        let path = resolved(file.path());
        let is_codex = file.agent() == Agent::Codex;
        if file.is_in_store() {
            return self.database_in_use(&path);
        }
        if self.has_open(&path)
            || self.registered_ids.contains(file.id()) && file.agent() == Agent::ClaudeCode
            || is_codex && self.thread_locks.is_held(file)
        {
            return Some(Reason::InUse);
        }
        if is_codex && self.thread_locks.are_used() {
            return None;
        }
        let Some(running) = &self.running else { return Some(Reason::MaybeInUse) };
        // The other agents open their log only to write to it. So a session counts as in use if its agent may run in
        // its folder, and has done so since before the last line. Cline's hub runs sessions in any folder.
        let (written, owner) = path.metadata().map_or((0, None), |it| (it.mtime().unsigned_abs(), Some(it.uid())));
        if Manifest::of(file).is_some_and(|manifest| manifest.has_ended(written)) {
            return None;
        }
        let directory = file.directory().map(resolved);
        let may_write = |process: &Running| {
            let may_be_in_folder = match (&process.folder, &directory) {
                (Some(folder), Some(directory)) => folder == directory,
                // The system hides the folders of other users' processes.
                _ => process.user.is_none() || process.user == owner,
            };
            process.agent == file.agent() && may_be_in_folder && process.started <= written
        };
        if running.iter().any(may_write) {
            return Some(Reason::InUse);
        }
        self.agent_in_use(Some(file.agent())).filter(|_| is_codex)
    }

    /// Whether a database is in use, by the lock that each connection holds in WAL mode. Call this only while this
    /// process has no connection to it: closing a file drops all of a process's locks on it.
    pub fn database_in_use(&self, path: &Path) -> Option<Reason> {
        let holder =
            File::open(path).and_then(|file| Ok(rustix::process::fcntl_getlk(file, &FlockType::WriteLock.into())?));
        (self.has_open(path) || matches!(holder, Ok(Some(_)))).then_some(Reason::InUse)
    }

    /// `MaybeInUse` if open files cannot be listed here, and this agent (with `None`, any agent) may be running.
    pub fn agent_in_use(&self, agent: Option<Agent>) -> Option<Reason> {
        let is_it = |process: &Running| agent.is_none_or(|agent| agent == process.agent);
        let may_run = self.running.as_ref().is_none_or(|running| running.iter().any(is_it));
        (self.open_files.is_none() && may_run).then_some(Reason::MaybeInUse)
    }

    pub fn has_open(&self, path: &Path) -> bool {
        self.open_files.as_ref().is_some_and(|files| files.contains(path))
    }
}

/// With links resolved, if it exists. On macOS `/tmp` is `/private/tmp`.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn running_session(entry: &Path) -> Option<String> {
    let json =
        fs::read_to_string(Some(entry).filter(|entry| entry.extension().is_some_and(|end| end == "json"))?).ok()?;
    let fields = Fields::parse(&json)?;
    let pid = Pid::from_raw(fields.json("pid")?.parse().ok().filter(|&pid| pid > 0)?)?;
    rustix::process::test_kill_process(pid).ok().and(fields.text("sessionId"))
}

/// `None` if the system lists no processes, not even this one.
fn running_agents() -> Option<Vec<Running>> {
    let mut system = System::new().ok()?;
    let wanted =
        ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always).with_cwd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted.with_user(UpdateKind::Always));
    system.process(sysinfo::get_current_pid().ok()?)?;
    let agents = system.processes().values().filter_map(|process| {
        // The agent is the program, or the script that an interpreter was given.
        let words = process.cmd().iter().filter_map(|word| word.to_str()).filter(|word| !word.starts_with('-'));
        let mut programs = words.filter_map(|word| Path::new(word.trim()).file_stem()?.to_str());
        let program = programs.find(|program| !matches!(*program, "node" | "bun"))?;
        let agent = Agent::ALL.into_iter().find(|agent| agent.programs().contains(&program))?;
        let (folder, user) = (process.cwd().map(resolved), process.user_id().map(|user| **user));
        Some(Running { agent, folder, user, started: process.start_time() })
    });
    Some(agents.collect())
}

/// The files that other processes have open. `None` where there is no `/proc`.
fn open_files() -> Option<HashSet<PathBuf>> {
    let own = Path::new("/proc/self").canonicalize().ok()?;
    let is_process =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().parse::<u32>().is_ok());
    let others = children(Path::new("/proc")).filter(|path| is_process(path) && *path != own);
    Some(others.flat_map(|process| children(&process.join("fd"))).filter_map(|link| link.read_link().ok()).collect())
}
