//! What happens at each event, and in which order. `wit/gateway.wit` says what each promises.
//!
//! The component can do no I/O, so an event that needs some must stop, hand the need to its host, and go on with the
//! answer. That is what an `async fn` does. So each event is written as one, which reads from top to bottom, and awaits
//! the `host`. There is no runtime: `scheduler` polls an event once, and keeps it under a ticket if it has to wait.

mod aftermath;
mod call;
mod command;
mod context;
mod git;
mod grants;
mod host;
mod learn;
mod open;
mod publishing;
mod question;
mod redact;
mod relay;
mod result;
mod scheduler;
mod secret_command;
mod side_file;
mod store;
mod task;

use std::cell::{OnceCell, RefMut};
use std::rc::Rc;

use self::context::Context;
pub use self::open::{LifecycleEvent, Past, Surroundings};
use self::relay::Relay;
pub use self::relay::{ReplyPiece, Request, Traffic};
use self::scheduler::Scheduler;
pub use self::task::{Answer, Conclusion, Decision, Exit, GitRun, Need, Reading, Saving, Task, Waiting};
use crate::firewall::Destination;
use crate::sanitize::Model;
use crate::session::Session;
use crate::tool::{ToolCall, ToolResult};

/// A session as its host drives it.
pub struct Gateway {
    scheduler: Scheduler,
    /// Empty until the task of `open` is done.
    context: Rc<OnceCell<Context>>,
    /// Not a part of the context, since the reviews that wait in it hold that.
    relay: Rc<Relay>,
}

impl Gateway {
    /// Starts a session.
    pub fn open(surroundings: Surroundings, past: Past) -> (Self, Task) {
        let mut gateway = Self { scheduler: Scheduler::new(), context: Rc::default(), relay: Rc::default() };
        let (host, slot) = (gateway.scheduler.host(), Rc::clone(&gateway.context));
        let task = gateway.scheduler.start(async move {
            let (context, conclusion) = open::open(host, surroundings, past).await;
            slot.get_or_init(|| context).conclude(conclusion)
        });
        (gateway, task)
    }

    /// Goes on with a waiting task. Panics if there is none with this ticket.
    pub fn resume(&mut self, ticket: u32, answer: Answer) -> Task {
        self.scheduler.resume(ticket, answer)
    }

    /// The session's state, for what needs no I/O. Panics until the session has opened.
    pub fn session(&self) -> RefMut<'_, Session> {
        self.context().session()
    }

    /// A tool is about to run.
    pub fn review_call(&mut self, call: ToolCall) -> Task {
        self.start(async move |context| call::review(context, call).await.into())
    }

    /// A tool has returned.
    pub fn redact_result(&mut self, result: ToolResult, has_handlers: bool) -> Task {
        self.start(async move |context| result::redact(context, result, has_handlers).await)
    }

    /// A call is over with no result.
    pub fn end_call(&mut self, call_id: String) -> Task {
        self.start(async move |context| result::end_without(context, &call_id).await)
    }

    /// Any other value is about to be stored, shown or summarised.
    pub fn redact_record(&mut self, record: String, destination: Destination) -> Task {
        self.start(async move |context| redact::record(context, &record, destination).await)
    }

    /// A request is about to go to a provider.
    pub fn redact_request(&mut self, payload: String, selected: Option<Model>) -> Task {
        self.start(async move |context| redact::request(context, &payload, selected.as_ref()).await)
    }

    /// Something passes between the agent and its provider.
    pub fn relay(&mut self, traffic: Traffic) -> Task {
        let relay = Rc::clone(&self.relay);
        self.start(async move |context| relay::pass(context, &relay, traffic).await)
    }

    /// The agent has written a file of its own beside its log.
    pub fn redact_file(&mut self, path: String) -> Task {
        self.start(async move |context| side_file::redact(context, &path).await)
    }

    /// Entries have joined the history unchecked.
    pub fn recall(&mut self, entries: Vec<String>) -> Task {
        self.start(async move |context| {
            let findings = learn::from_history(&mut context.session(), &entries);
            store::refresh(context).await;
            learn::from_files(context).await;
            Conclusion { findings, ..Conclusion::default() }
        })
    }

    /// The user has typed a command.
    pub fn run_command(&mut self, arguments: String, host_problems: Vec<String>) -> Task {
        self.start(async move |context| Decision::Reply(command::run(context, &arguments, &host_problems).await).into())
    }

    /// The session starts again, moves or ends.
    pub fn lifecycle(&mut self, event: LifecycleEvent) -> Task {
        let relay = Rc::clone(&self.relay);
        self.start(async move |context| {
            if matches!(event, LifecycleEvent::Shutdown) {
                relay::end_calls(context, &relay).await;
            }
            open::lifecycle(context, event).await;
            Conclusion::default()
        })
    }

    fn context(&self) -> &Context {
        self.context.get().expect("the task of `open` is done")
    }

    fn start(&mut self, event: impl AsyncFnOnce(&Context) -> Conclusion + 'static) -> Task {
        let context = self.context().clone();
        self.scheduler.start(async move { context.conclude(event(&context).await) })
    }
}
