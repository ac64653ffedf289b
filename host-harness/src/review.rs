//! The review of one tool call, which may need the agent to ask the user or to resolve a path.

use std::path::PathBuf;

use crate::bindings::apply;
use crate::types::{Answer, Choice, Decision, Need, Question, Task, ToolCall, Waiting};
use crate::{Fault, Session};

/// A review is begun once more after a trap.
const MAX_ATTEMPTS: u32 = 2;

/// What only the agent can find out about a call.
pub trait CallContext {
    /// Puts a question to the user. `None` if there is no user, or none answered in time.
    fn ask(&mut self, question: &Question) -> Option<Choice>;

    /// The absolute path that the tool would take `path` for. By default it is read as a shell would.
    fn resolve(&self, _path: &str) -> Option<PathBuf> {
        None
    }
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
    Ask(Question),
    /// The review is over. A refused call is not in flight.
    Decided(Permission),
}

/// A review that can be put aside while the user thinks, so that the session stays free for other work.
/// [`HookChain::tool_call`](crate::HookChain::tool_call) runs one from start to end.
pub struct Review {
    call: ToolCall,
    attempts: u32,
    asked: Option<Asked>,
}

struct Asked {
    ticket: u32,
    /// The instance that issued the ticket. After a restart the ticket is invalid.
    instance: u64,
    answer: Answer,
}

impl Review {
    /// A review that has yet to begin.
    pub fn new(call: ToolCall) -> Self {
        Self { call, attempts: 0, asked: None }
    }

    /// Takes the answer to the question that `advance` gave: a choice, `Later` or `Nothing`.
    pub fn respond(&mut self, answer: Answer) {
        if let Some(asked) = &mut self.asked {
            asked.answer = answer;
        }
    }

    /// Goes on until there is a question or a decision. `resolve` is as in [`CallContext`].
    pub fn advance(&mut self, session: &mut Session, resolve: &dyn Fn(&str) -> Option<PathBuf>) -> Progress {
        loop {
            let task = match self.asked.take().filter(|asked| asked.instance == session.lost_instances()) {
                Some(Asked { ticket, answer, .. }) => session.resume(self.call.input.len(), ticket, &answer),
                None if self.attempts == MAX_ATTEMPTS => break,
                None => {
                    self.attempts += 1;
                    session.review_call(&self.call)
                }
            };
            if let Ok(progress) = task.and_then(|task| self.follow(session, task, resolve)) {
                return progress;
            }
        }
        let _ = session.end_call(&self.call.id);
        Progress::Decided(Permission::Refuse(session.plugin().description().wording.unchecked_call.clone()))
    }

    fn follow(
        &mut self,
        session: &mut Session,
        mut task: Task,
        resolve: &dyn Fn(&str) -> Option<PathBuf>,
    ) -> Result<Progress, Fault> {
        let decision = loop {
            let (ticket, answer) = match task {
                Task::Done(conclusion) => break conclusion.decision,
                Task::Waiting(Waiting { ticket, need: Need::Ask(question) }) => {
                    self.asked = Some(Asked { ticket, instance: session.lost_instances(), answer: Answer::Nothing });
                    return Ok(Progress::Ask(question));
                }
                Task::Waiting(Waiting { ticket, need: Need::Resolve(path) }) => {
                    (ticket, resolve(&path).map_or(Answer::Nothing, |path| Answer::Path(path.display().to_string())))
                }
                Task::Waiting(Waiting { ticket, .. }) => (ticket, Answer::Nothing),
            };
            task = session.resume(self.call.input.len(), ticket, &answer)?;
        };
        if let Decision::Refuse(reason) = decision {
            return Ok(Progress::Decided(Permission::Refuse(reason)));
        }
        let input = apply(&self.call.input, decision.into_edits()?)?;
        session.keep_in_flight(&self.call);
        Ok(Progress::Decided(Permission::Run(input)))
    }
}
