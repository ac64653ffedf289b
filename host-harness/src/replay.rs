//! Sends a stored session through the whole pipeline.
//!
//! The file is read twice. The first pass only learns, so that a value found anywhere is hidden everywhere, and so
//! that input past a limit is refused before anything has been written.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use anyhow::{Context, Result, bail};
use context_gateway_json_edit::{self as json_edit, Action, Edit, Fields};

use crate::recovery::{Subject, check_or_withhold};
use crate::session_log::{Agent, Call, Entry, Line, Output, OutputPart, Reader, SessionFile};
use crate::types::{
    self, Destination, Finding, Image, InputError, LifecycleEvent, Observation, Outcome, Part, ToolCall,
};
use crate::{Fault, HookChain, Session, ToolResult};

/// The session reached its limit on known values, so an unlabelled occurrence of one could be missed.
#[derive(Debug, thiserror::Error)]
#[error(
    "there are more distinct secrets than the plugin can remember, so one that stands with no label could be missed"
)]
pub struct TooManySecrets;

/// Fails with [`TooManySecrets`] if the session is full.
pub fn ensure_room(session: &mut Session) -> Result<()> {
    if session.status()?.is_full { Err(TooManySecrets.into()) } else { Ok(()) }
}

/// What a replay did.
#[derive(Debug, Default, PartialEq)]
pub struct Summary {
    /// Lines read, and written.
    pub lines: u64,
    /// Lines that did not come out as they went in.
    pub changed_lines: u64,
    /// Tool results among them.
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

/// Tells `session` where the agent of `file` worked, so that sources are named as they are in that project.
pub fn enter(session: &mut Session, file: &SessionFile) -> Result<(), Fault> {
    let Some(directory) = file.directory() else { return Ok(()) };
    session.lifecycle(LifecycleEvent::DirectoryChange(directory.display().to_string()))
}

/// Teaches `session` every secret and placeholder in `file`.
pub fn learn(session: &mut Session, file: &SessionFile) -> Result<Survey> {
    enter(session, file)?;
    let revision = session.revision()?;
    let mut survey = Survey::default();
    for line in file.lines()? {
        let line = line?;
        session.recall(&line.text().map_or_else(|| String::from_utf8_lossy(&line.bytes), Cow::Borrowed))?;
        match redact_entry(session, line.split().1, Destination::Audit) {
            Ok(audited) => {
                survey.may_hold_secrets |= !audited.findings.is_empty();
                survey.torn_lines.extend(audited.is_torn.then_some(line.at.number()));
            }
            Err(fault @ Fault::Input(_)) => bail!("line {} is {fault}", line.at.number()),
            // The second pass meets the same fault, and handles it.
            Err(_) => survey.may_hold_secrets = true,
        }
    }
    survey.may_hold_secrets |= session.revision()? != revision;
    ensure_room(session)?;
    Ok(survey)
}

/// Measures a stored result of any agent, as [`Session::observe`] does a live one.
pub fn observe(session: &mut Session, output: Output) -> Result<Option<Observation>, Fault> {
    let part = |part| match part {
        OutputPart::Text(text) => Part::Text(text),
        OutputPart::Image(image) => {
            Part::Image(Image { mime_type: image.mime_type, base64_length: image.base64.len() as u32 })
        }
        OutputPart::Other(json) => Part::Other(json),
    };
    let bytes = output.visible().text as usize;
    let result = types::ToolResult {
        call_id: output.call_id,
        tool_name: output.tool_name,
        content: output.parts.into_iter().map(part).collect(),
        details: output.details,
        structured_content: None,
        outcome: if output.is_error { Outcome::Failed } else { Outcome::Succeeded },
    };
    session.measure(&result, bytes)
}

/// One stored entry, with its secrets hidden.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct RedactedEntry {
    pub bytes: Vec<u8>,
    pub findings: Vec<Finding>,
    /// It is neither blank nor JSON, and was scanned as text.
    pub is_torn: bool,
}

/// Hides the secrets in one entry, which may be torn.
pub fn redact_entry(session: &mut Session, entry: &[u8], destination: Destination) -> Result<RedactedEntry, Fault> {
    match simdutf8::basic::from_utf8(entry).map(|json| session.redact_record(json, destination)) {
        Err(_) | Ok(Err(Fault::Input(InputError::InvalidJson))) => {
            let redacted = session.redact_text(entry, None, destination)?;
            Ok(RedactedEntry { bytes: redacted.text, findings: redacted.findings, is_torn: !entry.is_empty() })
        }
        Ok(checked) => checked.map(|(json, findings)| RedactedEntry { bytes: json.into(), findings, is_torn: false }),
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
    let (agent, reader) = (file.agent(), file.reader());
    let mut replay = Replay { session, chain, agent, reader, secrets: HashMap::new(), summary };
    for line in file.lines()? {
        let line = line?;
        let (before, entry, after) = line.split();
        let clean = replay.line(&line).with_context(|| format!("line {} cannot be checked", line.at.number()))?;
        replay.summary.lines += 1;
        replay.summary.changed_lines += u64::from(clean != entry);
        [before, &clean, after].iter().try_for_each(|bytes| out.write_all(bytes))?;
    }
    ensure_room(replay.session)?;
    Ok(replay.summary)
}

struct Replay<'a> {
    session: &'a mut Session,
    chain: &'a mut HookChain,
    agent: Agent,
    reader: Reader,
    /// The position of each placeholder in `summary.secrets`.
    secrets: HashMap<String, usize>,
    summary: Summary,
}

impl Replay<'_> {
    fn line(&mut self, line: &Line) -> Result<Vec<u8>> {
        let number = line.at.number();
        let (_, bytes, _) = line.split();
        if let Some(json) = line.text().filter(|json| !json.is_empty())
            && !self.summary.torn_lines.contains(&number)
        {
            return Ok(self.entry(number, json)?.into_bytes());
        }
        if !bytes.is_empty() {
            self.summary.torn_lines.insert(number);
        }
        Ok(match self.session.redact_text(bytes, None, Destination::SessionLog) {
            Ok(redacted) => {
                self.note(number, redacted.findings, 0);
                redacted.text
            }
            Err(_) => {
                self.note(number, Vec::new(), 1);
                self.session.plugin().description().wording.withheld_text.clone().into()
            }
        })
    }

    fn entry(&mut self, number: u64, json: &str) -> Result<String> {
        let entry = self.reader.read(json).unwrap_or_default();
        self.summary.results += entry.outputs.len() as u64;
        // The chain takes results in Pi's form. The other agents have nothing for it to normalize.
        let edits = if self.agent == Agent::Pi { self.through_chain(number, json, entry) } else { Vec::new() };
        let redact = |session: &mut Session, json: &str| session.redact_record(json, Destination::SessionLog);
        let checked = check_or_withhold(self.session, &json_edit::apply(json, &edits)?, Subject::Other, redact)?;
        self.note(number, checked.findings, checked.withheld);
        Ok(checked.json)
    }

    fn through_chain(&mut self, number: u64, json: &str, entry: Entry) -> Vec<Edit> {
        for Call { id, tool_name, arguments, .. } in entry.calls {
            let _ = self.session.begin_call(&ToolCall::new(id, tool_name, arguments));
        }
        let message = entry.outputs.first().and_then(|_| Fields::parse(json)?.json("message"));
        let Some(Ok(result)) = message.map(ToolResult::from_json) else { return Vec::new() };
        let checked = self.chain.tool_result(self.session, &result);
        self.summary.normalized_bytes += checked.normalized_bytes;
        self.note(number, checked.findings, checked.withheld);
        let changed = Some(checked.result.json()).filter(|&changed| changed != result.json());
        changed.map(|json| Edit::at(["message"], Action::Set(json.to_owned()))).into_iter().collect()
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
