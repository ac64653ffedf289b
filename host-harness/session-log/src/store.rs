//! OpenCode's SQLite store. Only the tables of sessions are read: others hold logins.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags};

use crate::agent::Header;
use crate::{Line, LineRef};

/// Opens a database so that nothing in its folder changes.
pub fn open_read_only(path: &Path) -> Result<Connection> {
    let path = path.canonicalize()?;
    // Where there is no write-ahead log, even a reader would make one.
    let has_log = ["-wal", "-journal"].iter().any(|suffix| Path::new(&format!("{}{suffix}", path.display())).exists());
    let escaped: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
    let uri = format!("file:{escaped}?immutable={}", u8::from(!has_log));
    let database = Connection::open_with_flags(uri, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    database.busy_timeout(Duration::from_secs(5))?;
    Ok(database)
}

/// Every session, the oldest first.
pub(crate) fn sessions(path: &Path) -> Result<Vec<Header>> {
    let database = open_read_only(path)?;
    let mut query = database
        .prepare("SELECT id, directory FROM session ORDER BY time_created, id")
        .context("the database is not OpenCode's, or is damaged")?;
    let rows = query.query_map([], |row| Ok(Header { id: row.get(0)?, directory: row.get(1)?, refusal: None }))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// One session, as pieces that add up to what `opencode export` prints.
pub(crate) fn export(path: &Path, session: &str) -> Result<Vec<Line>> {
    let database = open_read_only(path)?;
    let info: String = database.query_row(
        "SELECT json_object('id', id, 'slug', slug, 'projectID', project_id, 'directory', directory, 'title', title,
            'version', version, 'time', json_object('created', time_created, 'updated', time_updated))
        FROM session WHERE id = ?1",
        [session],
        |row| row.get(0),
    )?;
    let mut messages =
        database.prepare("SELECT id, data FROM message WHERE session_id = ?1 ORDER BY time_created, id")?;
    let mut parts = database.prepare("SELECT id, data FROM part WHERE message_id = ?1 ORDER BY id")?;

    let mut export = Export::default();
    export.push("{\"info\":", &info);
    let mut punctuation = ",\"messages\":[".to_owned();
    for message in messages.query_map([session], id_and_data)? {
        let (message_id, data) = message?;
        export.push(
            &format!("{punctuation}\n{{\"info\":"),
            &with_ids(&data, &[("id", &message_id), ("sessionID", session)]),
        );
        let mut has_parts = false;
        for part in parts.query_map([&message_id], id_and_data)? {
            let (id, data) = part?;
            let entry = with_ids(&data, &[("id", &id), ("sessionID", session), ("messageID", &message_id)]);
            export.push(if has_parts { ",\n" } else { ",\"parts\":[\n" }, &entry);
            has_parts = true;
        }
        punctuation = if has_parts { "]}," } else { ",\"parts\":[]}," }.to_owned();
    }
    Ok(export.finish(&format!("{}]}}\n", punctuation.trim_end_matches(','))))
}

/// Gives `visit` every earlier version of the session's messages and parts. Older stores keep none.
pub(crate) fn events(path: &Path, session: &str, visit: &mut dyn FnMut(Line) -> Result<()>) -> Result<()> {
    let database = open_read_only(path)?;
    if !database.table_exists(None, "event")? {
        return Ok(());
    }
    let mut events = database.prepare("SELECT id, data FROM event WHERE aggregate_id = ?1 ORDER BY seq")?;
    events
        .query_map([session], id_and_data)?
        .try_for_each(|event| visit(Line::new(LineRef::default(), event?.1.into())))
}

fn id_and_data(row: &rusqlite::Row) -> rusqlite::Result<(String, String)> {
    Ok((row.get(0)?, String::from_utf8_lossy(row.get_ref(1)?.as_bytes()?).into_owned()))
}

/// The store keeps ids in columns, and the export in the object.
fn with_ids(object: &str, ids: &[(&str, &str)]) -> String {
    let Some(open) = object.strip_suffix('}').filter(|open| open.len() > 1) else { return object.to_owned() };
    let members = ids.iter().map(|(key, id)| format!(",\"{key}\":{}", context_gateway_json_edit::quote(id)));
    format!("{open}{}}}", members.collect::<String>())
}

#[derive(Default)]
struct Export(Vec<Line>);

impl Export {
    fn push(&mut self, before: &str, entry: &str) {
        let bytes = [before, entry].concat().into_bytes();
        let at = self.0.last().map(|line| line.at).unwrap_or_default().next(bytes.len());
        self.0.push(Line { at, entry: before.len()..bytes.len(), bytes });
    }

    fn finish(mut self, after: &str) -> Vec<Line> {
        if let Some(last) = self.0.last_mut() {
            last.bytes.extend(after.as_bytes());
            last.at.length += after.len() as u64;
        }
        self.0
    }
}
