//! What an event needs from its host, and how it ends.
#![allow(missing_docs)] // The types mirror `wit/tasks.wit`, which documents them.

use context_gateway_json_edit::Edit;

use crate::dialogue::{Notice, Reply};
use crate::firewall::{Finding, Redaction};
use crate::json::InputError;
use crate::observe::Observation;
use crate::restore::{Choice, Question};
use crate::tool::ToolResult;

#[derive(Debug)]
pub enum Task {
    Waiting(Waiting),
    Done(Conclusion),
}

#[derive(Debug)]
pub struct Waiting {
    pub ticket: u32,
    pub need: Need,
}

#[derive(Debug)]
pub enum Need {
    Read(Reading),
    Locate(String),
    Resolve(String),
    Save(Saving),
    Remove(String),
    Git(GitRun),
    Ask(Question),
    AskSecret(String),
    Random(u32),
    Clock,
    Enrich(Vec<String>),
    Handle(Vec<Edit>),
    Other((String, String)),
}

#[derive(Debug)]
pub struct Reading {
    pub path: String,
    pub max_bytes: usize,
    pub is_optional: bool,
}

#[derive(Debug)]
pub struct Saving {
    pub path: String,
    pub contents: Vec<u8>,
    pub replaces: bool,
}

#[derive(Debug)]
pub struct GitRun {
    pub folder: String,
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub input: String,
    pub timeout_ms: u32,
    pub max_bytes: usize,
}

#[derive(Debug)]
pub struct Exit {
    pub status: u8,
    pub output: Vec<u8>,
    pub is_cut: bool,
}

#[derive(Debug)]
pub enum Answer {
    Nothing,
    Failed(String),
    Bytes(Vec<u8>),
    Names(Vec<String>),
    Path(String),
    Exit(Exit),
    Choice(Choice),
    Later,
    Time(u64),
    Result(ToolResult),
    Other(String),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Decision {
    Proceed(Vec<Edit>),
    Refuse(String),
    Unchecked(InputError),
    Reply(Reply),
    Deliver(Vec<u8>),
}

#[derive(Debug, Default)]
pub struct Conclusion {
    pub decision: Decision,
    pub notices: Vec<Notice>,
    pub footer: Option<String>,
    pub for_model: Option<String>,
    pub findings: Vec<Finding>,
    pub revision: u64,
    pub observation: Option<Observation>,
    pub normalized_bytes: u64,
}

impl Default for Decision {
    fn default() -> Self {
        Self::Proceed(Vec::new())
    }
}

impl From<Decision> for Conclusion {
    fn from(decision: Decision) -> Self {
        Self { decision, ..Self::default() }
    }
}

impl From<Result<Redaction, InputError>> for Conclusion {
    fn from(checked: Result<Redaction, InputError>) -> Self {
        match checked {
            Ok(Redaction { edits, findings }) => Self { findings, ..Decision::Proceed(edits).into() },
            Err(error) => Decision::Unchecked(error).into(),
        }
    }
}
