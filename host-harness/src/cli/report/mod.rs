//! What a set of sessions holds: leaked credentials, and what fills the context.

mod chart;
mod growth;
mod measure;
mod model;
mod page;
mod summary;
mod telemetry;

use std::collections::HashSet;
use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use walkdir::WalkDir;

use self::model::{Report, Unreadable};
use crate::gateway::Gateway;
use crate::{Exit, arguments, output, terminal};

pub fn run(gateway: &Gateway, arguments: &arguments::Report) -> Result<Exit> {
    let roots = if arguments.paths.is_empty() { vec![pi_sessions()?] } else { arguments.paths.clone() };
    let (files, unreadable) = find_sessions(&roots);
    ensure!(!files.is_empty() || !unreadable.is_empty(), "no *.jsonl file in {}", roots[0].display());
    if let Some(page) = &arguments.html {
        files.iter().try_for_each(|file| output::ensure_distinct(page, file))?;
    }

    let report = measure_all(gateway, &files, Report { unreadable, ..Report::default() })?;
    for Unreadable { file, cause } in &report.unreadable {
        terminal::error(&anyhow::anyhow!("{file}: {cause}"));
    }
    if let Some(page) = &arguments.html {
        output::write_file(page, |out| page::write(&report, out))?;
    }
    let printed = if arguments.json {
        io::stdout().write_all(format!("{:#}\n", serde_json::to_value(&report)?).as_bytes())
    } else if report.sessions > 0 {
        anstream::stdout().write_all(summary::render(&report).as_bytes())
    } else {
        Ok(())
    };
    // With `| head`, the exit status must still tell what was found.
    printed.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;

    Ok(match report {
        _ if !report.unreadable.is_empty() => Exit::Error,
        _ if arguments.fail_on_secret && !report.secrets.is_empty() => Exit::SecretsFound,
        _ => Exit::Done,
    })
}

/// Each session is merged as soon as it is measured, so memory does not grow with the folder.
fn measure_all(gateway: &Gateway, files: &[PathBuf], start: Report) -> Result<Report> {
    let progress = ProgressBar::new(files.len() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} sessions")?);
    let total = Mutex::new(start);
    files.iter().par_bridge().for_each(|file| {
        let report = measure::measure(gateway, file).unwrap_or_else(|error| {
            let unreadable = vec![Unreadable { file: file.display().to_string(), cause: format!("{error:#}") }];
            Report { unreadable, ..Report::default() }
        });
        total.lock().expect("merging does not panic").merge(report);
        progress.inc(1);
    });
    progress.finish_and_clear();
    Ok(total.into_inner()?.sorted())
}

fn pi_sessions() -> Result<PathBuf> {
    let home = || env::home_dir().context("cannot find the home folder: set HOME");
    let configured = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = configured("PI_CODING_AGENT_SESSION_DIR")
        .unwrap_or_else(|| configured("PI_CODING_AGENT_DIR").unwrap_or_else(|| "~/.pi/agent".into()).join("sessions"));
    let folder = match folder.strip_prefix("~") {
        Ok(below_home) => home()?.join(below_home),
        Err(_) => folder,
    };
    ensure!(folder.is_dir(), "Pi has no sessions in {}; name a session file or a folder", folder.display());
    Ok(folder)
}

/// A file that is named is taken whatever it is called. One that is reached twice counts once.
fn find_sessions(roots: &[PathBuf]) -> (Vec<PathBuf>, Vec<Unreadable>) {
    let (mut files, mut unreadable, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for entry in roots.iter().flat_map(|root| WalkDir::new(root).follow_links(true).sort_by_file_name()) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => {
                let is_wanted = entry.depth() == 0 || entry.path().extension().is_some_and(|found| found == "jsonl");
                if is_wanted && seen.insert(entry.path().canonicalize().unwrap_or_else(|_| entry.path().to_owned())) {
                    files.push(entry.into_path());
                }
            }
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => unreadable.push(Unreadable {
                file: error.path().map(|path| path.display().to_string()).unwrap_or_default(),
                cause: error.io_error().map(ToString::to_string).unwrap_or_default(),
            }),
        }
    }
    (files, unreadable)
}
