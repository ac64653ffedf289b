//! An agent that the model starts in a command has none of this run's flags, and would send what it reads as it is.
//! So on the agent's PATH, each such program is a script that starts it through `run`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use context_gateway_agents::{Agent, Protection};

use crate::arguments::Setup;

/// The name of each script's folder. A run within a run looks past those for the real programs.
const FOLDER: &str = "context-gateway-nested";
const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Writes the scripts into `folder`, and gives a PATH that has them in front of `path`, or else of this process's.
///
/// `running` is behind the proxy already wherever its variables reach, so there its script only steps aside. A version
/// manager that looks it up would otherwise start it without end.
pub fn protect(setup: &Setup, folder: &Path, path: Option<&str>, running: Option<Agent>) -> Result<OsString> {
    let path = path.map(OsString::from).or_else(|| env::var_os("PATH")).unwrap_or(USUAL_PATH.into());
    let mut folders: Vec<PathBuf> = env::split_paths(&path).filter(|folder| !folder.ends_with(FOLDER)).collect();
    let usual = env::join_paths(&folders)?;
    let mut agents = Agent::ALL.to_vec();
    agents.retain(|agent| !matches!(agent.table().protection, Protection::Plugin(_)));
    // Last, so that the PATH which it steps aside to has all the other scripts.
    agents.sort_by_key(|agent| running == Some(*agent));
    for agent in agents {
        let name = agent.programs()[0];
        let Ok(program) = which::which_in(name, Some(&usual), env::current_dir()?) else { continue };
        let mut script = OsString::from("#!/bin/sh\n");
        if let Some(variable) = redirecting_variable(agent).filter(|_| running == Some(agent)) {
            script.push(format!("[ -n \"${variable}\" ] && PATH="));
            script.push(quoted([env::join_paths(&folders)?])?);
            script.push(" && exec ");
            script.push(quoted([&program])?);
            script.push(" \"$@\"\n");
        }
        script.push("exec ");
        script.push(quoted(
            [OsString::from(env::current_exe()?)]
                .into_iter()
                .chain(setup.flags()?)
                .chain(["run".into(), program.into()]),
        )?);
        script.push(" \"$@\"\n");

        let own_folder = folder.join(name).join(FOLDER);
        fs::create_dir_all(&own_folder)?;
        fs::write(own_folder.join(name), script.as_bytes())?;
        fs::set_permissions(own_folder.join(name), PermissionsExt::from_mode(0o700))?;
        folders.insert(0, own_folder);
    }
    Ok(env::join_paths(folders)?)
}

fn redirecting_variable(agent: Agent) -> Option<&'static str> {
    let Protection::Proxy(launch) = agent.table().protection else { return None };
    launch.providers.as_ref().map(|it| it.variable).or(launch.endpoints.first().map(|it| it.variable))
}

/// The words as a shell must be given them.
fn quoted<Word: AsRef<OsStr>>(words: impl IntoIterator<Item = Word>) -> Result<OsString> {
    let words: Vec<Word> = words.into_iter().collect();
    Ok(OsString::from_vec(shlex::bytes::try_join(words.iter().map(|word| word.as_ref().as_bytes()))?))
}
