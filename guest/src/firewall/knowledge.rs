//! All that a session has learned about secrets.

use std::rc::Rc;

use context_gateway_scanner::Scanner;
use foldhash::{HashMap, HashSet};

use super::ledger::Ledger;
use super::shown::Shown;
use crate::cache::Digests;
use crate::id::Id;
use crate::origin::ProseReader;

const MAX_SEARCHED_TEXTS: usize = 1 << 16;

pub(super) struct Knowledge {
    /// Holds the configured rules, and the values that are searched for everywhere.
    pub scanner: Scanner,
    pub ledger: Ledger,
    pub shown: Shown,
    pub prose: ProseReader,
    /// The texts that have been searched for the values of recalled placeholders.
    pub searched: Digests<MAX_SEARCHED_TEXTS>,
    /// Secrets that were sent to the provider before they were recognised. The user has yet to be told to rotate them.
    pub exposed: Vec<Id>,
    /// The header of each table that has been read, by its file.
    pub headings: HashMap<Rc<str>, Rc<[u8]>>,
    /// Weak values that were restored into a new file, where there may be no name to recognise them by.
    pub placed: HashSet<Id>,
    /// Counts the changes that affect redaction and that the scanner does not count: a value allowed, recalled or
    /// regraded.
    pub changes: u64,
}

impl Knowledge {
    pub fn new(scanner: Scanner, ledger: Ledger) -> Self {
        Self {
            scanner,
            ledger,
            shown: Shown::new(),
            prose: ProseReader::default(),
            searched: Digests::default(),
            exposed: Vec::new(),
            headings: HashMap::default(),
            placed: HashSet::default(),
            changes: 0,
        }
    }

    /// Changes whenever text that was checked before could now come out differently.
    pub fn revision(&self) -> u64 {
        self.changes + self.scanner.known_revision()
    }

    /// Whether `value` is hidden wherever it stands, which a guess is not.
    pub fn is_firm(&self, value: &[u8]) -> bool {
        !self.scanner.inspect(value, &Default::default()).is_empty()
    }

    /// Notes a placeholder from the history.
    pub fn recall(&mut self, id: Id, kind: &str) {
        self.changes += u64::from(self.ledger.vault.recall(id, kind));
    }
}
