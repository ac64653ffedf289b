use context_gateway_json_edit::{Action, Edit, mend_surrogates};
use context_gateway_native_compact::{self as native_compact, Outcome as Compaction};
use foldhash::HashSet;

use crate::config::{self, Layer, Loaded, Mode, Problem};
use crate::firewall::{Description, Firewall};
use crate::id::{Id, InvalidKey, Key};
use crate::normalize::{Normalization, normalize};
use crate::observe::Observer;
use crate::restore::{Evidence, Restorer};
use crate::tool::{Decision, ToolCall, ToolResult};
use crate::workplace::Workplace;

/// Everything that the plugin knows of the outside.
#[allow(missing_docs)]
pub struct Settings {
    pub key: Vec<u8>,
    pub config: Vec<Layer>,
    pub environment: Vec<(String, String)>,
}

/// The settings in force.
#[derive(Debug)]
#[allow(missing_docs)]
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
    pub config_problems: Vec<Problem>,
}

/// Why nothing was allowed.
#[derive(Debug, PartialEq, Eq)]
pub enum AllowError {
    /// Neither a placeholder nor its id.
    NotAPlaceholder,
    /// The config must be mended first.
    BrokenConfig(Problem),
}

/// All the state of one agent session.
pub struct Session {
    pub(crate) settings: Loaded,
    pub(crate) config_names: Vec<String>,
    environment: Vec<(String, String)>,
    /// The problems that the user has heard of.
    pub(crate) told: HashSet<String>,
    /// Calls in flight and counters.
    pub observer: Observer,
    /// What is known to be secret.
    pub firewall: Firewall,
    /// What may be put back where.
    pub restorer: Restorer,
}

impl Session {
    /// Validates and compiles the settings, once.
    pub fn open(settings: &Settings) -> Result<Self, InvalidKey> {
        let key = Key::parse(&config::decode(&settings.key))?;
        let loaded = config::load(&settings.config);
        let mut firewall = Firewall::new(key, loaded.scanner(), &loaded.config.firewall);
        firewall.learn_environment(&settings.environment);
        Ok(Self {
            config_names: settings.config.iter().map(|layer| layer.name.clone()).collect(),
            environment: settings.environment.clone(),
            told: HashSet::default(),
            observer: Observer::new(loaded.config.mode, loaded.config.budgets),
            firewall,
            restorer: Restorer::new(loaded.config.firewall.restore),
            settings: loaded,
        })
    }

    /// Takes note of where the agent works.
    pub fn enter(&mut self, workplace: Workplace) {
        self.firewall.enter(workplace, &self.environment);
    }

    /// Puts a call in flight.
    pub fn begin_call(&mut self, call: &ToolCall) {
        self.observer.begin_call(call);
        self.firewall.begin_call(call);
    }

    /// Decides what becomes of the placeholders in a call.
    pub fn review_call(&mut self, call: &ToolCall, evidence: Evidence) -> Decision {
        self.restorer.review(&mut self.firewall, call, evidence)
    }

    /// Takes a call out of flight.
    pub fn end_call(&mut self, call_id: &str) {
        self.observer.end_call(call_id);
        self.restorer.end_call(call_id);
    }

    /// What is known of the secrets behind these placeholders.
    pub fn describe_secrets(&self, placeholders: &[String]) -> Vec<Description> {
        placeholders.iter().filter_map(|placeholder| self.firewall.describe(Id::named_by(placeholder)?)).collect()
    }

    /// The settings in force.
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
            config_problems: problems.clone(),
        }
    }

    /// Stops hiding a value, and returns the config text that makes it last.
    pub fn allow(&mut self, placeholder: &str, user_config: &Layer) -> Result<String, AllowError> {
        let id = Id::named_by(placeholder).ok_or(AllowError::NotAPlaceholder)?;
        let text = config::with_allowed(user_config, id).map_err(AllowError::BrokenConfig)?;
        self.firewall.allow(id);
        Ok(text)
    }

    /// The normalize stage, if it is on.
    pub fn normalize(&self, result: &ToolResult) -> Normalization {
        if self.settings.config.normalize { normalize(result) } else { Normalization::default() }
    }

    /// Native Compact, if it is on.
    pub fn compact_call(&mut self, call: &ToolCall) -> Decision {
        if !self.settings.config.native_compact || !native_compact::covers(&call.tool_name) {
            return Decision::Run(Vec::new());
        }
        let input = serde_json::from_str(&mend_surrogates(&call.input)).unwrap_or_default();
        let compaction = native_compact::apply(&call.tool_name, &input);
        self.observer.observe_compaction(&compaction);
        match compaction {
            Compaction::NotCovered => Decision::Run(Vec::new()),
            Compaction::Refused { message, .. } => Decision::Refuse(message),
            Compaction::Allowed { fields, .. } => Decision::Run(
                fields.iter().map(|(key, value)| Edit::at([*key], Action::Set(value.to_string()))).collect(),
            ),
        }
    }
}
