//! The columns of a query's result that hold credentials, for clients that print no header.

use std::ops::Range;

use context_gateway_scanner::{credential_kind, is_likely_secret};
use context_gateway_shell::Invocation;
use context_gateway_shell::programs::interpreters::Language;

use crate::words::{is_name_character, last_name, span_in};

/// What clients put between cells.
const SEPARATORS: [char; 3] = ['|', '\t', ','];

/// Each column of a `SELECT`, with its name if that is a credential's.
#[derive(Clone, Debug)]
pub(super) struct Columns(Vec<Option<String>>);

impl Columns {
    /// Those of the last query that a client is given, if one of them is a credential.
    pub fn of(invocation: &Invocation) -> Option<Self> {
        let (_, sql) =
            invocation.language().filter(|&language| language == Language::Sql).and(invocation.code().pop())?;
        let folded = sql.to_ascii_lowercase().replace(['\n', '\t'], " ");
        let start = folded.rfind("select ")? + "select ".len();
        let list = &sql[start..start + folded[start..].find(" from ")?];
        let mut depth = 0;
        let items = list.split(|next| {
            depth += i32::from(next == '(') - i32::from(next == ')');
            next == ',' && depth == 0
        });
        let names: Vec<_> = items.map(credential_column).collect();
        names.iter().any(Option::is_some).then_some(Self(names))
    }

    /// The secret cells of each line that is a row, with their columns' names.
    pub fn values<'a>(&'a self, output: &'a str) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        let cells = output.lines().flat_map(|line| self.cells(line).into_iter().zip(&self.0));
        cells.filter_map(|(cell, name)| {
            let (name, value) = (name.as_deref()?, cell.trim());
            let is_secret = !value.contains(' ') && is_likely_secret(value.as_bytes());
            is_secret.then(|| (name, span_in(output.as_bytes(), value)))
        })
    }

    fn cells<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let separator = SEPARATORS.into_iter().find(|&separator| line.matches(separator).count() + 1 == self.0.len());
        separator.map_or_else(Vec::new, |separator| line.split(separator).collect())
    }
}

/// The name of the column that `item` is, under any alias. A function of it, such as its length, is no secret.
fn credential_column(item: &str) -> Option<String> {
    let column = item.split_whitespace().find(|word| !word.eq_ignore_ascii_case("distinct"))?;
    let name = last_name(column.trim_end_matches(['"', '`']));
    let is_plain = column.chars().all(|next| is_name_character(next) || ".\"`".contains(next));
    (is_plain && credential_kind(name.as_bytes()).is_some()).then(|| name.to_owned())
}
