//! Brings the firewall up to date with what no checked text has shown it.

use super::context::Context;
use super::task::{Answer, Need, Reading};
use crate::firewall::{Destination, Finding, Firewall};
use crate::session::Session;
use crate::sources::{MAX_FILE_BYTES, Sources};

/// Learns from stored entries, and gives the secrets that they hold raw.
///
/// Some secrets have no placeholder in the log: those in the model's arguments, and those stored with no hygiene or
/// before the plugin was installed. No request shows them once they have been compacted away.
pub(super) fn from_history(session: &mut Session, entries: &[String]) -> Vec<Finding> {
    // All placeholders first, since a value keeps the kind that it had first.
    entries.iter().for_each(|entry| session.firewall.recall(entry));
    let records = entries.iter().filter(|entry| entry.trim_start().starts_with('{'));
    let checked = records.filter_map(|record| session.firewall.redact_record(record, Destination::Provider).ok());
    checked.flat_map(|redaction| redaction.findings).collect()
}

/// Reads the files and folders that are wanted, until there are no more.
pub(super) async fn from_files(context: &Context) {
    loop {
        let Some(path) = context.session().next_wanted_file() else { return };
        let reading = Reading { path: path.clone(), max_bytes: MAX_FILE_BYTES, is_optional: true };
        let answer = context.host.request(Need::Read(reading)).await;

        let Session { sources, firewall, .. } = &mut *context.session();
        sources.mark_as_read(&path);
        match answer {
            Answer::Names(names) => sources.look_into(&path, &names),
            Answer::Bytes(bytes) => learn_file(sources, firewall, &path, &bytes),
            Answer::Nothing => learn_file(sources, firewall, &path, &[]),
            _ => {}
        }
    }
}

fn learn_file(sources: &mut Sources, firewall: &mut Firewall, path: &str, bytes: &[u8]) {
    let Some(lines) = sources.changed_lines(path, bytes) else { return };
    firewall.learn_file(path, lines);
    if firewall.is_holder(path) {
        sources.note_holder(path, bytes.len());
    }
}
