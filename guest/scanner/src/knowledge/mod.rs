//! What the scanner knows, as rows in the text files beside this one. Each file is read when it is first needed.
//!
//! A row is an `[id]` and lines of `field: value`. An indented line continues a value. Every row has a text that it
//! `hides` something in and one that it `keeps`, and a test runs both. There, `«…»` marks what is hidden, `\n` is a line
//! break, and `{word}`, `{made-up}`, `{password}`, `{token}` and `{hex}` stand for values of those sorts.

pub(crate) mod commands;
pub(crate) mod cues;
pub(crate) mod files;
pub(crate) mod formats;
mod layout;
pub(crate) mod lexicon;
pub(crate) mod name;

/// One row of a file.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub id: &'static str,
    fields: &'static str,
}

/// The rows of `file`, which starts with a comment.
pub(crate) fn rows(file: &'static str) -> impl Iterator<Item = Row> {
    let mut starts = memchr::memmem::find_iter(file.as_bytes(), "\n[").map(|at| at + 2).peekable();
    std::iter::from_fn(move || {
        let row = &file[starts.next()?..starts.peek().map_or(file.len(), |next| next - 1)];
        row.split_once(']').map(|(id, fields)| Row { id, fields })
    })
}

impl Row {
    /// The value of the field `name`, or nothing.
    pub fn field(self, name: &str) -> &'static str {
        let fields = self.fields;
        let mut lines = memchr::memchr_iter(b'\n', fields.as_bytes()).map(|at| at + 1);
        let is_named = |line: &usize| fields[*line..].strip_prefix(name).is_some_and(|rest| rest.starts_with(':'));
        let Some(start) = lines.find(is_named) else { return "" };
        let end = lines.find(|&line| !fields[line..].starts_with(' ')).unwrap_or(fields.len());
        fields[start + name.len() + 1..end].trim_ascii()
    }

    /// The words of the field `name`.
    pub fn list(self, name: &str) -> impl Iterator<Item = &'static str> + use<> {
        self.field(name).split_ascii_whitespace()
    }
}
