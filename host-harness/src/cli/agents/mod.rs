//! The agents that load the plugin: how each gets it, and whether it loads, by the agent's settings and its own account.

pub mod ask;
pub mod claude_code;
mod opencode;
mod pi;
pub mod settings;
pub mod version;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use context_gateway_agents::{Agent, Package, Protection};

pub const HOSTS: [&Host; 3] = [&claude_code::HOST, &opencode::HOST, &pi::HOST];
pub const INSTALL: &str = "Run `context-gateway install`";

/// The code that deals with the settings of an agent whose table has a [`Package`].
pub struct Host {
    pub agent: Agent,
    /// Fails if the agent ignores the user's settings, in which the plugin is listed.
    pub check_settings: fn() -> Result<()>,
    /// Every copy of the plugin that the agent has been told of, as it stands in the working folder.
    pub registrations: fn() -> Result<Vec<Registration>>,
    /// Asks the agent's program whether it loads this copy.
    confirm: fn(&Path, &Registration) -> Result<()>,
    /// Takes the package's folder.
    pub register: fn(&Path) -> Result<()>,
    pub unregister: fn(&Registration) -> Result<()>,
}

pub struct Registration {
    /// What the agent's settings call it. None if only a variable or an option names it.
    pub id: Option<String>,
    pub folder: PathBuf,
    /// The setting that stands in the way of protection, where that is, and what to do about it.
    pub obstacle: Option<String>,
}

fn switched_off(setting: &str, advice: &str) -> String {
    format!("the plugin is switched off by {setting}. {advice}")
}

impl Host {
    pub fn of(agent: Agent) -> Option<&'static Self> {
        HOSTS.into_iter().find(|host| host.agent == agent)
    }

    pub fn program(&self) -> &'static str {
        self.agent.programs()[0]
    }

    fn package(&self) -> &'static Package {
        let Protection::Plugin(package) = &self.agent.table().protection else { unreachable!("a host has a package") };
        package
    }

    pub fn find_program(&self) -> Option<PathBuf> {
        which::which(self.program()).ok()
    }

    pub fn is_whole(&self, folder: &Path) -> bool {
        self.package().essentials.iter().all(|name| folder.join(name).is_file())
    }

    /// Whether a package is this product's, by the name in its manifest or, if that has gone, by the end of its path.
    pub fn is_ours(&self, folder: &Path) -> bool {
        let manifest = settings::read(&folder.join(self.package().manifest)).unwrap_or_default();
        if let Some(name) = manifest["name"].as_str() {
            return self.package().names.contains(&name);
        }
        let is_below = |parent| folder.ends_with(Path::new(parent).join(self.agent.id()));
        is_below("context-gateway") || is_below("context-gateway/dist")
    }

    /// Whether the agent's settings load the plugin. The agent is not asked.
    pub fn is_installed(&self) -> bool {
        let loads = |copy: &Registration| copy.obstacle.is_none() && self.is_whole(&copy.folder);
        (self.check_settings)().is_ok() && (self.registrations)().is_ok_and(|copies| copies.iter().any(loads))
    }

    /// Succeeds if `program` is protected in the working folder. The error says why not, and what to do.
    pub fn check(&self, program: &Path) -> Result<()> {
        version::check(self.agent, program)?;
        let registrations = (self.registrations)();
        let needs_no_settings = registrations.iter().flatten().any(|registration| registration.id.is_none());
        if !needs_no_settings {
            (self.check_settings)()?;
        }
        let mut outcome = Err(anyhow!("it does not have the plugin. {INSTALL}"));
        for registration in registrations? {
            outcome = outcome.or_else(|_| self.check_copy(program, &registration));
        }
        outcome
    }

    fn check_copy(&self, program: &Path, registration: &Registration) -> Result<()> {
        let folder = &registration.folder;
        ensure!(self.is_whole(folder), "{} has gone or is incomplete. {INSTALL}", folder.display());
        if let Some(obstacle) = &registration.obstacle {
            bail!("{obstacle}");
        }
        (self.confirm)(program, registration)
    }

    /// Runs the agent's own command. Its output is shown only if it fails.
    fn run(&self, words: &[&str], subject: impl AsRef<OsStr>) -> Result<()> {
        let program = self.find_program().with_context(|| format!("`{}` is not on PATH", self.program()))?;
        let words: Vec<_> = words.iter().map(OsStr::new).chain([subject.as_ref()]).collect();
        ask::elsewhere(&program, &words)?.done()
    }
}
