//! What passes between an agent and its provider, for a host that is a proxy. `crate::relay` gives the idea.

mod batch;
mod hook;
mod journal;
mod reply;
mod request;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use foldhash::HashMap;

use self::batch::Batch;
use super::context::Context;
use super::task::Conclusion;
use crate::agent::{Dialog, Launch};
use crate::api::Reply;
use crate::relay::Journal;

/// `traffic` in `wit/gateway.wit`.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum Traffic {
    Request(Request),
    Reply(ReplyPiece),
    Broken(u32),
    Hook(String),
}

/// A request of the agent's.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Request {
    pub route: String,
    pub payload: String,
}

/// The next bytes of a provider's reply.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct ReplyPiece {
    pub exchange: u32,
    pub route: String,
    pub bytes: Vec<u8>,
    pub is_last: bool,
}

/// Other events run while one waits, so none of these is borrowed across an `await`.
#[derive(Default)]
pub(super) struct Relay {
    journal: RefCell<Journal>,
    has_listed: Cell<bool>,
    /// A request has offered the agent's question tool, so there is somebody to ask.
    can_ask: Cell<bool>,
    /// By exchange.
    replies: RefCell<HashMap<u32, Reply>>,
    /// Each waits for the answer to a question. The oldest is first.
    awaiting_answer: RefCell<VecDeque<Batch>>,
    /// The calls that the agent was given, and whose results have yet to come. The oldest is first.
    running: RefCell<VecDeque<Running>>,
}

struct Running {
    /// The id that the agent was given, which may be ours.
    id: String,
    tool: String,
    /// The ids under which the session tracks it: one for each of its commands.
    reviews: Vec<String>,
}

pub(super) async fn pass(context: &Context, relay: &Relay, traffic: Traffic) -> Conclusion {
    match traffic {
        Traffic::Request(request) => request::pass(context, relay, request).await,
        Traffic::Reply(piece) => reply::pass(context, relay, piece).await.into(),
        Traffic::Broken(exchange) => {
            relay.replies.borrow_mut().remove(&exchange);
            Conclusion::default()
        }
        Traffic::Hook(input) => hook::answer(context, &input).await,
    }
}

/// Checks what the calls did whose results never came.
pub(super) async fn end_calls(context: &Context, relay: &Relay) {
    for id in relay.running.take().into_iter().flat_map(|call| call.reviews) {
        super::result::end_without(context, &id).await;
    }
}

fn launch(context: &Context) -> Option<&'static Launch> {
    context.session().firewall.workplace.launch()
}

fn dialog(context: &Context) -> Option<&'static Dialog> {
    launch(context)?.dialog.as_ref()
}
