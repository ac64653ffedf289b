//! What a set of sessions holds: credentials to rotate, and what fills the context.

mod captions;
mod chart;
mod content;
mod growth;
mod measure;
mod model;
mod page;
mod secrets;
mod side_files;
mod sightings;
mod summary;
mod telemetry;
mod tokens;
mod wording;

use std::sync::Mutex;

use anyhow::Result;
use context_gateway::session_log::{SessionFile, Unreadable};
use rayon::prelude::*;

use self::model::Report;
use crate::gateway::Gateway;
use crate::sessions::ScrubbedIds;
use crate::stored::{Activity, Placeholders, Plan};
use crate::{Exit, arguments, output, terminal};

pub fn run(gateway: &Gateway, arguments: &arguments::Report) -> Result<Exit> {
    let mut plan = Plan::make(gateway, &arguments.paths, |_| Activity::default())?;
    if let Some(page) = &arguments.html {
        plan.targets.iter().try_for_each(|target| output::ensure_distinct(page, target.item.path()))?;
    }

    let history = Placeholders::of(&plan.sessions);
    let start = Report { unreadable: std::mem::take(&mut plan.unreadable), ..Report::default() };
    let mut report = measure_all(gateway, &plan.sessions, &history, start)?;
    plan.add_overflow_files(std::mem::take(&mut report.overflow_paths));
    side_files::add(gateway, &plan, &history, &mut report)?;
    captions::finish(gateway, &mut report)?;
    report.finish(&ScrubbedIds::read(gateway));

    report.unreadable.iter().for_each(terminal::unreadable);
    if let Some(page) = &arguments.html {
        output::write_file(page, |out| page::write(&report, out))?;
    }
    if arguments.json {
        terminal::print_json(&report)?;
    } else if report.sessions + report.side_files > 0 || report.unreadable.is_empty() {
        terminal::print(&summary::render(&report))?;
    }
    Ok(match report {
        _ if !report.unreadable.is_empty() => Exit::Error,
        _ if arguments.fail_on_secret && report.to_rotate > 0 => Exit::SecretsFound,
        _ => Exit::Done,
    })
}

/// Each session is merged as soon as it is measured, so memory does not grow with what the sessions hold.
fn measure_all(gateway: &Gateway, files: &[SessionFile], history: &Placeholders, start: Report) -> Result<Report> {
    let progress = terminal::progress(files.len(), "Reading sessions");
    let total = Mutex::new(start);
    files.iter().par_bridge().for_each(|file| {
        let measured = gateway.with_session(|session| measure::measure(gateway, session, file, history));
        let report = measured.unwrap_or_else(|error| Report {
            unreadable: vec![Unreadable::new(file.name(), &error)],
            ..Report::default()
        });
        total.lock().expect("merging does not panic").merge(report);
        progress.inc(1);
    });
    Ok(total.into_inner()?)
}
