//! The providers that Codex could use, and the settings that send each through the proxy.

use std::io::ErrorKind;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use super::Override;
use super::arguments::Invocation;
use super::probe::ReportedSettings;
use crate::run::proxy::{PASSWORD_HEADER, Upstream};

const OPENAI: &str = "openai";
const OPENAI_URL: &str = "openai_base_url";
const CUSTOM: &str = "model_providers";
const SELECTED: &str = "model_provider";
/// The only way to add a header to the built-in provider's requests without naming its value in an argument.
const OPENAI_PROJECT: &str = "OPENAI_PROJECT";
const PASSWORD_VARIABLE: &str = "CONTEXT_GATEWAY_PROXY_PASSWORD";
/// A provider with one of these keys is for AWS or Google Cloud, and cannot be redirected.
const CLOUD_KEYS: [&str; 4] = ["aws", "project_id", "location", "credential_file"];

pub struct Providers {
    selected: String,
    /// `openai` is the first.
    all: Vec<(String, Upstream)>,
    /// The `model_providers` from the user's own `-c` flags. Our override replaces that table, so it must include them.
    from_flags: Value,
    /// For each of `all`: its spelling of the password's header, and the user's own value for that header.
    project_headers: Vec<(String, String)>,
}

impl Providers {
    /// Fails if the selected provider cannot be redirected.
    pub fn read(reported: &ReportedSettings, invocation: &Invocation) -> Result<Self> {
        let is_flags = |layer: &&Value| layer["name"]["type"] == "sessionFlags";
        let mut stronger = reported.layers.iter().take_while(|layer| !is_flags(layer));
        ensure!(
            stronger.all(|layer| [OPENAI_URL, CUSTOM].iter().all(|key| layer["config"][key].is_null()))
                && reported.requirements["modelProviders"].as_object().is_none_or(Map::is_empty),
            "cannot protect Codex: its managed settings fix the providers' addresses, so none can be redirected"
        );

        let config = effective_config(reported, invocation)?;
        let upstream = |base_url: &Value| match base_url.as_str().filter(|url| !url.is_empty()) {
            Some(url) => Upstream::at(url),
            None => Ok(Upstream::OpenAi(reported.workspace.clone())),
        };
        let mut all = vec![(OPENAI.to_owned(), upstream(&config[OPENAI_URL]).context("cannot use openai_base_url")?)];
        let selected = reported.requirements["modelProvider"].as_str().or(config[SELECTED].as_str()).unwrap_or(OPENAI);
        for (id, provider) in config[CUSTOM].as_object().into_iter().flatten().filter(|(_, it)| can_redirect(it)) {
            match upstream(&provider["base_url"]) {
                Ok(upstream) => all.push((id.clone(), upstream)),
                Err(cause) if id == selected => bail!("cannot use the base_url of the provider {id}: {cause}"),
                // Codex cannot reach it either.
                Err(_) => {}
            }
        }
        ensure!(
            all.iter().any(|(id, _)| id == selected),
            "cannot protect Codex with the provider {selected}: it is built in, or for AWS or Google Cloud, and so \
             cannot be redirected. Use openai, or a provider with a base_url under [model_providers]"
        );
        let from_flags =
            reported.layers.iter().find(is_flags).map_or(Value::Null, |layer| layer["config"][CUSTOM].clone());
        let project_headers = all.iter().map(|(id, _)| project_header(id, &config[CUSTOM][id])).collect();
        Ok(Self { selected: selected.to_owned(), all, from_flags, project_headers })
    }

    pub fn upstreams(&self) -> Vec<Upstream> {
        self.all.iter().map(|(_, upstream)| upstream.clone()).collect()
    }

    /// The variables from which each provider takes the proxy's password.
    pub fn passwords(&self, password: &str) -> Vec<(String, String)> {
        self.project_headers
            .iter()
            .enumerate()
            .map(|(at, (_, project))| (password_variable(at), format!("{password}{project}")))
            .collect()
    }

    /// The settings that put these base URLs in the place of the `upstreams`.
    pub fn redirect(self, base_urls: Vec<String>) -> Vec<Override> {
        // Pinned, so that neither a resumed session nor a change to the config selects one that is not redirected.
        let mut overrides = vec![(SELECTED.to_owned(), json!(self.selected))];
        let mut custom = self.from_flags;
        for (at, ((id, _), base_url)) in self.all.into_iter().zip(base_urls).enumerate() {
            let headers = json!({ &self.project_headers[at].0: password_variable(at) });
            match id.as_str() {
                OPENAI => overrides.push((OPENAI_URL.to_owned(), json!(base_url))),
                _ => merge(&mut custom, &json!({ id: { "base_url": base_url, "env_http_headers": headers } })),
            }
        }
        // As one table, because a key with dots cannot name a provider whose id has one.
        overrides.extend(custom.is_object().then(|| (CUSTOM.to_owned(), custom)));
        overrides
    }
}

fn password_variable(provider: usize) -> String {
    if provider == 0 { OPENAI_PROJECT.to_owned() } else { format!("{PASSWORD_VARIABLE}_{provider}") }
}

fn project_header(id: &str, provider: &Value) -> (String, String) {
    let header = |table: &str| {
        let (name, value) =
            provider[table].as_object()?.iter().find(|(name, _)| name.eq_ignore_ascii_case(PASSWORD_HEADER))?;
        Some((name.as_str(), value.as_str()?))
    };
    let from_variable = if id == OPENAI { Some((PASSWORD_HEADER, OPENAI_PROJECT)) } else { header("env_http_headers") };
    let value = from_variable.and_then(|(_, variable)| env::var(variable).ok());
    let value = value.or_else(|| header("http_headers").map(|(_, value)| value.to_owned()));
    (from_variable.map_or(PASSWORD_HEADER, |(name, _)| name).to_owned(), value.unwrap_or_default())
}

/// `app-server` takes neither `--profile` nor `--ignore-user-config`, so the layers are stacked here.
fn effective_config(reported: &ReportedSettings, invocation: &Invocation) -> Result<Value> {
    let mut config = json!({});
    for layer in reported.layers.iter().rev() {
        match layer["name"]["type"].as_str() {
            // Codex does not let a repository say where requests go, and credentials with them.
            Some("project") => {}
            Some("user") if invocation.ignores_user_config => {}
            Some("user") => {
                merge(&mut config, &layer["config"]);
                merge(&mut config, &profile(reported, invocation)?);
            }
            _ => merge(&mut config, &layer["config"]),
        }
    }
    Ok(config)
}

fn profile(reported: &ReportedSettings, invocation: &Invocation) -> Result<Value> {
    let Some(name) = &invocation.profile else { return Ok(json!({})) };
    let path = reported.home.join(format!("{name}.config.toml"));
    let text = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        text => text.with_context(|| format!("cannot read {}", path.display()))?,
    };
    // The error's own text would quote the line, which may hold a token.
    toml::from_str(&text).map_err(|error| anyhow::anyhow!("cannot read {}: {}", path.display(), error.message()))
}

/// An entry with neither a name nor a base URL only configures a built-in provider.
fn can_redirect(provider: &Value) -> bool {
    (provider["name"].is_string() || provider["base_url"].is_string())
        && CLOUD_KEYS.iter().all(|key| provider[key].is_null())
}

fn merge(base: &mut Value, layer: &Value) {
    match (base, layer) {
        (Value::Object(base), Value::Object(layer)) => {
            layer.iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        (base, layer) => *base = layer.clone(),
    }
}
