//! Fails closed without wedging: after a fault, only the pieces that fault again are withheld.

use context_gateway_json_edit::{self as json_edit, Action, Edit, Step};

use crate::types::{Destination, Finding};
use crate::{Fault, Session};

/// Takes the place of text in a tool result that could not be checked.
pub const WITHHELD_RESULT: &str =
    "[Context Gateway withheld this output because it could not be checked for secrets. The tool did run.]";
/// Takes the place of any other text that could not be checked.
pub const WITHHELD_TEXT: &str = "[Context Gateway withheld this text because it could not be checked for secrets.]";

/// What lies deeper is tried as one piece, which bounds the work on endlessly nested input.
const MAX_PIECE_DEPTH: usize = 12;

/// A value that is safe to store or send.
#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    /// The value.
    pub json: String,
    /// The secrets that were hidden in it.
    pub findings: Vec<Finding>,
    /// How many pieces were replaced by a notice.
    pub withheld: usize,
}

/// Runs `check` on `json`. If it faults, finds the pieces that fault alone, puts `notice` in their place, and runs
/// it again on the whole, so that the rest is still judged in its context.
pub(crate) fn check_or_withhold(
    session: &mut Session,
    json: &str,
    notice: &str,
    check: impl Fn(&mut Session, &str) -> Result<(String, Vec<Finding>), Fault>,
) -> Result<Checked, Fault> {
    if let Ok((json, findings)) = check(session, json) {
        return Ok(Checked { json, findings, withheld: 0 });
    }
    let mut faulty = Vec::new();
    find_faulty(session, json, &mut Vec::new(), &mut faulty);
    let edits: Vec<Edit> = faulty.into_iter().map(|path| Edit { path, action: Action::set_string(notice) }).collect();
    let (json, findings) = check(session, &json_edit::apply(json, &edits)?)?;
    Ok(Checked { json, findings, withheld: edits.len() })
}

fn find_faulty(session: &mut Session, json: &str, path: &mut Vec<Step>, faulty: &mut Vec<Vec<Step>>) {
    match (path.len() < MAX_PIECE_DEPTH).then(|| children(json)).flatten() {
        Some(children) => {
            for (step, child) in children {
                path.push(step);
                find_faulty(session, child, path, faulty);
                path.pop();
            }
        }
        // The root has no place for a notice: it fails the second check instead.
        None if !path.is_empty() && session.redact_record(json, Destination::Audit).is_err() => {
            faulty.push(path.clone())
        }
        None => {}
    }
}

fn children(json: &str) -> Option<Vec<(Step, &str)>> {
    match json.trim_start().as_bytes().first()? {
        b'{' => Some(json_edit::members(json)?.into_iter().map(|(key, value)| (Step::Key(key), value)).collect()),
        b'[' => Some((0..).map(Step::Index).zip(json_edit::elements(json)?).collect()),
        _ => None,
    }
}
