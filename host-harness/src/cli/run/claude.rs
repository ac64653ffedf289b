//! Claude Code runs the component in a mod (an in-process plugin), so it needs no proxy. But a project's settings can
//! silently switch mods off, so `run` passes `--settings`, which takes precedence.

use std::convert::Infallible;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::child;
use crate::agents::claude_code::{HOST, SWITCHES, confirm, plugin_id, users_variable, variable_against_mods};
use crate::agents::version;
use crate::agents::{INSTALL, Registration};
use crate::arguments::Setup;
use crate::gateway::CONFIG_VARIABLE;
use crate::terminal;

const CANNOT_PROTECT: &str = "cannot protect Claude Code";
const NO_MODS: &str = "it loads no mods";
const ELSEWHERE: &str = "the session would run in another program";
const REMOTE_CONTROL: &str = "Remote Control can be shown text before its secrets are hidden";

/// Options and subcommands that cannot be covered, with the reason.
const UNCOVERED: [(&str, &str); 11] = [
    ("--bare", NO_MODS),
    ("--safe-mode", NO_MODS),
    ("--cloud", ELSEWHERE),
    ("--desktop", ELSEWHERE),
    ("--environment", ELSEWHERE),
    ("--remote", ELSEWHERE),
    ("ultrareview", ELSEWHERE),
    ("--rc", REMOTE_CONTROL),
    ("--remote-control", REMOTE_CONTROL),
    ("rc", REMOTE_CONTROL),
    ("remote-control", REMOTE_CONTROL),
];
/// First arguments that start no session. They run unchecked, since the user needs them to fix what `run` refuses.
const WITHOUT_MODEL: [&str; 9] = ["--help", "-h", "--version", "-v", "auth", "doctor", "install", "update", "upgrade"];

pub fn run(setup: &Setup, program: &Path, arguments: &[OsString]) -> Result<Infallible> {
    let mut command = Command::new(program);
    if arguments.first().is_some_and(|first| WITHOUT_MODEL.iter().any(|word| first == word)) {
        return child::replace_self(command.args(arguments));
    }
    ensure!(setup.plugin.is_none(), "--plugin does not reach Claude Code's mod, which has its own component");
    if let Some(config) = &setup.config {
        ensure!(config.is_file(), "{} is no regular file, so Claude Code's mod cannot read it", config.display());
    }
    let Invocation { own_settings, plugin_folders, mut loading_options, rest } = Invocation::parse(arguments)?;
    if let Some(variable) = variable_against_mods() {
        bail!("{CANNOT_PROTECT} with {variable}: {NO_MODS}");
    }
    version::check(HOST.agent, program).context(CANNOT_PROTECT)?;
    let registration = find_mod(plugin_folders).context(CANNOT_PROTECT)?;

    let mut settings = own_settings.as_deref().map_or_else(|| Ok(json!({})), read_settings)?;
    force_on(&mut settings, plugin_id(&registration))?;
    pin_config(&mut settings, setup)?;
    // The user's settings may hold keys, and any user can read a command line.
    let file = own_settings.map(|_| private_copy(&settings)).transpose()?;
    let settings = file.as_ref().map_or_else(|| settings.to_string().into(), |file| OsString::from(file.path()));
    let settings_option = [OsString::from("--settings"), settings];

    loading_options.extend(settings_option.clone());
    let loading_options: Vec<_> = loading_options.iter().map(OsString::as_os_str).collect();
    confirm(program, &loading_options, &registration).context(CANNOT_PROTECT)?;
    if let Err(error) = (HOST.check_settings)() {
        terminal::warning(format_args!("Claude Code is protected for this run, but not without `run`: {error:#}"));
    }

    command.args(settings_option).args(rest);
    if file.is_none() {
        return child::replace_self(&mut command);
    }
    let status = child::supervise(&mut command)?;
    drop(file);
    child::exit_as(status)
}

fn private_copy(settings: &Value) -> Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("context-gateway-").suffix(".json").tempfile()?;
    file.write_all(settings.to_string().as_bytes())?;
    Ok(file)
}

#[derive(Default)]
struct Invocation {
    /// The last `--settings`, which is the only one that Claude Code heeds.
    own_settings: Option<OsString>,
    plugin_folders: Vec<PathBuf>,
    /// The other options that decide which plugins load, with their values.
    loading_options: Vec<OsString>,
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
            // Only the first word can be a subcommand. Claude Code itself refuses `rc` after an option.
            let is_option_or_subcommand = option.starts_with('-') || invocation.rest.is_empty();
            let uncovered = UNCOVERED.iter().find(|(uncovered, _)| *uncovered == option);
            if let Some((_, reason)) = uncovered.filter(|_| is_option_or_subcommand) {
                bail!("cannot protect `claude {option}`: {reason}");
            }
            let attached = attached.map(OsString::from);
            match option {
                "--settings" => {
                    let value = attached.or_else(|| arguments.next().cloned());
                    invocation.own_settings = Some(value.context("--settings needs a file or JSON")?);
                    continue;
                }
                "--plugin-dir" | "--setting-sources" => {
                    let value = attached.or_else(|| arguments.clone().next().cloned());
                    let value = value.with_context(|| format!("{option} needs a value"))?;
                    invocation.plugin_folders.extend((option == "--plugin-dir").then(|| PathBuf::from(&value)));
                    invocation.loading_options.extend([option.into(), value]);
                }
                "--restricted" => invocation.loading_options.push(argument.clone()),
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

/// The copy of the mod that Claude Code will load. One from a folder takes the place of an installed one.
fn find_mod(plugin_folders: Vec<PathBuf>) -> Result<Registration> {
    let registration = match plugin_folders.into_iter().find(|folder| HOST.is_ours(folder)) {
        Some(folder) => Registration { id: None, folder, obstacle: None },
        None => {
            let first = (HOST.registrations)()?.into_iter().next();
            first.with_context(|| format!("the mod is not installed. {INSTALL}"))?
        }
    };
    let folder = &registration.folder;
    ensure!(HOST.is_whole(folder), "files of the mod are missing from {}. {INSTALL}", folder.display());
    Ok(registration)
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

/// A rule such as `Read(/secrets/**)` is relative to its file's folder. Makes it absolute, for a copy elsewhere.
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

/// Sets the variable that names the user's config, if only to nothing, so that a project's settings cannot.
fn pin_config(settings: &mut Value, setup: &Setup) -> Result<()> {
    let variable = &mut settings["env"][CONFIG_VARIABLE];
    if let Some(config) = &setup.config {
        *variable = serde_json::to_value(std::path::absolute(config)?)?;
    } else if variable.is_null() {
        *variable = users_variable(CONFIG_VARIABLE).unwrap_or_default().into();
    }
    Ok(())
}

fn force_on(settings: &mut Value, id: &str) -> Result<()> {
    let is_table = |key| settings[key].is_object() || settings[key].is_null();
    ensure!(settings.is_object() && is_table("enabledPlugins") && is_table("env"), "--settings does not hold settings");
    settings["disableAllHooks"] = json!(false);
    // This also holds against `remoteControlAtStartup` and `/remote-control`.
    settings["disableRemoteControl"] = json!(true);
    settings["enabledPlugins"][id] = json!(true);
    for name in SWITCHES {
        settings["env"][name] = json!("0");
    }
    Ok(())
}
