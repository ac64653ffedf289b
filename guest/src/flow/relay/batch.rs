//! The review of all the calls in one reply. It stops at a question, and goes on in the request that brings the answer.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

use context_gateway_json_edit::{self as json_edit, Edit, Step};

use super::{Relay, Running, dialog, journal, launch};
use crate::agent::Role;
use crate::api::{Call, CallPart, ReplyStyle, raw};
use crate::flow::call;
use crate::flow::context::Context;
use crate::flow::task::{Answer, Decision};
use crate::json;
use crate::relay::{Entry, ID_BYTES, StandIn, UNANSWERED, marked_id, question_call, refusal_call};
use crate::restore::Question;
use crate::tool::{Caller, ToolCall};
use crate::words::hex;

/// An agent and its subagents may each leave one open, and go on without an answer.
const MAX_OPEN_QUESTIONS: usize = 32;
const MAX_RUNNING_CALLS: usize = 256;

/// The input to run with and the ids that are in flight, or why the call is refused.
type Verdict = Result<(String, Vec<String>), String>;
type Review = Pin<Box<dyn Future<Output = Verdict>>>;

pub(super) enum Progress {
    /// The agent is to get this alone, for now.
    Asks(CallPart),
    Done(Vec<CallPart>),
}

pub(super) struct Batch {
    pub style: ReplyStyle,
    calls: Vec<CallPart>,
    /// One for each call that has been reviewed so far.
    verdicts: Vec<Verdict>,
    /// The review of the next call, if that has begun.
    review: Option<Review>,
    /// The key of the first question.
    first_key: Option<String>,
    /// The question that is open, under its key.
    pub open: Option<(String, Question)>,
    answer: Option<Answer>,
}

impl Batch {
    pub fn new(calls: Vec<CallPart>, style: ReplyStyle) -> Self {
        Self { style, calls, verdicts: Vec::new(), review: None, first_key: None, open: None, answer: None }
    }

    pub fn answered(self, answer: Answer) -> Self {
        Self { answer: Some(answer), open: None, ..self }
    }

    /// Takes the calls that were let through out of flight, since none is going to run.
    pub fn abandon(self, context: &Context) {
        let in_flight = self.verdicts.into_iter().flatten().flat_map(|(_, ids)| ids);
        in_flight.for_each(|id| context.session().end_call(&id));
    }

    pub async fn advance(mut self, context: &Context, relay: &Relay) -> Progress {
        while let Some(original) = self.calls.get(self.verdicts.len()).map(CallPart::call) {
            let mut review = match self.review.take() {
                Some(review) => review,
                None => Box::pin(review(context.clone(), new_key(context).await, original.clone())),
            };
            self.answer.take().into_iter().for_each(|answer| context.host.deliver(answer));
            let question = match until_question(context, &mut review).await {
                Ok(verdict) => {
                    self.verdicts.push(verdict);
                    continue;
                }
                Err(question) => question,
            };
            self.review = Some(review);
            let Some(dialog) = dialog(context).filter(|_| relay.can_ask.get()) else {
                self.answer = Some(Answer::Nothing);
                continue;
            };
            let (refusal, follows) = (Some(UNANSWERED.to_owned()), self.first_key.clone());
            let key = record(context, relay, StandIn { original, refusal, is_question: true, follows }).await;
            // The first call has the signature, where there is one.
            let part = self.calls[0].with_call(&question_call(marked_id(&key), dialog, &question));
            self.first_key.get_or_insert_with(|| key.clone());
            self.open = Some((key, question));

            let mut waiting = relay.awaiting_answer.borrow_mut();
            waiting.push_back(self);
            if waiting.len() > MAX_OPEN_QUESTIONS {
                waiting.pop_front().into_iter().for_each(|oldest| oldest.abandon(context));
            }
            return Progress::Asks(part);
        }
        Progress::Done(self.release(context, relay).await)
    }

    async fn release(self, context: &Context, relay: &Relay) -> Vec<CallPart> {
        let mut released = Vec::new();
        for (part, verdict) in self.calls.into_iter().zip(self.verdicts) {
            let original = part.call();
            let is_unchanged =
                self.first_key.is_none() && verdict.as_ref().is_ok_and(|(input, _)| *input == original.input);
            let mut id = original.id.clone();
            if !is_unchanged {
                let (original, refusal, follows) = (well_formed(&part), verdict.clone().err(), self.first_key.clone());
                id = marked_id(
                    &record(context, relay, StandIn { original, refusal, is_question: false, follows }).await,
                );
            }
            released.push(match verdict {
                Err(reason) => part.with_call(&refusal_call(id, &reason)),
                Ok((input, reviews)) => {
                    let mut running = relay.running.borrow_mut();
                    running.push_back(Running { id: id.clone(), tool: original.tool.clone(), reviews });
                    if running.len() > MAX_RUNNING_CALLS {
                        running.pop_front();
                    }
                    if is_unchanged { part } else { part.with_call(&Call { id, input, ..original }) }
                }
            });
        }
        released
    }
}

/// The call, with `{}` for arguments that were truncated: a provider rejects a history that holds invalid JSON.
fn well_formed(part: &CallPart) -> Call {
    let call = part.call();
    let is_whole = call.is_text || json_edit::members(&call.input).is_some();
    if is_whole { call } else { Call { input: "{}".to_owned(), ..call } }
}

/// Runs a review with the host's help, until it is done or wants to ask the user.
async fn until_question(context: &Context, review: &mut Review) -> Result<Verdict, Question> {
    poll_fn(|waker| match review.as_mut().poll(waker) {
        Poll::Ready(verdict) => Poll::Ready(Ok(verdict)),
        Poll::Pending => context.host.take_question().map_or(Poll::Pending, |question| Poll::Ready(Err(question))),
    })
    .await
}

async fn review(context: Context, key: String, original: Call) -> Verdict {
    let (mut edits, mut in_flight) = (Vec::new(), Vec::<String>::new());
    for (number, (mut call, place)) in split_commands(&context, &original).into_iter().enumerate() {
        call.id = format!("{key}-{number}");
        let id = call.id.clone();
        match call::review(&context, call).await {
            Decision::Refuse(reason) => {
                in_flight.iter().for_each(|id| context.session().end_call(id));
                return Err(reason);
            }
            Decision::Proceed(found) if place.is_empty() => edits.extend(found),
            Decision::Proceed(found) => edits.extend(found.into_iter().map(|it| Edit { path: place.clone(), ..it })),
            _ => unreachable!("a call proceeds or is refused"),
        }
        in_flight.push(id);
    }
    let input = if edits.is_empty() { Ok(original.input) } else { json_edit::apply(&original.input, &edits) };
    Ok((input.expect("the edits are for this input"), in_flight))
}

/// The calls to review. A tool that takes a list of commands gives one for each, with its path in the input.
fn split_commands(context: &Context, original: &Call) -> Vec<(ToolCall, Vec<Step>)> {
    let folder =
        launch(context).and_then(|launch| launch.folder_argument).map(|key| raw::text_at(&original.input, &[key]));
    let directory = folder.filter(|it| !it.is_empty()).map(|it| context.session().firewall.workplace.absolute(&it));
    let call = |tool: &str, input: String| {
        let (tool_name, directory) = (tool.to_owned(), directory.clone());
        ToolCall { id: String::new(), tool_name, input, caller: Caller::Model, directory }
    };
    let commands = json::read(&original.input, |input| {
        let Role::Commands { commands: key } = Role::of(&original.tool, input)? else { return None };
        let one =
            |command: &str, place| (call("bash", format!(r#"{{"command":{}}}"#, json_edit::quote(command))), place);
        let listed = (0..).zip(input.get(key).elements());
        match input.get(key).as_str() {
            Some(command) => Some(vec![one(command, vec![key.into()])]),
            None => listed.map(|(at, it)| Some(one(it.as_str()?, vec![key.into(), Step::Index(at)]))).collect(),
        }
    });
    // Commands in any other shape are reviewed as the input of an unknown tool.
    commands
        .ok()
        .flatten()
        .filter(|commands| !commands.is_empty())
        .unwrap_or_else(|| vec![(call(&original.tool, original.input.clone()), Vec::new())])
}

async fn record(context: &Context, relay: &Relay, stand_in: StandIn) -> String {
    let key = new_key(context).await;
    journal::add(context, relay, key.clone(), Entry::StandIn(stand_in)).await;
    key
}

async fn new_key(context: &Context) -> String {
    let bytes = context.host.random(ID_BYTES).await.expect("without ids no call can be given to the agent");
    hex(&bytes)
}
