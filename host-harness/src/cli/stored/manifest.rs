//! Some logs, such as Cline's, do not say where a session ran, or in which process. A manifest beside them does.

use std::fs;
use std::path::PathBuf;

use context_gateway::session_log::SessionFile;
use jiff::Timestamp;
use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Manifest {
    pub cwd: Option<PathBuf>,
    pid: Option<u32>,
    ended_at: Option<String>,
}

impl Manifest {
    /// Reads `ID/ID.json`, which also speaks for the subagents' sessions in that folder.
    pub fn of(session: &SessionFile) -> Option<Self> {
        let folder = session.path().parent().filter(|_| session.agent().table().storage.has_manifests)?;
        let path = folder.join(folder.file_name()?).with_added_extension("json");
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    /// Whether the session's process has gone, and ended it no earlier than `written`, in seconds since 1970.
    pub fn has_ended(&self, written: u64) -> bool {
        let ended = self.ended_at.as_ref().and_then(|time| time.parse::<Timestamp>().ok());
        let pid = self.pid.and_then(|pid| Pid::from_raw(pid.try_into().ok()?));
        ended.is_some_and(|time| time.as_second().unsigned_abs() >= written)
            && pid.is_some_and(|pid| test_kill_process(pid) == Err(Errno::SRCH))
    }
}
