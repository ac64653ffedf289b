//! What stands where a secret could, without being one.

use crate::bytes::{Class, Text, Words, words};
use crate::encoded::{self, Content};
use crate::judge::shape::{has_lower, has_upper, is_masked, is_random, is_wordy};
use crate::placeholder;

/// Whether `value` refers to a secret, describes one, or is plainly something else.
pub(crate) fn is_stand_in(value: &[u8]) -> bool {
    is_template(value)
        || is_masked(value)
        || is_example(value)
        || is_location(value)
        || is_quantity(value)
        || is_public(value)
        || is_cursor(value)
}

fn is_template(value: &[u8]) -> bool {
    let enclosed = matches!(
        (value.at(0), value.before(value.len())),
        (b'<', b'>') | (b'{', b'}') | (b'[', b']') | (b'(', b')') | (b'%', b'%') | (b'@', b'@') | (b'_', b'_')
    );
    let has_slot = value.array_windows().any(|pair| matches!(pair, b"{{" | b"<%" | b"{%" | b"{}"))
        || value.holds(placeholder::OPENING);
    let opens = value.array_windows().any(|pair| matches!(pair, b"${" | b"$(" | b"#{" | b"%{" | b"%(" | b"\\("));
    let starts_with_sigil = matches!(
        value.at(0),
        b'$' | b'%' | b'@' | b'&' | b'*' | b'!' | b':' | b'?' | b'<' | b'{' | b'[' | b'\\' | b'^' | b'#'
    );
    let has_variable = || {
        value.contains(&b'$')
            && !has_lower(value.rest(value.backward(value.len(), |byte| byte != b'$')))
            && value.contains(&b'_')
    };
    enclosed
        || has_slot
        || (opens && (starts_with_sigil || !is_random(value)))
        || (starts_with_sigil && (!is_random(value) || !has_lower(value) || value.len() < 8))
        || ((value.contains(&b'{') || value.contains(&b'<') || value.holds("%s") || has_variable())
            && !is_random(value))
}

fn is_example(value: &[u8]) -> bool {
    static EXAMPLES: Words<128> = Words::new(
        "your yours yourpassword yourtoken yourapikey yourkey yoursecret example placeholder changeme change changeit
         replace replaceme insert enter paste here redacted masked hidden removed filtered scrubbed omitted censored
         sensitive dummy fake sample mock todo tbd fixme xxx xxxx yyy yyyy zzz foo bar baz foobar mypassword mysecret
         mytoken mykey mypass somepassword",
    );
    // A short word may turn up in random text by chance, so it counts only between separators.
    let is_separate = |word: &[u8]| value.split(|byte| !byte.is_ascii_alphanumeric()).any(|piece| piece == word);
    words(value)
        .any(|word| EXAMPLES.has(word) && (word.len() > 5 || is_wordy(value) || (word.len() > 3 && is_separate(word))))
}

/// A URL, a path, a file name, or the address of a secret in a store.
pub(super) fn is_location(value: &[u8]) -> bool {
    static SCHEMES: Words<64> = Words::new(
        "arn vault file env ref secret secretref keyring keychain classpath ssm urn sha256 sha512 sha1 md5 kms alias
         workspace npm link exec cmd data",
    );
    static EXTENSIONS: Words<64> = Words::new(
        "pem key crt cer pub p12 pfx p8 jks json txt yaml yml env gpg asc age enc conf cfg ini toml xml js ts py rs go sh
         html md com org net io internal local",
    );
    let scheme_end = value.forward(0, |byte| byte.is_ascii_alphanumeric());
    let extension = value.backward(value.len(), |byte| byte.is_ascii_alphanumeric());
    let is_word =
        |piece: &&[u8]| piece.len() >= 3 && piece.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'.' | b'_'));
    let is_path = || {
        let starts_like_one = matches!(value, [b'/' | b'~' | b'.', ..] | [_, b':', b'\\' | b'/', ..]);
        let word_count = value.split(|&byte| byte == b'/' || byte == b'\\').filter(is_word).count();
        let starts_with_folder = value.rest(1).split(|&byte| byte == b'/').next().is_some_and(|piece| is_word(&piece));
        word_count + usize::from(starts_like_one && (starts_with_folder || !is_random(value))) >= 2 || is_wordy(value)
    };
    value.holds("://")
        || is_tagged(value)
        || value.len() - extension == 40 && value.before(extension) == b'#' && value.contains(&b'/')
        || (value.at(scheme_end) == b':'
            && scheme_end > 2
            && SCHEMES.has(&value[..scheme_end])
            && has_lower(&value[..1]))
        || (value.before(extension) == b'.' && EXTENSIONS.has(&value[extension..]))
        || ((value.contains(&b'/') || value.contains(&b'\\')) && is_path())
        || ["ENC[", "ENC(", "{cipher}", "$ANSIBLE_VAULT", "@Microsoft.KeyVault", "-----"]
            .iter()
            .any(|prefix| value.starts_with(prefix.as_bytes()))
}

/// A version, a date, an address or a duration.
fn is_quantity(value: &[u8]) -> bool {
    static OPERATOR: Class = Class::of("^~<>=v -");
    static DATE: Class = Class::of("0123456789-:.,/+TZ ");
    static UNITS: Words<64> =
        Words::new("ms s m h d w y min sec px em rem kb mb gb k days hours minutes seconds bytes bit bits");
    let digits = OPERATOR.end(value, 0)..value.forward(OPERATOR.end(value, 0), |byte| byte.is_ascii_digit());
    (1..=4).contains(&digits.len())
        && match value.at(digits.end) {
            b'.' => value.at(digits.end + 1).is_ascii_digit() || value.at(digits.end + 1) == b'x',
            b'x' => value.starts_with(b"0x") && value.len() <= 18,
            // The epoch of a package's version.
            b':' if digits.len() == 1 && value.up_to(6).contains(&b'.') => is_quantity(value.rest(digits.end + 1)),
            b'-' | b':' | b'/' => DATE.has_all(value),
            _ => UNITS.has(value.rest(digits.end)),
        }
}

fn is_public(value: &[u8]) -> bool {
    const PREFIXES: [&str; 12] = [
        "pk_live_",
        "pk_test_",
        "pk.eyJ",
        "pk-lf-",
        "phc_",
        "sb_publishable_",
        "ssh-",
        "ecdsa-",
        "sha256-",
        "sha384-",
        "sha512-",
        "SHA256:",
    ];
    let is_public_pem = || value.starts_with(b"LS0tLS1CRUdJTi") && !encoded::decode(value.up_to(64)).holds("PRIVATE");
    PREFIXES.iter().any(|prefix| value.starts_with(prefix.as_bytes()))
        // A sealed secret, which only the cluster can read.
        || (value.len() >= 256 && matches!(value, [b'A', b'g', b'A'..=b'D', ..]))
        || (value.starts_with(b"age1") && value.len() == 62)
        || (value.starts_with(b"0x") && value.len() == 42)
        || (value.len() >= 56
            && (matches!(encoded::content(value), Content::Public | Content::File) || is_public_pem()))
}

/// Base64 of JSON that says where a listing goes on.
fn is_cursor(value: &[u8]) -> bool {
    static POSITIONS: Words<16> = Words::new("after before cursor offset page next last");
    value.starts_with(b"eyJ")
        && encoded::decode_text(value).is_some_and(|json| {
            json.split(|&byte| byte == b'"').any(|key| is_wordy(key) && words(key).any(|word| POSITIONS.has(word)))
        })
}

/// `name:latest` and `name:3`
fn is_tagged(value: &[u8]) -> bool {
    let tag = value.backward(value.len(), |byte| byte != b':');
    let is_version =
        &value[tag..] == b"latest" || value.len() - tag <= 3 && value[tag..].iter().all(u8::is_ascii_digit);
    tag > 1 && is_version && is_wordy(&value[..tag]) && !has_upper(value)
}
