/// A Bloom filter of keys in one `u64`, with one hash. Most keys that are sought in an object or a table are not there,
/// and this says so in a few instructions.
///
/// A set or a library's filter would allocate for each object, and could not live in a `Copy` [`Node`](crate::Node).
/// With no filter, checking a request that was seen before takes 12% more instructions.
#[derive(Clone, Copy, Debug, Default)]
pub struct KeyFilter(u64);

impl KeyFilter {
    /// A filter that rejects nothing.
    pub const ANY: Self = Self(u64::MAX);

    /// False only if `key` was not added.
    #[inline]
    pub fn may_have(self, key: &str) -> bool {
        self.0 & Self::mark(key) != 0
    }

    /// Adds `key`, and returns whether it may have been there before.
    #[inline]
    pub(crate) fn add(&mut self, key: &str) -> bool {
        let was_there = self.may_have(key);
        self.0 |= Self::mark(key);
        was_there
    }

    #[inline]
    fn mark(key: &str) -> u64 {
        let ([first, .., last] | [first @ last]) = *key.as_bytes() else { return 1 };
        1 << ((usize::from(first) * 5 + usize::from(last) + key.len() * 11) % 64)
    }
}

impl<'a> FromIterator<&'a str> for KeyFilter {
    fn from_iter<I: IntoIterator<Item = &'a str>>(keys: I) -> Self {
        Self(keys.into_iter().fold(0, |marks, key| marks | Self::mark(key)))
    }
}
