//! The origin that each call gives its result.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::quality::FixedState;
use lru::LruCache;

use crate::cache::put_bounded;
use crate::json::Node;
use crate::origin::Origin;
use crate::workplace::Workplace;

/// A request that repeats an older call names it again.
const MAX_CALLS: usize = 4096;

pub(super) struct Calls {
    /// Each origin is kept with a hash of its call, since some providers give every call the same id.
    by_id: LruCache<String, (u64, Rc<Origin>)>,
    /// The calls of the model's last message that have no id, and are answered in order.
    unnamed: VecDeque<Rc<Origin>>,
}

impl Calls {
    pub fn new() -> Self {
        Self { by_id: LruCache::unbounded(), unnamed: VecDeque::new() }
    }

    pub fn begin_reply(&mut self) {
        self.unnamed.clear();
    }

    /// Notes a call, and returns its origin. Most calls are met again and again, and are read only once.
    pub fn note(&mut self, id: &str, tool: &str, input: Node, workplace: &Workplace) -> Rc<Origin> {
        let read = || Rc::new(Origin::of_call(tool, input, workplace));
        if id.is_empty() {
            let origin = read();
            self.unnamed.push_back(Rc::clone(&origin));
            self.unnamed.truncate(MAX_CALLS);
            return origin;
        }
        let (id, call) = (pairing_part(id), FixedState::default().hash_one((tool, input, &workplace.directory)));
        if let Some((_, origin)) = self.by_id.get(id).filter(|(known, _)| *known == call) {
            return Rc::clone(origin);
        }
        let origin = read();
        put_bounded(&mut self.by_id, MAX_CALLS, id.to_owned(), (call, Rc::clone(&origin)));
        origin
    }

    pub fn knows(&self, id: &str) -> bool {
        self.by_id.contains(pairing_part(id))
    }

    pub fn answer(&mut self, id: &str) -> Option<Rc<Origin>> {
        if id.is_empty() {
            return self.unnamed.pop_front();
        }
        self.by_id.get(pairing_part(id)).map(|(_, origin)| Rc::clone(origin))
    }
}

/// For the Responses API, Pi's id is `call_id|item_id`, and only the first is sent with the result.
fn pairing_part(id: &str) -> &str {
    id.split('|').next().unwrap_or(id)
}
