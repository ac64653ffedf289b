//! Reads agents' settings files and variables.

use std::env;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use context_gateway_agents::{Agent, Folder};
use jsonc_parser::ParseOptions;
use serde_json::Value;

const YES: [&str; 4] = ["1", "true", "yes", "on"];

/// Empty if there is no such file.
pub fn text(path: &Path) -> Result<String> {
    match context_gateway::session_log::open_regular(path).and_then(io::read_to_string) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(String::new()),
        text => text.with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Takes comments and trailing commas too. Null if there is no such file, or it is empty.
pub fn read(path: &Path) -> Result<Value> {
    let text = text(path)?;
    jsonc_parser::parse_to_serde_value(text.trim_start_matches('\u{FEFF}'), &ParseOptions::default())
        .map_err(|cause| anyhow!("cannot read {}: {cause}. Mend that file", path.display()))
}

/// The same for an agent that takes nothing but strict JSON, and carries on without a file that is anything else.
pub fn read_strictly(path: &Path) -> Result<Value> {
    let text = text(path)?;
    let json = text.trim_start_matches('\u{FEFF}');
    if json.trim().is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_str(json).map_err(|fault| {
        let advice = if read(path).is_ok() { "Remove its comments and trailing commas" } else { "Mend that file" };
        let (path, line, column) = (path.display(), fault.line(), fault.column());
        anyhow!("it ignores {path}, which is not strict JSON at line {line}, column {column}. {advice}")
    })
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The folder that a variable names, or else the one at `usual` in the home folder.
pub fn folder(variable: &str, usual: &str) -> Result<PathBuf> {
    match env::var_os(variable).filter(|value| !value.is_empty()) {
        Some(value) => resolve(&env::current_dir()?, Path::new(&value)),
        None => Ok(etcetera::home_dir()?.join(usual)),
    }
}

/// As the agents resolve a path: `~` is the home folder, and `..` drops a name without looking at links.
pub fn resolve(base: &Path, path: &Path) -> Result<PathBuf> {
    let joined = match path.strip_prefix("~") {
        Ok(rest) => etcetera::home_dir()?.join(rest),
        Err(_) => base.join(path),
    };
    let mut resolved = PathBuf::new();
    for component in joined.components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            component => resolved.push(component),
        }
    }
    Ok(resolved)
}

pub fn is_yes(value: &str) -> bool {
    YES.contains(&value.trim().to_lowercase().as_str())
}

/// The first of these variables that is switched on.
pub fn switched_on(variables: &[&str]) -> Option<String> {
    let is_on = |name: &&&str| env::var(name).is_ok_and(|value| is_yes(&value));
    variables.iter().find(is_on).map(|name| format!("the variable {name}"))
}

/// The folder of an agent whose variable names that folder itself.
pub fn home(agent: Agent) -> Result<PathBuf> {
    let Folder { variable: (variable, _), below_home } = agent.table().folder;
    folder(variable, below_home)
}
