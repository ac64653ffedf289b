//! The answers to a question.

/// The answer that the user picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Choice {
    No,
    Once,
    Session,
    Always,
    KeepPlaceholder,
}

/// An answer, and the words to offer it in.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct LabelledChoice {
    pub choice: Choice,
    pub label: &'static str,
}
