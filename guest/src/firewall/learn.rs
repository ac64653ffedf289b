//! Learns secrets before any text shows them: from the environment, from files, and from the history.

use std::rc::Rc;

use context_gateway_scanner::digest;

use super::ledger::Findings;
use super::sources::{Entry, WantedFile};
use super::vault::Finder;
use super::walk::{Position, Purpose, Walk};
use super::{Destination, Firewall, Site};
use crate::agent::Agent;
use crate::api::Place;
use crate::config;
use crate::id::{Id, Placeholder, placeholders};
use crate::json::{self, Node};
use crate::origin::Origin;
use crate::tool::ToolCall;
use crate::workplace::Workplace;

impl Firewall {
    /// Learns the secrets in the environment.
    pub fn learn_environment(&mut self, environment: &[(String, String)]) {
        let origin = Origin::named("the environment");
        for (name, value) in environment {
            for mut found in self.scanner.learn_variable(name.as_bytes(), value.as_bytes()) {
                found.name = Some(name.clone());
                self.ledger.meet(value.as_bytes(), &found, Site::of(&origin), Finder::Host);
            }
        }
    }

    /// Takes note of where the agent works.
    pub fn enter(&mut self, workplace: Workplace, environment: &[(String, String)]) {
        if workplace.is_live && self.enabled {
            self.sources.start(&workplace, environment);
        }
        self.workplace = workplace;
        self.clean_records = Default::default();
    }

    /// The files and folders to learn from next.
    pub fn wanted_files(&mut self) -> Vec<WantedFile> {
        self.sources.take_wanted()
    }

    /// Learns from what lies at a path that was wanted.
    pub fn learn_file(&mut self, path: &str, entry: &Entry) {
        match entry {
            Entry::Absent => {}
            Entry::Folder(names) => self.sources.look_into(path, names),
            Entry::File(bytes) => {
                if let Some(bytes) = self.sources.unlearned(path, bytes, digest(bytes, 0)) {
                    self.aim_at(Destination::SessionLog);
                    let origin = Origin::of_file(path, &self.workplace);
                    self.find(config::decode(bytes).as_bytes(), Site::of(&origin), Finder::Host);
                }
            }
        }
    }

    /// Notes what a call says of its result, and which values the model is the first to write.
    pub fn begin_call(&mut self, call: &ToolCall) {
        // In a stored session, the entry that holds the call has said all there is.
        if self.workplace.is_known() && !self.workplace.is_live && self.calls.knows(&call.id) {
            return;
        }
        let note = |input: Node| self.calls.note(&call.id, &call.tool_name, input, &self.workplace);
        let Ok(origin) = json::read(&call.input, note) else { return };
        if self.workplace.is_live && self.aim_at(Destination::Display) {
            self.sources.want_for(&origin);
            self.sources.may_be_stale = true;
            if !Agent::named(&self.workplace.agent).is_some_and(|agent| agent.scripts_see_secrets) {
                let mut position = Position::new(Place::Arguments, None, false);
                position.site.by_model = true;
                self.only_learns = true;
                // What cannot be read here is refused when it is sent.
                let _ =
                    Walk::new(self, &mut Findings::default(), Purpose::Record).json(Vec::new(), &call.input, position);
                self.only_learns = false;
            }
        }
    }

    /// Notes the placeholders in a piece of the session's history.
    pub fn recall(&mut self, history: &str) {
        for Placeholder { kind, id, .. } in placeholders(history.as_bytes()) {
            self.own_revision += u64::from(self.ledger.vault.recall(id, kind));
        }
    }

    /// The secrets whose placeholders a live session's `text` holds. The files that a result took one from are read
    /// again if its value is not known, as after a restart.
    pub(super) fn note_placeholders(&mut self, text: &str, site: Site) -> Vec<Id> {
        let (mut mentioned, mut lacks_source) = (Vec::new(), false);
        for Placeholder { kind, id, .. } in placeholders(text.as_bytes()) {
            mentioned.push(self.ledger.vault.root(id));
            if self.workplace.is_live && !site.by_model {
                self.own_revision += u64::from(self.ledger.vault.recall(id, kind));
                if let Some((secret, origin)) = self.ledger.vault.get_mut(id).zip(site.origin) {
                    secret.source.get_or_insert_with(|| Rc::clone(&origin.label));
                    lacks_source |= secret.homes.is_empty();
                }
            }
        }
        if let Some(origin) = site.origin.filter(|_| lacks_source) {
            let sections = origin.sections(text.as_bytes(), &self.workplace).into_iter();
            let quoted = sections.filter(|(span, _)| placeholders(&text.as_bytes()[span.clone()]).next().is_some());
            let files = quoted.flat_map(|(_, section)| section.file).chain(origin.files.iter().cloned());
            files.for_each(|file| self.sources.want(&file));
        }
        mentioned
    }
}
