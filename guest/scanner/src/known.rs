//! Values that are known to be secret, and the search for them.
//!
//! Each value is filed under one 8-byte window, its anchor. Wherever an anchor lies in a text, one of its five 4-byte
//! parts starts at a multiple of five. So the search hashes only every fifth position into a bit filter, and its cost
//! does not grow with the number of values.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;

use base64::Engine;
use foldhash::fast::FixedState;

use crate::bytes::{Text, line_end};
use crate::decode::Escaping;
use crate::detect::Source;
use crate::resolve::Found;
use crate::scanner::Origin;
use crate::trigger::LONG_RUN;
use crate::{encoded, judge, placeholder};

/// The most values that a scanner remembers.
pub const MAX_KNOWN_VALUES: usize = 16_384;
const MAX_KNOWN_BYTES: usize = 4 << 20;
const MAX_VALUE_BYTES: usize = 4096;

const ANCHOR: usize = 8;
const STRIDE: usize = ANCHOR - 3;
/// Bounds the work at one place in a text, however alike the values are.
const MAX_VALUES_PER_ANCHOR: usize = 8;
const FILTER_BITS_PER_VALUE: usize = 256;

/// Nothing is ever forgotten, as that would change text that was already sent. Instead, the values that matter less may
/// fill only a part of the room, so a flood of them leaves space for the others. The number is that part, in eighths.
#[derive(Clone, Copy)]
pub(crate) enum Priority {
    /// It would be found again by its format.
    Recognisable = 4,
    /// Only its context gave it away.
    Contextual = 7,
    /// The host handed it in.
    Given = 8,
}

struct Value {
    bytes: Box<[u8]>,
    anchor_offset: usize,
    kind: Cow<'static, str>,
    origin: Origin,
}

#[derive(Default)]
pub(crate) struct Known {
    values: Vec<Value>,
    by_content: HashMap<u64, usize, FixedState>,
    by_anchor: HashMap<[u8; ANCHOR], Vec<usize>, FixedState>,
    filter: Vec<u32>,
    bytes: usize,
}

impl Known {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Learns `value`, and what it stands for if it is itself encoded. Returns whether `value` is new.
    #[expect(clippy::ptr_arg, reason = "a borrowed kind is kept without a copy")]
    pub fn learn(&mut self, kind: &Cow<'static, str>, origin: Origin, value: &[u8], priority: Priority) -> bool {
        if !self.has_room(value, priority) || self.contains(value) || !judge::is_strong(value) {
            return false;
        }
        if !self.insert(kind.clone(), origin, value) {
            return false;
        }
        let mut add = |form: &[u8]| {
            if self.has_room(form, priority) && !self.contains(form) && judge::is_strong(form) {
                self.insert(kind.clone(), origin, form);
            }
        };
        for escaping in [Escaping::Percent, Escaping::Backslash, Escaping::Entity] {
            if let Cow::Owned(decoded) = escaping.decode(value) {
                add(&decoded);
            }
        }
        if let Some(decoded) = encoded::decode_text(value) {
            // Basic authentication encodes `user:password`.
            add(decoded.trim_ascii());
            add(decoded.splitn(2, |&byte| byte == b':').nth(1).unwrap_or_default().trim_ascii());
        }
        // Base64 this short is never decoded, so it has to be known as it stands.
        if value.len().div_ceil(3) * 4 <= LONG_RUN {
            add(encoded::ENGINE.encode(value).as_bytes());
        }
        true
    }

    fn has_room(&self, value: &[u8], priority: Priority) -> bool {
        (ANCHOR..=MAX_VALUE_BYTES).contains(&value.len())
            && self.values.len() < MAX_KNOWN_VALUES / 8 * priority as usize
            && self.bytes + value.len() <= MAX_KNOWN_BYTES / 8 * priority as usize
    }

    fn contains(&self, value: &[u8]) -> bool {
        self.by_content.get(&content_hash(value)).is_some_and(|&index| *self.values[index].bytes == *value)
    }

    fn insert(&mut self, kind: Cow<'static, str>, origin: Origin, value: &[u8]) -> bool {
        if line_end(value, 0) < value.len() || value.holds(placeholder::OPENING) {
            return false;
        }
        // Values of one vendor share their start and often their end, so the middle is tried first.
        let offsets = value.len() - ANCHOR + 1;
        let sharers = |offset: &usize| self.by_anchor.get(&anchor(value, *offset)).map_or(0, Vec::len);
        let mut candidates = (offsets / 2..offsets).chain(0..offsets / 2);
        let free = candidates.clone().find(|offset| sharers(offset) == 0);
        let Some(anchor_offset) = free.or_else(|| candidates.find(|offset| sharers(offset) < MAX_VALUES_PER_ANCHOR))
        else {
            return false;
        };
        let index = self.values.len();
        self.by_anchor.entry(anchor(value, anchor_offset)).or_default().push(index);
        self.by_content.insert(content_hash(value), index);
        self.values.push(Value { bytes: value.into(), anchor_offset, kind, origin });
        self.bytes += value.len();

        let words = (self.values.len() * FILTER_BITS_PER_VALUE / 32).next_power_of_two().max(1024);
        let first_unfiled = if words == self.filter.len() { index } else { 0 };
        if first_unfiled == 0 {
            self.filter = vec![0; words];
        }
        for value in &self.values[first_unfiled..] {
            for part in anchor(&value.bytes, value.anchor_offset).array_windows() {
                let (word, bits) = filter_slot(*part, words);
                self.filter[word] |= bits;
            }
        }
        true
    }

    /// Finds the values whose anchor starts within `range`.
    pub fn find(&self, text: &[u8], range: Range<usize>, out: &mut Vec<Found>) {
        if self.values.is_empty() || range.is_empty() {
            return;
        }
        let searched = text.up_to(range.end + ANCHOR - 1);
        let mut position = range.start + STRIDE - 1;
        while let Some(part) = searched.rest(position).first_chunk() {
            let (word, bits) = filter_slot(*part, self.filter.len());
            if self.filter[word] & bits == bits {
                self.confirm(text, position + 1 - STRIDE..range.end.min(position + 1), out);
            }
            position += STRIDE;
        }
    }

    #[cold]
    fn confirm(&self, text: &[u8], anchor_starts: Range<usize>, out: &mut Vec<Found>) {
        for position in anchor_starts {
            let sharers = text.rest(position).first_chunk::<ANCHOR>().and_then(|anchor| self.by_anchor.get(anchor));
            for value in sharers.into_iter().flatten().map(|&index| &self.values[index]) {
                if let Some(start) = position.checked_sub(value.anchor_offset)
                    && text[start..].starts_with(&value.bytes)
                {
                    let span = start..start + value.bytes.len();
                    out.push(Found { span, kind: value.kind.clone(), origin: value.origin, source: Source::Known });
                }
            }
        }
    }
}

fn content_hash(value: &[u8]) -> u64 {
    FixedState::default().hash_one(value)
}

fn anchor(value: &[u8], offset: usize) -> [u8; ANCHOR] {
    value[offset..].first_chunk().copied().unwrap_or_default()
}

/// Two bits within one word of a filter whose length is a power of two.
#[inline]
fn filter_slot(part: [u8; 4], words: usize) -> (usize, u32) {
    let hash = u64::from(u32::from_le_bytes(part)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 32) as usize & (words - 1), 1 << (hash >> 59) | 1 << (hash >> 54 & 31))
}
