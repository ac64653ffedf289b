//! Runs git.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// A git command that runs no file monitor of the repository's, and takes paths literally.
pub fn command() -> Command {
    let mut git = Command::new("git");
    git.args(["-c", "core.fsmonitor=false", "--literal-pathspecs"]);
    git
}

/// What it prints, given `input`.
pub fn output(git: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let git = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = git.spawn().context("cannot run git")?;
    let mut stdin = child.stdin.take().expect("it is a pipe");
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output()
    })?;
    ensure!(output.status.success(), "git: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}
