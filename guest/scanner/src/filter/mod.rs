//! The filter that sees every byte, and names the few places worth a closer look. What it seeks comes from knowledge.

mod needles;

use std::ops::Range;
use std::sync::LazyLock;

pub(crate) use needles::Needles;
use wide::u8x16;

use crate::knowledge::cues::{self, Cue};
use crate::text::vector::{self, load, look_up};
use crate::text::{TOKEN, Text};

/// A run of token characters is looked at once it is this long.
pub(crate) const LONG_RUN: usize = 20;

const BLOCK: usize = 64;
const WINDOW: usize = BLOCK - 16 + needles::LANE_WINDOW;
/// Marks are collected for this many blocks at a time, so that the vector loop calls nothing.
const BATCH: usize = 32;

/// What the filter stops at.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Place {
    /// The start of at least [`LONG_RUN`] token characters.
    Run(usize),
    Cue(Range<usize>, Cue),
}

struct Filter {
    ascii: Needles<Cue>,
    /// Sought only in blocks that are not ASCII.
    foreign: Needles<Cue>,
    /// The first byte of each cue that does not start with a letter or digit, at the index of its low four bits.
    signs: u8x16,
}

static FILTER: LazyLock<Filter> = LazyLock::new(|| {
    let (ascii, foreign): (Vec<_>, Vec<_>) = cues::all().partition(|(text, _)| text.is_ascii());
    let is_word = |text: &[u8]| text[0].is_ascii_alphanumeric();
    let mut signs = [0x80; 16];
    signs[0] = 1;
    for (text, _) in ascii.iter().filter(|(text, _)| !is_word(text)) {
        signs[usize::from(text[0] & 15)] = text[0];
    }
    Filter {
        ascii: Needles::new(ascii, is_word),
        foreign: Needles::new(foreign, |_| true),
        signs: u8x16::from_array(signs),
    }
});

/// One bit for each byte of a block.
#[derive(Clone, Copy, Default)]
struct Marks {
    ascii: u64,
    foreign: u64,
    tokens: u64,
}

/// Calls `visit` with each place in `text` from `from` on, in order. It returns how far the text is dealt with.
#[inline]
pub(crate) fn for_each(text: &[u8], mut from: usize, mut visit: impl FnMut(Place) -> usize) {
    let filter = &*FILTER;
    let mut marks = [Marks::default(); BATCH + 1];
    let mut done = from;
    while from < text.len() {
        let mut follows_token = u64::from(TOKEN.has(text.before(from)));
        let blocks = filter.mark(&text[from..], follows_token, &mut marks);
        for (index, [marks, next]) in marks[..=blocks].array_windows().enumerate() {
            let runs = long_runs(marks.tokens, next.tokens) & !(marks.tokens << 1 | follows_token);
            follows_token = marks.tokens >> 63;
            let mut remaining = marks.ascii | marks.foreign | runs;
            while remaining != 0 {
                let bit = remaining & remaining.wrapping_neg();
                let position = from + index * BLOCK + remaining.trailing_zeros() as usize;
                remaining ^= bit;
                if runs & bit != 0 && position >= done {
                    done = done.max(visit(Place::Run(position)));
                }
                for (needles, marked) in [(&filter.ascii, marks.ascii), (&filter.foreign, marks.foreign)] {
                    if marked & bit != 0 && position >= done && position < text.len() {
                        needles.at(text, position, |span, &cue| done = done.max(visit(Place::Cue(span, cue))));
                    }
                }
            }
        }
        from = done.max(from + blocks * BLOCK);
    }
}

impl Filter {
    /// Marks the first batch of `text` and one block more, and returns the number of blocks in the batch.
    #[inline(never)]
    fn mark(&self, text: &[u8], mut follows_token: u64, out: &mut [Marks; BATCH + 1]) -> usize {
        let blocks = text.len().div_ceil(BLOCK).min(BATCH);
        for (block, marks) in out[..=blocks].iter_mut().enumerate() {
            let rest = text.rest(block * BLOCK);
            if rest.is_empty() {
                *marks = Marks::default();
                break;
            }
            let padded;
            let window = match rest.first_chunk() {
                Some(window) => window,
                None => {
                    padded = vector::zero_padded(rest);
                    &padded
                }
            };
            *marks = self.mark_block(window, follows_token);
            follows_token = marks.tokens >> 63;
        }
        blocks
    }

    #[inline(always)]
    fn mark_block(&self, window: &[u8; WINDOW], follows_token: u64) -> Marks {
        let each_lane = |bits: &dyn Fn(&[u8]) -> u32| {
            u64::from(bits(window) | bits(&window[16..]) << 16)
                | u64::from(bits(&window[32..]) | bits(&window[48..]) << 16) << 32
        };
        let tokens = each_lane(&|lane| vector::token(load(lane)).to_bitmask());
        let signs = each_lane(&|lane| look_up(self.signs, load(lane)).simd_eq(load(lane)).to_bitmask());
        let words = each_lane(&|lane| self.ascii.lane(lane));
        // A word starts with two token characters, and a sign within a token is only a separator.
        let candidates = words & tokens & (tokens >> 1 | 1 << 63) | signs & !(tokens & (tokens << 1 | follows_token));
        let mut marks = Marks { ascii: exact(&self.ascii, window, candidates), foreign: 0, tokens };
        if (load(window) | load(&window[16..]) | load(&window[32..]) | load(&window[48..]) | load(&window[51..]))
            .to_bitmask()
            != 0
        {
            marks.foreign = exact(&self.foreign, window, each_lane(&|lane| self.foreign.lane(lane)));
        }
        marks
    }
}

/// Those of the `candidates` at which a fragment does start.
#[inline(always)]
fn exact(needles: &Needles<Cue>, window: &[u8; WINDOW], mut candidates: u64) -> u64 {
    let mut found = 0;
    while candidates != 0 {
        let bit = candidates.trailing_zeros() as usize % BLOCK;
        candidates &= candidates - 1;
        found |= u64::from(needles.with_fragment(std::array::from_fn(|place| window[bit + place])) != 0) << bit;
    }
    found
}

/// The bits of `current` that are the first of twenty in a row, counting those at the start of `next`.
#[inline]
fn long_runs(current: u64, next: u64) -> u64 {
    let in_low_half = |bits: u64| {
        let two = bits & bits >> 1;
        let four = two & two >> 2;
        let eight = four & four >> 4;
        eight & eight >> 8 & four >> 16 & 0xffff_ffff
    };
    in_low_half(current) | in_low_half(current >> 32 | next << 32) << 32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(text: &[u8]) -> Vec<Place> {
        let mut found = Vec::new();
        for_each(text, 0, |place| {
            found.push(place);
            0
        });
        found
    }

    #[test]
    fn every_cue_is_found_wherever_it_lies() {
        for (cue, meaning) in cues::all() {
            for offset in (0..70).chain(BATCH * BLOCK - 8..BATCH * BLOCK + 2) {
                let text = [&b" ".repeat(offset), &cue.to_ascii_uppercase()[..]].concat();
                assert!(places(&text).contains(&Place::Cue(offset..text.len(), meaning)), "{cue:?} at {offset}");
            }
        }
    }

    #[test]
    fn a_long_run_is_reported_once_wherever_it_lies() {
        for offset in (0..200).chain(BATCH * BLOCK - 30..BATCH * BLOCK + 30) {
            let text = [" ".repeat(offset), "a".repeat(150), " ".into(), "a".repeat(LONG_RUN - 1)].concat();
            assert_eq!(places(text.as_bytes()), [Place::Run(offset)]);
        }
    }
}
