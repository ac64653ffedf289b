//! `run`: starts an agent under protection.

mod child;
mod claude;
mod codex;
mod guard;
mod http;
mod mcp;
mod proxy;

use std::convert::Infallible;
use std::path::Path;

use anyhow::{Context, Result, bail};
use context_gateway_agents::Agent;

pub use self::codex::check as check_codex;
use crate::arguments::{Run, Setup};

/// Returns only if the agent was not started. Otherwise this process ends as the agent does.
pub fn run(setup: &Setup, run: &Run) -> Result<Infallible> {
    let (name, arguments) = run.command.split_first().context("name the agent to run: codex or claude")?;
    let name = Path::new(name);
    let Some(agent) = identify(name).or_else(|| identify(&which::which(name).ok()?.canonicalize().ok()?)) else {
        bail!(
            "cannot protect {}: `run` starts codex or claude. Pi and OpenCode load the plugin themselves once \
             `context-gateway install` has put it there. For any other program, pipe its input through `context-gateway redact`",
            name.display()
        );
    };
    let program = which::which(name).with_context(|| format!("cannot start {}", name.display()))?;
    match agent {
        Agent::Codex => codex::run(setup, &program, arguments),
        _ => claude::run(setup, &program, arguments),
    }
}

/// By the names that the agents' installers and release archives use.
fn identify(program: &Path) -> Option<Agent> {
    let name = program.file_stem()?.to_str()?;
    if ["codex-x86_64-", "codex-aarch64-"].iter().any(|start| name.starts_with(start)) || name == "codex" {
        return Some(Agent::Codex);
    }
    (name == "claude" || program.parent()?.ends_with("claude/versions")).then_some(Agent::ClaudeCode)
}
