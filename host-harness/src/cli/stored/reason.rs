//! Why a file is left as it is.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    InUse,
    /// This system does not show enough of its processes to tell.
    MaybeInUse,
    NotNamed,
    HardLink,
    UndoCopy,
    NotASession,
}
