//! Codex cannot load a component, and none of its hooks can rewrite a request. So this process is its host: a proxy
//! for its requests, and a server for its hooks. Both are set up with `-c`, which lasts for one run.

mod arguments;
mod hooks;
mod probe;
mod providers;
mod question;

use std::convert::Infallible;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, thread};

use anyhow::{Context, Result};
use context_gateway::session_log::AgentHome;
use context_gateway::types::Workplace;
use context_gateway_agents::Agent;
use serde_json::{Value, json};

use self::arguments::{Invocation, Mode};
use self::hooks::Hooks;
use self::providers::Providers;
use super::guard::{Guard, NoticeChannel};
use super::proxy::{self, CallReview};
use super::services::Services;
use super::{child, http, mcp, nested};
use crate::agents::version;
use crate::arguments::Setup;

/// Holds the bearer token for the hooks, whose answers contain secrets. It is not passed as an argument, since any user
/// can read a command line.
const TOKEN_VARIABLE: &str = "CONTEXT_GATEWAY_HOOK_TOKEN";

/// A key of Codex's config, with dots, and its value for this run.
type Override = (String, Value);

pub fn run(setup: &Setup, program: &Path, arguments: &[OsString]) -> Result<Infallible> {
    let invocation = Invocation::parse(arguments)?;
    let channel = match invocation.mode {
        Mode::NoModel => return child::replace_self(Command::new(program).args(arguments)),
        Mode::Headless => NoticeChannel::StandardError,
        Mode::Terminal | Mode::Server => NoticeChannel::Interface,
    };
    let is_in_terminal = invocation.mode == Mode::Terminal;
    let directory = invocation.directory.as_deref().unwrap_or(Path::new("."));
    let directory = directory.canonicalize().with_context(|| format!("cannot work in {}", directory.display()))?;
    let mut overrides = hooks::definitions(channel);
    let mut probe_command = command(program, &invocation, &overrides)?;
    let (is_recent, reported, guard) = thread::scope(|scope| {
        let is_recent = scope.spawn(|| version::check(Agent::Codex, program));
        let reported = scope.spawn(|| probe::ask(&mut probe_command, &directory));
        let guard = open_guard(setup, &directory, channel);
        (is_recent.join().expect("asking does not panic"), reported.join().expect("the probe does not panic"), guard)
    });
    is_recent.context("cannot protect Codex")?;
    let (reported, guard) = (reported?, guard?);
    overrides.push(hooks::trust(&reported, channel)?);
    let providers = Providers::read(&reported, &invocation)?;

    let (token, password) = (http::token()?, http::token()?);
    let review = CallReview::InHooks { password: password.clone() };
    let Services { runtime, guard, proxy, max_body_bytes, folder } =
        Services::start(guard, providers.upstreams(), review)?;
    let hooks = Hooks { guard, is_in_terminal, asking: Default::default() };
    let hook_url = runtime.block_on(mcp::start(hooks, &token, max_body_bytes))?;
    let passwords = providers.passwords(&password);
    for (name, _) in &passwords {
        // The model's commands get these as the user had them.
        overrides.push((format!("shell_environment_policy.set.{name}"), json!(env::var(name).unwrap_or_default())));
    }
    // Set in Codex's config, which it applies again after a login shell has reset the PATH.
    let own_path = reported.config["shell_environment_policy"]["set"]["PATH"].as_str();
    let path = nested::protect(setup, folder.path(), own_path, None)?;
    overrides.push(("shell_environment_policy.set.PATH".to_owned(), json!(path.to_string_lossy())));
    overrides.extend(providers.redirect(proxy.base_urls));
    overrides.push(hooks::server(&hook_url, TOKEN_VARIABLE));
    overrides.push((format!("shell_environment_policy.set.{TOKEN_VARIABLE}"), json!("")));

    let mut command = command(program, &invocation, &overrides)?;
    // A shared background server would outlive this process, and would not have its variables.
    command.args(is_in_terminal.then_some("--no-daemon"));
    command.args(&invocation.rest).env(TOKEN_VARIABLE, token).envs(proxy::direct_to_loopback());
    let started = jiff::Timestamp::now();
    let status = child::supervise(command.envs(passwords))?;
    drop(folder);
    crate::scrub::after_run(setup, AgentHome::of(Agent::Codex), &directory, started);
    child::exit_as(status)
}

fn open_guard(setup: &Setup, directory: &Path, channel: NoticeChannel) -> Result<Guard> {
    Guard::open(setup, Workplace::here("codex", directory)?, channel)
}

/// Succeeds if `run` would start `program` in the working folder, given no arguments. The error says why not.
pub fn check(program: &Path) -> Result<()> {
    version::check(Agent::Codex, program)?;
    let (invocation, channel) = (Invocation::default(), NoticeChannel::Interface);
    let mut probe_command = command(program, &invocation, &hooks::definitions(channel))?;
    let reported = probe::ask(&mut probe_command, &env::current_dir()?)?;
    hooks::trust(&reported, channel)?;
    Providers::read(&reported, &invocation).map(drop)
}

/// The user's own overrides come first, so that none of them undoes ours.
fn command(program: &Path, invocation: &Invocation, overrides: &[Override]) -> Result<Command> {
    let mut command = Command::new(program);
    command.args(invocation.overrides.iter().flat_map(|setting| ["-c", setting]));
    for (key, value) in overrides {
        command.arg("-c").arg(format!("{key}={}", toml::Value::try_from(value)?));
    }
    Ok(command)
}
