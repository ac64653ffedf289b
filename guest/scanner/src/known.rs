//! Values that are known to be secret, and the search for them.
//!
//! Each value is filed under one 8-byte window, its anchor. Wherever an anchor lies in a text, one of its five 4-byte
//! parts starts at a multiple of five. So the search hashes only every fifth position into a filter, and its cost
//! does not grow with the number of values.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::{Range, RangeInclusive};

use base64::Engine;
use foldhash::fast::FixedState;

use crate::bytes::{Text, line_end};
use crate::decode::Escaping;
use crate::detect::Source;
use crate::resolve::Found;
use crate::scanner::Author;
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
const FILTER_SLOTS_PER_VALUE: usize = 128;
const FILTER_SLOTS: RangeInclusive<usize> = 1 << 14..=1 << 20;
/// This many positions are tested for one branch.
const PROBES: usize = 8;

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

#[derive(Clone)]
struct Value {
    bytes: Box<[u8]>,
    anchor_offset: usize,
    kind: Cow<'static, str>,
    author: Author,
}

#[derive(Clone, Default)]
pub(crate) struct Known {
    values: Vec<Value>,
    by_content: HashMap<u64, usize, FixedState>,
    by_anchor: HashMap<[u8; ANCHOR], Vec<usize>, FixedState>,
    filter: Vec<bool>,
    bytes: usize,
}

impl Known {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Learns `value`, and what it stands for if it is itself encoded. Returns whether `value` is new.
    #[expect(clippy::ptr_arg, reason = "a borrowed kind is kept without a copy")]
    pub fn learn(&mut self, kind: &Cow<'static, str>, author: Author, value: &[u8], priority: Priority) -> bool {
        if !self.has_room(value, priority) || self.contains(value) || !judge::is_strong(value) {
            return false;
        }
        if !self.insert(kind.clone(), author, value) {
            return false;
        }
        let mut add = |form: &[u8]| {
            if self.has_room(form, priority) && !self.contains(form) && judge::is_strong(form) {
                self.insert(kind.clone(), author, form);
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

    pub fn contains(&self, value: &[u8]) -> bool {
        self.by_content.get(&content_hash(value)).is_some_and(|&index| *self.values[index].bytes == *value)
    }

    fn insert(&mut self, kind: Cow<'static, str>, author: Author, value: &[u8]) -> bool {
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
        self.values.push(Value { bytes: value.into(), anchor_offset, kind, author });
        self.bytes += value.len();

        let slots = (self.values.len() * FILTER_SLOTS_PER_VALUE)
            .next_power_of_two()
            .clamp(*FILTER_SLOTS.start(), *FILTER_SLOTS.end());
        let first_unfiled = if slots == self.filter.len() { index } else { 0 };
        if first_unfiled == 0 {
            self.filter = vec![false; slots];
        }
        for value in &self.values[first_unfiled..] {
            for part in anchor(&value.bytes, value.anchor_offset).array_windows() {
                self.filter[filter_hash(*part) & (slots - 1)] = true;
            }
        }
        true
    }

    /// Finds the values whose anchor starts within `range`.
    pub fn find(&self, text: &[u8], range: Range<usize>, out: &mut Vec<Found>) {
        let Some(mask) = self.filter.len().checked_sub(1).filter(|_| !range.is_empty()) else { return };
        let filter = &self.filter[..=mask];
        let is_filed = |bytes: &[u8]| bytes.first_chunk().is_some_and(|part| filter[filter_hash(*part) & mask]);
        let searched = text.up_to(range.end + ANCHOR - 1).rest(range.start + STRIDE - 1);
        let mut examine = |group: &[u8], offset: usize| {
            for probe in (0..group.len()).step_by(STRIDE).filter(|&probe| is_filed(&group[probe..])) {
                let first = range.start + offset + probe;
                self.confirm(text, first..range.end.min(first + STRIDE), out);
            }
        };
        let (groups, rest) = searched.as_chunks::<{ PROBES * STRIDE }>();
        let may_match = |group: &[u8; PROBES * STRIDE]| {
            group.as_chunks::<STRIDE>().0.iter().fold(false, |any, part| any | is_filed(part))
        };
        let mut next = 0;
        while let Some(skipped) = groups[next..].iter().position(may_match) {
            examine(&groups[next + skipped], (next + skipped) * PROBES * STRIDE);
            next += skipped + 1;
        }
        examine(rest, searched.len() - rest.len());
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
                    out.push(Found { span, kind: value.kind.clone(), author: value.author, source: Source::Known });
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

#[inline]
fn filter_hash(part: [u8; 4]) -> usize {
    (u32::from_le_bytes(part).wrapping_mul(0x9e37_79b1) >> 12) as usize
}
