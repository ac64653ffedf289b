//! What the host tells of the files that a call would change.

use foldhash::HashMap;

use super::plan::Plan;

/// The file that an edit or write is aimed at.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum TargetFile {
    Contents(Vec<u8>),
    Unreadable,
}

/// What git makes of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Tracking {
    Ignored,
    NoRepository,
    NotIgnored,
}

/// Where a write would land.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Location {
    pub path: String,
    pub tracking: Tracking,
}

/// What the host has told of the files of one call, by their paths as the call spells them.
#[derive(Default)]
pub(crate) struct Files {
    pub contents: HashMap<String, TargetFile>,
    pub locations: HashMap<String, Location>,
    /// The path of the last `ReadFile`.
    pub awaited: Option<String>,
}

impl Files {
    /// Files `answer` under the path that was asked for, and names the next.
    pub(super) fn next_unread(&mut self, plan: &Plan, answer: Option<TargetFile>) -> Option<String> {
        let mut paths = plan.changes.iter().flat_map(|change| [Some(&change.path), change.moves_to.as_ref()]).flatten();
        let answered =
            self.awaited.take().or_else(|| paths.clone().next().filter(|_| self.contents.is_empty()).cloned());
        self.contents.extend(answered.zip(answer));
        self.awaited = paths.find(|path| !self.contents.contains_key(*path)).cloned();
        self.awaited.clone()
    }
}
