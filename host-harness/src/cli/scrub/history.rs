//! Cleans the entries of a session in their order, so that it can still be resumed.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::{Context, Result};
use context_gateway::session_log::{Line, SessionFile};
use context_gateway::types::Destination;
use context_gateway::{Session, replay};
use context_gateway_json_edit::Fields;
use rusqlite::Connection;

use super::reminder::{Position, Reminder};
use crate::stored::DESTINATION;
use crate::stored::cells::{self, Change};

/// The table of OpenCode's store whose rows are the entries that the model is given.
const PARTS: &str = "part";

pub struct History {
    reminder: Reminder,
    /// An earlier entry that the model sees has changed, so reasoning signatures from here on are invalid.
    is_after_change: bool,
}

impl History {
    pub fn of(file: &SessionFile, reminds: bool, has_forks: bool) -> Result<Self> {
        let reminder =
            if reminds { Reminder::place(file, Position::LastPrompt, has_forks)? } else { Reminder::default() };
        Ok(Self { reminder, is_after_change: false })
    }

    /// Writes the whole of `file`, clean.
    pub fn write(mut self, session: &mut Session, file: &SessionFile, out: &mut dyn Write) -> Result<()> {
        for line in file.lines()? {
            let line = line?;
            let (before, entry, after) = line.split();
            let clean = self.entry(session, &line, entry).with_context(|| format!("line {}", line.at.number()))?;
            [before, &clean, after].iter().try_for_each(|bytes| out.write_all(bytes))?;
        }
        Ok(())
    }

    /// The clean form of `line`, which is stored as `entry`.
    fn entry(&mut self, session: &mut Session, line: &Line, entry: &[u8]) -> Result<Vec<u8>> {
        if !self.is_after_change {
            let redacted = replay::redact_entry(session, entry, DESTINATION)?;
            let is_reminded = self.reminder.is_for(line);
            self.is_after_change = is_reminded || redacted.findings.iter().any(|found| found.reaches_provider);
            if !self.is_after_change {
                return Ok(redacted.bytes);
            }
        }
        self.reminder.add_to(line, replay::redact_entry(session, entry, Destination::RewrittenLog)?.bytes)
    }
}

/// Recomputes the changes to OpenCode's `part` rows, a session at a time and in order. `changes` judged each row alone,
/// which cannot place the reminder or drop invalid signatures.
pub fn redo_parts(
    session: &mut Session,
    store: &Connection,
    files: &[&SessionFile],
    reminds: bool,
    changes: &mut Vec<Change>,
) -> Result<()> {
    let mut changed = BTreeSet::new();
    for change in changes.iter().filter(|change| change.table == PARTS) {
        let sql = format!("SELECT session_id FROM {PARTS} WHERE {}", change.row);
        changed.insert(store.query_row(&sql, [], |row| row.get::<_, String>(0))?);
    }
    let mut redone = Vec::new();
    for file in files.iter().filter(|file| changed.contains(file.id())) {
        let mut history = History::of(file, reminds, false)?;
        for line in file.lines()? {
            let line = line?;
            let Some(id) = line.text().and_then(|json| Fields::parse(json)?.text("id")) else { continue };
            let condition = format!("id = {}", cells::literal(&id));
            redone
                .extend(cells::changes_in(store, PARTS, &condition, &mut |cell| history.entry(session, &line, cell))?);
        }
    }
    let rows: BTreeSet<_> = redone.iter().map(|change| &change.row).collect();
    changes.retain(|change| change.table != PARTS || !rows.contains(&change.row));
    changes.extend(redone);
    Ok(())
}
