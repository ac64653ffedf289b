//! `run`: starts an agent under protection.

mod child;
mod claude;
mod codex;
mod guard;
mod http;
mod job;
mod mcp;
mod nested;
mod notices;
mod proxied;
mod proxy;
mod services;

use std::convert::Infallible;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use context_gateway_agents::{ANY_PROGRAM, Agent, OUT_OF_REACH, Protection};

pub use self::codex::check as check_codex;
pub use self::proxied::check as check_launch;
use crate::arguments::{Run, Setup};

/// Returns only if the agent was not started. Otherwise this process ends as the agent does.
pub fn run(setup: &Setup, run: &Run) -> Result<Infallible> {
    let (name, arguments) = run.command.split_first().context("name the agent to run")?;
    let name = Path::new(name);
    let found = which::which(name);
    let names = [Some(name.to_owned()), found.as_ref().ok().and_then(|program| program.canonicalize().ok())];
    let stems = || names.iter().flatten().filter_map(|name| name.file_stem()?.to_str());
    if let Some((_, reason)) = OUT_OF_REACH.iter().find(|(programs, _)| stems().any(|stem| programs.contains(&stem))) {
        bail!("cannot protect {}: {reason}", name.display());
    }
    let agent = names.iter().flatten().find_map(|name| identify(name));
    ensure!(
        agent.is_some() || run.is_any_program(),
        "cannot protect {0}: it is no agent that `run` knows. If it honours OPENAI_BASE_URL or ANTHROPIC_BASE_URL, \
         start it with `context-gateway run -- {0}`",
        name.display()
    );
    let program = || found.clone().with_context(|| format!("cannot start {}", name.display()));
    match agent.map(|agent| (agent, &agent.table().protection)) {
        None => proxied::run(setup, None, &ANY_PROGRAM, &program()?, arguments),
        Some((agent, Protection::Proxy(launch))) => proxied::run(setup, Some(agent), launch, &program()?, arguments),
        Some((_, Protection::Hooks)) => codex::run(setup, &program()?, arguments),
        Some((Agent::ClaudeCode, _)) => claude::run(setup, &program()?, arguments),
        Some((agent, Protection::Plugin(_))) => bail!(
            "cannot protect {} with `run`: it loads the plugin itself once `context-gateway install` has put it there",
            agent.title()
        ),
    }
}

/// Recognises an agent by its file name, including `codex-x86_64-…` builds and `claude/versions/2.1.358`.
fn identify(program: &Path) -> Option<Agent> {
    let name = program.file_stem()?.to_str()?;
    let is_build_of = |usual: &str| {
        let platform = name.strip_prefix(usual).unwrap_or("other");
        platform.is_empty() || platform.starts_with("-x86_64-") || platform.starts_with("-aarch64-")
    };
    let is_version_of =
        |usual: &str| program.parent().is_some_and(|folder| folder.ends_with(format!("{usual}/versions")));
    Agent::ALL.into_iter().find(|agent| agent.programs().iter().any(|usual| is_build_of(usual) || is_version_of(usual)))
}
