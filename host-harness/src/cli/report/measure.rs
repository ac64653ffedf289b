//! The report on one session.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use context_gateway::session_log::{Entry, EntryKind, Line};
use context_gateway::types::{Destination, Mode, Observation, ToolCall, Verdict};
use context_gateway::{Session, ToolResult, replay};

use super::growth::Growth;
use super::model::{Bytes, Curve, LargeResult, Located, Place, RepeatedRead, Report, Secret, ToolBytes};
use super::telemetry::Telemetry;
use crate::gateway::Gateway;
use crate::show::subject;
use crate::terminal::name;

pub fn measure(gateway: &Gateway, path: &Path) -> Result<Report> {
    let file = gateway.plugin.session_file(path)?;
    let mut session = gateway.session()?;
    // Whoever asks for a report wants counts, even with `"mode": "off"`.
    session.set_mode(Mode::Observe)??;
    let survey = replay::learn(&mut session, &file)?;

    let mut meter = Meter {
        session,
        file: path.display().to_string(),
        may_hold_secrets: survey.may_hold_secrets,
        report: Report { sessions: 1, torn_lines: survey.torn_lines.len() as u64, ..Report::default() },
        growth: Growth::default(),
        subjects: HashMap::new(),
        repeats: HashMap::new(),
    };
    for line in file.lines()? {
        let line = line?;
        meter.line(&line).with_context(|| format!("line {}", line.at.number()))?;
    }
    meter.finish()
}

struct Meter {
    session: Session,
    file: String,
    may_hold_secrets: bool,
    report: Report,
    growth: Growth,
    /// What each call in flight is about.
    subjects: HashMap<String, String>,
    /// By subject.
    repeats: HashMap<String, RepeatedRead>,
}

impl Meter {
    fn line(&mut self, line: &Line) -> Result<()> {
        let entry = line.text().and_then(Entry::parse);
        let result = entry.as_ref().and_then(ToolResult::in_entry);
        let place = Place {
            timestamp: entry.as_ref().and_then(Entry::timestamp),
            file: self.file.clone(),
            line: line.at.number(),
            role: entry.as_ref().map_or(EntryKind::Other, Entry::kind),
            tool: result.as_ref().map(|result| result.tool_name().to_owned()),
            call_id: result.as_ref().map(|result| result.call_id().to_owned()),
        };
        let model_visible = entry.as_ref().map_or(0, |entry| entry.visible().total());
        let bytes = Bytes { model_visible, log_only: line.at.length().saturating_sub(model_visible) };
        self.report.lines += 1;
        self.report.add_bytes(place.role, bytes);

        if self.may_hold_secrets {
            self.secrets(line, &place)?;
        }
        let Some(entry) = entry else { return Ok(()) };
        self.growth.add(&entry, model_visible);
        entry.tool_calls().into_iter().try_for_each(|call| self.call(call.into()))?;
        result.map_or(Ok(()), |result| self.result(&result, place, bytes))
    }

    fn secrets(&mut self, line: &Line, place: &Place) -> Result<()> {
        for finding in replay::audit(&mut self.session, line)?.0 {
            self.report.add_secret(Secret {
                kind: finding.kind,
                placeholder: finding.placeholder,
                occurrences: finding.occurrences.into(),
                sessions: 1,
                reaches_provider: finding.reaches_provider,
                first_seen: place.clone(),
            });
        }
        Ok(())
    }

    fn call(&mut self, call: ToolCall) -> Result<()> {
        self.session.begin_call(&call)?;
        self.report.tool_calls += 1;
        let class = self.class(&call.tool_name)?;
        class.calls += 1;
        class.argument_bytes += call.input.len() as u64;

        // Wrapped, so that no key of the arguments is taken for a field of an entry.
        let subject = if self.may_hold_secrets {
            let redacted = self.session.redact_record(&format!("[{}]", call.input), Destination::Audit);
            redacted.map(|(json, _)| subject(&json[1..json.len() - 1])).unwrap_or_default()
        } else {
            subject(&call.input)
        };
        self.subjects.insert(call.id, subject);
        Ok(())
    }

    fn result(&mut self, result: &ToolResult, place: Place, bytes: Bytes) -> Result<()> {
        let class = self.class(result.tool_name())?;
        class.result_bytes += bytes.model_visible;
        class.log_only_bytes += bytes.log_only;

        let located = Located { place, subject: self.subjects.remove(result.call_id()).unwrap_or_default() };
        if let Some(observation) = self.session.observe(result)? {
            self.observation(&observation, &located, bytes.model_visible);
        }
        self.report.largest_results.push(LargeResult { bytes: bytes.model_visible, result: located });
        Ok(())
    }

    fn observation(&mut self, observation: &Observation, located: &Located, bytes: u64) {
        let Report { repeated_reads, normalize, test_runs, .. } = &mut self.report;
        if observation.is_repeat {
            repeated_reads.results += 1;
            repeated_reads.bytes += bytes;
            let first = || RepeatedRead { repeats: 0, bytes: 0, result: located.clone() };
            let read = self.repeats.entry(located.subject.clone()).or_insert_with(first);
            read.repeats += 1;
            read.bytes += bytes;
        }
        if observation.duplicate_bytes > 0 {
            normalize.results += 1;
            normalize.bytes += observation.duplicate_bytes;
            normalize.listed.push(located.clone());
        }
        if let Some(run) = observation.test_run {
            test_runs.runs += 1;
            *match run.verdict {
                Verdict::Passed => &mut test_runs.passed,
                Verdict::Failed => &mut test_runs.failed,
                Verdict::Unknown => &mut test_runs.unknown,
            } += 1;
            test_runs.hidden_failures += u64::from(run.hidden_failure);
            test_runs.listed.extend(run.hidden_failure.then(|| located.clone()));
        }
    }

    fn class(&mut self, tool_name: &str) -> Result<&mut ToolBytes> {
        Ok(self.report.by_tool_class.entry(name(self.session.classify(tool_name)?)).or_default())
    }

    fn finish(self) -> Result<Report> {
        let Self { mut report, mut session, file, growth: Growth { bytes_by_turn, .. }, repeats, .. } = self;
        report.telemetry = Telemetry::of(&session.telemetry()?);
        report.repeated_reads.listed = repeats.into_values().collect();
        let peak = bytes_by_turn.iter().max().copied();
        report.context_growth.extend(peak.map(|peak_bytes| Curve { file, peak_bytes, bytes_by_turn }));
        report.keep_foremost();
        Ok(report)
    }
}
