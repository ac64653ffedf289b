//! A stored file or database, and how to redact each kind.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use context_gateway::session_log::{Lines, SessionFile, open_read_only, open_regular};
use context_gateway::{Session, replay};

use super::cells;
use super::tally::{DESTINATION, Found, Tally};
use crate::text;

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

    /// The ids of the secrets in text that went to a provider, which only a session can tell.
    pub fn sent_ids(&self, tally: &Tally) -> Vec<String> {
        let is_sent = |found: &Found| found.finding.reaches_provider && self.session().is_some();
        tally.found.iter().filter(|(_, found)| is_sent(found)).map(|(id, _)| id.clone()).collect()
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
                tally.line = 1;
                text::redact(session, None, DESTINATION, open_regular(path)?, out, &mut |findings, clean| {
                    tally.add(findings, clean);
                    tally.line += memchr::memchr_iter(b'\n', clean).count() as u64;
                })?;
                tally.is_changed = !tally.found.is_empty();
            }
            Self::Database { path, tables } => {
                drop(cells::changes(&open_read_only(path)?, *tables, &mut |cell| tally.entry(session, cell))?)
            }
        }
        Ok(tally)
    }
}
