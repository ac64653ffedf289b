//! The texts of `status` and `doctor`.

use super::{count, table};
use crate::about;
use crate::agent::Agent;
use crate::config::Mode;
use crate::firewall::escape_controls;
use crate::observe::{Counters, Snapshot, Tallies};
use crate::session::{Session, Setup};

type Counter = fn(&Counters) -> u64;

/// Counters under the names that `report --json` gives them.
const COUNTERS: [(&str, Counter); 9] = [
    ("results", |counters| counters.results),
    ("errors", |counters| counters.errors),
    ("contentBytes", |counters| counters.content_bytes),
    ("textBytes", |counters| counters.text_bytes),
    ("imageBytes", |counters| counters.image_bytes),
    ("detailsBytes", |counters| counters.details_bytes),
    ("upstreamTruncatedResults", |counters| counters.upstream_truncated_results),
    ("overBudgetResults", |counters| counters.over_budget_results),
    ("potentialBytesOverBudget", |counters| counters.potential_bytes_over_budget),
];

impl Session {
    pub(super) fn status_report(&self) -> String {
        let snapshot = self.observer.snapshot();
        let Snapshot { total, by_class, native_policy: native, test_output: tests, .. } = &snapshot;
        let classes = by_class.iter().map(|row| row.class.name().to_owned());
        let mut rows = vec![["Tool results", "total"].map(String::from).into_iter().chain(classes).collect()];
        rows.extend(COUNTERS.map(|(name, read)| {
            let figures = [total]
                .into_iter()
                .chain(by_class.iter().map(|row| &row.counters))
                .map(|counters| read(counters).to_string());
            [format!("  {name}")].into_iter().chain(figures).collect()
        }));
        let calls = named(
            &[
                ("pendingCalls", snapshot.pending_calls),
                ("unboundResults", snapshot.unbound_results),
                ("repeatCandidateCount", snapshot.repeat_candidate_count),
                ("retrievalCalls", snapshot.retrieval_calls),
            ],
            &[],
        );
        let tests = named(
            &[
                ("results", tests.results),
                ("scanLimitedResults", tests.scan_limited_results),
                ("compactCandidates", tests.compact_candidates),
                ("passthroughRecommended", tests.passthrough_recommended),
                ("potentialBytesSaved", tests.potential_bytes_saved),
                ("hiddenFailures", tests.hidden_failures),
            ],
            &[
                ("byClassification", &tests.by_classification),
                ("byFormat", &tests.by_format),
                ("byVerdict", &tests.by_verdict),
            ],
        );
        let native = named(
            &[("results", native.results), ("refusals", native.refusals), ("fullOverrides", native.full_overrides)],
            &[("byReason", &native.by_reason)],
        );
        let (settings, table) = (self.settings_lines(), table(&rows, 1));
        format!("Context Gateway\n{settings}\n\n{table}\n\nCalls: {calls}\ntestOutput: {tests}\nnativePolicy: {native}")
    }

    pub(super) fn doctor_report(&self, host_problems: &[String]) -> String {
        let Setup { agent_version, files, config_files, key_problem } = &self.setup;
        let about = about::describe();
        let agent = Agent::named(&self.firewall.workplace.agent).map(Agent::table);
        let host =
            agent.map(|agent| format!(" in {} {}", agent.title, escape_controls(agent_version))).unwrap_or_default();
        let problems: Vec<String> =
            host_problems.iter().map(|problem| escape_controls(problem)).chain(self.problems()).collect();
        let config = match config_files.as_slice() {
            [] => format!("defaults (there is no {})", files.config),
            found => found.iter().map(|file| file.path.as_str()).collect::<Vec<_>>().join(", "),
        };
        let sections = [
            format!(
                "Context Gateway {}{}, with {} vendor formats",
                about.version,
                host.trim_end(),
                about.vendor_formats
            ),
            if problems.is_empty() { "No problems found.".to_owned() } else { listed("Problems", &problems) },
            format!(
                "Settings\n{}\n  config: {}\n  key: {}",
                self.settings_lines(),
                escape_controls(&config),
                escape_controls(if key_problem.is_some() { "temporary" } else { &files.key })
            ),
            listed("Raw in the session log", &about.raw_in_live_log),
            agent
                .map(|agent| listed(&format!("{} gives no hook for these", agent.title), agent.uncovered))
                .unwrap_or_default(),
        ];
        sections.join("\n\n").trim_end().to_owned()
    }

    fn settings_lines(&self) -> String {
        let status = self.status();
        let [firewall, hygiene, normalize, compact] =
            [status.firewall, status.session_hygiene, status.normalize, status.native_compact]
                .map(|is_on| if is_on { "on" } else { "off" });
        format!(
            "  firewall {firewall}, sessionHygiene {hygiene}, mode {}, normalize {normalize}, nativeCompact {compact}\n  \
             {} hidden, {} allowed, {}, {}",
            if status.mode == Mode::Off { "off" } else { "observe" },
            count(status.secrets_hidden, "secret"),
            status.allowed,
            count(status.user_rules, "user rule"),
            count(status.project_rules, "project rule"),
        )
    }
}

/// Empty tallies are left out.
fn named(counts: &[(&str, u64)], tallies: &[(&str, &Tallies)]) -> String {
    let tallies = tallies.iter().filter(|(_, tallies)| !tallies.0.is_empty()).map(|(name, tallies)| {
        format!("{name} ({})", named(&tallies.0.iter().map(|tally| (tally.name, tally.count)).collect::<Vec<_>>(), &[]))
    });
    counts.iter().map(|(name, count)| format!("{name} {count}")).chain(tallies).collect::<Vec<_>>().join(", ")
}

fn listed(heading: &str, lines: &[impl AsRef<str>]) -> String {
    lines.iter().fold(heading.to_owned(), |text, line| format!("{text}\n- {}", line.as_ref()))
}
