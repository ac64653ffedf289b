//! A request: it is answered here if it brings the answer to a question. Otherwise it goes on as the model's version.

use context_gateway_json_edit::{self as json_edit, Fields};

use super::batch::Progress;
use super::{Relay, Request, dialog, journal};
use crate::about::PLACEHOLDER_NOTE;
use crate::api::{self, Api, ResultPart, raw};
use crate::flow::context::Context;
use crate::flow::task::{Answer, Conclusion, Decision};
use crate::flow::{redact, result};
use crate::json::InputError;
use crate::relay::{Entry, History, answer_in, key_in, note_key};

/// Where the APIs name the tools on offer.
const TOOL_NAMES: &[&[&str]] = &[&["name"], &["function", "name"], &["functionDeclarations", raw::EACH, "name"]];

pub(super) async fn pass(context: &Context, relay: &Relay, Request { route, payload }: Request) -> Conclusion {
    // The firewall, if it is on, parses all of it below and refuses invalid JSON.
    let Some(request) = Fields::skim(&payload) else { return Decision::Unchecked(InputError::InvalidJson).into() };
    if let Some(cause) = api::unreviewable(&route, &request) {
        return Decision::Refuse(cause.to_owned()).into();
    }
    let (api, history, tools) = (Api::of_route(&route), History::of(&request), request.list("tools"));
    if let Some(dialog) = dialog(context).filter(|_| !relay.can_ask.get()) {
        let mut names = tools.iter().flat_map(|tool| TOOL_NAMES.iter().flat_map(|path| raw::all(tool, path)));
        relay.can_ask.set(names.any(|name| name.trim_matches('"') == dialog.tool));
    }
    journal::load(context, relay, &payload).await;
    for result in history.newest_results() {
        end_call(context, relay, &result).await;
        // A request for a count of tokens or a summary may bring the answer first.
        if api.is_some()
            && !tools.is_empty()
            && let Some(reply) = resume_after_answer(context, relay, &result).await
        {
            return Decision::Deliver(reply).into();
        }
    }

    let mut edits = history.unwind(&relay.journal.borrow());
    let wants_note = !tools.is_empty() && context.session().settings.config.firewall.enabled;
    edits.extend(api.filter(|_| wants_note).and_then(|api| api::add_instructions(api, &request, PLACEHOLDER_NOTE)));
    let Ok(unwound) = json_edit::apply(&payload, &edits) else {
        return Decision::Unchecked(InputError::InvalidJson).into();
    };
    let mut conclusion = redact::request(context, &unwound, None).await;
    if let Decision::Proceed(hiding) = &mut conclusion.decision {
        hiding.splice(..0, edits);
    }
    conclusion
}

/// Checks what the call did that has this result, if it is running.
async fn end_call(context: &Context, relay: &Relay, result: &ResultPart) {
    let (id, tool) = (result.call_id(), result.tool());
    let running = {
        let mut running = relay.running.borrow_mut();
        let by_id = running.iter().position(|call| !call.id.is_empty() && id.ends_with(&call.id));
        let by_order =
            || running.iter().position(|call| call.id.is_empty() && call.tool == tool && key_in(&id).is_none());
        by_id.or_else(by_order).and_then(|position| running.remove(position))
    };
    let mut notes = Vec::new();
    for review in running.into_iter().flat_map(|call| call.reviews) {
        notes.extend(result::end_without(context, &review).await.for_model);
    }
    if !notes.is_empty() {
        journal::add(context, relay, note_key(result), Entry::Note(notes.join("\n\n"))).await;
    }
}

/// The next reply, if `result` answers an open question with one of its choices.
async fn resume_after_answer(context: &Context, relay: &Relay, result: &ResultPart) -> Option<Vec<u8>> {
    let id = result.call_id();
    let key = key_in(&id)?;
    let batch = {
        let mut awaiting_answer = relay.awaiting_answer.borrow_mut();
        let position =
            awaiting_answer.iter().position(|batch| batch.open.as_ref().is_some_and(|(open, _)| open == key))?;
        awaiting_answer.remove(position)?
    };
    let Some(choice) = answer_in(result, dialog(context)?, &batch.open.as_ref()?.1) else {
        batch.abandon(context);
        return None;
    };
    let style = batch.style.clone();
    let calls = match batch.answered(Answer::Choice(choice)).advance(context, relay).await {
        Progress::Asks(question) => vec![question],
        Progress::Done(calls) => calls,
    };
    Some(style.synthesize(&format!("gateway_{key}"), &calls))
}
