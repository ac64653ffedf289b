//! Hides the secrets in entries, and notes what it finds.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use context_gateway::session_log::{Lines, SessionFile};
use context_gateway::types::{Destination, Finding};
use context_gateway::{Session, replay};
use memchr::memmem;

use crate::sessions;

/// Settings that switch the firewall off do not apply to what is stored.
pub const DESTINATION: Destination = Destination::Audit;
const EXCERPT_BYTES_BEFORE: usize = 40;
const EXCERPT_BYTES_AFTER: usize = 20;

/// What an item holds.
#[derive(Default)]
pub struct Tally {
    /// By id.
    pub found: BTreeMap<String, Found>,
    /// It held a placeholder already.
    pub has_placeholder: bool,
    /// Files that hold the whole of a long output.
    pub overflow_paths: Vec<PathBuf>,
    pub is_changed: bool,
    /// The line that is being read, or 0 in a database.
    pub line: u64,
}

/// One secret, where it was first met.
pub struct Found {
    pub finding: Finding,
    pub line: u64,
    /// Its placeholder, with a few words of the clean text around it.
    pub excerpt: String,
}

impl Tally {
    pub fn ids(&self) -> impl Iterator<Item = String> {
        self.found.keys().cloned()
    }

    pub fn placeholders(&self) -> Vec<String> {
        self.found.values().map(|found| found.finding.placeholder.clone()).collect()
    }

    /// The clean form of one entry, which need not be JSON.
    pub fn entry(&mut self, session: &mut Session, entry: &[u8]) -> Result<Vec<u8>> {
        self.has_placeholder = self.has_placeholder || sessions::placeholders(entry).next().is_some();
        let redacted = replay::redact_entry(session, entry, DESTINATION)?;
        self.is_changed |= redacted.bytes != entry;
        self.add(redacted.findings, &redacted.bytes);
        Ok(redacted.bytes)
    }

    pub fn lines(
        &mut self,
        session: &mut Session,
        lines: Lines,
        file: Option<&SessionFile>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let overflow_key = memmem::Finder::new("\"fullOutputPath\"");
        for line in lines {
            let line = line?;
            let (before, entry, after) = line.split();
            if overflow_key.find(entry).is_some() {
                let path = file.zip(line.text()).and_then(|(file, json)| file.reader().read(json)?.overflow_path);
                self.overflow_paths.extend(path.map(PathBuf::from));
            }
            self.line = line.at.number();
            let clean = self.entry(session, entry).with_context(|| format!("line {}", line.at.number()))?;
            [before, &clean, after].iter().try_for_each(|bytes| out.write_all(bytes))?;
        }
        Ok(())
    }

    /// Notes the findings of the text `clean`, which begins on the current line.
    pub fn add(&mut self, findings: Vec<Finding>, clean: &[u8]) {
        // Findings come in order of first occurrence, so one pass over the text locates them all.
        let (mut searched, mut line) = (0, self.line);
        for finding in findings {
            let id = sessions::id(&finding.placeholder);
            if let Some(found) = self.found.get_mut(id) {
                found.finding.reaches_provider |= finding.reaches_provider;
                continue;
            }
            let start = memmem::find(&clean[searched..], finding.placeholder.as_bytes()).map(|at| searched + at);
            let excerpt = start.map(|start| excerpt(clean, start, start + finding.placeholder.len()));
            let skipped = &clean[searched..start.unwrap_or(searched)];
            line += if line == 0 { 0 } else { memchr::memchr_iter(b'\n', skipped).count() as u64 };
            searched += skipped.len();
            let excerpt = excerpt.unwrap_or_else(|| finding.placeholder.clone());
            self.found.insert(id.to_owned(), Found { finding, line, excerpt });
        }
    }
}

/// The text around a placeholder, up to the ends of its line. An escaped `\n` in a JSON string ends a line too.
fn excerpt(clean: &[u8], start: usize, end: usize) -> String {
    let unescaped = |bytes| String::from_utf8_lossy(bytes).replace("\\\\n", "\n").replace("\\n", "\n");
    let before = unescaped(&clean[start.saturating_sub(EXCERPT_BYTES_BEFORE)..start]);
    let after = unescaped(&clean[end..clean.len().min(end + EXCERPT_BYTES_AFTER)]);
    let before = before.rsplit('\n').next().unwrap_or_default();
    let after = after.split('\n').next().unwrap_or_default();
    let before = before.rsplit_once("\":\"").map_or(before, |(_, value)| if value.is_empty() { before } else { value });
    let after = after.split(['"', '\\']).next().unwrap_or_default();
    format!("{before}{}{after}", String::from_utf8_lossy(&clean[start..end])).trim().to_owned()
}
