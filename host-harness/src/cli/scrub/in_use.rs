//! Which sessions a running agent may still write to. It reads `/proc`, and knows of none where there is none.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use context_gateway::session_log::{Agent, AgentHome, SessionFile};
use context_gateway_json_edit::Fields;

/// The unit of times in `/proc`, whatever the kernel's own.
const TICKS_PER_SECOND: f64 = 100.0;
/// Counted from the field after the program's name.
const START_TIME_FIELD: usize = 19;

#[derive(Default)]
pub struct Activity {
    open_files: HashSet<PathBuf>,
    /// Each process, and the folder that it works in.
    processes: Vec<(PathBuf, PathBuf)>,
    /// The sessions that Claude Code lists as running.
    registered_ids: HashSet<String>,
}

impl Activity {
    pub fn now(homes: &BTreeSet<AgentHome>) -> Self {
        let mut activity = Self::default();
        let is_other = |pid: u32| pid != std::process::id();
        let is_process =
            |path: &PathBuf| path.file_name().and_then(|name| name.to_str()?.parse().ok()).is_some_and(is_other);
        for process in children(Path::new("/proc")).filter(is_process) {
            activity.open_files.extend(children(&process.join("fd")).filter_map(|link| link.read_link().ok()));
            activity.processes.extend(process.join("cwd").read_link().ok().map(|folder| (process, folder)));
        }
        let registries = homes.iter().filter(|home| home.agent == Agent::ClaudeCode);
        let entries = registries.flat_map(|home| children(&home.folder.join("sessions")));
        activity.registered_ids = entries.filter_map(|entry| running_session(&entry)).collect();
        activity
    }

    pub fn has_open(&self, path: &Path) -> bool {
        self.open_files.contains(path)
    }

    /// Most agents open their log only to append a line. So a session also counts as in use if its agent runs in its
    /// folder, and has done so since before the last line.
    pub fn uses(&self, file: &SessionFile) -> bool {
        let written = file.path().metadata().and_then(|metadata| metadata.modified()).ok();
        let in_folder = self.processes.iter().filter(|(_, folder)| Some(folder.as_path()) == file.directory());
        file.path().canonicalize().is_ok_and(|path| self.has_open(&path))
            || self.registered_ids.contains(file.id())
            || in_folder.into_iter().any(|(process, _)| runs(process, file.agent()) && started(process) <= written)
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn running_session(entry: &Path) -> Option<String> {
    let json =
        fs::read_to_string(Some(entry).filter(|entry| entry.extension().is_some_and(|end| end == "json"))?).ok()?;
    let fields = Fields::parse(&json)?;
    let pid = rustix::process::Pid::from_raw(fields.json("pid")?.parse().ok().filter(|&pid| pid > 0)?)?;
    rustix::process::test_kill_process(pid).ok().and(fields.text("sessionId"))
}

/// The agent is the program, or the script that an interpreter was given.
fn runs(process: &Path, agent: Agent) -> bool {
    let line = fs::read(process.join("cmdline")).unwrap_or_default();
    let line = String::from_utf8_lossy(&line);
    let mut words = line
        .split('\0')
        .filter(|word| !word.starts_with('-'))
        .filter_map(|word| Path::new(word.trim()).file_stem()?.to_str());
    words.find(|program| !matches!(*program, "node" | "bun")).is_some_and(|program| agent.programs().contains(&program))
}

fn started(process: &Path) -> Option<SystemTime> {
    let stat = fs::read_to_string(process.join("stat")).ok()?;
    let ticks: f64 = stat.rsplit_once(") ")?.1.split(' ').nth(START_TIME_FIELD)?.parse().ok()?;
    let uptime: f64 = fs::read_to_string("/proc/uptime").ok()?.split(' ').next()?.parse().ok()?;
    SystemTime::now().checked_sub(Duration::try_from_secs_f64(uptime - ticks / TICKS_PER_SECOND).ok()?)
}
