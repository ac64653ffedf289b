//! A result that an agent shows to a hook, before it masks secrets in a way that cannot be undone.

use context_gateway_json_edit::{Action, quote, unquote};

use super::launch;
use crate::agent::ResultHook;
use crate::api::raw;
use crate::flow::context::Context;
use crate::flow::task::{Conclusion, Decision};
use crate::flow::{redact, store};
use crate::tool::{Caller, Outcome, Part, ToolCall, ToolResult};

const ID: &str = "hook";

pub(super) async fn answer(context: &Context, input: &str) -> Conclusion {
    let unchanged = || Decision::Deliver(b"{}".into());
    let Some(ResultHook { tool, arguments, result, text, answer, .. }) = launch(context).and_then(|it| it.result_hook)
    else {
        return unchanged().into();
    };
    let arguments = raw::at(input, &[arguments]).unwrap_or("{}");
    let call = ToolCall {
        id: ID.to_owned(),
        tool_name: raw::text_at(input, &[tool]),
        input: unquote(arguments).unwrap_or_else(|| arguments.to_owned()),
        // Its arguments hold real values by now, which the model has never seen.
        caller: Caller::User,
        directory: None,
    };
    let content = vec![Part::Text(raw::text_at(input, &[result, text]))];
    let (call_id, tool_name, outcome) = (call.id.clone(), call.tool_name.clone(), Outcome::Succeeded);
    let printed = ToolResult { call_id, tool_name, content, details: None, structured_content: None, outcome };
    context.session().note_origin(&call);
    let Ok(redaction) = redact::check(context, |firewall| firewall.redact_result(&printed), None).await else {
        return unchanged().into();
    };
    context.session().announce(&redaction.findings);
    store::keep_found(context, redaction.findings.iter()).await;

    let decision = match (redaction.edits.first().map(|edit| &edit.action), raw::at(input, &[result])) {
        (Some(Action::Set(hidden)), Some(result)) => {
            Decision::Deliver(format!("{{{}:{}}}", quote(answer), raw::with(result, &[(&[text], Some(hidden))])).into())
        }
        _ => unchanged(),
    };
    Conclusion { findings: redaction.findings, ..decision.into() }
}
