//! Hashes of passwords, which can be cracked, and so are hidden with their salts.

use std::ops::Range;

use crate::bytes::{Class, Text, Words};
use crate::detect::{Line, Source};
use crate::judge::shape;

/// The forms of crypt(3), PHC, Django, Werkzeug, PostgreSQL, MySQL and LDAP. The run is the digest at the end.
pub(super) fn password_hash(line: &mut Line, digest: &Range<usize>) -> bool {
    static INSIDE: Class = Class::alphanumeric_and("./+$=,-_:");
    static DIGEST: Class = Class::alphanumeric_and("./+=");
    static CRYPT_IDS: Words<64> = Words::new(
        "1 2 2a 2b 2x 2y 5 6 7 8 9 y gy p h s apr1 md5 sha1 argon2i argon2d argon2id scrypt pbkdf2 pbkdf2-sha256
         pbkdf2-sha512 bcrypt-sha256",
    );
    const LABELS: [&str; 7] =
        ["pbkdf2_sha256$", "pbkdf2_sha1$", "pbkdf2:sha", "scrypt:", "scrypt$", "SCRAM-SHA-256$", "sha256$"];
    let text = line.text;
    if text.at(digest.end) == b'$' || !DIGEST.has_all(&text[digest.clone()]) || digest.len() > 256 {
        return false;
    }
    let near = digest.start.saturating_sub(200);
    let head = &text[near..digest.start];
    let word = INSIDE.start(head, head.len());
    let start = match head.before(head.len()) {
        b'}' => ["{SSHA}", "{SHA}", "{SSHA256}", "{SSHA512}", "{MD5}", "{SMD5}"]
            .iter()
            .find(|label| head.ends_with(label.as_bytes()))
            .map(|label| head.len() - label.len()),
        b'*' => {
            (digest.len() == 40 && shape::is_hex(&text[digest.clone()]) && !shape::has_lower(&text[digest.clone()]))
                .then(|| head.len() - 1)
        }
        _ if !head[word..].contains(&b'$') => None,
        last => {
            LABELS.iter().find_map(|label| head[word..].position_of(label)).map(|offset| word + offset).or_else(|| {
                let id = |at: usize| &head[at + 1..head.forward(at + 1, |byte| byte != b'$')];
                let is_start =
                    |&at: &usize| head[at] == b'$' && CRYPT_IDS.has(id(at)) && at + id(at).len() + 1 < head.len();
                (word..head.len()).find(is_start).filter(|_| last == b'$')
            })
        }
    };
    let Some(start) =
        start.filter(|_| shape::is_random(&text[digest.clone()]) && !shape::is_masked(&text[digest.clone()]))
    else {
        return false;
    };
    line.report(near + start..digest.end, "password-hash", Source::Format);
    true
}
