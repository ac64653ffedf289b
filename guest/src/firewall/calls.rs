//! The origin that each call gives its result.

use std::collections::VecDeque;
use std::rc::Rc;

use lru::LruCache;

use crate::origin::Origin;

/// A request that repeats an older call names it again.
const MAX_CALLS: usize = 4096;

pub(super) struct Calls {
    by_id: LruCache<String, Rc<Origin>>,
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

    pub fn note(&mut self, id: &str, origin: Rc<Origin>) {
        if id.is_empty() {
            self.unnamed.push_back(origin);
            self.unnamed.truncate(MAX_CALLS);
            return;
        }
        self.by_id.put(pairing_part(id).to_owned(), origin);
        if self.by_id.len() > MAX_CALLS {
            self.by_id.pop_lru();
        }
    }

    pub fn answer(&mut self, id: &str) -> Option<Rc<Origin>> {
        if id.is_empty() { self.unnamed.pop_front() } else { self.by_id.get(pairing_part(id)).cloned() }
    }
}

/// For the Responses API, Pi's id is `call_id|item_id`, and only the first is sent with the result.
fn pairing_part(id: &str) -> &str {
    id.split('|').next().unwrap_or(id)
}
