//! The review of one tool call: files, a question, and the decision.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::Session;
use crate::bindings::apply;
use crate::types::{Answer, Choice, Decision, Evidence, LabelledChoice, Location, Question, TargetFile, ToolCall};

const UNCHECKED_CALL: &str = "Context Gateway refused this call, because it could not be checked. Nothing was run.";
const NO_EVIDENCE: Evidence = Evidence { file: None, answer: None };

/// The I/O that reviewing a tool call may need. [`files`](crate::files) has it for the local disk.
pub trait CallContext {
    /// Reads a file that an edit or write is aimed at, resolving `path` as that tool would.
    fn read_file(&mut self, path: &str) -> TargetFile;

    /// Asks the user for a yes or a no.
    fn confirm(&mut self, question: &Question) -> Answer;

    /// Where a write to `path` would land. Without that, a secret goes unasked only into a file that holds it.
    fn locate_file(&mut self, _path: &str) -> Option<Location> {
        None
    }

    /// Offers the user these choices. By default it asks with `confirm`.
    fn choose(&mut self, question: &Question, _choices: &[LabelledChoice]) -> Response {
        Response::Answered(self.confirm(question))
    }

    /// Loads and saves lasting grants, as [`Home::sync_grants`](crate::Home::sync_grants) does. By default they end
    /// with the instance.
    fn sync_grants(&mut self, _session: &mut Session) {}
}

/// What the user made of a question.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Response {
    /// One of the choices.
    Chose(Choice),
    /// Yes, no or nothing.
    Answered(Answer),
}

/// What to do with a tool call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Permission {
    /// Run the tool on this input. It may hold real secrets, so keep the model's own in the log.
    Run(String),
    /// Give the model this text as a failed result.
    Refuse(String),
}

/// How far a [`Review`] has come.
#[derive(Debug)]
pub enum Progress {
    /// Put this to the user, then call [`Review::respond`] and go on.
    Ask(Question, Vec<LabelledChoice>),
    /// The review is over. A refused call is out of flight again.
    Decided(Permission),
}

/// A review that can be put aside while the user thinks, so that the session stays free for other work.
/// [`HookChain::tool_call`](crate::HookChain::tool_call) runs one from start to end.
pub struct Review {
    call: ToolCall,
    refusal: Option<String>,
    evidence: Evidence,
    files_read: HashSet<String>,
    response: Option<Response>,
    /// The instance that the evidence was gathered for. To another, a yes would answer a question it never asked.
    instance: u64,
    has_restarted: bool,
}

impl Review {
    /// Puts a call in flight.
    pub fn begin(session: &mut Session, call: &ToolCall) -> Self {
        let _ = session.begin_call(call);
        let mut call = call.clone();
        let refusal = match session.compact_call(&call) {
            Ok(Decision::Refuse(reason)) => Some(reason),
            Ok(Decision::Run(edits)) => {
                apply(&call.input, edits).map(|input| call.input = input).err().map(|_| UNCHECKED_CALL.to_owned())
            }
            _ => None,
        };
        Self {
            call,
            refusal,
            evidence: NO_EVIDENCE,
            files_read: HashSet::new(),
            response: None,
            instance: session.lost_instances(),
            has_restarted: false,
        }
    }

    /// Takes the response to the question that `advance` gave.
    pub fn respond(&mut self, response: Response) {
        self.response = Some(response);
    }

    /// Goes on until there is a question or a decision. It never asks the user through `context`.
    pub fn advance(&mut self, session: &mut Session, context: &mut dyn CallContext) -> Progress {
        let refusal = loop {
            if let Some(reason) = self.refusal.take() {
                break reason;
            }
            if self.instance != session.lost_instances() {
                if std::mem::replace(&mut self.has_restarted, true) {
                    break UNCHECKED_CALL.to_owned();
                }
                (self.instance, self.evidence, self.response) = (session.lost_instances(), NO_EVIDENCE, None);
                self.files_read.clear();
            }
            match self.gather(session, context) {
                _ if self.instance != session.lost_instances() => {}
                Ok(Progress::Decided(Permission::Refuse(reason))) => break reason,
                Ok(progress) => return progress,
                Err(_) => break UNCHECKED_CALL.to_owned(),
            }
        };
        let _ = session.end_call(&self.call.id);
        Progress::Decided(Permission::Refuse(refusal))
    }

    fn gather(&mut self, session: &mut Session, context: &mut dyn CallContext) -> Result<Progress> {
        self.evidence.answer = match self.response.take() {
            None => None,
            Some(Response::Answered(answer)) => Some(answer),
            Some(Response::Chose(choice)) => {
                session.choose(&self.call.id, choice)?;
                Some(if choice == Choice::No { Answer::Declined } else { Answer::Confirmed })
            }
        };
        // Before the review for what other sessions granted, and after a choice to save it.
        context.sync_grants(session);
        ensure!(self.instance == session.lost_instances(), "the instance was lost");
        loop {
            match session.review_call(&self.call, &self.evidence)? {
                Decision::Run(edits) => {
                    return Ok(Progress::Decided(Permission::Run(apply(&self.call.input, edits)?)));
                }
                Decision::Refuse(reason) => return Ok(Progress::Decided(Permission::Refuse(reason))),
                Decision::Confirm(question) => {
                    ensure!(self.evidence.answer.is_none(), "the plugin put a second question");
                    return Ok(Progress::Ask(question, session.choices(&self.call.id)?));
                }
                Decision::ReadFile(path) => {
                    ensure!(self.files_read.insert(path.clone()), "the plugin asked twice for one file");
                    self.evidence.file = Some(context.read_file(&path));
                    if let Some(location) = context.locate_file(&path) {
                        session.locate_file(&self.call.id, &location)?;
                    }
                }
            }
        }
    }
}
