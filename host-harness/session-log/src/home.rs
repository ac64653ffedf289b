//! The folder in which an agent keeps its sessions, and what else lies there.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use context_gateway_agents::Folder;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::agent::{database_folder, session_places, task_folders, variable};
use crate::{Agent, SessionFile};

/// An agent's own folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AgentHome {
    /// Whose it is.
    pub agent: Agent,
    /// Absolute, with links resolved if it exists.
    pub folder: PathBuf,
}

/// What a file is to the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It stands where only sessions do.
    Session,
    /// It repeats what sessions hold: prompt history, the whole of a long output, a log.
    SideFile,
    /// A database in which these tables, or else all, hold sessions or repeat them.
    Database(Option<&'static [&'static str]>),
    /// A copy that the agent's undo restores from.
    UndoCopy,
    /// A login, a setting, or something unknown.
    Other,
}

struct Patterns {
    globs: GlobSet,
    roles: Vec<Role>,
}

static PATTERNS: LazyLock<[Patterns; Agent::ALL.len()]> = LazyLock::new(|| {
    Agent::ALL.map(|agent| {
        let storage = &agent.table().storage;
        let with = |patterns: &'static [&'static str], role| patterns.iter().map(move |&pattern| (pattern, role));
        let rows = with(storage.undo, Role::UndoCopy)
            .chain(storage.databases.iter().map(|&(pattern, tables)| (pattern, Role::Database(tables))))
            .chain(with(storage.sessions, Role::Session))
            .chain(with(storage.side_files, Role::SideFile));
        let (mut globs, mut roles) = (GlobSetBuilder::new(), Vec::new());
        for (pattern, role) in rows {
            let glob = GlobBuilder::new(pattern).literal_separator(true).empty_alternates(true).build();
            globs.add(glob.expect("the tables' patterns are valid"));
            roles.push(role);
        }
        Patterns { globs: globs.build().expect("the tables' patterns are small"), roles }
    })
});

impl AgentHome {
    /// Where each agent would look, by the user's home folder and the environment.
    pub fn configured() -> Vec<Self> {
        Agent::ALL.into_iter().filter_map(Self::of).collect()
    }

    /// Where one agent would look. `None` if neither its variable nor the user's home folder is known.
    pub fn of(agent: Agent) -> Option<Self> {
        let Folder { variable: (name, below), below_home } = agent.table().folder;
        let moved = variable(name).map(|folder| folder.join(below));
        Some(Self::new(agent, &moved.or_else(|| Some(env::home_dir()?.join(below_home)))?))
    }

    /// The home that a session lies in, if its path is one that only its agent makes.
    pub(crate) fn around(session: &SessionFile) -> Option<Self> {
        let (agent, path) = (session.agent(), session.path().canonicalize().ok()?);
        let is_home = |folder: &&Path| match session.is_in_store() {
            true => folder.ends_with(agent.id()) && path.parent() == Some(folder),
            false => Self { agent, folder: folder.into() }.role(&path) == Role::Session,
        };
        path.ancestors().skip(1).find(is_home).map(|folder| Self { agent, folder: folder.into() })
    }

    /// The home that is at `folder`.
    pub fn new(agent: Agent, folder: &Path) -> Self {
        Self { agent, folder: folder.canonicalize().unwrap_or_else(|_| folder.to_owned()) }
    }

    /// The files and folders that hold its sessions, which need not exist.
    pub fn session_places(&self) -> Vec<PathBuf> {
        session_places(self.agent, &self.folder)
    }

    /// The folder of its databases, which Codex can be told to keep elsewhere.
    pub fn database_folder(&self) -> PathBuf {
        match self.agent {
            Agent::Codex => {
                Self::new(self.agent, &database_folder(&self.folder, Self::configured().contains(self))).folder
            }
            _ => self.folder.clone(),
        }
    }

    /// The folders outside the home in which Claude Code keeps the output of a session's background commands.
    pub fn task_folders(&self, session: &SessionFile) -> Vec<PathBuf> {
        let is_own = |path: &PathBuf| self.agent == Agent::ClaudeCode && path.starts_with(&self.folder);
        session.path().canonicalize().ok().filter(is_own).and_then(|path| task_folders(&path)).unwrap_or_default()
    }

    /// What the file at `path`, which is absolute or relative to the home, is to the agent.
    pub fn role(&self, path: &Path) -> Role {
        let Patterns { globs, roles } = &PATTERNS[self.agent as usize];
        globs.matches(path.strip_prefix(&self.folder).unwrap_or(path)).first().map_or(Role::Other, |&row| roles[row])
    }
}
