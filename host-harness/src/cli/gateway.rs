//! The plugin and the user's settings, ready for a command.

use std::borrow::Cow;
use std::fs;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use context_gateway::types::{ConfigLayer, ConfigProblem, Settings, Status};
use context_gateway::{Home, KeySource, Plugin, RuntimeOptions, Session};

use crate::arguments::Setup;
use crate::terminal;

/// Who waits for the plugin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// The user, who can interrupt it. Only a component that is not our own then gets a time limit.
    Command,
    Agent,
}

pub struct Gateway {
    pub plugin: Plugin,
    pub home: Home,
    pub key_source: KeySource,
    pub status: Status,
    pub settings: Settings,
    /// The session that gave the status, until it is first wanted.
    unused: Mutex<Option<Session>>,
    /// Sessions that are over, whose instances can serve again.
    spent: Mutex<Vec<Session>>,
}

impl Gateway {
    /// Stops at any problem in the config. A project's config is not read: its rules apply to provider requests only.
    pub fn open(setup: &Setup) -> Result<Self> {
        let gateway = Self::inspect(setup, Use::Command, |_| Ok(None))?;
        if let Some(problem) = gateway.status.config_problems.first() {
            bail!("{}", describe(problem));
        }
        if let KeySource::Temporary(cause) = &gateway.key_source {
            terminal::warning(format_args!("{cause}; using a temporary key, so placeholders will differ next time"));
        }
        Ok(gateway)
    }

    /// Opens whatever the config holds, with `extra` as a further layer.
    pub fn inspect(
        setup: &Setup,
        purpose: Use,
        extra: impl FnOnce(&Plugin) -> Result<Option<ConfigLayer>>,
    ) -> Result<Self> {
        let home = Home::locate()?;
        let plugin = load_plugin(setup, purpose, &home)?;
        let config = home.user_config(&plugin, setup.config.as_deref())?.into_iter().chain(extra(&plugin)?).collect();
        let (settings, key_source) = home.settings(&plugin, config)?;
        let mut session = Session::open(&plugin, settings.clone())?;
        let status = session.status()?;
        Ok(Self {
            plugin,
            home,
            key_source,
            status,
            settings,
            unused: Mutex::new(Some(session)),
            spent: Mutex::default(),
        })
    }

    /// A session that knows nothing but the settings.
    pub fn session(&self) -> Result<Session> {
        if let Some(unused) = self.unused.lock().expect("nothing panics under this lock").take() {
            return Ok(unused);
        }
        let spent = self.spent.lock().expect("nothing panics under this lock").pop();
        spent.map_or_else(|| Session::open(&self.plugin, self.settings.clone()), Session::renew)
    }

    /// Does `work` in such a session, and keeps its instance for the next.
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

pub fn describe(problem: &ConfigProblem) -> String {
    format!("{}:{}: {}", problem.file, problem.line, problem.cause)
}

fn load_plugin(setup: &Setup, purpose: Use, home: &Home) -> Result<Plugin> {
    let mut options = RuntimeOptions { cache_folder: Some(home.cache_folder.clone()), ..RuntimeOptions::default() };
    if purpose == Use::Command && setup.plugin.is_none() {
        options.time_per_call = Duration::MAX;
    }
    let load = || {
        let wasm =
            setup.plugin.as_ref().map_or(Ok(Cow::Borrowed(Plugin::EMBEDDED)), |path| fs::read(path).map(Cow::Owned))?;
        Plugin::load(&wasm, options)
    };
    load().with_context(|| match &setup.plugin {
        Some(path) => format!("cannot load {}", path.display()),
        None => "cannot load the embedded component".to_owned(),
    })
}
