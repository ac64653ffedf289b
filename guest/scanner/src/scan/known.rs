//! Values that are known to be secret, and the search for them.
//!
//! A value is filed under windows of 8 bytes: all of them while there is room, so that any piece of it is found, and
//! later only one. Wherever a window lies in a text, one of its four 5-byte parts starts at a multiple of four. So the
//! search hashes only every fourth position into a filter, and its work does not grow with the number of values.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use ::base64::Engine;
use foldhash::fast::FixedState;

use super::found::Found;
use super::pieces::{self, Match};
use crate::filter::LONG_RUN;
use crate::finding::Author;
use crate::syntax::{Secret, Source};
use crate::text::escape::Escaping;
use crate::text::vector::zero_padded;
use crate::text::{NAME, Text, base64 as encoded, line_end};
use crate::{judge, placeholder};

/// The most values that a scanner remembers.
pub const MAX_KNOWN_VALUES: usize = 1 << 19;
const MAX_KNOWN_BYTES: usize = 48 << 20;
const MAX_VALUE_BYTES: usize = 8192;
/// Values are filed under all their windows until there are this many.
const MAX_PIECE_WINDOWS: usize = 1 << 17;

pub(super) const RULE: &str = "known-value";

const WINDOW: usize = 8;
const STRIDE: usize = 4;
/// Bounds the work at one place in a text, however alike the values are.
const MAX_VALUES_PER_WINDOW: usize = 8;
const FILTER_SLOTS_PER_PART: usize = 256;
const FILTER_SLOTS: RangeInclusive<usize> = 1 << 15..=1 << 25;
/// This many positions are tested for one branch.
const PROBES: usize = 16;
const GROUP_BYTES: usize = PROBES * STRIDE + WINDOW;

/// Nothing is ever forgotten, as that would change text that was already sent. Instead, the values that matter less may
/// fill only a part of the room, so a flood of them leaves space for the others. The number is that part, in eighths.
#[derive(Clone, Copy)]
pub(super) enum Priority {
    /// It would be found again by its format.
    Recognisable = 5,
    /// Only its context gave it away.
    Contextual = 7,
    /// The host handed it in.
    Given = 8,
}

struct Value {
    bytes: Rc<[u8]>,
    kind: Cow<'static, str>,
    author: Author,
    /// The value of which this one is another form.
    whole: Option<Rc<[u8]>>,
}

/// One value's place under a window.
#[derive(Clone, Copy)]
struct Filing {
    value: u32,
    offset: u16,
    /// This window is no part that other values share, so a piece that holds it is a secret.
    is_distinctive: bool,
    /// How many filings the window has up to this one, and the one before.
    count: u8,
    previous: u32,
}

#[derive(Default)]
pub(super) struct Known {
    values: Vec<Value>,
    contents: HashSet<Rc<[u8]>, FixedState>,
    filings: Vec<Filing>,
    by_window: HashMap<u64, u32, FixedState>,
    filter: Vec<bool>,
    parts: usize,
    bytes: usize,
    /// A strong value was turned away for want of room.
    pub is_full: bool,
}

impl Known {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn contains(&self, value: &[u8]) -> bool {
        self.contents.contains(value)
    }

    /// Learns `value`, and the other forms that a search for it would miss. Returns whether `value` is new.
    #[expect(clippy::ptr_arg, reason = "a borrowed kind is kept without a copy")]
    pub fn learn(&mut self, kind: &Cow<'static, str>, author: Author, value: &[u8], priority: Priority) -> bool {
        let Some(whole) = self.insert(Value { bytes: value.into(), kind: kind.clone(), author, whole: None }, priority)
        else {
            return false;
        };
        let mut add = |form: &[u8]| {
            _ = self
                .insert(Value { bytes: form.into(), kind: kind.clone(), author, whole: Some(whole.clone()) }, priority)
        };
        if !NAME.has_all(value) {
            let unquoted = String::from_utf8_lossy(value).replace(r"'\''", "''").replace("''", "'");
            let decoded =
                [Escaping::Percent, Escaping::Backslash, Escaping::Entity].map(|escaping| escaping.decode(value));
            decoded
                .iter()
                .map(Cow::as_ref)
                .chain([unquoted.as_bytes()])
                .filter(|&form| form != value)
                .for_each(&mut add);
            // A search starts from a window that no escape has touched.
            if !value.split(|&byte| !NAME.has(byte)).any(|plain| plain.len() >= WINDOW) {
                pieces::escaped_forms(value).iter().for_each(|form| add(form.as_bytes()));
            }
        }
        if let Some(decoded) = encoded::could_be_telling(value).then(|| encoded::decode_text(value)).flatten() {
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

    fn insert(&mut self, value: Value, priority: Priority) -> Option<Rc<[u8]>> {
        let bytes = value.bytes.clone();
        let is_plain = (WINDOW..=MAX_VALUE_BYTES).contains(&bytes.len())
            && line_end(&bytes, 0) == bytes.len()
            && !bytes.holds(placeholder::OPENING);
        if !is_plain || self.contains(&bytes) || !judge::is_strong(&bytes) {
            return None;
        }
        let share = |room: usize| room / 8 * priority as usize;
        let filings = self.filings.len();
        if self.values.len() < share(MAX_KNOWN_VALUES) && self.bytes + bytes.len() <= share(MAX_KNOWN_BYTES) {
            let offsets = bytes.len() - WINDOW + 1;
            if filings + offsets <= share(MAX_PIECE_WINDOWS) {
                for (offset, is_distinctive) in pieces::windows(&bytes, WINDOW) {
                    self.file(&bytes, offset, is_distinctive);
                }
            }
            // Values of one vendor share their start and often their end, so the middle is tried first.
            let mut candidates = (offsets / 2..offsets).chain(0..offsets / 2);
            while self.filings.len() == filings
                && let Some(offset) = candidates.next()
            {
                self.file(&bytes, offset, false);
            }
        }
        if self.filings.len() == filings {
            self.is_full = true;
            return None;
        }
        self.bytes += bytes.len();
        self.contents.insert(bytes.clone());
        self.values.push(value);
        self.update_filter(filings);
        Some(bytes)
    }

    /// Files the next value under one of its windows, unless that is crowded.
    fn file(&mut self, bytes: &[u8], offset: usize, is_distinctive: bool) {
        let index = self.filings.len() as u32;
        let latest = self.by_window.entry(window(bytes, offset)).or_insert(index);
        let count = self.filings.get(*latest as usize).map_or(0, |filing| filing.count);
        if usize::from(count) < MAX_VALUES_PER_WINDOW {
            let previous = std::mem::replace(latest, index);
            self.filings.push(Filing {
                value: self.values.len() as u32,
                offset: offset as u16,
                is_distinctive,
                count: count + 1,
                previous,
            });
        }
    }

    fn update_filter(&mut self, mut first_new: usize) {
        // Neighbouring windows share all their parts but one.
        self.parts += self.filings.len() - first_new + STRIDE - 1;
        let slots = self.parts.saturating_mul(FILTER_SLOTS_PER_PART).clamp(*FILTER_SLOTS.start(), *FILTER_SLOTS.end());
        if slots > 2 * self.filter.len() {
            (self.filter, first_new) = (vec![false; slots.next_power_of_two()], 0);
        }
        let mask = self.filter.len() - 1;
        for filing in &self.filings[first_new..] {
            let window = window(&self.values[filing.value as usize].bytes, filing.offset.into());
            for hash in (0..STRIDE).map(|skipped| part_hash(window >> (8 * skipped))) {
                self.filter[hash & mask] = true;
            }
        }
    }

    /// Finds the values that have a window starting within `range`.
    pub fn find(&self, text: &[u8], range: Range<usize>, out: &mut Vec<Found>) {
        let Some(mask) = self.filter.len().checked_sub(1) else { return };
        let (mut start, mut latest) = (range.start, (u32::MAX, 0));
        while start < range.end {
            let probed = text.rest(start + STRIDE - 1).up_to(range.end - start + GROUP_BYTES);
            let skipped = without_hits(&self.filter, mask, probed);
            let group: [u8; GROUP_BYTES] = zero_padded(probed.rest(skipped).up_to(GROUP_BYTES));
            for probe in (0..PROBES * STRIDE).step_by(STRIDE) {
                if self.filter[part_hash(window(&group, probe)) & mask] {
                    let first = start + skipped + probe;
                    self.confirm(text, first..range.end.min(first + STRIDE), &mut latest, out);
                }
            }
            start += skipped + PROBES * STRIDE;
        }
    }

    /// `latest` is the value that was compared last, and how far that went.
    #[cold]
    fn confirm(&self, text: &[u8], starts: Range<usize>, latest: &mut (u32, usize), out: &mut Vec<Found>) {
        for position in starts.filter(|position| position + WINDOW <= text.len()) {
            let first = self.by_window.get(&window(text, position)).map(|&index| self.filings[index as usize]);
            for filing in std::iter::successors(first, |filing| {
                (filing.count > 1).then(|| self.filings[filing.previous as usize])
            }) {
                if filing.value == latest.0 && position + WINDOW <= latest.1 {
                    continue;
                }
                let value = &self.values[filing.value as usize];
                let found =
                    Match::around(text, position, &value.bytes, filing.offset.into(), value.kind == "private-key");
                let is_whole = found.length == value.bytes.len();
                if is_whole || filing.is_distinctive {
                    *latest = (filing.value, found.spans[found.spans.len() - 1].end);
                }
                if is_whole || filing.is_distinctive && found.is_piece {
                    let is_itself = matches!(&found.spans[..], [span] if text[span.clone()] == *value.bytes);
                    let whole = value.whole.clone().or_else(|| (!is_itself).then(|| value.bytes.clone()));
                    out.extend(found.spans.into_iter().enumerate().map(|(index, span)| {
                        let secret = Secret {
                            kind: value.kind.clone(),
                            rule: RULE,
                            name: None,
                            source: Source::Known,
                            continues: index > 0,
                        };
                        Found { whole: whole.clone(), ..Found::new(span, secret, value.author) }
                    }));
                }
            }
        }
    }
}

/// How many bytes at the start of `text`, in whole groups, have no part that is in `filter`.
#[inline(never)]
fn without_hits(filter: &[bool], mask: usize, text: &[u8]) -> usize {
    let (filter, mut rest) = (&filter[..=mask], text);
    while let Some(group) = rest.first_chunk::<GROUP_BYTES>()
        && !(0..PROBES).fold(false, |any, probe| any | filter[part_hash(window(group, probe * STRIDE)) & mask])
    {
        rest = &rest[PROBES * STRIDE..];
    }
    text.len() - rest.len()
}

#[inline(always)]
fn window(bytes: &[u8], offset: usize) -> u64 {
    u64::from_le_bytes(bytes[offset..].first_chunk().copied().unwrap_or_default())
}

/// Hashes the low five bytes.
#[inline(always)]
fn part_hash(part: u64) -> usize {
    (part.wrapping_mul(0x009e_3779_b97f << 24) >> 39) as usize
}
