//! The one grammar of `<SECRET:kind:id>`. Session logs hold these for good, so it never changes.

use std::ops::Range;

/// How every placeholder starts.
pub const OPENING: &str = "<SECRET:";
const ID_DIGITS: usize = 12;
const MAX_KIND_BYTES: usize = 40;
const LONGEST: usize = OPENING.len() + MAX_KIND_BYTES + ID_DIGITS + 2;

/// A placeholder found in text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placeholder<'a> {
    /// Where it stands, brackets included.
    pub span: Range<usize>,
    /// What sort of secret it stands for.
    pub kind: &'a str,
    /// Its 12 hex digits.
    pub id: u64,
}

/// Whether `name` can stand in a placeholder as its kind.
pub fn is_kind(name: &[u8]) -> bool {
    (1..=MAX_KIND_BYTES).contains(&name.len())
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
}

/// Every well-formed placeholder in `text`, in order.
pub fn find(text: &[u8]) -> impl Iterator<Item = Placeholder<'_>> {
    memchr::memmem::find_iter(text, OPENING).filter_map(|start| at(text, start))
}

fn at(text: &[u8], start: usize) -> Option<Placeholder<'_>> {
    let rest = text.get(start..)?.strip_prefix(OPENING.as_bytes())?;
    let colon = rest.iter().take(MAX_KIND_BYTES + 1).position(|&byte| byte == b':')?;
    let close = colon + 1 + ID_DIGITS;
    let kind = str::from_utf8(&rest[..colon]).ok().filter(|kind| is_kind(kind.as_bytes()))?;
    let value = |digit: &u8| char::from(*digit).to_digit(16).filter(|_| !digit.is_ascii_uppercase());
    let id = rest.get(colon + 1..close)?.iter().try_fold(0, |id, digit| Some(id << 4 | u64::from(value(digit)?)))?;
    (rest.get(close) == Some(&b'>')).then_some(Placeholder { span: start..start + OPENING.len() + close + 1, kind, id })
}

/// The end of the placeholder that starts at `start`, if one does.
pub(crate) fn end(text: &[u8], start: usize) -> Option<usize> {
    at(text, start).map(|found| found.span.end)
}

/// Whether `span` shares a byte with a placeholder.
pub(crate) fn touches(text: &[u8], span: &Range<usize>) -> bool {
    let from = span.start.saturating_sub(LONGEST);
    memchr::memchr_iter(b'<', &text[from..span.end])
        .any(|offset| end(text, from + offset).is_some_and(|end| end > span.start))
}
