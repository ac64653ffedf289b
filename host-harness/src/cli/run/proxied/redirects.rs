//! Finds every base URL that an agent could use, and replaces each with the proxy's.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use context_gateway_agents::{Endpoint, Providers};
use serde_json::{Map, Value, json};

use super::changes::SettingsCopy;
use super::config::{LaunchConfig, text};
use crate::run::proxy::Upstream;

pub const URL: &str = "baseUrl";

pub struct Redirects {
    /// Each base URL, and where it is set.
    pub all: Vec<(Place, Upstream)>,
    /// The copy of the settings that the agent is to read, if it lists providers there.
    copy: Option<(&'static Providers, Value)>,
    /// Variables that keep the agent's other files from moving along with the copy.
    variables: Vec<(&'static str, OsString)>,
}

/// What the agent is started with.
pub struct Applied {
    pub variables: Vec<(&'static str, OsString)>,
    pub copy: Option<SettingsCopy>,
}

pub enum Place {
    Variable(&'static str),
    /// A JSON pointer to an entry in the copy.
    Entry(String),
}

impl Redirects {
    /// Fails, with the reason, if requests could go around the proxy.
    pub fn find(config: &LaunchConfig) -> Result<Self> {
        if let Some((_, reason)) = config.launch.obstacles.iter().find(|(sign, _)| config.holds(sign)) {
            bail!("{reason}");
        }
        let mut redirects = Self { all: Vec::new(), copy: None, variables: Vec::new() };
        for endpoint in config.launch.endpoints {
            redirects.all.push((Place::Variable(endpoint.variable), upstream_of(config, endpoint)?));
        }
        if let Some(providers) = &config.launch.providers {
            redirects.add_providers(config, providers)?;
        }
        Ok(redirects)
    }

    /// Writes the copy of the settings into `folder`. `base_urls` has the proxy's URL for each of `all`.
    pub fn apply(mut self, base_urls: Vec<String>, folder: &Path) -> Result<Applied> {
        // Entries that shared a URL must still share one: Qwen Code selects an entry by its URL.
        let (mut in_place_of, mut real_urls) = (HashMap::new(), HashMap::new());
        for ((place, upstream), mut base_url) in self.all.into_iter().zip(base_urls) {
            match (place, &upstream, &mut self.copy) {
                (Place::Variable(name), ..) => self.variables.push((name, base_url.clone().into())),
                (Place::Entry(pointer), Upstream::At(url), Some((_, copy))) => {
                    base_url = in_place_of.entry(url.clone()).or_insert(base_url).clone();
                    copy.pointer_mut(&pointer).expect("the entry was found there")[URL] = base_url.clone().into();
                }
                (Place::Entry(_), ..) => unreachable!("an entry has an address, and lies in the copy"),
            }
            if let Upstream::At(url) = upstream {
                real_urls.insert(base_url, url.as_str().trim_end_matches('/').to_owned());
            }
        }
        let Some((providers, given)) = self.copy else { return Ok(Applied { variables: self.variables, copy: None }) };
        let path = folder.join("settings.json");
        std::fs::write(&path, given.to_string())?;
        self.variables.push((providers.variable, path.clone().into()));
        Ok(Applied { variables: self.variables, copy: Some(SettingsCopy { providers, path, given, real_urls }) })
    }

    /// A provider that cannot be redirected gets no entries in the copy, so that it cannot be picked during the run.
    fn add_providers(&mut self, config: &LaunchConfig, providers: &'static Providers) -> Result<()> {
        let (strongest, weaker) = config.settings.split_last().expect("providers are listed in settings");
        let mut copy = Value::Object(strongest.contents.as_object().cloned().unwrap_or_default());
        copy[providers.key] = json!({});
        let names = config.settings.iter().filter_map(|file| file.contents[providers.key].as_object());
        for name in names.flat_map(Map::keys).collect::<BTreeSet<_>>() {
            let Some((file, member)) = config.setting(&[providers.key, name]) else { continue };
            config.check_trust(file, providers.key)?;
            let pointer = format!("/{}/{}", providers.key, name.replace('~', "~0").replace('/', "~1"));
            let redirect =
                |(pointer, entry)| Some((Place::Entry(pointer), upstream_in(config, providers, name, entry)?));
            let found: Option<Vec<_>> = entries(pointer, member, providers.entries).into_iter().map(redirect).collect();
            if let Some(found) = found.filter(|found| !found.is_empty()) {
                copy[providers.key][name] = member.clone();
                self.all.extend(found);
            } else if !weaker.is_empty() {
                // Left out, it would show through from a weaker file.
                copy[providers.key][name] = json!([]);
            }
        }
        if let Some((flags, setting)) = providers.selected {
            let selected = flags.iter().find_map(|flag| config.flag(flag));
            let selected = selected.or_else(|| config.setting(setting).map(|(_, name)| text(name)));
            let name = selected.context("it has no provider yet. Set one up with an API key first")?;
            ensure!(
                copy[providers.key].get(&name).is_some(),
                "its provider {name} is not set up, or has no address that can be redirected. Use one with an API key \
                 and a base URL"
            );
        }
        if let Some(section) = providers.picked_in
            && let Some((_, url)) = config.setting(&[section, URL])
            && let Ok(upstream) = Upstream::at(&expanded(config, &text(url)))
        {
            copy[section] = Value::Object(copy[section].as_object().cloned().unwrap_or_default());
            self.all.push((Place::Entry(format!("/{section}")), upstream));
        }
        let neighbour = providers.neighbour.filter(|(_, variable)| config.variable(variable).is_none());
        self.variables.extend(neighbour.map(|(name, variable)| (variable, strongest.path.with_file_name(name).into())));
        self.copy = Some((providers, copy));
        Ok(())
    }
}

fn upstream_of(
    config: &LaunchConfig,
    Endpoint { variable, settings, default, refusal }: &Endpoint,
) -> Result<Upstream> {
    if let Some(reason) = refusal {
        return Ok(Upstream::Closed(reason));
    }
    let in_file = || config.in_dotenv(variable).or_else(|| settings.iter().find_map(|path| config.setting(path)));
    let url = match (config.variable(variable), in_file()) {
        (Some(url), _) => url,
        (None, Some((file, url))) => config.check_trust(file, variable).map(|()| expanded(config, &text(url)))?,
        (None, None) => default.with_context(|| format!("{variable} is not set"))?.to_owned(),
    };
    Upstream::at(&url).with_context(|| format!("cannot use {variable}"))
}

fn upstream_in(config: &LaunchConfig, providers: &Providers, name: &str, entry: &Value) -> Option<Upstream> {
    let default = providers.defaults.iter().find(|(known, _)| *known == name).map(|(_, url)| *url);
    let url = entry.as_object()?.get(URL).and_then(Value::as_str).filter(|url| !url.is_empty()).or(default)?;
    Upstream::at(&expanded(config, url)).ok().filter(|_| !providers.barred.contains(&name))
}

/// The values at `path` below `value`, each with its JSON pointer. `*` stands for every element of an array.
pub fn entries<'a>(pointer: String, value: &'a Value, path: &[&str]) -> Vec<(String, &'a Value)> {
    match path {
        [] => vec![(pointer, value)],
        ["*", rest @ ..] => {
            let elements = value.as_array().into_iter().flatten().enumerate();
            elements.flat_map(|(index, element)| entries(format!("{pointer}/{index}"), element, rest)).collect()
        }
        [key, rest @ ..] => entries(format!("{pointer}/{key}"), &value[key], rest),
    }
}

/// Settings may name variables, as `$NAME` or `${NAME}`.
fn expanded(config: &LaunchConfig, url: &str) -> String {
    let value = |name: &str| env::var(name).ok().or_else(|| config.in_dotenv(name).map(|(_, value)| text(value)));
    shellexpand::env_with_context_no_errors(url, value).into_owned()
}
