//! The one grammar of `<SECRET:kind:id>`. Session logs hold these for good, so it never changes.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

/// How every placeholder starts.
pub const OPENING: &str = "<SECRET:";
const ID_DIGITS: usize = 12;
pub(crate) const MAX_KIND_BYTES: usize = 40;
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
    // Building a finder costs more than searching most texts.
    static SEARCH: LazyLock<Finder> = LazyLock::new(|| Finder::new(OPENING));
    SEARCH.find_iter(text).filter_map(|start| at(text, start))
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

/// Whether `span` shares a byte with a placeholder.
pub(crate) fn touches(text: &[u8], span: &Range<usize>) -> bool {
    let from = span.start.saturating_sub(LONGEST);
    memchr::memchr_iter(b'<', &text[from..span.end])
        .any(|offset| at(text, from + offset).is_some_and(|found| found.span.end > span.start))
}

/// The end of the placeholder whose word `SECRET` starts at `word`, even if it was escaped, encoded or cut.
pub(crate) fn mangled_end(text: &[u8], word: usize) -> Option<usize> {
    fn after_colon(text: &[u8]) -> Option<&[u8]> {
        let is_at_start =
            |colon: &&str| text.get(..colon.len()).is_some_and(|start| start.eq_ignore_ascii_case(colon.as_bytes()));
        [":", "%3a", "%253a", "\\u003a", "\\x3a", "&#58;", "&#x3a;", "\\:"]
            .into_iter()
            .find(is_at_start)
            .map(|colon| &text[colon.len()..])
    }
    let count = |text: &[u8], most: usize, is_counted: fn(&u8) -> bool| {
        text.iter().take(most + 1).take_while(|byte| is_counted(byte)).count()
    };
    let rest = after_colon(text.get(word..)?.strip_prefix(b"SECRET")?)?;
    let kind = count(rest, MAX_KIND_BYTES, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || *byte == b'-');
    let id = after_colon(&rest[kind..]);
    let digits = id.map_or(0, |id| count(id, ID_DIGITS, u8::is_ascii_hexdigit));
    let after = id.map_or(&rest[kind..], |id| &id[digits..]);
    let is_opened = ["<", "`", "&lt;", "%3C", "%3c", "%253C", "u003c", "u003C", "x3c", "&#60;", "&#x3C;"]
        .iter()
        .any(|opening| text[..word].ends_with(opening.as_bytes()));
    let is_over = !after.first().is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    (is_over && kind <= MAX_KIND_BYTES && (digits == ID_DIGITS || is_opened && digits < ID_DIGITS))
        .then_some(text.len() - after.len())
}

/// Whether `value` holds a placeholder, or what is left of one.
pub(crate) fn is_left_in(value: &[u8]) -> bool {
    let is_tail = || {
        let id = value.rsplit(|&byte| byte == b':').next().and_then(|last| last.strip_suffix(b">"));
        id.is_some_and(|id| id.len() == ID_DIGITS && id.iter().all(u8::is_ascii_hexdigit))
    };
    memchr::memchr_iter(b'S', value).any(|word| mangled_end(value, word).is_some()) || is_tail()
}
