//! The places that the user is asked about.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::id::Id;

/// Where a secret would go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Destination {
    File(String),
    Host(String),
    /// A program with its script or subcommand.
    Program(String),
    /// One command line, to the letter.
    Command {
        start: String,
        digest: Id,
    },
    Tool(String),
}

impl fmt::Display for Destination {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => write!(formatter, "the file {path}"),
            Self::Host(host) => write!(formatter, "the host {host}"),
            Self::Program(program) => write!(formatter, "the program {program}"),
            Self::Command { start, .. } => write!(formatter, "the command {start}"),
            Self::Tool(tool) => write!(formatter, "the tool {tool}"),
        }
    }
}
