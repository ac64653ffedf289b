//! Tells a secret from code, prose and stand-ins, by its name, its looks and the syntax around it.

pub(crate) mod name;
pub(crate) mod shape;
mod stand_in;

use std::borrow::Cow;

use crate::bytes::{ALPHANUMERIC, Class, HEX, Text, Words, words};
use crate::decode::Escaping;
use crate::encoded::{self, Content};
use name::{Name, Strength, mentions_credential};
use shape::{has_both_cases, has_digit, has_letter, has_lower, has_upper, is_hex, is_random, is_technical, is_uuid};
pub(crate) use stand_in::is_stand_in;

/// A long value is judged by its start.
const SAMPLE_BYTES: usize = 256;

/// How sure the syntax is that the value is a literal, and that it belongs to the name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Setting {
    /// It cannot be code: `NAME=value`, a URL, a flag.
    Data,
    /// A string literal, which may also be a label or a message.
    Quoted,
    /// Unquoted after `:` or ` = `, in a config file or in a program.
    Bare,
    /// Only near the name, as in a sentence or among arguments.
    Loose,
}

/// Words that are found under a password's name in programs, schemas and forms.
static NOT_PASSWORDS: Words<512> = Words::new(
    "true false yes no on off null nil none undefined empty unset set default auto required optional enabled disabled
     string str text bytes bool boolean int integer number object any unknown never void varchar char array list dict
     value val input field type name id data user username login email prompt ask stdin file env plain plaintext clear
     encrypted hashed hash bcrypt scrypt argon md sha basic bearer digest oauth include omit same origin new old current
     confirm reset change forgot invalid valid incorrect wrong missing expired failed error ok success passed skipped
     pending weak strong medium show hide visible lock icon label title min max length self this await async function
     return provided given specified generated random not test config options args params always inherit write read",
);

/// Words that make several words a sentence.
pub(crate) static FUNCTION_WORDS: Words<128> = Words::new(
    "a an the is are was were be been to of for in on at by with from and or if not no must should can cannot will may
     this that it its you use used using when which as has have does do please too than",
);

/// Whether `value` is a secret, given that it stands under `name`.
pub(crate) fn is_secret(value: &[u8], name: Name, setting: Setting) -> bool {
    if setting <= Setting::Quoted && name.strength < Strength::Faint && shape::is_noise(value.up_to(SAMPLE_BYTES)) {
        return true;
    }
    let value = &*unescaped(value.up_to(SAMPLE_BYTES));
    let is_plausible = match name.strength {
        _ if value.len() < 3 || value[0] == b' ' => false,
        // The id or fingerprint of an OpenPGP key.
        _ if name.kind == "secret-key" && matches!(value.len(), 16 | 40) && is_hex(value) && !has_lower(value) => false,
        Strength::Password => is_password(value, name, setting),
        Strength::Secret | Strength::Token => is_token(value, name, setting),
        Strength::Weak => {
            is_key(value, 16)
                && setting < Setting::Loose
                && (name.is_shouted || !is_uuid(value))
                && (is_encoded(value) || name.is_shouted && setting < Setting::Bare && shape::is_jumbled(value))
        }
        Strength::Faint => {
            let is_long_segment = |piece: &[u8]| piece.len() >= 10 && has_both_cases(piece) && is_random(piece);
            is_key(value, 24)
                && setting < Setting::Loose
                && is_encoded(value)
                && !starts_with_word(value)
                && encoded::content(value) != Content::Text
                && (value.split(|&byte| !ALPHANUMERIC.has(byte)).any(is_long_segment)
                    || (name.is_qualified && ALPHANUMERIC.has_all(value)))
        }
    };
    is_plausible && !is_stand_in(value) && (setting < Setting::Bare || !is_expression(value))
}

/// Whether `value` is distinctive enough to be hidden wherever it turns up.
pub fn is_strong(value: &[u8]) -> bool {
    let value = value.up_to(SAMPLE_BYTES);
    let characters = value.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
    let is_varied = has_digit(value) && (has_both_cases(value) || has_symbol(value) || !value.is_ascii());
    let is_long_number = value.len() >= 16 && value.iter().all(u8::is_ascii_digit);
    characters >= 8
        && (is_random(value) || is_long_number || (is_varied && !is_technical(value)))
        && !stand_in::is_location(value)
        && (is_random(value) || !is_stand_in(value))
}

/// Percent-encoding makes anything look random, and like a format string.
fn unescaped(value: &[u8]) -> Cow<'_, [u8]> {
    let is_escape = |at: usize| value.get(at + 1..at + 3).is_some_and(|digits| HEX.has_all(digits));
    let decoded = memchr::memchr_iter(b'%', value).all(is_escape).then(|| Escaping::Percent.decode(value));
    decoded
        .filter(|decoded| matches!(decoded, Cow::Owned(text) if encoded::is_text(text)))
        .unwrap_or(Cow::Borrowed(value))
}

fn has_symbol(value: &[u8]) -> bool {
    static SYMBOLS: Class = Class::of("!@#$%^&*+?~");
    SYMBOLS.has_any(value)
}

fn is_encoded(value: &[u8]) -> bool {
    static ENCODED: Class = Class::alphanumeric_and("+/-_=%.");
    ENCODED.has_all(value)
}

/// `build-3fa9…` is a name with a hash in it.
fn starts_with_word(value: &[u8]) -> bool {
    let end = value.forward(0, |byte| byte.is_ascii_alphabetic());
    end >= 2 && end < value.len() && !ALPHANUMERIC.has(value[end]) && !has_upper(&value[1..end])
}

fn random_segments(value: &[u8], least: usize) -> bool {
    value.split(|&byte| !ALPHANUMERIC.has(byte)).any(|piece| piece.len() >= least && is_random(piece))
}

/// Machine-made and at least `least` bytes long.
fn is_key(value: &[u8], least: usize) -> bool {
    value.len() >= least
        && value.iter().all(u8::is_ascii_graphic)
        && ((is_random(value) && (is_hex(value) || random_segments(value, 5))) || random_segments(value, 16))
        && (has_digit(value)
            || (value.len() >= 16 && random_segments(value, 12))
            || (has_symbol(value) && has_both_cases(value)))
        && !shape::is_sequence(value)
}

fn is_token(value: &[u8], name: Name, setting: Setting) -> bool {
    let is_secret = name.strength == Strength::Secret;
    match setting {
        Setting::Loose
            if name.kind == "credential"
                && !name.is_qualified
                && has_both_cases(value)
                && value[value.len() - 1].is_ascii_digit() =>
        {
            is_password(value, name, setting)
        }
        Setting::Loose if name.kind == "password" && !name.is_plural => is_password(value, name, setting),
        Setting::Loose => is_key(value, 16) && !is_uuid(value),
        _ if is_key(value, 12) => true,
        _ if name.is_plural => false,
        Setting::Data if name.is_shouted && is_secret => is_password(value, name, setting),
        Setting::Data if name.is_shouted => value.len() >= 8 && has_digit(value) && is_password(value, name, setting),
        Setting::Data if name.kind == "credential" => is_password(value, name, Setting::Loose),
        _ if is_secret || (name.is_qualified && name.kind != "credential" && value.len() >= 10) => {
            is_password(value, name, Setting::Loose)
                || (is_secret && setting < Setting::Bare && is_passphrase(value, b' ', 4))
        }
        _ => false,
    }
}

fn is_password(value: &[u8], name: Name, setting: Setting) -> bool {
    static COMMON: Words<32> =
        Words::new("postgres mysql root admin guest letmein qwerty minioadmin rabbitmq redis oracle");
    if value.contains(&b' ') {
        return setting < Setting::Loose && is_passphrase(value, b' ', if has_digit(value) { 3 } else { 4 })
            || setting <= Setting::Quoted && is_spaced_password(value, name);
    }
    if !value.is_ascii() {
        // Without digits it is a translation of the word "password".
        let digits = value.iter().filter(|byte| byte.is_ascii_digit()).count();
        return (digits >= 2 && (has_letter(value) || setting < Setting::Bare))
            || (setting == Setting::Data && name.is_shouted);
    }
    let is_sure = setting < Setting::Bare;
    if !has_letter(value) {
        return value.len() >= if is_sure { 4 } else { 6 }
            && setting < Setting::Loose
            && value.iter().all(u8::is_ascii_digit);
    }
    if is_random(value)
        && value.len() >= 6
        && (is_sure && !mentions_credential(value)
            || has_digit(value)
            || has_symbol(value)
            || random_segments(value, 9))
    {
        let is_commit = value.len() < 16 && HEX.has_all(value);
        return setting < Setting::Loose
            || has_both_cases(value)
            || random_segments(value, 7) && !is_commit
            || is_hex(value);
    }
    if has_digit(value) || (has_symbol(value) && !mentions_credential(value)) {
        let is_constant = !has_lower(value) && value.contains(&b'_');
        let is_member = (value.iter().any(|byte| b".:/".contains(byte)) || value.holds("__"))
            && mentions_credential(value)
            && !has_symbol(value);
        return !is_constant
            && !is_member
            && !value.contains(&b'|')
            && match setting {
                Setting::Data => true,
                Setting::Quoted => value.len() >= 6 && !is_technical(value),
                // `password2` is a variable, and `hunter2` is not.
                Setting::Bare if !has_both_cases(value) => {
                    value.len() >= 6 && !is_technical(value) && !mentions_credential(value)
                }
                Setting::Bare | Setting::Loose => {
                    value.len() >= 7
                        && has_digit(value)
                        && has_both_cases(value)
                        && !is_technical(value)
                        && (!mentions_credential(value)
                            || value.iter().filter(|byte| byte.is_ascii_digit()).count() > 1
                            || has_symbol(value))
                }
            };
    }
    if is_passphrase(value, b'-', if setting == Setting::Loose { 4 } else { 3 }) {
        return true;
    }
    let is_plain = value.len() >= 4 && !mentions_credential(value) && !words(value).any(|word| NOT_PASSWORDS.has(word));
    let is_word = value.iter().all(u8::is_ascii_lowercase);
    let is_too_long_for_a_variable =
        value.len() >= 14 && !["pass", "pwd", "secret"].iter().any(|part| value.holds(part));
    is_plain
        && match setting {
            Setting::Data => has_lower(value),
            Setting::Quoted => is_word,
            Setting::Bare => COMMON.has(value) || (is_word && (name.is_shouted || is_too_long_for_a_variable)),
            Setting::Loose => false,
        }
}

/// A few pieces, of which one is a password by its looks and none belongs in a message.
fn is_spaced_password(value: &[u8], name: Name) -> bool {
    let pieces = || value.split(|&byte| byte == b' ');
    pieces().count() <= 4
        && pieces().any(|piece| has_digit(piece) && is_password(piece, name, Setting::Loose))
        && !pieces().any(|piece| FUNCTION_WORDS.has(piece) || NOT_PASSWORDS.has(piece) || piece.starts_with(b"-"))
}

/// Several words in lower case that do not make a sentence or a name.
fn is_passphrase(value: &[u8], separator: u8, least: usize) -> bool {
    let is_word = |piece: &[u8]| piece.len() >= 3 && !has_upper(&piece[1..]) && ALPHANUMERIC.has_all(piece);
    let is_number = |piece: &[u8]| !piece.is_empty() && piece.iter().all(u8::is_ascii_digit);
    let pieces = || value.split(|&byte| byte == separator);
    let count = pieces().count();
    let telling = words(value).filter(|word| FUNCTION_WORDS.has(word) || NOT_PASSWORDS.has(word)).count();
    count >= least
        && value[0].is_ascii_lowercase()
        && pieces().all(|piece| is_word(piece) || is_number(piece))
        && (count >= 12 && telling * 4 < count || telling == 0 && !mentions_credential(value))
}

/// A call, a member, an index or a generic type.
fn is_expression(value: &[u8]) -> bool {
    static IDENTIFIER: Class = Class::alphanumeric_and("_$");
    let start = value.forward(0, |byte| matches!(byte, b'&' | b'*' | b'!' | b'-' | b'(' | b'[' | b'{' | b'.'));
    let end = IDENTIFIER.end(value, start);
    let continues = matches!(
        value.rest(end),
        [b'(' | b'[' | b'<' | b'{' | b'.', ..]
            | [b':', b':', ..]
            | [b'-', b'>', ..]
            | [b'?' | b'!', b'.' | b'(' | b'[', ..]
    );
    (continues || start > 0)
        && !(is_random(value) && random_segments(value, 9) || value.len() >= 14 && shape::is_jumbled(value))
        && !random_segments(value, 20)
}
