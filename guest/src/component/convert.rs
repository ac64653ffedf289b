//! Between the generated types and the crate's own. Each line names every field or case, so the compiler notices
//! when one side changes without the other.

use context_gateway_json_edit as json_edit;
use context_gateway_test_output::Verdict;

use super::{about, dialogue, documents, gateway, secrets, setup, tasks, telemetry, tools};
use crate::{config, firewall, flow, json, observe, restore, sanitize, tool};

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
    json::InputError => documents::InputError, |error| match error {
        json::InputError::InvalidJson => documents::InputError::InvalidJson,
        json::InputError::TooLarge => documents::InputError::TooLarge(json::MAX_DOCUMENT_BYTES.convert()),
        json::InputError::TooDeep => documents::InputError::TooDeep(json::MAX_DEPTH.convert()),
    };
}

// From the host.

records! {
    setup::Workplace => flow::Surroundings { agent, agent_version, directory, home, environment, is_live, spare_key }
    setup::Past => flow::Past { entries, calls, mode, has_failed }
    tools::ToolCall => tool::ToolCall { id, tool_name, input, caller, directory }
    tools::ToolResult => tool::ToolResult { call_id, tool_name, content, details, structured_content, outcome }
    tools::Image => tool::Image { mime_type, base64_length }
    tasks::Exit => flow::Exit { status, output, is_cut }
    gateway::Request => flow::Request { route, payload }
    gateway::ReplyPiece => flow::ReplyPiece { exchange, route, bytes, is_last }
    gateway::Model => sanitize::Model { provider, id }
}

variants! {
    setup::Mode => config::Mode { Off, Observe }
    setup::LifecycleEvent => flow::LifecycleEvent { SessionStart, TreeNavigation, Shutdown, DirectoryChange(folder) }
    gateway::Traffic => flow::Traffic { Request(request), Reply(piece), Broken(exchange), Hook(input) }
    tools::Caller => tool::Caller { Model, User }
    tools::Part => tool::Part { Text(text), Image(image), Other(json) }
    tools::Outcome => tool::Outcome { Succeeded, Failed, Cancelled, Running }
    tasks::Answer => flow::Answer {
        Nothing, Failed(reason), Bytes(bytes), Names(names), Path(path), Exit(exit), Choice(choice), Later,
        Time(seconds), Result(result), Other(json)
    }
    secrets::Destination => firewall::Destination { SessionLog, Provider, Display, Audit, RewrittenLog }
    dialogue::Choice => restore::Choice { No, Once, Session, Always, KeepPlaceholder }
}

// To the host.

records! {
    flow::Waiting => tasks::Waiting { ticket, need }
    flow::Reading => tasks::Reading { path, max_bytes, is_optional }
    flow::Saving => tasks::Saving { path, contents, replaces }
    flow::GitRun => tasks::GitRun { folder, arguments, environment, input, timeout_ms, max_bytes }
    flow::Conclusion => tasks::Conclusion {
        decision, notices, footer, for_model, findings, revision, observation, normalized_bytes
    }
    json_edit::Edit => documents::Edit { path, action }
    restore::Question => dialogue::Question { title, message, choices, timeout_ms }
    firewall::Finding => secrets::Finding { kind, placeholder, occurrences, is_new, reaches_provider }
    firewall::RedactedText => secrets::RedactedText { text, findings }
    firewall::Description => secrets::Secret {
        placeholder, title, name, source, rule, grade, is_certain, rotate, expires, uses
    }
    firewall::Sighting => secrets::Sighting { line, name, verdict }
    restore::LabelledChoice => dialogue::LabelledChoice { choice, label }
    crate::dialogue::Notice => dialogue::Notice { text, is_warning }
    crate::dialogue::Reply => dialogue::Reply { text, is_error, is_secret }
    crate::dialogue::Completion => dialogue::Completion { value, label, description }
    config::Problem => setup::ConfigProblem { file, line, cause, layer_skipped }
    crate::Status => setup::Status {
        mode, firewall, session_hygiene, normalize, native_compact, user_rules, project_rules, allowed, secrets_hidden,
        is_full, revision, placeholder_note, project, user_config_path, config_files, config_problems, key_path,
        key_problem
    }
    crate::ConfigFile => setup::ConfigFile { source, path }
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
        version, capabilities, limits, vendor_formats, wording, raw_in_live_log
    }
    crate::about::Wording => about::Wording { unchecked_call, withheld_result, withheld_text, remarks }
}

variants! {
    json_edit::Step => documents::Step { Key(key), Index(index) }
    json_edit::Action => documents::Action { Set(json), Remove, Rename(key) }
    flow::Task => tasks::Task { Waiting(waiting), Done(conclusion) }
    flow::Need => tasks::Need {
        Read(reading), Locate(path), Resolve(path), Save(saving), Remove(path), Git(run), Ask(question), AskSecret(name),
        Random(count), Clock, Enrich(paths), Handle(edits), Other(need)
    }
    flow::Decision => tasks::Decision { Proceed(edits), Refuse(reason), Unchecked(error), Reply(reply), Deliver(bytes) }
    restore::Choice => dialogue::Choice { No, Once, Session, Always, KeepPlaceholder }
    firewall::Grade => secrets::Grade { Credential, Example }
    firewall::Judgement => secrets::Judgement { Hidden(secret), Kept(reason) }
    config::Mode => setup::Mode { Off, Observe }
    config::Source => setup::ConfigSource { User, Project }
    Verdict => telemetry::Verdict { Passed, Failed, Unknown }
    tool::ToolClass => telemetry::ToolClass {
        CodeRead, Shell, RepoSearch, RepoAst, RepoStructure, AstGrep, Mutation, Web, Subagent, Other
    }
    crate::about::Support => about::Support { Supported, Limited, Unsupported }
    crate::about::Strategy => about::Strategy { ParseInObserve, NativePassthrough, None }
    crate::about::Lifetime => about::Lifetime { CurrentResult, ProducerManaged, VisualMessage, None }
}
