use context_gateway_json_edit::{Action, Edit, Step};

pub(crate) use self::generated::exports::context_gateway::plugin::{documents, gateway, recovery};
pub(crate) use self::generated::{Plugin as Exports, PluginPre as ExportsPre};

#[allow(unsafe_code, missing_docs)]
mod generated {
    wasmtime::component::bindgen!({
        path: "../wit",
        world: "plugin",
        additional_derives: [serde::Serialize, serde::Deserialize, PartialEq],
    });
}

/// The types of the contract, as `wit/` declares and documents them.
pub mod types {
    use super::generated::exports::context_gateway::plugin as wit;
    pub use wit::about::{Capability, Description, Lifetime, Limits, Strategy, Support, Wording};
    pub use wit::dialogue::{Choice, Completion, LabelledChoice, Notice, Question, Reply};
    pub use wit::documents::InputError;
    pub use wit::gateway::Model;
    pub use wit::secrets::{Destination, Finding, Grade, Judgement, RedactedText, Secret, Sighting};
    pub use wit::setup::{ConfigFile, ConfigProblem, ConfigSource, LifecycleEvent, Mode, Past, Status, Workplace};
    pub use wit::tasks::{Answer, Exit, GitRun, Need, Reading, Saving};
    pub(crate) use wit::tasks::{Conclusion, Decision, Task, Waiting};
    pub use wit::telemetry::{
        ClassCounters, Counters, NativePolicyCounters, Observation, Snapshot, Tally, TestOutputCounters, TestRun,
        ToolClass, Verdict,
    };
    pub use wit::tools::{Caller, Outcome, ToolCall};
    pub(crate) use wit::tools::{Image, Part, ToolResult};
}

impl Default for types::Past {
    /// That of a new session.
    fn default() -> Self {
        Self { entries: Vec::new(), calls: Vec::new(), mode: None, has_failed: false }
    }
}

impl types::ToolCall {
    /// A call of the model's, in the session's working folder. `input` is JSON.
    pub fn new(id: impl Into<String>, tool_name: impl Into<String>, input: impl Into<String>) -> Self {
        let caller = types::Caller::Model;
        Self { id: id.into(), tool_name: tool_name.into(), input: input.into(), caller, directory: None }
    }
}

impl types::Need {
    /// Whether the agent must answer it, and not the machine.
    pub(crate) fn is_for_agent(&self) -> bool {
        matches!(self, Self::Resolve(_) | Self::Ask(_) | Self::Enrich(_) | Self::Handle(_))
    }
}

impl types::Answer {
    /// How much it gives the plugin to read.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Exit(exit) => exit.output.len(),
            _ => 0,
        }
    }
}

impl types::Decision {
    /// The edits with which a checked value may go on.
    pub(crate) fn into_edits(self) -> Result<Vec<documents::Edit>, crate::Fault> {
        match self {
            Self::Proceed(edits) => Ok(edits),
            Self::Unchecked(error) => Err(error.into()),
            Self::Refuse(_) | Self::Reply(_) | Self::Deliver(_) => Err(crate::Fault::Trapped),
        }
    }
}

/// Applies the component's edits to the host's own text.
pub(crate) fn apply(json: &str, answer: Vec<documents::Edit>) -> Result<String, crate::Fault> {
    Ok(context_gateway_json_edit::apply(json, &edits(answer))?)
}

pub(crate) fn edits(answer: Vec<documents::Edit>) -> Vec<Edit> {
    let step = |step| match step {
        documents::Step::Key(key) => Step::Key(key),
        documents::Step::Index(index) => Step::Index(index),
    };
    let edit = |edit: documents::Edit| Edit {
        path: edit.path.into_iter().map(step).collect(),
        action: match edit.action {
            documents::Action::Set(json) => Action::Set(json),
            documents::Action::Remove => Action::Remove,
            documents::Action::Rename(key) => Action::Rename(key),
        },
    };
    answer.into_iter().map(edit).collect()
}
