//! Claude Code runs the component in a mod, so it needs no proxy. But a project's settings can switch mods off, in
//! silence. Settings on the command line outrank those.

use std::convert::Infallible;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::child;
use crate::agents::claude_code::{HOST, SWITCHES, is_the_mod, variable_against_mods};
use crate::arguments::Setup;

const NO_MODS: &str = "it loads no mods";
const ELSEWHERE: &str = "the session would run in another program";

/// Options that cannot be covered, with the reason.
const UNCOVERED: [(&str, &str); 5] = [
    ("--bare", NO_MODS),
    ("--safe-mode", NO_MODS),
    ("--cloud", ELSEWHERE),
    ("--desktop", ELSEWHERE),
    ("--environment", ELSEWHERE),
];
/// The id of a mod that is loaded from a folder, for one run.
const INLINE_ID: &str = "context-gateway@inline";

pub fn run(setup: &Setup, program: &Path, arguments: &[OsString]) -> Result<Infallible> {
    ensure!(
        setup.config.is_none() && setup.plugin.is_none(),
        "--config and --plugin do not reach Claude Code's mod, which has its own component and reads the usual config"
    );
    let Invocation { own_settings, plugin_folders, rest } = Invocation::parse(arguments)?;
    if let Some(variable) = variable_against_mods() {
        bail!("cannot protect Claude Code with {variable}: {NO_MODS}");
    }
    let id = find_mod(plugin_folders)?;

    let mut settings = own_settings.as_deref().map_or_else(|| Ok(json!({})), read_settings)?;
    force_on(&mut settings, &id)?;

    let mut command = Command::new(program);
    if own_settings.is_none() {
        return child::replace_self(command.arg("--settings").arg(settings.to_string()).args(rest));
    }
    // The user's settings may hold keys, and any user can read a command line.
    let mut file = tempfile::Builder::new().prefix("context-gateway-").suffix(".json").tempfile()?;
    file.write_all(settings.to_string().as_bytes())?;
    let status = child::supervise(command.arg("--settings").arg(file.path()).args(rest))?;
    drop(file);
    child::exit_as(status)
}

#[derive(Default)]
struct Invocation {
    /// The last `--settings`, which is the only one that Claude Code heeds.
    own_settings: Option<OsString>,
    plugin_folders: Vec<PathBuf>,
    /// All but `--settings`.
    rest: Vec<OsString>,
}

impl Invocation {
    fn parse(arguments: &[OsString]) -> Result<Self> {
        let mut invocation = Self::default();
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let (option, attached) = text.split_once('=').map_or((&*text, None), |(name, value)| (name, Some(value)));
            if let Some((_, reason)) = UNCOVERED.iter().find(|(uncovered, _)| *uncovered == option) {
                bail!("cannot protect `claude {option}`: {reason}");
            }
            let attached = attached.map(OsString::from);
            match option {
                "--settings" => {
                    let value = attached.or_else(|| arguments.next().cloned());
                    invocation.own_settings = Some(value.context("--settings needs a file or JSON")?);
                    continue;
                }
                "--plugin-dir" => {
                    invocation
                        .plugin_folders
                        .extend(attached.or_else(|| arguments.clone().next().cloned()).map(PathBuf::from));
                }
                _ => {}
            }
            invocation.rest.push(argument.clone());
            if argument == "--" {
                invocation.rest.extend(arguments.by_ref().cloned());
            }
        }
        Ok(invocation)
    }
}

/// The id of the copy of the mod that Claude Code will load. One from a folder takes the place of an installed one.
fn find_mod(plugin_folders: Vec<PathBuf>) -> Result<String> {
    let (id, folder) = match plugin_folders.into_iter().find(|folder| is_the_mod(folder)) {
        Some(folder) => (None, folder),
        None => (HOST.registrations)()?
            .into_iter()
            .map(|registration| (registration.id, registration.folder))
            .next()
            .context("cannot protect Claude Code: the mod is not installed. Run `context-gateway install`")?,
    };
    ensure!(
        HOST.is_whole(&folder),
        "cannot protect Claude Code: files of the mod are missing from {}. Run `context-gateway install`",
        folder.display()
    );
    Ok(id.unwrap_or_else(|| INLINE_ID.to_owned()))
}

fn read_settings(file_or_json: &OsStr) -> Result<Value> {
    if let Some(json) = file_or_json.to_str().filter(|text| text.trim_start().starts_with('{')) {
        return serde_json::from_str(json).context("--settings is not valid JSON");
    }
    let read = || {
        let path = std::path::absolute(file_or_json)?;
        let mut settings = serde_json::from_str(fs::read_to_string(&path)?.trim_start_matches('\u{FEFF}'))?;
        anchor_rules(&mut settings, path.parent().unwrap_or(&path));
        anyhow::Ok(settings)
    };
    read().with_context(|| format!("cannot read {}", file_or_json.display()))
}

/// A rule such as `Read(/secrets/**)` starts at the folder of its file, and must still do so from a copy.
fn anchor_rules(settings: &mut Value, folder: &Path) {
    let lists =
        settings.get_mut("permissions").and_then(Value::as_object_mut).into_iter().flat_map(|it| it.values_mut());
    for rule in lists.filter_map(Value::as_array_mut).flatten() {
        if let Some((tool @ ("Read" | "Edit"), path)) = rule.as_str().and_then(|rule| rule.split_once("(/"))
            && !path.starts_with('/')
        {
            *rule = json!(format!("{tool}(/{})", folder.join(path.strip_suffix(')').unwrap_or(path)).display()));
        }
    }
}

fn force_on(settings: &mut Value, id: &str) -> Result<()> {
    let is_table = |key| settings[key].is_object() || settings[key].is_null();
    ensure!(settings.is_object() && is_table("enabledPlugins") && is_table("env"), "--settings does not hold settings");
    settings["disableAllHooks"] = json!(false);
    settings["enabledPlugins"][id] = json!(true);
    for name in SWITCHES {
        settings["env"][name] = json!("0");
    }
    Ok(())
}
