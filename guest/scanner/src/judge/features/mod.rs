//! What the model knows of a candidate: one small number for each feature. After a change here, run `make judge`.

mod shape;
mod surroundings;

pub(super) use shape::is_term;
use shape::{CharKind, Shape, Wording};
use surroundings::Surroundings;

use super::stand_in;
use crate::knowledge::lexicon::{self, Role};
use crate::syntax::Candidate;
use crate::text::looks::{Looks, SAMPLE_BYTES, is_uuid};
use crate::text::{Text, base64, words};

/// A number for each of [`FEATURES`], padded to a power of two so that a look-up needs no check.
pub(crate) type Measures = [u8; FEATURES.len().next_power_of_two()];

pub(crate) struct Feature {
    pub name: &'static str,
    /// What `--explain` says when this weighed most for keeping a value.
    pub reason: &'static str,
}

/// All that is worked out once for a candidate.
struct Facts<'a> {
    candidate: &'a Candidate<'a>,
    /// Its start, without escapes.
    value: &'a [u8],
    looks: Looks,
    shape: Shape,
    wording: Wording,
    around: Surroundings<'a>,
}

/// Declares the features, in groups that share a reason.
macro_rules! features {
    ($facts:ident; $($reason:literal { $($name:ident: $measure:expr,)* })*) => {
        pub(crate) const FEATURES: &[Feature] = &[$($(Feature { name: stringify!($name), reason: $reason },)*)*];

        fn each_measure($facts: &Facts) -> [usize; FEATURES.len()] {
            [$($($measure as usize,)*)*]
        }
    };
}

features! { facts;
    "a name that seldom holds a secret" {
        sense: facts.candidate.name.sense,
        kind: KINDS.iter().position(|&kind| kind == facts.candidate.name.kind).unwrap_or(KINDS.len()),
        name_is_shouted: facts.candidate.name.is_all_caps,
        name_is_plural: facts.candidate.name.is_plural,
        name_is_call: facts.candidate.name.argument.is_some(),
        name_is_verb: facts.candidate.label.eq_ignore_ascii_case(b"pass"),
        name_words: words(facts.candidate.label).count().min(2),
    }
    "could be code or prose" {
        form: facts.candidate.form,
        is_quoted: facts.around.is_quoted,
        sign_before: facts.around.sign_before(),
        sign_after: facts.around.sign_after(),
        next_after_blank: facts.around.next_after_blank(),
        words_from_name: facts.around.words_from(facts.candidate.label),
        sign_before_name: facts.around.sign_before_name(facts.candidate.label),
    }
    "a translation" {
        foreign_share: facts.shape.share(CharKind::Foreign),
        labels_above: facts.around.labels_above(),
    }
    "an identifier" {
        is_used_above: facts.looks.is_wordy() && facts.around.has_identifier(facts.value),
        common_share: facts.wording.common_letters * 100 / facts.value.len(),
        rare_letters: facts.wording.letters - facts.wording.common_letters,
        common_words: facts.wording.common_words,
        longest_common_word: facts.wording.longest_common,
        is_term: is_term(facts.value),
        underscores: facts.shape.count(CharKind::Underscore),
        dashes: facts.shape.count(CharKind::Dash),
    }
    "a digest or an id" {
        is_hex: facts.looks.is_hex,
        is_uuid: is_uuid(facts.value),
        follows_digest: facts.looks.is_hex && facts.around.follows_digest(facts.value),
        leading_words: facts.wording.leading,
        is_encoded_text: base64::could_be_text_or_key(facts.value)
            && base64::content(facts.value) == base64::Content::Text,
    }
    "too short or too long" {
        length: facts.value.len(),
        longest_piece: facts.shape.longest_piece,
    }
    "not random enough for this name" {
        surprise: (facts.looks.bits + NO_SURPRISE).max(0),
        surprise_rate: (facts.looks.bits * 16 / facts.value.len() as i32 + NO_SURPRISE).max(0),
        stretch_surprise: facts.looks.stretch_bits,
        digits: facts.looks.digits,
        digit_share: facts.shape.share(CharKind::Digit),
        capital_share: facts.shape.share(CharKind::Capital),
        small_share: facts.shape.share(CharKind::Small),
        changes_share: facts.shape.changes * 100 / facts.value.len(),
        numbers: facts.shape.numbers,
        last_number: facts.shape.last_number,
        digits_for_letters: facts.shape.digits_for_letters,
        symbols: facts.shape.count(CharKind::Symbol),
        sorts: facts.shape.kinds(),
        equal_groups: shape::equal_groups(facts.value),
    }
    "an expression" {
        first: CharKind::of(facts.value.at(0)),
        last: CharKind::of(facts.value.before(facts.value.len())),
        first_name: facts.shape.first_name,
        after_first_name: CharKind::of(facts.value.at(facts.shape.first_name)),
        dots: facts.shape.count(CharKind::Dot),
        colons: facts.shape.count(CharKind::Colon),
        equals: facts.shape.count(CharKind::Equals),
        commas: facts.shape.count(CharKind::Comma),
        quotes: facts.shape.count(CharKind::Quote),
        brackets: facts.shape.count(CharKind::Opening) + facts.shape.count(CharKind::Closing),
        operators: facts.shape.operators,
    }
    "a sentence or a label" {
        blanks: facts.shape.count(CharKind::Blank),
        word_count: facts.wording.count,
        longest_word: facts.wording.longest,
        function_words: facts.wording.function,
    }
    "a setting, a type or a label" {
        credential_words: facts.wording.credential,
        setting_words: facts.wording.setting,
        unknown_words: facts.wording.unknown,
        is_default: lexicon::is(facts.value, Role::Default),
        repeats_name: shape::repeats(facts.value, facts.candidate.label),
    }
    "a reference or a template" {
        has_slot: facts.shape.has_signs() && stand_in::has_slot(facts.value),
        is_enclosed: stand_in::is_enclosed(facts.value),
        starts_with_variable: stand_in::starts_with_variable(facts.value),
    }
    "a pattern or a structure" {
        is_pattern: facts.shape.has_signs() && stand_in::is_pattern(facts.value),
    }
    "masked or shortened" {
        is_shortened: stand_in::is_shortened(facts.value),
    }
    "to be filled in" {
        is_instruction: facts.wording.has_stand_in && stand_in::is_instruction(facts.value, facts.looks),
    }
    "a path or an address" {
        starts_with_store: stand_in::starts_with_store(facts.value),
        is_file_name: stand_in::is_file_name(facts.value),
        path_words: stand_in::path_words(facts.value),
        slashes: facts.shape.count(CharKind::Slash),
    }
    "a version, a date or a quantity" {
        is_quantity: stand_in::is_quantity(facts.value),
    }
}

/// Added to a surprise, which for words is below zero.
const NO_SURPRISE: i32 = 64;
const KINDS: [&str; 6] = ["password", "secret", "api-key", "token", "credential", "secret-key"];

/// `value` is the candidate's, without escapes, and is not empty.
pub(super) fn measure(candidate: &Candidate, value: &[u8], looks: Looks) -> Measures {
    let value = value.up_to(SAMPLE_BYTES);
    let (shape, wording, around) = (Shape::of(value), Wording::of(value), Surroundings::of(candidate));
    let mut measures = [0; _];
    for (slot, measure) in
        measures.iter_mut().zip(each_measure(&Facts { candidate, value, looks, shape, wording, around }))
    {
        *slot = u8::try_from(measure).unwrap_or(u8::MAX);
    }
    measures
}
