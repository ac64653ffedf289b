//! Where the user's own files lie. Every host shares them.

use crate::workplace::{Workplace, joined};

pub(crate) const CONFIG_VARIABLE: &str = "CONTEXT_GATEWAY_CONFIG";

/// Absolute paths, whose files need not exist.
pub(crate) struct UserFiles {
    pub config: String,
    /// The user named the config for this run, so it is a mistake if there is none.
    pub is_config_chosen: bool,
    pub key: String,
    pub grants: String,
    /// A folder.
    pub store: String,
    /// A folder, for the journal of a proxy.
    pub calls: String,
}

impl UserFiles {
    pub fn of(workplace: &Workplace, environment: &[(String, String)]) -> Self {
        let variable = |wanted: &str| {
            environment.iter().find(|(name, value)| name == wanted && !value.is_empty()).map(|(_, value)| value)
        };
        let folder = |name: &str, below_home: &str| {
            // The XDG specification says to ignore a relative path.
            let base = variable(name).filter(|base| base.starts_with('/'));
            joined(&base.cloned().unwrap_or_else(|| joined(&workplace.home, below_home)), "context-gateway")
        };
        let file = |name: &str| joined(&folder("XDG_CONFIG_HOME", ".config"), name);
        let chosen = variable(CONFIG_VARIABLE).map(|path| workplace.absolute(path));
        Self {
            is_config_chosen: chosen.is_some(),
            config: chosen.unwrap_or_else(|| file("config.jsonc")),
            key: file("key"),
            grants: file("grants.json"),
            store: joined(&folder("XDG_STATE_HOME", ".local/state"), "store"),
            calls: joined(&folder("XDG_STATE_HOME", ".local/state"), "calls"),
        }
    }
}
