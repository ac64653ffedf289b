//! A question for the user, and its answers.
#![allow(missing_docs)] // The types mirror `wit/dialogue.wit`, which documents them.

const ANSWER_TIMEOUT_MS: u32 = 120_000;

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

impl Question {
    pub(crate) fn new(title: &str, message: String, choices: impl IntoIterator<Item = Choice>) -> Self {
        let choices = choices.into_iter().map(|choice| LabelledChoice { choice, label: label(choice) }).collect();
        Self { title: title.to_owned(), message, choices, timeout_ms: ANSWER_TIMEOUT_MS }
    }
}

fn label(choice: Choice) -> &'static str {
    match choice {
        Choice::No => "No",
        Choice::Once => "Once",
        Choice::Session => "For this session",
        Choice::Always => "Always in this project",
        Choice::KeepPlaceholder => "Keep the placeholder",
    }
}
