//! The one judge: is this candidate a secret?
//!
//! A few things are harmless by definition, such as a placeholder or a public key. Everything else is measured
//! ([`features`]) and scored by boosted trees ([`model`]), which `make judge` trains.

mod features;
mod model;
mod stand_in;

use std::borrow::Cow;

pub(crate) use features::{FEATURES, Measures};
pub use stand_in::is_stand_in;

use crate::finding::Grade;
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::knowledge::name::Name;
use crate::syntax::{Candidate, Form, Verdict};
use crate::text::escape::Escaping;
use crate::text::looks::{Looks, SAMPLE_BYTES};
use crate::text::{HEX, Text, base64, characters};

/// From this score on a value is hidden. Scores are log-odds, in units of [`model::UNIT`].
const HIDDEN: i32 = 0;
/// From this score on it is no guess: the odds are about 50 to 1.
const FIRM: i32 = 4 * model::UNIT;

/// The fewest bytes that are worth measuring, for each [`Sense`] of a name.
const SHORTEST: [usize; 5] = [4, 6, 8, 10, 16];
/// A shorter value is never strong, and so never becomes known.
const SHORTEST_STRONG: usize = 8;
/// A number is a secret by its looks from this many digits on.
const LONG_NUMBER: usize = 16;

/// Decides whether a candidate is to be hidden.
pub(crate) fn verdict(candidate: &Candidate) -> Verdict {
    let Ok(measures) = measures(candidate) else { return Verdict::Harmless };
    let score = model::score(&measures);
    // Where the syntax is in doubt, the value may be a word of the code or the sentence, unless it is very random.
    let is_literal = || candidate.form <= Form::Bare || Looks::of(candidate.value).is_very_random();
    match score {
        ..HIDDEN if is_random_password_with_blank(candidate) => Verdict::Guess,
        ..HIDDEN => Verdict::Harmless,
        // An environment variable holds nothing but its value.
        _ if candidate.name.is_all_caps && candidate.form == Form::Data => Verdict::Firm,
        FIRM.. if is_literal() => Verdict::Firm,
        _ => Verdict::Guess,
    }
}

/// Corrects the model, which takes any value with a blank for prose, even if most of it is one random word.
fn is_random_password_with_blank(candidate: &Candidate) -> bool {
    const SHORTEST_WORD: usize = 16;
    let is_most_of_it = |word: &[u8]| word.len() >= SHORTEST_WORD && word.len() * 2 > candidate.value.len();
    let is_generated = |word: &[u8]| is_most_of_it(word) && Looks::of(word).is_random() && !is_stand_in(word);
    candidate.name.sense == Sense::Password
        && candidate.form < Form::Bare
        && candidate.value.contains(&b' ')
        && candidate.value.split(|&byte| byte == b' ').any(is_generated)
}

/// What weighed most for keeping a candidate.
pub(crate) fn reason(candidate: &Candidate) -> &'static str {
    measures(candidate)
        .map_or_else(|reason| reason, |measures| FEATURES[model::most_negative_feature(&measures)].reason)
}

/// The model's input, or the reason why the candidate is harmless without asking the model.
pub(crate) fn measures(candidate: &Candidate) -> Result<Measures, &'static str> {
    let value = &*readable(candidate.value);
    if value.len() < SHORTEST[candidate.name.sense as usize] {
        return Err("too short");
    }
    let looks = Looks::of(value);
    // Most candidates end here, which keeps the model off the hot path.
    let takes_words = candidate.form <= Form::Bare && candidate.name.sense <= Sense::Token;
    let is_passphrase = || candidate.name.sense == Sense::Password && memchr::memchr_iter(b'-', value).count() >= 3;
    if !takes_words && looks.is_wordy() && looks.digits == 0 && !looks.has_symbol && !is_passphrase() {
        return Err("could be code or prose");
    }
    match stand_in::harmless_reason(value) {
        Some(reason) => Err(reason),
        None => Ok(features::measure(candidate, value, looks)),
    }
}

/// The start of a value without its escapes, which make anything look random.
fn readable(value: &[u8]) -> Cow<'_, [u8]> {
    let value = value.up_to(4 * SAMPLE_BYTES);
    let Some(first) = memchr::memchr3(b'\\', b'%', b'&', value) else { return Cow::Borrowed(value) };
    let is_escape = |at: usize| value.get(at + 1..at + 3).is_some_and(|digits| HEX.has_all(digits));
    let escaping = match value[first] {
        b'%' if memchr::memchr_iter(b'%', value).all(is_escape) => Escaping::Percent,
        b'&' => Escaping::Entity,
        _ => Escaping::Backslash,
    };
    let is_text = |decoded: &Cow<[u8]>| {
        base64::is_text(decoded) && (escaping == Escaping::Backslash || !decoded.iter().any(u8::is_ascii_control))
    };
    let decoded = Some(escaping.decode(value)).filter(is_text).unwrap_or(Cow::Borrowed(value));
    if escaping == Escaping::Entity { without_accent_entities(decoded) } else { decoded }
}

/// Turns `&eacute;` and its like into one letter with an accent. Which one does not matter to any feature.
fn without_accent_entities(mut value: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    const ACCENTS: [&str; 10] = ["acute", "grave", "uml", "tilde", "circ", "cedil", "slash", "ring", "caron", "zlig"];
    let entity_at = |value: &[u8], at: usize| {
        let name = value.rest(at + "&e".len());
        let accent =
            ACCENTS.iter().find(|accent| name.starts_with(accent.as_bytes()) && name.at(accent.len()) == b';')?;
        Some(at..at + "&e;".len() + accent.len())
    };
    while let Some(entity) = memchr::memchr_iter(b'&', &value).find_map(|at| entity_at(&value, at)) {
        value.to_mut().splice(entity, "é".bytes());
    }
    value
}

/// The grade of a value that only its context gave away.
pub(crate) fn grade(value: &[u8], is_illustration: bool) -> Grade {
    let is_made_up = || {
        let decoded = base64::decode_text(value);
        !Looks::of(&readable(value)).is_random() || decoded.is_some_and(|text| !Looks::of(&text).is_random())
    };
    if lexicon::entry(value).is_any(&[Role::Default, Role::Published]) || is_illustration && is_made_up() {
        Grade::Example
    } else {
        Grade::Credential
    }
}

/// Whether `value`, which stands among other text where a secret is expected, looks like one and not like code or prose.
pub fn is_likely_secret(value: &[u8]) -> bool {
    let name = Name::of(Sense::Password, "password", "");
    verdict(&Candidate { name, label: b"", form: Form::Adjacent, value, before: b"", after: b"" }) != Verdict::Harmless
}

/// Whether `value` is distinctive enough to be hidden wherever it turns up.
pub fn is_strong(value: &[u8]) -> bool {
    let value = value.up_to(SAMPLE_BYTES);
    let looks = Looks::of(value);
    let is_varied = looks.digits > 0 && (looks.has_both_cases() || looks.has_symbol || !looks.is_ascii);
    characters(value) >= SHORTEST_STRONG
        && (looks.is_random() || looks.digits >= LONG_NUMBER || is_varied && !features::is_term(value))
        && !stand_in::is_obvious_stand_in(value, looks)
}
