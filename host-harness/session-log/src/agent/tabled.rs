//! An agent whose table says all there is to know about its entries.

use context_gateway_agents::{Entries, Speaker};
use context_gateway_json_edit::Node;

use super::Header;
use crate::{Call, Entry, EntryKind, Output, OutputPart};

pub(super) fn header(entries: &Entries, entry: Node) -> Option<Header> {
    let text = |path| entry.at(path).and_then(Node::as_str).map(str::to_owned);
    let is_header = entries.headers.iter().any(|paths| paths.iter().all(|path| entry.at(path).is_some()));
    is_header.then(|| Header {
        id: text(entries.id).unwrap_or_default(),
        directory: text(entries.directory),
        refusal: None,
    })
}

pub(super) fn read(entries: &Entries, line: Node) -> Entry {
    let mut entry = Entry { timestamp: line.at(entries.time).and_then(timestamp), ..Entry::default() };
    let kind = line.text(entries.kind);
    let Some((_, speaker, contents)) = entries.kinds.iter().find(|(name, ..)| *name == kind) else {
        return Entry { is_copy: entries.copies.contains(&kind), ..entry };
    };
    entry.kind = match speaker {
        Speaker::System => EntryKind::System,
        Speaker::User => EntryKind::User,
        Speaker::Model => EntryKind::Assistant,
    };
    entry.ends_turn = entry.kind == EntryKind::Assistant;
    for content in contents.iter().filter_map(|path| line.at(path)) {
        content
            .elements()
            .chain((!content.is_array()).then_some(content))
            .for_each(|part| add(entries, part, &mut entry));
    }
    entry
}

fn add(Entries { call, result, .. }: &Entries, part: Node, entry: &mut Entry) {
    if let Some((id, tool, input)) = call.read(part) {
        entry.add_call(Call::new(id, tool, input));
    } else if let Some(call_id) = part.at(result.call_id).and_then(Node::as_str) {
        let parts = result.outputs.iter().filter_map(|path| part.at(path)).flat_map(OutputPart::all).collect();
        let is_error = part.at(result.error).is_some_and(|error| error.as_bool().unwrap_or(!error.is_null()));
        entry.add_output(Output { call_id: call_id.to_owned(), is_error, parts, ..Output::default() });
    } else if part.is_true("thought") || part.has("thinking") {
        entry.visible.reasoning += (part.text("text").len() + part.text("thinking").len()) as u64;
    } else {
        entry.add_part(OutputPart::of(part));
    }
}

/// Spelt out, or in milliseconds since 1970.
fn timestamp(time: Node) -> Option<String> {
    let spelt_out = || Some(format!("{:.3}", jiff::Timestamp::from_millisecond(time.as_number()? as i64).ok()?));
    time.as_str().map(str::to_owned).or_else(spelt_out)
}
