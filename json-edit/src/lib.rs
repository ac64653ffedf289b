//! Reads JSON, and edits its text in place.
//!
//! [`read`] parses a whole document, for looking only. Writing that again would round long numbers, respell escapes and
//! lose lone surrogates. So [`apply`] works on the text: only the containers on an edit's path are opened, and every other byte is copied.

mod apply;
mod cursor;
mod fields;
mod key_filter;
mod node;
mod raw;
mod surrogates;

pub use apply::{ApplyError, apply};
pub use cursor::Cursor;
pub use fields::Fields;
pub use key_filter::KeyFilter;
pub use node::{MAX_DEPTH, Node, ReadError, read};
pub use raw::{elements, is_valid, members, unquote};
pub use surrogates::mend_surrogates;

/// One step from a value to a value inside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A member of an object.
    Key(String),
    /// An element of an array.
    Index(u32),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

/// What to do at the end of a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Put this JSON text there. A member that does not exist yet is added last.
    Set(String),
    /// Delete this member of an object.
    Remove,
    /// Give this member of an object a new key.
    Rename(String),
}

impl Action {
    /// Sets a JSON string.
    pub fn set_string(text: &str) -> Self {
        Self::Set(quote(text))
    }
}

/// One change to a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// From the root, by the keys that the document has before any rename.
    pub path: Vec<Step>,
    /// The change.
    pub action: Action,
}

impl Edit {
    /// An edit whose path holds only keys.
    pub fn at<'a>(keys: impl IntoIterator<Item = &'a str>, action: Action) -> Self {
        Self { path: keys.into_iter().map(Step::from).collect(), action }
    }

    /// The same edit with `prefix` put in front of its path.
    pub fn below(mut self, prefix: &[Step]) -> Self {
        self.path.splice(..0, prefix.iter().cloned());
        self
    }
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::to_string(text).expect("a string always serialises")
}
