//! Fixed facts about this build.
#![allow(missing_docs)] // The types mirror `wit/about.wit`, which documents them.

use context_gateway_scanner as scanner;

use crate::{config, firewall, json, recovery, remarks};

/// Part of every system prompt, so a change to it costs every user their prompt cache once.
pub(crate) const PLACEHOLDER_NOTE: &str = "Text of the form <SECRET:kind:id> is a placeholder for a real credential that is hidden \
    from you. The same id is the same value, and different ids are different values. Copy a placeholder unchanged into a \
    command, a script or a file, and the real value is put in, escaped as its place needs. The user is asked first if it \
    would go to a foreign host, or into a file that git would take. Files, diffs and commits hold the real value where you \
    see a placeholder, so never commit one. In a commit message, pull request, issue or mail a placeholder stays as text: \
    name the variable there instead.";

const UNCHECKED_CALL: &str =
    "Context Gateway could not check this call for placeholders, so it did not run. Try it with different input.";

const RAW_IN_LIVE_LOG: [&str; 4] = [
    "The model's own tool arguments, because changing them would change what runs. They are redacted in requests.",
    "The text of a `!` command, where the host cannot intercept it. It is redacted in requests.",
    "Signed reasoning, which the provider rejects if it is changed.",
    "The files in which an agent keeps long output. A plugin cleans them when the turn ends.",
];

#[derive(Clone, Copy, Debug)]
pub enum Support {
    Supported,
    Limited,
    Unsupported,
}

#[derive(Clone, Copy, Debug)]
pub enum Strategy {
    ParseInObserve,
    NativePassthrough,
    None,
}

#[derive(Clone, Copy, Debug)]
pub enum Lifetime {
    CurrentResult,
    ProducerManaged,
    VisualMessage,
    None,
}

#[derive(Debug)]
pub struct Capability {
    pub surface: &'static str,
    pub support: Support,
    pub strategy: Strategy,
    pub lifetime: Lifetime,
}

const CAPABILITIES: [(&str, Support, Strategy, Lifetime); 8] = [
    ("test/build", Support::Limited, Strategy::ParseInObserve, Lifetime::CurrentResult),
    ("mutation/LSP", Support::Supported, Strategy::NativePassthrough, Lifetime::CurrentResult),
    ("web/document", Support::Limited, Strategy::NativePassthrough, Lifetime::CurrentResult),
    ("structured JSON", Support::Limited, Strategy::NativePassthrough, Lifetime::CurrentResult),
    ("subagent result", Support::Limited, Strategy::NativePassthrough, Lifetime::ProducerManaged),
    ("visual/image", Support::Supported, Strategy::NativePassthrough, Lifetime::VisualMessage),
    ("direct browser", Support::Unsupported, Strategy::None, Lifetime::None),
    ("direct MCP", Support::Unsupported, Strategy::None, Lifetime::None),
];

#[derive(Debug)]
pub struct Limits {
    pub document_bytes: usize,
    pub nesting_depth: usize,
    pub config_bytes: usize,
    pub look_ahead_bytes: usize,
    pub known_values: usize,
    pub remembered_placeholders: usize,
}

#[derive(Debug)]
pub struct Wording {
    pub unchecked_call: &'static str,
    pub withheld_result: &'static str,
    pub withheld_text: &'static str,
    pub remarks: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Description {
    pub version: &'static str,
    pub capabilities: Vec<Capability>,
    pub limits: Limits,
    pub vendor_formats: usize,
    pub wording: Wording,
    pub raw_in_live_log: Vec<&'static str>,
}

/// Describes this build.
pub fn describe() -> Description {
    Description {
        version: env!("CARGO_PKG_VERSION"),
        capabilities: CAPABILITIES
            .map(|(surface, support, strategy, lifetime)| Capability { surface, support, strategy, lifetime })
            .into(),
        limits: Limits {
            document_bytes: json::MAX_DOCUMENT_BYTES,
            nesting_depth: json::MAX_DEPTH,
            config_bytes: config::MAX_CONFIG_BYTES,
            look_ahead_bytes: scanner::LOOK_AHEAD_BYTES,
            known_values: scanner::MAX_KNOWN_VALUES,
            remembered_placeholders: firewall::MAX_PLACEHOLDERS,
        },
        vendor_formats: scanner::vendor_format_count(),
        wording: Wording {
            unchecked_call: UNCHECKED_CALL,
            withheld_result: recovery::WITHHELD_RESULT,
            withheld_text: recovery::WITHHELD_TEXT,
            remarks: remarks::all(),
        },
        raw_in_live_log: RAW_IN_LIVE_LOG.into(),
    }
}
