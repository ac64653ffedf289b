//! Checks where secrets end up. The model sees placeholders in diffs too, so it cannot notice a leak into git, or the
//! loss of a value.
//!
//! `effects` predicts what a call could do, so that an ordinary call needs no check. It uses `signs` (does a command
//! handle a secret?) and `preparation` (what runs before a commit?). `patch` reads git's diffs, and `wording` holds the
//! messages. `flow/publishing.rs` and `flow/aftermath.rs` run the checks before and after a call.

mod effects;
mod patch;
mod preparation;
mod signs;
pub(crate) mod wording;

use foldhash::HashSet;

pub(crate) use self::effects::{Effects, Step};
pub(crate) use self::patch::Patch;
use crate::id::Id;

/// A credential in a place that others will get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Leak {
    pub id: Id,
    /// Absolute. Absent for a commit's message.
    pub file: Option<String>,
    /// The short hash of the commit that holds it, if one does yet.
    pub commit: Option<String>,
}

/// What a session remembers of these checks.
#[derive(Default)]
pub(crate) struct Whereabouts {
    /// The secrets that the user has let into a file or has been told of, with that file, and whether it is committed.
    known: HashSet<(Id, Option<String>, bool)>,
    /// How many calls that may have changed files have ended, and have yet to be checked.
    pub calls_to_check: usize,
    /// Git is missing or has run out of time, so only commits and pushes wait for it again.
    pub has_git_failed: bool,
}

impl Whereabouts {
    /// Notes that the user knows of a secret in a file. Returns whether that is new.
    pub fn acknowledge(&mut self, id: Id, file: Option<String>, is_committed: bool) -> bool {
        self.known.insert((id, file, is_committed))
    }
}
