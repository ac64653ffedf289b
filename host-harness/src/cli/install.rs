//! Puts the command and the agents' packages in place, and tells each agent of its package.

use std::io::{ErrorKind, Write};
use std::os::unix::fs::symlink;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use same_file::is_same_file;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::agents::{HOSTS, Host, Registration, version};
use crate::arguments::{Install, Setup};
use crate::gateway::{Use, load_plugin};
use crate::terminal::{self, inert};
use crate::{Exit, doctor};

const COMMAND: &str = "bin/context-gateway";
const PACKAGES: &str = "share/context-gateway";

pub fn install(setup: &Setup, arguments: &Install) -> Result<Exit> {
    let (program, prefix) = (this_program()?, prefix(arguments)?);
    let (command, packages) = (prefix.join(COMMAND), prefix.join(PACKAGES));
    let folder = program.parent().context("the program is in no folder")?;
    let is_copy_in_place = fs::canonicalize(prefix.join("bin")).is_ok_and(|bin| bin == folder) && packages.is_dir();
    let source = if is_copy_in_place { &packages } else { folder };
    for host in HOSTS {
        let package = source.join(host.agent.id());
        ensure!(
            host.is_whole(&package),
            "{} is missing or incomplete. Run `make install` in a checkout, or this command from npm or an unpacked release",
            package.display()
        );
    }
    if !is_copy_in_place {
        copy_packages(source, &packages).with_context(|| format!("cannot write {}", packages.display()))?;
        place_program(&program, &command).with_context(|| format!("cannot write {}", command.display()))?;
        say(&format!("Installed {} and {}", command.display(), packages.display()))?;
    }

    // Compiled now, so that no agent waits for it.
    load_plugin(setup, Use::Agent)?;
    let exit = for_each_host(|host| register(host, &packages.join(host.agent.id())));
    writeln!(anstream::stdout())?;
    doctor::print_agents(setup)?;
    if !which::which("context-gateway").is_ok_and(|found| is_same_file(found, &command).unwrap_or(false)) {
        terminal::warning(format_args!(
            "to run the command by its name, put {} first on PATH",
            prefix.join("bin").display()
        ));
    }
    Ok(exit)
}

pub fn uninstall(arguments: &Install) -> Result<Exit> {
    let prefix = prefix(arguments)?;
    let (command, packages) = (prefix.join(COMMAND), prefix.join(PACKAGES));
    if for_each_host(|host| unregister(host, &packages.join(host.agent.id()))) == Exit::Error {
        return Ok(Exit::Error);
    }
    for (path, removal) in [(&packages, fs::remove_dir_all(&packages)), (&command, fs::remove_file(&command))] {
        if !removal.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            removal.with_context(|| format!("cannot remove {}", path.display()))?;
            say(&format!("Removed {}", path.display()))?;
        }
    }
    say(&format!("Context Gateway is not installed in {}. Your key, config and grants are kept.", prefix.display()))?;
    Ok(Exit::Done)
}

fn this_program() -> Result<PathBuf> {
    env::current_exe().and_then(fs::canonicalize).context("cannot find this program's file")
}

/// The one given, else the one that this program is installed in, else `~/.local`.
fn prefix(arguments: &Install) -> Result<PathBuf> {
    if let Some(prefix) = &arguments.prefix {
        return Ok(path::absolute(prefix)?);
    }
    let program = this_program()?;
    match program.ancestors().nth(2).filter(|prefix| program.ends_with(COMMAND) && prefix.join(PACKAGES).is_dir()) {
        Some(prefix) => Ok(prefix.to_owned()),
        None => Ok(etcetera::home_dir()?.join(".local")),
    }
}

fn say(text: &str) -> Result<()> {
    Ok(writeln!(anstream::stdout(), "{}", inert(text))?)
}

/// One agent's failure does not stop the others.
fn for_each_host(work: impl Fn(&Host) -> Result<()>) -> Exit {
    let errors: Vec<_> = HOSTS.into_iter().filter_map(|host| work(host).context(host.agent.title()).err()).collect();
    errors.iter().for_each(terminal::error);
    if errors.is_empty() { Exit::Done } else { Exit::Error }
}

/// An agent that is too old does not get the plugin: some versions would run without it, and some would not run at all.
fn register(host: &Host, folder: &Path) -> Result<()> {
    let Some(program) = host.find_program() else { return Ok(()) };
    if let Err(error) = version::check(host.agent, &program).and_then(|()| (host.check_settings)()) {
        bail!("{error:#}. Then run `context-gateway install` again");
    }
    // Two copies would each put every question.
    listed(host)?.iter().filter(|copy| !is_at(copy, folder)).try_for_each(|copy| take_out(host, copy))?;
    if !listed(host)?.is_empty() {
        return say(&format!("{} has the plugin already. Restart it to load this version", host.agent.title()));
    }
    (host.register)(folder)?;
    say(&format!("Added the plugin to {}. Restart it if it is running", host.agent.title()))
}

/// Takes out the copy at `folder`, and no other.
fn unregister(host: &Host, folder: &Path) -> Result<()> {
    // An agent that has been removed loads nothing, whatever its settings hold.
    if host.find_program().is_none() {
        if listed(host).is_ok_and(|copies| copies.iter().any(|copy| is_at(copy, folder))) {
            terminal::warning(format_args!(
                "`{}` is not on PATH, so its settings still list the plugin",
                host.program()
            ));
        }
        return Ok(());
    }
    for copy in listed(host)? {
        if is_at(&copy, folder) {
            (host.check_settings)()?;
            take_out(host, &copy)?;
        } else {
            say(&format!("{} keeps the copy of the plugin at {}", host.agent.title(), copy.folder.display()))?;
        }
    }
    Ok(())
}

/// The copies that the agent's settings list.
fn listed(host: &Host) -> Result<Vec<Registration>> {
    Ok((host.registrations)()?.into_iter().filter(|registration| registration.id.is_some()).collect())
}

/// The folder may have gone.
fn is_at(registration: &Registration, folder: &Path) -> bool {
    registration.folder == folder || is_same_file(&registration.folder, folder).unwrap_or(false)
}

fn take_out(host: &Host, registration: &Registration) -> Result<()> {
    (host.unregister)(registration)?;
    say(&format!("Took the plugin at {} out of {}", registration.folder.display(), host.agent.title()))
}

/// Each package is copied aside first, so that an agent never finds half of one.
fn copy_packages(source: &Path, packages: &Path) -> Result<()> {
    fs::create_dir_all(packages)?;
    let aside = TempDir::new_in(packages)?;
    for host in HOSTS {
        for entry in WalkDir::new(source.join(host.agent.id())).follow_links(true) {
            let entry = entry?;
            let copy = aside.path().join(entry.path().strip_prefix(source)?);
            if entry.file_type().is_dir() { fs::create_dir(copy) } else { fs::copy(entry.path(), copy).map(drop) }?;
        }
        let package = packages.join(host.agent.id());
        if package.exists() {
            fs::rename(&package, aside.path().join(host.agent.id()).with_extension("old"))?;
        }
        fs::rename(aside.path().join(host.agent.id()), package)?;
    }
    Ok(())
}

/// By renaming, which also works while the old command runs. npm's program is linked to, since a copy could shadow it
/// on PATH once npm has upgraded it.
fn place_program(program: &Path, command: &Path) -> Result<()> {
    let folder = command.parent().context("the command is in no folder")?;
    fs::create_dir_all(folder)?;
    let is_from_npm = program.ancestors().nth(2).is_some_and(|packages| packages.ends_with("node_modules"));
    let place = |aside: &Path| if is_from_npm { symlink(program, aside) } else { fs::copy(program, aside).map(drop) };
    Ok(tempfile::Builder::new().make_in(folder, place)?.into_temp_path().persist(command)?)
}
