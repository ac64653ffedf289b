//! What stands around a value.
//!
//! Only its nearest neighbours count. Text further off may be hidden meanwhile, and redacting twice has to equal
//! redacting once.

use super::shape::CharKind;
use crate::knowledge::lexicon::{self, Role};
use crate::syntax::Candidate;
use crate::text::looks::is_all_caps;
use crate::text::{BLANK, HEX, IDENTIFIER, QUOTE, Text, fields, line_start, words};

/// A name, a heading or a line of labels is sought this far back.
const NEAR: usize = 256;
const LABEL_LINES: usize = 6;
/// What a feature is when the name is not in the value's line.
const ELSEWHERE: usize = 255;

pub(super) struct Surroundings<'a> {
    /// The lines above, and the value's own line in front of it and after it, without its quotes.
    above: &'a [u8],
    before: &'a [u8],
    after: &'a [u8],
    pub is_quoted: bool,
}

impl<'a> Surroundings<'a> {
    pub fn of(candidate: &Candidate<'a>) -> Self {
        let (above, before) = candidate.before.split_at(line_start(candidate.before, candidate.before.len()));
        let is_quoted = QUOTE.has(before.before(before.len())) && before.last() == candidate.after.first();
        let quotes = usize::from(is_quoted);
        let before = &before[before.len().saturating_sub(NEAR)..before.len() - quotes];
        Self { above, before, after: &candidate.after[quotes..], is_quoted }
    }

    pub fn sign_before(&self) -> CharKind {
        last_kind(self.before)
    }

    pub fn sign_after(&self) -> CharKind {
        CharKind::of(self.after.at(0))
    }

    pub fn next_after_blank(&self) -> CharKind {
        let next = BLANK.end(self.after, 0);
        if next == 0 { CharKind::Nothing } else { CharKind::of(self.after.at(next)) }
    }

    fn place_of(&self, label: &[u8]) -> Option<usize> {
        let first = *label.first()?;
        memchr::memrchr_iter(first, self.before).find(|&at| self.before[at..].starts_with(label))
    }

    pub fn words_from(&self, label: &[u8]) -> usize {
        let is_word = |field: &std::ops::Range<usize>| IDENTIFIER.has_any(&self.before[field.clone()]);
        self.place_of(label).map_or(ELSEWHERE, |at| fields(self.before, at + label.len()).filter(is_word).count())
    }

    pub fn sign_before_name(&self, label: &[u8]) -> usize {
        self.place_of(label).map_or(ELSEWHERE, |at| last_kind(&self.before[..at]) as usize)
    }

    /// How many of the last few lines have a string that starts with a capital, as in a file of messages.
    pub fn labels_above(&self) -> usize {
        let starts_label = |&[lead, quote, first, second]: &[u8; 4]| {
            QUOTE.has(quote)
                && b"=:> ".has(lead)
                && (first.is_ascii_uppercase() && !second.is_ascii_uppercase() || !first.is_ascii())
        };
        if !self.is_quoted {
            return 0;
        }
        let lines = self.near_above().rsplit(|&byte| byte == b'\n').take(LABEL_LINES);
        lines.filter(|line| line.array_windows().any(starts_label)).count()
    }

    /// Whether `word` stands above as an identifier.
    pub fn has_identifier(&self, word: &[u8]) -> bool {
        let is_whole =
            |at: usize| !IDENTIFIER.has(self.above.before(at)) && !IDENTIFIER.has(self.above.at(at + word.len()));
        !self.is_quoted && IDENTIFIER.has_all(word) && memchr::memmem::find_iter(self.above, word).any(is_whole)
    }

    /// Whether it is one of a list of checksums, in which a library happens to be called `AppAuth`.
    pub fn follows_digest(&self, value: &[u8]) -> bool {
        let above = self.near_above().trim_ascii_end();
        let last = &above[above.backward(above.len(), |byte| byte > b' ')..];
        last.len() == value.len() && HEX.has_all(last)
            || words(last).any(|word| lexicon::is(word, Role::Public))
            || words(above).any(|word| is_all_caps(word) && lexicon::is(word, Role::Digest))
    }

    fn near_above(&self) -> &'a [u8] {
        self.above.rest(self.above.len().saturating_sub(NEAR))
    }
}

/// The kind of the last character that is not blank.
fn last_kind(text: &[u8]) -> CharKind {
    CharKind::of(text.trim_ascii_end().last().copied().unwrap_or_default())
}
