//! One agent session, on whichever instance is alive.

mod calls;
mod dialogue;
mod firewall;
mod restart;
mod stream;

use anyhow::Result;
use wasmtime::component::ResourceAny;
use wasmtime::{Store, StoreLimits};

use self::restart::Briefing;
pub use self::stream::TextStream;
use crate::bindings::Exports;
use crate::bindings::gateway::GuestSession;
use crate::runtime::Instance;
use crate::types::{Entry, LifecycleEvent, Mode, ModeError, Settings, Snapshot, Status, Workplace};
use crate::{Fault, Plugin, files};

pub(crate) type Context<'a> = &'a mut Store<StoreLimits>;

/// One agent session. A call that traps returns a [`Fault`], and the next call gets a fresh instance, which has been
/// told the workplace, the mode, the calls in flight and the placeholders met so far, and has read its files again.
/// [`HookChain`](crate::HookChain) adds order and retries.
pub struct Session {
    plugin: Plugin,
    briefing: Briefing,
    live: Option<(Instance, ResourceAny)>,
    lost_instances: u64,
    /// Each instance counts its revisions from the start, so the session counts changes of the pair.
    revision: (u64, (u64, u64)),
}

impl Session {
    /// Opens a session. Fails with an [`OpenError`](crate::types::OpenError) if the key is no key.
    pub fn open(plugin: &Plugin, settings: Settings) -> Result<Self> {
        let briefing = Briefing::new(settings);
        let live = Some(briefing.start(plugin.instantiate()?)?);
        Ok(Self { plugin: plugin.clone(), briefing, live, lost_instances: 0, revision: (0, (0, 0)) })
    }

    /// Ends this session, and opens one that knows nothing but its settings. That is many times faster than
    /// [`Self::open`], since the instance is kept.
    pub fn renew(self) -> Result<Self> {
        let Self { plugin, briefing, live, .. } = self;
        let emptied = live.and_then(|(mut instance, session)| {
            instance.call(0, |_, store| session.resource_drop(store)).ok().map(|()| instance)
        });
        let briefing = briefing.renewed();
        let live = Some(briefing.start(emptied.map_or_else(|| plugin.instantiate(), Ok)?)?);
        Ok(Self { plugin, briefing, live, lost_instances: 0, revision: (0, (0, 0)) })
    }

    /// Says where the agent works. If the workplace is live, the files that the plugin wants are read from the disk,
    /// now and from now on.
    pub fn enter(&mut self, workplace: Workplace) -> Result<(), Fault> {
        self.call(0, |api, store, session| api.call_enter(store, session, &workplace))?;
        self.briefing.workplace = Some(workplace);
        self.learn_wanted_files()
    }

    /// Reads the files that the plugin wants to learn from, until it wants no more.
    pub fn learn_wanted_files(&mut self) -> Result<(), Fault> {
        while self.briefing.workplace.as_ref().is_some_and(|workplace| workplace.is_live) {
            let wanted = self.call(0, |api, store, session| api.call_wanted_files(store, session))?;
            if wanted.is_empty() {
                break;
            }
            for file in wanted {
                let is_fatal = self.briefing.fatal_files.contains(&file.path);
                let entry = if is_fatal { Entry::Absent } else { files::entry(&file) };
                let learned = self.call(file.max_bytes as usize, |api, store, session| {
                    api.call_learn_file(store, session, &file.path, &entry)
                });
                if let Err(fault) = learned {
                    if !self.briefing.fatal_files.insert(file.path) {
                        return Err(fault);
                    }
                    break;
                }
            }
        }
        Ok(())
    }

    /// The settings in force, and what was wrong with the config.
    pub fn status(&mut self) -> Result<Status, Fault> {
        self.call(0, |api, store, session| api.call_status(store, session))
    }

    /// The counters so far. A trap resets them.
    pub fn telemetry(&mut self) -> Result<Snapshot, Fault> {
        self.call(0, |api, store, session| api.call_telemetry(store, session))
    }

    /// Switches telemetry, unless a call is in flight.
    pub fn set_mode(&mut self, mode: Mode) -> Result<Result<(), ModeError>, Fault> {
        let answer = self.call(0, |api, store, session| api.call_set_mode(store, session, mode))?;
        Ok(answer.inspect(|()| self.briefing.mode = Some(mode)))
    }

    /// Forgets calls in flight and counters.
    pub fn lifecycle(&mut self, event: LifecycleEvent) -> Result<(), Fault> {
        self.briefing.calls.clear();
        self.call(0, |api, store, session| api.call_lifecycle(store, session, event))
    }

    /// Changes whenever text that was checked before could now come out differently, and never to an earlier value.
    pub fn revision(&mut self) -> Result<u64, Fault> {
        let of_instance = self.call(0, |api, store, session| api.call_revision(store, session))?;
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
            self.restart()?;
        }
        let (mut instance, session) = self.live.take().ok_or(Fault::Trapped)?;
        let answer = instance.call(input_bytes, |exports, store| call(exports, store, session));
        match answer {
            Ok(_) => self.live = Some((instance, session)),
            Err(_) => self.lost_instances += 1,
        }
        answer
    }

    fn restart(&mut self) -> Result<(), Fault> {
        self.live = Some(self.briefing.start(self.plugin.instantiate()?).map_err(|_| Fault::Trapped)?);
        self.learn_wanted_files()
    }
}
