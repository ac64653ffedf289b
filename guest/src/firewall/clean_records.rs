//! The stored records in which nothing was found. A log is read again once a value has been learned, and most of its
//! records then need only a search for that value, with no parse.

use context_gateway_scanner::digest;
use foldhash::HashMap;

use super::calls::Dealing;
use super::{Destination, Firewall, Redaction};
use crate::json::InputError;

/// Further records are checked in full each time.
const MAX_RECORDS: usize = 1 << 17;

/// All that a record's answer depends on, but for its text, its calls and the known values.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Circumstances {
    own_revision: u64,
    headings: usize,
    awaited: usize,
    unsought_news: usize,
}

struct Clean {
    known_revision: u64,
    journal: Box<[Dealing]>,
}

#[derive(Default)]
pub(super) struct CleanRecords {
    circumstances: Circumstances,
    by_digest: HashMap<u64, Clean>,
}

impl Firewall {
    /// What `check` answers for `record`. It is not asked if it is sure to find nothing again.
    pub(super) fn unless_clean(
        &mut self,
        record: &str,
        destination: Destination,
        check: impl FnOnce(&mut Self) -> Result<Redaction, InputError>,
    ) -> Result<Redaction, InputError> {
        let (circumstances, known_revision) = (self.circumstances(), self.scanner.known_revision());
        if self.clean_records.circumstances != circumstances {
            self.clean_records = CleanRecords { circumstances, ..CleanRecords::default() };
        }
        let has_project_rules = destination == Destination::Provider;
        let digest = digest(record.as_bytes(), has_project_rules.into());
        if let Some(clean) = self.clean_records.by_digest.get(&digest)
            && (clean.known_revision == known_revision || !self.scanner.may_know_any_in(record.as_bytes()))
            && self.calls.repeat(&clean.journal)
        {
            return Ok(Redaction::default());
        }

        let encoded_texts = self.encoded_texts();
        self.calls.journal = Some(Vec::new());
        let answer = check(self);
        // A search of the record's own text would miss a value in an encoded part.
        if let Some(journal) = self.calls.journal.take()
            && answer == Ok(Redaction::default())
            && self.encoded_texts() == encoded_texts
            && self.clean_records.by_digest.len() < MAX_RECORDS
        {
            self.clean_records.by_digest.insert(digest, Clean { known_revision, journal: journal.into() });
        }
        answer
    }

    fn circumstances(&self) -> Circumstances {
        Circumstances {
            own_revision: self.own_revision,
            headings: self.headings.len(),
            awaited: self.ledger.vault.awaited(),
            unsought_news: self.unsought_news,
        }
    }

    fn encoded_texts(&self) -> u64 {
        self.scanner.encoded_texts() + self.twice_escaped_texts
    }
}
