//! What differs between agents: their tools, the entries of their logs, and their credential files.
//!
//! A tool is known by its name and the arguments that it has, in whichever agent, so a host need not say which it is.
//! One that no row knows gets no unasked restore, and its result has no origin but its name.

mod claude_code;
mod codex;
mod gemini_cli;
mod opencode;
mod pi;

use crate::api::{CallShape, Row};
use crate::json::Node;
use crate::tool::canonical_name;
use crate::words::is_in;

pub(crate) const AGENTS: [&Agent; 5] =
    [&pi::AGENT, &claude_code::AGENT, &opencode::AGENT, &codex::AGENT, &gemini_cli::AGENT];

pub(crate) struct Agent {
    /// As a host gives it.
    pub name: &'static str,
    pub title: &'static str,
    /// The blank-separated names of tools, in lower case, with what they do.
    pub tools: &'static [(&'static str, Role)],
    pub log_rows: &'static [Row],
    pub log_calls: &'static [CallShape],
    /// Entries that record a command without a call: a member and its text, and the member with the command.
    pub log_commands: &'static [(&'static str, &'static str, &'static str)],
    /// Its scripts get results unredacted, so a nested call may hold a secret that the model has never seen.
    pub scripts_see_secrets: bool,
    pub folder: Folder,
    /// The files in that folder that hold its logins, or settings that may.
    pub credential_files: &'static [&'static str],
    /// What no plugin can cover in it, for `doctor`.
    pub uncovered: &'static [&'static str],
}

/// Where an agent keeps its logins: below a variable's value, or else below the home.
pub(crate) struct Folder {
    pub variable: (&'static str, &'static str),
    pub below_home: &'static str,
}

/// What a tool does, with the names of the arguments that say to what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Read {
        path: &'static str,
    },
    /// Prints lines of files, each behind its path.
    Search {
        pattern: &'static str,
    },
    /// Runs a POSIX shell, in the folder `workdir` if the call has one.
    Shell {
        command: &'static str,
    },
    Write {
        path: &'static str,
        content: &'static str,
    },
    /// Replaces text, once or for each element of `edits`.
    Edit {
        path: &'static str,
        old: &'static str,
        new: &'static str,
    },
    /// Sets the code of one cell of a notebook.
    Cell {
        path: &'static str,
        source: &'static str,
    },
    /// Applies a patch in the format that begins `*** Begin Patch`.
    Patch {
        patch: &'static str,
    },
    /// Acts only through nested calls, which are each reviewed. So it need never hold a value itself.
    Script {
        code: &'static str,
    },
    /// Its input is read by a model or shown to the user, where a placeholder is what should stand.
    Message,
}

impl Role {
    /// The role of a call. Where an API gives a tool plain text, that text is its one argument.
    pub fn of(tool_name: &str, input: Node) -> Option<Self> {
        let name = canonical_name(tool_name);

        let has = |argument| input.member(argument).is_some();
        AGENTS
            .iter()
            .flat_map(|agent| agent.tools)
            .filter(|(names, _)| is_in(names, &name))
            .map(|(_, role)| *role)
            .find(|role| match *role {
                Self::Read { path } | Self::Write { path, .. } | Self::Edit { path, .. } | Self::Cell { path, .. } => {
                    has(path)
                }
                Self::Search { pattern: argument } | Self::Shell { command: argument } => has(argument),
                Self::Patch { patch: argument } | Self::Script { code: argument } => {
                    has(argument) || input.as_str().is_some()
                }
                Self::Message => true,
            })
    }
}

impl Agent {
    pub fn named(name: &str) -> Option<&'static Self> {
        AGENTS.into_iter().find(|agent| agent.name == name)
    }
}

/// A command line, which some tools give as the arguments of a shell.
pub(crate) fn command_line<'n>(command: Node<'n>) -> &'n str {
    command.elements().last().unwrap_or(command).as_str().unwrap_or_default()
}
