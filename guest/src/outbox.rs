//! What the user has yet to be told, and has been told already.

use foldhash::HashSet;

use crate::firewall::Finding;

/// Something to tell the user, outside the conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub notices: Vec<Notice>,
    pub new_secrets: Vec<Finding>,
    /// What went wrong with the user's files after the start. `doctor` lists it.
    pub problems: Vec<String>,
    pub told_problems: HashSet<String>,
    pub told_footer: String,
}
