//! Caches that grow on demand, up to a limit.

use std::hash::Hash;

use foldhash::HashSet;
use lru::LruCache;

/// Inserts, and evicts the least recently used entry past `capacity`. Returns the value that `key` had.
///
/// `LruCache::new` would allocate the whole capacity for every session.
pub(crate) fn put_bounded<K: Hash + Eq, V>(cache: &mut LruCache<K, V>, capacity: usize, key: K, value: V) -> Option<V> {
    let previous = cache.put(key, value);
    if cache.len() > capacity {
        cache.pop_lru();
    }
    previous
}

/// The digests of the texts that some work has been done on. It is emptied at `LIMIT`, which only costs that work again.
#[derive(Default)]
pub(crate) struct Digests<const LIMIT: usize>(HashSet<u64>);

impl<const LIMIT: usize> Digests<LIMIT> {
    pub fn contains(&self, digest: u64) -> bool {
        self.0.contains(&digest)
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, digest: u64) -> bool {
        if self.0.len() == LIMIT {
            self.0.clear();
        }
        self.0.insert(digest)
    }
}
