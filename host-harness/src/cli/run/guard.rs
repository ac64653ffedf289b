//! The one session that an agent's requests and tool calls share.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use context_gateway::types::{Answer, ConfigLayer, ConfigSource, HostFacts, Location, Question, TargetFile, ToolCall};
use context_gateway::{
    CallContext, Fault, Home, KeySource, Permission, Plugin, Progress, RequestCache, Review, Session, files,
    project_config,
};
use tokio::sync::Mutex;

use crate::arguments::Setup;
use crate::gateway::{Gateway, Use};
use crate::terminal;

/// What the user is told waits for the next hook, up to this many.
const MAX_NOTICES: usize = 32;

/// Where notices go.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    StandardError,
    /// The agent draws on the terminal, and shows what its hooks say.
    Interface,
}

pub struct Guard {
    pub session: Session,
    gateway: Gateway,
    config_path: PathBuf,
    cache: RequestCache,
    audience: Audience,
    notices: Vec<String>,
}

/// A [`Guard`] for asynchronous code.
#[derive(Clone)]
pub struct SharedGuard(Arc<Mutex<Guard>>);

impl SharedGuard {
    /// Waits for its turn, then works off the threads that stream replies.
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
    /// Opens a session for `agent`, and learns from the files around `directory`. A broken config does not stop it.
    pub fn open(setup: &Setup, agent: &str, directory: &Path, audience: Audience) -> Result<Self> {
        let mut problems = Vec::new();
        let gateway = Gateway::inspect(setup, Use::Agent, |plugin| {
            Ok(project_config(plugin, directory).map_err(|error| problems.push(format!("{error:#}"))).unwrap_or(None))
        })?;
        if !gateway.status.firewall {
            problems.push("firewall.enabled is false in the config, so nothing is hidden".to_owned());
        }
        if let KeySource::Temporary(cause) = &gateway.key_source {
            problems.push(format!("{cause}; using a temporary key, so placeholders will differ next time"));
        }
        let mut session = gateway.session()?;
        session.enter(files::workplace(agent, directory)?)?;

        let config_path = setup.config.clone().unwrap_or_else(|| gateway.home.config_path());
        let mut guard =
            Self { session, gateway, config_path, cache: RequestCache::default(), audience, notices: Vec::new() };
        problems.into_iter().for_each(|problem| guard.tell(problem));
        guard.collect_notices();
        Ok(guard)
    }

    pub fn share(self) -> SharedGuard {
        SharedGuard(Arc::new(Mutex::new(self)))
    }

    pub fn plugin(&self) -> &Plugin {
        &self.gateway.plugin
    }

    /// What the model is to be told about placeholders, unless the firewall is off.
    pub fn placeholder_note(&self) -> Option<String> {
        self.gateway.status.firewall.then(|| self.plugin().description().placeholder_note.clone())
    }

    /// The payload as it may be sent.
    pub fn check_request(&mut self, payload: &str) -> Result<String, Fault> {
        let checked = self.cache.check(&mut self.session, payload)?;
        if checked.withheld > 0 {
            let pieces = terminal::count(checked.withheld as u64, "piece");
            self.tell(format!("withheld {pieces} of the request that could not be checked for secrets"));
        }
        Ok(checked.json)
    }

    /// Takes a review as far as it goes without the user. `resolve` reads a path as the tool would.
    pub fn advance(&mut self, review: &mut Review, resolve: &dyn Fn(&str) -> PathBuf) -> Progress {
        let mut disk = Disk { plugin: &self.gateway.plugin, home: &self.gateway.home, resolve, trouble: None };
        let progress = review.advance(&mut self.session, &mut disk);
        if let Some(trouble) = disk.trouble {
            self.tell(format!("{trouble:#}"));
        }
        progress
    }

    /// Whether a call needs nothing put back, and no refusal.
    pub fn runs_as_it_is(&mut self, tool_name: &str, input: String) -> bool {
        let call = ToolCall { id: format!("trial of {tool_name}"), tool_name: tool_name.to_owned(), input };
        let mut review = Review::begin(&mut self.session, &call);
        let progress = self.advance(&mut review, &|path| path.into());
        let _ = self.session.end_call(&call.id);
        matches!(progress, Progress::Decided(Permission::Run(input)) if input == call.input)
    }

    /// Whether these are the arguments of a command, and not the rest of a sentence.
    pub fn knows_command(&mut self, arguments: &str) -> bool {
        let Some(verb) = arguments.split_whitespace().next() else { return true };
        let verbs = self.session.complete_command("").unwrap_or_default();
        verbs.iter().any(|known| known.value.split_whitespace().next() == Some(verb))
    }

    /// Carries out `/context-gateway ARGUMENTS`, and gives the reply. The agent may store that, so it holds no secret.
    pub fn run_command(&mut self, arguments: &str, agent_version: String) -> Result<String> {
        let Gateway { plugin, home, key_source, .. } = &self.gateway;
        let chosen = Some(self.config_path.as_path()).filter(|path| path.exists());
        let user_config = home.user_config(plugin, chosen)?.unwrap_or_else(|| ConfigLayer {
            source: ConfigSource::User,
            name: self.config_path.display().to_string(),
            contents: Vec::new(),
        });
        let key_path = (*key_source == KeySource::Stored).then(|| home.key_path().display().to_string());
        home.sync_grants(&mut self.session)?;
        let facts = HostFacts { agent_version, user_config, key_path, problems: Vec::new() };
        let reply = self.session.run_command(arguments, facts)?;
        home.sync_grants(&mut self.session)?;
        if let Some(text) = &reply.user_config {
            home.save(&self.config_path, text)?;
        }
        Ok(if reply.is_secret { "A secret cannot be shown here, where it may be stored.".into() } else { reply.text })
    }

    /// What the agent's interface has yet to show.
    pub fn take_notices(&mut self) -> Vec<String> {
        mem::take(&mut self.notices)
    }

    fn collect_notices(&mut self) {
        for notice in self.session.take_notices().unwrap_or_default() {
            self.tell(notice.text);
        }
    }

    fn tell(&mut self, text: String) {
        let text = terminal::inert_lines(&text);
        let text = if text.starts_with("Context Gateway") { text } else { format!("Context Gateway: {text}") };
        match self.audience {
            Audience::StandardError => terminal::note(text),
            Audience::Interface if self.notices.len() < MAX_NOTICES => self.notices.push(text),
            Audience::Interface => {}
        }
    }
}

struct Disk<'a> {
    plugin: &'a Plugin,
    home: &'a Home,
    resolve: &'a dyn Fn(&str) -> PathBuf,
    trouble: Option<anyhow::Error>,
}

impl CallContext for Disk<'_> {
    fn read_file(&mut self, path: &str) -> TargetFile {
        files::target(self.plugin, &(self.resolve)(path))
    }

    fn locate_file(&mut self, path: &str) -> Option<Location> {
        files::locate(&(self.resolve)(path))
    }

    fn sync_grants(&mut self, session: &mut Session) {
        self.trouble = self.home.sync_grants(session).err();
    }

    /// Questions go through the agent, while the session is free.
    fn confirm(&mut self, _question: &Question) -> Answer {
        Answer::Unanswered
    }
}
