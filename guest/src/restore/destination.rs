//! The places that the user is asked about.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where a secret would go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Destination {
    File(String),
    Host(String),
    /// A name whose value bundlers put into the code that browsers get.
    Variable(String),
    Tool(String),
    /// A file, as a commit or a push would publish it.
    Commit(String),
}

impl fmt::Display for Destination {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => write!(formatter, "the file {path}"),
            Self::Host(host) => write!(formatter, "the host {host}"),
            Self::Variable(name) => write!(formatter, "the variable {name}, which a build publishes"),
            Self::Commit(path) => write!(formatter, "commits of {path}"),
            Self::Tool(tool) => write!(formatter, "the tool {tool}"),
        }
    }
}
