//! The mod, in Claude Code.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::{Host, Registration, settings};

const MARKETPLACE: &str = "context-gateway";
const ID: &str = "context-gateway@context-gateway";
const MANIFEST: &str = ".claude-plugin/plugin.json";
/// They do what `--bare` and `--safe-mode` do.
pub const SWITCHES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

pub const HOST: Host = Host {
    title: "Claude Code",
    program: "claude",
    package: "claude-code",
    essentials: &[MANIFEST, "hooks/hooks.json", "hooks/register.js", "hooks/plugin.core.wasm"],
    override_advice: "Change that, or start it with `context-gateway run claude`",
    registrations,
    register,
    unregister,
};

/// Such as "the variable CLAUDE_CODE_SAFE_MODE".
pub fn variable_against_mods() -> Option<String> {
    settings::switched_on(&SWITCHES)
}

pub fn is_the_mod(folder: &Path) -> bool {
    settings::is_ours(folder, MANIFEST)
}

fn registrations() -> Result<Vec<Registration>> {
    let home = settings::folder("CLAUDE_CONFIG_DIR", ".claude")?;
    let project = env::current_dir()?.join(".claude");
    let by_precedence =
        [project.join("settings.local.json"), project.join("settings.json"), home.join("settings.json")];
    let layers: Vec<_> = by_precedence.iter().map(|path| Ok((path, settings::read(path)?))).collect::<Result<_>>()?;
    let in_force = |find: fn(&Value) -> &Value| {
        layers.iter().find_map(|(path, layer)| Some((find(layer).as_bool()?, path.display())))
    };

    let all_off = match in_force(|layer| &layer["disableAllHooks"]) {
        Some((true, path)) => Some(format!("disableAllHooks in {path}")),
        _ => variable_against_mods(),
    };
    let this_off = match in_force(|layer| &layer["enabledPlugins"][ID]) {
        Some((true, _)) => None,
        Some((false, path)) => Some(format!("enabledPlugins in {path}")),
        None => Some(format!("its absence from enabledPlugins in {}", by_precedence[2].display())),
    };

    let folders = env::var_os("CLAUDE_CODE_PLUGIN_DIRS").unwrap_or_default();
    let named = env::split_paths(&folders)
        .filter(|folder| !folder.as_os_str().is_empty() && is_the_mod(folder))
        .map(|folder| Registration { id: None, folder, switched_off_by: all_off.clone() });
    let installed = installed_folder(&home)?.map(|folder| Registration {
        id: Some(ID.to_owned()),
        folder,
        switched_off_by: all_off.clone().or(this_off),
    });
    Ok(named.chain(installed).collect())
}

/// The plugin of a marketplace that is a folder loads from there, and not from the copy that Claude Code keeps.
fn installed_folder(home: &Path) -> Result<Option<PathBuf>> {
    let installed = settings::read(&home.join("plugins/installed_plugins.json"))?;
    let marketplaces = settings::read(&home.join("plugins/known_marketplaces.json"))?;
    let is_installed = !settings::items(&installed["plugins"][ID]).is_empty();
    Ok(marketplaces[MARKETPLACE]["installLocation"].as_str().filter(|_| is_installed).map(PathBuf::from))
}

fn register(folder: &Path) -> Result<()> {
    HOST.run(&["plugin", "marketplace", "add"], folder)?;
    HOST.run(&["plugin", "install"], ID)
}

/// A marketplace takes its plugins with it.
fn unregister(_: &Registration) -> Result<()> {
    HOST.run(&["plugin", "marketplace", "remove"], MARKETPLACE)
}
