//! Where the secrets of one session stand.
//!
//! Each line is scanned once. Only when a value has been learned, which may stand bare before the place that gave it
//! away, are the lines before that place scanned again.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use context_gateway::Session;
use context_gateway::replay::{self, RedactedEntry};
use context_gateway::session_log::{Agent, EntryKind, Line, SessionFile};
use context_gateway::types::{Destination, Finding};

use super::secrets::{About, FileName, Place, Secret, Secrets};
use crate::sessions;

/// A longer entry is not kept in memory as a witness.
const MAX_WITNESS_BYTES: usize = 1 << 18;

struct Scanned {
    place: Arc<Place>,
    is_copy: bool,
    findings: Vec<Finding>,
}

pub struct Sightings<'a> {
    file: &'a SessionFile,
    lines: Vec<Scanned>,
    /// By placeholder, the entry in which it was first found.
    witnesses: HashMap<String, Option<Arc<[u8]>>>,
    revision: u64,
    /// How many lines were scanned before the last value was learned.
    stale_lines: usize,
}

impl<'a> Sightings<'a> {
    pub fn new(session: &mut Session, file: &'a SessionFile) -> Result<Self> {
        Ok(Self { file, lines: Vec::new(), witnesses: HashMap::new(), revision: session.revision()?, stale_lines: 0 })
    }

    /// Scans the next line, and returns whether it is torn.
    pub fn scan(&mut self, session: &mut Session, line: &Line, place: Arc<Place>, is_copy: bool) -> Result<bool> {
        let redacted = replay::redact_entry(session, line.split().1, Destination::Audit)?;
        let is_torn = redacted.is_torn;
        if !redacted.findings.is_empty() {
            let revision = session.revision()?;
            if std::mem::replace(&mut self.revision, revision) != revision {
                self.stale_lines = self.lines.len();
            }
            let mut entry = None;
            for finding in &redacted.findings {
                let witness = || (line.bytes.len() <= MAX_WITNESS_BYTES).then(|| Arc::from(line.split().1));
                let shared = || entry.get_or_insert_with(witness).clone();
                self.witnesses.entry(finding.placeholder.clone()).or_insert_with(shared);
            }
        }
        self.lines.push(Scanned { place, is_copy, findings: without_copies(self.file.agent(), redacted) });
        Ok(is_torn)
    }

    /// Scans the earlier versions of entries that a store keeps, such as the output of a command as it ran.
    pub fn scan_earlier_versions(&mut self, session: &mut Session, name: &FileName) -> Result<()> {
        let timestamp = self.lines.first().and_then(|first| first.place.timestamp.clone());
        let place = Place { timestamp, file: name.clone(), line: 0, role: EntryKind::Other, tool: None, call_id: None };
        let (place, lines) = (Arc::new(place), self.lines.len());
        self.file.earlier_versions(&mut |line| self.scan(session, &line, Arc::clone(&place), true).map(drop))?;
        self.stale_lines = self.stale_lines.min(lines);
        self.lines[lines..]
            .iter_mut()
            .flat_map(|line| &mut line.findings)
            .for_each(|found| found.reaches_provider = false);
        Ok(())
    }

    pub fn finish(mut self, session: &mut Session, project: Option<&str>) -> Result<Secrets> {
        if self.stale_lines > 0 {
            for (scanned, line) in self.lines[..self.stale_lines].iter_mut().zip(self.file.lines()?) {
                let redacted = replay::redact_entry(session, line?.split().1, Destination::Audit);
                let redacted = redacted.with_context(|| format!("line {}", scanned.place.line))?;
                scanned.findings = without_copies(self.file.agent(), redacted);
            }
        }

        let mut secrets = Secrets::default();
        for Scanned { place, is_copy, findings } in self.lines {
            for Finding { kind, placeholder, occurrences, reaches_provider, .. } in findings {
                secrets.add(Secret {
                    witness: self.witnesses.remove(&placeholder).flatten(),
                    about: About { title: kind.clone(), ..About::default() },
                    kind,
                    placeholder,
                    occurrences: if is_copy { 0 } else { occurrences.into() },
                    sessions: 1,
                    reaches_provider,
                    sent_at: place.timestamp.clone().filter(|_| reaches_provider),
                    first_seen: Arc::clone(&place),
                    is_copy,
                });
            }
        }
        secrets.0.values_mut().for_each(|secret| secret.occurrences = secret.occurrences.max(1));

        let placeholders: Vec<_> = secrets.0.values().map(|secret| secret.placeholder.clone()).collect();
        for described in session.describe_secrets(&placeholders)? {
            if let Some(secret) = secrets.0.get_mut(sessions::id(&described.placeholder)) {
                secret.about = About::new(described, project);
            }
        }
        Ok(secrets)
    }
}

/// The findings, counted only outside the parts in which an entry repeats itself.
fn without_copies(agent: Agent, RedactedEntry { bytes, mut findings, .. }: RedactedEntry) -> Vec<Finding> {
    if findings.iter().any(|finding| finding.occurrences > 1)
        && let Ok(json) = str::from_utf8(&bytes)
    {
        let mut counts: HashMap<String, u32> = HashMap::new();
        let is_read = context_gateway::session_log::original_strings(agent, json, &mut |text| {
            sessions::placeholders(text.as_bytes()).for_each(|found| *counts.entry(found.to_owned()).or_default() += 1);
        });
        for finding in findings.iter_mut().filter(|_| is_read) {
            finding.occurrences = counts.get(&finding.placeholder).map_or(1, |&count| count.min(finding.occurrences));
        }
    }
    findings
}
