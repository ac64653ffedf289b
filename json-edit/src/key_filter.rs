/// A set of keys that answers in a few instructions, and errs only by saying yes. Most keys that are sought in an
/// object or a table are not there.
#[derive(Clone, Copy, Debug, Default)]
pub struct KeyFilter(u64);

impl KeyFilter {
    /// Has every key.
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
