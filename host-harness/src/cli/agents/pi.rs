//! The package, in Pi.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use context_gateway_agents::Agent;
use serde_json::Value;

use super::{Host, INSTALL, Registration, ask, settings, switched_off};

const SETTINGS: &str = "settings.json";
/// A checkout builds the package into itself, here.
const IN_CHECKOUT: &str = "dist/pi";

pub const HOST: Host = Host {
    agent: Agent::Pi,
    check_settings: || settings::read_strictly(&home()?.join(SETTINGS)).map(drop),
    registrations,
    confirm,
    register: |folder| HOST.run(&["install"], folder),
    unregister: |registration| HOST.run(&["remove"], registration.id.as_ref().context("it has no name")?),
};

fn home() -> Result<PathBuf> {
    settings::home(Agent::Pi)
}

fn registrations() -> Result<Vec<Registration>> {
    let (home, project) = (home()?, env::current_dir()?.join(".pi"));
    let mut ours = listed_in(&home, &settings::read(&home.join(SETTINGS))?)?;
    // A project's entry for a package replaces the user's.
    for entry in listed_in(&project, &settings::read_strictly(&project.join(SETTINGS)).unwrap_or_default())? {
        if let Some(replaced) = ours.iter_mut().find(|registration| registration.id == entry.id) {
            replaced.obstacle = entry.obstacle;
        }
    }
    Ok(ours)
}

/// `pi list` gives the folder of each package on a line of its own.
fn confirm(program: &Path, Registration { folder, .. }: &Registration) -> Result<()> {
    let is_this_copy = |listed: &Path| folder == listed || *folder == listed.join(IN_CHECKOUT);
    let lists_it = |output: &str| Some(output.lines().any(|line| is_this_copy(Path::new(line.trim()))));
    ensure!(ask::elsewhere(program, &["list"])?.read(lists_it)?, "`pi list` does not show the plugin. {INSTALL}");
    Ok(())
}

fn listed_in(base: &Path, contents: &Value) -> Result<Vec<Registration>> {
    let mut ours = Vec::new();
    for entry in settings::items(&contents["packages"]) {
        let Some(source) = entry.as_str().or(entry["source"].as_str()) else { continue };
        let fetched = fetched_folder(base, source);
        let root = fetched.clone().map_or_else(|| settings::resolve(base, Path::new(source)), Ok)?;
        if !HOST.is_ours(&root) {
            continue;
        }
        let id = if fetched.is_some() { source.to_owned() } else { root.display().to_string() };
        let folder = if root.join("hosts").is_dir() { root.join(IN_CHECKOUT) } else { root };
        let obstacle = excludes_entry(&entry["extensions"]).then(|| {
            switched_off(&format!("a filter in {}", base.join(SETTINGS).display()), "Switch it on with `pi config`")
        });
        ours.push(Registration { id: Some(id), folder, obstacle });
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
