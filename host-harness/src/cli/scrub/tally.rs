//! Hides the secrets in entries, and counts what it finds.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use context_gateway::session_log::{Lines, SessionFile};
use context_gateway::types::{Destination, Finding};
use context_gateway::{Session, replay};

use crate::sessions;

/// Settings that switch the firewall off do not apply to a scrub.
pub const DESTINATION: Destination = Destination::Audit;

/// What an item holds.
#[derive(Default)]
pub struct Tally {
    /// By id.
    pub findings: BTreeMap<String, Finding>,
    /// It held a placeholder already.
    pub has_placeholder: bool,
    /// Files that hold the whole of a long output.
    pub overflow_paths: Vec<PathBuf>,
    pub is_changed: bool,
}

impl Tally {
    pub fn ids(&self) -> impl Iterator<Item = String> {
        self.findings.keys().cloned()
    }

    /// The clean form of one entry, which need not be JSON.
    pub fn entry(&mut self, session: &mut Session, entry: &[u8]) -> Result<Vec<u8>> {
        self.has_placeholder = self.has_placeholder || sessions::placeholders(entry).next().is_some();
        let redacted = replay::redact_entry(session, entry, DESTINATION)?;
        self.is_changed |= redacted.bytes != entry;
        self.add(redacted.findings);
        Ok(redacted.bytes)
    }

    pub fn lines(
        &mut self,
        session: &mut Session,
        lines: Lines,
        file: Option<&SessionFile>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let overflow_key = memchr::memmem::Finder::new("\"fullOutputPath\"");
        for line in lines {
            let line = line?;
            let (before, entry, after) = line.split();
            if overflow_key.find(entry).is_some() {
                let path = file.zip(line.text()).and_then(|(file, json)| file.reader().read(json)?.overflow_path);
                self.overflow_paths.extend(path.map(PathBuf::from));
            }
            let clean = self.entry(session, entry).with_context(|| format!("line {}", line.at.number()))?;
            [before, &clean, after].iter().try_for_each(|bytes| out.write_all(bytes))?;
        }
        Ok(())
    }

    pub fn add(&mut self, findings: Vec<Finding>) {
        for finding in findings {
            let reaches_provider = finding.reaches_provider;
            let id = sessions::id(&finding.placeholder).to_owned();
            self.findings.entry(id).or_insert(finding).reaches_provider |= reaches_provider;
        }
    }
}
