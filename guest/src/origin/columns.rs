//! The columns of a query's result that hold credentials, where no header says so.

use std::ops::Range;

use context_gateway_scanner::{credential_kind, is_likely_secret, is_strong};
use context_gateway_shell::Invocation;
use context_gateway_shell::programs::interpreters::Language;

use crate::words::{is_name_character, is_uuid, last_name, span_in};

/// What clients put between cells.
const SEPARATORS: [char; 3] = ['|', '\t', ','];

/// In a table of credentials, a shorter cell is a name or an id.
const MIN_TOKEN_BYTES: usize = 24;

#[derive(Clone, Debug)]
pub(super) enum Columns {
    /// Each column of a `SELECT`, with its name if that is a credential's.
    Named(Vec<Option<String>>),
    /// Those of the table with this name, which is a credential's. They may be called just `key` or `value`.
    OfTable(String),
}

impl Columns {
    /// Those of the last query that a client is given, if it may select a credential.
    pub fn of(invocation: &Invocation) -> Option<Self> {
        invocation.language().filter(|&language| language == Language::Sql)?;
        let (_, sql) = invocation.code().pop()?;
        let folded = sql.to_ascii_lowercase().replace(['\n', '\t'], " ");
        let start = folded.rfind("select ")? + "select ".len();
        let list = &sql[start..start + folded[start..].find(" from ")?];
        let mut depth = 0;
        let items = list.split(|next| {
            depth += i32::from(next == '(') - i32::from(next == ')');
            next == ',' && depth == 0
        });
        let names: Vec<_> = items.map(credential_column).collect();
        if names.iter().any(Option::is_some) {
            return Some(Self::Named(names));
        }
        let table = folded[start + list.len() + " from ".len()..].split([' ', ';']).find(|word| !word.is_empty())?;
        let table = last_name(table.trim_end_matches(['"', '`']));
        credential_kind(table.trim_end_matches('s').as_bytes()).map(|_| Self::OfTable(table.to_owned()))
    }

    /// The secret cells of each line that is a row, with their columns' names.
    pub fn values<'a>(&'a self, output: &'a str) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        let cells = output.lines().flat_map(|line| self.named_cells(line));
        cells.filter_map(|(cell, name)| {
            let value = cell.trim();
            let is_secret = !value.contains(' ') && is_likely_secret(value.as_bytes());
            is_secret.then(|| (name, span_in(output.as_bytes(), value)))
        })
    }

    fn named_cells<'a>(&'a self, line: &'a str) -> Vec<(&'a str, &'a str)> {
        match self {
            Self::Named(names) => {
                let separator = SEPARATORS.into_iter().find(|&it| line.matches(it).count() + 1 == names.len());
                let cells = separator.into_iter().flat_map(|separator| line.split(separator)).zip(names);
                cells.filter_map(|(cell, name)| Some((cell, name.as_deref()?))).collect()
            }
            Self::OfTable(table) => {
                let is_token = |cell: &&str| {
                    cell.len() >= MIN_TOKEN_BYTES
                        && !cell.contains([':', '@'])
                        && !is_uuid(cell)
                        && is_strong(cell.as_bytes())
                };
                line.split(SEPARATORS).map(str::trim).filter(is_token).map(|cell| (cell, table.as_str())).collect()
            }
        }
    }
}

/// The name of the column that `item` is, under any alias. A function of it, such as its length, is no secret.
fn credential_column(item: &str) -> Option<String> {
    let column = item.split_whitespace().find(|word| !word.eq_ignore_ascii_case("distinct"))?;
    let name = last_name(column.trim_end_matches(['"', '`']));
    let is_plain = column.chars().all(|next| is_name_character(next) || ".\"`".contains(next));
    (is_plain && credential_kind(name.as_bytes()).is_some()).then(|| name.to_owned())
}
