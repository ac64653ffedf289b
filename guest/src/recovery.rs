//! Which pieces of a value a host tries again after a fault, and what stands in for those that it withholds.
//!
//! Nothing here decides that text is safe: the host checks the value again once a remedy is applied.

use context_gateway_json_edit::{self as json_edit, Action, Edit, Step};
use foldhash::HashSet;

use crate::agent::Agent;
use crate::api::{Place, ROWS};
use crate::json::Node;

// A restore recognises these notes, and refuses to save one in place of the text that it stands for.
pub(crate) const WITHHELD_RESULT: &str =
    "[Context Gateway withheld this output because it could not be checked for secrets. The tool did run.]";
pub(crate) const WITHHELD_TEXT: &str =
    "[Context Gateway withheld this text because it could not be checked for secrets.]";
/// What lies deeper is one piece, which bounds the work on endlessly nested input.
const MAX_PIECE_DEPTH: usize = 12;
/// Longer than any role, type or id, which must stay for a message to make sense.
const LONGEST_LABEL: usize = 128;

/// What a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// What a tool returned.
    ToolResult,
    /// Bound for the log of a live session, with tool calls that have yet to run.
    LiveMessage,
    /// A request, any other record, or a part of either.
    Other,
}

enum Piece<'a> {
    Key(String),
    Value { json: &'a str, is_arguments: bool },
}

/// The JSON of each piece.
pub fn pieces(value: &str, subject: Subject) -> Vec<String> {
    let json = |(_, piece)| match piece {
        Piece::Key(key) => json_edit::quote(&key),
        Piece::Value { json, .. } => json.to_owned(),
    };
    split(value, subject).into_iter().map(json).collect()
}

/// First the pieces that failed. A value can also fail only as a whole, by its size, so then every long piece too.
pub fn remedies(value: &str, subject: Subject, failed: &[u32]) -> Vec<Vec<Edit>> {
    let failed: HashSet<usize> = failed.iter().map(|&index| index as usize).collect();
    let pieces = split(value, subject);
    let remedy = |longest: usize| {
        let mut edits: Vec<Edit> = Vec::new();
        for (index, (path, piece)) in pieces.iter().enumerate() {
            let is_long = matches!(piece, Piece::Value { json, .. } if json.len() > longest);
            let is_gone = edits.last().is_some_and(|edit| path.starts_with(&edit.path));
            if (is_long || failed.contains(&index)) && !is_gone {
                edits.push(Edit { path: path.clone(), action: piece.withholding(subject) });
            }
        }
        edits
    };
    let mut remedies = vec![remedy(usize::MAX), remedy(LONGEST_LABEL)];
    remedies.dedup();
    remedies
}

impl Piece<'_> {
    fn withholding(&self, subject: Subject) -> Action {
        let note = if subject == Subject::ToolResult { WITHHELD_RESULT } else { WITHHELD_TEXT };
        match self {
            Self::Key(_) => Action::Remove,
            // Some APIs carry a tool's arguments as JSON in a string, and reject any other text there.
            Self::Value { json, is_arguments: true } if json.starts_with("\"{") => {
                Action::set_string(&format!(r#"{{"withheld":{}}}"#, json_edit::quote(note)))
            }
            Self::Value { .. } => Action::set_string(note),
        }
    }
}

/// In the order of the text, so that a key comes just before all that its member holds.
fn split(value: &str, subject: Subject) -> Vec<(Vec<Step>, Piece<'_>)> {
    let mut pieces = Vec::new();
    collect(value.trim(), Vec::new(), false, subject, &mut pieces);
    pieces
}

fn collect<'a>(
    json: &'a str,
    path: Vec<Step>,
    is_arguments: bool,
    subject: Subject,
    pieces: &mut Vec<(Vec<Step>, Piece<'a>)>,
) {
    let below = |step| [path.as_slice(), &[step]].concat();
    let opens = |bracket| path.len() < MAX_PIECE_DEPTH && json.starts_with(bracket);
    if let Some(elements) = opens('[').then(|| json_edit::elements(json)).flatten() {
        for (index, element) in (0..).zip(elements) {
            collect(element, below(Step::Index(index)), false, subject, pieces);
        }
    } else if let Some(members) = opens('{').then(|| json_edit::members(json)).flatten() {
        let kind = members.iter().find(|(key, _)| key == "type").and_then(|(_, kind)| json_edit::unquote(kind));
        for (key, member) in members {
            let is_arguments = holds_arguments(kind.as_deref().unwrap_or_default(), &key);
            if !(is_arguments && subject == Subject::LiveMessage) {
                let path = below(Step::Key(key.clone()));
                pieces.push((path.clone(), Piece::Key(key)));
                collect(member, path, is_arguments, subject, pieces);
            }
        }
    } else if json.starts_with(['"', '[', '{']) {
        pieces.push((path, Piece::Value { json, is_arguments }));
    }
}

/// A part of a request has no known place, so the member is judged by its name and its object's type alone.
fn holds_arguments(kind: &str, key: &str) -> bool {
    let mut rows = ROWS.iter().chain(Agent::tables().flat_map(|table| table.log.rows));
    rows.any(|row| row.place == Place::Arguments && row.covers(kind, key, Node::NULL, true))
}
