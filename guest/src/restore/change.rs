//! What a call does to one file, and where its placeholders stand.

use std::ops::Range;

use crate::id::{Id, placeholders};
use crate::spelling::{Format, Layer};

/// A placeholder in the input.
#[derive(Clone, Debug)]
pub(super) struct Spot {
    pub field: usize,
    pub span: Range<usize>,
    pub id: Id,
    pub placeholder: String,
    /// The escaping that is taken off between the input and the file, the innermost first.
    pub outer: Vec<Layer>,
}

/// What a call does to one file.
#[derive(Default)]
pub(super) struct Change {
    pub path: String,
    pub moves_to: Option<String>,
    /// All that the file held goes.
    pub overwrites: bool,
    /// The syntax of the new text, if the tool embeds that in the file's own.
    pub format: Option<Format>,
    pub hunks: Vec<Hunk>,
}

/// Text that takes the place of `old`, or is added at the end if that is empty.
#[derive(Default)]
pub(super) struct Hunk {
    pub old: Draft,
    pub new: Draft,
}

/// Text as a file has it or would get it, but with its placeholders.
#[derive(Default)]
pub(super) struct Draft {
    pub text: String,
    /// One for each placeholder in the text.
    pub spots: Vec<Spot>,
}

impl Draft {
    /// Adds a stretch of a field, which reaches the file as it is.
    pub fn push(&mut self, field: usize, text: &str, span: Range<usize>) {
        self.spots.extend(spots(field, text, span.clone()));
        self.text.push_str(&text[span]);
    }
}

/// The placeholders in a stretch of a field.
pub(super) fn spots(field: usize, text: &str, span: Range<usize>) -> impl Iterator<Item = Spot> {
    placeholders(text[span.clone()].as_bytes()).map(move |found| {
        let span = span.start + found.span.start..span.start + found.span.end;
        Spot { field, placeholder: text[span.clone()].to_owned(), span, id: found.id, outer: Vec::new() }
    })
}
