//! Protects an agent that the model starts in a shell command. It would lack this run's flags and send secrets raw, so
//! the PATH gets a shim script for each such agent, which starts it through `run`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use context_gateway_agents::{Agent, Protection};

use crate::arguments::Setup;

/// The name of each shim's folder. A nested run skips these folders to find the real programs.
const FOLDER: &str = "context-gateway-nested";
const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Writes the shims into `folder`. Returns `path`, or else this process's PATH, with the shims in front.
///
/// `running` is the agent of this run. If its base URL variable was inherited, its shim starts the real program
/// directly. Otherwise a version manager that looks the agent up on the PATH would loop forever.
pub fn protect(setup: &Setup, folder: &Path, path: Option<&str>, running: Option<Agent>) -> Result<OsString> {
    let path = path.map(OsString::from).or_else(|| env::var_os("PATH")).unwrap_or(USUAL_PATH.into());
    let mut folders: Vec<PathBuf> = env::split_paths(&path).filter(|folder| !folder.ends_with(FOLDER)).collect();
    let usual = env::join_paths(&folders)?;
    let mut agents = Agent::ALL.to_vec();
    agents.retain(|agent| !matches!(agent.table().protection, Protection::Plugin(_)));
    // The running agent comes last, so that the PATH which its shim passes on has all the other shims.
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

/// Joins the words, quoted for a shell.
fn quoted<Word: AsRef<OsStr>>(words: impl IntoIterator<Item = Word>) -> Result<OsString> {
    let words: Vec<Word> = words.into_iter().collect();
    Ok(OsString::from_vec(shlex::bytes::try_join(words.iter().map(|word| word.as_ref().as_bytes()))?))
}
