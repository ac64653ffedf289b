//! Logins and keys in URLs and in the addresses of databases, and files of passwords with colons between their fields.

use std::ops::Range;

use super::mark::Form;
use super::reader::{Cursor, Label, Line, Reader};
use super::site::name_in_front;
use crate::filter::LONG_RUN;
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::knowledge::name::Name;
use crate::text::looks::Looks;
use crate::text::{BASE64_URL, Class, NAME, Text, words};

const LONGEST: usize = 2048;
const PASSWORD_FILE: Label = Label { name: Name::of(Sense::Password, "password", "password-file"), text: b"" };
static HOST: Class = Class::alphanumeric_and("-._");

fn is_in_address(byte: u8) -> bool {
    byte > b' ' && byte != b'"'
}

/// Whether the `@` at `at` has anything but a user's name in front of it.
#[inline]
pub(super) fn may_end_login(text: &[u8], at: usize) -> bool {
    let start = NAME.start(text, at);
    is_in_address(text.before(at))
        && (is_in_address(text.before(start)) || start == 0 && at > 0 && !text[0].is_ascii())
        && text.at(at + 1) > b' '
}

/// Offers the password in front of the `@` at `at`.
pub(super) fn login(reader: &mut Reader, line: Line, at: usize) {
    let text = line.text;
    let floor = reader.progress[Cursor::Addresses as usize].max(at.saturating_sub(LONGEST)).max(line.start).min(at);
    let start = floor + text[floor..at].backward(at - floor, is_in_address);
    let at = last_at(text.up_to(at + LONGEST / 8), at);
    reader.advance(Cursor::Addresses, at + 1);
    let host = &text[at + 1..HOST.end(text, at + 1)];
    let Some(slashes) = memchr::memmem::rfind(&text[start..at], b"://") else {
        return without_scheme(reader, line, start, at);
    };

    let (variable, has_operator) =
        name_in_front(text, text.backward(start + slashes, |byte| byte.is_ascii_alphanumeric() || b"+-.".has(byte)));
    let name = if has_operator { &text[variable] } else { b"" };
    let user = start + slashes + 3;
    let colon = text[..at].forward(user, |byte| !b":/?#".has(byte));
    let after_number = text.forward(colon + 1, |byte| byte.is_ascii_digit());
    let token = Label { name: Name::of(Sense::Ambiguous, "token", "url-user"), text: name };
    if colon == at {
        reader.offer(token, user..at, Form::Adjacent);
    } else if text[colon] == b':'
        && !(after_number > colon + 1
            && b"/?".has(text[after_number])
            && !Looks::of(&text[colon..at]).is_random_mixed_case())
    {
        let is_from_manual = text[colon + 1..at].iter().all(u8::is_ascii_alphabetic)
            && words(host).any(|word| lexicon::is(word, Role::StandIn));
        let label = Label { name: Name::of(Sense::Password, "password", "url-password"), text: name };
        if !reader.offer(label, colon + 1..at, if is_from_manual { Form::Adjacent } else { Form::Data }) {
            reader.offer(token, user..colon, Form::Adjacent);
        }
    }
}

/// A password may hold an `@` too. The host follows the last one before anything that looks like a host and a path.
fn last_at(text: &[u8], mut at: usize) -> usize {
    loop {
        let host_end = HOST.end(text, at + 1);
        let host = &text[at + 1..host_end];
        let is_host =
            host.len() >= 2 && (Looks::of(host).is_wordy() || host.iter().filter(|&&byte| byte == b'.').count() > 1);
        let next = text.forward(at + 1, |byte| is_in_address(byte) && byte != b'@');
        if text.at(next) != b'@'
            || is_host && b":/?,'".has(text[host_end]) && (host.len() > 3 || text.at(host_end + 1).is_ascii_digit())
            || text[at..next].holds("://")
        {
            return at;
        }
        at = next;
    }
}

/// `user:password@tcp(host)`, `user:password@host:5432` and `user/password@//host`, or any host after a command
/// that takes such a login.
fn without_scheme(reader: &mut Reader, line: Line, start: usize, at: usize) {
    let text = line.text;
    let host_end = HOST.end(text, at + 1);
    let port_end = text.forward(host_end + 1, |byte| byte.is_ascii_digit());
    let has_port =
        text.at(host_end) == b':' && (2..=5).contains(&(port_end - host_end - 1)) && !NAME.has(text.at(port_end));
    let is_host = match text.at(host_end) {
        b'(' => host_end > at + 1,
        b'/' => host_end == at + 1,
        _ => has_port || words(line.before(start, LONGEST / 8)).any(|word| lexicon::is(word, Role::LoginCommand)),
    };
    let Some(separator) = text[start..at].iter().rposition(|byte| b":/".has(*byte)).filter(|_| is_host) else {
        return;
    };
    if NAME.has(text.before(start + separator)) {
        let label = Label { name: Name::of(Sense::Password, "password", "address-password"), text: b"" };
        reader.offer(label, start + separator + 1..at, Form::Adjacent);
    }
}

/// Offers each long part of the path of the URL at `url`, which starts after its scheme, if that is where a key goes:
/// anywhere in a hook's, and in a vendor's after the version of the API.
pub(super) fn key_in_path(reader: &mut Reader, url: Range<usize>) {
    let text = &reader.text[..url.end];
    let host = url.start..HOST.end(text, url.start);
    let mut previous = host.clone();
    while text.at(previous.end) == b'/' && previous.end < url.start + LONGEST / 8 {
        let part = previous.end + 1
            ..memchr::memchr(b'/', text.rest(previous.end + 1)).map_or(text.len(), |at| previous.end + 1 + at);
        let key = part.start..BASE64_URL.end(text, part.start);
        if key.len() >= LONG_RUN && key.end + 1 >= part.end {
            let follows_version = matches!(text[previous], [b'v', b'0'..=b'9']);
            let is_vendor_host = || words(&text[host.clone()]).any(|word| lexicon::entry(word).is_vendor());
            if words(&text[url.start..part.start]).any(|word| lexicon::is(word, Role::Hook))
                || follows_version && is_vendor_host()
            {
                reader.offer(
                    Label { name: Name::of(Sense::Token, "token", "url-path"), text: b"" },
                    key,
                    Form::Distant,
                );
            }
        }
        previous = part;
    }
}

/// Offers what follows `count` fields in a line of a password file.
pub(super) fn last_field(reader: &mut Reader, line: Line, count: usize) {
    let text = line.text;
    let start = text.backward(text.trim_ascii_end().len(), |byte| byte > b' ').max(line.start);
    let mut colons =
        memchr::memchr_iter(b':', &text[start..]).map(|at| start + at).filter(|&at| text.before(at) != b'\\');
    if let Some(colon) = colons.nth(count - 1).filter(|_| !line.bytes().starts_with(b"#")) {
        reader.offer(PASSWORD_FILE, colon + 1..text.trim_ascii_end().len(), Form::Data);
    }
}

/// Offers the password of `host:port:database:user:password`, whose port ends at `colon`.
pub(super) fn after_port(reader: &mut Reader, line: Line, colon: usize) {
    let text = line.text;
    let port = text.backward(colon, |byte| byte.is_ascii_digit() || byte == b'*');
    let field_end = |start: usize| {
        Some(text.forward(start, |byte| NAME.has(byte) || byte == b'*'))
            .filter(|&end| end > start && text.at(end) == b':' && !text[start].is_ascii_digit())
    };
    if matches!(colon - port, 1 | 4)
        && text.before(port) == b':'
        && let Some(user_end) = field_end(colon + 1).and_then(|end| field_end(end + 1))
    {
        let end = text.forward(user_end, |byte| byte > b' ');
        let is_last = end == text.trim_ascii_end().len();
        reader.offer(PASSWORD_FILE, user_end + 1..end, if is_last { Form::Bare } else { Form::Distant });
    }
}
