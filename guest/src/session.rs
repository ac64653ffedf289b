//! The state that the events of one session share.

use std::rc::Rc;

use context_gateway_json_edit::{Action, Edit, mend_surrogates};
use context_gateway_native_compact::{self as native_compact, Outcome as Compaction};
use lru::LruCache;

use crate::about::PLACEHOLDER_NOTE;
use crate::cache::put_bounded;
use crate::config::{Loaded, Mode, Problem, Source};
use crate::firewall::{Description, Firewall};
use crate::id::{Id, Key};
use crate::normalize::{Normalization, normalize};
use crate::observe::{Observation, Observer, Snapshot};
use crate::origin::Origin;
use crate::outbox::Outbox;
use crate::restore::Grants;
use crate::sources::Sources;
use crate::store::Store;
use crate::tool::{ToolCall, ToolResult};
use crate::user_files::UserFiles;
use crate::whereabouts::{Effects, Whereabouts};
use crate::workplace::Workplace;

/// Far more than run at once. A host that never ends its calls loses the oldest.
const MAX_CALLS: usize = 256;

/// A config file that exists.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct ConfigFile {
    pub source: Source,
    pub path: String,
}

/// How a session stands.
#[derive(Debug)]
#[allow(missing_docs)] // It mirrors `wit/setup.wit`, which documents it.
pub struct Status {
    pub mode: Mode,
    pub firewall: bool,
    pub session_hygiene: bool,
    pub normalize: bool,
    pub native_compact: bool,
    pub user_rules: usize,
    pub project_rules: usize,
    pub allowed: usize,
    pub secrets_hidden: usize,
    pub is_full: bool,
    pub revision: u64,
    pub placeholder_note: Option<&'static str>,
    pub project: String,
    pub user_config_path: String,
    pub config_files: Vec<ConfigFile>,
    pub config_problems: Vec<Problem>,
    pub key_path: String,
    pub key_problem: Option<String>,
}

/// What was found when the session opened.
pub(crate) struct Setup {
    pub agent_version: String,
    pub files: UserFiles,
    pub config_files: Vec<ConfigFile>,
    /// What is wrong with the key file, in words that follow its path.
    pub key_problem: Option<String>,
}

/// A call in flight.
pub(crate) struct RunningCall {
    pub call: ToolCall,
    pub origin: Option<Rc<Origin>>,
    pub effects: Effects,
    /// For each folder in which it commits, the commit that it starts from.
    pub starts: Vec<(String, Option<String>)>,
}

impl RunningCall {
    pub fn new(call: ToolCall) -> Self {
        Self { call, origin: None, effects: Effects::default(), starts: Vec::new() }
    }
}

/// All the state of one agent session.
pub struct Session {
    /// What is known to be secret.
    pub firewall: Firewall,
    pub(crate) setup: Setup,
    pub(crate) settings: Loaded,
    pub(crate) observer: Observer,
    pub(crate) sources: Sources,
    pub(crate) grants: Grants,
    pub(crate) store: Store,
    pub(crate) whereabouts: Whereabouts,
    /// The calls that are running, by id.
    pub(crate) calls: LruCache<String, RunningCall>,
    pub(crate) outbox: Outbox,
}

impl Session {
    pub(crate) fn new(
        workplace: Workplace,
        setup: Setup,
        settings: Loaded,
        key: Key,
        environment: &[(String, String)],
    ) -> Self {
        let config = &settings.config;
        let sources = (workplace.is_live && config.firewall.enabled).then(|| Sources::new(&workplace, environment));
        let lasting_key = setup.key_problem.is_none().then_some(&key);
        let store = Store::new(setup.files.store.clone(), config.firewall.keep_days, lasting_key);
        let mut firewall = Firewall::new(workplace, key, settings.scanner(), &config.firewall);
        firewall.learn_environment(environment);
        Self {
            firewall,
            setup,
            observer: Observer::new(config.mode, config.budgets),
            settings,
            sources: sources.unwrap_or_default(),
            grants: Grants::default(),
            store,
            whereabouts: Whereabouts::default(),
            calls: LruCache::unbounded(),
            outbox: Outbox::default(),
        }
    }

    /// How the session stands.
    pub fn status(&self) -> Status {
        let Loaded { config, project_rules, problems } = &self.settings;
        Status {
            mode: self.observer.mode(),
            firewall: config.firewall.enabled,
            session_hygiene: config.firewall.session_hygiene,
            normalize: config.normalize,
            native_compact: config.native_compact,
            user_rules: config.firewall.rules.len(),
            project_rules: project_rules.len(),
            allowed: self.firewall.allowed_count(),
            secrets_hidden: self.firewall.secrets_found(),
            is_full: self.firewall.is_full(),
            revision: self.firewall.revision(),
            placeholder_note: config.firewall.enabled.then_some(PLACEHOLDER_NOTE),
            project: self.firewall.workplace.project.clone(),
            user_config_path: self.setup.files.config.clone(),
            config_files: self.setup.config_files.clone(),
            config_problems: problems.clone(),
            key_path: self.setup.files.key.clone(),
            key_problem: self.setup.key_problem.clone(),
        }
    }

    /// The counters so far.
    pub fn telemetry(&self) -> Snapshot {
        self.observer.snapshot()
    }

    /// What is known of the secrets behind these placeholders.
    pub fn describe_secrets(&self, placeholders: &[String]) -> Vec<Description> {
        placeholders.iter().filter_map(|placeholder| self.firewall.describe(Id::named_by(placeholder)?)).collect()
    }

    /// Measures a result, and takes its call out of flight.
    pub fn observe_result(&mut self, result: &ToolResult) -> Option<Observation> {
        self.calls.pop(&result.call_id);
        self.observer.observe(result)
    }

    /// Puts a call in flight, and gives the origin of its result.
    pub(crate) fn begin_call(&mut self, call: &ToolCall) -> Option<Rc<Origin>> {
        self.observer.begin_call(call);
        self.note_origin(call)
    }

    /// Puts in flight a call that began on an instance which has been lost.
    pub(crate) fn inherit_call(&mut self, call: ToolCall) {
        self.observer.inherit_call(&call.id);
        let (origin, effects) = (self.note_origin(&call), Effects::of(&call, &self.firewall));
        self.keep_call(RunningCall { origin, effects, ..RunningCall::new(call) });
    }

    /// Notes that a call runs, which may change the files that secrets are learned from.
    pub(crate) fn keep_call(&mut self, running: RunningCall) {
        self.sources.may_be_stale = true;
        put_bounded(&mut self.calls, MAX_CALLS, running.call.id.clone(), running);
    }

    /// Whether a call that may change files is running, or has yet to be checked.
    pub(crate) fn is_changing_files(&self) -> bool {
        self.whereabouts.calls_to_check > 0 || self.calls.iter().any(|(_, running)| running.effects.may_change_files)
    }

    /// Whether a call in flight may yet change what a push takes, as when an agent reviews several calls before it runs
    /// any. Each counts once, since a host may never say that a blocked call has ended.
    pub(crate) fn take_calls_that_may_commit(&mut self) -> bool {
        let take = |effects: &mut Effects| {
            std::mem::take(&mut effects.changes_repository) | std::mem::take(&mut effects.preparation.may_add_secret)
        };
        self.calls.iter_mut().map(|(_, running)| take(&mut running.effects)).filter(|&may| may).count() > 0
    }

    /// Takes a call that has ended. A file into which it put a value is read again, to know what that holds.
    pub(crate) fn take_call(&mut self, call_id: &str) -> Option<RunningCall> {
        let running = self.calls.pop(call_id)?;
        self.whereabouts.calls_to_check += usize::from(running.effects.may_change_files);
        if running.origin.as_ref().is_some_and(|origin| !origin.placeholders.is_empty()) {
            self.want_files_of(&running);
        }
        Some(running)
    }

    /// Asks for the files that a call names.
    pub(crate) fn want_files_of(&mut self, running: &RunningCall) {
        let real = running.origin.iter().filter(|origin| !origin.is_illustration);
        real.flat_map(|origin| &origin.files).for_each(|file| self.sources.want_again(file));
    }

    pub(crate) fn end_call(&mut self, call_id: &str) {
        self.calls.pop(call_id);
        self.observer.end_call(call_id);
    }

    /// Forgets the calls in flight, and the counters.
    pub(crate) fn forget_calls(&mut self) {
        self.calls.clear();
        self.observer.reset();
    }

    pub(crate) fn move_to(&mut self, directory: String, project: String) {
        let workplace = &mut self.firewall.workplace;
        (workplace.directory, workplace.project) = (directory, project);
        self.sources.want_project(workplace);
    }

    /// The file or folder to learn from next.
    pub(crate) fn next_wanted_file(&mut self) -> Option<String> {
        self.firewall.take_files_to_read().iter().for_each(|file| self.sources.want(file));
        self.sources.next_wanted()
    }

    /// The normalize stage, if it is on.
    pub(crate) fn normalize(&self, result: &ToolResult) -> Normalization {
        if self.settings.config.normalize { normalize(result) } else { Normalization::default() }
    }

    /// Native Compact, if it is on: the edits that narrow a call, or why it is refused.
    pub(crate) fn compact_call(&mut self, call: &ToolCall) -> Result<Vec<Edit>, String> {
        if !self.settings.config.native_compact || !native_compact::covers(&call.tool_name) {
            return Ok(Vec::new());
        }
        let input = serde_json::from_str(&mend_surrogates(&call.input)).unwrap_or_default();
        let compaction = native_compact::apply(&call.tool_name, &input);
        self.observer.observe_compaction(&compaction);
        match compaction {
            Compaction::NotCovered => Ok(Vec::new()),
            Compaction::Refused { message, .. } => Err(message),
            Compaction::Allowed { fields, .. } => {
                Ok(fields.iter().map(|(key, value)| Edit::at([*key], Action::Set(value.to_string()))).collect())
            }
        }
    }

    pub(crate) fn note_origin(&mut self, call: &ToolCall) -> Option<Rc<Origin>> {
        self.firewall.begin_call(call).inspect(|origin| self.sources.want_for(origin))
    }
}
