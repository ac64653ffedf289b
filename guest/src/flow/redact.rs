//! A record or a request on its way through the firewall.

use super::context::Context;
use super::task::Conclusion;
use super::{learn, store};
use crate::firewall::{Destination, Firewall, Redaction};
use crate::json::InputError;
use crate::sanitize::{Model, sanitize};
use crate::session::RunningCall;

pub(super) async fn record(context: &Context, record: &str, destination: Destination) -> Conclusion {
    let checked = check(context, |firewall| firewall.redact_record(record, destination), None).await;
    // A record with any other destination is old history, so its secrets are not announced again.
    if let (Ok(redaction), Destination::SessionLog) = (&checked, destination) {
        context.session().announce(&redaction.findings);
        store::keep_found(context, redaction.findings.iter()).await;
    }
    checked.into()
}

pub(super) async fn request(context: &Context, payload: &str, selected: Option<&Model>) -> Conclusion {
    store::refresh(context).await;
    let mut checked = check(context, |firewall| firewall.redact_request(payload), None).await;
    if let Ok(redaction) = &mut checked {
        context.session().announce(&redaction.findings);
        context.session().firewall.note_request_sent();
        store::keep_found(context, redaction.findings.iter().filter(|finding| finding.is_new)).await;
        // The sanitizer only ever removes, so its edits for the payload as it came fit after the firewall's.
        redaction.edits.extend(sanitize(payload, selected).unwrap_or_default());
    }
    checked.into()
}

/// Runs `redact` with the firewall up to date, and again if the value named files that taught it more. `call` is
/// the one whose result this is.
pub(super) async fn check(
    context: &Context,
    redact: impl Fn(&mut Firewall) -> Result<Redaction, InputError>,
    call: Option<&RunningCall>,
) -> Result<Redaction, InputError> {
    learn::from_files(context).await;
    let first = redact(&mut context.session().firewall)?;
    let revision = context.session().firewall.revision();
    if let Some(call) = call.filter(|_| first.findings.iter().any(|finding| finding.is_new)) {
        context.session().want_files_of(call);
    }
    learn::from_files(context).await;

    let firewall = &mut context.session().firewall;
    if firewall.revision() == revision {
        return Ok(first);
    }
    let mut second = redact(firewall)?;
    for finding in &mut second.findings {
        finding.is_new |= first.findings.iter().any(|met| met.is_new && met.placeholder == finding.placeholder);
    }
    Ok(second)
}
