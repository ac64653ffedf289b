//! The model's original calls, and the notes for it, which the agent's history lacks. The journal is also kept on disk,
//! for resumed sessions. It holds only what the model wrote or was told, and so no hidden value.

use std::sync::LazyLock;

use context_gateway_scanner::digest;
use foldhash::HashMap;
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use crate::api::{Call, ResultPart};

/// Some agents put text of their own around an id, so ours are searched for.
const MARK: &str = "call_cg";
pub(crate) const ID_BYTES: usize = 10;
const NOTE: &str = "note";
/// A shorter id may be a counter such as `call_1`, which other calls have too.
const MIN_UNIQUE_ID_BYTES: usize = 16;
const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Entry {
    StandIn(StandIn),
    /// For the model, after a result.
    Note(String),
}

/// A call that the agent was given in place of the model's.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StandIn {
    #[serde(rename = "own")]
    pub original: Call,
    /// What the model is to read in place of the result.
    pub refusal: Option<String>,
    pub is_question: bool,
    /// It came in a reply that the provider never sent, after the question with this key.
    pub follows: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    entry: Entry,
}

impl Entry {
    pub fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(&File { version: FORMAT, entry: self.clone() }).expect("it holds only text")
    }

    pub fn decode(contents: &[u8]) -> Option<Self> {
        serde_json::from_slice(contents).ok().filter(|file: &File| file.version == FORMAT).map(|file| file.entry)
    }
}

#[derive(Default)]
pub(crate) struct Journal {
    /// By key. `None` if it was looked for on disk and not found.
    pub entries: HashMap<String, Option<Entry>>,
    pub has_notes: bool,
}

impl Journal {
    pub fn add(&mut self, key: String, entry: Option<Entry>) {
        self.has_notes |= matches!(entry, Some(Entry::Note(_)));
        self.entries.insert(key, entry);
    }

    pub fn stand_in(&self, id: &str) -> Option<&StandIn> {
        if let Some(Entry::StandIn(stand_in)) = self.entries.get(key_in(id)?)? { Some(stand_in) } else { None }
    }

    pub fn note(&self, result: &ResultPart) -> Option<&str> {
        let entry = self.has_notes.then(|| self.entries.get(&note_key(result))).flatten()?;
        if let Some(Entry::Note(note)) = entry { Some(note) } else { None }
    }

    /// The name says on which day since 1970 it was written, so that old files can go unread.
    pub fn file_name(key: &str, day: u64) -> String {
        format!("{day}-{key}.json")
    }

    pub fn read_file_name(name: &str) -> Option<(&str, u64)> {
        let (day, key) = name.strip_suffix(".json")?.split_once('-')?;
        Some((key, day.parse().ok()?))
    }

    pub fn is_note(key: &str) -> bool {
        key.starts_with(NOTE)
    }
}

pub(crate) fn marked_id(key: &str) -> String {
    format!("{MARK}{key}")
}

/// The keys of our ids in any text.
pub(crate) fn keys_in(text: &str) -> impl Iterator<Item = &str> {
    static MARKS: LazyLock<Finder> = LazyLock::new(|| Finder::new(MARK));
    let after = |start: usize| text.get(start + MARK.len()..start + MARK.len() + 2 * ID_BYTES);
    let keys = MARKS.find_iter(text.as_bytes()).filter_map(after);
    keys.filter(|key| key.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

pub(crate) fn key_in(id: &str) -> Option<&str> {
    keys_in(id).next()
}

pub(crate) fn note_key(result: &ResultPart) -> String {
    let id = result.call_id();
    let output = if id.len() < MIN_UNIQUE_ID_BYTES { digest(result.output().as_bytes(), 0) } else { 0 };
    format!("{NOTE}{:016x}", digest(id.as_bytes(), output))
}
