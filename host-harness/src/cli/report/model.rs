//! The report as data. It is also the JSON form, which `docs/report.md` documents: add to it, and rename nothing.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use context_gateway::session_log::{Agent, EntryKind, Unreadable};
use serde::{Serialize, Serializer};

use super::secrets::{FileName, Place, Secrets};
use super::telemetry::Telemetry;
use super::tokens::{Requests, Tokens};
use crate::sessions::ScrubbedIds;
use crate::stored::Item;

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
    pub side_files: u64,
    pub lines: u64,
    pub torn_lines: u64,
    pub tool_calls: u64,
    pub unreadable: Vec<Unreadable>,
    pub to_rotate: u64,
    pub kept_from_provider: u64,
    pub scrubbed: u64,
    pub secrets: Secrets,
    /// In order of file.
    pub session_list: Vec<ListedSession>,
    /// The ids of the placeholders that stand in text for a provider.
    #[serde(skip)]
    pub hidden_ids: BTreeSet<String>,
    /// The files that hold the whole of a long output, each with the session that names it.
    #[serde(skip)]
    pub overflow_paths: Vec<(Item, PathBuf)>,
    #[serde(skip)]
    pub requests: Requests,
    pub tokens: Tokens,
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
#[serde(rename_all = "camelCase")]
pub struct ListedSession {
    pub file: FileName,
    pub agent: Agent,
    pub project: Option<String>,
    pub first_prompt: Option<String>,
    pub started_at: Option<String>,
    pub to_rotate: u64,
    /// Of its secrets.
    #[serde(skip)]
    pub ids: Vec<String>,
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
    pub estimated_tokens: u64,
}

/// A result, and what its call was about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Located {
    #[serde(flatten)]
    pub place: Place,
    pub subject: String,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LargeResult {
    pub bytes: u64,
    pub estimated_tokens: u64,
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
    pub file: FileName,
    pub peak_bytes: u64,
    pub bytes_by_turn: Vec<u64>,
}

impl Report {
    /// Adds `other`. After [`Self::finish`], the order of merging makes no difference.
    pub fn merge(&mut self, other: Self) {
        self.sessions += other.sessions;
        self.lines += other.lines;
        self.torn_lines += other.torn_lines;
        self.tool_calls += other.tool_calls;
        self.unreadable.extend(other.unreadable);
        self.secrets.merge(other.secrets);
        self.session_list.extend(other.session_list);
        self.hidden_ids.extend(other.hidden_ids);
        self.overflow_paths.extend(other.overflow_paths);
        self.requests.merge(other.requests);
        other.by_role.into_iter().for_each(|(role, bytes)| self.add_bytes(role, bytes));
        for (class, bytes) in other.by_tool_class {
            let total = self.by_tool_class.entry(class).or_default();
            total.calls += bytes.calls;
            total.argument_bytes += bytes.argument_bytes;
            total.result_bytes += bytes.result_bytes;
            total.log_only_bytes += bytes.log_only_bytes;
            total.estimated_tokens += bytes.estimated_tokens;
        }
        self.largest_results.extend(other.largest_results);
        self.repeated_reads.merge(other.repeated_reads);
        self.normalize.merge(other.normalize);
        self.test_runs.merge(other.test_runs);
        self.context_growth.extend(other.context_growth);
        self.telemetry.merge(other.telemetry);
        self.keep_foremost();
    }

    pub fn add_bytes(&mut self, role: EntryKind, bytes: Bytes) {
        for total in [&mut self.bytes, self.by_role.entry(role).or_default()] {
            total.model_visible += bytes.model_visible;
            total.log_only += bytes.log_only;
        }
    }

    /// Cuts each list to its foremost entries.
    pub fn keep_foremost(&mut self) {
        keep(&mut self.largest_results, MAX_LISTED, |a, b| {
            (b.estimated_tokens, b.bytes, &a.result).cmp(&(a.estimated_tokens, a.bytes, &b.result))
        });
        keep(&mut self.repeated_reads.listed, MAX_LISTED, |a, b| (b.bytes, &a.result).cmp(&(a.bytes, &b.result)));
        keep(&mut self.normalize.listed, MAX_LISTED, |a, b| b.cmp(a));
        keep(&mut self.test_runs.listed, MAX_LISTED, |a, b| b.cmp(a));
        keep(&mut self.context_growth, MAX_CURVES, |a, b| (b.peak_bytes, &a.file).cmp(&(a.peak_bytes, &b.file)));
    }

    /// Sorts and counts, once every session has been merged.
    pub fn finish(&mut self, scrubbed: &ScrubbedIds) {
        self.unreadable.sort_by(|a, b| a.file.cmp(&b.file));
        self.session_list.sort_by(|a, b| a.file.cmp(&b.file));
        self.tokens = self.requests.total();
        // The session that shows it was sent has been cleaned.
        for (_, secret) in
            self.secrets.0.iter_mut().filter(|(id, secret)| secret.sessions == 0 && scrubbed.contains(id))
        {
            secret.reaches_provider = true;
        }

        let secrets = &self.secrets.0;
        self.to_rotate = secrets.values().filter(|secret| secret.needs_rotating()).count() as u64;
        for session in &mut self.session_list {
            session.to_rotate = session.ids.iter().filter(|&id| secrets[id].needs_rotating()).count() as u64;
        }
        for id in self.hidden_ids.iter().filter(|&id| secrets.get(id).is_none_or(|secret| !secret.reaches_provider)) {
            *(if scrubbed.contains(id) { &mut self.scrubbed } else { &mut self.kept_from_provider }) += 1;
        }
    }

    /// The session in this file, once the report is finished.
    pub fn session(&self, file: &str) -> Option<&ListedSession> {
        self.session_list.get(self.session_list.binary_search_by(|session| (*session.file).cmp(file)).ok()?)
    }

    /// All text that comes from a session.
    pub fn captions(&mut self) -> impl Iterator<Item = &mut String> {
        let results = (self.largest_results.iter_mut().map(|large| &mut large.result))
            .chain(self.repeated_reads.listed.iter_mut().map(|read| &mut read.result))
            .chain(&mut self.normalize.listed)
            .chain(&mut self.test_runs.listed);
        let prompts = self.session_list.iter_mut().filter_map(|session| session.first_prompt.as_mut());
        let sources = self.secrets.0.values_mut().filter_map(|secret| secret.about.source.as_mut());
        results.map(|result| &mut result.subject).chain(prompts).chain(sources)
    }

    /// The classes with the most tokens first.
    pub fn tool_classes_by_size(&self) -> Vec<(&str, ToolBytes)> {
        let mut classes: Vec<_> = self.by_tool_class.iter().map(|(class, bytes)| (class.as_str(), *bytes)).collect();
        classes.sort_by_key(|(_, bytes)| Reverse(bytes.estimated_tokens));
        classes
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

fn keep<T>(list: &mut Vec<T>, length: usize, order: impl FnMut(&T, &T) -> Ordering) {
    list.sort_by(order);
    list.truncate(length);
}

fn format_version<S: Serializer>((): &(), serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u32(FORMAT_VERSION)
}
