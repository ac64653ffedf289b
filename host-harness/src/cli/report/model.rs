//! The report as data. It is also the JSON form, which `docs/report.md` documents: add to it, and rename nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use context_gateway::session_log::EntryKind;
use serde::{Serialize, Serializer};

use super::telemetry::Telemetry;

const FORMAT_VERSION: u32 = 1;
/// How many results, reads and runs are listed.
const MAX_LISTED: usize = 20;
/// How many sessions get a curve.
const MAX_CURVES: usize = 5;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(serialize_with = "format_version")]
    pub version: (),
    pub sessions: u64,
    pub lines: u64,
    pub torn_lines: u64,
    pub tool_calls: u64,
    pub unreadable: Vec<Unreadable>,
    /// By placeholder id.
    #[serde(serialize_with = "most_urgent_first")]
    pub secrets: BTreeMap<String, Secret>,
    pub bytes: Bytes,
    pub by_role: BTreeMap<EntryKind, Bytes>,
    pub by_tool_class: BTreeMap<String, ToolBytes>,
    pub largest_results: Vec<LargeResult>,
    pub repeated_reads: Listed<RepeatedRead>,
    pub normalize: Listed<Located>,
    pub test_runs: TestRuns,
    pub context_growth: Vec<Curve>,
    pub telemetry: Telemetry,
}

#[derive(Debug, Serialize)]
pub struct Unreadable {
    pub file: String,
    pub cause: String,
}

/// Ordered by time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub timestamp: Option<String>,
    pub file: String,
    pub line: u64,
    pub role: EntryKind,
    pub tool: Option<String>,
    pub call_id: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Secret {
    pub kind: String,
    pub placeholder: String,
    pub occurrences: u64,
    pub sessions: u64,
    pub reaches_provider: bool,
    pub first_seen: Place,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Bytes {
    pub model_visible: u64,
    pub log_only: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolBytes {
    pub calls: u64,
    pub argument_bytes: u64,
    pub result_bytes: u64,
    pub log_only_bytes: u64,
}

/// A result, and what its call was about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Located {
    #[serde(flatten)]
    pub place: Place,
    pub subject: String,
}

#[derive(Debug, Serialize)]
pub struct LargeResult {
    pub bytes: u64,
    #[serde(flatten)]
    pub result: Located,
}

#[derive(Debug, Serialize)]
pub struct RepeatedRead {
    pub repeats: u64,
    pub bytes: u64,
    /// The first repeat.
    #[serde(flatten)]
    pub result: Located,
}

/// Totals over some results, and the foremost of them.
#[derive(Debug, Serialize)]
pub struct Listed<T> {
    pub results: u64,
    pub bytes: u64,
    pub listed: Vec<T>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TestRuns {
    pub runs: u64,
    pub passed: u64,
    pub failed: u64,
    pub unknown: u64,
    pub hidden_failures: u64,
    /// The newest hidden failures.
    pub listed: Vec<Located>,
}

/// The size of one session's context after each reply.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Curve {
    pub file: String,
    pub peak_bytes: u64,
    pub bytes_by_turn: Vec<u64>,
}

impl Report {
    /// Adds `other`. After [`Self::sorted`], the order of merging makes no difference.
    pub fn merge(&mut self, other: Self) {
        self.sessions += other.sessions;
        self.lines += other.lines;
        self.torn_lines += other.torn_lines;
        self.tool_calls += other.tool_calls;
        self.unreadable.extend(other.unreadable);
        other.secrets.into_values().for_each(|secret| self.add_secret(secret));
        other.by_role.into_iter().for_each(|(role, bytes)| self.add_bytes(role, bytes));
        for (class, bytes) in other.by_tool_class {
            let total = self.by_tool_class.entry(class).or_default();
            total.calls += bytes.calls;
            total.argument_bytes += bytes.argument_bytes;
            total.result_bytes += bytes.result_bytes;
            total.log_only_bytes += bytes.log_only_bytes;
        }
        self.largest_results.extend(other.largest_results);
        self.repeated_reads.merge(other.repeated_reads);
        self.normalize.merge(other.normalize);
        self.test_runs.merge(other.test_runs);
        self.context_growth.extend(other.context_growth);
        self.telemetry.merge(other.telemetry);
        self.keep_foremost();
    }

    pub fn add_secret(&mut self, mut secret: Secret) {
        // The id alone identifies a value, which two sessions may have met under different kinds.
        let id = secret.placeholder.rsplit(':').next().unwrap_or_default().to_owned();
        match self.secrets.entry(id) {
            Entry::Vacant(slot) => drop(slot.insert(secret)),
            Entry::Occupied(slot) => {
                let known = slot.into_mut();
                let is_same_session = known.first_seen.file == secret.first_seen.file;
                if secret.first_seen.sort_key() < known.first_seen.sort_key() {
                    std::mem::swap(known, &mut secret);
                }
                known.occurrences += secret.occurrences;
                known.sessions += if is_same_session { 0 } else { secret.sessions };
                known.reaches_provider |= secret.reaches_provider;
            }
        }
    }

    pub fn add_bytes(&mut self, role: EntryKind, bytes: Bytes) {
        for total in [&mut self.bytes, self.by_role.entry(role).or_default()] {
            total.model_visible += bytes.model_visible;
            total.log_only += bytes.log_only;
        }
    }

    /// Cuts each list to its foremost entries.
    pub fn keep_foremost(&mut self) {
        keep(&mut self.largest_results, MAX_LISTED, |large| (Reverse(large.bytes), large.result.clone()));
        keep(&mut self.repeated_reads.listed, MAX_LISTED, |read| (Reverse(read.bytes), read.result.clone()));
        keep(&mut self.normalize.listed, MAX_LISTED, |result| Reverse(result.clone()));
        keep(&mut self.test_runs.listed, MAX_LISTED, |result| Reverse(result.clone()));
        keep(&mut self.context_growth, MAX_CURVES, |curve| (Reverse(curve.peak_bytes), curve.file.clone()));
    }

    pub fn sorted(mut self) -> Self {
        self.unreadable.sort_by(|a, b| a.file.cmp(&b.file));
        self
    }

    /// Those that reached a provider first, since they are the ones to rotate, and then the oldest.
    pub fn secrets_by_urgency(&self) -> Vec<&Secret> {
        by_urgency(&self.secrets)
    }

    /// The classes with the most bytes for the model first.
    pub fn tool_classes_by_size(&self) -> Vec<(&str, ToolBytes)> {
        let mut classes: Vec<_> = self.by_tool_class.iter().map(|(class, bytes)| (class.as_str(), *bytes)).collect();
        classes.sort_by_key(|(_, bytes)| Reverse(bytes.model_visible()));
        classes
    }
}

impl Place {
    /// A torn line has no time, and must not pass for the earliest.
    fn sort_key(&self) -> (bool, &Self) {
        (self.timestamp.is_none(), self)
    }

    /// The day, from an ISO 8601 time.
    pub fn date(&self) -> &str {
        self.timestamp.as_deref().and_then(|time| time.get(..10)).unwrap_or("undated")
    }
}

impl ToolBytes {
    pub fn model_visible(&self) -> u64 {
        self.argument_bytes + self.result_bytes
    }
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self { results: 0, bytes: 0, listed: Vec::new() }
    }
}

impl<T> Listed<T> {
    fn merge(&mut self, other: Self) {
        self.results += other.results;
        self.bytes += other.bytes;
        self.listed.extend(other.listed);
    }
}

impl TestRuns {
    fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.passed += other.passed;
        self.failed += other.failed;
        self.unknown += other.unknown;
        self.hidden_failures += other.hidden_failures;
        self.listed.extend(other.listed);
    }
}

fn keep<T, K: Ord>(list: &mut Vec<T>, length: usize, rank: impl FnMut(&T) -> K) {
    list.sort_by_cached_key(rank);
    list.truncate(length);
}

fn by_urgency(secrets: &BTreeMap<String, Secret>) -> Vec<&Secret> {
    let mut secrets: Vec<&Secret> = secrets.values().collect();
    secrets.sort_by_key(|&secret| (!secret.reaches_provider, secret.first_seen.sort_key()));
    secrets
}

fn most_urgent_first<S: Serializer>(secrets: &BTreeMap<String, Secret>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(by_urgency(secrets))
}

fn format_version<S: Serializer>((): &(), serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u32(FORMAT_VERSION)
}
