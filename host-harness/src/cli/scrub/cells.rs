//! Finds and replaces the cells of an SQLite database that hold secrets.

use anyhow::{Context, Result, ensure};
use context_gateway::Session;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, TransactionBehavior};

use super::tally::Tally;

/// The tables to clean, or else all.
pub type Tables = Option<&'static [&'static str]>;

/// One cell, with its clean text.
pub struct Change {
    table: String,
    column: String,
    row: i64,
    /// Of the text that was read, so that a cell which has been written since is not set back.
    length: usize,
    text: String,
}

pub fn changes(session: &mut Session, database: &Connection, tables: Tables, tally: &mut Tally) -> Result<Vec<Change>> {
    let mut list = database.prepare(
        r"SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND NOT wr
        AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND name NOT LIKE '%migration%' ORDER BY name",
    )?;
    let names: Vec<String> = list.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let mut changes = Vec::new();
    for table in names.iter().filter(|name| tables.is_none_or(|tables| tables.contains(&name.as_str()))) {
        let mut query = database.prepare(&format!("SELECT rowid, * FROM {} ORDER BY rowid", quoted(table)))?;
        let columns = query.column_names().map(str::to_owned).enumerate();
        let columns: Vec<_> = columns.filter(|(_, name)| !is_reference(name)).collect();
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            for (index, column) in &columns {
                let ValueRef::Text(stored) = row.get_ref(*index)? else { continue };
                let clean = tally.entry(session, stored).with_context(|| format!("table {table}"))?;
                if clean != stored {
                    let (table, column, text) = (table.clone(), column.clone(), String::from_utf8_lossy(&clean).into());
                    changes.push(Change { table, column, row: row.get(0)?, length: stored.len(), text });
                }
            }
        }
    }
    Ok(changes)
}

/// A column by which the agent finds other rows or files.
fn is_reference(column: &str) -> bool {
    matches!(column.rsplit('_').next(), Some("id" | "uuid" | "path" | "cwd" | "directory" | "key" | "token"))
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub fn apply(database: &mut Connection, changes: &[Change]) -> Result<()> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for Change { table, column, row, length, text } in changes {
        let (table, column) = (quoted(table), quoted(column));
        let sql = format!("UPDATE {table} SET {column} = ?1 WHERE rowid = ?2 AND octet_length({column}) = ?3");
        let updated = transaction.prepare_cached(&sql)?.execute((text, row, *length as i64))?;
        ensure!(updated == 1, "its agent wrote to it meanwhile");
    }
    Ok(transaction.commit()?)
}
