//! What became of a file.

use std::path::PathBuf;

/// Why a file is left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    InUse,
    NotNamed,
    HardLink,
    UndoCopy,
    NotASession,
}

/// What became of one file that holds secrets.
pub struct Verdict {
    pub path: PathBuf,
    /// The ids of the secrets in it. A database may have none but in its free space.
    pub ids: Vec<String>,
    pub sent_ids: Vec<String>,
    pub left: Option<Reason>,
}
