//! What stands where a secret could, without being one.
//!
//! A generated password can hold any punctuation. So each test here either asks for a form that chance all but never
//! gives, or holds only for a value that is not random.

use crate::knowledge::formats;
use crate::knowledge::lexicon::{self, Role};
use crate::placeholder;
use crate::text::base64::{self, Content};
use crate::text::looks::{Looks, is_ellipsis, is_masked};
use crate::text::{ALPHANUMERIC, BASE64_URL, Class, HEX, IDENTIFIER, NAME, Text, words};

/// Whether `value` refers to a secret, describes one, or is plainly something else.
pub fn is_stand_in(value: &[u8]) -> bool {
    let value = value.trim_ascii();
    value.is_empty() || lexicon::is(value, Role::Setting) || reason(value, Looks::of(value)).is_some()
}

type Test = fn(&[u8], Looks) -> bool;

pub(super) fn reason(value: &[u8], looks: Looks) -> Option<&'static str> {
    const TESTS: [(Test, &str); 9] = [
        (|value, _| placeholder::is_left_in(value), "a placeholder"),
        (is_reference, "a reference or a template"),
        (is_structure, "a pattern or a structure"),
        (is_blanked, "masked or shortened"),
        (is_instruction, "to be filled in"),
        (is_location, "a path or an address"),
        (is_quantity, "a version, a date or a quantity"),
        (|value, _| is_public(value), "public or encrypted"),
        (|value, _| is_cursor(value) || formats::is_sample(value), "a cursor or a manual's sample"),
    ];
    TESTS.iter().find(|(test, _)| test(value, looks)).map(|&(_, reason)| reason)
}

fn is_reference(value: &[u8], looks: Looks) -> bool {
    const SLOTS: [(&str, &str); 11] = [
        ("${", "}"),
        ("$(", ")"),
        ("#{", "}"),
        ("%{", "}"),
        ("%(", ")"),
        ("\\(", ")"),
        ("{{", "}}"),
        ("<%", "%>"),
        ("{%", "%}"),
        ("{", "}"),
        ("<", ">"),
    ];
    let is_name = |name: &[u8]| name.len() >= 3 && NAME.has_all(name) && Looks::of(name).is_wordy();
    let has_slot = |&(opening, closing): &(&str, &str)| {
        let Some(inside) = value.position_of(opening).map(|at| &value[at + opening.len()..]) else { return false };
        let close = inside.position_of(closing);
        let first = close.map(|close| inside[..close].trim_ascii()).map(|inside| &inside[..NAME.end(inside, 0)]);
        let is_closed_name = first.is_some_and(|first| {
            first.len() >= 5 && is_name(first) && (opening.len() > 1 || close == Some(first.len()))
        });
        let is_plausible =
            close.is_some() && opening.len() > 1 || looks.is_wordy() && (close.is_some() || opening.len() > 1);
        is_closed_name || is_plausible && !looks.is_random()
    };
    let is_enclosed = matches!(
        value,
        [b'<', .., b'>']
            | [b'{', .., b'}']
            | [b'[', .., b']']
            | [b'(', .., b')']
            | [b'%', .., b'%']
            | [b'@', .., b'@']
            | [b'_', .., b'_']
            | [b'`', .., b'`']
    );
    let is_variable = |sigil: usize| {
        let name = &value[sigil + 1..IDENTIFIER.end(value, sigil + 1)];
        let is_whole = sigil == 0 && (name.len() + 1 == value.len() || !looks.is_random());
        let is_made_up = name.last().is_some_and(u8::is_ascii_digit) && looks.has_both_cases();
        let is_indexed = sigil == 0
            && name.len() > 2
            && name.iter().all(u8::is_ascii_lowercase)
            && matches!(value.rest(name.len() + 1), [b'[', b'\'' | b'"' | b'$', ..] | [b'-', b'>', ..]);
        is_indexed
            || is_whole && !Looks::of(name).is_random() && !is_made_up && !looks.is_very_random()
            || name.len() > 5 && name.contains(&b'_') && is_name(name) && !looks.is_very_random()
    };
    let starts_with_sigil = b"%@&*!:?\\#+,.)<{[".has(value.at(0)) && looks.digits < 2 && looks.bits < 8;
    let slots = value.array_windows().filter(|pair| matches!(pair, [b'%', b's' | b'v' | b'd' | b'q' | b'r'])).count();
    let is_format = slots > 0 && (looks.bits < 12 || slots > 1 && looks.digits == 0);
    is_enclosed && (!looks.is_random() || !looks.has_both_cases() && value.len() < 20 && looks.digits < 5)
        || starts_with_sigil
        || is_format
        || memchr::memchr_iter(b'$', value).any(is_variable)
        || SLOTS.iter().any(has_slot)
}

/// A regular expression, a list of rules, a document, or the armour that another reader deals with.
fn is_structure(value: &[u8], looks: Looks) -> bool {
    const SIGNS: [&str; 11] = ["[a-z", "[A-Z", "[0-9", "a-z]", "0-9]", "\\d{", "\\w+", "\\s*", "(?=.", "\":\"", "\": "];
    let is_word = |piece: &[u8]| lexicon::is(&piece[..ALPHANUMERIC.end(piece, 0)], Role::Setting);
    value.starts_with(b"-----")
        || matches!(value, [b'/', b'(' | b'^', rest @ ..] if rest.holds(")/") || rest.holds("$/") || rest.holds(")|(") || rest.holds("/g"))
        || SIGNS.iter().any(|sign| value.holds(sign))
        || value.trim_ascii_end().contains(&b'\n') && (looks.has_blank || !looks.is_very_random())
        || value.contains(&b'|') && value.split(|&byte| byte == b'|').any(is_word) && !looks.is_very_random()
}

fn is_blanked(value: &[u8], looks: Looks) -> bool {
    let dots = value.position_of("...").or_else(|| value.position_of("…"));
    let is_shortened = |dots: usize| {
        let is_edge = dots + 3 == value.len() || dots == 0 || is_ellipsis(&value[dots..]) && !looks.has_symbol;
        let last_word = &value[ALPHANUMERIC.start(value, dots)..dots];
        is_edge && (last_word.len() < 24 || base64::content(last_word) == Content::Text)
    };
    is_masked(value) || dots.is_some_and(is_shortened)
}

fn is_instruction(value: &[u8], looks: Looks) -> bool {
    // A short word may turn up in random text by chance.
    words(value).any(|word| (word.len() > 5 || !looks.is_random()) && lexicon::is(word, Role::StandIn))
}

/// A URL, a path, a file name, or the address of a secret in a store.
pub(super) fn is_location(value: &[u8], looks: Looks) -> bool {
    if BASE64_URL.has_all(value) {
        return false;
    }
    let scheme = &value[..ALPHANUMERIC.end(value, 0)];
    let last = value.backward(value.len(), |byte| byte.is_ascii_alphanumeric());
    let is_word = |piece: &&[u8]| {
        piece.len() >= 3
            && piece.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'.' | b'_'))
            && Looks::of(piece).is_wordy()
    };
    let is_path = || {
        let folders = || value.split(|&byte| byte == b'/' || byte == b'\\');
        let is_rooted = matches!(value, [b'/' | b'~' | b'.', ..] | [_, b':', b'\\' | b'/', ..]);
        let starts_with_folder = folders().nth(1).is_some_and(|first| is_word(&first));
        let words =
            folders().filter(is_word).count() + usize::from(is_rooted && (starts_with_folder || !looks.is_random()));
        words >= 2 || looks.digits == 0 && (looks.is_wordy() || is_rooted && !looks.has_upper && !looks.is_random())
    };
    let is_tag = &value[last..] == b"latest" || (1..=3).contains(&(value.len() - last)) && value[last].is_ascii_digit();
    let has_scheme = |at: usize| at >= 2 && value[at - 2..at].iter().all(u8::is_ascii_alphanumeric);
    let attribute = &value.rest(scheme.len() + 1)[..NAME.end(value.rest(scheme.len() + 1), 0)];
    let has_query = !looks.has_upper
        && !looks.is_very_random()
        && value
            .position_of("?")
            .is_some_and(|at| value.at(NAME.end(value, at + 1)) == b'=' && NAME.end(value, at + 1) > at + 4);
    let has_attributes = value.at(scheme.len()) == b':'
        && scheme.len() > 3
        && !looks.has_upper
        && value.at(scheme.len() + 1 + attribute.len()) == b'='
        && words(attribute).any(|word| lexicon::is(word, Role::About));
    value.position_of("://").is_some_and(has_scheme)
        || has_attributes
        || has_query
        || !looks.has_upper && mail_user(value, looks).is_some_and(|user| user > 1 && last > user + 3)
        || value.at(scheme.len()) == b':' && scheme.at(0).is_ascii_lowercase() && lexicon::is(scheme, Role::Store)
        || value.before(last) == b'.'
            && (lexicon::is(&value[last..], Role::Extension) || &value[last..] == b"key")
            && (!looks.has_symbol || looks.digits == 0 && !looks.has_upper)
        || value.before(last) == b':' && is_tag && !looks.has_upper && !looks.is_random()
        || memchr::memchr2(b'/', b'\\', value).is_some() && is_path()
}

/// The length of the user's name, if `value` has the form of a mail address.
fn mail_user(value: &[u8], looks: Looks) -> Option<usize> {
    let user = NAME.end(value, 0);
    let has_ending = || value.before(ALPHANUMERIC.start(value, value.len())) == b'.';
    (looks.digits == 0 && value.at(user) == b'@' && NAME.has_all(&value[user + 1..]) && has_ending()).then_some(user)
}

/// A mail address in any case. A chosen password can have this form too, so it counts only in a loose place.
pub(super) fn is_mailbox(value: &[u8], looks: Looks) -> bool {
    mail_user(value, looks).is_some() && lexicon::is(&value[ALPHANUMERIC.start(value, value.len())..], Role::Extension)
}

/// A version, a date, an address or a duration.
fn is_quantity(value: &[u8], looks: Looks) -> bool {
    static OPERATOR: Class = Class::of("^~<>=v -");
    static DATE: Class = Class::of("0123456789-:.,/+TZ ");
    let start = OPERATOR.end(value, 0);
    let end = value.forward(start, |byte| byte.is_ascii_digit());
    (1..=4).contains(&(end - start))
        && match value.at(end) {
            b'.' => {
                !looks.is_very_random()
                    && !looks.has_upper
                    && (value.at(end + 1).is_ascii_digit() || value.at(end + 1) == b'x')
            }
            b'x' => value.len() <= 18 && value.strip_prefix(b"0x").is_some_and(|digits| HEX.has_all(digits)),
            // The epoch of a package's version.
            b':' if end - start == 1 && value.up_to(6).contains(&b'.') => is_quantity(value.rest(end + 1), looks),
            b'-' | b':' | b'/' => DATE.has_all(value) && value.len() < 30,
            _ => lexicon::is(value.rest(end).trim_ascii_start(), Role::Unit),
        }
}

fn is_public(value: &[u8]) -> bool {
    const SEALED: [&str; 5] = ["ENC[", "ENC(", "{cipher}", "$ANSIBLE_VAULT", "@Microsoft.KeyVault"];
    let is_public_armour = || value.starts_with(b"LS0tLS1CRUdJTi") && !base64::decode(value.up_to(64)).holds("PRIVATE");
    formats::is_public(value)
        || SEALED.iter().any(|prefix| value.starts_with(prefix.as_bytes()))
        || value.len() >= 56
            && (matches!(base64::content(value), Content::Public | Content::File) || is_public_armour())
}

/// Base64 of JSON that says where a listing goes on.
fn is_cursor(value: &[u8]) -> bool {
    let is_position = |key: &[u8]| {
        BASE64_URL.has_all(key)
            && Looks::of(key).is_wordy()
            && words(key).any(|word| {
                ["after", "before", "cursor", "offset", "page", "next", "last"]
                    .iter()
                    .any(|position| word.eq_ignore_ascii_case(position.as_bytes()))
            })
    };
    value.starts_with(b"eyJ")
        && base64::decode_text(value).is_some_and(|json| json.split(|&byte| byte == b'"').any(is_position))
}
