//! Tool calls and results, as every stage sees them.

use std::borrow::Cow;

/// Who made a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Caller {
    Model,
    User,
}

/// A call of a tool.
#[derive(Clone, Debug)]
pub struct ToolCall {
    /// Unique among calls in flight.
    pub id: String,
    /// As the model spelt it.
    pub tool_name: String,
    /// The arguments, as JSON.
    pub input: String,
    /// Only the model's calls are reviewed.
    pub caller: Caller,
    /// The folder that it runs in, if that is not the working folder.
    pub directory: Option<String>,
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Outcome {
    Succeeded,
    Failed,
    Cancelled,
    /// It has not ended.
    Running,
}

/// An image, without its data.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Image {
    pub mime_type: String,
    pub base64_length: u32,
}

/// One element of a result's content.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Part {
    Text(String),
    Image(Image),
    /// Any other element, as JSON.
    Other(String),
}

/// What a tool returned.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct ToolResult {
    pub call_id: String,
    pub tool_name: String,
    pub content: Vec<Part>,
    /// JSON that is stored and not sent.
    pub details: Option<String>,
    /// JSON for scripts.
    pub structured_content: Option<String>,
    pub outcome: Outcome,
}

impl ToolResult {
    /// Takes what a handler left of the output. Which call this answers, and how that ended, are not for it to change.
    pub fn take_output_of(&mut self, handled: Self) {
        let Self { content, details, structured_content, .. } = handled;
        (self.content, self.details, self.structured_content) = (content, details, structured_content);
    }

    /// The text that the model is given: all text parts, with nothing between them.
    pub fn delivered_text(&self) -> Cow<'_, str> {
        match self.content.as_slice() {
            [Part::Text(text)] => text.into(),
            parts => parts.iter().map(|part| if let Part::Text(text) = part { text } else { "" }).collect(),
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
        match canonical_name(tool_name).as_str() {
            "read" | "read_file" => Self::CodeRead,
            "bash" | "shell" | "powershell" | "run_shell_command" => Self::Shell,
            "exec" | "exec_command" | "shell_command" => Self::Shell,
            "repo_search" => Self::RepoSearch,
            "repo_ast" => Self::RepoAst,
            "repo_structure" => Self::RepoStructure,
            "ast_grep" => Self::AstGrep,
            "write" | "edit" | "apply_patch" | "ast_apply" | "multiedit" => Self::Mutation,
            "notebookedit" | "write_file" | "replace" => Self::Mutation,
            "web_search" | "web_fetch" | "websearch" | "webfetch" | "google_web_search" => Self::Web,
            "agent" | "task" | "spawn_agent" => Self::Subagent,
            name if name == "subagents" || name.starts_with("async_subagents_") => Self::Subagent,
            _ => Self::Other,
        }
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
