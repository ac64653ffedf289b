//! Sends a stored session through the whole pipeline.
//!
//! The file is read twice. The first pass only learns, so that a value found anywhere is hidden everywhere, and so
//! that input past a limit is refused before anything has been written.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use anyhow::{Context, Result, bail};
use context_gateway_json_edit::{self as json_edit, Action, Edit};

use crate::recovery::check_or_withhold;
use crate::session_log::{Entry, Line, SessionFile};
use crate::types::{Destination, Finding, InputError, ToolCall};
use crate::{Fault, HookChain, Session, ToolResult, WITHHELD_TEXT};

/// What a replay did.
#[derive(Debug, Default, PartialEq)]
pub struct Summary {
    /// Lines read, and written.
    pub lines: u64,
    /// Lines that did not come out as they went in.
    pub changed_lines: u64,
    /// Tool results that went through the chain.
    pub results: u64,
    /// Each distinct secret, in order of first occurrence, with its occurrences in the whole file.
    pub secrets: Vec<Finding>,
    /// How many bytes normalization took out.
    pub normalized_bytes: u64,
    /// The lines that are not JSON. They were scanned as text, and kept.
    pub torn_lines: BTreeSet<u64>,
    /// The lines in which something could not be checked and was replaced by a notice.
    pub withheld_lines: BTreeSet<u64>,
}

/// What the first pass over a file found.
#[derive(Debug, Default)]
pub struct Survey {
    /// False only if a second look at every line would find nothing.
    pub may_hold_secrets: bool,
    /// The lines that are neither blank nor JSON.
    pub torn_lines: BTreeSet<u64>,
}

/// Teaches `session` every secret and placeholder in `file`.
pub fn learn(session: &mut Session, file: &SessionFile) -> Result<Survey> {
    let revision = session.revision()?;
    let mut survey = Survey::default();
    for line in file.lines()? {
        let line = line?;
        session.recall(&line.text().map_or_else(|| String::from_utf8_lossy(&line.bytes), Cow::Borrowed))?;
        match audit(session, &line) {
            Ok((findings, is_json)) => {
                survey.may_hold_secrets |= !findings.is_empty();
                survey.torn_lines.extend((!is_json && line.text() != Some("")).then_some(line.at.number()));
            }
            Err(fault @ Fault::Input(_)) => bail!("line {} is {fault}", line.at.number()),
            // Whoever goes on to use the line meets the fault again, and deals with it.
            Err(_) => survey.may_hold_secrets = true,
        }
    }
    survey.may_hold_secrets |= session.revision()? != revision;
    Ok(survey)
}

/// The secrets in one line, whatever the settings switch off, and whether it could be read as JSON.
pub fn audit(session: &mut Session, line: &Line) -> Result<(Vec<Finding>, bool), Fault> {
    match line.text().map(|json| session.redact_record(json, Destination::Audit)) {
        None | Some(Err(Fault::Input(InputError::InvalidJson))) => {
            Ok((session.redact_text(&line.bytes, Destination::Audit)?.findings, false))
        }
        Some(checked) => Ok((checked?.1, true)),
    }
}

/// Writes `file` to `out` as `session` and `chain` would have left it. A line with nothing to change is copied.
pub fn replay(
    session: &mut Session,
    chain: &mut HookChain,
    file: &SessionFile,
    out: &mut dyn Write,
) -> Result<Summary> {
    let summary = Summary { torn_lines: learn(session, file)?.torn_lines, ..Summary::default() };
    let mut replay = Replay { session, chain, inputs: HashMap::new(), secrets: HashMap::new(), summary };
    for line in file.lines()? {
        let line = line?;
        let (before, entry, after) = line.split();
        let clean = replay.line(&line).with_context(|| format!("line {} cannot be checked", line.at.number()))?;
        replay.summary.lines += 1;
        replay.summary.changed_lines += u64::from(clean != entry);
        [before, &clean, after].iter().try_for_each(|bytes| out.write_all(bytes))?;
    }
    Ok(replay.summary)
}

struct Replay<'a> {
    session: &'a mut Session,
    chain: &'a mut HookChain,
    /// The arguments of the calls in flight.
    inputs: HashMap<String, String>,
    /// The position of each placeholder in `summary.secrets`.
    secrets: HashMap<String, usize>,
    summary: Summary,
}

impl Replay<'_> {
    fn line(&mut self, line: &Line) -> Result<Vec<u8>> {
        let number = line.at.number();
        let (_, bytes, _) = line.split();
        if let Some(json) = line.text()
            && !self.summary.torn_lines.contains(&number)
            && let Some(entry) = Entry::parse(json)
        {
            return Ok(self.entry(number, json, &entry)?.into_bytes());
        }
        if !bytes.is_empty() {
            self.summary.torn_lines.insert(number);
        }
        Ok(match self.session.redact_text(bytes, Destination::SessionLog) {
            Ok(redacted) => {
                self.note(number, redacted.findings, 0);
                redacted.text
            }
            Err(_) => {
                self.note(number, Vec::new(), 1);
                WITHHELD_TEXT.into()
            }
        })
    }

    fn entry(&mut self, number: u64, json: &str, entry: &Entry) -> Result<String> {
        for call in entry.tool_calls().into_iter().map(ToolCall::from) {
            let _ = self.session.begin_call(&call);
            self.inputs.insert(call.id, call.input);
        }
        let mut edits = Vec::new();
        if let Some(result) = ToolResult::in_entry(entry) {
            let input = self.inputs.remove(result.call_id());
            let checked = self.chain.tool_result(self.session, input.as_deref().unwrap_or("{}"), &result);
            self.summary.results += 1;
            self.summary.normalized_bytes += checked.normalized_bytes;
            self.note(number, checked.findings, checked.withheld);
            if checked.result.json() != result.json() {
                edits.push(Edit::at(["message"], Action::Set(checked.result.json().to_owned())));
            }
        }
        let redact = |session: &mut Session, json: &str| session.redact_record(json, Destination::SessionLog);
        let checked = check_or_withhold(self.session, &json_edit::apply(json, &edits)?, WITHHELD_TEXT, redact)?;
        self.note(number, checked.findings, checked.withheld);
        Ok(checked.json)
    }

    fn note(&mut self, number: u64, findings: Vec<Finding>, withheld: usize) {
        if withheld > 0 {
            self.summary.withheld_lines.insert(number);
        }
        let secrets = &mut self.summary.secrets;
        for finding in findings {
            let position = *self.secrets.entry(finding.placeholder.clone()).or_insert(secrets.len());
            match secrets.get_mut(position) {
                Some(secret) => {
                    secret.occurrences += finding.occurrences;
                    secret.reaches_provider |= finding.reaches_provider;
                }
                None => secrets.push(finding),
            }
        }
    }
}
