//! A tool's result: the host's enrichers, observe, normalize, the host's other handlers, and last the firewall.

use context_gateway_json_edit::Edit;

use super::context::Context;
use super::task::{Answer, Conclusion, Need};
use super::{aftermath, redact, store};
use crate::mutation::plan_enrichment;
use crate::observe::Observation;
use crate::tool::{Outcome, ToolResult};

/// What the stages before the firewall did.
#[derive(Default)]
struct Shaping {
    /// Those that the host has yet to apply.
    edits: Vec<Edit>,
    observation: Option<Observation>,
    normalized_bytes: u64,
}

pub(super) async fn redact(context: &Context, mut result: ToolResult, has_handlers: bool) -> Conclusion {
    let has_ended = result.outcome != Outcome::Running;
    let (mut call, mut shaping) = (None, Shaping::default());
    if has_ended {
        call = context.session().take_call(&result.call_id);
        let input = call.as_ref().map_or("{}", |running| &running.call.input);
        shaping = shape(context, input, &mut result, has_handlers).await;
        store::refresh(context).await;
    }
    context.session().sources.may_be_stale = true;
    let mut checked = redact::check(context, |firewall| firewall.redact_result(&result), call.as_ref()).await;
    if let Ok(redaction) = &mut checked {
        context.session().announce(&redaction.findings);
        redaction.edits.splice(..0, shaping.edits);
        store::keep_found(context, redaction.findings.iter().filter(|_| has_ended)).await;
    }
    let for_model = match &call {
        Some(call) => aftermath::check(context, call).await,
        None => None,
    };
    let Shaping { observation, normalized_bytes, .. } = shaping;
    Conclusion { observation, normalized_bytes, for_model, ..checked.into() }
}

/// A call is over with no result. It may have run all the same.
pub(super) async fn end_without(context: &Context, call_id: &str) -> Conclusion {
    let call = context.session().take_call(call_id);
    context.session().end_call(call_id);
    let Some(call) = call else { return Conclusion::default() };
    context.session().sources.may_be_stale = true;
    Conclusion { for_model: aftermath::check(context, &call).await, ..Conclusion::default() }
}

async fn shape(context: &Context, input: &str, result: &mut ToolResult, has_handlers: bool) -> Shaping {
    if has_handlers
        && let Some(changed_paths) = plan_enrichment(input, result)
        && let Answer::Result(enriched) = context.host.request(Need::Enrich(changed_paths)).await
    {
        result.take_output_of(enriched);
    }

    let observation = context.session().observer.observe(result);
    let normalization = context.session().normalize(result);
    normalization.apply_to(result);

    let mut edits = normalization.edits;
    if has_handlers {
        match context.host.request(Need::Handle(edits.clone())).await {
            Answer::Result(handled) => {
                result.take_output_of(handled);
                edits.clear();
            }
            Answer::Nothing => edits.clear(),
            // The host may still hold the duplicate, which the firewall is not going to see.
            _ => {}
        }
    }
    Shaping { edits, observation, normalized_bytes: normalization.log_bytes }
}
