//! Behind a proxy an agent stores secrets as they are. So the sessions of a run are scrubbed when it ends.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use context_gateway::session_log::{Agent, AgentHome, Role, SessionFile};
use walkdir::WalkDir;

use crate::arguments::Setup;
use crate::terminal;

/// A file system may round its times down.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

pub struct OwnSession {
    agent: Agent,
    directory: PathBuf,
    since: SystemTime,
    /// The agent's folder, if a flag has moved it.
    moved_to: Option<OsString>,
}

impl OwnSession {
    /// `command` is about to start the agent in `directory`.
    pub fn begin(agent: Agent, directory: &Path, command: &Command) -> Self {
        let (variable, _) = agent.table().folder.variable;
        let moved_to =
            command.get_envs().find(|(name, _)| *name == variable).and_then(|(_, value)| Some(value?.to_owned()));
        Self { agent, directory: directory.to_owned(), since: SystemTime::now() - CLOCK_SLACK, moved_to }
    }

    /// A failure is only told, since the agent's work is done.
    pub fn scrub(self, setup: &Setup) {
        if let Err(error) = self.try_scrub(setup) {
            terminal::warning(format_args!("{}'s log may still hold secrets: {error:#}", self.agent.title()));
        }
    }

    fn try_scrub(&self, setup: &Setup) -> Result<()> {
        let sessions = self.sessions();
        if sessions.is_empty() {
            return Ok(());
        }
        // In a process of its own, whose report must not mix with the agent's output.
        let mut scrub = Command::new(env::current_exe()?);
        scrub.args(setup.flags()?).args(["scrub", "--write", "--"]).args(sessions).stdin(Stdio::null());
        scrub.envs(self.moved_to.iter().map(|folder| (self.agent.table().folder.variable.0, folder)));
        ensure!(scrub.output()?.status.success(), "`context-gateway scrub` says which");
        Ok(())
    }

    /// Those that were written during the run, in its folder. `scrub` leaves one that another agent is still using.
    fn sessions(&self) -> Vec<PathBuf> {
        let moved = self.moved_to.as_ref().map(|folder| AgentHome::new(self.agent, Path::new(folder)));
        let Some(home) = moved.or_else(|| AgentHome::of(self.agent)) else { return Vec::new() };
        let is_recent =
            |path: &PathBuf| path.metadata().and_then(|it| it.modified()).is_ok_and(|time| time >= self.since);
        let is_here = |path: &PathBuf| {
            let is_ours = |folder: &Path| folder.canonicalize().is_ok_and(|folder| folder == self.directory);
            SessionFile::open(path, u32::MAX).is_ok_and(|session| session.directory().is_none_or(is_ours))
        };
        let files = home.session_places().into_iter().flat_map(WalkDir::new).flatten().map(|entry| entry.into_path());
        files.filter(|path| home.role(path) == Role::Session).filter(is_recent).filter(is_here).collect()
    }
}
