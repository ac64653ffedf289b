//! What a call does to one file, and where its placeholders stand.

use std::ops::Range;
use std::rc::Rc;

use context_gateway_shell::Host;

use crate::id::{Id, references};
use crate::spelling::{Format, Layer, Slot};

/// A placeholder in the input.
#[derive(Clone, Debug)]
pub(super) struct Spot {
    pub field: usize,
    pub span: Range<usize>,
    pub id: Id,
    pub placeholder: String,
    /// The escaping that is taken off between the input and the file, the innermost first.
    pub outer: Vec<Layer>,
    pub route: Route,
}

/// What the rest of a call does with one placeholder's value.
#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    /// The command line that it stands in.
    pub command: Option<Rc<str>>,
    /// The servers that it may be sent to.
    pub hosts: Rc<[Host]>,
    /// It is sent in the body of a request.
    pub is_in_body: bool,
    /// The name that it is given, if bundlers publish that.
    pub published_name: Option<String>,
    /// The places where the shell expands a variable that holds it, as in `V=…; sed "s/a/$V/"`. It cannot be escaped
    /// for those, so it must be valid there as it is.
    pub expansions: Vec<Slot>,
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
    /// Values that reach the file in text that cannot be predicted, as through `awk`. Each has its slot in the command
    /// line.
    pub indirect: Vec<(Spot, Slot)>,
}

/// Text that takes the place of `old`, or is added at the end if that is empty.
#[derive(Default)]
pub(super) struct Hunk {
    pub old: Draft,
    pub new: Draft,
}

/// Text as a file has it or would get it, but with its placeholders.
#[derive(Clone, Default)]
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
    references(&text[span.clone()]).map(move |found| {
        let span = span.start + found.span.start..span.start + found.span.end;
        Spot {
            field,
            placeholder: text[span.clone()].to_owned(),
            span,
            id: found.id,
            outer: Vec::new(),
            route: Route::default(),
        }
    })
}
