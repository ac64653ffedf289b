use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result};
use context_gateway::session_log::{Entry, EntryKind, LoadError, Output, SessionFile};
use context_gateway::types::Destination;
use context_gateway::{Session, replay};

use crate::Exit;
use crate::arguments::Show;
use crate::gateway::Gateway;
use crate::terminal::{self, clip, count, inert, inert_lines, size, table};

pub const PREVIEW_CHARACTERS: usize = 60;

pub fn run(gateway: &Gateway, arguments: &Show) -> Result<Exit> {
    gateway.warn_if_firewall_is_off();
    show(gateway, arguments).with_context(|| arguments.session.display().to_string())?;
    Ok(Exit::Done)
}

fn show(gateway: &Gateway, arguments: &Show) -> Result<()> {
    let file = gateway.plugin.session_file(&arguments.session)?;
    let mut session = gateway.session()?;
    // Learn from the whole file first: a value may be labelled only in an entry that is not printed.
    let is_clean = !replay::learn(&mut session, &file)?.may_hold_secrets;
    let history = RedactedHistory { session: (!is_clean).then_some(session), file };
    let mut out = anstream::stdout().lock();
    match &arguments.call {
        Some(call_id) => print_results(history, call_id, &mut out).with_context(|| format!("call {call_id}")),
        None => Ok(write!(out, "{}", listing(history)?)?),
    }
}

struct RedactedHistory {
    file: SessionFile,
    /// `None` if there is nothing to hide.
    session: Option<Session>,
}

impl RedactedHistory {
    /// Gives `visit` each entry and the number of its line.
    fn for_each(mut self, mut visit: impl FnMut(u64, Entry) -> Result<()>) -> Result<()> {
        let mut reader = self.file.reader();
        for line in self.file.lines()? {
            let line = line?;
            let redact = |session| replay::redact_entry(session, line.split().1, Destination::Display);
            let redacted = self.session.as_mut().map(redact).transpose();
            let redacted = redacted.with_context(|| format!("line {} cannot be checked", line.at.number()))?;
            let json = redacted.as_ref().map_or(line.text(), |redacted| str::from_utf8(&redacted.bytes).ok());
            json.and_then(|json| reader.read(json)).map_or(Ok(()), |entry| visit(line.at.number(), entry))?;
        }
        Ok(())
    }
}

/// Prints the call's result, or several if the provider reused the id.
fn print_results(history: RedactedHistory, call_id: &str, out: &mut dyn Write) -> Result<()> {
    let mut missing = Some(LoadError::UnknownCall);
    history.for_each(|_, entry| {
        if missing.is_some() && entry.calls.iter().any(|call| call.id == call_id) {
            missing = Some(LoadError::Unfinished);
        }
        let outputs = entry.outputs.iter().filter(|output| output.call_id == call_id);
        outputs.inspect(|_| missing = None).try_for_each(|output| print_result(output, out))
    })?;
    missing.map_or(Ok(()), |error| Err(error.into()))
}

fn print_result(output: &Output, out: &mut dyn Write) -> Result<()> {
    terminal::note(inert(&format!("{} {}: {}", output.tool_name, output.call_id, outcome(output))));
    let text = inert_lines(&output.texts().collect::<String>());
    write!(out, "{text}{}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" })?;
    for image in output.images() {
        writeln!(out, "[image: {}]", inert(&image.mime_type))?;
    }
    if let Some(details) = &output.details {
        writeln!(out, "[details] {}", inert(details))?;
    }
    Ok(())
}

fn listing(history: RedactedHistory) -> Result<String> {
    let (mut rows, mut unfinished) = (Vec::new(), HashMap::new());
    history.for_each(|line, entry| {
        let row = |what: &str, call: &str, result: &str, about: &str| {
            let about = clip(about, PREVIEW_CHARACTERS);
            [line.to_string(), clip(what, 24), call.to_owned(), result.to_owned(), String::new(), about]
        };
        let speaks_only_in_calls = matches!(entry.kind, EntryKind::Assistant | EntryKind::ToolResult);
        if entry.kind != EntryKind::Other && !(speaks_only_in_calls && entry.text.is_empty()) {
            let mut row = row(&terminal::name(entry.kind), "", "", &entry.text);
            row[4] = size(entry.visible.text);
            rows.push(row);
        }
        for call in &entry.calls {
            unfinished.insert(call.id.clone(), rows.len());
            rows.push(row(&call.tool_name, &call.id, "unfinished", &call.subject()));
        }
        for output in &entry.outputs {
            let position = unfinished.remove(&output.call_id).unwrap_or_else(|| {
                rows.push(row(&output.tool_name, &output.call_id, "", ""));
                rows.len() - 1
            });
            let images = Some(output.images().count() as u64).filter(|&images| images > 0);
            let images = images.map(|images| format!(", {}", count(images, "image"))).unwrap_or_default();
            let [.., result, bytes, _] = &mut rows[position];
            (*result, *bytes) = (format!("{}{images}", outcome(output)), size(output.visible().text));
        }
        Ok(())
    })?;
    Ok(table([">line", "what", "call", "result", ">size", "about"], rows))
}

fn outcome(output: &Output) -> &'static str {
    if output.is_error { "error" } else { "ok" }
}
