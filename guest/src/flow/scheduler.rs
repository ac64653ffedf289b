//! Runs an event until it is done or needs its host, and keeps those that wait.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use lru::LruCache;

use super::host::Host;
use super::task::{Answer, Conclusion, Task, Waiting};
use crate::cache::put_bounded;

/// A host that abandons tasks must not make memory grow.
const MAX_WAITING: usize = 256;

type Event = Pin<Box<dyn Future<Output = Conclusion>>>;

pub(super) struct Scheduler {
    host: Host,
    waiting: LruCache<u32, Event>,
    last_ticket: u32,
}

impl Scheduler {
    pub fn new() -> Self {
        Self { host: Host::default(), waiting: LruCache::unbounded(), last_ticket: 0 }
    }

    /// What the events of this scheduler await.
    pub fn host(&self) -> Host {
        self.host.clone()
    }

    pub fn start(&mut self, event: impl Future<Output = Conclusion> + 'static) -> Task {
        self.poll(Box::pin(event))
    }

    pub fn resume(&mut self, ticket: u32, answer: Answer) -> Task {
        let event = self.waiting.pop(&ticket).expect("a task waits under this ticket");
        self.host.deliver(answer);
        self.poll(event)
    }

    fn poll(&mut self, mut event: Event) -> Task {
        // Nothing needs waking: only `resume` ever lets an event go on.
        if let Poll::Ready(conclusion) = event.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return Task::Done(conclusion);
        }
        self.last_ticket = self.last_ticket.wrapping_add(1);
        put_bounded(&mut self.waiting, MAX_WAITING, self.last_ticket, event);
        Task::Waiting(Waiting { ticket: self.last_ticket, need: self.host.take_need() })
    }
}
