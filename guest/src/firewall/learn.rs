//! Learns secrets before any text shows them: from the environment, from files, from calls and from the history.

use std::rc::Rc;

use super::Firewall;
use super::ledger::Findings;
use super::site::{Site, Treatment};
use super::vault::Finder;
use super::walk::{Position, Purpose, Walk};
use crate::agent::Agent;
use crate::api::Place;
use crate::config;
use crate::id::{Id, Placeholder, placeholders};
use crate::json::{self, Node};
use crate::origin::Origin;
use crate::tool::{Caller, ToolCall};

const LEARNING: Treatment = Treatment { uses_project_rules: false, shows_examples: false, only_learns: true };

impl Firewall {
    /// Learns the secrets in the environment.
    pub fn learn_environment(&mut self, environment: &[(String, String)]) {
        let origin = Origin::named("the environment");
        let site = Site::of_text(Some(&origin), LEARNING);
        for (name, value) in environment {
            for mut found in self.knowledge.scanner.learn_variable(name.as_bytes(), value.as_bytes()) {
                found.name = Some(name.clone());
                self.disk_index.add_name(name);
                self.knowledge.ledger.record(value.as_bytes(), &found, site, Finder::Host);
            }
        }
    }

    /// Learns the secrets in a file.
    pub(crate) fn learn_file(&mut self, path: &str, bytes: &[u8]) {
        #[cfg(feature = "faults")]
        super::faults::provoke(bytes);
        let origin = Origin::of_file(path, &self.workplace);
        let text = config::decode(bytes);
        let found = self.knowledge.find(text.as_bytes(), Site::of_text(Some(&origin), LEARNING), Finder::Host);
        self.note_contents(path.into(), text.as_bytes(), &found);
    }

    /// Notes what a call says of its result, and which values the model is the first to write. Gives the result's
    /// origin, unless there was nothing to note.
    pub(crate) fn begin_call(&mut self, call: &ToolCall) -> Option<Rc<Origin>> {
        // In a stored session, the entry that holds the call has said all there is.
        if !self.workplace.is_live && self.calls.knows(&call.id) {
            return None;
        }
        let note = |input: Node| self.calls.note(&call.id, &call.tool_name, input, &self.workplace);
        let origin = json::read(&call.input, note).ok()?;
        let may_repeat_secrets =
            Agent::named(&self.workplace.agent).is_some_and(|agent| agent.table().scripts_see_secrets);
        if self.workplace.is_live && self.enabled && call.caller == Caller::Model && !may_repeat_secrets {
            let mut position = Position::new(Place::Arguments, None, false, LEARNING);
            position.site.by_model = true;
            // What cannot be read here is refused when it is sent.
            let _ = Walk::new(self, &mut Findings::default(), Purpose::Record).json(Vec::new(), &call.input, position);
        }
        Some(origin)
    }

    /// Notes the placeholders in a piece of the session's history.
    pub(crate) fn recall(&mut self, history: &str) {
        for Placeholder { kind, id, .. } in placeholders(history.as_bytes()) {
            self.knowledge.recall(id, kind);
        }
    }

    /// The secrets whose placeholders `text` holds. In a live session, the files that a result took one from are read
    /// again if its value is not known, as after a restart.
    pub(super) fn note_placeholders(&mut self, text: &str, site: Site) -> Vec<Id> {
        let (mut mentioned, mut lacks_source) = (Vec::new(), false);
        for Placeholder { kind, id, .. } in placeholders(text.as_bytes()) {
            mentioned.push(self.vault().root(id));
            if self.workplace.is_live && !site.by_model {
                self.knowledge.recall(id, kind);
                if let Some((secret, origin)) = self.knowledge.ledger.vault.get_mut(id).zip(site.origin) {
                    secret.source.get_or_insert_with(|| Rc::clone(&origin.label));
                    lacks_source |= secret.files.is_empty();
                }
            }
        }
        if let Some(origin) = site.origin.filter(|_| lacks_source) {
            let sections = origin.sections(text.as_bytes(), &self.workplace).into_iter();
            let quoted = sections.filter(|(span, _)| placeholders(&text.as_bytes()[span.clone()]).next().is_some());
            self.files_to_read.extend(quoted.flat_map(|(_, section)| section.file).chain(origin.files.iter().cloned()));
        }
        mentioned
    }
}
