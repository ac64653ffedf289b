//! The origin that each call gives its result.

use std::collections::VecDeque;
use std::rc::Rc;

use lru::LruCache;

use super::digest;
use crate::json::Node;
use crate::origin::Origin;
use crate::workplace::Workplace;

/// A request that repeats an older call names it again.
const MAX_CALLS: usize = 4096;

/// An origin, with a digest of its call, since some providers give every call the same id.
type Call = (u64, Rc<Origin>);

/// What the check of one value had to do with a call.
pub(super) enum Dealing {
    Noted(String, Call),
    /// With the digest of the call that it was given.
    Answered(String, Option<u64>),
}

pub(super) struct Calls {
    by_id: LruCache<String, Call>,
    /// The calls of the model's last message that have no id, and are answered in order.
    unnamed: VecDeque<Rc<Origin>>,
    /// Written to only while it is `Some`. A call with no id ends it, as nothing could repeat that later.
    pub journal: Option<Vec<Dealing>>,
}

impl Calls {
    pub fn new() -> Self {
        Self { by_id: LruCache::unbounded(), unnamed: VecDeque::new(), journal: None }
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
            self.journal = None;
            return origin;
        }
        let (id, call) = (pairing_part(id), digest((tool, input, &workplace.directory)));
        let known = self.by_id.get(id).filter(|(known, _)| *known == call);
        let origin = known.map_or_else(read, |(_, origin)| Rc::clone(origin));
        self.put(id, &(call, Rc::clone(&origin)));
        if let Some(journal) = &mut self.journal {
            journal.push(Dealing::Noted(id.to_owned(), (call, Rc::clone(&origin))));
        }
        origin
    }

    pub fn knows(&self, id: &str) -> bool {
        self.by_id.contains(pairing_part(id))
    }

    pub fn answer(&mut self, id: &str) -> Option<Rc<Origin>> {
        if id.is_empty() {
            self.journal = None;
            return self.unnamed.pop_front();
        }
        let call = self.by_id.get(pairing_part(id));
        if let Some(journal) = &mut self.journal {
            journal.push(Dealing::Answered(pairing_part(id).to_owned(), call.map(|(call, _)| *call)));
        }
        call.map(|(_, origin)| Rc::clone(origin))
    }

    /// Does again what a journal says. Returns whether every result gets the call that it got then.
    pub fn repeat(&mut self, journal: &[Dealing]) -> bool {
        self.unnamed.is_empty()
            && journal.iter().all(|dealing| match dealing {
                Dealing::Noted(id, call) => {
                    self.put(id, call);
                    true
                }
                Dealing::Answered(id, call) => self.by_id.get(id).map(|(known, _)| *known) == *call,
            })
    }

    fn put(&mut self, id: &str, call: &Call) {
        self.by_id.get_or_insert_mut_ref(id, || call.clone()).clone_from(call);
        if self.by_id.len() > MAX_CALLS {
            self.by_id.pop_lru();
        }
    }
}

/// For the Responses API, Pi's id is `call_id|item_id`, and only the first is sent with the result.
fn pairing_part(id: &str) -> &str {
    id.split('|').next().unwrap_or(id)
}
