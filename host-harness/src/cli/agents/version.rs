//! Whether an agent is recent enough.

use std::path::Path;

use anyhow::{Result, ensure};
use context_gateway_agents::{Agent, Oldest};
use semver::Version;

use super::ask;

/// Fails if `program` is older than the oldest version in which protection was seen to work.
pub fn check(agent: Agent, program: &Path) -> Result<()> {
    let Some(Oldest { version, update }) = agent.table().oldest else { return Ok(()) };
    let found = ask::elsewhere(program, &["--version"])?.read(first_version)?;
    // A build from source carries no number. What the agent says of the plugin decides then.
    let is_unnumbered = (found.major, found.minor, found.patch) == (0, 0, 0);
    ensure!(
        is_unnumbered || found >= Version::parse(version).expect("the oldest version is a version"),
        "version {found} is too old, and {version} is the oldest that is known to work. Update it with `{update}`"
    );
    Ok(())
}

/// As in `2.1.358 (Claude Code)`, `codex-cli 0.177.4` and `GitHub Copilot CLI 1.0.102.`.
fn first_version(output: &str) -> Option<Version> {
    output.split_whitespace().find_map(|word| word.trim_end_matches('.').parse().ok())
}
