//! What a value is made of: its characters and its words.

use crate::knowledge::lexicon::{self, Role};
use crate::text::looks::{Looks, SYMBOL};
use crate::text::{ALPHANUMERIC, IDENTIFIER, Text, words};

/// Shorter words are in the vocabulary by chance.
const SHORTEST_WORD: usize = 3;

/// The kinds of character. A tree splits them by their order, so those that are alike stand together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CharKind {
    /// The edge of the value, or of its line.
    Nothing,
    Blank,
    Quote,
    Comma,
    Closing,
    Opening,
    Dot,
    Colon,
    Equals,
    Slash,
    Dash,
    Underscore,
    Symbol,
    Digit,
    Capital,
    Small,
    Foreign,
}

impl CharKind {
    pub fn of(byte: u8) -> Self {
        static KINDS: [CharKind; 256] = {
            let (mut kinds, mut byte) = ([CharKind::Foreign; 256], 0_u8);
            while byte.is_ascii() {
                kinds[byte as usize] = match byte {
                    0 | b'\n' | b'\r' => CharKind::Nothing,
                    1..=b' ' => CharKind::Blank,
                    b'"' | b'\'' | b'`' => CharKind::Quote,
                    b',' | b';' => CharKind::Comma,
                    b')' | b']' | b'}' | b'>' => CharKind::Closing,
                    b'(' | b'[' | b'{' | b'<' => CharKind::Opening,
                    b'.' => CharKind::Dot,
                    b':' => CharKind::Colon,
                    b'=' => CharKind::Equals,
                    b'/' | b'\\' => CharKind::Slash,
                    b'-' => CharKind::Dash,
                    b'_' => CharKind::Underscore,
                    b'0'..=b'9' => CharKind::Digit,
                    b'A'..=b'Z' => CharKind::Capital,
                    b'a'..=b'z' => CharKind::Small,
                    _ => CharKind::Symbol,
                };
                byte += 1;
            }
            kinds
        };
        KINDS[usize::from(byte)]
    }
}

#[derive(Default)]
pub(super) struct Shape {
    counts: [u8; CharKind::Foreign as usize + 1],
    length: usize,
    /// How often the kind of character changes.
    pub changes: usize,
    /// How many runs of digits there are.
    pub numbers: usize,
    /// The length of the number that ends the value, ignoring punctuation after it.
    pub last_number: usize,
    /// As in `h4ck`.
    pub digits_for_letters: usize,
    /// The longest run of letters and digits.
    pub longest_piece: usize,
    /// The length of the identifier that the value starts with.
    pub first_name: usize,
    /// The pairs of signs that programs write, such as `()` and `=>`.
    pub operators: usize,
}

impl Shape {
    /// `value` has fewer than 256 bytes.
    pub fn of(value: &[u8]) -> Self {
        let mut shape = Self { length: value.len(), first_name: IDENTIFIER.end(value, 0), ..Self::default() };
        let (mut recent, mut previous, mut piece) = ([CharKind::Nothing; 2], 0, 0);
        for &byte in value {
            let kind = CharKind::of(byte);
            shape.counts[kind as usize] += 1;
            shape.changes += usize::from(kind != recent[1]);
            shape.numbers += usize::from(kind == CharKind::Digit && recent[1] != CharKind::Digit);
            shape.digits_for_letters +=
                usize::from(kind == CharKind::Small && recent == [CharKind::Small, CharKind::Digit]);
            shape.operators += usize::from(matches!(
                &[previous, byte],
                b"()" | b"[]" | b"::" | b"->" | b"=>" | b"||" | b"&&" | b"?." | b"==" | b")." | b"(\"" | b"('" | b"['"
            ));
            piece = if ALPHANUMERIC.has(byte) { piece + 1 } else { 0 };
            shape.longest_piece = shape.longest_piece.max(piece);
            (recent, previous) = ([recent[1], kind], byte);
        }
        let end = value.backward(value.len(), |byte| byte.is_ascii_punctuation());
        Self { last_number: end - value.backward(end, |byte| byte.is_ascii_digit()), ..shape }
    }

    pub fn count(&self, kind: CharKind) -> usize {
        self.counts[kind as usize].into()
    }

    /// In percent.
    pub fn share(&self, kind: CharKind) -> usize {
        self.count(kind) * 100 / self.length
    }

    pub fn kinds(&self) -> usize {
        self.counts.iter().filter(|&&count| count > 0).count()
    }

    /// Whether it is more than a name, a word or a number.
    pub fn has_signs(&self) -> bool {
        [CharKind::Opening, CharKind::Symbol, CharKind::Quote, CharKind::Closing]
            .iter()
            .any(|&kind| self.count(kind) > 0)
    }
}

/// Counts of a value's words. A common word is one that many packages have in their identifiers.
#[derive(Default)]
pub(super) struct Wording {
    pub count: usize,
    pub letters: usize,
    pub longest: usize,
    pub common_words: usize,
    pub common_letters: usize,
    pub longest_common: usize,
    /// The common words in front of the first that is not, as in `build-linux-3fa9…`.
    pub leading: usize,
    /// This and the following count words by their role in the lexicon.
    pub credential: usize,
    pub setting: usize,
    pub function: usize,
    pub unknown: usize,
    pub has_stand_in: bool,
}

impl Wording {
    pub fn of(value: &[u8]) -> Self {
        let mut wording = Self::default();
        for word in words(value) {
            wording.count += 1;
            wording.letters += word.len();
            wording.longest = wording.longest.max(word.len());
            if word.len() > 1 {
                wording.add(word);
            }
        }
        wording
    }

    fn add(&mut self, word: &[u8]) {
        let entry = lexicon::entry(word);
        self.function += usize::from(entry.is(Role::FunctionWord));
        if word.len() < SHORTEST_WORD {
            return;
        }
        self.credential += usize::from(entry.is_credential());
        self.setting += usize::from(entry.is_any(&[Role::Setting, Role::About, Role::LabelPrefix]));
        self.has_stand_in |= entry.is(Role::StandIn);
        self.unknown += usize::from(entry.is_unknown());
        if lexicon::is_common(word) {
            self.common_words += 1;
            self.common_letters += word.len();
            self.longest_common = self.longest_common.max(word.len());
            self.leading += usize::from(self.common_words == self.count);
        }
    }
}

/// Whether the first number follows a word such as `sha` or `uint`, which makes it part of a term.
pub(in crate::judge) fn is_term(value: &[u8]) -> bool {
    let digit = value.forward(0, |byte| !byte.is_ascii_digit());
    let follows_word = digit < value.len() && value.before(digit).is_ascii_alphabetic();
    let Some(word) = follows_word.then(|| words(&value[..digit]).last()).flatten() else { return false };
    // A letter or two stand before a digit by chance too, so then the rest has to be words.
    let is_word = |other: &[u8]| other == word || other.len() >= SHORTEST_WORD && Looks::of(other).bits < 0;
    let is_no_accident =
        || word.len() >= SHORTEST_WORD || !value.at(digit + 1).is_ascii_lowercase() && words(value).all(is_word);
    lexicon::is(word, Role::Technical) && is_no_accident() && !SYMBOL.has_any(value)
}

/// The number of groups, if all have one length, which is how licences and app passwords are written.
pub(super) fn equal_groups(value: &[u8]) -> usize {
    let mut groups = value.split(|byte| b"- ".has(*byte));
    let length = groups.next().unwrap_or_default().len();
    if groups.all(|group| group.len() == length) { (value.len() + 1) / (length + 1) } else { 0 }
}

/// Whether the value starts with its own name, or the name ends with it, as in `"API Key": "apiKey"`.
pub(super) fn repeats(value: &[u8], label: &[u8]) -> bool {
    fn letters(text: &[u8]) -> impl DoubleEndedIterator<Item = u8> {
        text.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase)
    }
    let is_same = |(one, other): (u8, u8)| one == other;
    letters(label).next().is_some()
        && (letters(value).zip(letters(label)).all(is_same)
            || letters(value).rev().zip(letters(label).rev()).all(is_same))
}
