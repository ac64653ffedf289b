//! Skips text that contains none of a large set of 8-byte windows.
//!
//! Wherever a window lies in a text, one of its four 5-byte parts starts at a multiple of four. So only every fourth
//! position is hashed, into a bit table that has the parts of all windows: a Bloom filter with one hash. It sees every
//! byte once a value is known, so it is inlined here. With `fastbloom` a whole scan takes 2 to 3% more instructions,
//! and with a `HashSet` 8 to 9% more.

use std::ops::RangeInclusive;

pub(crate) const WINDOW: usize = 8;
pub(crate) const STRIDE: usize = 4;

/// At most one bit in 128 is set, so false hits are rare, and a usual table still fits the L1 cache.
const WORDS_PER_PART: usize = 8;
const WORDS: RangeInclusive<usize> = 1 << 9..=1 << 22;
/// Positions tested per branch. With more, Cranelift runs out of registers.
const PROBES: usize = 4;
/// The offset in a stride of the 5-byte part that all windows starting in that stride contain.
const SHARED: usize = STRIDE - 1;

#[derive(Default)]
pub(crate) struct WindowFilter {
    words: Vec<u32>,
    parts: usize,
}

impl WindowFilter {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Makes room for this many windows of one value. Returns true if the table grew, which empties it: the caller must
    /// then add every window again.
    pub fn make_room(&mut self, windows: usize) -> bool {
        // Neighbouring windows share all their parts but one.
        self.parts += windows + STRIDE - 1;
        let wanted = self.parts.saturating_mul(WORDS_PER_PART).clamp(*WORDS.start(), *WORDS.end());
        let must_grow = wanted > 2 * self.words.len();
        if must_grow {
            self.words = vec![0; (2 * wanted).next_power_of_two().min(*WORDS.end())];
        }
        must_grow
    }

    pub fn add(&mut self, window: u64) {
        let mask = self.words.len() - 1;
        for skipped in 0..STRIDE {
            let hash = part_hash(window >> (8 * skipped));
            self.words[(hash >> 5) as usize & mask] |= 1 << (hash & 31);
        }
    }

    /// The length of the prefix of `text`, in whole strides, in which no window starts.
    #[inline(never)]
    pub fn skippable_prefix(&self, text: &[u8]) -> usize {
        let Some(mask) = self.words.len().checked_sub(1) else { return text.len() };
        let (words, mut rest) = (&self.words[..=mask], text);
        // Only the lowest bit of the answer counts.
        let probe = |part: u64| words[(part_hash(part) >> 5) as usize & mask] >> (part_hash(part) & 31);
        while let Some(group) = rest.first_chunk::<{ PROBES * STRIDE + WINDOW }>()
            && (0..PROBES).fold(0, |any, stride| any | probe(window(group, stride * STRIDE + SHARED))) & 1 == 0
        {
            rest = &rest[PROBES * STRIDE..];
        }
        while rest.len() >= WINDOW && probe(window(rest, 0) >> (8 * SHARED)) & 1 == 0 {
            rest = &rest[STRIDE..];
        }
        text.len() - rest.len()
    }
}

#[inline(always)]
pub(crate) fn window(bytes: &[u8], offset: usize) -> u64 {
    u64::from_le_bytes(bytes[offset..].first_chunk().copied().unwrap_or_default())
}

/// Hashes the low five bytes.
#[inline(always)]
fn part_hash(part: u64) -> u32 {
    (part.wrapping_mul(0x009e_3779_b97f << 24) >> 39) as u32
}
