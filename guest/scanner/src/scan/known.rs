//! Values that are known to be secret, and the search for them.
//!
//! This is an inverted index from windows (substrings of 8 bytes) to the values that contain them. While there is room,
//! a value is indexed under all its distinctive windows, so that any piece of it is found; later under only one. A
//! [`WindowFilter`] skips most of a text, so the work does not grow with the number of values.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use ::base64::Engine;
use foldhash::fast::FixedState;

use super::found::Found;
use super::pieces::{self, Match};
use crate::filter::LONG_RUN;
use crate::filter::windows::{STRIDE, WINDOW, WindowFilter, window};
use crate::finding::Author;
use crate::syntax::{Secret, Source};
use crate::text::escape::Escaping;
use crate::text::{NAME, Text, base64 as encoded, digest, line_end};
use crate::{judge, placeholder};

/// The most values that a scanner remembers.
pub const MAX_KNOWN_VALUES: usize = 1 << 19;
const MAX_KNOWN_BYTES: usize = 48 << 20;
const MAX_VALUE_BYTES: usize = 8192;
/// Past this many postings, each new value gets only one.
const MAX_PIECE_WINDOWS: usize = 1 << 17;

pub(super) const RULE: &str = "known-value";

/// Bounds the work at one place in a text, however alike the values are.
const MAX_VALUES_PER_WINDOW: usize = 8;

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
    /// The original, if this is an encoded or decoded form of it.
    whole: Option<Rc<[u8]>>,
}

impl Value {
    fn found_at(&self, span: Range<usize>, continues: bool) -> Found {
        let secret = Secret { kind: self.kind.clone(), rule: RULE, name: None, source: Source::Known, continues };
        Found::new(span, secret, self.author)
    }
}

/// An entry of the index: a window occurs in `value` at `offset`. The postings of one window form a linked list.
#[derive(Clone, Copy)]
struct Posting {
    value: u32,
    offset: u16,
    /// The window is random, unlike a vendor's prefix, so a piece of the value that contains it is secret too.
    is_distinctive: bool,
    /// The length of the list up to and including this posting.
    count: u8,
    /// The index of the posting before, if `count` is over 1.
    previous: u32,
}

#[derive(Default)]
pub(super) struct Known {
    values: Vec<Value>,
    /// The digest of each value.
    contents: HashSet<u64, FixedState>,
    postings: Vec<Posting>,
    by_window: HashMap<u64, u32, FixedState>,
    filter: WindowFilter,
    /// The latest value with these first and last bytes.
    by_ends: HashMap<pieces::Ends, u32, FixedState>,
    bytes: usize,
    /// A strong value was turned away for want of room.
    pub is_full: bool,
}

impl Known {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn contains(&self, value: &[u8]) -> bool {
        self.contents.contains(&digest(value, 0))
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
            // A search needs one window that escaping leaves unchanged. If there is none, index the escaped forms.
            if !value.split(|&byte| !NAME.has(byte)).any(|plain| plain.len() >= WINDOW) {
                pieces::escaped_forms(value).iter().for_each(|form| add(form.as_bytes()));
            }
        }
        if let Some(decoded) = encoded::could_be_text_or_key(value).then(|| encoded::decode_text(value)).flatten() {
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
        let postings = self.postings.len();
        if self.values.len() < share(MAX_KNOWN_VALUES) && self.bytes + bytes.len() <= share(MAX_KNOWN_BYTES) {
            let offsets = bytes.len() - WINDOW + 1;
            if postings + offsets <= share(MAX_PIECE_WINDOWS) {
                for (offset, is_distinctive) in pieces::windows(&bytes, WINDOW) {
                    self.add_posting(&bytes, offset, is_distinctive);
                }
            }
            // Values of one vendor share their start and often their end, so the middle is tried first.
            let mut candidates = (offsets / 2..offsets).chain(0..offsets / 2);
            while self.postings.len() == postings
                && let Some(offset) = candidates.next()
            {
                self.add_posting(&bytes, offset, false);
            }
        }
        if self.postings.len() == postings {
            self.is_full = true;
            return None;
        }
        self.bytes += bytes.len();
        self.contents.insert(digest(&bytes, 0));
        if value.whole.is_none() && postings <= MAX_PIECE_WINDOWS {
            self.by_ends.insert(pieces::ends(&bytes), self.values.len() as u32);
        }
        self.values.push(value);
        self.update_filter(postings);
        Some(bytes)
    }

    /// Indexes the value being inserted under its window at `offset`, unless that window's list is full.
    fn add_posting(&mut self, bytes: &[u8], offset: usize, is_distinctive: bool) {
        let index = self.postings.len() as u32;
        let latest = self.by_window.entry(window(bytes, offset)).or_insert(index);
        let count = self.postings.get(*latest as usize).map_or(0, |posting| posting.count);
        if usize::from(count) < MAX_VALUES_PER_WINDOW {
            let previous = std::mem::replace(latest, index);
            self.postings.push(Posting {
                value: self.values.len() as u32,
                offset: offset as u16,
                is_distinctive,
                count: count + 1,
                previous,
            });
        }
    }

    fn update_filter(&mut self, first_new: usize) {
        let is_emptied = self.filter.make_room(self.postings.len() - first_new);
        for posting in &self.postings[if is_emptied { 0 } else { first_new }..] {
            self.filter.add(window(&self.values[posting.value as usize].bytes, posting.offset.into()));
        }
    }

    /// Finds the values that have a window starting within `range`.
    pub fn find(&self, text: &[u8], range: Range<usize>, out: &mut Vec<Found>) {
        let mut latest = (u32::MAX, 0);
        out.extend(self.abbreviations(text, range.clone()));
        self.for_each_window(text, range, &mut |position, first| self.confirm(text, position, first, &mut latest, out));
    }

    /// Finds the values of which both ends are shown, each too short for a window: `hT4k...9Qzx`.
    fn abbreviations(&self, text: &[u8], range: Range<usize>) -> impl Iterator<Item = Found> {
        let range = if self.by_ends.is_empty() { 0..0 } else { range };
        pieces::abbreviations(text, range).filter_map(|[head, tail]| {
            let span = head.start..tail.end;
            let value = &self.values[*self.by_ends.get(&pieces::ends(&text[span.clone()]))? as usize];
            (value.bytes.starts_with(&text[head]) && value.bytes.ends_with(&text[tail]))
                .then(|| Found { whole: Some(value.bytes.clone()), ..value.found_at(span, false) })
        })
    }

    /// False only if [`Self::find`] would find nothing in any part of `text`.
    pub fn may_occur_in(&self, text: &[u8]) -> bool {
        let mut occurs = self.abbreviations(text, 0..text.len()).next().is_some();
        self.for_each_window(text, 0..text.len(), &mut |_, _| occurs = true);
        occurs
    }

    /// Calls `visit` with each place in `range` at which an indexed window starts, and the head of its list.
    fn for_each_window(&self, text: &[u8], range: Range<usize>, visit: &mut dyn FnMut(usize, Posting)) {
        let (mut start, end) = (range.start, range.end.min((text.len() + 1).saturating_sub(WINDOW)));
        while start < end && !self.filter.is_empty() {
            start += self.filter.skippable_prefix(text[start..].up_to(end - start + WINDOW + STRIDE));
            for position in start..end.min(start + STRIDE) {
                if let Some(&latest) = self.by_window.get(&window(text, position)) {
                    visit(position, self.postings[latest as usize]);
                }
            }
            start += STRIDE;
        }
    }

    /// Compares the text around `position` with each value in a window's list. `latest` is the value that matched last
    /// and the end of that match, which keeps its other windows from matching again.
    #[cold]
    fn confirm(&self, text: &[u8], position: usize, first: Posting, latest: &mut (u32, usize), out: &mut Vec<Found>) {
        let previous = |posting: &Posting| (posting.count > 1).then(|| self.postings[posting.previous as usize]);
        for posting in std::iter::successors(Some(first), previous) {
            if posting.value == latest.0 && position + WINDOW <= latest.1 {
                continue;
            }
            let value = &self.values[posting.value as usize];
            let found = Match::around(text, position, &value.bytes, posting.offset.into(), value.kind == "private-key");
            let is_whole = found.length == value.bytes.len();
            if is_whole || posting.is_distinctive {
                *latest = (posting.value, found.spans[found.spans.len() - 1].end);
            }
            if is_whole || posting.is_distinctive && found.is_piece {
                let is_itself = matches!(&found.spans[..], [span] if text[span.clone()] == *value.bytes);
                let whole = value.whole.clone().or_else(|| (!is_itself).then(|| value.bytes.clone()));
                let spans = found.spans.into_iter().enumerate();
                out.extend(
                    spans.map(|(index, span)| Found { whole: whole.clone(), ..value.found_at(span, index > 0) }),
                );
            }
        }
    }
}
