//! The plugin and the user's settings, ready for a command.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use context_gateway::types::{Answer, ConfigProblem, Mode, Need, Past, Status, Workplace};
use context_gateway::{Machine, Plugin, RuntimeOptions, Session, machine};
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

use crate::arguments::Setup;
use crate::terminal;

/// Names the config for one run.
pub const CONFIG_VARIABLE: &str = "CONTEXT_GATEWAY_CONFIG";

/// What the plugin is opened for, which decides its time limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// A command, which the user can interrupt. Only a component from `--plugin` gets a time limit.
    Command,
    Agent,
}

pub struct Gateway {
    pub plugin: Plugin,
    pub status: Status,
    workplace: Workplace,
    machine: Machine,
    /// The session that was opened to get the status. The first call of `session` takes it.
    unused: Mutex<Option<Session>>,
    /// Sessions that are over, whose instances can serve again.
    spent: Mutex<Vec<Session>>,
}

impl Gateway {
    /// For a command that reads files or stored sessions. Stops at any problem in the user's config.
    pub fn open(setup: &Setup) -> Result<Self> {
        // These commands must work even if the working folder has been deleted.
        Self::open_in(setup, &std::env::current_dir().unwrap_or_else(|_| "/".into()))
    }

    /// The same, with the rules of the project around `directory`.
    pub fn open_in(setup: &Setup, directory: &Path) -> Result<Self> {
        let gateway =
            Self::inspect(setup, Use::Command, Workplace { is_live: false, ..Workplace::here("", directory)? })?;
        let Status { config_problems, user_config_path, key_path, key_problem, .. } = &gateway.status;
        if let Some(problem) = config_problems.iter().find(|problem| problem.file == *user_config_path) {
            bail!("{}", describe(problem));
        }
        if let Some(problem) = key_problem {
            terminal::warning(format_args!(
                "{key_path} {problem}; using a temporary key, so placeholders will differ next time"
            ));
        }
        Ok(gateway)
    }

    /// Opens even if the config is broken. The problems are in `status`.
    pub fn inspect(setup: &Setup, purpose: Use, mut workplace: Workplace) -> Result<Self> {
        let plugin = load_plugin(setup, purpose)?;
        let mut machine: Machine = Arc::new(machine::answer);
        if let Some(config) = &setup.config {
            let path = path::absolute(config)?.display().to_string();
            machine = with_config(&plugin, &path).with_context(|| format!("cannot read {}", config.display()))?;
            workplace.environment.retain(|(name, _)| name != CONFIG_VARIABLE);
            workplace.environment.push((CONFIG_VARIABLE.to_owned(), path));
        }
        let mut session = open_session(&machine, &plugin, &workplace)?;
        let status = session.status()?;
        Ok(Self { plugin, status, workplace, machine, unused: Mutex::new(Some(session)), spent: Mutex::default() })
    }

    /// One of the files that lie beside the user's key.
    pub fn user_file(&self, name: &str) -> PathBuf {
        Path::new(&self.status.key_path).with_file_name(name)
    }

    /// A session that knows nothing but the settings.
    pub fn session(&self) -> Result<Session> {
        if let Some(unused) = self.unused.lock().expect("nothing panics under this lock").take() {
            return Ok(unused);
        }
        let spent = self.spent.lock().expect("nothing panics under this lock").pop();
        spent.map_or_else(|| open_session(&self.machine, &self.plugin, &self.workplace), |spent| Ok(spent.renew()?))
    }

    /// A new session in which `meet` can answer a need first. If it returns `None`, the usual I/O is done.
    pub fn session_with(&self, meet: impl Fn(&Need) -> Option<Answer> + Send + Sync + 'static) -> Result<Session> {
        let usual = Arc::clone(&self.machine);
        let machine: Machine = Arc::new(move |need| meet(need).unwrap_or_else(|| usual(need)));
        open_session(&machine, &self.plugin, &self.workplace)
    }

    /// Does `work` in a new session, and keeps its instance for the next.
    pub fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let mut session = self.session()?;
        let outcome = work(&mut session);
        self.spent.lock().expect("nothing panics under this lock").push(session);
        outcome
    }

    pub fn warn_if_firewall_is_off(&self) {
        if !self.status.firewall {
            terminal::warning("firewall.enabled is false in the config, so nothing is hidden");
        }
    }
}

pub fn describe(ConfigProblem { file, line, cause, .. }: &ConfigProblem) -> String {
    if *line == 0 { format!("{file}: {cause}") } else { format!("{file}:{line}: {cause}") }
}

fn open_session(machine: &Machine, plugin: &Plugin, workplace: &Workplace) -> Result<Session> {
    // Whoever asks for a report wants counts, even with `"mode": "off"`.
    let past = Past { mode: (!workplace.is_live).then_some(Mode::Observe), ..Past::default() };
    Ok(Session::open_on(Arc::clone(machine), plugin, workplace.clone(), past)?)
}

/// The usual I/O, except that the config may be a pipe, as in `--config <(…)`. A pipe is read once and kept.
fn with_config(plugin: &Plugin, path: &str) -> Result<Machine> {
    let file = File::open(path)?;
    if file.metadata()?.is_file() {
        return Ok(Arc::new(machine::answer));
    }
    let (path, mut contents) = (path.to_owned(), Vec::new());
    file.take(u64::from(plugin.description().limits.config_bytes) + 1).read_to_end(&mut contents)?;
    Ok(Arc::new(move |need| match need {
        Need::Read(reading) if reading.path == path => Answer::Bytes(contents.clone()),
        _ => machine::answer(need),
    }))
}

pub fn load_plugin(setup: &Setup, purpose: Use) -> Result<Plugin> {
    Plugin::load(&component_bytes(setup)?, runtime_options(setup, purpose)?).with_context(|| cannot_load(setup))
}

pub fn component_bytes(setup: &Setup) -> Result<Cow<'static, [u8]>> {
    match &setup.plugin {
        Some(path) => Ok(fs::read(path).with_context(|| cannot_load(setup))?.into()),
        None => Ok(Plugin::EMBEDDED.into()),
    }
}

pub fn runtime_options(setup: &Setup, purpose: Use) -> Result<RuntimeOptions> {
    let cache = Xdg::new().context("cannot find the home folder: set HOME")?.cache_dir().join("context-gateway");
    let mut options = RuntimeOptions { cache_folder: Some(cache), ..RuntimeOptions::default() };
    if purpose == Use::Command && setup.plugin.is_none() {
        options.time_per_call = Duration::MAX;
    }
    Ok(options)
}

fn cannot_load(setup: &Setup) -> String {
    match &setup.plugin {
        Some(path) => format!("cannot load {}", path.display()),
        None => "cannot load the embedded component".to_owned(),
    }
}
