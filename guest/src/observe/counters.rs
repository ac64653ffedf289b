#![allow(missing_docs)] // The types mirror `wit/telemetry.wit`, which documents them.

use context_gateway_native_compact::Outcome as Compaction;
use context_gateway_test_output::{Assessment, Delivery, Verdict};

use crate::tool::ToolClass;

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub total: Counters,
    pub by_class: Vec<ClassCounters>,
    pub pending_calls: u64,
    pub unbound_results: u64,
    pub repeat_candidate_count: u64,
    pub retrieval_calls: u64,
    pub native_policy: NativePolicyCounters,
    pub test_output: TestOutputCounters,
}

impl Snapshot {
    pub(super) fn add_result(&mut self, class: ToolClass, result: &Counters) {
        self.total.add(result);
        match self.by_class.binary_search_by_key(&class, |row| row.class) {
            Ok(at) => self.by_class[at].counters.add(result),
            Err(at) => self.by_class.insert(at, ClassCounters { class, counters: *result }),
        }
    }
}

#[derive(Clone, Debug)]
pub struct ClassCounters {
    pub class: ToolClass,
    pub counters: Counters,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    pub results: u64,
    pub errors: u64,
    pub content_bytes: u64,
    pub text_bytes: u64,
    pub image_bytes: u64,
    pub details_bytes: u64,
    pub upstream_truncated_results: u64,
    pub over_budget_results: u64,
    pub potential_bytes_over_budget: u64,
}

impl Counters {
    fn add(&mut self, other: &Self) {
        self.results += other.results;
        self.errors += other.errors;
        self.content_bytes += other.content_bytes;
        self.text_bytes += other.text_bytes;
        self.image_bytes += other.image_bytes;
        self.details_bytes += other.details_bytes;
        self.upstream_truncated_results += other.upstream_truncated_results;
        self.over_budget_results += other.over_budget_results;
        self.potential_bytes_over_budget += other.potential_bytes_over_budget;
    }
}

#[derive(Clone, Debug)]
pub struct Tally {
    pub name: &'static str,
    pub count: u64,
}

/// Counts by name, in order of name.
#[derive(Clone, Debug, Default)]
pub struct Tallies(pub Vec<Tally>);

impl Tallies {
    fn add(&mut self, name: &'static str) {
        match self.0.binary_search_by_key(&name, |tally| tally.name) {
            Ok(at) => self.0[at].count += 1,
            Err(at) => self.0.insert(at, Tally { name, count: 1 }),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct NativePolicyCounters {
    pub results: u64,
    pub refusals: u64,
    pub full_overrides: u64,
    pub by_reason: Tallies,
}

impl NativePolicyCounters {
    pub(super) fn add(&mut self, compaction: &Compaction) {
        match compaction {
            Compaction::NotCovered => return,
            Compaction::Allowed { full_override, .. } => self.full_overrides += u64::from(*full_override),
            Compaction::Refused { reason, .. } => {
                self.refusals += 1;
                self.by_reason.add(reason.name());
            }
        }
        self.results += 1;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TestRun {
    pub verdict: Verdict,
    pub hidden_failure: bool,
}

#[derive(Clone, Debug, Default)]
pub struct TestOutputCounters {
    pub results: u64,
    pub scan_limited_results: u64,
    pub compact_candidates: u64,
    pub passthrough_recommended: u64,
    pub potential_bytes_saved: u64,
    pub by_classification: Tallies,
    pub by_format: Tallies,
    pub by_verdict: Tallies,
    pub hidden_failures: u64,
}

impl TestOutputCounters {
    /// Counts a shell result, and returns its run if it was one.
    pub(super) fn add(&mut self, assessment: &Assessment) -> Option<TestRun> {
        self.results += 1;
        self.scan_limited_results += u64::from(assessment.scan_limited);
        if assessment.delivery == Delivery::CompactCandidate {
            self.compact_candidates += 1;
            self.potential_bytes_saved += assessment.compact_saves_bytes as u64;
        } else {
            self.passthrough_recommended += 1;
        }
        self.by_classification.add(assessment.classification.name());
        self.by_format.add(assessment.format.name());
        assessment.is_test_or_build.then(|| {
            self.by_verdict.add(assessment.verdict.name());
            self.hidden_failures += u64::from(assessment.hidden_failure);
            TestRun { verdict: assessment.verdict, hidden_failure: assessment.hidden_failure }
        })
    }
}
