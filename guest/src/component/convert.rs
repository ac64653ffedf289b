//! Between the generated types and the crate's own. Each line names every field or case, so the compiler notices
//! when one side changes without the other.

use context_gateway_json_edit as json_edit;
use context_gateway_test_output::Verdict;

use super::{about, dialogue, documents, files, gateway, secrets, setup, telemetry, tools};
use crate::{config, firewall, json, normalize, observe, restore, sanitize, tool, workplace};

pub(super) trait Convert<T> {
    fn convert(self) -> T;
}

macro_rules! conversions {
    ($($from:ty => $to:ty, |$value:pat_param| $body:expr;)*) => {$(
        impl Convert<$to> for $from {
            fn convert(self) -> $to {
                let $value = self;
                $body
            }
        }
    )*};
}

macro_rules! unchanged {
    ($($type:ty),*) => { conversions! { $($type => $type, |value| value;)* } };
}

macro_rules! records {
    ($($from:ty => $to:ty { $($field:ident),* })*) => {$(
        impl Convert<$to> for $from {
            fn convert(self) -> $to {
                type To = $to;
                let Self { $($field),* } = self;
                To { $($field: $field.convert()),* }
            }
        }
    )*};
}

macro_rules! variants {
    ($($from:ty => $to:ty { $($case:ident $(($payload:ident))?),* })*) => {$(
        impl Convert<$to> for $from {
            fn convert(self) -> $to {
                match self {
                    $(Self::$case $(($payload))? => <$to>::$case $(($payload.convert()))?,)*
                }
            }
        }
    )*};
}

impl<A: Convert<B>, B> Convert<Vec<B>> for Vec<A> {
    fn convert(self) -> Vec<B> {
        self.into_iter().map(A::convert).collect()
    }
}

impl<A: Convert<B>, B> Convert<Option<B>> for Option<A> {
    fn convert(self) -> Option<B> {
        self.map(A::convert)
    }
}

impl<A: Convert<B>, B, E: Convert<F>, F> Convert<Result<B, F>> for Result<A, E> {
    fn convert(self) -> Result<B, F> {
        self.map(A::convert).map_err(E::convert)
    }
}

unchanged!((), bool, u8, u32, u64, String, (String, String));

conversions! {
    usize => u32, |count| count as u32;
    &str => String, |text| text.to_owned();
    observe::Tallies => Vec<telemetry::Tally>, |tallies| tallies.0.convert();
    observe::CallsInFlight => setup::ModeError, |calls| setup::ModeError::CallsInFlight(calls.0.convert());
    json::InputError => documents::InputError, |error| match error {
        json::InputError::InvalidJson => documents::InputError::InvalidJson,
        json::InputError::TooLarge => documents::InputError::TooLarge(json::MAX_DOCUMENT_BYTES.convert()),
        json::InputError::TooDeep => documents::InputError::TooDeep(json::MAX_DEPTH.convert()),
    };
}

// From the host.

records! {
    setup::Settings => crate::Settings { key, config, environment }
    setup::ConfigLayer => config::Layer { source, name, contents }
    tools::ToolCall => tool::ToolCall { id, tool_name, input }
    tools::ToolResult => tool::ToolResult { call_id, tool_name, content, details, structured_content, outcome }
    tools::Image => tool::Image { mime_type, base64_length }
    tools::Evidence => restore::Evidence { file, answer }
    gateway::Model => sanitize::Model { provider, id }
    files::Workplace => workplace::Workplace { agent, directory, project, home, is_live, offers_choices }
    files::Location => restore::Location { path, tracking }
    dialogue::HostFacts => crate::dialogue::HostFacts { agent_version, user_config, key_path, problems }
}

variants! {
    setup::ConfigSource => config::Source { User, Project }
    setup::Mode => config::Mode { Off, Observe }
    tools::Part => tool::Part { Text(text), Image(image), Other(json) }
    tools::Outcome => tool::Outcome { Succeeded, Failed, Cancelled }
    tools::TargetFile => restore::TargetFile { Contents(bytes), Unreadable }
    tools::Answer => restore::Answer { Confirmed, Declined, Unanswered }
    secrets::Destination => firewall::Destination { SessionLog, Provider, Display, Audit }
    files::Entry => firewall::Entry { Absent, File(bytes), Folder(names) }
    files::Tracking => restore::Tracking { Ignored, NoRepository, NotIgnored }
    dialogue::Choice => restore::Choice { No, Once, Session, Always, KeepPlaceholder }
}

// To the host.

records! {
    json_edit::Edit => documents::Edit { path, action }
    normalize::Normalization => tools::Normalization { edits, log_bytes }
    tool::Question => tools::Question { title, message, timeout_ms }
    firewall::Finding => secrets::Finding { kind, placeholder, occurrences, is_new, reaches_provider }
    firewall::Redaction => secrets::Redaction { edits, findings }
    firewall::RedactedText => secrets::RedactedText { text, findings }
    firewall::WantedFile => files::WantedFile { path, max_bytes }
    firewall::Description => secrets::Secret {
        placeholder, title, name, source, rule, grade, is_certain, rotate, expires, uses
    }
    firewall::Sighting => secrets::Sighting { line, name, verdict }
    restore::LabelledChoice => dialogue::LabelledChoice { choice, label }
    crate::dialogue::Notice => dialogue::Notice { text, is_warning }
    crate::dialogue::Reply => dialogue::Reply { text, is_error, is_secret, user_config }
    crate::dialogue::Completion => dialogue::Completion { value, label, description }
    config::Problem => setup::ConfigProblem { file, line, cause, layer_skipped }
    crate::Status => setup::Status {
        mode, firewall, session_hygiene, normalize, native_compact, user_rules, project_rules, allowed, secrets_hidden,
        config_problems
    }
    observe::Observation => telemetry::Observation { class, counters, is_repeat, duplicate_bytes, test_run }
    observe::TestRun => telemetry::TestRun { verdict, hidden_failure }
    observe::Counters => telemetry::Counters {
        results, errors, content_bytes, text_bytes, image_bytes, details_bytes, upstream_truncated_results,
        over_budget_results, potential_bytes_over_budget
    }
    observe::ClassCounters => telemetry::ClassCounters { class, counters }
    observe::Tally => telemetry::Tally { name, count }
    observe::NativePolicyCounters => telemetry::NativePolicyCounters { results, refusals, full_overrides, by_reason }
    observe::TestOutputCounters => telemetry::TestOutputCounters {
        results, scan_limited_results, compact_candidates, passthrough_recommended, potential_bytes_saved,
        by_classification, by_format, by_verdict, hidden_failures
    }
    observe::Snapshot => telemetry::Snapshot {
        total, by_class, pending_calls, unbound_results, repeat_candidate_count, retrieval_calls, native_policy,
        test_output
    }
    crate::about::Capability => about::Capability { surface, support, strategy, lifetime }
    crate::about::Limits => about::Limits {
        document_bytes, nesting_depth, config_bytes, look_ahead_bytes, known_values, remembered_placeholders
    }
    crate::about::Description => about::Description {
        version, capabilities, limits, vendor_formats, placeholder_note, raw_in_live_log
    }
}

variants! {
    json_edit::Step => documents::Step { Key(key), Index(index) }
    json_edit::Action => documents::Action { Set(json), Remove, Rename(key) }
    tool::Decision => tools::Decision { Run(edits), Refuse(reason), ReadFile(path), Confirm(question) }
    restore::Choice => dialogue::Choice { No, Once, Session, Always, KeepPlaceholder }
    firewall::Grade => secrets::Grade { Credential, Example }
    firewall::Judgement => secrets::Judgement { Hidden(secret), Kept(reason) }
    config::Mode => setup::Mode { Off, Observe }
    crate::AllowError => setup::AllowError { NotAPlaceholder, BrokenConfig(problem) }
    Verdict => telemetry::Verdict { Passed, Failed, Unknown }
    tool::ToolClass => telemetry::ToolClass {
        CodeRead, Shell, RepoSearch, RepoAst, RepoStructure, AstGrep, Mutation, Web, Subagent, Other
    }
    about::Remark => crate::about::Remark {
        ReviewAdvice, UnreviewableEdit, UnreviewableInSubagent, InputChanged, DeniedWithValues, AskedWithValues,
        WrittenBySubagent, FileLeftRaw
    }
    crate::about::Support => about::Support { Supported, Limited, Unsupported }
    crate::about::Strategy => about::Strategy { ParseInObserve, NativePassthrough, None }
    crate::about::Lifetime => about::Lifetime { CurrentResult, ProducerManaged, VisualMessage, None }
}
