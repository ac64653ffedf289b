use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use context_gateway::replay;
use context_gateway::types::Destination;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::arguments::Redact;
use crate::gateway::Gateway;
use crate::{Exit, output, terminal, text};

pub fn run(gateway: &Gateway, arguments: &Redact) -> Result<Exit> {
    gateway.warn_if_firewall_is_off();
    let Some(folder) = &arguments.out_dir else {
        // Unbuffered: whatever is settled goes out at once, in one write.
        let mut stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        match arguments.paths.as_slice() {
            [] => redact(gateway, None, io::stdin().lock(), &mut stdout)?,
            [dash] if dash == "-" => redact(gateway, None, io::stdin().lock(), &mut stdout)?,
            [file] if !file.is_dir() => {
                let input = open(file)?;
                ensure_not_appending(&input, &stdout)?;
                redact(gateway, Some(file), input, &mut stdout).with_context(|| file.display().to_string())?;
            }
            _ => bail!("a folder, or more than one file, needs --out-dir DIR"),
        }
        return Ok(Exit::Done);
    };

    let jobs = plan(folder, &arguments.paths)?;
    let redact_file = |(input, output): &(PathBuf, PathBuf)| {
        let (file, parent) = (open(input)?, output.parent().unwrap_or(folder));
        fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))?;
        output::write_file(output, |out| {
            redact(gateway, Some(input), file, out).with_context(|| input.display().to_string())
        })
    };
    let failures =
        jobs.par_iter().filter_map(|job| redact_file(job).err()).map(|error| terminal::error(&error)).count();
    Ok(if failures == 0 { Exit::Done } else { Exit::Error })
}

fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

/// `redact FILE >> FILE` would never end.
fn ensure_not_appending(input: &File, output: &File) -> Result<()> {
    let handle = |file: &File| same_file::Handle::from_file(file.try_clone()?);
    let is_same = input.metadata()?.is_file() && handle(input)? == handle(output)?;
    ensure!(!is_same, "standard output is also the input, and inputs are never overwritten");
    Ok(())
}

/// Pairs each input with its output, before anything is written.
fn plan(folder: &Path, paths: &[PathBuf]) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut jobs = Vec::new();
    for path in paths {
        if path.is_dir() {
            jobs.extend(files_below(path, folder)?.into_iter().map(|name| (path.join(&name), folder.join(name))));
        } else {
            let name = path.file_name().with_context(|| format!("{} is not a file", path.display()))?;
            jobs.push((path.clone(), folder.join(name)));
        }
    }
    let mut by_output = HashMap::new();
    let inputs: HashMap<_, _> =
        jobs.iter().filter_map(|(input, _)| Some((input.canonicalize().ok()?, input))).collect();
    for (input, output) in &jobs {
        if let Some(earlier) = by_output.insert(output, input).filter(|&earlier| earlier != input) {
            bail!("{} and {} would both be written to {}", earlier.display(), input.display(), output.display());
        }
        let overwritten = output.canonicalize().ok().and_then(|resolved| inputs.get(&resolved).copied());
        output::ensure_distinct(output, overwritten.unwrap_or(input))?;
    }
    Ok(jobs)
}

/// Relative to `root`. Git's objects are left out: they are compressed, so a copy would keep its secrets.
fn files_below(root: &Path, out_dir: &Path) -> Result<Vec<PathBuf>> {
    let is_output = |folder: &Path| same_file::is_same_file(folder, out_dir).unwrap_or(false);
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || entry.file_name() != ".git" && !(entry.file_type().is_dir() && is_output(entry.path()))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let path = entry?.into_path();
        files.extend(path.strip_prefix(root).ok().filter(|_| path.is_file()).map(Path::to_owned));
    }
    Ok(files)
}

fn redact(gateway: &Gateway, source: Option<&Path>, input: impl Read, out: &mut dyn Write) -> Result<()> {
    gateway.with_session(|session| {
        text::redact(
            session,
            source.map(Path::to_string_lossy).as_deref(),
            Destination::Display,
            input,
            out,
            &mut |_| {},
        )?;
        replay::ensure_room(session)
    })
}
