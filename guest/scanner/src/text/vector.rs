//! SIMD tests of sixteen bytes at a time. In a result, each byte is all ones or all zeros.

use wide::{i8x16, u8x16};

/// The first sixteen bytes of `bytes`, padded with NUL.
#[inline(always)]
pub(crate) fn load(bytes: &[u8]) -> u8x16 {
    bytes.first_chunk().map_or_else(|| load_padded(bytes), |bytes| u8x16::from_array(*bytes))
}

#[cold]
fn load_padded(bytes: &[u8]) -> u8x16 {
    u8x16::from_array(zero_padded(bytes))
}

/// `bytes`, which are no more than `N`, with NUL after them.
#[inline]
pub(crate) fn zero_padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut padded = [0; N];
    padded[..bytes.len()].copy_from_slice(bytes);
    padded
}

#[inline(always)]
pub(crate) fn equal(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

/// Shifts the range to the bottom of the signed bytes, where one comparison finds it.
#[inline(always)]
pub(crate) fn within(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    let limit = i8x16::splat((0x81 + (high - low)).cast_signed());
    (bytes + u8x16::splat(0x80 - low)).cast_signed().simd_lt(limit).cast_unsigned()
}

/// The entries of `table` for the low four bits of each byte.
#[inline(always)]
pub(crate) fn look_up(table: u8x16, bytes: u8x16) -> u8x16 {
    table.shuffle(bytes & u8x16::splat(15))
}

/// The members of [`super::TOKEN`].
#[inline(always)]
pub(crate) fn token(bytes: u8x16) -> u8x16 {
    let letters = within(bytes | u8x16::splat(0x20), b'a', b'z');
    // Each stands at the index of its low four bits.
    let signs = u8x16::from_array(*b"\x01\0\0\0\0\0\0\0\0\0\0+\0\0~_");
    letters | within(bytes, b'-', b'9') | look_up(signs, bytes).simd_eq(bytes)
}

/// One bit for each of sixteen bytes.
#[derive(Clone, Copy)]
pub(crate) struct Classes {
    pub digits: u32,
    pub upper: u32,
    pub lower: u32,
}

impl Classes {
    #[inline(always)]
    pub fn of(bytes: u8x16) -> Self {
        let bits = |low, high| within(bytes, low, high).to_bitmask();
        Self { digits: bits(b'0', b'9'), upper: bits(b'A', b'Z'), lower: bits(b'a', b'z') }
    }

    /// Capitals where no identifier has them.
    pub fn odd_capitals(self) -> u32 {
        self.upper & self.lower << 1 & (self.upper << 2 | self.upper >> 1)
    }

    /// The places that are common in random text and rare in names and paths: odd capitals, and letters next to digits.
    pub fn oddities(self) -> u32 {
        let letters = self.upper | self.lower;
        self.digits & letters << 1 | letters & self.digits << 1 | self.odd_capitals()
    }
}

/// A run of token characters.
pub(crate) struct Run {
    pub end: usize,
    /// How many [`Classes::oddities`] it has.
    pub oddities: u32,
    /// It has none of `-`, `_`, `.` and `~`.
    pub is_base64: bool,
    /// It has only hex digits and dashes, as digests and ids do.
    pub is_hex: bool,
}

/// Measures the run of token characters at `start`.
#[inline]
pub(crate) fn run(text: &[u8], start: usize) -> Run {
    let mut run = Run { end: start, oddities: 0, is_base64: true, is_hex: true };
    loop {
        let bytes = load(&text[run.end..]);
        let classes = Classes::of(bytes);
        let base64 =
            classes.digits | classes.upper | classes.lower | (equal(bytes, b'+') | equal(bytes, b'/')).to_bitmask();
        let others = (within(bytes, b'-', b'.') | equal(bytes, b'_') | equal(bytes, b'~')).to_bitmask();
        let length = (base64 | others).trailing_ones();
        let inside = (1 << length) - 1;
        run.oddities += (classes.oddities() & inside).count_ones();
        run.is_base64 &= others & inside == 0;
        let hex = classes.digits | (within(bytes | u8x16::splat(0x20), b'a', b'f') | equal(bytes, b'-')).to_bitmask();
        run.is_hex &= inside & !hex == 0;
        run.end += length as usize;
        if length < 16 {
            return run;
        }
    }
}

/// Whether all of `text`, which has sixteen bytes or more, is base64.
#[inline]
pub(crate) fn is_base64(text: &[u8]) -> bool {
    let members =
        |bytes: u8x16| within(bytes | u8x16::splat(0x20), b'a', b'z') | within(bytes, b'/', b'9') | equal(bytes, b'+');
    let last = members(load(&text[text.len() - 16..]));
    text.as_chunks().0.iter().fold(last, |all, bytes| all & members(u8x16::from_array(*bytes))).to_bitmask() == 0xffff
}

/// The end of the letters and digits at `from`.
#[inline]
pub(crate) fn word_end(text: &[u8], mut from: usize) -> usize {
    loop {
        let bytes = load(&text[from..]);
        let length =
            (within(bytes | u8x16::splat(0x20), b'a', b'z') | within(bytes, b'0', b'9')).to_bitmask().trailing_ones();
        from += length as usize;
        if length < 16 {
            return from;
        }
    }
}

/// The next `...` or `…`, which both have three bytes.
#[inline(never)]
pub(crate) fn next_ellipsis(text: &[u8], mut from: usize) -> Option<usize> {
    const STEP: usize = 32;
    // The last byte of each stands two after the first.
    let may_start = |window: &[u8; STEP + 2], lane: usize| {
        let (first, last) = (load(&window[lane..]), load(&window[lane + 2..]));
        equal(first, b'.') & equal(last, b'.') | equal(first, 0xe2) & equal(last, 0xa6)
    };
    loop {
        while let Some(window) = text.get(from..)?.first_chunk()
            && (may_start(window, 0) | may_start(window, 16)).to_bitmask() == 0
        {
            from += STEP;
        }
        let window = text[from..].first_chunk().copied().unwrap_or_else(|| zero_padded(&text[from..]));
        let mut places = may_start(&window, 0).to_bitmask() | may_start(&window, 16).to_bitmask() << 16;
        while places != 0 {
            let place = places.trailing_zeros() as usize;
            if matches!(window[place..], [b'.', b'.', ..] | [0xe2, 0x80, ..]) {
                return Some(from + place);
            }
            places &= places - 1;
        }
        from += STEP;
    }
}

/// The next place that a word of plain prose or code would not have: a digit next to a letter or a symbol, an odd
/// capital, a dash between capitals, or sixteen characters of one sort in a row.
#[inline]
pub(crate) fn next_secret_hint(text: &[u8], mut from: usize) -> Option<usize> {
    // Each step looks at two bytes that the last one has seen.
    const STEP: u32 = 14;
    const LONG: u32 = 16;
    let mut in_a_row = [0; 3];
    while from < text.len() {
        let bytes = load(&text[from..]);
        let classes = Classes::of(bytes);
        let symbols =
            (within(bytes, b'#', b'&') | equal(bytes, b'!') | equal(bytes, b'@') | equal(bytes, b'-') | bytes)
                .to_bitmask();
        let joints = equal(bytes, b'-').to_bitmask() & classes.upper << 1 & classes.upper >> 1;
        let hints = classes.oddities() | classes.digits & (symbols << 1 | symbols >> 1) | joints;
        if hints != 0 {
            return Some(from + hints.trailing_zeros() as usize);
        }
        for (count, bits) in in_a_row.iter_mut().zip([classes.lower, classes.upper, classes.digits]) {
            if *count + bits.trailing_ones() >= LONG {
                return Some(from);
            }
            let ending = (bits << (32 - STEP)).leading_ones();
            *count = if ending == STEP { *count + ending } else { ending };
        }
        from += STEP as usize;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{BASE64, TOKEN};

    #[test]
    fn an_ellipsis_is_found_wherever_it_lies() {
        for (offset, dots) in (0..100).flat_map(|offset| [(offset, "..."), (offset, "…")]) {
            let text = format!("a.b. ▦{}{dots}", " ".repeat(offset));
            assert_eq!(next_ellipsis(text.as_bytes(), 0), Some(text.len() - 3));
            assert_eq!(next_ellipsis(&text.as_bytes()[..text.len() - 1], 0), None);
        }
    }

    #[test]
    fn vector_and_scalar_code_agree_on_every_byte() {
        for byte in 0..=u8::MAX {
            let run = run(&[byte; 16], 0);
            assert_eq!(token(load(&[byte; 16])).to_bitmask() != 0, TOKEN.has(byte), "{byte}");
            assert_eq!((run.end == 16, run.end == 16 && run.is_base64), (TOKEN.has(byte), BASE64.has(byte)), "{byte}");
        }
    }
}
