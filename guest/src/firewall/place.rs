//! Looks a position up in the rows of every API and every agent.

use std::sync::LazyLock;

use context_gateway_json_edit::KeyFilter;

use crate::agent::Agent;
use crate::api::{self, CallShape, Place, Row};
use crate::json::Node;

/// The rows for each place, in the order in which they are tried.
static ROWS: LazyLock<Vec<Vec<(KeyFilter, Row)>>> = LazyLock::new(|| {
    let mut by_place = Vec::new();
    for row in api::ROWS.iter().chain(Agent::tables().flat_map(|table| table.log.rows)) {
        by_place.resize(by_place.len().max(row.at as usize + 1), Vec::new());
        by_place[row.at as usize].push((row.key_filter(), *row));
    }
    by_place
});

/// Whether any row is about objects at this place. If not, a walk need not look up their keys or their `type`.
pub(super) fn has_rows(at: Place) -> bool {
    ROWS.get(at as usize).is_some_and(|rows| !rows.is_empty())
}

/// The place of the member `key` of an object whose `type` is `kind`, and whether only the log holds it.
pub(super) fn of_member(at: Place, kind: &str, key: &str, value: Node, by_model: bool) -> (Place, bool) {
    let covers = |(keys, row): &&(KeyFilter, Row)| keys.may_have(key) && row.covers(kind, key, value, by_model);
    let row = ROWS.get(at as usize).and_then(|rows| rows.iter().find(covers));
    row.map_or((Place::Free, at == Place::Record), |(_, row)| (row.place, row.is_log_only))
}

/// Every way of writing a call.
pub(super) fn call_shapes() -> impl Iterator<Item = &'static CallShape> {
    api::CALLS.iter().chain(Agent::tables().flat_map(|table| table.log.calls))
}

/// The command whose output `entry` records, if it is such an entry.
pub(super) fn logged_command<'n>(entry: Node<'n>) -> Option<&'n str> {
    let mut shapes = Agent::tables().flat_map(|table| table.log.commands);
    let (.., command) = shapes.find(|(key, text, _)| entry.text(key) == *text)?;
    Some(crate::agent::command_line(entry.get(command)))
}
