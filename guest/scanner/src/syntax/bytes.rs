//! A key that is written as a list of numbers: `[204, 19, …]` or `{0xcc, 0x13, …}`.

use super::mark::{Secret, Source};
use super::reader::Reader;
use super::site::Site;
use crate::knowledge::lexicon::Sense;
use crate::text::{ALPHANUMERIC, Text};

/// The sizes that keys have, in bytes.
const SIZES: [usize; 5] = [16, 24, 32, 48, 64];
/// What languages put in front of such a list.
const OPENINGS: [&str; 4] = ["[]byte", "new byte[]", "vec!", "&"];

/// Whether `rest`, the start of what follows a name, could lead to such a list.
#[inline]
pub(super) fn may_follow(rest: &[u8]) -> bool {
    rest.len() > 3 * SIZES[0] && rest.up_to(16).array_windows().any(|pair| matches!(pair, [b'[' | b'{', b'0'..=b'9']))
}

/// Hides the list at `at`, if it is one of random bytes under a key's name.
pub(super) fn read(reader: &mut Reader, site: &Site, at: usize) -> bool {
    let text = site.line.text;
    if site.label.name.sense > Sense::Token || site.label.name.kind == "token" || !may_follow(text.rest(at)) {
        return false;
    }
    let opening = OPENINGS.iter().find(|opening| text[at..].starts_with(opening.as_bytes()));
    let open = at + opening.map_or(0, |opening| opening.len());
    let Some(end) = list_end(text, open) else { return false };
    let name = site.label.name;
    reader.hide(open..end, Secret::new(name.kind, name.rule, Source::Guess).named(site.label.text));
    true
}

/// The end of the list of random bytes whose bracket is at `open`.
fn list_end(text: &[u8], open: usize) -> Option<usize> {
    let (mut bytes, mut at) = (Vec::new(), open + 1);
    b"[{".has(text.at(open)).then_some(())?;
    while !b"]}".has(text.at(at)) && bytes.len() <= SIZES[SIZES.len() - 1] {
        let end = ALPHANUMERIC.end(text, at);
        let number = str::from_utf8(&text[at..end]).ok()?;
        bytes.push(number.strip_prefix("0x").map_or_else(|| number.parse(), |hex| u8::from_str_radix(hex, 16)).ok()?);
        at = text.forward(end, |byte| b", ".has(byte));
    }
    // Test vectors count up, or repeat one byte.
    let steps = bytes.array_windows().filter(|[one, next]| next.abs_diff(*one) <= 1).count();
    (SIZES.contains(&bytes.len()) && 4 * steps < bytes.len()).then_some(at + 1)
}
