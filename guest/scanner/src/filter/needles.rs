//! Finds many short strings at once, ignoring ASCII case. This is the Teddy algorithm of `aho-corasick`, which has no
//! SIMD code for WebAssembly.
//!
//! Each needle is represented by a fragment of four bytes, and the fragments are spread over eight buckets. SIMD
//! shuffles test sixteen positions at once against the buckets, by the low nibble of each byte. Four table look-ups
//! then say which needles have that fragment, and only those are compared in full.

use wide::u8x16;

use crate::text::Text;
use crate::text::vector::{equal, load, look_up, zero_padded};

pub(super) const FRAGMENT: usize = 4;
/// Sixteen places, and the bytes after the last that belong to its fragment.
pub(crate) const LANE_WINDOW: usize = 16 + FRAGMENT - 1;

/// No fragment starts further into a needle, so that a long one is quick to set up.
const MAX_OFFSET: usize = 12;

/// In how many of 1,000 bytes of source code each letter stands.
const LETTER_FREQUENCIES: [u8; 26] =
    [45, 10, 25, 24, 85, 15, 11, 14, 43, 2, 5, 28, 17, 45, 45, 22, 2, 47, 47, 62, 20, 8, 7, 6, 10, 2];

struct Needle<T> {
    text: Box<[u8]>,
    /// Where its fragment starts.
    offset: usize,
    meaning: T,
}

pub(crate) struct Needles<T> {
    needles: Vec<Needle<T>>,
    /// For each byte of a fragment, a shuffle table from a low nibble to the buckets that allow it.
    buckets: [u8x16; FRAGMENT],
    /// For each place in a fragment and each byte, the needles that allow it there, by their index modulo 64.
    allowed: Box<[[u64; 256]; FRAGMENT]>,
}

fn frequency(byte: u8) -> u32 {
    match byte.to_ascii_lowercase() {
        letter @ b'a'..=b'z' => LETTER_FREQUENCIES[usize::from(letter - b'a')].into(),
        _ => 10,
    }
}

/// The fragments in one bucket, as the set of low nibbles that they allow at each of their four bytes.
#[derive(Clone, Copy, Default)]
struct Bucket {
    allowed: [u16; FRAGMENT],
    /// How often ordinary text has one of those nibbles, for each of the four bytes.
    frequencies: [u64; FRAGMENT],
}

impl Bucket {
    /// A fragment that ends early allows anything after it.
    fn with(mut self, fragment: &[u8], nibble_frequencies: &[u64; 16]) -> Self {
        for (place, (allowed, frequency)) in self.allowed.iter_mut().zip(&mut self.frequencies).enumerate() {
            match fragment.get(place).map(|byte| usize::from(byte & 15)) {
                Some(nibble) if *allowed >> nibble & 1 == 1 => {}
                Some(nibble) => {
                    (*allowed, *frequency) = (*allowed | 1 << nibble, *frequency + nibble_frequencies[nibble])
                }
                None => (*allowed, *frequency) = (u16::MAX, nibble_frequencies.iter().sum()),
            }
        }
        self
    }

    /// How often ordinary text matches this bucket, in arbitrary units.
    fn hit_rate(self) -> u64 {
        self.frequencies.iter().product()
    }
}

impl<T> Needles<T> {
    /// Only the needles that `is_sought` accepts go into the SIMD tables. The caller finds the starts of the others
    /// itself, and passes them to [`Self::at`].
    pub fn new(list: impl IntoIterator<Item = (Box<[u8]>, T)>, is_sought: impl Fn(&[u8]) -> bool) -> Self {
        let mut nibble_frequencies = [0; 16];
        (b'a'..=b'z')
            .chain(b'0'..=b'9')
            .chain(*b":;,=.")
            .for_each(|byte| nibble_frequencies[usize::from(byte & 15)] += u64::from(frequency(byte)));
        let mut needles: Vec<_> = list.into_iter().map(|(text, meaning)| Needle { text, offset: 0, meaning }).collect();
        let mut sought: Vec<_> = needles.iter_mut().filter(|needle| is_sought(&needle.text)).collect();
        // Greedy: each needle takes the fragment and bucket that add the fewest false hits. Short ones have the fewest
        // fragments to choose from, so they go first.
        sought.sort_by_cached_key(|needle| needle.text.len());
        let mut buckets = [Bucket::default(); 8];
        for needle in sought {
            let offsets = 0..=needle.text.len().saturating_sub(FRAGMENT).min(MAX_OFFSET);
            let choices = offsets.flat_map(|offset| (0..buckets.len()).map(move |bucket| (offset, bucket)));
            let joined =
                |(offset, bucket): (usize, usize)| buckets[bucket].with(&needle.text[offset..], &nibble_frequencies);
            let cost = |choice: &(usize, usize)| joined(*choice).hit_rate() - buckets[choice.1].hit_rate();
            let best = choices.min_by_key(cost).unwrap_or_default();
            (needle.offset, buckets[best.1]) = (best.0, joined(best));
        }

        let mut allowed = Box::new([[0; 256]; FRAGMENT]);
        for (index, needle) in needles.iter().enumerate() {
            for (place, allowed) in allowed.iter_mut().enumerate() {
                let Some(&byte) = needle.text.get(needle.offset + place) else {
                    allowed.iter_mut().for_each(|needles| *needles |= 1 << (index % 64));
                    continue;
                };
                allowed[usize::from(byte.to_ascii_lowercase())] |= 1 << (index % 64);
                allowed[usize::from(byte.to_ascii_uppercase())] |= 1 << (index % 64);
            }
        }
        let row = |place: usize, nibble: usize| {
            (0..8).fold(0, |bits, bucket| bits | ((buckets[bucket].allowed[place] >> nibble & 1) as u8) << bucket)
        };
        let buckets = std::array::from_fn(|place| u8x16::from_array(std::array::from_fn(|nibble| row(place, nibble))));
        Self { needles, buckets, allowed }
    }

    /// A bit for each of the first sixteen places at which a fragment may start.
    #[inline(always)]
    pub fn lane(&self, window: &[u8; LANE_WINDOW]) -> u32 {
        let at = |place: usize| look_up(self.buckets[place], load(&window[place..]));
        equal(at(0) & at(1) & at(2) & at(3), 0).to_bitmask() ^ 0xffff
    }

    /// A bit for each needle whose fragment this may be.
    #[inline(always)]
    pub fn with_fragment(&self, fragment: [u8; FRAGMENT]) -> u64 {
        (0..FRAGMENT).fold(u64::MAX, |needles, place| needles & self.allowed[place][usize::from(fragment[place])])
    }

    /// Calls `visit` with the span and meaning of each needle whose fragment starts at `position`.
    #[inline(always)]
    pub fn at<'a>(&'a self, text: &[u8], position: usize, mut visit: impl FnMut(std::ops::Range<usize>, &'a T)) {
        let fragment = text[position..]
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|place| text.at(position + place)));
        let mut candidates = self.with_fragment(fragment);
        while candidates != 0 {
            let mut index = candidates.trailing_zeros() as usize;
            while let Some(needle) = self.needles.get(index) {
                let span = position.wrapping_sub(needle.offset)..position + needle.text.len() - needle.offset;
                let is_alike = |(byte, sought): (&u8, &u8)| byte.eq_ignore_ascii_case(sought);
                // The last byte rejects a false hit soonest.
                let is_there = |found: &[u8]| {
                    found.last().zip(needle.text.last()).is_some_and(is_alike)
                        && found.iter().zip(&needle.text).all(is_alike)
                };
                if text.get(span.clone()).is_some_and(is_there) {
                    visit(span, &needle.meaning);
                }
                index += 64;
            }
            candidates &= candidates - 1;
        }
    }

    /// Calls `visit` with the start and meaning of each needle in `text`.
    pub fn find<'a>(&'a self, text: &[u8], mut visit: impl FnMut(usize, &'a T)) {
        for lane in (0..text.len()).step_by(16) {
            let window = text[lane..].first_chunk();
            let mut places = window.map_or_else(|| self.lane(&zero_padded(&text[lane..])), |window| self.lane(window));
            while places != 0 {
                let position = lane + places.trailing_zeros() as usize;
                if position < text.len() {
                    self.at(text, position, |span, meaning| visit(span.start, meaning));
                }
                places &= places - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_many_needles_is_found_wherever_it_lies_and_in_either_case() {
        let words: Vec<String> =
            (0..200).map(|number| format!("{}-{number}.", ["ab", "corp", "x"][number % 3])).collect();
        let needles = Needles::new(words.iter().map(|word| (word.as_bytes().into(), word)), |_| true);
        for (offset, word) in words.iter().enumerate() {
            let mut found = Vec::new();
            needles
                .find((" ".repeat(offset) + &word.to_uppercase()).as_bytes(), |start, word| found.push((start, *word)));
            assert_eq!(found, [(offset, word)]);
        }
    }
}
