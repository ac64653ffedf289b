//! The shape of `config.jsonc`. The doc comments here are the descriptions in its JSON Schema.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::id::Id;
use crate::own_tool::OwnTool;

const MAX_BUDGET_BYTES: u32 = 64 << 20;
const MAX_BUDGET_MATCHES: u32 = 1000;

/// Settings for Context Gateway.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, serde::Serialize), schemars(deny_unknown_fields))]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub struct Config {
    /// Where editors find this schema.
    #[serde(rename = "$schema")]
    pub schema: String,
    /// Whether results are measured. It never affects the firewall.
    pub mode: Mode,
    /// Removes the second copy of a cut result's text from the session log.
    pub normalize: bool,
    /// Gives `repo_*` tools narrow defaults, and refuses calls that ask for too much.
    pub native_compact: bool,
    /// Hiding credentials.
    pub firewall: FirewallConfig,
    /// Sizes that results are measured against. Nothing is shortened to fit them.
    pub budgets: Budgets,
    /// The roles of tools that are not known, by their names. A placeholder in any other such tool is asked about.
    pub tools: BTreeMap<String, OwnTool>,
}

/// Whether results are measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, serde::Serialize))]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Nothing is counted.
    Off,
    /// Sizes and counts are kept.
    #[default]
    Observe,
}

/// Hiding credentials.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, serde::Serialize), schemars(deny_unknown_fields))]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub struct FirewallConfig {
    /// Hides secrets from model providers.
    pub enabled: bool,
    /// Hides them from the session log too.
    pub session_hygiene: bool,
    /// Your own formats of secret.
    pub rules: Vec<Rule>,
    /// Placeholders, or their ids, whose values are not secret.
    #[cfg_attr(test, schemars(with = "Vec<String>", inner(pattern(r"^([0-9a-f]{12}|<SECRET:[^:]+:[0-9a-f]{12}>)$"))))]
    pub allow: Vec<Id>,
    /// What happens when a call would put a secret somewhere new.
    pub restore: RestorePolicy,
    /// How many days after its last use the store keeps a value that cannot be had again. 0 turns the store off.
    pub keep_days: u32,
}

/// What happens when a call would put a secret somewhere new.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, serde::Serialize))]
#[serde(rename_all = "lowercase")]
pub enum RestorePolicy {
    /// You are asked. With nobody to ask, the call is refused.
    #[default]
    Ask,
    /// The secret is put in, for unattended runs. A call that would lose or change one is still refused.
    Always,
}

impl Default for FirewallConfig {
    fn default() -> Self {
        Self {
            enabled: true,
            session_hygiene: true,
            rules: Vec::new(),
            allow: Vec::new(),
            restore: RestorePolicy::Ask,
            keep_days: 30,
        }
    }
}

/// One format of secret.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, serde::Serialize))]
#[serde(deny_unknown_fields, expecting = "an object with a kind and a pattern")]
pub struct Rule {
    /// The name in its placeholders: lower-case letters, digits and hyphens.
    pub kind: String,
    /// A regular expression, without look-around or back-references. If it has a group, only the first is hidden.
    pub pattern: String,
}

/// Sizes that results are measured against.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, serde::Serialize), schemars(deny_unknown_fields))]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub struct Budgets {
    /// A result with more content than this counts as over budget, unless it is that of a read or a search.
    #[serde(deserialize_with = "budget::<_, MAX_BUDGET_BYTES>")]
    #[cfg_attr(test, schemars(range(min = 1, max = MAX_BUDGET_BYTES)))]
    pub max_result_bytes: u32,
    /// Test output counts as a candidate for a compact view only if that view fits in this.
    #[serde(deserialize_with = "budget::<_, MAX_BUDGET_BYTES>")]
    #[cfg_attr(test, schemars(range(min = 1, max = MAX_BUDGET_BYTES)))]
    pub max_inline_bytes: u32,
    /// The result of a search with more content than this counts as over budget.
    #[serde(deserialize_with = "budget::<_, MAX_BUDGET_BYTES>")]
    #[cfg_attr(test, schemars(range(min = 1, max = MAX_BUDGET_BYTES)))]
    pub max_search_bytes: u32,
    /// The result of a read with more content than this counts as over budget.
    #[serde(deserialize_with = "budget::<_, MAX_BUDGET_BYTES>")]
    #[cfg_attr(test, schemars(range(min = 1, max = MAX_BUDGET_BYTES)))]
    pub max_exact_read_bytes: u32,
    /// The result of a search with more lines than this counts as over budget.
    #[serde(deserialize_with = "budget::<_, MAX_BUDGET_MATCHES>")]
    #[cfg_attr(test, schemars(range(min = 1, max = MAX_BUDGET_MATCHES)))]
    pub max_search_matches: u32,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            max_result_bytes: 8192,
            max_inline_bytes: 8192,
            max_search_bytes: 8192,
            max_exact_read_bytes: 32768,
            max_search_matches: 12,
        }
    }
}

fn budget<'de, D: serde::Deserializer<'de>, const MAX: u32>(deserializer: D) -> Result<u32, D::Error> {
    let number = u32::deserialize(deserializer).ok().filter(|number| (1..=MAX).contains(number));
    number.ok_or_else(|| serde::de::Error::custom(format_args!("expected a whole number from 1 to {MAX}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_schema_is_generated_from_these_types() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/config.schema.json");
        let generated = serde_json::to_value(schemars::schema_for!(Config)).unwrap();
        if std::env::var_os("UPDATE_SCHEMA").is_some() {
            std::fs::write(path, format!("{generated:#}\n")).unwrap();
        }
        let published: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        assert_eq!(published, generated, "run `make schema`");
    }
}
