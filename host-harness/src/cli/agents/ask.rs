//! Runs an agent's own commands, with no input and under a time limit.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;

/// How long an agent may take over one question. Some go to the network as they start.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// An agent gave no usable answer, so nothing is known either way.
#[derive(Debug, thiserror::Error)]
#[error("`{line}` {what}. Run it yourself to see why")]
pub struct Unanswered {
    line: String,
    what: String,
}

/// What a command printed. That can quote the agent's settings, keys included, so show only a chosen part of it.
pub struct Answer {
    line: String,
    is_success: bool,
    output: String,
    errors: String,
}

/// Asks in the working folder, where the project's settings count.
pub fn here(program: &Path, words: &[impl AsRef<OsStr>]) -> Result<Answer> {
    ask(program, words, Path::new("."), PATIENCE)
}

/// Asks in an empty folder, so that the agent reads no project's settings and runs none of its plugins.
pub fn elsewhere(program: &Path, words: &[impl AsRef<OsStr>]) -> Result<Answer> {
    ask(program, words, tempfile::tempdir()?.path(), PATIENCE)
}

fn ask(program: &Path, words: &[impl AsRef<OsStr>], directory: &Path, limit: Duration) -> Result<Answer> {
    let name = program.file_name().unwrap_or_default();
    let line = [name].into_iter().chain(words.iter().map(AsRef::as_ref)).collect::<Vec<_>>().join(" ".as_ref());
    let line = line.display().to_string();
    // Files, because a pipe stays open for as long as any process lives that the agent has started.
    let (mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut command = tokio::process::Command::new(std::path::absolute(program)?);
    command.args(words).current_dir(directory).kill_on_drop(true);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?);

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let what = match runtime.block_on(async { tokio::time::timeout(limit, command.status()).await }) {
        Ok(Ok(status)) => {
            let (output, errors) = (plain_text(&mut output)?, plain_text(&mut errors)?);
            return Ok(Answer { line, is_success: status.success(), output, errors });
        }
        Ok(Err(cause)) => format!("did not start: {cause}"),
        Err(_) => format!("gave no answer in {} seconds", limit.as_secs()),
    };
    Err(Unanswered { line, what }.into())
}

fn plain_text(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string())
}

impl Answer {
    /// For a command that changes something. If it failed, the error is in the agent's own words.
    pub fn done(self) -> Result<()> {
        ensure!(self.is_success, "`{}` failed: {}", self.line, (self.output + &self.errors).trim());
        Ok(())
    }

    /// What `read` finds in the output of a command that succeeded.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Option<T>) -> Result<T, Unanswered> {
        self.is_success.then(|| read(&self.output)).flatten().ok_or_else(|| self.unreadable())
    }

    /// The output as JSON, which may also be the report of a failure.
    pub fn json(&self) -> Result<Value, Unanswered> {
        serde_json::from_str(&self.output).map_err(|_| self.unreadable())
    }

    fn unreadable(&self) -> Unanswered {
        let what = if self.is_success { "gave an answer that cannot be read" } else { "failed" };
        Unanswered { line: self.line.clone(), what: what.to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_never_ends_is_given_up() {
        let answer = ask(Path::new("/bin/sh"), &["-c", "while :; do :; done"], Path::new("."), Duration::ZERO);
        let error = answer.err().unwrap();
        assert!(error.is::<Unanswered>() && error.to_string().contains("gave no answer"), "{error}");
    }
}
