//! What the host has told of the files that a call would change.

use foldhash::HashMap;

/// The file that an edit or write is aimed at.
#[derive(Clone, Debug)]
pub(crate) enum TargetFile {
    /// Empty if it does not exist.
    Contents(Vec<u8>),
    /// It is no regular file, cannot be read, or is too long to check.
    Unreadable,
}

/// What git makes of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tracking {
    Ignored,
    NoRepository,
    /// Also when git is missing or fails.
    NotIgnored,
}

/// Where a write would land.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    /// Absolute, with every link resolved.
    pub path: String,
    pub tracking: Tracking,
}

/// The files of one call, by their paths as the call spells them.
#[derive(Default)]
pub(crate) struct Files {
    pub contents: HashMap<String, TargetFile>,
    pub locations: HashMap<String, Location>,
}
