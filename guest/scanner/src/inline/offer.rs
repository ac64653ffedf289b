//! The one way in which a detector reports a value that stands under a name.

use std::ops::Range;

use crate::bytes::{NAME, Text};
use crate::detect::{Line, Source};
use crate::inline::literal;
use crate::judge::name::Name;
use crate::judge::{self, Setting, shape};

/// Reports `value` if it is a secret under `name`.
pub(crate) fn offer(line: &mut Line, value: Range<usize>, name: Name, setting: Setting) -> bool {
    let value = literal::without_escaped_quotes(line.text, value);
    let secret = literal::without_scheme(line.text, value.clone());
    // A scheme vouches for what follows it.
    let (name, setting) = match line.text.before(secret.start) {
        // `Token token=…`: the field is found by its own name.
        b' ' if secret != value && line.text[secret.clone()].begins_ignoring_case("token=") => return false,
        b' ' if secret != value => (Name::TOKEN, Setting::Quoted),
        _ => (name, setting),
    };
    let user_end = NAME.end(line.text.up_to(secret.end.min(secret.start + 64)), secret.start);
    if matches!(line.text[user_end..secret.end], [b':', b'$', _, _, b'$', ..] | [b':', b'$', b'a', b'p', b'r', ..]) {
        // A line of `.htpasswd`, whose hash is found by its form.
        return false;
    }
    if name.kind == "credential"
        && user_end < secret.end
        && is_login(&line.text[secret.clone()], user_end - secret.start)
    {
        // `user:password`
        return offer(line, user_end + 1..secret.end, Name::PASSWORD, Setting::Loose);
    }
    if name.is_plural && is_list_of_keys(&line.text[secret.clone()], name) {
        let mut start = secret.start;
        for key in line.text[secret].split(|&byte| byte == b',') {
            line.report(start..start + key.len(), name.kind, Source::Context);
            start += key.len() + 1;
        }
        return true;
    }
    let text = &line.text[secret.clone()];
    let is_secret = judge::is_secret(text, name, setting) || (secret != value && super::is_basic_login(text));
    if is_secret {
        line.report(secret, name.kind, Source::Context);
    }
    is_secret
}

fn is_list_of_keys(value: &[u8], name: Name) -> bool {
    value.contains(&b',') && value.split(|&byte| byte == b',').all(|key| judge::is_secret(key, name, Setting::Bare))
}

/// `user:password` or `user/password`, with the separator at `at`.
fn is_login(value: &[u8], at: usize) -> bool {
    let user = &value[..at];
    match value[at] {
        b':' => !shape::is_random(user),
        b'/' => at >= 4 && !shape::has_upper(user) && !value[at + 1..].contains(&b'/'),
        _ => false,
    }
}
