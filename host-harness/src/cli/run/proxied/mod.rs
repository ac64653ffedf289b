//! Runs an agent, or any program built on a provider's SDK, behind the proxy. The agent's table in `guest/agents/` says
//! how to redirect its requests.

mod redirects;
mod start;

use std::convert::Infallible;
use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use context_gateway::types::{LifecycleEvent, Workplace};
use context_gateway_agents::{Agent, Launch, Marker, ResultHook, Sign};
use context_gateway_json_edit::quote;

use self::redirects::{Place, Redirects};
use self::start::Start;
use super::guard::{Audience, Guard};
use super::proxy::{self, Calls};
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
    let start = Start::read(launch, arguments).with_context(cannot_protect)?;
    if start.holds(&Sign::Command(launch.idle_commands)) {
        return child::replace_self(Command::new(program).args(arguments));
    }
    let redirects = Redirects::find(&start).with_context(cannot_protect)?;
    let draws_on_terminal = agent.is_some() && io::stdin().is_terminal() && io::stdout().is_terminal();
    let audience = if draws_on_terminal { Audience::Afterwards } else { Audience::StandardError };
    let mut workplace = Workplace::here(agent.map_or("", Agent::id), &start.directory)?;
    workplace.environment.retain(|(name, _)| !start.variables.contains_key(name.as_str()));
    workplace
        .environment
        .extend(start.variables.iter().map(|(name, value)| (name.to_string(), value.display().to_string())));
    let guard = Guard::open(setup, workplace, audience)?;
    if agent.is_none() {
        terminal::note(terminal::inert_lines(&announcement(&redirects)));
    }

    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let (max_body_bytes, guard) = (guard.plugin().description().limits.document_bytes as usize, guard.share());
    let upstreams = redirects.all.iter().map(|(_, upstream)| upstream.clone()).collect();
    let proxy = runtime.block_on(proxy::start(guard.clone(), upstreams, Calls::InReplies, max_body_bytes))?;
    // Private, because the copy of the settings holds the user's keys.
    let folder =
        tempfile::Builder::new().prefix("context-gateway-").permissions(PermissionsExt::from_mode(0o700)).tempdir()?;

    let mut command = Command::new(program);
    if let Some(hook) = &launch.result_hook {
        command.arg(hook.flag).arg(write_hook(hook, &proxy.hook_url, folder.path())?);
    }
    command.args(&start.arguments).envs(&start.variables).envs(launch.variables.iter().copied());
    command.envs(redirects.apply(proxy.base_urls.clone(), folder.path())?).envs(proxy::direct_to_loopback());
    command.env("PATH", nested::protect(setup, folder.path(), None, agent)?);
    let started = jiff::Timestamp::now();
    let status = child::supervise(&mut command)?;

    drop(folder);
    runtime.block_on(guard.with(|guard| guard.session.lifecycle(LifecycleEvent::Shutdown).ok()))?;
    runtime.block_on(guard.with(Guard::take_notices))?.into_iter().for_each(terminal::note);
    if proxy.was_used() {
        crate::scrub::after_run(setup, agent.and_then(|agent| start.home(agent)), &start.directory, started);
    } else {
        terminal::warning(format_args!(
            "no request of {}'s passed through Context Gateway. If it called a model, that was not protected",
            terminal::inert(&title)
        ));
    }
    child::exit_as(status)
}

/// Succeeds if `run` would start the agent in the working folder, given no arguments. The error says why not.
pub fn check(launch: &'static Launch) -> Result<()> {
    Redirects::find(&Start::read(launch, &[])?).map(drop)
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
