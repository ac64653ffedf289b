//! Keeps the relay's journal in step with its folder, which other sessions write to as well.

use super::Relay;
use crate::flow::context::Context;
use crate::flow::task::Answer;
use crate::relay::{Entry, Journal, keys_in};
use crate::store::DAY_SECONDS;
use crate::workplace::joined;

/// How long an entry is kept. Without it, the model sees the call as the agent got it, redacted like any other text.
const KEEP_DAYS: u64 = 90;
const MAX_FILE_BYTES: usize = 2 * crate::json::MAX_DOCUMENT_BYTES;

/// Reads the entries that `payload` names and that are not known. The first time, also reads the notes and deletes
/// what is old.
pub(super) async fn load(context: &Context, relay: &Relay, payload: &str) {
    let is_unknown = |key: &&str| !relay.journal.borrow().entries.contains_key(*key);
    let wanted: foldhash::HashSet<&str> = keys_in(payload).filter(is_unknown).collect();
    let is_first = !relay.has_listed.replace(true);
    if wanted.is_empty() && !is_first {
        return;
    }
    let folder = context.session().setup.files.calls.clone();
    let names =
        if let Answer::Names(names) = context.host.read(&folder, MAX_FILE_BYTES).await { names } else { Vec::new() };
    let today = today(context).await;
    for name in &names {
        let Some((key, day)) = Journal::read_file_name(name) else { continue };
        let path = joined(&folder, name);
        if wanted.contains(key) || (is_first && Journal::is_note(key)) {
            let contents = context.host.read_file(&path, MAX_FILE_BYTES).await.ok().flatten();
            relay.journal.borrow_mut().add(key.to_owned(), contents.and_then(|contents| Entry::decode(&contents)));
        }
        if is_first && today.saturating_sub(day) > KEEP_DAYS && !wanted.contains(key) {
            // It is tried again in the next session.
            let _ = context.host.remove(&path).await;
        }
    }
    for key in wanted {
        relay.journal.borrow_mut().entries.entry(key.to_owned()).or_default();
    }
}

pub(super) async fn add(context: &Context, relay: &Relay, key: String, entry: Entry) {
    let folder = context.session().setup.files.calls.clone();
    let (path, contents) = (joined(&folder, &Journal::file_name(&key, today(context).await)), entry.encode());
    relay.journal.borrow_mut().add(key, Some(entry));
    if let Err(reason) = context.host.replace(&path, contents).await {
        context.session().note_problem(format!(
            "{folder} cannot be written ({reason}), so after a resume the model may see its calls changed."
        ));
    }
}

async fn today(context: &Context) -> u64 {
    context.host.now().await.unwrap_or_default() / DAY_SECONDS
}
