//! Stand-ins: values that take a secret's place without being one, such as `${TOKEN}`, `<your key>` or a path.
//!
//! A few forms prove it. The others, such as a template's slot or a path, also turn up by chance in generated passwords,
//! so they are only features for the model to weigh.

use crate::knowledge::formats;
use crate::knowledge::lexicon::{self, Role};
use crate::placeholder;
use crate::text::base64::{self, Content};
use crate::text::looks::{Looks, is_masked};
use crate::text::{ALPHANUMERIC, BASE64_URL, Class, HEX, IDENTIFIER, NAME, Text, words};

/// How a template or a program refers to a variable.
const SLOTS: [(&str, u8); 9] = [
    ("${", b'}'),
    ("$(", b')'),
    ("#{", b'}'),
    ("%{", b'}'),
    ("%(", b')'),
    ("\\(", b')'),
    ("{{", b'}'),
    ("<%", b'>'),
    ("{%", b'}'),
];
/// What regular expressions, format strings and JSON are known by.
const PATTERN_SIGNS: [&str; 14] =
    ["[a-z", "[A-Z", "[0-9", "a-z]", "0-9]", "\\d{", "\\w+", "\\s*", "(?", "\":", ".*", "%s", "%v", "%d"];
/// How tools mark what they have encrypted.
const SEALED: [&str; 6] = ["ENC[", "ENC(", "encrypted:", "{cipher}", "$ANSIBLE_VAULT", "@Microsoft.KeyVault"];
/// The keys of a cursor, which says where a listing goes on.
const POSITIONS: [&str; 7] = ["after", "before", "cursor", "offset", "page", "next", "last"];
/// Base64 of `-----BEGIN`.
const ENCODED_ARMOUR: &[u8] = b"LS0tLS1CRUdJTi";
/// Shorter base64 cannot be told from a key by its content.
const SHORTEST_DOCUMENT: usize = 56;
/// A number in hex with more digits than a machine word has is a key.
const WORD_DIGITS: usize = 16;
/// A word of fewer letters may turn up in random text by chance.
const SHORTEST_SURE_WORD: usize = 6;

/// Whether `value` refers to a secret, describes one, or is plainly something else.
pub fn is_stand_in(value: &[u8]) -> bool {
    let value = value.trim_ascii();
    value.is_empty() || lexicon::is(value, Role::Setting) || is_obvious_stand_in(value, Looks::of(value))
}

/// Decides by rules alone, for a value with no name or context that the model could weigh.
pub(super) fn is_obvious_stand_in(value: &[u8], looks: Looks) -> bool {
    const FORMS: [fn(&[u8]) -> bool; 7] =
        [has_slot, is_enclosed, starts_with_variable, is_pattern, is_shortened, is_file_name, is_quantity];
    // Most secrets end here: every form has a sign or a word in it.
    if looks.is_very_random() && BASE64_URL.has_all(value) {
        return false;
    }
    let is_wordy_form = || FORMS.iter().any(|form| form(value)) || starts_with_store(value);
    is_address(value)
        || path_words(value) >= 2
        || !looks.is_very_random() && is_instruction(value, looks)
        || !looks.is_random() && is_wordy_form()
        || !looks.is_very_random() && harmless_reason(value).is_some()
}

/// Why `value` is no secret under any name.
pub(super) fn harmless_reason(value: &[u8]) -> Option<&'static str> {
    type Test = fn(&[u8]) -> bool;
    const TESTS: [(Test, &str); 8] = [
        (placeholder::is_left_in, "a placeholder"),
        (is_whole_slot, "a reference or a template"),
        (is_address, "a path or an address"),
        (is_json, "a pattern or a structure"),
        (is_masked, "masked or shortened"),
        (is_public, "public or encrypted"),
        (is_cursor, "a cursor"),
        (formats::is_sample, "a manual's sample"),
    ];
    TESTS.iter().find(|(test, _)| test(value)).map(|&(_, reason)| reason)
}

/// `${NAME}` or `{{ name }}`, and nothing else.
fn is_whole_slot(value: &[u8]) -> bool {
    let inside = match value {
        [b'{', b'{', inside @ .., b'}', b'}'] | [b'$', b'{', inside @ .., b'}'] => inside,
        _ => return false,
    };
    NAME.has_all(inside.trim_ascii())
}

/// A JSON object is no secret as a whole. Its values are judged one by one.
fn is_json(value: &[u8]) -> bool {
    value.starts_with(b"{\"") && value.holds("\":")
}

pub(super) fn has_slot(value: &[u8]) -> bool {
    SLOTS.iter().any(|&(opening, closing)| value.position_of(opening).is_some_and(|at| value[at..].contains(&closing)))
}

pub(super) fn is_enclosed(value: &[u8]) -> bool {
    const ENDS: [&[u8; 2]; 8] = [b"<>", b"{}", b"[]", b"()", b"%%", b"@@", b"__", b"``"];
    ENDS.contains(&&[value.at(0), value.before(value.len())])
}

/// `$name`, but not `$Name1`, which a person may have chosen, nor a random value that starts so.
pub(super) fn starts_with_variable(value: &[u8]) -> bool {
    value.strip_prefix(b"$").is_some_and(|rest| {
        let name = &rest[..IDENTIFIER.end(rest, 0)];
        let looks = Looks::of(name);
        !(looks.is_random() || looks.has_both_cases() && name.before(name.len()).is_ascii_digit())
    })
}

pub(super) fn is_pattern(value: &[u8]) -> bool {
    PATTERN_SIGNS.iter().any(|sign| value.holds(sign))
}

pub(super) fn is_shortened(value: &[u8]) -> bool {
    value.holds("...") || value.holds("…")
}

/// Whether a word says that the value has yet to be filled in.
pub(super) fn is_instruction(value: &[u8], looks: Looks) -> bool {
    words(value)
        .any(|word| (word.len() >= SHORTEST_SURE_WORD || !looks.is_random()) && lexicon::is(word, Role::StandIn))
}

/// A URL is no secret as a whole. Its password and parameters are judged one by one.
fn is_address(value: &[u8]) -> bool {
    value.position_of("://").is_some_and(|at| at - ALPHANUMERIC.start(value, at) >= 2)
}

/// `vault:…` or `arn:…`
pub(super) fn starts_with_store(value: &[u8]) -> bool {
    let scheme = &value[..ALPHANUMERIC.end(value, 0)];
    value.at(scheme.len()) == b':' && scheme.at(0).is_ascii_lowercase() && lexicon::is(scheme, Role::Store)
}

/// Whether it ends as the name of a file or a host does.
pub(super) fn is_file_name(value: &[u8]) -> bool {
    let (stem, ending) = value.split_at(ALPHANUMERIC.start(value, value.len()));
    stem.ends_with(b".") && (ending == b"key" || lexicon::is(ending, Role::Extension))
}

/// If `value` has slashes, how many of the parts between them are words. A root counts as one.
pub(super) fn path_words(value: &[u8]) -> usize {
    static FOLDER: Class = Class::of("abcdefghijklmnopqrstuvwxyz-._");
    if memchr::memchr2(b'/', b'\\', value).is_none() {
        return 0;
    }
    let is_word = |part: &&[u8]| part.len() >= 3 && FOLDER.has_all(part) && Looks::of(part).is_wordy();
    let is_rooted = matches!(value, [b'/' | b'~' | b'.', ..] | [_, b':', b'\\' | b'/', ..]);
    let parts = || value.split(|byte| b"/\\".has(*byte));
    let starts_as_path = parts().nth(1).is_some_and(|first| is_word(&first)) || Looks::of(value).is_wordy();
    parts().filter(is_word).count() + usize::from(is_rooted && starts_as_path)
}

/// A version, a date, a network address, a duration or a constant in hex.
pub(super) fn is_quantity(value: &[u8]) -> bool {
    static OPERATOR: Class = Class::of("^~<>=v -");
    static DATE: Class = Class::of("0123456789-:.,/+TZ ");
    let number = value.rest(OPERATOR.end(value, 0));
    let (digits, rest) = number.split_at(number.forward(0, |byte| byte.is_ascii_digit()));
    (1..="2000".len()).contains(&digits.len())
        && match rest {
            [b'.', b'0'..=b'9' | b'x', ..] => true,
            [b'x', hex @ ..] => digits == b"0" && (1..=WORD_DIGITS).contains(&HEX.end(hex, 0)),
            [b'-' | b':' | b'/', ..] => DATE.has_all(rest),
            _ => lexicon::is(rest.trim_ascii_start(), Role::Unit),
        }
}

fn is_public(value: &[u8]) -> bool {
    let is_public_document = || {
        matches!(base64::content(value), Content::Public | Content::File)
            || value.starts_with(ENCODED_ARMOUR) && !base64::decode(value.up_to(64)).holds("PRIVATE")
    };
    // The reader of armour deals with what is private in it.
    value.starts_with(b"-----")
        || formats::is_public(value)
        || SEALED.iter().any(|prefix| value.starts_with(prefix.as_bytes()))
        || value.len() >= SHORTEST_DOCUMENT && is_public_document()
}

/// Base64 of JSON that says where a listing goes on.
fn is_cursor(value: &[u8]) -> bool {
    let is_position = |word: &[u8]| POSITIONS.iter().any(|position| word.eq_ignore_ascii_case(position.as_bytes()));
    let is_key = |key: &[u8]| BASE64_URL.has_all(key) && Looks::of(key).is_wordy() && words(key).any(is_position);
    value.starts_with(b"eyJ")
        && base64::decode_text(value).is_some_and(|json| json.split(|&byte| byte == b'"').any(is_key))
}
