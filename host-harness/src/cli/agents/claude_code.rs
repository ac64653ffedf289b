//! The mod, in Claude Code.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use context_gateway_agents::Agent;
use serde_json::Value;

use super::{Host, INSTALL, Registration, ask, settings, switched_off};

const MARKETPLACE: &str = "context-gateway";
const ID: &str = "context-gateway@context-gateway";
/// The id of a mod that is loaded from a folder, for one run.
const INLINE_ID: &str = "context-gateway@inline";
const USE_RUN: &str = "Change that, or start it with `context-gateway run claude`";
/// They do what `--bare` and `--safe-mode` do.
pub const SWITCHES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

pub const HOST: Host = Host {
    agent: Agent::ClaudeCode,
    check_settings: || settings::read_strictly(&home()?.join("settings.json")).map(drop),
    registrations,
    confirm: |program, registration| confirm(program, &[], registration),
    register,
    unregister,
};

fn home() -> Result<PathBuf> {
    settings::home(Agent::ClaudeCode)
}

/// Such as "the variable CLAUDE_CODE_SAFE_MODE".
pub fn variable_against_mods() -> Option<String> {
    settings::switched_on(&SWITCHES)
}

/// The value that a variable has in Claude Code, if no project sets it.
pub fn users_variable(name: &str) -> Option<String> {
    let own = home().and_then(|home| settings::read_strictly(&home.join("settings.json"))).unwrap_or_default();
    own["env"][name].as_str().map(str::to_owned).or_else(|| env::var(name).ok())
}

/// The key of this copy in `enabledPlugins`.
pub fn plugin_id(registration: &Registration) -> &str {
    registration.id.as_deref().unwrap_or(INLINE_ID)
}

/// Asks Claude Code whether it would load this copy if it were started with `options`.
pub fn confirm(program: &Path, options: &[&OsStr], registration: &Registration) -> Result<()> {
    thread::scope(|scope| {
        let is_valid = scope.spawn(|| validate(program, &registration.folder));
        is_enabled(program, options, plugin_id(registration)).and(is_valid.join().expect("asking does not panic"))
    })
}

fn is_enabled(program: &Path, options: &[&OsStr], id: &str) -> Result<()> {
    let plugins = ask::here(program, &[options, &["plugin", "list", "--json"].map(OsStr::new)].concat())?.json()?;
    let ours = settings::items(&plugins).iter().find(|plugin| plugin["id"] == id);
    let ours = ours.with_context(|| format!("`claude plugin list` does not show the plugin. {INSTALL}"))?;
    if let Some(error) = ours["errors"][0].as_str() {
        bail!("`claude plugin list` says of the plugin: {error}. {INSTALL}");
    }
    ensure!(
        ours["enabled"] == true,
        "`claude plugin list` shows the plugin as disabled. One wrong value makes Claude Code ignore a whole settings \
         file: `claude doctor` names it"
    );
    Ok(())
}

/// Claude Code drops a whole mod, in silence, over one event that it does not know.
fn validate(program: &Path, folder: &Path) -> Result<()> {
    let manifest = std::path::absolute(folder.join(HOST.package().manifest))?;
    let words = [&["plugin", "validate", "--json"].map(OsStr::new)[..], &[manifest.as_os_str()]].concat();
    let report = ask::elsewhere(program, &words)?.json()?;
    let mut files = [&report["manifest"]].into_iter().chain(settings::items(&report["contents"]));
    let first_error = files.find_map(|file| file["errors"][0]["message"].as_str());
    ensure!(
        report["success"] == true,
        "this version does not load the plugin. Install the newest Context Gateway. `claude plugin validate` says: {}",
        first_error.unwrap_or("it is not valid")
    );
    Ok(())
}

/// The settings files of the working folder, the strongest first and the user's own last. One that Claude Code
/// ignores is null.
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
        let with_contents = |path: PathBuf| {
            let layer = settings::read_strictly(&path).unwrap_or_default();
            (path, layer)
        };
        Ok(Self(paths.map(with_contents).into()))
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

    /// Only the user's own settings can start it.
    fn remote_control(&self) -> Option<String> {
        let (path, own) = self.0.last()?;
        (own["remoteControlAtStartup"] == true && own["disableRemoteControl"] != true).then(|| {
            format!(
                "remoteControlAtStartup in {} starts Remote Control, which can be shown text before its secrets are \
                 hidden. {USE_RUN}",
                path.display()
            )
        })
    }
}

fn registrations() -> Result<Vec<Registration>> {
    let home = home()?;
    let layers = Layers::read(&home)?;
    let obstacle = |against_this_copy: Option<String>| {
        let setting = layers.against_all_mods().or(against_this_copy);
        setting.map(|setting| switched_off(&setting, USE_RUN)).or_else(|| layers.remote_control())
    };
    let folders = env::var_os("CLAUDE_CODE_PLUGIN_DIRS").unwrap_or_default();
    let named = env::split_paths(&folders)
        .filter(|folder| !folder.as_os_str().is_empty() && HOST.is_ours(folder))
        .map(|folder| Registration { id: None, folder, obstacle: obstacle(None) });
    let installed = installed_folder(&home)?.map(|folder| Registration {
        id: Some(ID.to_owned()),
        folder,
        obstacle: obstacle(layers.against_the_installed_mod()),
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
