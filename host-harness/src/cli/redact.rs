//! Hides the secrets in standard input, or in files.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use context_gateway::types::Destination;
use context_gateway::{Session, replay};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::arguments::Redact;
use crate::content::{Compression, Content};
use crate::gateway::Gateway;
use crate::{Exit, output, terminal, text};

#[derive(Debug, thiserror::Error)]
#[error("it is not text, so it cannot be checked")]
struct NotText;

pub fn run(gateway: &Gateway, arguments: &Redact) -> Result<Exit> {
    gateway.warn_if_firewall_is_off();
    let Some(folder) = &arguments.out_dir else {
        // Unbuffered: whatever is settled goes out at once, in one write.
        let mut stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        match arguments.paths.as_slice() {
            [] => redact_stream(gateway, None, io::stdin().lock(), &mut stdout)?,
            [dash] if dash == "-" => redact_stream(gateway, None, io::stdin().lock(), &mut stdout)?,
            [path] if !path.is_dir() => {
                let file = open(path)?;
                ensure_not_appending(&file, &stdout)?;
                redact_file(gateway, path, &file, &mut stdout).with_context(|| path.display().to_string())?;
            }
            _ => bail!("a folder, or more than one file, needs --out-dir DIR"),
        }
        return Ok(Exit::Done);
    };

    let jobs = plan(folder, &arguments.paths)?;
    let outcomes: Vec<_> = jobs.par_iter().map(|(input, output)| copy_redacted(gateway, input, output)).collect();
    let mut exit = Exit::Done;
    for ((input, _), outcome) in jobs.iter().zip(outcomes) {
        match outcome {
            Ok(()) => {}
            // Most folders hold an image or two.
            Err(error) if error.is::<NotText>() && !arguments.paths.contains(input) => {
                terminal::warning(format_args!("{} was left out: {NotText}", input.display()));
            }
            Err(error) => {
                terminal::error(&error);
                exit = Exit::Error;
            }
        }
    }
    Ok(exit)
}

/// A compressed file stays compressed.
fn copy_redacted(gateway: &Gateway, input: &Path, output: &Path) -> Result<()> {
    let (file, name) = (open(input)?, || input.display().to_string());
    let compression = if file.metadata()?.is_file() { text_of_file(&file).with_context(name)?.0 } else { None };
    let parent = output.parent().unwrap_or(output);
    fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))?;
    let write = |out: &mut dyn Write| redact_file(gateway, input, &file, out).with_context(name);
    output::write_file(output, |out| match compression {
        Some(compression) => compression.encode(out, write),
        None => write(out),
    })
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

/// A regular file is read twice, so that a value is also hidden before the place that gives it away.
fn redact_file(gateway: &Gateway, path: &Path, file: &File, out: &mut dyn Write) -> Result<()> {
    let before = file.metadata()?;
    if !before.is_file() {
        return redact_stream(gateway, Some(path), file, out);
    }
    gateway.with_session(|session| {
        let has_secrets = redact(session, Some(path), text_of_file(file)?.1, &mut io::sink())?;
        let (_, mut text) = text_of_file(file)?;
        let after = file.metadata()?;
        let is_same = before.len() > 0 && (after.len(), after.modified()?) == (before.len(), before.modified()?);
        if has_secrets || !is_same {
            return redact(session, Some(path), text, out).map(drop);
        }
        io::copy(&mut text, out).map(drop).context("cannot write the output")
    })
}

/// Redacts a pipe. Unknown binary data is accepted, since stray bytes are common there.
fn redact_stream(gateway: &Gateway, source: Option<&Path>, input: impl Read, out: &mut dyn Write) -> Result<()> {
    let (_, text) = text_of(input, &[Content::Text, Content::Binary])?;
    gateway.with_session(|session| redact(session, source, text, out).map(drop))
}

/// The file's text, up to its current length.
fn text_of_file(mut file: &File) -> Result<(Option<Compression>, Box<dyn Read + '_>)> {
    file.rewind()?;
    // Files under `/proc` report a length of 0.
    let length = Some(file.metadata()?.len()).filter(|&length| length > 0).unwrap_or(u64::MAX);
    text_of(file.take(length), &[Content::Text])
}

/// What `input` holds, decompressed, if that is `accepted`.
fn text_of<'a>(input: impl Read + 'a, accepted: &[Content]) -> Result<(Option<Compression>, Box<dyn Read + 'a>)> {
    let (content, input) = Content::of(input).context("cannot read the input")?;
    let Content::Compressed(compression) = content else {
        ensure!(accepted.contains(&content), NotText);
        return Ok((None, Box::new(input)));
    };
    let (content, text) = Content::of(compression.decoder(input)?).context("cannot decompress the input")?;
    ensure!(content == Content::Text, NotText);
    Ok((Some(compression), Box::new(text)))
}

/// Returns whether it held a secret.
fn redact(session: &mut Session, source: Option<&Path>, input: impl Read, out: &mut dyn Write) -> Result<bool> {
    let (source, mut has_secrets) = (source.map(Path::to_string_lossy), false);
    let mut found = |findings: Vec<_>, _: &[u8]| has_secrets |= !findings.is_empty();
    text::redact(session, source.as_deref(), Destination::Display, input, out, &mut found)?;
    replay::ensure_room(session)?;
    Ok(has_secrets)
}
