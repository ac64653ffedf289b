//! The agents that load the plugin: whether each has it, going by the agent's own settings, and how it gets it.

pub mod claude_code;
mod opencode;
mod pi;
mod settings;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub const HOSTS: [&Host; 3] = [&claude_code::HOST, &opencode::HOST, &pi::HOST];

pub struct Host {
    pub title: &'static str,
    pub program: &'static str,
    /// The name of its package's folder.
    pub package: &'static str,
    /// Without any one of these files of the package, the agent does not run the plugin.
    essentials: &'static [&'static str],
    /// What to do about a setting that switches the plugin off.
    pub override_advice: &'static str,
    /// Every copy of the plugin that the agent has been told of, as it stands in the working folder.
    pub registrations: fn() -> Result<Vec<Registration>>,
    /// Takes the package's folder.
    pub register: fn(&Path) -> Result<()>,
    pub unregister: fn(&Registration) -> Result<()>,
}

pub struct Registration {
    /// What the agent's settings call it. None if only a variable names it.
    pub id: Option<String>,
    pub folder: PathBuf,
    /// The setting that keeps it from loading, and where that is.
    pub switched_off_by: Option<String>,
}

impl Host {
    pub fn is_on_path(&self) -> bool {
        which::which(self.program).is_ok()
    }

    pub fn is_whole(&self, folder: &Path) -> bool {
        self.essentials.iter().all(|name| folder.join(name).is_file())
    }

    /// Runs the agent's own command, away from any project's settings. Its output is shown only if it fails.
    fn run(&self, words: &[&str], subject: impl AsRef<OsStr>) -> Result<()> {
        let line = format!("`{} {} {}`", self.program, words.join(" "), subject.as_ref().display());
        let program = which::which(self.program).with_context(|| format!("cannot run {line}"))?;
        let elsewhere = tempfile::tempdir()?;
        let output = Command::new(program)
            .args(words)
            .arg(subject)
            .current_dir(elsewhere.path())
            .stdin(Stdio::null())
            .output()
            .with_context(|| format!("cannot run {line}"))?;
        let said = anstream::adapter::strip_bytes(&[output.stdout, output.stderr].concat()).into_vec();
        ensure!(output.status.success(), "{line} failed: {}", String::from_utf8_lossy(&said).trim());
        Ok(())
    }
}
