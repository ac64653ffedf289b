//! What a set of sessions holds: credentials to rotate, and what fills the context.

mod captions;
mod chart;
mod growth;
mod measure;
mod model;
mod page;
mod secrets;
mod sightings;
mod summary;
mod telemetry;
mod wording;

use std::sync::Mutex;

use anyhow::Result;
use context_gateway::session_log::{Search, SessionFile, Unreadable};
use rayon::prelude::*;

use self::model::Report;
use crate::gateway::Gateway;
use crate::sessions::{self, ScrubbedIds};
use crate::{Exit, arguments, output, terminal};

pub fn run(gateway: &Gateway, arguments: &arguments::Report) -> Result<Exit> {
    let Search { sessions: files, unreadable, .. } = sessions::search(gateway, &arguments.paths)?;
    if let Some(page) = &arguments.html {
        files.iter().try_for_each(|file| output::ensure_distinct(page, file.path()))?;
    }

    let mut report = measure_all(gateway, &files, Report { unreadable, ..Report::default() })?;
    captions::finish(gateway, &mut report)?;
    report.finish(&ScrubbedIds::read(gateway));

    report.unreadable.iter().for_each(terminal::unreadable);
    if let Some(page) = &arguments.html {
        output::write_file(page, |out| page::write(&report, out))?;
    }
    if arguments.json {
        terminal::print_json(&report)?;
    } else if report.sessions > 0 {
        terminal::print(&summary::render(&report))?;
    }
    Ok(match report {
        _ if !report.unreadable.is_empty() => Exit::Error,
        _ if arguments.fail_on_secret && report.to_rotate > 0 => Exit::SecretsFound,
        _ => Exit::Done,
    })
}

/// Each session is merged as soon as it is measured, so memory does not grow with what the sessions hold.
fn measure_all(gateway: &Gateway, files: &[SessionFile], start: Report) -> Result<Report> {
    let history = sessions::placeholders_in(files);
    let progress = terminal::progress(files.len(), "Reading sessions");
    let total = Mutex::new(start);
    files.iter().par_bridge().for_each(|file| {
        let measured = gateway.with_session(|session| measure::measure(session, file, &history));
        let report = measured.unwrap_or_else(|error| Report {
            unreadable: vec![Unreadable::new(file.name(), &error)],
            ..Report::default()
        });
        total.lock().expect("merging does not panic").merge(report);
        progress.inc(1);
    });
    Ok(total.into_inner()?)
}
