//! What became of a file.

use std::path::{Path, PathBuf};

use context_gateway::session_log::Agent;

use crate::stored::{Reason, Tally};

/// What became of one file that holds secrets.
pub struct Verdict {
    pub path: PathBuf,
    /// By id, an excerpt for each secret in it. A database may have none but in its free space.
    pub secrets: Vec<(String, String)>,
    pub sent_ids: Vec<String>,
    pub left: Option<Reason>,
    /// It is a session of this agent, which has no plugin, and so gets the reminder.
    pub reminded: Option<Agent>,
}

impl Verdict {
    pub fn new(path: &Path, tally: &Tally, left: Option<Reason>) -> Self {
        let secrets = tally.found.iter().map(|(id, found)| (id.clone(), found.excerpt.clone())).collect();
        Self { path: path.into(), secrets, sent_ids: Vec::new(), left, reminded: None }
    }
}
