//! What the user reads in an agent: the footer, notices, and the `/context-gateway` command.
#![allow(missing_docs)] // The types mirror `wit/dialogue.wit`, which documents them.

mod command;
mod notices;
mod reports;
mod secrets;

pub(crate) use self::notices::describe_problem;
pub(crate) use self::secrets::short_source;
pub use crate::outbox::Notice;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
    pub is_secret: bool,
}

#[derive(Debug)]
pub struct Completion {
    pub value: String,
    pub label: String,
    pub description: String,
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

pub(crate) fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

/// Rows in columns. Those from `first_figure` on are aligned to the right.
pub(crate) fn table(rows: &[Vec<String>], first_figure: usize) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cell = |(column, (cell, &width)): (usize, (&String, &usize))| {
            if column < first_figure { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        };
        row.iter().zip(&widths).enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
