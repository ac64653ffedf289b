//! The prefilter: one SIMD pass over every byte, which reports the few places worth parsing.
//!
//! A place is either a cue (a short text from `knowledge`, such as `pass` or `@`) or a long run of token characters.
//! Text is read in lanes of 16 bytes. Four lanes make a block, with one bit for each byte in a `u64`.

mod needles;
pub(crate) mod windows;

use std::cell::Cell;
use std::ops::Range;
use std::sync::LazyLock;

pub(crate) use needles::Needles;
use wide::u8x16;

use crate::knowledge::cues::{self, Cue};
use crate::text::vector::{self, load, look_up};
use crate::text::{TOKEN, Text};

/// A run of token characters is looked at once it is this long.
pub(crate) const LONG_RUN: usize = 20;

const LANE: usize = 16;
const BLOCK: usize = 64;
/// Blocks per batch. Each step loops over a whole batch, with no branch that depends on the text.
const BATCH: usize = 32;
/// A batch, and the block after it, in which a run or a fragment may end.
const LANES: usize = (BATCH + 1) * BLOCK / LANE;
const WINDOW: usize = (LANES - 1) * LANE + needles::LANE_WINDOW;
/// Offsets are written in groups of this size, even if a block has fewer. That is cheaper than a branch for each.
const UNROLLED_PLACES: usize = 4;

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
    /// A shuffle table of the first bytes of the cues that start with punctuation, indexed by their low nibble.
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

/// One bit for each byte of a batch.
struct Bits([[u8; 2]; LANES]);

impl Bits {
    #[inline(always)]
    fn set(&mut self, lane: usize, bits: u32) {
        self.0[lane] = (bits as u16).to_le_bytes();
    }

    #[inline(always)]
    fn block(&self, block: usize) -> u64 {
        u64::from_le_bytes(self.0.as_flattened().as_chunks().0[block])
    }
}

impl Default for Bits {
    fn default() -> Self {
        Self([[0; 2]; LANES])
    }
}

#[derive(Default)]
struct Masks {
    tokens: Bits,
    words: Bits,
    signs: Bits,
    /// Where long runs start.
    runs: [u64; BATCH],
    /// Places that need no further check: long runs, and fragments of cues outside ASCII.
    certain: [u64; BATCH],
    /// Places where an ASCII cue may be, with false positives.
    possible: [u64; BATCH],
}

type Window = [u8; WINDOW];
type Offsets = [u16; BATCH * BLOCK + UNROLLED_PLACES];

/// Scratch space for one batch.
struct Batch {
    masks: Masks,
    /// The offsets that the SIMD test let through.
    listed: Offsets,
    /// Those of `listed` that the exact test confirmed.
    offsets: Offsets,
    /// A zero-padded copy of the text's end, when that is shorter than a batch.
    padded: Window,
}

thread_local! {
    /// Reused between calls, since zeroing it would cost more than scanning most texts.
    static SPARE: Cell<Option<Box<Batch>>> = const { Cell::new(None) };
}

/// Calls `visit` with each place in `text` from `from` on, in order. Places before the offset that `visit` returns are
/// skipped.
#[inline]
pub(crate) fn for_each(text: &[u8], mut from: usize, mut visit: impl FnMut(Place) -> usize) {
    let empty = || Box::new(Batch { masks: Masks::default(), listed: [0; _], offsets: [0; _], padded: [0; _] });
    let (filter, mut batch) = (&*FILTER, SPARE.take().unwrap_or_else(empty));
    let mut done = from;
    while from < text.len() {
        let count = filter.mark(text, from, &mut batch);
        for offset in batch.offsets[..count].iter().map(|&offset| usize::from(offset)) {
            let position = from + offset;
            if is_set(&batch.masks.runs, offset) && position >= done {
                done = done.max(visit(Place::Run(position)));
            }
            if position >= done && position < text.len() {
                let mut visit_cue = |span, &cue: &Cue| done = done.max(visit(Place::Cue(span, cue)));
                filter.ascii.at(text, position, &mut visit_cue);
                if is_set(&batch.masks.certain, offset) && !text.rest(position).up_to(needles::FRAGMENT).is_ascii() {
                    filter.foreign.at(text, position, &mut visit_cue);
                }
            }
        }
        from = done.max(from + BATCH * BLOCK);
    }
    SPARE.set(Some(batch));
}

#[inline(always)]
fn is_set(blocks: &[u64; BATCH], offset: usize) -> bool {
    blocks[offset / BLOCK % BATCH] >> (offset % BLOCK) & 1 == 1
}

// Each step is a leaf function, or Cranelift would spill its vectors to the stack.
impl Filter {
    /// Lists in `batch` the places in the batch at `from`, and returns how many there are.
    fn mark(&self, text: &[u8], from: usize, batch: &mut Batch) -> usize {
        let Batch { masks, listed, offsets, padded } = batch;
        let rest = &text[from..];
        let blocks = rest.len().div_ceil(BLOCK).min(BATCH);
        let window: &Window = rest.first_chunk().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            padded[rest.len()..WINDOW.min(rest.len() + 2 * BLOCK + LANE)].fill(0);
            padded
        });
        let is_ascii = self.mark_lanes(window, blocks, masks);
        masks.combine(blocks, TOKEN.has(text.before(from)));
        if !is_ascii {
            self.mark_foreign(window, blocks, masks);
        }
        let count = masks.list(blocks, listed);
        self.keep_exact(window, masks, &listed[..count], offsets)
    }

    /// Returns whether all is ASCII.
    #[inline(never)]
    fn mark_lanes(&self, window: &Window, blocks: usize, masks: &mut Masks) -> bool {
        let mut high_bits = u8x16::splat(0);
        let count = LANES.min(blocks * BLOCK / LANE + LONG_RUN.div_ceil(LANE));
        for lane in 0..count {
            let Some(window) = window[lane * LANE..].first_chunk::<{ needles::LANE_WINDOW }>() else { break };
            let bytes = load(window);
            high_bits |= bytes;
            masks.tokens.set(lane, vector::token(bytes).to_bitmask());
            masks.signs.set(lane, look_up(self.signs, bytes).simd_eq(bytes).to_bitmask());
            masks.words.set(lane, self.ascii.lane(window));
        }
        high_bits.to_bitmask() == 0
    }

    #[inline(never)]
    fn mark_foreign(&self, window: &Window, blocks: usize, masks: &mut Masks) {
        for block in (0..blocks.min(BATCH)).filter(|block| !window[block * BLOCK..][..BLOCK + LANE].is_ascii()) {
            for lane in (0..BLOCK).step_by(LANE) {
                let mut places = window[block * BLOCK + lane..].first_chunk().map_or(0, |lane| self.foreign.lane(lane));
                while places != 0 {
                    let place = lane + places.trailing_zeros() as usize;
                    let is_there = self.foreign.with_fragment(fragment(window, block * BLOCK + place)) != 0;
                    masks.certain[block] |= u64::from(is_there) << place;
                    places &= places - 1;
                }
            }
        }
    }

    /// Copies the places that are certain or at which a fragment does start, and counts them.
    #[inline(never)]
    fn keep_exact(&self, window: &Window, masks: &Masks, listed: &[u16], offsets: &mut Offsets) -> usize {
        let mut kept = 0;
        for &offset in listed {
            offsets[kept % (BATCH * BLOCK)] = offset;
            let offset = usize::from(offset);
            let is_cue = self.ascii.with_fragment(fragment(window, offset)) != 0;
            kept += usize::from(is_cue | is_set(&masks.certain, offset));
        }
        kept
    }
}

#[inline(always)]
fn fragment(window: &Window, offset: usize) -> [u8; needles::FRAGMENT] {
    std::array::from_fn(|place| window[offset % (BATCH * BLOCK) + place])
}

impl Masks {
    #[inline(never)]
    fn combine(&mut self, blocks: usize, follows_token: bool) {
        let mut carry = u64::from(follows_token);
        for block in 0..blocks.min(BATCH) {
            let (own, next) = (self.tokens.block(block), self.tokens.block(block + 1));
            let after_token = own << 1 | std::mem::replace(&mut carry, own >> 63);
            self.runs[block] = long_runs(own, next) & !after_token;
            self.certain[block] = self.runs[block];
            // A word starts with two token characters, and a sign within a token is only a separator.
            self.possible[block] =
                self.words.block(block) & own & (own >> 1 | 1 << 63) | self.signs.block(block) & !(own & after_token);
        }
    }

    /// Writes the offset of each certain or possible place, and counts them.
    #[inline(never)]
    fn list(&self, blocks: usize, offsets: &mut Offsets) -> usize {
        let mut count = 0;
        for block in 0..blocks.min(BATCH) {
            let mut places = self.certain[block] | self.possible[block];
            let end = count + places.count_ones() as usize;
            while let Some(next) = offsets[count..].first_chunk_mut::<UNROLLED_PLACES>() {
                for offset in next {
                    *offset = (block * BLOCK) as u16 + places.trailing_zeros() as u16;
                    places &= places.wrapping_sub(1);
                }
                if places == 0 {
                    break;
                }
                count += UNROLLED_PLACES;
            }
            count = end;
        }
        count
    }
}

/// The bits of `current` that start [`LONG_RUN`] set bits in a row, which may continue in `next`.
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
