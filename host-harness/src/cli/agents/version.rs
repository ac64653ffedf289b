//! Whether an agent is recent enough.

use std::path::Path;

use anyhow::{Result, ensure};
use semver::Version;

use super::ask;

/// The oldest version of an agent in which protection was seen to work.
pub struct Oldest {
    pub version: &'static str,
    /// The command that updates the agent.
    pub update: &'static str,
}

impl Oldest {
    pub fn check(&self, program: &Path) -> Result<()> {
        let found = ask::elsewhere(program, &["--version"])?.read(first_version)?;
        // A build from source carries no number. What the agent says of the plugin decides then.
        let is_unnumbered = (found.major, found.minor, found.patch) == (0, 0, 0);
        ensure!(
            is_unnumbered || found >= Version::parse(self.version).expect("the oldest version is a version"),
            "version {found} is too old, and {} is the oldest that is known to work. Update it with `{}`",
            self.version,
            self.update
        );
        Ok(())
    }
}

/// As in `2.1.358 (Claude Code)` and `codex-cli 0.177.4`.
fn first_version(output: &str) -> Option<Version> {
    output.split_whitespace().find_map(|word| word.parse().ok())
}
