//! A tool's result: the host's enrichers, observe, normalize, the host's other handlers, and last the firewall.

use context_gateway_json_edit::Edit;

use super::context::Context;
use super::redact;
use super::task::{Answer, Conclusion, Need};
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
    let Shaping { edits, observation, normalized_bytes } = match result.outcome {
        Outcome::Running => Shaping::default(),
        _ => shape(context, &mut result, has_handlers).await,
    };
    context.session().sources.may_be_stale = true;
    let mut checked = redact::check(context, |firewall| firewall.redact_result(&result)).await;
    if let Ok(redaction) = &mut checked {
        context.session().announce(&redaction.findings);
        redaction.edits.splice(..0, edits);
    }
    Conclusion { observation, normalized_bytes, ..checked.into() }
}

async fn shape(context: &Context, result: &mut ToolResult, has_handlers: bool) -> Shaping {
    let call = context.session().calls.pop(&result.call_id);
    let input = call.as_ref().map_or("{}", |call| &call.input);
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
