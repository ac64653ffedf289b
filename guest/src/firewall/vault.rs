//! What each placeholder stands for, and what is known of it. It lives in guest memory only, but for what the store keeps.

use std::borrow::Cow;
use std::rc::Rc;

use context_gateway_scanner::Grade;
use lru::LruCache;

use crate::id::Id;
use crate::spelling::Slot;

/// How many placeholders are remembered. Those met longest ago go first.
pub const MAX_PLACEHOLDERS: usize = 100_000;
const MAX_VALUE_BYTES: usize = 1 << 20;
const MAX_TOTAL_BYTES: usize = 32 << 20;

/// Where a value was first seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finder {
    /// It was learned from the environment or a file, before any text showed it.
    Host,
    Model,
    /// A result or the user showed it.
    Conversation,
}

/// Why a value counts as a secret, as recorded when it was first found.
pub(crate) struct Reason {
    pub finder: Finder,
    pub rule: &'static str,
    pub is_certain: bool,
    /// The secret of which this is a line, a piece or an encoded form.
    pub whole: Option<Id>,
    /// It is a piece, and useless alone.
    pub is_cut: bool,
}

pub(crate) struct Secret {
    /// The kind under which the value was first met.
    pub kind: Cow<'static, str>,
    /// Absent for a placeholder from the history, and for a huge value.
    value: Option<Box<[u8]>>,
    pub grade: Grade,
    /// Absent until the value has been judged in some text.
    pub reason: Option<Reason>,
    pub name: Option<String>,
    pub source: Option<Rc<str>>,
    /// The history names it, so the user has been told already.
    pub is_recalled: bool,
    /// It has been hidden, and counted as a secret found.
    pub is_counted: bool,
    /// How these bytes were escaped in each place where they were found. The first is used to decode them.
    pub slots: Vec<Slot>,
    /// The files that hold it, or have held it.
    pub files: Vec<Rc<str>>,
    /// The servers that it was read with or came from.
    pub hosts: Vec<String>,
    pub uses: u32,
}

impl Secret {
    fn new(kind: Cow<'static, str>, grade: Grade) -> Self {
        let (slots, files, hosts) = Default::default();
        let (value, reason, name, source) = Default::default();
        Self {
            kind,
            value,
            grade,
            reason,
            name,
            source,
            is_recalled: false,
            is_counted: false,
            slots,
            files,
            hosts,
            uses: 0,
        }
    }

    pub fn value(&self) -> Option<&[u8]> {
        self.value.as_deref()
    }

    pub fn whole(&self) -> Option<Id> {
        self.reason.as_ref()?.whole
    }

    pub fn was_found_by(&self, finder: Finder) -> bool {
        self.reason.as_ref().is_some_and(|reason| reason.finder == finder)
    }

    /// Whether the model has had its placeholder.
    pub fn was_shown(&self) -> bool {
        self.is_counted || self.is_recalled
    }
}

pub(crate) struct Vault {
    secrets: LruCache<Id, Secret>,
    value_bytes: usize,
    /// How many placeholders from the history still lack their value.
    unresolved: usize,
    pub has_forgotten: bool,
}

impl Vault {
    pub fn new() -> Self {
        Self { secrets: LruCache::unbounded(), value_bytes: 0, unresolved: 0, has_forgotten: false }
    }

    /// Notes a value. The kind and the grade count only if it is new.
    pub fn store(
        &mut self,
        id: Id,
        kind: impl FnOnce() -> Cow<'static, str>,
        grade: Grade,
        value: &[u8],
    ) -> &mut Secret {
        self.make_room();
        let secret = self.secrets.get_or_insert_mut(id, || Secret::new(kind(), grade));
        // The store holds a value unescaped, while its id is a hash of the escaped bytes. Prefer the bytes from a text.
        if let Some(stored) = secret.value.as_mut().filter(|stored| ***stored != *value) {
            self.value_bytes = self.value_bytes - stored.len() + value.len();
            *stored = value.into();
            secret.slots.clear();
        }
        if secret.value.is_none() && value.len() <= MAX_VALUE_BYTES {
            self.value_bytes += value.len();
            self.unresolved -= usize::from(secret.is_recalled);
            secret.value = Some(value.into());
        }
        secret
    }

    /// Notes a placeholder from the history. Returns whether that changes how any text is redacted.
    pub fn recall(&mut self, id: Id, kind: &str) -> bool {
        self.make_room();
        let is_new = !self.secrets.contains(&id);
        let secret = self.secrets.get_or_insert_mut(id, || Secret::new(kind.to_owned().into(), Grade::Credential));
        self.unresolved += usize::from(!secret.is_recalled && secret.value.is_none());
        secret.is_recalled = true;
        is_new
    }

    /// How many placeholders from the history still lack their value.
    pub fn unresolved(&self) -> usize {
        self.unresolved
    }

    /// The kind of such a placeholder.
    pub fn unresolved_kind(&self, id: Id) -> Option<Cow<'static, str>> {
        self.get(id).filter(|secret| secret.is_recalled && secret.value.is_none()).map(|secret| secret.kind.clone())
    }

    pub fn get(&self, id: Id) -> Option<&Secret> {
        self.secrets.peek(&id)
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut Secret> {
        self.secrets.peek_mut(&id)
    }

    /// The secret that `id` is, or is a form of.
    pub fn root(&self, id: Id) -> Id {
        self.get(id).and_then(Secret::whole).filter(|whole| self.secrets.contains(whole)).unwrap_or(id)
    }

    /// Those met last come first.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &Secret)> {
        self.secrets.iter().map(|(id, secret)| (*id, secret))
    }

    fn make_room(&mut self) {
        while (self.secrets.len() > MAX_PLACEHOLDERS || self.value_bytes > MAX_TOTAL_BYTES)
            && let Some((_, oldest)) = self.secrets.pop_lru()
        {
            self.has_forgotten = true;
            self.unresolved -= usize::from(oldest.is_recalled && oldest.value.is_none());
            self.value_bytes -= oldest.value.map_or(0, |value| value.len());
        }
    }
}
