//! Fails closed without blocking the session. After a fault, the value is split into pieces, and only those that fault
//! again are withheld. The component decides on the pieces and on the text that replaces them.

use crate::bindings;
pub(crate) use crate::bindings::recovery::Subject;
use crate::types::{Destination, Finding};
use crate::{Fault, Session};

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

/// Runs `check` on `json`, and if that faults, withholds what it must.
pub(crate) fn check_or_withhold(
    session: &mut Session,
    json: &str,
    subject: Subject,
    mut check: impl FnMut(&mut Session, &str) -> Result<(String, Vec<Finding>), Fault>,
) -> Result<Checked, Fault> {
    match check(session, json) {
        Ok((json, findings)) => Ok(Checked { json, findings, withheld: 0 }),
        Err(fault) => withhold(session, json, subject, check)?.ok_or(fault),
    }
}

/// For `json` on which `check` has faulted: finds the pieces that fault alone, withholds them, and runs it again on the
/// whole, so that the rest is still judged in its context. `None` if nothing helps.
pub(crate) fn withhold(
    session: &mut Session,
    json: &str,
    subject: Subject,
    mut check: impl FnMut(&mut Session, &str) -> Result<(String, Vec<Finding>), Fault>,
) -> Result<Option<Checked>, Fault> {
    let value = json.to_owned();
    let pieces = session.call_exports(json.len(), |exports, store, _| {
        exports.context_gateway_plugin_recovery().call_pieces(store, &value, subject)
    })?;
    let fails = |piece: &String| session.redact_record(piece, Destination::Audit).is_err();
    let failed: Vec<u32> = (0..).zip(pieces.iter().map(fails)).filter_map(|(at, fails)| fails.then_some(at)).collect();
    let remedies = session.call_exports(json.len(), |exports, store, _| {
        exports.context_gateway_plugin_recovery().call_remedies(store, &value, subject, &failed)
    })?;
    let attempt = |remedy: Vec<_>| {
        let withheld = remedy.len();
        let (json, findings) = check(session, &bindings::apply(json, remedy).ok()?).ok()?;
        Some(Checked { json, findings, withheld })
    };
    Ok(remedies.into_iter().find_map(attempt))
}
