//! The report on one session.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use context_gateway::session_log::{
    Call, Entry, EntryKind, Line, Output, Reader, SessionFile, Unreadable, Usage, Visible,
};
use context_gateway::types::{Observation, ToolCall, Verdict};
use context_gateway::{Session, replay};
use context_gateway_agents::ToolClass;
use context_gateway_shell::Script;

use super::captions;
use super::content::estimated_tokens;
use super::growth::Growth;
use super::model::{Bytes, Curve, LargeResult, ListedSession, Located, RepeatedRead, Report, ToolBytes};
use super::secrets::{FileName, Place};
use super::sightings::Sightings;
use super::telemetry::Telemetry;
use crate::gateway::Gateway;
use crate::sessions::{self, REMINDER};
use crate::stored::{Item, Placeholders};

/// This much of a session is read before it is checked, so that the code for each stays in the processor's cache.
const BATCH_BYTES: usize = 128 << 10;

/// `history` holds the placeholders of all sessions.
pub fn measure(gateway: &Gateway, session: &mut Session, file: &SessionFile, history: &Placeholders) -> Result<Report> {
    history.recall_for(gateway, session, &Item::Session(file.clone()))?;
    replay::enter(session, file)?;

    let project = PathBuf::from(session.status()?.project);
    let project = project.file_name().filter(|_| file.directory().is_some());
    let mut meter = Meter {
        sightings: Sightings::new(session, file)?,
        session,
        file,
        reader: file.reader(),
        listed: ListedSession {
            file: FileName(file.name().into()),
            agent: file.agent(),
            project: project.map(|name| name.to_string_lossy().into_owned()),
            first_prompt: None,
            started_at: None,
            to_rotate: 0,
            ids: Vec::new(),
        },
        has_placeholders: !history.is_empty(),
        report: Report { sessions: 1, ..Report::default() },
        growth: Growth::default(),
        in_flight: HashMap::new(),
        repeats: HashMap::new(),
    };
    let mut lines = file.lines()?.peekable();
    while lines.peek().is_some() {
        let mut bytes = 0;
        let mut has_room = |line: &Result<Line>| {
            let has_room = bytes < BATCH_BYTES;
            bytes += line.as_ref().map_or(BATCH_BYTES, |line| line.bytes.len());
            has_room
        };
        meter.batch(&iter::from_fn(|| lines.next_if(&mut has_room)).collect::<Result<Vec<_>>>()?)?;
    }
    meter.finish()
}

struct Meter<'a> {
    session: &'a mut Session,
    file: &'a SessionFile,
    reader: Reader,
    sightings: Sightings<'a>,
    listed: ListedSession,
    has_placeholders: bool,
    report: Report,
    growth: Growth,
    /// By call, the tool that it counts under and what it is about.
    in_flight: HashMap<String, (String, String)>,
    /// By subject.
    repeats: HashMap<String, RepeatedRead>,
}

impl Meter<'_> {
    fn batch(&mut self, lines: &[Line]) -> Result<()> {
        let entries: Vec<_> = lines.iter().map(|line| self.read(line)).collect();
        for (line, (entry, place)) in lines.iter().zip(entries) {
            self.check(line, entry, &place).with_context(|| format!("line {}", line.at.number()))?;
        }
        Ok(())
    }

    fn read(&mut self, line: &Line) -> (Entry, Arc<Place>) {
        let entry = line.text().and_then(|json| self.reader.read(json));
        let request = entry.as_ref().and_then(|entry| self.growth.add(entry));
        let mut entry = entry.unwrap_or_default();
        if entry.is_inherited {
            entry = Entry { timestamp: entry.timestamp, kind: entry.kind, is_copy: true, ..Entry::default() };
        }
        if let Some((request, usage)) = request.zip(entry.usage.as_ref()) {
            self.report.requests.add(self.key_of(usage, line), request);
        }
        let overflow_path = entry.overflow_path.take().map(|path| (Item::Session(self.file.clone()), path.into()));
        self.report.overflow_paths.extend(overflow_path);
        let place = Place {
            timestamp: entry.timestamp.take(),
            file: self.listed.file.clone(),
            line: line.at.number(),
            role: entry.kind,
            tool: entry.outputs.first().map(|output| output.tool_name.clone()),
            call_id: entry.outputs.first().map(|output| output.call_id.clone()),
        };
        self.report.lines += 1;
        self.report.add_bytes(place.role, bytes_of(line, &entry));
        self.note_for_listing(line, &entry, &place);
        (entry, Arc::new(place))
    }

    /// The same for every record of one request.
    fn key_of(&self, usage: &Usage, line: &Line) -> u64 {
        let place = usage.request.is_empty().then(|| (&*self.listed.file, line.at.offset()));
        let mut hasher = DefaultHasher::new();
        (&usage.request, usage.input, usage.cache_write, usage.cache_read, place).hash(&mut hasher);
        hasher.finish()
    }

    /// The plugin hears of lines, calls and results in their order, since each may say what the next one is.
    fn check(&mut self, line: &Line, entry: Entry, place: &Arc<Place>) -> Result<()> {
        let is_torn = self.sightings.scan(self.session, line, Arc::clone(place), entry.is_copy)?;
        self.report.torn_lines += u64::from(is_torn);
        let mut log_only = bytes_of(line, &entry).log_only;
        entry.calls.into_iter().try_for_each(|call| self.call(call))?;
        entry.outputs.into_iter().try_for_each(|output| self.output(output, place, std::mem::take(&mut log_only)))
    }

    fn note_for_listing(&mut self, line: &Line, entry: &Entry, place: &Place) {
        if self.listed.started_at.is_none() {
            self.listed.started_at.clone_from(&place.timestamp);
        }
        if self.listed.first_prompt.is_none() && entry.kind == EntryKind::User && !entry.text.trim().is_empty() {
            self.listed.first_prompt = Some(captions::draft(&entry.text.replace(REMINDER, "")));
        }
        // A placeholder in a reply may be one that the model made up.
        if self.has_placeholders && entry.visible.text > 0 && entry.kind != EntryKind::Assistant {
            let ids = sessions::placeholders(&line.bytes).map(|placeholder| sessions::id(placeholder).to_owned());
            self.report.hidden_ids.extend(ids);
        }
    }

    fn call(&mut self, call: Call) -> Result<()> {
        let (subject, argument_bytes) = (captions::draft(&call.subject()), call.arguments.len() as u64);
        let Call { id, tool_name, arguments, command, .. } = call;
        // Each agent has its own way to run a command, and the plugin is told of all in the same way.
        let (tool_name, input) = match (ToolClass::of(&tool_name), command) {
            (ToolClass::Shell, Some(command)) => {
                let is_read = self.lacks_read_tool() && Script::of(&command).only_reads_files();
                (
                    (if is_read { "read" } else { "shell" }).to_owned(),
                    serde_json::json!({ "command": command }).to_string(),
                )
            }
            // What is written plays no part in any measure.
            (ToolClass::Mutation, _) => (tool_name, "{}".to_owned()),
            _ => (tool_name, arguments),
        };
        self.report.tool_calls += 1;
        let bytes = self.bytes_of(&tool_name);
        bytes.calls += 1;
        bytes.argument_bytes += argument_bytes;
        bytes.estimated_tokens += estimated_tokens(Visible { arguments: argument_bytes, ..Visible::default() }, 0);

        let call = ToolCall::new(id, tool_name, input);
        self.session.begin_call(&call)?;
        self.in_flight.insert(call.id, (call.tool_name, subject));
        Ok(())
    }

    /// Such an agent reads files with `cat` and `sed`.
    fn lacks_read_tool(&self) -> bool {
        self.file.agent().table().tools.iter().all(|tool| tool.class != ToolClass::CodeRead)
    }

    fn output(&mut self, output: Output, line: &Place, log_only: u64) -> Result<()> {
        let bytes = output.visible().total();
        let estimated_tokens = estimated_tokens(output.visible(), output.images().count() as u64);
        let unpaired = || (output.tool_name.clone(), String::new());
        let (tool_name, subject) = self.in_flight.remove(&output.call_id).unwrap_or_else(unpaired);
        let class = self.bytes_of(&tool_name);
        class.result_bytes += bytes;
        class.estimated_tokens += estimated_tokens;
        class.log_only_bytes += log_only;

        let place =
            Place { tool: Some(output.tool_name.clone()), call_id: Some(output.call_id.clone()), ..line.clone() };
        let located = Located { place, subject };
        if let Some(observation) = replay::observe(self.session, Output { tool_name, ..output })? {
            self.observation(&observation, &located, bytes);
        }
        self.report.largest_results.push(LargeResult { bytes, estimated_tokens, result: located });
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

    fn bytes_of(&mut self, tool_name: &str) -> &mut ToolBytes {
        self.report.by_tool_class.entry(ToolClass::of(tool_name).name().to_owned()).or_default()
    }

    fn finish(self) -> Result<Report> {
        let Self { mut report, session, mut sightings, mut listed, growth, repeats, .. } = self;
        let file = listed.file.clone();
        report.telemetry = Telemetry::of(&session.telemetry()?);
        report.repeated_reads.listed = repeats.into_values().collect();

        sightings.scan_earlier_versions(session, &file)?;
        report.secrets = sightings.finish(session, listed.project.as_deref())?;
        listed.ids = report.secrets.0.keys().cloned().collect();
        report.session_list.push(listed);

        let Growth { bytes_by_turn, .. } = growth;
        let peak = bytes_by_turn.iter().max().copied();
        report.context_growth.extend(peak.map(|peak_bytes| Curve { file: file.clone(), peak_bytes, bytes_by_turn }));
        report.keep_foremost();
        captions::redact(session, &mut report);
        // What was found still counts, but the list may not be whole, and no caption is safe.
        if let Err(error) = replay::ensure_room(session) {
            report.unreadable.push(Unreadable::new(&*file, &error));
            report.captions().for_each(String::clear);
        }
        Ok(report)
    }
}

fn bytes_of(line: &Line, entry: &Entry) -> Bytes {
    let model_visible = entry.visible.total();
    Bytes { model_visible, log_only: line.at.length().saturating_sub(model_visible) }
}
