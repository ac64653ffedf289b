//! Tools that the user's config gives a role. A call of one is read as a call of the usual tool with that role.

use std::collections::BTreeMap;

use context_gateway_json_edit::{Edit, Fields, Step};
use serde::Deserialize;

use crate::tool::canonical_name;

/// What a tool does, and the names of the arguments that say to what.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, serde::Serialize))]
#[serde(tag = "role", rename_all = "lowercase", deny_unknown_fields, expecting = "an object with a role")]
#[allow(missing_docs)]
pub enum OwnTool {
    /// Prints a file.
    Read { path: String },
    /// Runs a command line in a POSIX shell.
    Shell { command: String },
    /// Writes a whole file.
    Write { path: String, content: String },
    /// Replaces text in a file.
    Edit { path: String, old: String, new: String },
    /// Gives its input to a model or a person, so a placeholder stays as it is.
    Message {},
}

/// A call in the usual tool's terms.
pub(crate) struct Translation {
    pub tool: &'static str,
    pub input: String,
    /// The usual name of each argument, and its own.
    names: Vec<(&'static str, String)>,
}

impl Translation {
    /// `None` if the config does not name the tool, or the call lacks one of its arguments.
    pub fn of(tools: &BTreeMap<String, OwnTool>, tool_name: &str, input: impl FnOnce() -> String) -> Option<Self> {
        let (_, own) = tools.iter().find(|(name, _)| canonical_name(name) == canonical_name(tool_name))?;
        let (tool, names) = match own.clone() {
            OwnTool::Read { path } => ("read", vec![("path", path)]),
            OwnTool::Shell { command } => ("bash", vec![("command", command)]),
            OwnTool::Write { path, content } => ("write", vec![("path", path), ("content", content)]),
            OwnTool::Edit { path, old, new } => ("edit", vec![("path", path), ("oldText", old), ("newText", new)]),
            OwnTool::Message {} => ("send_message", Vec::new()),
        };
        let input = input();
        let fields = Fields::parse(&input)?;
        let member = |(usual, own): &(&str, String)| Some(format!("\"{usual}\":{}", fields.json(own)?));
        let members: Vec<String> = names.iter().map(member).collect::<Option<_>>()?;
        Some(Self { tool, input: format!("{{{}}}", members.join(",")), names })
    }

    /// Makes an edit of the translated input fit the call's own.
    pub fn translate_back(&self, edit: &mut Edit) {
        if let Some(Step::Key(key)) = edit.path.first_mut()
            && let Some((_, own)) = self.names.iter().find(|(usual, _)| usual == key)
        {
            own.clone_into(key);
        }
    }
}
