//! Reads agents' settings files and variables.

use std::env;
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use serde_json::Value;

const NAME: &str = "context-gateway";
/// The names below the product's own folder on the way to a package, in a checkout or an installation.
const PACKAGE_FOLDERS: [&str; 4] = ["dist", "claude-code", "opencode", "pi"];
const YES: [&str; 4] = ["1", "true", "yes", "on"];

/// Empty if there is no such file.
pub fn text(path: &Path) -> Result<String> {
    match context_gateway::session_log::open_regular(path).and_then(io::read_to_string) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(String::new()),
        text => text.with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Null if there is no such file, or it is empty.
pub fn read(path: &Path) -> Result<Value> {
    let text = text(path)?;
    jsonc_parser::parse_to_serde_value(text.trim_start_matches('\u{FEFF}'), &ParseOptions::default())
        .with_context(|| format!("cannot read {}", path.display()))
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

/// Whether a package is this product's, by the name in its manifest or, if that has gone, by the end of its path.
pub fn is_ours(folder: &Path, manifest: &str) -> bool {
    match read(&folder.join(manifest)).ok().as_ref().and_then(|manifest| manifest["name"].as_str()) {
        Some(name) => name.starts_with(NAME),
        None => {
            let is_ours = |name: &OsStr| name.to_string_lossy().starts_with(NAME);
            let is_within_ours = |name: &&OsStr| PACKAGE_FOLDERS.iter().any(|known| name == known);
            folder.iter().rev().find(|name| !is_within_ours(name)).is_some_and(is_ours)
        }
    }
}
