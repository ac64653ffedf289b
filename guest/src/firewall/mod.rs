//! Hides secrets. The scanner says where they are; this module says what is scanned, in the light of which origin,
//! and what takes their place.
//!
//! `values`, `text` and `stream` split the input into strings, each with its `site`. `judge` finds the secrets in one
//! string, `hide` replaces them, and `knowledge` remembers them for later strings.

mod calls;
mod describe;
mod disk_index;
#[cfg(feature = "faults")]
mod faults;
mod file_contents;
mod folders;
mod hide;
mod judge;
mod knowledge;
mod learn;
mod ledger;
mod place;
mod shown;
mod site;
mod stale;
mod stored;
mod stream;
mod text;
mod triage;
mod values;
mod vault;
mod walk;

use std::rc::Rc;

pub use context_gateway_scanner::Grade;
use context_gateway_scanner::{Scanner, is_strong};

use self::calls::Calls;
pub(crate) use self::describe::escape_controls;
pub use self::describe::{Description, Judgement, Sighting};
use self::disk_index::DiskIndex;
pub(crate) use self::disk_index::SecretOnDisk;
pub(crate) use self::file_contents::{FileContents, FileCredential};
use self::knowledge::Knowledge;
pub use self::ledger::Finding;
use self::ledger::Ledger;
pub use self::site::Destination;
use self::site::Treatment;
use self::stale::PrefixTracker;
pub(crate) use self::stored::StoredSecret;
pub use self::stream::TextStream;
pub use self::text::RedactedText;
pub use self::values::Redaction;
pub use self::vault::MAX_PLACEHOLDERS;
pub(crate) use self::vault::{Finder, Secret, Vault};
use crate::config::FirewallConfig;
use crate::id::{Id, Key};
use crate::workplace::Workplace;

/// What one session knows to be secret.
pub struct Firewall {
    /// Where the agent works.
    pub workplace: Workplace,
    knowledge: Knowledge,
    calls: Calls,
    disk_index: DiskIndex,
    prefixes: PrefixTracker,
    /// The files that checked text took a placeholder from whose value is not known, as after a restart.
    files_to_read: Vec<Rc<str>>,
    enabled: bool,
    session_hygiene: bool,
}

impl Firewall {
    /// `scanner` already holds the configured rules.
    pub fn new(workplace: Workplace, key: Key, mut scanner: Scanner, config: &FirewallConfig) -> Self {
        scanner.remember("gateway-key", key.digits.as_bytes());
        let ledger = Ledger::new(key, config.allow.iter().copied().collect(), workplace.is_live);
        Self {
            workplace,
            knowledge: Knowledge::new(scanner, ledger),
            calls: Calls::new(),
            disk_index: DiskIndex::default(),
            prefixes: PrefixTracker::default(),
            files_to_read: Vec::new(),
            enabled: config.enabled,
            session_hygiene: config.session_hygiene,
        }
    }

    /// Stops hiding the value behind `id`.
    pub fn allow(&mut self, id: Id) {
        self.knowledge.changes += u64::from(self.knowledge.ledger.allowed.insert(id));
    }

    /// Notes the folder of a stored session. Its path stays as it is from now on, even if a password is a part of it.
    pub(crate) fn keep_folder(&mut self, folder: &str) {
        self.knowledge.ledger.folders.add(folder);
    }

    /// How many values are allowed.
    pub fn allowed_count(&self) -> usize {
        self.knowledge.ledger.allowed.len()
    }

    /// How many distinct secrets have been found.
    pub fn secrets_found(&self) -> usize {
        self.knowledge.ledger.secrets_found
    }

    /// Changes whenever text that was checked before could now come out differently.
    pub fn revision(&self) -> u64 {
        self.knowledge.revision()
    }

    /// Whether a secret could not be learned for want of room.
    pub fn is_full(&self) -> bool {
        self.knowledge.scanner.is_full()
    }

    pub(crate) fn vault(&self) -> &Vault {
        &self.knowledge.ledger.vault
    }

    /// Notes that a value goes into a call.
    pub(crate) fn count_use(&mut self, id: Id) {
        if let Some(secret) = self.knowledge.ledger.vault.get_mut(id) {
            secret.uses += 1;
        }
    }

    /// Notes that a value goes into a file.
    pub(crate) fn note_placed(&mut self, id: Id, file: Rc<str>) {
        let Knowledge { ledger, placed, .. } = &mut self.knowledge;
        let Some(secret) = ledger.vault.get_mut(id).filter(|secret| !secret.files.contains(&file)) else { return };
        secret.files.push(Rc::clone(&file));
        ledger.files.insert(file);
        if !secret.value().is_some_and(is_strong) {
            placed.insert(id);
        }
    }

    pub(crate) fn is_allowed(&self, id: Id) -> bool {
        self.knowledge.ledger.is_allowed(id)
    }

    /// Whether it is hidden wherever it appears or has been restored into a call, and the model did not make it up.
    pub(crate) fn is_real(&self, id: Id) -> bool {
        let secret = self.vault().get(self.vault().root(id)).filter(|secret| !secret.was_found_by(Finder::Model));
        secret
            .is_some_and(|secret| secret.uses > 0 || secret.value().is_some_and(|value| self.knowledge.is_firm(value)))
    }

    /// Notes that a request has gone out, with all that was checked for it.
    pub(crate) fn note_request_sent(&mut self) {
        self.knowledge.shown.mark_as_sent();
    }

    /// The values that have turned out to be secrets since a request held them as they are.
    pub(crate) fn take_exposed(&mut self) -> Vec<Id> {
        let Knowledge { exposed, ledger, .. } = &mut self.knowledge;
        exposed.drain(..).filter(|id| !ledger.is_allowed(*id)).collect()
    }

    pub(crate) fn take_files_to_read(&mut self) -> Vec<Rc<str>> {
        std::mem::take(&mut self.files_to_read)
    }

    /// How text that is bound for `destination` is treated. `None` if the settings leave it alone.
    fn treatment(&self, destination: Destination) -> Option<Treatment> {
        let is_checked = match destination {
            Destination::SessionLog => self.enabled && self.session_hygiene,
            Destination::Provider | Destination::Display => self.enabled,
            Destination::Audit | Destination::RewrittenLog => true,
        };
        let is_for_agent = matches!(destination, Destination::SessionLog | Destination::Provider);
        is_checked.then_some(Treatment {
            uses_project_rules: destination == Destination::Provider,
            shows_examples: self.workplace.is_live && is_for_agent,
            only_learns: false,
        })
    }
}
