//! The secrets of a report, and which of them matter most.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Deref;
use std::sync::Arc;

use context_gateway::session_log::EntryKind;
use context_gateway::types::{self, Grade};
use serde::{Serialize, Serializer};

use crate::sessions;

/// A session's name, which every place in it shares.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileName(pub Arc<str>);

impl Deref for FileName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Serialize for FileName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

/// Ordered by time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub timestamp: Option<String>,
    pub file: FileName,
    pub line: u64,
    pub role: EntryKind,
    pub tool: Option<String>,
    pub call_id: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Secret {
    pub kind: String,
    pub placeholder: String,
    #[serde(flatten)]
    pub about: About,
    pub occurrences: u64,
    pub sessions: u64,
    pub reaches_provider: bool,
    /// The first time that it stood in text for a provider.
    pub sent_at: Option<String>,
    #[serde(serialize_with = "place")]
    pub first_seen: Arc<Place>,
    /// So far it has been met only in copies of other entries.
    #[serde(skip)]
    pub is_copy: bool,
    /// An entry from which the plugin can learn it.
    #[serde(skip)]
    pub witness: Option<Arc<[u8]>>,
}

/// What the plugin knows of a secret.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct About {
    pub title: String,
    pub name: Option<String>,
    pub source: Option<String>,
    /// The name of the project that `source` belongs to.
    pub project: Option<String>,
    pub rule: String,
    #[serde(rename = "grade", serialize_with = "grade")]
    pub is_example: bool,
    #[serde(rename = "expired")]
    pub is_expired: bool,
    pub rotate: Option<String>,
    #[serde(skip)]
    pub is_certain: bool,
}

/// By id.
#[derive(Debug, Default)]
pub struct Secrets(pub BTreeMap<String, Secret>);

impl About {
    pub fn new(secret: types::Secret, project: Option<&str>) -> Self {
        Self {
            is_expired: sessions::is_expired(&secret),
            title: secret.title,
            name: secret.name,
            source: secret.source,
            project: project.map(str::to_owned),
            rule: secret.rule,
            is_example: secret.grade == Grade::Example,
            rotate: secret.rotate.filter(|url| url.starts_with("https://")),
            is_certain: secret.is_certain,
        }
    }

    /// Sessions may know more or less of one value. The one that takes it most seriously, and can name it, wins.
    fn worth(&self) -> impl Ord {
        (self.name.is_some() || self.is_certain, !self.is_example, self.name.is_some(), self.source.is_some())
    }
}

impl Secret {
    pub fn needs_rotating(&self) -> bool {
        !self.about.is_example && !self.about.is_expired
    }

    /// Those that were sent come first. Among them, a vendor's live key comes before a guess, and that before a key
    /// for a vendor's test mode. Then the oldest.
    fn urgency(&self) -> impl Ord {
        let is_for_tests = self.about.title.split(' ').any(|word| word == "test");
        let seriousness = (!self.needs_rotating(), !self.reaches_provider, is_for_tests, !self.about.is_certain);
        (seriousness, self.sent_at.is_none(), &self.sent_at, self.age())
    }

    /// A torn line has no time, and must not pass for the earliest.
    fn age(&self) -> (bool, bool, &Place) {
        (self.is_copy, self.first_seen.timestamp.is_none(), &self.first_seen)
    }

    fn absorb(&mut self, mut other: Self) {
        if other.age() < self.age() {
            std::mem::swap(self, &mut other);
        }
        if other.about.worth() > self.about.worth() {
            (self.about, self.witness) = (other.about, other.witness);
        } else {
            self.witness = self.witness.take().or(other.witness);
        }
        if self.first_seen.file != other.first_seen.file {
            self.sessions += other.sessions;
        }
        self.occurrences += other.occurrences;
        self.reaches_provider |= other.reaches_provider;
        self.sent_at = [self.sent_at.take(), other.sent_at].into_iter().flatten().min();
    }
}

impl Secrets {
    pub fn add(&mut self, secret: Secret) {
        match self.0.entry(sessions::id(&secret.placeholder).to_owned()) {
            Entry::Vacant(slot) => drop(slot.insert(secret)),
            Entry::Occupied(slot) => slot.into_mut().absorb(secret),
        }
    }

    pub fn merge(&mut self, other: Self) {
        if self.0.is_empty() {
            *self = other;
        } else {
            other.0.into_values().for_each(|secret| self.add(secret));
        }
    }

    /// The most urgent first. Only as many are put in order as are taken.
    pub fn by_urgency(&self) -> impl Iterator<Item = &Secret> {
        let ranked = self.0.iter().map(|(id, secret)| Reverse((secret.urgency(), id)));
        let mut heap: BinaryHeap<_> = ranked.collect();
        std::iter::from_fn(move || heap.pop().map(|Reverse((_, id))| &self.0[id]))
    }
}

impl Serialize for Secrets {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.by_urgency())
    }
}

fn place<S: Serializer>(shared: &Arc<Place>, serializer: S) -> Result<S::Ok, S::Error> {
    Place::serialize(shared, serializer)
}

fn grade<S: Serializer>(is_example: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(if *is_example { "example" } else { "credential" })
}
