//! The placeholders found in stored sessions. The plugin needs them to recognise their values where those appear,
//! unlabelled, in other files.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Mutex;

use anyhow::Result;
use context_gateway::Session;
use context_gateway::session_log::SessionFile;
use rayon::prelude::*;

use super::item::Item;
use crate::gateway::Gateway;
use crate::sessions;

/// Recalling this many placeholders costs less than opening a plugin session.
const FEW: usize = 256;
/// Recalling one placeholder costs about as much as scanning this many bytes.
const BYTES_PER_PLACEHOLDER: u64 = 64;

#[derive(Default)]
pub struct Placeholders {
    by_id: BTreeMap<String, String>,
    all: String,
    /// A pool of plugin sessions that have recalled every placeholder.
    prescanners: Mutex<Vec<Session>>,
}

impl Placeholders {
    /// Collects them by a plain text search. An unreadable file is skipped here, and reported when it is scanned.
    pub fn of(files: &[SessionFile]) -> Self {
        let in_file = |file: &SessionFile| {
            let mut found = BTreeSet::new();
            for line in file.lines().into_iter().flatten().map_while(Result::ok) {
                found.extend(sessions::placeholders(&line.bytes).map(str::to_owned));
            }
            found
        };
        let mut placeholders = Self::default();
        for found in files.par_iter().flat_map_iter(in_file).collect::<BTreeSet<_>>() {
            placeholders.all.push_str(&found);
            placeholders.by_id.entry(sessions::id(&found).to_owned()).or_insert(found);
        }
        placeholders
    }

    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    pub fn has(&self, id: &str) -> bool {
        self.by_id.contains_key(id)
    }

    pub fn recall_all(&self, session: &mut Session) -> Result<()> {
        Ok(session.recall(&self.all)?)
    }

    /// Makes `session` recall at least the placeholders whose values `item` holds.
    ///
    /// Recalling all of them for every item would take quadratic time. So a short item is first scanned by one of the
    /// `prescanners`, and `session` recalls only what that found.
    pub fn recall_for(&self, gateway: &Gateway, session: &mut Session, item: &Item) -> Result<()> {
        let is_in_store = item.session().is_some_and(SessionFile::is_in_store);
        let is_long = !is_in_store && item.path().metadata()?.len() >= self.by_id.len() as u64 * BYTES_PER_PLACEHOLDER;
        if self.by_id.len() <= FEW || is_long {
            return self.recall_all(session);
        }
        let idle = self.prescanners.lock().expect("nothing panics under this lock").pop();
        let mut prescanner = idle.map_or_else(|| self.prescanner(gateway), Ok)?;
        let tally = item.clean(&mut prescanner, &mut io::sink())?;
        if prescanner.status()?.is_full {
            return self.recall_all(session);
        }
        self.prescanners.lock().expect("nothing panics under this lock").push(prescanner);
        Ok(session.recall(&tally.ids().filter_map(|id| self.by_id.get(&id).cloned()).collect::<String>())?)
    }

    fn prescanner(&self, gateway: &Gateway) -> Result<Session> {
        let mut prescanner = gateway.session()?;
        self.recall_all(&mut prescanner)?;
        Ok(prescanner)
    }
}
