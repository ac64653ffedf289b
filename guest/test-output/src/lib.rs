//! Reads the verdict from the output of test runners and compilers. It only observes: no result is changed.
//!
//! The exit status alone will not do, because agents pipe most runs through `tail` or `grep`, which exit with 0. The
//! text alone will not do either, because a filter may have dropped the failure. So [`Command::classify`] works out
//! what the command line can hide, and [`assess`] weighs the lines of the output against that.

mod assessment;
mod command;
mod ending;
mod evidence;
mod line;
mod pattern;
mod rules;

pub use assessment::{Assessment, Classification, Delivery, Format, PassthroughReason, Termination, Verdict};
use command::View;
pub use command::{Command, CommandScope};
use ending::Ending;
pub use ending::says_cut;
use evidence::{Evidence, Phase, Seen};

/// One finished shell call.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// The command, or the default if its call was not seen.
    pub command: Command,
    /// The result's text, with the lines that the agent's tool adds.
    pub output: &'a str,
    /// The host reported an error.
    pub is_error: bool,
    /// The host's metadata says that it cut the output, or [`says_cut`] does.
    pub upstream_truncated: bool,
    /// The most that a compact view may hold.
    pub max_inline_bytes: usize,
}

/// Reads one shell result, in time linear in its length.
pub fn assess(run: &Run) -> Assessment {
    let ending = Ending::read(run.output);
    let reading = Reading {
        command: run.command,
        evidence: Evidence::gather(ending.output),
        termination: ending.termination,
        exited_with_error: run.is_error || ending.exited_with_error,
        truncated: run.upstream_truncated || ending.truncated,
    };
    let Reading { command, ref evidence, .. } = reading;

    let may_be_run = command.runs_project_code || command.scope == CommandScope::Unknown;
    let is_test_or_build = command.runs_tests_or_build || may_be_run && evidence.shows_run;
    let verdict = if is_test_or_build { reading.verdict() } else { Verdict::Unknown };
    let classification = reading.classification();
    let view_bytes = evidence.summary_bytes + if reading.exited_with_error { evidence.detail_bytes } else { 0 };
    let passthrough = reading.passthrough_reason(classification, view_bytes > run.max_inline_bytes);
    Assessment {
        classification,
        format: evidence.format.unwrap_or(Format::Unknown),
        termination: reading.termination,
        scan_limited: evidence.scan_limited,
        delivery: passthrough.map_or(Delivery::CompactCandidate, Delivery::Passthrough),
        compact_saves_bytes: if passthrough.is_none() { ending.output.len().saturating_sub(view_bytes) } else { 0 },
        verdict,
        is_test_or_build,
        hidden_failure: verdict == Verdict::Failed && !run.is_error,
    }
}

struct Reading {
    command: Command,
    evidence: Evidence,
    termination: Termination,
    exited_with_error: bool,
    truncated: bool,
}

impl Reading {
    /// How much of the output is visible, if an exit status of 0 proves nothing.
    fn masked(&self) -> Option<View> {
        if self.command.scope == CommandScope::Unknown { Some(View::Unreliable) } else { self.command.masked }
    }

    fn is_whole(&self) -> bool {
        self.termination == Termination::Normal && !self.truncated && !self.evidence.scan_limited
    }

    fn shows_success(&self) -> bool {
        self.evidence.tests_passed.is_some() || self.evidence.built && !self.command.expects_tests
    }

    fn verdict(&self) -> Verdict {
        if self.failed() {
            Verdict::Failed
        } else if self.passed() {
            Verdict::Passed
        } else {
            Verdict::Unknown
        }
    }

    fn failed(&self) -> bool {
        let Evidence { failure, diagnostic, suspect, generic_error, .. } = self.evidence;
        if failure || diagnostic == Seen::Last {
            return true;
        }
        if !self.exited_with_error && self.masked().is_none() {
            return false;
        }
        let status_is_the_runs = self.termination == Termination::Normal && !self.command.ends_in_other_command;
        self.exited_with_error && status_is_the_runs
            || diagnostic == Seen::BeforeSuccess
            || suspect == Seen::Last
            || generic_error == Seen::Last && !self.shows_success()
    }

    fn passed(&self) -> bool {
        let evidence = &self.evidence;
        let is_clean = !self.exited_with_error && evidence.diagnostic == Seen::Never;
        if !(is_clean && self.is_whole() && self.shows_success()) || evidence.phase == Phase::Testing {
            return false;
        }
        let Some(view) = self.masked() else { return true };
        let rules_out_failure = match view {
            View::Whole => true,
            View::UpTo(lines) | View::Last(lines) if evidence.lines < lines as usize => true,
            View::Last(lines) => {
                let first_in_view = (evidence.lines - lines as usize) as isize;
                evidence.tests_passed.is_none_or(|first_needed| first_needed >= first_in_view)
            }
            View::UpTo(_) | View::Unreliable => false,
        };
        rules_out_failure
            && evidence.phase == Phase::Closed
            && evidence.suspect != Seen::Last
            && evidence.generic_error != Seen::Last
            && !evidence.doubt_after_summary
            && !self.may_have_failed_silently()
    }

    fn may_have_failed_silently(&self) -> bool {
        let script = || Command::classify(&String::from_utf8_lossy(&self.evidence.script));
        self.command.fails_silently && !script().ends_with_its_summary()
    }

    fn classification(&self) -> Classification {
        let evidence = &self.evidence;
        let Some(format) = evidence.format else { return Classification::Unrecognised };
        let shows_failure = evidence.failure || evidence.diagnostic != Seen::Never;
        let is_complete = self.is_whole()
            && format != Format::Mixed
            && evidence.phase == Phase::Closed
            && !evidence.text_after_summary
            && !(format == Format::TypeScript && evidence.has_unknown_line)
            && shows_failure == self.exited_with_error
            && (!shows_failure || evidence.explains_failure());
        if is_complete { Classification::Recognised } else { Classification::Partial }
    }

    fn passthrough_reason(&self, classification: Classification, over_budget: bool) -> Option<PassthroughReason> {
        let reasons = [
            (self.truncated, PassthroughReason::UpstreamTruncated),
            (self.termination != Termination::Normal, PassthroughReason::TerminationNotNormal),
            (classification != Classification::Recognised, PassthroughReason::ParserNotComplete),
            (self.command.scope == CommandScope::Compound, PassthroughReason::CompoundCommand),
            (self.command.scope == CommandScope::Unknown, PassthroughReason::CommandScopeUnknown),
            (over_budget, PassthroughReason::CompactBudgetExceeded),
        ];
        reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }
}
