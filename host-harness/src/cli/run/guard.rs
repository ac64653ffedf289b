//! The plugin session behind `run`. The proxy and the hooks share it, and it queues notices for the user.

use std::mem;
use std::sync::Arc;

use anyhow::Result;
use context_gateway::types::{ToolCall, Workplace};
use context_gateway::{Checked, Fault, Permission, Plugin, Progress, Relayed, RequestCache, Review, Session};
use tokio::sync::Mutex;

use super::notices::NoticeQueue;
use crate::arguments::Setup;
use crate::gateway::{Gateway, Use};
use crate::terminal;

/// Where notices go.
#[derive(Clone, Copy, PartialEq)]
pub enum NoticeChannel {
    StandardError,
    /// The agent has a full-screen interface, which shows the notices that our hooks return.
    Interface,
    /// The agent has a full-screen interface and no such hooks, so notices are printed after it exits.
    AfterExit,
}

pub struct Guard {
    pub session: Session,
    /// What the model is to be told about placeholders, unless the firewall is off.
    pub placeholder_note: Option<String>,
    /// The ids of the calls that were let through, and are not known to have ended.
    pub running_calls: Vec<String>,
    cache: RequestCache,
    channel: NoticeChannel,
    notices: NoticeQueue,
}

/// A [`Guard`] for asynchronous code.
#[derive(Clone)]
pub struct SharedGuard(Arc<Mutex<Guard>>);

impl SharedGuard {
    /// Takes the lock and runs `work` on a blocking thread, so that a scan does not stall other streams.
    pub async fn with<T: Send + 'static>(&self, work: impl FnOnce(&mut Guard) -> T + Send + 'static) -> Result<T> {
        let mut guard = Arc::clone(&self.0).lock_owned().await;
        let task = tokio::task::spawn_blocking(move || {
            let answer = work(&mut guard);
            guard.collect_notices();
            answer
        });
        Ok(task.await?)
    }
}

impl Guard {
    /// Opens a session. A broken config does not stop it.
    pub fn open(setup: &Setup, workplace: Workplace, channel: NoticeChannel) -> Result<Self> {
        let gateway = Gateway::inspect(setup, Use::Agent, workplace)?;
        let (session, placeholder_note) = (gateway.session()?, gateway.status.placeholder_note);
        let mut guard = Self {
            session,
            placeholder_note,
            running_calls: Vec::new(),
            cache: RequestCache::default(),
            channel,
            notices: NoticeQueue::default(),
        };
        if !gateway.status.firewall {
            guard.tell("firewall.enabled is false in the config, so nothing is hidden", true);
        } else if channel == NoticeChannel::Interface {
            let remarks = &guard.plugin().description().wording.remarks;
            if let Some((_, words)) = remarks.iter().find(|(name, _)| name == "is-on").cloned() {
                guard.notices.push(words, false);
            }
        }
        guard.collect_notices();
        Ok(guard)
    }

    pub fn share(self) -> SharedGuard {
        SharedGuard(Arc::new(Mutex::new(self)))
    }

    pub fn plugin(&self) -> &Plugin {
        self.session.plugin()
    }

    /// Redacts a request. Pass its path as `route` if the proxy also reviews the calls in the reply.
    pub fn check_request(&mut self, route: Option<&str>, payload: &str) -> Result<Relayed<Checked>, Fault> {
        let relayed = match route {
            Some(route) => self.cache.relay(&mut self.session, route, payload)?,
            None => Relayed::Pass(self.cache.check(&mut self.session, payload)?),
        };
        if let Relayed::Pass(Checked { withheld: withheld @ 1.., .. }) = relayed {
            let pieces = terminal::count(withheld as u64, "piece");
            self.tell(&format!("withheld {pieces} of the request that could not be checked for secrets"), true);
        }
        Ok(relayed)
    }

    /// Ends a call. Returns a note for the model, such as a warning that a secret reached git.
    pub fn end_call(&mut self, id: &str) -> Option<String> {
        self.running_calls.retain(|running| running != id);
        self.session.end_call(id).ok().flatten()
    }

    /// Called at the end of a turn, because no hook fires for a call that was blocked or failed.
    pub fn end_all_calls(&mut self) {
        for id in mem::take(&mut self.running_calls) {
            self.end_call(&id);
        }
    }

    /// Whether a trial review lets the call run unchanged.
    pub fn runs_as_it_is(&mut self, tool_name: &str, input: String) -> bool {
        let call = ToolCall::new(format!("trial of {tool_name}"), tool_name, input);
        let progress = Review::new(call.clone()).advance(&mut self.session, &|_| None);
        let _ = self.session.end_call(&call.id);
        matches!(progress, Progress::Decided(Permission::Run(input)) if input == call.input)
    }

    /// Whether the first word is a subcommand. If not, the prompt merely begins with "context-gateway".
    pub fn knows_command(&mut self, arguments: &str) -> bool {
        let Some(verb) = arguments.split_whitespace().next() else { return true };
        let verbs = self.session.complete_command("").unwrap_or_default();
        verbs.iter().any(|known| known.value.split_whitespace().next() == Some(verb))
    }

    /// Runs `/context-gateway ARGUMENTS` and returns the reply. The agent may store it, so `reveal` is refused.
    pub fn run_command(&mut self, arguments: &str) -> Result<String> {
        let reply = self.session.run_command(arguments)?;
        Ok(if reply.is_secret { "A secret cannot be shown here, where it may be stored.".into() } else { reply.text })
    }

    /// Takes the queued notices.
    pub fn take_notices(&mut self) -> Vec<String> {
        self.notices.take()
    }

    fn collect_notices(&mut self) {
        for notice in self.session.take_notices() {
            self.tell(&notice.text, notice.is_warning);
        }
    }

    fn tell(&mut self, text: &str, is_warning: bool) {
        let text = terminal::inert_lines(text);
        let text = if text.starts_with("Context Gateway") { text } else { format!("Context Gateway: {text}") };
        match self.channel {
            NoticeChannel::StandardError => terminal::note(text),
            NoticeChannel::Interface | NoticeChannel::AfterExit => self.notices.push(text, is_warning),
        }
    }
}
