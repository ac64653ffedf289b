//! An agent that the model starts in a command has none of this run's flags, and would send what it reads as it is.
//! So on the agent's PATH, each such program is a script that starts it through `run`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{env, fs, iter};

use anyhow::Result;
use context_gateway_agents::{Agent, Protection};

use crate::arguments::Setup;

/// The folder of the scripts. A run within a run looks past it for the real programs.
const FOLDER: &str = "context-gateway-agents";
const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Writes the scripts into `folder`, and gives a PATH that has them in front of `path`, or else of this process's.
///
/// The agent that `inherits` its redirection gets no script. A version manager that looks it up would find that, and
/// start itself without end.
pub fn protect(setup: &Setup, folder: &Path, path: Option<&str>, inherits: Option<Agent>) -> Result<OsString> {
    let path = path.map(OsString::from).or_else(|| env::var_os("PATH")).unwrap_or(USUAL_PATH.into());
    let others = env::join_paths(env::split_paths(&path).filter(|folder| !folder.ends_with(FOLDER)))?;
    let folder = folder.join(FOLDER);
    fs::create_dir(&folder)?;
    let needs_run =
        |agent: &Agent| !matches!(agent.table().protection, Protection::Plugin(_)) && inherits != Some(*agent);
    for name in Agent::ALL.into_iter().filter(needs_run).map(|agent| agent.programs()[0]) {
        let Ok(program) = which::which_in(name, Some(&others), env::current_dir()?) else { continue };
        let words =
            [env::current_exe()?.into()].into_iter().chain(setup.flags()?).chain(["run".into(), program.into()]);
        let words: Vec<OsString> = words.collect();
        let line = shlex::bytes::try_join(words.iter().map(|word| word.as_bytes()))?;
        fs::write(folder.join(name), [b"#!/bin/sh\nexec ", &line[..], b" \"$@\"\n"].concat())?;
        fs::set_permissions(folder.join(name), PermissionsExt::from_mode(0o700))?;
    }
    Ok(env::join_paths(iter::once(folder).chain(env::split_paths(&others)))?)
}
