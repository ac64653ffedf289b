//! Reopens the session on a fresh instance. For that the host keeps placeholders, never the values that were found.

use std::collections::{BTreeSet, VecDeque};

use super::Session;
use crate::Fault;
use crate::runtime::Instance;
use crate::types::{Finding, Mode, Need, Past, Task, ToolCall, Waiting, Workplace};

/// Far more than run at once. A host that never ends its calls loses the oldest.
const MAX_CALLS: usize = 256;

/// The state that is replayed into a fresh instance.
pub(super) struct Briefing {
    /// As the session was opened.
    workplace: Workplace,
    past: Past,
    /// What has happened since.
    pub directory: Option<String>,
    pub mode: Option<Mode>,
    placeholders: BTreeSet<String>,
    pub calls: VecDeque<ToolCall>,
    /// Files on which an instance trapped. They are not read again.
    pub fatal_files: BTreeSet<String>,
}

/// What the task of `open` failed on.
enum Culprit {
    File(String),
    /// Not a file: either the history, or a failure that leaving something out cannot cure.
    Other(Fault),
}

impl Briefing {
    pub fn new(workplace: Workplace, past: Past) -> Self {
        let (placeholders, fatal_files) = Default::default();
        Self {
            workplace,
            directory: None,
            mode: past.mode,
            calls: past.calls.clone().into(),
            past,
            placeholders,
            fatal_files,
        }
    }

    pub fn renewed(self) -> Self {
        Self::new(self.workplace, self.past)
    }

    pub fn begin_call(&mut self, call: &ToolCall) {
        self.end_call(&call.id);
        if self.calls.len() == MAX_CALLS {
            self.calls.pop_front();
        }
        self.calls.push_back(call.clone());
    }

    pub fn end_call(&mut self, call_id: &str) {
        self.calls.retain(|call| call.id != call_id);
    }
}

impl Session {
    pub(super) fn keep_findings(&mut self, findings: &[Finding]) {
        self.keep_placeholders(findings.iter().map(|finding| finding.placeholder.as_str()));
    }

    pub(super) fn keep_placeholders<'a>(&mut self, placeholders: impl Iterator<Item = &'a str>) {
        let room = self.plugin.description().limits.remembered_placeholders as usize;
        let kept = &mut self.briefing.placeholders;
        kept.extend(placeholders.take(room - kept.len()).map(str::to_owned));
    }

    /// Opens on `instance` or a new one, without the files and entries that the plugin fails on.
    pub(super) fn restart(&mut self, mut instance: Option<Instance>) -> Result<(), Fault> {
        let mut entries = self.briefing.past.entries.clone();
        let mut suspects = Vec::new();
        loop {
            match self.try_to_open(instance.take(), &entries) {
                Ok(()) => {}
                Err(Culprit::File(path)) => {
                    self.briefing.fatal_files.insert(path).then_some(()).ok_or(Fault::Trapped)?;
                    continue;
                }
                Err(Culprit::Other(fault)) if entries.is_empty() => return Err(fault),
                Err(Culprit::Other(_)) => {
                    suspects = std::mem::take(&mut entries);
                    continue;
                }
            }
            let is_fatal = |entry: &String| {
                self.run(entry.len(), |api, store, session| {
                    api.call_recall(store, session, std::slice::from_ref(entry))
                })
                .is_err()
            };
            let Some(fatal) = suspects.iter().position(is_fatal) else { return Ok(()) };
            suspects.remove(fatal);
            self.briefing.past.entries.clone_from(&suspects);
        }
    }

    fn try_to_open(&mut self, instance: Option<Instance>, entries: &[String]) -> Result<(), Culprit> {
        let Briefing { workplace, directory, mode, placeholders, calls, .. } = &self.briefing;
        let directory = directory.as_ref().unwrap_or(&workplace.directory).clone();
        let workplace = Workplace { directory, ..workplace.clone() };
        let past = Past {
            entries: entries.iter().cloned().chain([placeholders.iter().map(String::as_str).collect()]).collect(),
            calls: calls.iter().cloned().collect(),
            mode: *mode,
            has_failed: self.lost_instances > 0,
        };
        let bytes = past.entries.iter().chain(past.calls.iter().map(|call| &call.input)).map(String::len).sum();

        let mut instance = instance.map_or_else(|| self.plugin.instantiate(), Ok).map_err(Culprit::Other)?;
        let opened = instance.call(bytes, |exports, store| {
            exports.context_gateway_plugin_gateway().session().call_open(store, &workplace, &past)
        });
        let (session, mut task) = opened.map_err(Culprit::Other)?;
        self.live = Some((instance, session));
        loop {
            let Waiting { ticket, need } = match task {
                Task::Waiting(waiting) => waiting,
                Task::Done(mut conclusion) => {
                    self.take_note(&mut conclusion);
                    return Ok(());
                }
            };
            task = self.step(bytes, ticket, &self.ask_machine(&need)).map_err(|fault| match need {
                Need::Read(reading) if reading.is_optional => Culprit::File(reading.path),
                _ => Culprit::Other(fault),
            })?;
        }
    }
}
