//! What each placeholder stands for. It lives in guest memory only.

use std::borrow::Cow;

use lru::LruCache;

use super::Id;

/// How many placeholders are remembered. Those met longest ago go first.
pub const MAX_PLACEHOLDERS: usize = 20_000;
const MAX_VALUE_BYTES: usize = 1 << 20;
const MAX_TOTAL_BYTES: usize = 16 << 20;

pub(super) struct Entry {
    /// The kind under which the value was first met.
    pub kind: Cow<'static, str>,
    /// Absent for a placeholder from the history, and for a huge value.
    value: Option<Box<[u8]>>,
    /// The history names it, so the user has been told already.
    pub is_recalled: bool,
    /// It has been counted as a secret found.
    pub is_counted: bool,
}

pub(super) struct Vault {
    entries: LruCache<Id, Entry>,
    value_bytes: usize,
    has_recalled: bool,
}

impl Vault {
    pub fn new() -> Self {
        Self { entries: LruCache::unbounded(), value_bytes: 0, has_recalled: false }
    }

    /// Notes a hidden value and returns its entry.
    pub fn store(&mut self, id: Id, kind: impl FnOnce() -> Cow<'static, str>, value: &[u8]) -> &mut Entry {
        self.make_room();
        let new = || Entry { kind: kind(), value: None, is_recalled: false, is_counted: false };
        let entry = self.entries.get_or_insert_mut(id, new);
        if entry.value.is_none() && value.len() <= MAX_VALUE_BYTES {
            self.value_bytes += value.len();
            entry.value = Some(value.into());
        }
        entry
    }

    /// Notes a placeholder from the history. Returns whether that changes how any text is redacted.
    pub fn recall(&mut self, id: Id, kind: &str) -> bool {
        self.make_room();
        self.has_recalled = true;
        let is_unheard_of = !self.entries.contains(&id);
        let new = || Entry { kind: kind.to_owned().into(), value: None, is_recalled: false, is_counted: false };
        self.entries.get_or_insert_mut(id, new).is_recalled = true;
        is_unheard_of
    }

    /// Whether any placeholder came from the history.
    pub fn has_recalled(&self) -> bool {
        self.has_recalled
    }

    /// The kind of a recalled placeholder whose value has not been met yet.
    pub fn awaited_kind(&self, id: Id) -> Option<Cow<'static, str>> {
        self.entries
            .peek(&id)
            .filter(|entry| entry.is_recalled && entry.value.is_none())
            .map(|entry| entry.kind.clone())
    }

    pub fn value(&self, id: Id) -> Option<&[u8]> {
        self.entries.peek(&id)?.value.as_deref()
    }

    fn make_room(&mut self) {
        while (self.entries.len() > MAX_PLACEHOLDERS || self.value_bytes > MAX_TOTAL_BYTES)
            && let Some((_, oldest)) = self.entries.pop_lru()
        {
            self.value_bytes -= oldest.value.map_or(0, |value| value.len());
        }
    }
}
