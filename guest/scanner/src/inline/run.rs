//! Long runs of token characters that are no vendor's: base64, and values after a slight hint.

use std::ops::Range;

use crate::bytes::{ALPHANUMERIC, Class, NAME, QUOTE, Text, Words, words};
use crate::detect::{Evidence, Line, Progress, Source};
use crate::encoded::{self, ANY_BASE64, Content};
use crate::inline::offer;
use crate::inline::password_hash::password_hash;
use crate::judge::name::{Name, Strength};
use crate::judge::{self, Setting, shape};
use crate::multiline::Followers;
use crate::trigger::LONG_RUN;

/// Whether the run is an image or the like in base64, in which any likeness to a token is chance.
pub(crate) fn is_embedded_file(text: &[u8], run: &Range<usize>) -> bool {
    let is_media = || {
        let media_type = &text[run.start.saturating_sub(48)..run.start];
        media_type.ends_with(b";base64,")
            && ["data:image/", "data:font/", "data:audio/", "data:video/"].iter().any(|kind| media_type.holds(kind))
    };
    run.len() >= 64 && (is_media() || encoded::content(&text[run.clone()]) == Content::File)
}

pub(crate) fn long_run(line: &mut Line, run: &Range<usize>, progress: &mut Progress, followers: &mut Followers) {
    let text = line.text;
    let padded = run.start..text.up_to(run.end + 2).forward(run.end, |byte| byte == b'=');
    match text.before(run.start) {
        b'$' | b'}' | b'*' | b':' if password_hash(line, &padded) => return,
        b'=' | b'"' | b'\'' | b' ' | b':' | b',' | b'\t' | b'>' => hinted(line, &padded, progress, followers),
        _ => {}
    }
    base64(line, run, padded.end);
}

fn base64(line: &mut Line, run: &Range<usize>, padded_end: usize) {
    let text = line.text;
    let mut start = run.start;
    while start + LONG_RUN - 2 <= run.end {
        // A diff's mark may be glued in front.
        start += usize::from(start == 0 && matches!(text[0], b'+' | b'-'));
        let end = ANY_BASE64.end(text, start);
        let span = start..if end == run.end { padded_end } else { end };
        if span.len() >= LONG_RUN && encoded::could_be_telling(&text[start..]) {
            match encoded::content(&text[span.clone()]) {
                Content::PrivateKey if span.len() >= 60 => line.report(span, "private-key", Source::Format),
                Content::Text if text[..start].ends_ignoring_case("basic ") && is_basic_login(&text[span.clone()]) => {
                    line.report(span, "credential", Source::Context);
                }
                Content::Text => line.look_inside(span, Evidence::Base64(Vec::new())),
                _ => {}
            }
        }
        start = end + 1;
    }
}

/// Whether `value` is base64 of `user:password`.
pub(crate) fn is_basic_login(value: &[u8]) -> bool {
    encoded::decode_text(value.up_to(1024)).is_some_and(|login| {
        let password = login.splitn(2, |&byte| byte == b':').nth(1);
        password.is_some_and(|password| judge::is_secret(password, Name::PASSWORD, Setting::Data))
    })
}

/// Names that are too short or too common to be triggers, and count only in front of a long random value.
pub(crate) fn hinted(line: &mut Line, value: &Range<usize>, progress: &mut Progress, followers: &mut Followers) {
    static SEPARATORS: Class = Class::of("\"' \t:=>,");
    static SIGNATURES: Words<32> =
        Words::new("sig signature x-amz-signature x-goog-signature oauth_signature code hmac sid session appid");
    static JWK_FIELDS: Words<16> = Words::new("d p q dp dq qi k");
    const XML_KEY_FIELDS: [&[u8]; 6] = [b"D", b"P", b"Q", b"DP", b"DQ", b"InverseQ"];
    static HINTS: Words<64> = Words::new(
        "bearer encrypt login salt pepper pat totp otp hmac seed sessionid sessid jsessionid phpsessid kennwort wachtwoord senha",
    );
    let text = line.text;
    let end = SEPARATORS.start(text, value.start);

    let near = end.saturating_sub(64);
    let start = near + NAME.start(&text[near..end], end - near);
    let (name, between) = (&text[start..end], &text[end..value.start]);
    let is_assigned = between.contains(&b'=') || between.contains(&b':');
    let is_parameter =
        between == b"=" && (matches!(text.before(start), b'?' | b'&') || text[..start].ends_with(b"&amp;"));
    if value.len() == 40
        && shape::has_both_cases(&text[value.clone()])
        && (follows_aws_key_id(line) || is_access_key_id(name))
    {
        offer(line, value.clone(), Name::of(Strength::Token, "aws-secret-key"), Setting::Quoted);
    } else if is_parameter && SIGNATURES.has(name) || name == b"Signature" && between == b"=" {
        let end = super::literal::unquoted_end(text.up_to(value.start + 2048), value.start, b'&');
        offer(line, value.start..end, Name::of(Strength::Weak, "url-signature"), Setting::Data);
    } else if name.len() <= 2
        && is_assigned
        && JWK_FIELDS.has(name)
        && between.ends_with(b"\"") | between.ends_with(b"'")
        || between == b">" && text.before(start) == b'<' && XML_KEY_FIELDS.contains(&name)
    {
        if value.len() >= if name == b"k" { 22 } else { 32 }
            && shape::is_random(&text[value.clone()])
            && !text[value.clone()].contains(&b'.')
        {
            line.report(value.clone(), "private-key", Source::Context);
        }
    } else if QUOTE.has(text.before(value.start))
        && !is_assigned
        && ["jwt.", "Hmac", "hmac.", "HMAC", "Fernet(", "SecretKeySpec("].iter().any(|call| text[near..end].holds(call))
    {
        offer(line, value.clone(), Name::of(Strength::Token, "secret-key"), Setting::Loose);
    } else if between == b"="
        && name.ends_ignoring_case("secret_id")
        && (name.begins_ignoring_case("vault") || text[start.saturating_sub(128)..start].holds("role"))
    {
        // The half of Vault's AppRole that is the password.
        offer(line, value.clone(), Name::TOKEN, Setting::Data);
    } else if is_assigned && (name == b"SecretID" || text[..end].ends_with(b"Secret ID") && between.contains(&b'=')) {
        // The tokens of Consul and Nomad.
        offer(line, value.clone(), Name::TOKEN, Setting::Data);
    } else if between == b":" && QUOTE.has(text.before(start)) && text.up_to(start.min(200)).holds("BUNDLE_") {
        // Bundler names a login after its host.
        offer(line, value.clone(), Name::PASSWORD, Setting::Loose);
    } else if value.len() == 66
        && text[value.start..].starts_with(b"0x")
        && text[near..value.start].holds("accounts: [")
    {
        // Hardhat lists the keys of wallets so.
        offer(line, value.clone(), Name::of(Strength::Token, "private-key"), Setting::Quoted);
    } else if between == b" " && value.end == text.len() && is_login_argument(&text[near..value.start], name) {
        offer(line, value.clone(), Name::TOKEN, Setting::Loose);
    } else if start >= progress.names && words(name).last().is_some_and(|word| HINTS.has(word)) {
        super::keyword(line, start, progress, followers);
    }
}

/// `tool login [--flag value] …`, where the last argument belongs to no flag.
fn is_login_argument(before: &[u8], previous: &[u8]) -> bool {
    let arguments = before.position_of(" login ").map(|at| before.rest(at + " login ".len()));
    arguments.is_some_and(|arguments| arguments.is_empty() || arguments[0] == b'-' && !previous.starts_with(b"-"))
}

/// S3's imitators issue pairs of the same form without the prefix.
fn is_access_key_id(word: &[u8]) -> bool {
    word.len() == 20 && ALPHANUMERIC.has_all(word) && !shape::has_lower(word) && shape::is_random(word)
}

fn follows_aws_key_id(line: &Line) -> bool {
    line.hits.last().is_some_and(|hit| {
        hit.span.start >= line.start
            && matches!(&hit.evidence, Evidence::Secret(kind, _) if kind == "aws-access-key-id")
    })
}
