//! The store keeps the values that cannot be had again, across restarts and between agents that run at once.
//!
//! Each secret has a sealed file of its own, which is written whole or not at all under a name that nobody else picks.
//! So no writer needs a lock or can undo another's work, and a damaged file costs one secret. `flow/store.rs` does the I/O.

mod seal;

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

pub(crate) use self::seal::NONCE_BYTES;
use self::seal::Seal;
use crate::firewall::StoredSecret;
use crate::id::{Id, Key};
use crate::words::hex;

pub(crate) const DAY_SECONDS: u64 = 24 * 60 * 60;
const ADDED: &str = "added";
const KEPT: &str = "kept";

/// What one file holds, as JSON.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entry {
    pub secret: StoredSecret,
    /// The user handed it over with `secret add`.
    pub is_added: bool,
    /// When it was stored or last put into a call, in seconds since 1970.
    pub used_at: u64,
    /// As the config said then. One that is broken, or is meant for another run, must not cut that short.
    pub keep_days: u32,
}

impl Entry {
    /// It gets its time and its days when it is saved.
    pub fn new(secret: StoredSecret, is_added: bool) -> Self {
        Self { secret, is_added, used_at: 0, keep_days: 0 }
    }

    /// The id, some of the nonce so that it is unique, and how the secret came. The name gives away no more.
    pub fn new_file_name(&self, nonce: &[u8; NONCE_BYTES]) -> String {
        let unique = hex(&nonce[..4]);
        format!("{}-{unique}.{}", self.secret.id, if self.is_added { ADDED } else { KEPT })
    }
}

/// The id in a file's name, and whether the user added it. `None` for any other file, such as a writer's draft.
pub(crate) fn read_file_name(name: &str) -> Option<(Id, bool)> {
    let (stem, ending) = name.rsplit_once('.').filter(|(_, ending)| [ADDED, KEPT].contains(ending))?;
    Some((Id::named_by(stem.split_once('-')?.0)?, ending == ADDED))
}

/// What a session knows of the store.
pub(crate) struct Store {
    pub folder: String,
    /// 0 keeps nothing.
    pub keep_days: u32,
    /// Absent under a temporary key, with which nothing could be opened again.
    seal: Option<Seal>,
    /// By the names of their files.
    pub entries: BTreeMap<String, Entry>,
    /// The files that could not be opened. They are left alone.
    pub damaged: HashSet<String>,
    /// The secrets for which it has been decided whether to keep them.
    pub considered: HashSet<Id>,
    /// Those that are to be kept, and have yet to reach the disk.
    pub unsaved: Vec<Id>,
}

impl Store {
    pub fn new(folder: String, keep_days: u32, key: Option<&Key>) -> Self {
        let (entries, damaged, considered, unsaved) = Default::default();
        Self { folder, keep_days, seal: key.map(Seal::new), entries, damaged, considered, unsaved }
    }

    pub fn is_on(&self) -> bool {
        self.keep_days > 0 && self.has_key()
    }

    pub fn has_key(&self) -> bool {
        self.seal.is_some()
    }

    pub fn holds(&self, id: Id) -> bool {
        self.entries.values().any(|entry| entry.secret.id == id)
    }

    /// When an entry goes, in seconds since 1970.
    pub fn expiry(&self, entry: &Entry) -> u64 {
        entry.used_at.saturating_add(u64::from(self.keep_days.max(entry.keep_days)) * DAY_SECONDS)
    }

    pub fn encode(&self, entry: &Entry, nonce: [u8; NONCE_BYTES]) -> Option<Vec<u8>> {
        Some(self.seal.as_ref()?.close(&serde_json::to_vec(entry).ok()?, nonce))
    }

    pub fn decode(&self, file: &[u8]) -> Option<Entry> {
        serde_json::from_slice(&self.seal.as_ref()?.open(file)?).ok()
    }
}
