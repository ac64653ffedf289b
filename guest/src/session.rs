use context_gateway_json_edit::{Action, Edit, mend_surrogates};
use context_gateway_native_compact::{self as native_compact, Outcome as Compaction};

use crate::config::{self, Layer, Loaded, Mode, Problem};
use crate::firewall::{Firewall, Id, InvalidKey, Key};
use crate::normalize::{Normalization, normalize};
use crate::observe::Observer;
use crate::tool::{Decision, ToolCall, ToolResult};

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
    settings: Loaded,
    /// Calls in flight and counters.
    pub observer: Observer,
    /// What is known to be secret.
    pub firewall: Firewall,
}

impl Session {
    /// Validates and compiles the settings, once.
    pub fn open(settings: &Settings) -> Result<Self, InvalidKey> {
        let key = Key::parse(&config::decode(&settings.key))?;
        let loaded = config::load(&settings.config);
        let mut firewall = Firewall::new(key, loaded.scanner(), &loaded.config.firewall);
        for (name, value) in &settings.environment {
            firewall.learn_variable(name, value);
        }
        Ok(Self { observer: Observer::new(loaded.config.mode, loaded.config.budgets), firewall, settings: loaded })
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
