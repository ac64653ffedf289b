//! Caches of the texts in which nothing was found. JSON keys recur, a log repeats its long strings, and the whole
//! history is scanned again whenever a value is learned.

use std::collections::{HashMap, HashSet};

use foldhash::fast::FixedState;

use super::known::Known;
use crate::finding::Origin;
use crate::text::digest;
use crate::text::escape::Escaping;

/// The cache is emptied at this size, which only costs time.
const MAX_TEXTS: usize = 100_000;
/// A shorter escaped stretch is scanned about as fast as it is looked up.
const MIN_STRETCH_BYTES: usize = 256;

/// A hash of a text and of its origin. It leaves out the known values and `Origin::given`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Digest(u64);

impl Digest {
    pub fn of(text: &[u8], origin: &Origin) -> Self {
        let Origin { name, path, heading, is_illustration, is_by_model, uses_project_rules, given: _ } = *origin;
        let switches = u64::from(is_by_model) << 2 | u64::from(is_illustration) << 1 | u64::from(uses_project_rules);
        let chained = |seed: u64, part: &[u8]| if part.is_empty() { seed.rotate_left(2) } else { digest(part, seed) };
        Self([name, path.as_bytes(), heading, text].into_iter().fold(switches, chained))
    }

    /// For an escaped stretch that lies `depth` encodings deep. `None` if it is not worth caching.
    pub fn of_stretch(source: &[u8], escaping: Escaping, depth: usize) -> Option<Self> {
        (source.len() >= MIN_STRETCH_BYTES).then(|| Self(digest(source, 0) ^ ((depth as u64) << 8 | escaping as u64)))
    }
}

struct Clean {
    /// How many values were known when it was last searched.
    known_values: u32,
    /// A part of it had to be decoded, so searching its raw bytes for new values is not enough.
    is_encoded: bool,
}

#[derive(Default)]
pub(super) struct CleanTexts(HashMap<Digest, Clean, FixedState>);

impl CleanTexts {
    /// Whether `text` was clean, and holds no value that has been learned since.
    pub fn is_still_clean(&mut self, digest: Digest, text: &[u8], known: &Known) -> bool {
        let Some(clean) = self.0.get_mut(&digest) else { return false };
        if clean.known_values as usize != known.len() && !clean.is_encoded && !known.may_occur_in(text) {
            clean.known_values = known.len() as u32;
        }
        clean.known_values as usize == known.len()
    }

    pub fn add(&mut self, digest: Digest, known: &Known, is_encoded: bool) {
        if self.0.len() == MAX_TEXTS {
            self.0.clear();
        }
        self.0.insert(digest, Clean { known_values: known.len() as u32, is_encoded });
    }
}

/// Escaped stretches, such as the strings in a line of JSON, whose decoded text held nothing. Known values and rules
/// are matched against the text as it is written, so a new one outdates no entry. That is not so for a stretch with a
/// further encoding inside, such as base64, and those are not added.
#[derive(Default)]
pub(super) struct CleanStretches(HashSet<Digest, FixedState>);

impl CleanStretches {
    pub fn contains(&self, digest: Digest) -> bool {
        self.0.contains(&digest)
    }

    pub fn add(&mut self, digest: Digest) {
        if self.0.len() == MAX_TEXTS {
            self.0.clear();
        }
        self.0.insert(digest);
    }
}
