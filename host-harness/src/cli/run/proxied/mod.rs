//! Runs an agent, or any program built on a provider's SDK, behind the proxy. The agent's table in `guest/agents/` says
//! how to redirect its requests.

mod changes;
mod config;
mod redirects;
mod watch;

use std::convert::Infallible;
use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use context_gateway::types::{LifecycleEvent, Workplace};
use context_gateway_agents::{Agent, Launch, Marker, ResultHook};
use context_gateway_json_edit::quote;

use self::changes::SettingsCopy;
use self::config::LaunchConfig;
use self::redirects::{Applied, Place, Redirects};
use self::watch::Ending;
use super::guard::{Guard, NoticeChannel};
use super::proxy::{self, CallReview};
use super::services::Services;
use super::{child, nested};
use crate::arguments::Setup;
use crate::terminal;

/// `agent` is `None` for any other program.
pub fn run(
    setup: &Setup,
    agent: Option<Agent>,
    launch: &'static Launch,
    program: &Path,
    arguments: &[OsString],
) -> Result<Infallible> {
    let title =
        agent.map_or_else(|| program.file_name().unwrap_or_default().display().to_string(), |it| it.title().to_owned());
    let cannot_protect = || format!("cannot protect {title}");
    let config = LaunchConfig::read(launch, arguments).with_context(cannot_protect)?;
    if config.is_idle() {
        return child::replace_self(Command::new(program).args(arguments));
    }
    let redirects = Redirects::find(&config).with_context(cannot_protect)?;
    let draws_on_terminal = agent.is_some() && io::stdin().is_terminal() && io::stdout().is_terminal();
    let channel = if draws_on_terminal { NoticeChannel::AfterExit } else { NoticeChannel::StandardError };
    let guard = Guard::open(setup, workplace(agent, &config)?, channel)?;
    if agent.is_none() {
        terminal::note(terminal::inert_lines(&announcement(&redirects)));
    }

    let upstreams = redirects.all.iter().map(|(_, upstream)| upstream.clone()).collect();
    let Services { runtime, guard, proxy, folder, .. } = Services::start(guard, upstreams, CallReview::InReplies)?;
    let Applied { variables, copy } = redirects.apply(proxy.base_urls.clone(), folder.path())?;

    let mut command = Command::new(program);
    if let Some(hook) = &launch.result_hook {
        command.arg(hook.flag).arg(write_hook(hook, &proxy.hook_url, folder.path())?);
    }
    command.args(&config.arguments).envs(&config.variables).envs(launch.variables.iter().copied());
    command.envs(variables).envs(proxy::direct_to_loopback());
    command.env("PATH", nested::protect(setup, folder.path(), None, agent)?);
    let started = jiff::Timestamp::now();
    let ending = match &copy {
        Some(copy) => watch::supervise(&mut command, copy, &config)?,
        None => Ending::Exited(child::supervise(&mut command)?),
    };

    if let Some(copy) = &copy {
        save_changes(copy, &config);
    }
    let has_exited = matches!(ending, Ending::Exited(_));
    let bypass = copy.filter(|_| has_exited).and_then(|copy| possible_bypass(&copy, &config));
    drop(folder);
    runtime.block_on(guard.with(|guard| guard.session.lifecycle(LifecycleEvent::Shutdown).ok()))?;
    runtime.block_on(guard.with(Guard::take_notices))?.into_iter().for_each(terminal::note);
    if let Some(cause) = bypass {
        // A cleaned log would pass for one whose secrets were never sent.
        terminal::warning(format_args!(
            "{}, so {title} may have sent requests that were not protected. Its log is left as it is: \
             `context-gateway report` lists the secrets to rotate",
            terminal::inert(&cause)
        ));
    } else if proxy.was_used() {
        crate::scrub::after_run(setup, agent.and_then(|agent| config.home(agent)), &config.directory, started);
    } else if has_exited {
        terminal::warning(format_args!(
            "no request of {}'s passed through Context Gateway. If it called a model, that was not protected",
            terminal::inert(&title)
        ));
    }
    match ending {
        Ending::Exited(status) => child::exit_as(status),
        Ending::Stopped(names) => {
            let advice = check(launch, arguments).map_or_else(
                |obstacle| format!("It cannot be started again as it is: {obstacle:#}"),
                |()| "Start it again, and resume your session".to_owned(),
            );
            bail!("{title} was stopped, because a provider set up during a run ({names}) would get secrets. {advice}")
        }
    }
}

/// Succeeds if `run` would start the agent in the working folder. The error says why not.
pub fn check(launch: &'static Launch, arguments: &[OsString]) -> Result<()> {
    Redirects::find(&LaunchConfig::read(launch, arguments)?).map(drop)
}

/// The plugin's view of the agent's folder and variables, with what its flags change.
fn workplace(agent: Option<Agent>, config: &LaunchConfig) -> Result<Workplace> {
    let mut variables = config.variables.clone();
    variables.extend(agent.and_then(|it| Some((it.table().folder.variable.0, config.home_variable(it)?.into()))));
    let mut workplace = Workplace::here(agent.map_or("", Agent::id), &config.directory)?;
    workplace.environment.retain(|(name, _)| !variables.contains_key(name.as_str()));
    workplace.environment.extend(variables.iter().map(|(name, value)| (name.to_string(), value.display().to_string())));
    Ok(workplace)
}

/// Keeps what the agent saved in the copy of its settings.
fn save_changes(copy: &SettingsCopy, config: &LaunchConfig) {
    let original = &config.settings.last().expect("providers are listed in settings").path;
    if let Err(error) = copy.save_changes(original) {
        terminal::warning(format_args!("the changes to the providers in {} are lost: {error:#}", original.display()));
    }
}

/// Why requests may have gone around the proxy, if so.
fn possible_bypass(copy: &SettingsCopy, config: &LaunchConfig) -> Option<String> {
    match copy.new_providers(config) {
        Ok(names) => names.map(|names| format!("a provider was set up during the run ({names})")),
        Err(_) => Some("its settings can no longer be read".to_owned()),
    }
}

fn announcement(redirects: &Redirects) -> String {
    let line = |(place, upstream): &(Place, proxy::Upstream)| match place {
        Place::Variable(name) => Some(format!("\n  {name}, which leads to {}", upstream.host()?)),
        Place::Entry(_) => None,
    };
    let lines: String = redirects.all.iter().filter_map(line).collect();
    format!("Context Gateway checks the requests that follow these variables, and no others:{lines}")
}

fn write_hook(hook: &ResultHook, url: &str, folder: &Path) -> Result<OsString> {
    let folder = folder.join("hook");
    fs::create_dir(&folder)?;
    for (name, contents) in hook.files {
        fs::write(folder.join(name), contents.replace(Marker::URL, &quote(url)))?;
    }
    Ok(folder.into())
}
