//! Caches that grow on demand, up to a limit.

use std::hash::Hash;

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
