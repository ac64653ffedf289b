//! Drives the plugin's tasks.

use wasmtime::component::ResourceAny;

use super::{Context, Session};
use crate::Fault;
use crate::bindings::gateway::GuestSession;
use crate::types::{Answer, Conclusion, Need, Task, Waiting};

/// A host that never takes its notices must not make memory grow.
const MAX_NOTICES: usize = 256;

impl Session {
    /// Starts a task, and drives it until it is done or needs the agent. `input_bytes` scales the time limit.
    pub(crate) fn begin(
        &mut self,
        input_bytes: usize,
        event: impl FnOnce(GuestSession, Context, ResourceAny) -> wasmtime::Result<Task>,
    ) -> Result<Task, Fault> {
        let task = self.call(input_bytes, event)?;
        self.advance(input_bytes, task)
    }

    /// Resumes a task with the agent's answer, and drives it as [`Self::begin`] does.
    pub(crate) fn resume(&mut self, input_bytes: usize, ticket: u32, answer: &Answer) -> Result<Task, Fault> {
        let task = self.step(input_bytes, ticket, answer)?;
        self.advance(input_bytes, task)
    }

    /// Runs a task to its end, and answers `Nothing` wherever it needs the agent.
    pub(crate) fn run(
        &mut self,
        input_bytes: usize,
        event: impl FnOnce(GuestSession, Context, ResourceAny) -> wasmtime::Result<Task>,
    ) -> Result<Conclusion, Fault> {
        let mut task = self.begin(input_bytes, event)?;
        loop {
            match task {
                Task::Done(conclusion) => return Ok(conclusion),
                Task::Waiting(Waiting { ticket, .. }) => task = self.resume(input_bytes, ticket, &Answer::Nothing)?,
            }
        }
    }

    fn advance(&mut self, input_bytes: usize, mut task: Task) -> Result<Task, Fault> {
        loop {
            match &mut task {
                Task::Done(conclusion) => self.take_note(conclusion),
                Task::Waiting(Waiting { need, .. }) if need.is_for_agent() => {}
                Task::Waiting(Waiting { ticket, need }) => {
                    task = self.step(input_bytes, *ticket, &self.ask_machine(need))?;
                    continue;
                }
            }
            return Ok(task);
        }
    }

    pub(super) fn ask_machine(&self, need: &Need) -> Answer {
        match need {
            Need::Read(reading) if reading.is_optional && self.briefing.fatal_files.contains(&reading.path) => {
                Answer::Failed("the plugin failed on it".to_owned())
            }
            _ => (self.machine)(need),
        }
    }

    pub(super) fn step(&mut self, input_bytes: usize, ticket: u32, answer: &Answer) -> Result<Task, Fault> {
        self.call(input_bytes + answer.bytes(), |api, store, session| api.call_resume(store, session, ticket, answer))
    }

    /// Stores a conclusion's revision, notices and footer, and its placeholders for a restart.
    pub(super) fn take_note(&mut self, conclusion: &mut Conclusion) {
        self.concluded_revision = Some(conclusion.revision);
        self.notices.append(&mut conclusion.notices);
        self.notices.truncate(MAX_NOTICES);
        if let Some(footer) = conclusion.footer.take() {
            self.footer = footer;
        }
        self.keep_findings(&conclusion.findings);
    }
}
