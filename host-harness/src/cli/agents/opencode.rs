//! The plugin, in OpenCode.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use context_gateway_agents::Agent;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use reqwest::Url;
use serde_json::Value;

use super::{Host, INSTALL, Registration, ask, settings, switched_off};

const CONFIGS: [&str; 3] = ["config.json", "opencode.json", "opencode.jsonc"];
/// They list the part of the plugin that runs in the terminal interface.
const TERMINAL_CONFIGS: [&str; 2] = ["tui.json", "tui.jsonc"];

pub const HOST: Host = Host {
    agent: Agent::Opencode,
    // It takes comments, and does not start with settings that it cannot read.
    check_settings: || Ok(()),
    registrations,
    confirm,
    register: |folder| HOST.run(&["plugin", "--global"], folder),
    unregister,
};

fn config_folder() -> Result<PathBuf> {
    Ok(settings::folder("XDG_CONFIG_HOME", ".config")?.join("opencode"))
}

/// An entry is a path or a file URL, alone or before its options.
fn source_of(entry: &Value) -> Option<&str> {
    entry.as_str().or(entry[0].as_str())
}

fn registrations() -> Result<Vec<Registration>> {
    let base = config_folder()?;
    let mut ours = Vec::new();
    for name in CONFIGS {
        for source in settings::items(&settings::read(&base.join(name))?["plugin"]).iter().filter_map(source_of) {
            let path = Url::parse(source).ok().and_then(|url| url.to_file_path().ok()).unwrap_or(source.into());
            let folder = settings::resolve(&base, &path)?;
            if HOST.is_ours(&folder) {
                let obstacle = settings::switched_on(&["OPENCODE_PURE"]).map(|it| switched_off(&it, "Unset that"));
                ours.push(Registration { id: Some(source.to_owned()), folder, obstacle });
            }
        }
    }
    Ok(ours)
}

/// OpenCode runs its plugins before it prints its config, and ours adds a command to that.
fn confirm(program: &Path, _: &Registration) -> Result<()> {
    let config = ask::elsewhere(program, &["debug", "config"])?.json()?;
    ensure!(
        config["command"]["context-gateway"].is_object(),
        "it lists the plugin, but does not load it. {INSTALL}. `opencode debug config --print-logs` shows the cause"
    );
    Ok(())
}

/// OpenCode has no command for this.
fn unregister(registration: &Registration) -> Result<()> {
    let base = config_folder()?;
    CONFIGS.iter().chain(&TERMINAL_CONFIGS).map(|name| base.join(name)).try_for_each(|path| {
        remove_entry(&path, registration.id.as_deref()).with_context(|| format!("cannot change {}", path.display()))
    })
}

/// Keeps the rest of the file, comments included, and any link to it.
fn remove_entry(path: &Path, source: Option<&str>) -> Result<()> {
    let text = settings::text(path)?;
    let json = text.trim_start_matches('\u{FEFF}');
    let root = CstRootNode::parse(json, &ParseOptions::default())?;
    let Some(list) = root.object_value().and_then(|config| config.array_value("plugin")) else { return Ok(()) };
    for entry in list.elements() {
        if entry.to_serde_value().as_ref().and_then(source_of) == source {
            entry.remove();
        }
    }
    let changed = root.to_string();
    if changed != json {
        let mut file = AtomicWriteFile::open(fs::canonicalize(path)?)?;
        file.write_all(text.replacen(json, &changed, 1).as_bytes())?;
        file.commit()?;
    }
    Ok(())
}
