//! Passwords in URLs and other ways of writing a login next to its host.

use crate::bytes::{Class, NAME, Text};
use crate::detect::Line;
use crate::inline::offer;
use crate::judge::name::Name;
use crate::judge::{Setting, shape};
use crate::multiline::gutter;

const LONGEST_LOGIN: usize = 2048;

/// Looks at what precedes the `@` at `at`, back to `from` at most. Returns how far the line is dealt with.
pub(crate) fn url_password(line: &mut Line, mut at: usize, from: usize) -> usize {
    static DELIMITERS: Class = Class::of(" \t\"'`\\");
    let text = line.text;
    let near = from.max(at.saturating_sub(LONGEST_LOGIN));
    let word = near + text[near..at].backward(at - near, |byte| !DELIMITERS.has(byte));
    let Some(authority) = memchr::memmem::rfind(&text[word..at], b"://").map(|offset| word + offset + 3) else {
        without_scheme(line, word, at);
        return at + 1;
    };
    // A password may hold an unescaped `@`, and then the host follows the last one.
    let rest = text.rest(at).up_to(128);
    let end = rest.forward(0, |byte| !DELIMITERS.has(byte) && !matches!(byte, b'/' | b'?' | b','));
    at += memchr::memrchr(b'@', &rest[..end]).unwrap_or(0);

    let login = &text[authority..at];
    let colon = login.forward(0, |byte| byte != b':');
    let (user, password) = (&login[..colon], login.rest(colon + 1));
    let port_end = password.forward(0, |byte| byte.is_ascii_digit());
    let is_port =
        port_end > 1 && matches!(password.at(port_end), b'/' | b'?' | b';' | b',') && !shape::is_random(password);
    // The login of Oracle's sample database, and so of many manuals.
    let is_sample = login == b"scott:tiger";
    if user.contains(&b'/') || user.contains(&b'?') || user.starts_with(b"[") || is_port || is_sample {
        return at + 1;
    }
    let is_filler = password.is_empty() || password == b"x-oauth-basic" || password == b"x";
    if is_filler {
        // Sentry's addresses carry a public key there.
        if text[..authority].ends_with(b"https://") && !rest.holds("sentry") && !rest.holds("ingest")
            || text[..authority].ends_with(b"nats://")
        {
            offer(line, authority..authority + colon, Name::TOKEN, Setting::Loose);
        }
    } else {
        // No login is valid at this reserved name, unless someone has put it in place of the real host.
        let is_example = text[at..NAME.end(text, at + 1)] == *b"@example.com";
        offer(line, authority + colon + 1..at, Name::PASSWORD, if is_example { Setting::Loose } else { Setting::Data });
    }
    at + 1
}

/// Go's `user:password@tcp(host)`, Oracle's `user/password@host`, and a URL's login on its own.
fn without_scheme(line: &mut Line, word: usize, at: usize) {
    let text = line.text;
    let host = text.rest(at + 1);
    let is_go = host.starts_with(b"tcp(") || host.starts_with(b"unix(");
    let before = &text[word..at];
    let is_oracle = before.holds("oracle:")
        || ["sqlplus ", "expdp ", "impdp ", "rman ", "connect "]
            .iter()
            .any(|program| text[word.saturating_sub(40)..word].holds(program));
    let user =
        word + before.position_of("=").filter(|&equals| NAME.has_all(&before[..equals])).map_or(0, |equals| equals + 1);
    let separator = text[..at].forward(user, |byte| if is_oracle { byte != b'/' } else { NAME.has(byte) });
    let host_end = NAME.end(host.up_to(128), 0);
    let names_host = host[..host_end].contains(&b'.') && host.at(0).is_ascii_alphabetic()
        || matches!(host.at(host_end), b':' | b'/') && !host.starts_with(b"sha");
    if separator < at
        && separator > user
        && (is_oracle || text[separator] == b':' && (is_go || names_host))
        && &text[user..separator] != b"mailto"
    {
        offer(
            line,
            separator + 1..at,
            Name::PASSWORD,
            if is_go || is_oracle { Setting::Quoted } else { Setting::Loose },
        );
    }
}

/// A line of `.pgpass`: `host:port:database:user:password`
pub(crate) fn pgpass(line: &mut Line) {
    static FIELD: Class = Class::alphanumeric_and("_-.*@");
    let text = line.text.trim_ascii_end();
    if text.len() > 512 || memchr::memchr_iter(b':', text).count() < 4 {
        return;
    }
    // A host and a port look like grep's file name and line number, so the line is tried with and without a gutter.
    for start in [gutter::content(text).start, gutter::indentation_end(text, 0)] {
        let mut fields = text[start..].splitn(5, |&byte| byte == b':');
        let [Some(host), Some(port), Some(database), Some(user), Some(password)] =
            std::array::from_fn(|_| fields.next())
        else {
            continue;
        };
        let is_port = port == b"*" || (4..=5).contains(&port.len()) && port.iter().all(u8::is_ascii_digit);
        let is_name = |field: &[u8]| field == b"*" || field.at(0).is_ascii_alphabetic() && FIELD.has_all(field);
        let is_host =
            !host.is_empty() && FIELD.has_all(host) && !(host.len() == 4 && host.iter().all(u8::is_ascii_hexdigit));
        if is_port && is_host && is_name(database) && is_name(user) && !password.contains(&b' ') {
            let setting = if port == b"5432" || port == b"*" { Setting::Quoted } else { Setting::Loose };
            offer(line, text.len() - password.len()..text.len(), Name::PASSWORD, setting);
            return;
        }
    }
}
