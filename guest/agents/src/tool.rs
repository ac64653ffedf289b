//! What a tool does.
//!
//! A tool is known by its name and the arguments that it has, in whichever agent, so a host need not say which it is.
//! One that no row knows gets no unasked restore, and its result has no origin but its name.

use context_gateway_json_edit::Node;

use crate::Agent;

/// One row of an agent's tools.
#[derive(Clone, Copy)]
pub struct Tool {
    /// In lower case. One that ends in `*` stands for all that begin so.
    pub names: &'static [&'static str],
    /// `None` if it is only counted, and is otherwise treated as an unknown tool.
    pub role: Option<Role>,
    /// What its calls are counted under.
    pub class: ToolClass,
}

pub(crate) const fn tool(names: &'static [&'static str], role: Role) -> Tool {
    let class = match role {
        Role::Read { .. } | Role::Reads { .. } => ToolClass::CodeRead,
        Role::Shell { .. } | Role::Commands { .. } => ToolClass::Shell,
        Role::Write { .. } | Role::Edit { .. } | Role::Cell { .. } | Role::Patch { .. } => ToolClass::Mutation,
        Role::Search { .. } | Role::Script { .. } | Role::Message => ToolClass::Other,
    };
    Tool { names, role: Some(role), class }
}

pub(crate) const fn counted(names: &'static [&'static str], class: ToolClass) -> Tool {
    Tool { names, role: None, class }
}

/// What the file tools of home-made agents and MCP servers are usually called.
const USUAL: &[Tool] = &[
    tool(&["read_file", "read_text_file"], Role::Read { path: "path" }),
    tool(&["write_file"], Role::Write { path: "path", content: "content" }),
];

impl Tool {
    pub(crate) const fn counted_as(self, class: ToolClass) -> Self {
        Self { class, ..self }
    }

    /// The rows of every agent for a name in its canonical form.
    fn named(name: &str) -> impl Iterator<Item = &'static Self> {
        // The first byte rules out most names, faster than a comparison of strings.
        let fits = move |listed: &&str| {
            listed.as_bytes().first() == name.as_bytes().first()
                && listed.strip_suffix('*').map_or(*listed == name, |start| name.starts_with(start))
        };
        Agent::tables().flat_map(|table| table.tools).chain(USUAL).filter(move |tool| tool.names.iter().any(fits))
    }
}

/// What a tool does, with the names of the arguments that say to what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Role {
    Read {
        path: &'static str,
    },
    /// Prints the file at `path` of each element of `files`, as JSON.
    Reads {
        files: &'static str,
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
    /// Runs each of a list of command lines in a shell of its own, and gives their output as JSON.
    Commands {
        commands: &'static str,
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
        Tool::named(&canonical_name(tool_name)).filter_map(|tool| tool.role).find(|role| role.fits(input))
    }

    fn fits(self, input: Node) -> bool {
        let has = |argument| input.member(argument).is_some();
        match self {
            Self::Read { path } | Self::Cell { path, .. } => has(path),
            Self::Write { path, content } => has(path) && has(content),
            Self::Edit { path, new, .. } => has(path) && (has(new) || has("edits")),
            Self::Search { pattern: argument }
            | Self::Shell { command: argument }
            | Self::Reads { files: argument, .. }
            | Self::Commands { commands: argument } => has(argument),
            Self::Patch { patch: argument } | Self::Script { code: argument } => {
                has(argument) || input.as_str().is_some()
            }
            Self::Message => true,
        }
    }
}

/// What kind of work a tool does. Only its name is evidence, so a class proves nothing about who produced a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum ToolClass {
    CodeRead,
    Shell,
    RepoSearch,
    RepoAst,
    RepoStructure,
    AstGrep,
    Mutation,
    Web,
    Subagent,
    Other,
}

impl ToolClass {
    /// The class of the tool with this name.
    pub fn of(tool_name: &str) -> Self {
        Tool::named(&canonical_name(tool_name)).next().map_or(Self::Other, |tool| tool.class)
    }

    /// Its name in the contract.
    pub fn name(self) -> &'static str {
        match self {
            Self::CodeRead => "code-read",
            Self::Shell => "shell",
            Self::RepoSearch => "repo-search",
            Self::RepoAst => "repo-ast",
            Self::RepoStructure => "repo-structure",
            Self::AstGrep => "ast-grep",
            Self::Mutation => "mutation",
            Self::Web => "web",
            Self::Subagent => "subagent",
            Self::Other => "other",
        }
    }
}

/// A tool's name in the form in which it is compared.
pub fn canonical_name(tool_name: &str) -> String {
    tool_name.trim().to_ascii_lowercase()
}

/// A command line, which some tools give as the arguments of a shell.
pub fn command_line<'n>(command: Node<'n>) -> &'n str {
    command.elements().last().unwrap_or(command).as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_one_class_in_every_agent() {
        for tool in Agent::tables().flat_map(|table| table.tools) {
            for name in tool.names {
                assert_eq!(canonical_name(name), *name);
                assert_eq!(ToolClass::of(name), tool.class, "{name}");
            }
        }
    }
}
