//! What became of an agent's providers while it ran. One that the user sets up then, as with `/auth`, is not redirected.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use context_gateway_agents::{Launch, Providers};
use serde_json::{Value, json};

use super::config::{LaunchConfig, text};
use super::redirects::{URL, entries};
use crate::agents::settings;
use crate::output;

/// The copy of its settings that the agent was given.
pub struct SettingsCopy {
    pub providers: &'static Providers,
    pub path: PathBuf,
    /// As it was written.
    pub given: Value,
    /// The provider's URL for each of the proxy's.
    pub real_urls: HashMap<String, String>,
}

/// A place in the settings that says where requests go.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Route {
    /// The provider or the setting, for messages.
    name: String,
    /// Tells a provider's entries apart.
    pointer: String,
    url: Option<String>,
}

impl SettingsCopy {
    /// Lists the providers that were added or given a new address, in the copy or in the other settings, if any were.
    /// A file that cannot be read is an error only if the others show none.
    pub fn new_providers(&self, config: &LaunchConfig) -> Result<Option<String>> {
        let (_, others) = config.settings.split_last().expect("providers are listed in settings");
        let files = others.iter().map(|file| (&file.path, &file.contents));
        let (mut names, mut failure) = (BTreeSet::new(), None);
        for (path, before) in files.chain([(&self.path, &self.given)]) {
            let Ok(after) = settings::read(path).map_err(|error| failure = Some(error)) else { continue };
            let known = self.routes(config.launch, before);
            let is_redirected = |route: &Route| route.url.as_ref().is_some_and(|url| self.real_urls.contains_key(url));
            let is_overridden =
                |route: &Route| *path != self.path && self.given[self.providers.key].get(&route.name).is_some();
            let added = self.routes(config.launch, &after).into_iter().filter(|route| !known.contains(route));
            names.extend(added.filter(|route| !is_redirected(route) && !is_overridden(route)).map(|route| route.name));
        }
        if names.is_empty() { failure.map_or(Ok(None), Err) } else { Ok(Some(Vec::from_iter(names).join(", "))) }
    }

    /// Saves in `original` what the agent added or changed in the copy, such as a new key. If no provider changed, the
    /// file is left alone: Cline stamps the time on each run.
    pub fn save_changes(&self, original: &Path) -> Result<()> {
        let (mut before, mut after) = (self.given.clone(), settings::read(&self.path)?);
        if self.provider_settings(&before) == self.provider_settings(&after) {
            return Ok(());
        }
        self.restore_urls(&mut before);
        self.restore_urls(&mut after);
        // Read anew, since another process may have changed it.
        let mut saved = settings::read(original)?;
        apply_changes(&mut saved, &before, &after);
        output::write_file(original, |out| Ok(writeln!(out, "{saved:#}")?))
    }

    /// Each provider's entries, with its name and their JSON pointers.
    fn entries<'a>(&self, file: &'a Value) -> Vec<(&'a String, String, &'a Value)> {
        let listed = file[self.providers.key].as_object().into_iter().flatten();
        let of_provider = |(name, member): (&'a String, &'a Value)| {
            let found = entries(String::new(), member, self.providers.entries);
            found.into_iter().map(move |(pointer, entry)| (name, pointer, entry))
        };
        listed.flat_map(of_provider).collect()
    }

    /// The entries, and which provider is selected.
    fn provider_settings<'a>(&self, file: &'a Value) -> (Vec<&'a Value>, Option<&'a Value>) {
        let entries = self.entries(file).into_iter().map(|(.., entry)| entry).collect();
        (entries, self.providers.selected.map(|(_, path)| at(file, path)))
    }

    fn routes(&self, launch: &Launch, file: &Value) -> BTreeSet<Route> {
        let url = |value: &Value| (!value.is_null()).then(|| text(value));
        let listed = self.entries(file).into_iter();
        let listed = listed.map(|(name, pointer, entry)| Route { name: name.clone(), pointer, url: url(&entry[URL]) });
        let paths = launch.endpoints.iter().flat_map(|endpoint| endpoint.settings);
        let single = paths.map(|path| Route { name: path.join("."), pointer: String::new(), url: url(at(file, path)) });
        listed.chain(single.filter(|route| route.url.is_some())).collect()
    }

    fn restore_urls(&self, value: &mut Value) {
        match value {
            Value::String(url) => self.real_urls.get(url).into_iter().for_each(|real| url.clone_from(real)),
            Value::Array(elements) => elements.iter_mut().for_each(|element| self.restore_urls(element)),
            Value::Object(members) => members.values_mut().for_each(|member| self.restore_urls(member)),
            _ => {}
        }
    }
}

fn at<'a>(value: &'a Value, path: &[&str]) -> &'a Value {
    path.iter().fold(value, |value, key| &value[key])
}

/// Gives `target` each value that `after` adds to `before`, or changes. Nothing is deleted.
fn apply_changes(target: &mut Value, before: &Value, after: &Value) {
    match after {
        _ if before == after => {}
        Value::Object(members) if before.is_object() => {
            if !target.is_object() {
                *target = json!({});
            }
            for (key, value) in members.iter().filter(|(key, value)| before[key] != **value) {
                apply_changes(&mut target[key], &before[key], value);
            }
        }
        Value::Null if before.is_object() => {}
        _ => *target = after.clone(),
    }
}
