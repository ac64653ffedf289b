//! Tokens that their format alone gives away, and who issues them.

use std::ops::Range;
use std::sync::LazyLock;

use super::layout::Layout;
use super::lexicon::{self, Role};
use super::{Row, rows};
use crate::finding::Vendor;
use crate::text::base64::{self, Content};
use crate::text::looks::{Looks, is_ellipsis, is_masked};
use crate::text::{ALPHANUMERIC, BASE64_URL, Class, TOKEN, Text, vector};

const FORMATS: &str = include_str!("formats.txt");

/// A failed match that read this far is not tried again from inside what it read.
const FAR: usize = 256;
const LONGEST_HEAD: usize = 48;
/// This many random characters after a vendor's prefix are a token, though it was cut or its format has changed.
const SHORTEST_BODY: usize = 20;

pub(crate) struct Format {
    row: Row,
    pub layout: Layout,
    /// It looks like a token but is meant to be seen.
    is_public: bool,
    /// Harmless ids look the same, so one of these words has to stand shortly before it.
    nearby_words: Vec<&'static str>,
}

struct Index {
    formats: Vec<Format>,
    /// The first two bytes of each anchor with the index of its format, in order.
    by_start: Vec<([u8; 2], u16)>,
    /// A bit set over the first three bytes of the anchors, for a quick rejection. A two-byte anchor allows any third
    /// byte.
    starts: [u64; 1024],
    /// The formats whose anchor is at a fixed offset in the token: that offset, the anchor's first byte, and the
    /// format's index.
    inner: Vec<(usize, u8, u16)>,
    /// The formats that are nothing but random characters.
    unanchored: Vec<u16>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index {
        formats: Vec::new(),
        by_start: Vec::new(),
        starts: [0; 1024],
        inner: Vec::new(),
        unanchored: Vec::new(),
    };
    for row in rows(FORMATS) {
        for (field, nearby_words) in [("layouts", Vec::new()), ("doubtful", row.list("near").collect())] {
            for layout in row.field(field).split('|').map(str::trim_ascii).filter(|layout| !layout.is_empty()) {
                let (layout, number) = (Layout::parse(layout), index.formats.len() as u16);
                match (layout.inner_offset(), layout.anchor) {
                    (_, []) => index.unanchored.push(number),
                    (Some(offset), anchor) => index.inner.push((offset, anchor[0], number)),
                    (None, &[first, second, ..]) => {
                        index.starts[start_slot(first, second)] |=
                            layout.anchor.get(2).map_or(u64::MAX, |third| 1 << (third & 63));
                        index.by_start.push(([first, second], number));
                    }
                    _ => panic!("an anchor has two bytes or more"),
                }
                index.formats.push(Format {
                    row,
                    layout,
                    is_public: row.id == "public",
                    nearby_words: nearby_words.clone(),
                });
            }
        }
    }
    // Sorts by keys of one type share their code.
    index.by_start.sort_by_cached_key(|&(start, _)| usize::from(u16::from_be_bytes(start)));
    index.inner.sort_by_cached_key(|&(offset, first, _)| offset << 8 | usize::from(first));
    index
});

fn start_slot(first: u8, second: u8) -> usize {
    (usize::from(first) * 73 + usize::from(second)) % 1024
}

impl Index {
    #[inline(always)]
    fn may_start(&self, text: &[u8]) -> bool {
        text.first_chunk()
            .is_some_and(|&[first, second, third]| self.starts[start_slot(first, second)] >> (third & 63) & 1 == 1)
    }

    /// The formats whose anchor is at `position`.
    #[inline]
    fn anchored_at<'a>(&'a self, text: &'a [u8], position: usize) -> impl Iterator<Item = &'a Format> {
        let start = [text.at(position), text.at(position + 1)];
        let may_start = self.may_start(text.rest(position));
        let candidates =
            if may_start { &self.by_start[self.by_start.partition_point(|entry| entry.0 < start)..] } else { &[] };
        let formats = candidates
            .iter()
            .take_while(move |entry| entry.0 == start)
            .map(|entry| &self.formats[usize::from(entry.1)]);
        formats.filter(move |format| format.layout.has_anchor_at(text, position))
    }
}

#[cfg(test)]
pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static Layout, &'static [&'static str])> {
    INDEX
        .formats
        .iter()
        .filter(|format| !format.is_public)
        .map(|format| (format.row.id, &format.layout, &format.nearby_words[..]))
}

/// How many token formats the scanner knows.
pub fn vendor_format_count() -> usize {
    INDEX.formats.iter().filter(|format| !format.is_public).count()
}

/// Who issues secrets of this kind. `value` may be empty. If it is not, it can make the title more exact.
pub fn vendor(kind: &str, value: &[u8]) -> Option<Vendor> {
    static VENDORS: LazyLock<Vec<(Row, Vec<&'static str>)>> = LazyLock::new(|| {
        rows(FORMATS)
            .filter(|row| !row.field("title").is_empty())
            .map(|row| (row, row.list("hosts").collect()))
            .collect()
    });
    let (row, hosts) = VENDORS.iter().find(|(row, _)| row.id == kind)?;
    let variants = row.field("variants").split('|').filter_map(|variant| variant.trim_ascii().split_once(' '));
    let exact = variants.into_iter().find(|(prefix, _)| value.starts_with(prefix.as_bytes()));
    let revoke = Some(row.field("revoke")).filter(|address| !address.is_empty());
    Some(Vendor { title: exact.map_or(row.field("title"), |(_, title)| title), revoke, hosts })
}

/// Whether `run` starts as some token does.
#[inline]
pub(crate) fn has_prefix(run: &[u8]) -> bool {
    INDEX.may_start(run) && has_anchor(run)
}

#[inline(never)]
fn has_anchor(run: &[u8]) -> bool {
    INDEX.anchored_at(run, 0).next().is_some()
}

/// The length of the integrity hash (`sha512-…` in a lock file) that `text` starts with.
#[inline]
pub(crate) fn integrity(text: &[u8]) -> Option<usize> {
    const DIGESTS: [(&[u8; 7], usize); 3] = [(b"sha512-", 86), (b"sha384-", 64), (b"sha256-", 43)];
    let (start, rest) = text.split_first_chunk().filter(|(start, _)| start.starts_with(b"sh"))?;
    let &(_, length) = DIGESTS.iter().find(|(prefix, _)| *prefix == start)?;
    (vector::is_base64(rest.get(..length)?) && !TOKEN.has(rest.at(length))).then_some(start.len() + length)
}

/// The kind of `token`, if all of it has a format and it is not only the start of one.
pub(crate) fn kind_of(token: &[u8]) -> Option<&'static str> {
    let mut formats = INDEX.anchored_at(token, 0).filter(|format| !format.is_public);
    formats
        .find(|format| format.token_at(token, 0).is_ok_and(|span| span.end == token.len()))
        .map(|format| format.row.id)
}

/// Whether `value` starts as a public key, a publishable key or a digest does.
pub(crate) fn is_public(value: &[u8]) -> bool {
    INDEX.anchored_at(value, 0).any(|format| format.is_public && format.layout.match_at(value, 0).is_ok())
}

/// Tries the formats at each word and each separator of a run of token characters, and reports each token with its kind.
/// Returns whether the run is one token, with all that its format asks for.
pub(crate) fn find(
    text: &[u8],
    run: &Range<usize>,
    is_base64: bool,
    mut report: impl FnMut(Range<usize>, &'static str),
) -> bool {
    let index = &*INDEX;
    static HEAD: Class = Class::alphanumeric_and("_-/$:!");
    // Some tokens have a sign in them that ends a run.
    let floor = if b"$:!".has(text.before(run.start)) { run.start.saturating_sub(LONGEST_HEAD) } else { run.start };
    let (mut position, mut read) = (floor + HEAD.start(&text[floor..], run.start - floor), 0);
    let bytes = &text[run.clone()];
    for &(offset, _, number) in
        index.inner.iter().take_while(|inner| inner.0 < bytes.len()).filter(|inner| bytes[inner.0] == inner.1)
    {
        let format = &index.formats[usize::from(number)];
        if format.layout.has_anchor_at(text, run.start + offset)
            && let Ok(token) = format.token_at(text, run.start + offset)
        {
            position = token.end;
            report(token, format.row.id);
        }
    }
    for format in index.unanchored.iter().map(|&number| &index.formats[usize::from(number)]) {
        if run.len() == format.layout.shortest()
            && format.token_at(text, run.start).is_ok()
            && Looks::of(&text[run.clone()]).is_random_mixed_case()
        {
            report(run.clone(), format.row.id);
            return false;
        }
    }
    while position < run.end {
        if !has_prefix(&text[position..]) {
            // Inside a long stretch of base64, a prefix after `+` or `/` is chance.
            if is_base64 && run.len() > FAR && position >= run.start {
                return false;
            }
            position = vector::word_end(text, position).max(position + 1);
            continue;
        }
        let visible = if position < read { text.up_to(position + FAR) } else { text };
        let mut formats = index.anchored_at(text, position).filter(|format| !format.is_public).peekable();
        let first = formats.peek().copied();
        if first.is_some() && position >= run.start && is_public(&visible[position..]) {
            return false;
        }
        let whole = formats.find_map(|format| match format.token_at(visible, position) {
            Ok(token) => (token.end < visible.len() || visible.len() == text.len()).then_some((token, format)),
            Err(stopped) => {
                read = read.max(if stopped > position + FAR { stopped } else { 0 });
                None
            }
        });
        if let Some((token, format)) = whole.as_ref().filter(|(token, _)| token == run) {
            report(token.clone(), format.row.id);
            return true;
        }
        match whole.or_else(|| first.and_then(|format| Some((format.irregular_token_at(visible, position)?, format)))) {
            Some((token, format)) => {
                position = token.end;
                report(token, format.row.id);
            }
            None => position = ALPHANUMERIC.end(text, position).max(position + 1),
        }
    }
    false
}

impl Format {
    /// The token whose anchor is at `position`, or else how far the attempt read.
    fn token_at(&self, text: &[u8], position: usize) -> Result<Range<usize>, usize> {
        let mut token = self.layout.match_at(text, position)?;
        let body = &text[token.start.max(position + self.layout.anchor.len()).min(token.end)..token.end];
        let whole = &text[token.clone()];
        let before = &text[position.saturating_sub(FAR)..position];
        let has_nearby_word = self.nearby_words.is_empty()
            || self.nearby_words.iter().any(|word| before.holds(word) || before.to_ascii_lowercase().holds(word));
        if !(has_nearby_word && looks_real(if body.len() < 16 { whole } else { body }) && !is_sample(whole)
            || has_valid_checksum(self.row.id, whole))
        {
            return Err(token.end);
        }
        let extension = &text[token.end..ALPHANUMERIC.end(text, token.end + 1).min(text.len())];
        if extension.strip_prefix(b".").is_some_and(|extension| lexicon::is(extension, Role::Extension))
            && Looks::of(body).is_hex
        {
            return Err(token.end);
        }
        // What is glued on is a second token, or a part that the format has gained.
        let glued = &text[token.end..BASE64_URL.end(text.up_to(token.end + FAR), token.end)];
        if glued.len() >= SHORTEST_BODY && Looks::of(glued).is_random_mixed_case() {
            token.end = BASE64_URL.end(text, token.end);
        }
        Ok(token)
    }

    /// A token with this format's prefix and a random body that does not fit the layout: it was cut, or the format has
    /// changed.
    fn irregular_token_at(&self, text: &[u8], position: usize) -> Option<Range<usize>> {
        let anchor = self.layout.anchor;
        let is_distinctive_prefix =
            anchor.len() >= 3 && !ALPHANUMERIC.has(anchor[anchor.len() - 1]) && !anchor.contains(&b'/');
        if !is_distinctive_prefix
            || !self.layout.is_prefixed()
            || !self.nearby_words.is_empty()
            || BASE64_URL.has(text.before(position))
        {
            return None;
        }
        let start = position + anchor.len();
        let end = BASE64_URL.end(text, start);
        let (body, looks) = (&text[start..end], Looks::of(&text[start..end]));
        let is_cut = is_ellipsis(text.rest(end));
        let is_random = looks.is_very_random() && (looks.has_both_cases() && looks.digits > 0 || is_cut);
        (body.len() >= SHORTEST_BODY && is_random && !is_masked(body) && base64::content(body) != Content::Text)
            .then_some(position..end)
    }
}

/// Tells a token from an example in a manual, and from an identifier that starts like one.
fn looks_real(body: &[u8]) -> bool {
    !Looks::of(body).is_wordy() && !is_masked(body)
}

/// The JSON Web Tokens in manuals are for nobody in particular, and never expire.
pub(crate) fn is_sample(token: &[u8]) -> bool {
    let payload =
        token.up_to(FAR).position_of(".eyJ").map(|dot| &token[dot + 1..]).filter(|payload| payload.contains(&b'.'));
    payload.map(base64::decode).is_some_and(|claims| {
        ["John Doe\"", "Jane Doe\"", "\"someone\""].iter().any(|nobody| claims.holds(nobody))
            && !claims.holds("\"exp\"")
    })
}

/// A right checksum proves a token, whatever it looks like. A wrong one proves nothing: a token with one character
/// mistyped is still worth hiding.
fn has_valid_checksum(kind: &str, token: &[u8]) -> bool {
    const BASE62: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const BASE36: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyz";
    const HEX: &[u8] = b"0123456789abcdef";
    let written = |digits: usize, alphabet: &[u8]| {
        token[token.len() - digits..].iter().try_fold(0_u64, |sum, digit| {
            let fold = |other: &u8| if alphabet == BASE62 { other == digit } else { other.eq_ignore_ascii_case(digit) };
            Some(sum * alphabet.len() as u64 + alphabet.iter().position(fold)? as u64)
        })
    };
    let crc = |from: usize, without: usize| crc32fast::hash(&token[from..token.len() - without]);
    match kind {
        "github-token" | "npm-token" if token.len() == 40 => written(6, BASE62) == Some(crc(4, 6).into()),
        "gitlab-token" if token.len() > 40 => written(7, BASE36) == Some(crc(0, 7).into()),
        "atlassian-token" => written(8, HEX) == Some(crc(0, 8).into()),
        "grafana-token" => written(8, HEX) == Some(crc(0, 9).swap_bytes().into()),
        _ => false,
    }
}
