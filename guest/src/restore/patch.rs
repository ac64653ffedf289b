//! Reads the patches that begin `*** Begin Patch`, which can change several files.

use std::ops::Range;

use super::change::{Change, Hunk};
use crate::id::placeholders;

/// The changes of the patch that lies at `span` of the first field.
pub(super) fn changes(text: &str, span: Range<usize>) -> Vec<Change> {
    let mut changes: Vec<Change> = Vec::new();
    let mut end = span.start;
    for line in text[span].split_inclusive('\n') {
        end += line.len();
        let content = (end - line.len() + 1).min(end)..end;
        let headed = |header: &str| Some(line.trim().strip_prefix(header)?.trim().to_owned());
        if let Some(path) = headed("*** Add File:").or_else(|| headed("*** Update File:")) {
            let overwrites = headed("*** Add File:").is_some();
            changes.push(Change { path, overwrites, hunks: vec![Hunk::default()], ..Change::default() });
        } else if let Some(change) = changes.last_mut() {
            if let Some(path) = headed("*** Move to:") {
                change.moves_to = Some(path);
            }
            if let Some(named) = line.strip_prefix("@@") {
                // What follows names a line to search from, which stays.
                let mut anchor = Hunk::default();
                let named = end - named.trim_start().len()..end;
                anchor.old.push(0, text, named.clone());
                anchor.new.push(0, text, named);
                change.hunks.extend([anchor, Hunk::default()]);
            }
            let Some(hunk) = change.hunks.last_mut() else { continue };
            let content = if line == "\n" { end - 1..end } else { content };
            if line.starts_with([' ', '-', '\n']) {
                hunk.old.push(0, text, content.clone());
            }
            if line.starts_with([' ', '+', '\n']) {
                hunk.new.push(0, text, content);
            }
        }
    }
    changes.retain(|change| placeholders(change.path.as_bytes()).next().is_none());
    changes
}
