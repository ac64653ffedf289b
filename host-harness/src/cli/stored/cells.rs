//! Finds and replaces the cells of an SQLite database that hold secrets.

use anyhow::{Context, Result};
use rusqlite::Connection;
use rusqlite::types::ValueRef;
use serde::{Deserialize, Serialize};

/// The tables to clean, or else all.
pub type Tables = Option<&'static [&'static str]>;

/// One cell, before and after. It is stored in scrub's undo copy.
#[derive(Deserialize, Serialize)]
pub struct Change {
    pub table: String,
    pub column: String,
    /// The SQL condition that selects its row, by primary key if there is one, since `VACUUM` can change a `rowid`.
    pub row: String,
    pub is_blob: bool,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// The cells that `clean` changes.
pub fn changes(database: &Connection, tables: Tables, clean: &mut Clean) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for table in table_names(database, tables)? {
        changes.extend(changes_in(database, &table, "true", clean)?);
    }
    Ok(changes)
}

/// Gives the new form of a cell's text.
pub type Clean<'a> = dyn FnMut(&[u8]) -> Result<Vec<u8>> + 'a;

pub fn table_names(database: &Connection, tables: Tables) -> Result<Vec<String>> {
    let mut list = database.prepare(
        r"SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'
        AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND name NOT LIKE '%migration%' ORDER BY name",
    )?;
    let mut names: Vec<String> = list.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    names.retain(|name| tables.is_none_or(|tables| tables.contains(&name.as_str())));
    Ok(names)
}

/// The cells that `clean` changes in the rows of `table` that meet an SQL `condition`.
pub fn changes_in(database: &Connection, table: &str, condition: &str, clean: &mut Clean) -> Result<Vec<Change>> {
    let keys = key_columns(database, table)?;
    let equation = |key: &String| format!("{} || quote({})", literal(&format!("{} IS ", quoted(key))), quoted(key));
    let row_condition = keys.iter().map(equation).collect::<Vec<_>>().join(" || ' AND ' || ");
    let mut query = database.prepare(&format!("SELECT {row_condition}, * FROM {} WHERE {condition}", quoted(table)))?;
    let columns = query.column_names().map(str::to_owned).enumerate().skip(1);
    let columns: Vec<_> = columns.filter(|(_, name)| !is_reference(name) && !keys.contains(name)).collect();
    let (mut rows, mut changes) = (query.query([])?, Vec::new());
    while let Some(row) = rows.next()? {
        for (index, column) in &columns {
            let (old, is_blob) = match row.get_ref(*index)? {
                ValueRef::Text(text) => (text, false),
                ValueRef::Blob(bytes) if is_text(bytes) => (bytes, true),
                _ => continue,
            };
            let new = clean(old).with_context(|| format!("table {table}"))?;
            if new != old {
                let (table, column) = (table.to_owned(), column.clone());
                changes.push(Change { table, column, row: row.get(0)?, is_blob, old: old.to_vec(), new });
            }
        }
    }
    Ok(changes)
}

impl Change {
    /// False if the cell has been written since it was read, and is therefore left.
    pub fn apply(&self, database: &Connection) -> Result<bool> {
        self.replace(database, &self.old, &self.new)
    }

    /// Puts the old text back, unless the cell has been written since.
    pub fn revert(&self, database: &Connection) -> Result<bool> {
        self.replace(database, &self.new, &self.old)
    }

    fn replace(&self, database: &Connection, expected: &[u8], text: &[u8]) -> Result<bool> {
        let (table, column, row) = (quoted(&self.table), quoted(&self.column), &self.row);
        let sql = format!("UPDATE {table} SET {column} = ?1 WHERE {row} AND CAST({column} AS BLOB) = ?2");
        let value = if self.is_blob { ValueRef::Blob(text) } else { ValueRef::Text(text) };
        Ok(database.execute(&sql, (value, expected))? > 0)
    }
}

fn key_columns(database: &Connection, table: &str) -> Result<Vec<String>> {
    let mut query = database.prepare("SELECT name FROM pragma_table_info(?1) WHERE pk > 0 ORDER BY pk")?;
    let keys: Vec<String> = query.query_map([table], |row| row.get(0))?.collect::<Result<_, _>>()?;
    Ok(if keys.is_empty() { vec!["rowid".to_owned()] } else { keys })
}

/// A column by which the agent finds other rows or files.
fn is_reference(column: &str) -> bool {
    matches!(column.rsplit('_').next(), Some("id" | "uuid" | "path" | "cwd" | "directory" | "key" | "token"))
}

/// Binary formats store the lengths of their strings, so a placeholder would corrupt them.
fn is_text(bytes: &[u8]) -> bool {
    let is_binary = |character: char| character.is_ascii_control() && !"\t\r\n\x1b".contains(character);
    simdutf8::basic::from_utf8(bytes).is_ok_and(|text| !text.contains(is_binary))
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// `text` as an SQL string.
pub fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
