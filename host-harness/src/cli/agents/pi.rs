//! The package, in Pi.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Host, Registration, settings};

const ENTRY: &str = "context-gateway.ts";

pub const HOST: Host = Host {
    title: "Pi",
    program: "pi",
    package: "pi",
    essentials: &["package.json", ENTRY, "adapter.mjs", "plugin.core.wasm"],
    override_advice: "Switch it on with `pi config`",
    registrations,
    register: |folder| HOST.run(&["install"], folder),
    unregister: |registration| HOST.run(&["remove"], registration.id.as_ref().context("it has no name")?),
};

fn registrations() -> Result<Vec<Registration>> {
    let mut ours = listed_in(&settings::folder("PI_CODING_AGENT_DIR", ".pi/agent")?)?;
    // A project's entry for a package replaces the user's.
    for entry in listed_in(&env::current_dir()?.join(".pi"))? {
        if let Some(replaced) = ours.iter_mut().find(|registration| registration.id == entry.id) {
            replaced.switched_off_by = entry.switched_off_by;
        }
    }
    Ok(ours)
}

fn listed_in(base: &Path) -> Result<Vec<Registration>> {
    let path = base.join("settings.json");
    let mut ours = Vec::new();
    for entry in settings::items(&settings::read(&path)?["packages"]) {
        let Some(source) = entry.as_str().or(entry["source"].as_str()) else { continue };
        let fetched = fetched_folder(base, source);
        let root = fetched.clone().map_or_else(|| settings::resolve(base, Path::new(source)), Ok)?;
        if !settings::is_ours(&root, "package.json") {
            continue;
        }
        let id = if fetched.is_some() { source.to_owned() } else { root.display().to_string() };
        // A checkout builds the package into itself.
        let folder = if root.join("hosts").is_dir() { root.join("dist/pi") } else { root };
        let switched_off_by = excludes_entry(&entry["extensions"]).then(|| format!("a filter in {}", path.display()));
        ours.push(Registration { id: Some(id), folder, switched_off_by });
    }
    Ok(ours)
}

/// Where Pi keeps a package from npm or git. None for a path.
fn fetched_folder(base: &Path, source: &str) -> Option<PathBuf> {
    if let Some(package) = source.strip_prefix("npm:") {
        return Some(base.join("npm/node_modules").join(package.split('@').next()?));
    }
    let address = source.split_once("://").map(|(_, rest)| rest).or(source.strip_prefix("git:"))?;
    let (host, path) = address.trim_start_matches("git@").split_once(['/', ':'])?;
    let path = path.trim_start_matches(|character: char| character.is_ascii_digit()).strip_prefix('/').unwrap_or(path);
    Some(base.join("git").join(host).join(path.split('@').next()?.trim_end_matches(".git")))
}

/// The package has one extension, so a filter that is empty or takes anything away takes that.
fn excludes_entry(filter: &Value) -> bool {
    let excludes = |pattern: &Value| pattern.as_str().is_some_and(|pattern| pattern.starts_with(['!', '-']));
    filter.as_array().is_some_and(|patterns| patterns.is_empty() || patterns.iter().any(excludes))
}
