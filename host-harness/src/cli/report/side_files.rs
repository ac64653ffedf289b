//! The secrets in what agents keep beside their sessions: prompt history, long outputs, logs and databases.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use anyhow::Result;
use context_gateway::session_log::{EntryKind, SessionFile, Unreadable};
use context_gateway::{Session, replay};

use super::captions;
use super::model::Report;
use super::secrets::{About, FileName, Place, Secret};
use crate::gateway::Gateway;
use crate::stored::{Item, Placeholders, Plan, Reason, Target};
use crate::{sessions, terminal};

/// Adds them to `report`, which has those of the sessions.
pub fn add(gateway: &Gateway, plan: &Plan, history: &Placeholders, report: &mut Report) -> Result<()> {
    let measured: HashSet<_> = plan.sessions.iter().map(SessionFile::path).collect();
    let is_wanted = |Target { item, skip_reason }: &&Target| match item {
        _ if *skip_reason == Some(Reason::NotNamed) => false,
        Item::Database { .. } => !plan.names_part_of_store,
        _ => !measured.contains(item.path()),
    };
    let items: Vec<_> = plan.targets.iter().filter(is_wanted).map(|target| &target.item).collect();
    if items.is_empty() {
        return Ok(());
    }
    // One session reads them all in order, so that the result does not depend on chance.
    let mut session = gateway.session()?;
    history.recall_all(&mut session)?;
    plan.enter_all(&mut session)?;
    let progress = terminal::progress(items.len(), "Reading side files");
    for item in items {
        report.side_files += 1;
        if let Err(error) = read(&mut session, item, report) {
            report.unreadable.push(Unreadable::new(item.path().display(), &error));
        }
        progress.inc(1);
        if session.status()?.is_full {
            captions::redact(&mut session, report);
            session = gateway.session()?;
        }
    }
    captions::redact(&mut session, report);
    Ok(())
}

fn read(session: &mut Session, item: &Item, report: &mut Report) -> Result<()> {
    let tally = item.clean(session, &mut io::sink())?;
    let file = FileName(item.path().display().to_string().into());
    for described in session.describe_secrets(&tally.placeholders())? {
        let id = sessions::id(&described.placeholder);
        // A session says more of it, and may know it for an example.
        let Some(found) = tally.found.get(id).filter(|_| !report.secrets.0.contains_key(id)) else { continue };
        let (file, line) = (file.clone(), found.line);
        report.secrets.add(Secret {
            kind: found.finding.kind.clone(),
            placeholder: found.finding.placeholder.clone(),
            about: About::new(described, None),
            occurrences: 1,
            sessions: 0,
            reaches_provider: false,
            sent_at: None,
            first_seen: Arc::new(Place {
                timestamp: None,
                file,
                line,
                role: EntryKind::Other,
                tool: None,
                call_id: None,
            }),
            is_copy: true,
            witness: None,
        });
    }
    replay::ensure_room(session)
}
