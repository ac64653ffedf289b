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

/// The settings files that count in the working folder, the strongest first and the user's own last.
struct Layers(Vec<(PathBuf, Value)>);

impl Layers {
    fn read(home: &Path) -> Result<Self> {
        let here = env::current_dir()?;
        let repository = here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here);
        let paths = [
            repository.join(".claude/settings.local.json"),
            here.join(".claude/settings.local.json"),
            here.join(".claude/settings.json"),
            home.join("settings.json"),
        ];
        paths.into_iter().map(|path| settings::read(&path).map(|layer| (path, layer))).collect::<Result<_>>().map(Self)
    }

    fn in_force(&self, find: fn(&Value) -> &Value) -> Option<(bool, &Path)> {
        self.0.iter().find_map(|(path, layer)| Some((find(layer).as_bool()?, path.as_path())))
    }

    /// A project cannot undo the user's own switches, and its variables do not count.
    fn against_all_mods(&self) -> Option<String> {
        let (path, own) = self.0.last()?;
        if let Some(name) = SWITCHES.iter().find(|name| own["env"][name].as_str().is_some_and(settings::is_yes)) {
            return Some(format!("{name} in {}", path.display()));
        }
        let own = (own["disableAllHooks"] == true).then_some((true, path.as_path()));
        match own.or_else(|| self.in_force(|layer| &layer["disableAllHooks"])) {
            Some((true, path)) => Some(format!("disableAllHooks in {}", path.display())),
            _ => variable_against_mods(),
        }
    }

    fn against_the_installed_mod(&self) -> Option<String> {
        match self.in_force(|layer| &layer["enabledPlugins"][ID]) {
            Some((true, _)) => None,
            Some((false, path)) => Some(format!("enabledPlugins in {}", path.display())),
            None => Some(format!("its absence from enabledPlugins in {}", self.0.last()?.0.display())),
        }
    }
}

fn registrations() -> Result<Vec<Registration>> {
    let home = settings::folder("CLAUDE_CONFIG_DIR", ".claude")?;
    let layers = Layers::read(&home)?;
    let all_off = layers.against_all_mods();
    let folders = env::var_os("CLAUDE_CODE_PLUGIN_DIRS").unwrap_or_default();
    let named = env::split_paths(&folders)
        .filter(|folder| !folder.as_os_str().is_empty() && is_the_mod(folder))
        .map(|folder| Registration { id: None, folder, switched_off_by: all_off.clone() });
    let installed = installed_folder(&home)?.map(|folder| Registration {
        id: Some(ID.to_owned()),
        folder,
        switched_off_by: all_off.clone().or_else(|| layers.against_the_installed_mod()),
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
