//! Detectors that need nothing but the current line.

mod address;
mod assignment;
mod command;
mod cookie;
mod expression;
pub(crate) mod literal;
mod offer;
pub(crate) mod pair;
mod password_hash;
mod run;
mod sentence;
mod site;
mod vicinity;

use std::ops::Range;

use crate::bytes::{BLANK, NAME, Text, line_end};
use crate::detect::{Line, Progress};
use crate::judge::name::{Name, Strength};
use crate::judge::{self, Setting};
use crate::multiline::Followers;
use crate::placeholder;
pub(crate) use address::{pgpass, url_password};
pub(crate) use command::{Command, after_user, short_parameter};
use cookie::cookies;
pub(crate) use offer::offer;
use run::is_basic_login;
pub(crate) use run::{hinted, is_embedded_file, long_run};
use site::Site;

/// Names that are longer than this are not names.
const LONGEST_NAME: usize = 160;

/// Looks at the name around the keyword at `at`.
pub(crate) fn keyword(line: &mut Line, at: usize, progress: &mut Progress, followers: &mut Followers) {
    let text = line.text;
    let span = NAME.start(text, at)..NAME.end(text, at);
    progress.names = span.end;
    if let Some(end) = placeholder::end(text, span.start.wrapping_sub(1)) {
        progress.names = end;
        return;
    }
    // A diff's minus sign and a sentence's full stop are no part of the name.
    let start = span.start + usize::from(span.start == 0 && text[0] == b'-' && text.at(1) != b'-');
    let span = start..text.backward(span.end, |byte| byte == b'.');
    let written = &text[span.clone()];
    let is_url_user = text[..span.start].ends_with(b"://");
    if span.len() > LONGEST_NAME || is_url_user || followers.keyword(line, &span) {
        return;
    }
    command::positional(line, span.clone());
    if written.eq_ignore_ascii_case(b"identified") {
        identified_by(line, span.end);
    } else if written == b".toCharArray" {
        char_array(line, span.start);
    } else if text.at(span.end) == b'('
        && ["login", "connect", "connection", "mysqli", "pdo"].iter().any(|call| written.ends_ignoring_case(call))
    {
        let (name, parenthesis) = (Name::of(Strength::Token, "credential"), span.end);
        Site { line, span, name, progress, followers }.login_arguments(parenthesis);
    } else if let Some((name, span)) = classify(text, span) {
        let is_file_heading = text.before(span.start) == b'/' && matches!(text.rest(span.end), b"" | b":" | b" <==");
        let is_printed = || !written.starts_with(b"-") && (is_file_heading || sentence::prints_it(text));
        if name.strength <= Strength::Token && is_printed() {
            followers.expect_output(line, name);
        }
        if name.is_shouted && matches!(text.at(span.end), 0 | b' ') {
            command::fed_by_echo(line, name, span.start);
        }
        Site { line, span, name, progress, followers }.find_value();
        if name.is_qualified || name.strength < Strength::Token {
            progress.mention(name);
        }
    }
}

/// What the name at `span` says, given the words around it, and all that belongs to that name.
fn classify(text: &[u8], span: Range<usize>) -> Option<(Name, Range<usize>)> {
    /// What Windows calls the password of a wireless network.
    const WIRELESS: &[u8] = b"Key Content";
    if text[span.start..].starts_with(WIRELESS) {
        return Some((Name::PASSWORD, span.start..span.start + WIRELESS.len()));
    } else if text[span.clone()].ends_with(b"SecureString") {
        return Some((Name::PASSWORD, span));
    }
    let gap = span.start.saturating_sub(1);
    let before = if matches!(text.before(span.start), b' ' | b'/') { &text[gap.saturating_sub(24)..gap] } else { &[] };
    let previous = &before[before.backward(before.len(), |byte| byte.is_ascii_alphabetic())..];
    Some((Name::classify(&text[span.clone()], previous)?, span))
}

/// Called when the last trigger of a line has been dealt with.
pub(crate) fn leave(line: &mut Line, progress: &Progress) {
    if let Some(name) = progress.mentioned {
        vicinity::search(line, name);
    }
}

/// Looks at the word that ends near `at` and is not in ASCII.
pub(crate) fn foreign_label(line: &mut Line, at: usize, progress: &mut Progress, followers: &mut Followers) {
    const LABELS: [(&str, Name); 10] = [
        ("ontraseña", Name::PASSWORD),
        ("密码", Name::PASSWORD),
        ("密碼", Name::PASSWORD),
        ("口令", Name::PASSWORD),
        ("パスワード", Name::PASSWORD),
        ("비밀번호", Name::PASSWORD),
        ("ароль", Name::PASSWORD),
        ("密钥", Name::TOKEN),
        ("令牌", Name::TOKEN),
        ("окен", Name::TOKEN),
    ];
    let end = at + if line.text[at] == 0xc3 { 3 } else { usize::from(line.text.at(at + 1) == b':') };
    if let Some(&(label, name)) = LABELS.iter().find(|(label, _)| line.text[..end].ends_with(label.as_bytes()))
        && end >= progress.names
    {
        Site { line, span: end - label.len()..end, name, progress, followers }.find_value();
    }
}

/// Java's interfaces take a password as `"…".toCharArray()`, whose dot is at `dot`.
fn char_array(line: &mut Line, dot: usize) {
    let near = dot.saturating_sub(LONGEST_NAME);
    if let [before @ .., b'"'] = &line.text[near..dot]
        && let Some(opening) = memchr::memrchr(b'"', before)
    {
        offer(line, near + opening + 1..dot - 1, Name::PASSWORD, Setting::Loose);
    }
}

/// SQL's `IDENTIFIED [WITH plugin] BY 'password'`
fn identified_by(line: &mut Line, from: usize) {
    let text = line.text;
    let by = crate::bytes::fields(text.up_to(from + 64), from)
        .take(3)
        .find(|field| text[field.clone()].eq_ignore_ascii_case(b"by"));
    if let Some(by) = by {
        let (value, is_quoted) = literal::any(text.up_to(by.end + 256), BLANK.end(text, by.end));
        let is_sql = text[by.start] == b'B';
        if is_sql || is_quoted {
            offer(line, value, Name::PASSWORD, if is_quoted && is_sql { Setting::Quoted } else { Setting::Loose });
        }
    }
}

/// The secret that a JSON string is as a whole, given its key.
pub(crate) fn field(name: &[u8], value: &[u8]) -> Option<(Range<usize>, &'static str)> {
    whole_value(name, value, Setting::Quoted)
}

/// The secret that an environment variable's value is as a whole.
pub(crate) fn variable(name: &[u8], value: &[u8]) -> Option<(Range<usize>, &'static str)> {
    whole_value(name, value, Setting::Data)
}

fn whole_value(name: &[u8], value: &[u8], setting: Setting) -> Option<(Range<usize>, &'static str)> {
    if value.len() < 3 || name.is_empty() {
        return None;
    }
    let name = Name::classify(name, b"")?;
    let span = literal::without_scheme(value, value.trimmed(0..value.len()));
    let secret = &value[span.clone()];
    let is_secret = judge::is_secret(secret, name, setting) || (span.start > 0 && is_basic_login(secret));
    (is_secret && line_end(value, span.start) >= span.end).then_some((span, name.kind))
}
