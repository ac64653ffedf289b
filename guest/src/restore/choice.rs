//! A question for the user, and its answers.
#![allow(missing_docs)] // The types mirror `wit/dialogue.wit`, which documents them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    No,
    Once,
    Session,
    Always,
    KeepPlaceholder,
}

#[derive(Clone, Debug)]
pub struct LabelledChoice {
    pub choice: Choice,
    pub label: &'static str,
}

#[derive(Clone, Debug)]
pub struct Question {
    pub title: String,
    pub message: String,
    pub choices: Vec<LabelledChoice>,
    pub timeout_ms: u32,
}
