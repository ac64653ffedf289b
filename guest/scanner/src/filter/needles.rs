//! Finds many short texts at once, whatever their case.
//!
//! Each needle is sought by its four rarest bytes. Vector code judges sixteen places at a time by the low four bits of
//! those bytes, with the needles shared out among eight bits. Four table look-ups then say exactly which fragments are
//! there. `aho-corasick` works the same way, but has no vector code for WebAssembly.

use wide::u8x16;

use crate::text::Text;
use crate::text::vector::{equal, load, look_up};

pub(super) const FRAGMENT: usize = 4;
/// Sixteen places, and the bytes after the last that belong to its fragment.
pub(crate) const LANE_WINDOW: usize = 16 + FRAGMENT - 1;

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
    /// For each place in a fragment and each value of a byte's low four bits, the shares that allow it there.
    shares: [u8x16; FRAGMENT],
    /// For each place in a fragment and each byte, the needles that allow it there, by their index modulo 64.
    allowed: Box<[[u64; 256]; FRAGMENT]>,
}

fn frequency(byte: u8) -> u32 {
    match byte.to_ascii_lowercase() {
        letter @ b'a'..=b'z' => LETTER_FREQUENCIES[usize::from(letter - b'a')].into(),
        _ => 10,
    }
}

/// How often text passes a share that allows these sets of low bits, in arbitrary units.
fn passes(sets: [u16; FRAGMENT], nibble_frequencies: &[u64; 16]) -> u64 {
    let of_set = |set: u16| {
        (set.trailing_zeros() as usize..16 - set.leading_zeros() as usize)
            .filter(|nibble| set >> nibble & 1 == 1)
            .map(|nibble| nibble_frequencies[nibble])
            .sum::<u64>()
    };
    sets.into_iter().map(of_set).product()
}

impl<T> Needles<T> {
    /// Vector code passes only the needles that `is_sought` accepts. The caller has to point [`Self::at`] to the others.
    pub fn new(list: impl IntoIterator<Item = (Box<[u8]>, T)>, is_sought: impl Fn(&[u8]) -> bool) -> Self {
        let mut nibble_frequencies = [0; 16];
        (b'a'..=b'z')
            .chain(b'0'..=b'9')
            .chain(*b":;,=.")
            .for_each(|byte| nibble_frequencies[usize::from(byte & 15)] += u64::from(frequency(byte)));
        let (mut needles, mut allowed, mut shares) =
            (Vec::new(), Box::new([[0; 256]; FRAGMENT]), [[0_u16; FRAGMENT]; 8]);
        for (index, (text, meaning)) in list.into_iter().enumerate() {
            let commonness =
                |offset: &usize| text[*offset..].iter().take(FRAGMENT).map(|&byte| frequency(byte)).product::<u32>();
            let offset = (0..=text.len().saturating_sub(FRAGMENT)).rev().min_by_key(commonness).unwrap_or(0);
            let mut sets = [u16::MAX; FRAGMENT];
            for (place, allowed) in allowed.iter_mut().enumerate() {
                let Some(&byte) = text.get(offset + place) else {
                    allowed.iter_mut().for_each(|needles| *needles |= 1 << (index % 64));
                    continue;
                };
                allowed[usize::from(byte.to_ascii_lowercase())] |= 1 << (index % 64);
                allowed[usize::from(byte.to_ascii_uppercase())] |= 1 << (index % 64);
                sets[place] = 1 << (byte & 15);
            }
            let joined = |share: [u16; FRAGMENT]| std::array::from_fn(|place| share[place] | sets[place]);
            let cost = |share: &&mut [u16; FRAGMENT]| {
                passes(joined(**share), &nibble_frequencies) - passes(**share, &nibble_frequencies)
            };
            if let Some(share) = shares.iter_mut().min_by_key(cost).filter(|_| is_sought(&text)) {
                *share = joined(*share);
            }
            needles.push(Needle { text, offset, meaning });
        }
        let row = |place: usize, nibble: usize| {
            (0..8).fold(0, |bits, share| bits | ((shares[share][place] >> nibble & 1) as u8) << share)
        };
        let shares = std::array::from_fn(|place| u8x16::from_array(std::array::from_fn(|nibble| row(place, nibble))));
        Self { needles, shares, allowed }
    }

    /// A bit for each of the first sixteen places at which a fragment may start.
    #[inline(always)]
    pub fn lane(&self, window: &[u8; LANE_WINDOW]) -> u32 {
        let at = |place: usize| look_up(self.shares[place], load(&window[place..]));
        equal(at(0) & at(1) & at(2) & at(3), 0).to_bitmask() ^ 0xffff
    }

    /// A bit for each needle whose fragment this may be.
    #[inline(always)]
    pub fn with_fragment(&self, fragment: [u8; FRAGMENT]) -> u64 {
        (0..FRAGMENT).fold(u64::MAX, |needles, place| needles & self.allowed[place][usize::from(fragment[place])])
    }

    /// Calls `visit` with the span and meaning of each needle whose fragment starts at `position`.
    #[inline]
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
                if text.get(span.clone()).is_some_and(|found| found.iter().zip(&needle.text).all(is_alike)) {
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
            let mut padded = [0; LANE_WINDOW];
            let window = text[lane..].first_chunk().unwrap_or_else(|| {
                padded[..text.len() - lane].copy_from_slice(&text[lane..]);
                &padded
            });
            let mut places = self.lane(window);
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
