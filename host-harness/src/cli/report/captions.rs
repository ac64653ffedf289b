//! The only text from sessions that a report shows: first prompts, what calls were about, and secrets' sources.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use context_gateway::types::Destination;
use context_gateway::{Session, replay};

use super::model::Report;
use crate::gateway::Gateway;
use crate::show::PREVIEW_CHARACTERS;
use crate::terminal::clip;

/// Enough to fill a caption, and to judge its last word by what follows.
const DRAFT_BYTES: usize = 400;
const WITHHELD: &str = "(withheld)";

/// The start of `text`, cut between words: half a secret is no longer recognised.
pub fn draft(text: &str) -> String {
    let text = text.trim_start();
    let start = text.floor_char_boundary(DRAFT_BYTES);
    text[..text[start..].find(char::is_whitespace).map_or(text.len(), |end| start + end)].to_owned()
}

/// Hides in every caption what `session` knows to be secret.
pub fn redact(session: &mut Session, report: &mut Report) {
    for caption in report.captions() {
        let redacted = session.redact_text(caption.as_bytes(), None, Destination::Audit);
        *caption = redacted.map_or(WITHHELD.into(), |redacted| String::from_utf8_lossy(&redacted.text).into_owned());
    }
}

/// Makes the captions fit to show. A value may stand bare in one session's prompt and with its label in another
/// session, so one more plugin session learns them all.
pub fn finish(gateway: &Gateway, report: &mut Report) -> Result<()> {
    if report.sessions > 1 && !report.secrets.0.is_empty() {
        let mut session = gateway.session()?;
        session.recall(&report.secrets.0.values().map(|secret| secret.placeholder.as_str()).collect::<String>())?;
        let mut seen = HashSet::new();
        let guesses = report.secrets.0.values().filter(|secret| !secret.about.is_certain);
        for witness in guesses.filter_map(|secret| secret.witness.as_ref()) {
            if seen.insert(Arc::as_ptr(witness).addr()) {
                replay::redact_entry(&mut session, witness, Destination::Audit)?;
            }
        }
        redact(&mut session, report);
        if session.status()?.is_full {
            report.captions().for_each(|caption| *caption = WITHHELD.into());
        }
    }
    report.captions().for_each(|caption| *caption = clip(caption, 2 * PREVIEW_CHARACTERS));
    Ok(())
}
