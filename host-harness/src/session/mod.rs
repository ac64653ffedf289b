//! One agent session, which outlives the instances that trap.

mod events;
mod relay;
mod restart;
mod secrets;
mod stream;
mod tasks;

use std::sync::Arc;

use wasmtime::component::ResourceAny;
use wasmtime::{Store, StoreLimits};

pub use self::relay::{Exchange, Relayed};
use self::restart::Briefing;
pub use self::stream::TextStream;
use crate::bindings::Exports;
use crate::bindings::gateway::GuestSession;
use crate::runtime::Instance;
use crate::types::{Answer, Need, Notice, Past, Snapshot, Status, Workplace};
use crate::{Fault, Plugin, machine};

pub(crate) type Context<'a> = &'a mut Store<StoreLimits>;

/// Meets the plugin's needs for files, git, randomness and the clock, as [`machine::answer`] does.
pub type Machine = Arc<dyn Fn(&Need) -> Answer + Send + Sync>;

/// One agent session. It does the I/O that the plugin's tasks need. A call that traps returns a [`Fault`], and the
/// next call gets a fresh instance, which has been told the session's past. [`HookChain`](crate::HookChain) adds the
/// agent's own handlers, and withholds what cannot be checked.
pub struct Session {
    plugin: Plugin,
    machine: Machine,
    briefing: Briefing,
    live: Option<(Instance, ResourceAny)>,
    lost_instances: u64,
    /// How many replies have been relayed.
    exchanges: u32,
    /// The instance's revision, if no call has been made since a conclusion gave it.
    concluded_revision: Option<u64>,
    /// The session's revision, and the `(lost_instances, instance's revision)` that it stands for. An instance's own
    /// revision starts again after a restart.
    revision: (u64, (u64, u64)),
    notices: Vec<Notice>,
    footer: String,
}

impl Session {
    /// Opens a session on this machine. [`Workplace::here`] gives the usual workplace, and a new session has the
    /// default [`Past`].
    pub fn open(plugin: &Plugin, workplace: Workplace, past: Past) -> Result<Self, Fault> {
        Self::open_on(Arc::new(machine::answer), plugin, workplace, past)
    }

    /// Opens a session whose files lie elsewhere, such as in a sandbox.
    pub fn open_on(machine: Machine, plugin: &Plugin, workplace: Workplace, past: Past) -> Result<Self, Fault> {
        Self::start(plugin.clone(), machine, Briefing::new(workplace, past), None)
    }

    /// Ends this session and opens a fresh one with the same workplace and past. It reuses the instance, which is many
    /// times faster than [`Self::open`].
    pub fn renew(self) -> Result<Self, Fault> {
        let Self { plugin, machine, briefing, live, .. } = self;
        let emptied = live.and_then(|(mut instance, session)| {
            instance.call(0, |_, store| session.resource_drop(store)).ok().map(|()| instance)
        });
        Self::start(plugin, machine, briefing.renewed(), emptied)
    }

    /// The component that it runs.
    pub fn plugin(&self) -> &Plugin {
        &self.plugin
    }

    /// The settings in force, and any problems with the config.
    pub fn status(&mut self) -> Result<Status, Fault> {
        self.call(0, |api, store, session| api.call_status(store, session))
    }

    /// The counters so far. A trap resets them.
    pub fn telemetry(&mut self) -> Result<Snapshot, Fault> {
        self.call(0, |api, store, session| api.call_telemetry(store, session))
    }

    /// What the user has yet to be told.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// The text for a status line, such as `gateway: on`.
    pub fn footer(&self) -> &str {
        &self.footer
    }

    /// Changes whenever text that was checked before could now come out differently, and never to an earlier value.
    pub fn revision(&mut self) -> Result<u64, Fault> {
        let of_instance = self.concluded_revision.map_or_else(|| self.status().map(|status| status.revision), Ok)?;
        let ((count, before), now) = (self.revision, (self.lost_instances, of_instance));
        self.revision = (count + u64::from(now != before), now);
        Ok(self.revision.0)
    }

    /// How many instances have trapped or timed out. What only the instance knew went with it.
    pub(crate) fn lost_instances(&self) -> u64 {
        self.lost_instances
    }

    pub(crate) fn call<T>(
        &mut self,
        input_bytes: usize,
        call: impl FnOnce(GuestSession, Context, ResourceAny) -> wasmtime::Result<T>,
    ) -> Result<T, Fault> {
        self.call_exports(input_bytes, |exports, store, session| {
            call(exports.context_gateway_plugin_gateway().session(), store, session)
        })
    }

    pub(crate) fn call_exports<T>(
        &mut self,
        input_bytes: usize,
        call: impl FnOnce(&Exports, Context, ResourceAny) -> wasmtime::Result<T>,
    ) -> Result<T, Fault> {
        if self.live.is_none() {
            self.restart(None)?;
        }
        self.concluded_revision = None;
        let (instance, session) = self.live.as_mut().ok_or(Fault::Trapped)?;
        instance
            .call(input_bytes, |exports, store| call(exports, store, *session))
            .inspect_err(|_| self.lose_instance())
    }

    fn lose_instance(&mut self) {
        self.live = None;
        self.lost_instances += 1;
    }

    fn start(plugin: Plugin, machine: Machine, briefing: Briefing, instance: Option<Instance>) -> Result<Self, Fault> {
        let mut session = Self {
            plugin,
            machine,
            briefing,
            live: None,
            lost_instances: 0,
            exchanges: 0,
            concluded_revision: None,
            revision: (0, (0, 0)),
            notices: Vec::new(),
            footer: String::new(),
        };
        session.restart(instance)?;
        Ok(session)
    }
}
