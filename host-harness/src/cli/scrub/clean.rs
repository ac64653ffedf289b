//! Reads one item with its secrets hidden.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use context_gateway::session_log::{Lines, SessionFile, open_regular};
use context_gateway::types::{Destination, Finding};
use context_gateway::{Session, replay};

use super::database;
use crate::{sessions, text};

/// Settings that switch the firewall off do not apply to a scrub.
pub const DESTINATION: Destination = Destination::Audit;

#[derive(Clone, Debug)]
pub enum Item {
    Session(SessionFile),
    /// One JSON value on each line.
    Records {
        path: PathBuf,
        max_line_bytes: u32,
    },
    /// One JSON value.
    Json(PathBuf),
    Text(PathBuf),
    /// With the tables to clean, or else all.
    Database {
        path: PathBuf,
        tables: Option<&'static [&'static str]>,
    },
}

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

impl Item {
    pub fn side_file(path: PathBuf, max_line_bytes: u32) -> Self {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("jsonl" | "record") => Self::Records { path, max_line_bytes },
            Some("json") if path.metadata().is_ok_and(|file| file.len() <= max_line_bytes.into()) => Self::Json(path),
            _ => Self::Text(path),
        }
    }

    pub fn session(&self) -> Option<&SessionFile> {
        if let Self::Session(file) = self { Some(file) } else { None }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Session(file) => file.path(),
            Self::Records { path, .. } | Self::Json(path) | Self::Text(path) | Self::Database { path, .. } => path,
        }
    }

    /// Writes the clean form of a file to `out`. Of a database, it only tells what the rows hold.
    pub fn clean(&self, session: &mut Session, out: &mut dyn Write) -> Result<Tally> {
        let mut tally = Tally::default();
        match self {
            Self::Session(file) => {
                replay::enter(session, file)?;
                tally.lines(session, file.lines()?, Some(file), out)?;
            }
            Self::Records { path, max_line_bytes } => {
                tally.lines(session, Lines::new(open_regular(path)?, *max_line_bytes)?, None, out)?;
            }
            Self::Json(path) => {
                let mut json = Vec::new();
                open_regular(path)?.read_to_end(&mut json)?;
                out.write_all(&tally.entry(session, &json)?)?;
            }
            Self::Text(path) => {
                text::redact(session, None, DESTINATION, open_regular(path)?, out, &mut |findings| {
                    tally.add(findings)
                })?;
                tally.is_changed = !tally.findings.is_empty();
            }
            Self::Database { path, tables } => database::read(session, path, *tables, &mut tally)?,
        }
        Ok(tally)
    }
}

impl Tally {
    pub fn ids(&self) -> impl Iterator<Item = String> {
        self.findings.keys().cloned()
    }

    /// Of the secrets in text that went to a provider, which only a session can tell.
    pub fn sent_ids(&self, item: &Item) -> Vec<String> {
        let sent = self.findings.iter().filter(|(_, found)| found.reaches_provider && item.session().is_some());
        sent.map(|(id, _)| id.clone()).collect()
    }

    /// The clean form of one entry, which need not be JSON.
    pub fn entry(&mut self, session: &mut Session, entry: &[u8]) -> Result<Vec<u8>> {
        self.has_placeholder = self.has_placeholder || sessions::placeholders(entry).next().is_some();
        let redacted = replay::redact_entry(session, entry, DESTINATION)?;
        self.is_changed |= redacted.bytes != entry;
        self.add(redacted.findings);
        Ok(redacted.bytes)
    }

    fn lines(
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

    fn add(&mut self, findings: Vec<Finding>) {
        for finding in findings {
            let reaches_provider = finding.reaches_provider;
            let id = sessions::id(&finding.placeholder).to_owned();
            self.findings.entry(id).or_insert(finding).reaches_provider |= reaches_provider;
        }
    }
}
