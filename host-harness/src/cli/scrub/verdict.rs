//! What became of a file.

use std::path::{Path, PathBuf};

use context_gateway::session_log::Agent;

use crate::stored::{Reason, Tally};

/// What became of one file that holds secrets.
pub struct Verdict {
    pub path: PathBuf,
    /// Each secret's id, with an excerpt. Empty for a database whose only secrets are in deleted rows.
    pub secrets: Vec<(String, String)>,
    pub sent_ids: Vec<String>,
    pub skip_reason: Option<Reason>,
    /// The session's agent, if that has no plugin and the session therefore gets the reminder.
    pub reminded: Option<Agent>,
}

impl Verdict {
    pub fn new(path: &Path, tally: &Tally, skip_reason: Option<Reason>) -> Self {
        let secrets = tally.found.iter().map(|(id, found)| (id.clone(), found.excerpt.clone())).collect();
        Self { path: path.into(), secrets, sent_ids: Vec::new(), skip_reason, reminded: None }
    }
}
