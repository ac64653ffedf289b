//! The one judge. Under a credential's name a literal is a secret, unless it is shown to be code, prose or a stand-in.
//!
//! How much a value has to show for itself depends on two things: what its name says, and how sure the syntax is that it
//! is that name's literal. [`DEMANDS`] has the answer for each pair.

mod stand_in;
mod wording;

use std::borrow::Cow;

pub use stand_in::is_stand_in;

use crate::finding::Grade;
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::syntax::{Candidate, Form, Verdict};
use crate::text::escape::Escaping;
use crate::text::looks::{Looks, SAMPLE_BYTES, is_shouted, is_uuid};
use crate::text::{ALPHANUMERIC, HEX, Text, base64, words};

/// What a value can show for itself, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Showing {
    /// Any text.
    Words,
    /// Words with the digits or symbols that people add to a password.
    MadeUp,
    /// That, in both cases.
    Mixed,
    Random,
    /// Random in both cases, and so no digest.
    Jumbled,
    /// More than any value shows.
    Never,
}

use Showing::{Jumbled, MadeUp, Mixed, Never, Random, Words};

/// The least showing and the least length, for each sense (down) and form (across).
#[rustfmt::skip]
const DEMANDS: [[(Showing, usize); 5]; 5] = [
    // Data         Quoted         Bare           Loose          Near
    [(Words, 4),    (Words, 4),    (Words, 6),    (MadeUp, 6),   (Mixed, 8)],    // Password
    [(Words, 6),    (Words, 8),    (MadeUp, 6),   (Mixed, 8),    (Random, 12)],  // Secret
    [(MadeUp, 8),   (MadeUp, 8),   (Mixed, 8),    (Random, 10),  (Random, 16)],  // Token
    [(Random, 10),  (Random, 10),  (Random, 12),  (Random, 16),  (Jumbled, 16)], // Weak
    [(Random, 20),  (Random, 20),  (Random, 20),  (Jumbled, 24), (Never, 0)],    // Faint
];

/// No value under this is remembered, and none that is only words.
const SHORTEST_STRONG: usize = 8;
/// A number is a secret by its looks from this many digits on.
const LONG_NUMBER: usize = 16;

/// No word of a program is this long without a sign between its parts.
const LONG_WORD: usize = 18;
const COMMIT_DIGITS: usize = 40;
/// Under a faint name, what is longer than this is data.
const LONGEST_KEY: usize = 128;

/// Decides whether a candidate is to be hidden.
pub(crate) fn verdict(candidate: &Candidate) -> Verdict {
    let (name, form) = (candidate.name, candidate.form);
    // An environment variable holds nothing but its value.
    let is_variable = name.is_shouted && form == Form::Data && name.kind != "credential";
    let (demand, shortest) = match DEMANDS[name.sense as usize][form as usize] {
        (_, shortest) if is_variable && name.sense == Sense::Token => (Words, shortest),
        demand => demand,
    };
    let is_default =
        || name.sense == Sense::Password && form <= Form::Bare && lexicon::is(candidate.value, Role::Default);
    if candidate.value.len() < shortest.min(6) || demand == Never {
        return if is_default() { Ok(()) } else { Err("too short") };
    }
    let value = &*readable(candidate.value);
    let looks = Looks::of(value);
    let showing = showing(value, looks, candidate);
    if showing < demand
        || value.len() < shortest && (showing == Words || name.sense > Sense::Secret || form == Form::Near)
    {
        return Err(if demand >= Random { "not random enough for this name" } else { "could be code or prose" });
    }
    if let Some(reason) = stand_in::reason(value, looks) {
        return Err(reason);
    }
    if form >= Form::Loose && stand_in::is_mailbox(value, looks) {
        return Err("a path or an address");
    }
    if looks.has_blank {
        return wording::phrase(value, looks, candidate);
    }
    if (form >= Form::Bare || form == Form::Data && !name.is_shouted && (showing < Mixed || value.contains(&b'.')))
        && wording::is_expression(value, looks)
    {
        return Err("an expression");
    }
    match showing {
        Words if !is_default() => wording::plain_words(value, looks, candidate),
        Random | Jumbled
            if (name.sense >= Sense::Weak || form == Form::Near) && is_identifier(value, looks, candidate) =>
        {
            Err("an id")
        }
        Random if is_digest(value, looks, candidate) => Err("a digest or a fingerprint"),
        _ => Ok(()),
    }
}

/// The id of an OpenPGP key, or one of a list of checksums in which a library happens to be called `AppAuth`.
fn is_digest(value: &[u8], looks: Looks, candidate: &Candidate) -> bool {
    let above = candidate.above.trim_ascii_end();
    let is_listed = || {
        let last_word = &above[above.backward(above.len(), |byte| byte > b' ')..];
        last_word.len() == value.len() && HEX.has_all(last_word)
            || words(last_word).any(|word| lexicon::is(word, Role::Public))
    };
    let is_headed = || {
        words(above.rest(above.len().saturating_sub(256)))
            .any(|word| is_shouted(word) && lexicon::is(word, Role::Digest))
    };
    looks.is_hex
        && match candidate.name.kind {
            _ if candidate.form == Form::Near => matches!(value.len(), COMMIT_DIGITS | 64),
            _ if candidate.form == Form::Loose && is_headed() => true,
            "secret-key" => matches!(value.len(), 16 | COMMIT_DIGITS) && !looks.has_lower,
            kind => {
                (kind == "credential" || candidate.name.sense == Sense::Weak)
                    && candidate.form == Form::Bare
                    && is_listed()
            }
        }
}

fn showing(value: &[u8], looks: Looks, candidate: &Candidate) -> Showing {
    let is_password = candidate.name.sense == Sense::Password;
    if !looks.has_letter() {
        let is_number = looks.digits == value.len();
        return if looks.digits >= LONG_NUMBER && candidate.form < Form::Loose || !is_number && looks.is_very_random() {
            Random
        } else {
            Words
        };
    }
    let is_sure = if is_password {
        candidate.form <= Form::Bare
    } else {
        candidate.form <= Form::Quoted && ALPHANUMERIC.has_all(value) && value.len() >= 12
    };
    let is_long_word =
        candidate.form <= Form::Quoted && value.len() >= LONG_WORD && value.iter().all(u8::is_ascii_lowercase);
    // A short name with an abbreviation in it can reach the mark too.
    let is_telling = looks.digits > 0 || looks.has_symbol || looks.is_very_random() || value.ends_with(b"=") || is_sure;
    if wording::is_product_key(value, looks) {
        Random
    } else if looks.is_random()
        && is_telling
        && (looks.is_very_random() || !wording::is_term(value))
        && !(looks.has_both_cases() && wording::is_spelled(value))
    {
        if looks.has_both_cases() { Jumbled } else { Random }
    } else if wording::is_made_up(value, looks) || is_password && wording::is_joined_passphrase(value) || is_long_word {
        if looks.has_both_cases() || !looks.is_ascii { Mixed } else { MadeUp }
    } else {
        Words
    }
}

/// Random, but of the sort that names a thing: `build-linux-3fa9…`, `ORDER#…`, or a UUID in a sentence.
fn is_identifier(value: &[u8], looks: Looks, candidate: &Candidate) -> bool {
    let is_word =
        |piece: &&[u8]| piece.len() >= 3 && piece.iter().all(u8::is_ascii_alphabetic) && Looks::of(piece).is_wordy();
    let words = value.split(|byte| b"-_/:#.".has(*byte)).take_while(is_word).count();
    let is_faint = candidate.name.sense == Sense::Faint || candidate.form == Form::Near;
    let is_noise = looks.has_symbol && looks.is_very_random() && words == 0;
    is_uuid(value) && (candidate.form >= Form::Loose && candidate.name.sense > Sense::Password || is_faint)
        || !candidate.name.is_shouted
            && (words >= 2 || words == 1 && (is_faint || value.iter().any(|byte| b":#".has(*byte))))
        || candidate.name.sense == Sense::Faint
            && !is_noise
            && (value.len() > LONGEST_KEY || base64::content(value) == base64::Content::Text)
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
    Some(escaping.decode(value)).filter(is_text).unwrap_or(Cow::Borrowed(value))
}

/// The grade of a value that only its context gave away.
pub(crate) fn grade(value: &[u8], is_illustration: bool) -> Grade {
    let is_made_up = || !Looks::of(&readable(value)).is_random();
    if lexicon::is(value, Role::Default) || is_illustration && is_made_up() {
        Grade::Example
    } else {
        Grade::Credential
    }
}

/// Whether `value` is distinctive enough to be hidden wherever it turns up.
pub fn is_strong(value: &[u8]) -> bool {
    let value = value.up_to(SAMPLE_BYTES);
    let looks = Looks::of(value);
    let characters = value.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
    let is_varied = looks.digits > 0 && (looks.has_both_cases() || looks.has_symbol || !looks.is_ascii);
    characters >= SHORTEST_STRONG
        && (looks.is_random() || looks.digits >= LONG_NUMBER || is_varied && !wording::is_term(value))
        && (looks.is_very_random() && !stand_in::is_location(value, looks) || stand_in::reason(value, looks).is_none())
}
