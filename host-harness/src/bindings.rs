use context_gateway_json_edit::{Action, Edit, Step};

pub(crate) use self::generated::exports::context_gateway::plugin::{documents, gateway, recovery};
pub(crate) use self::generated::{Plugin as Exports, PluginPre as ExportsPre};

#[allow(unsafe_code, missing_docs)]
mod generated {
    wasmtime::component::bindgen!({ path: "../wit", world: "plugin", additional_derives: [serde::Serialize, PartialEq] });
}

/// The types of the contract, as `wit/` declares and documents them.
pub mod types {
    use super::generated::exports::context_gateway::plugin as wit;
    pub use wit::about::{Capability, Description, Lifetime, Limits, Strategy, Support};
    pub use wit::dialogue::{Choice, Completion, HostFacts, LabelledChoice, Notice, Reply};
    pub use wit::documents::InputError;
    pub use wit::files::{Location, Tracking, Workplace};
    pub use wit::gateway::Model;
    pub use wit::secrets::{Destination, Finding, Grade, Judgement, RedactedText, Secret, Sighting};
    pub use wit::setup::{
        AllowError, ConfigLayer, ConfigProblem, ConfigSource, LifecycleEvent, Mode, ModeError, OpenError, Settings,
        Status,
    };
    pub use wit::telemetry::{
        ClassCounters, Counters, NativePolicyCounters, Observation, Snapshot, Tally, TestOutputCounters, TestRun,
        ToolClass, Verdict,
    };
    pub use wit::tools::{Answer, Outcome, Question, TargetFile, ToolCall};
    pub(crate) use wit::{
        files::{Entry, WantedFile},
        secrets::Redaction,
        tools::{Decision, Evidence, Image, Part, ToolResult},
    };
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
