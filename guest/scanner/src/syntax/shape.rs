//! Long runs that have no vendor's format, and that their shape or their encoding gives away.

use std::ops::Range;

use super::mark::{Form, MarkKind, Secret, Source};
use super::reader::{Cursor, LOOK_BEHIND_BYTES, Label, Line, Reader};
use super::site;
use crate::filter::LONG_RUN;
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::knowledge::name::Name;
use crate::text::base64::{self, Content};
use crate::text::looks::{Looks, is_masked};
use crate::text::{ALPHANUMERIC, BASE64, BASE64_URL, Class, HEX, QUOTE, TOKEN, Text, words};

/// A token of no known vendor has at least this many random characters after its prefix.
pub(super) const SHORTEST_PREFIXED: usize = 32;
/// Keys in hex have this many digits, and the digests that are still in use have more.
pub(super) const HEX_KEY_DIGITS: usize = 32;
/// A shorter word that is not a common one is an abbreviation, such as `jti`, and no product's name.
const SHORTEST_PRODUCT: usize = 5;
/// The lengths of encoded logins: an id of 20 characters and a key of 22 come to 60.
const LOGIN_LENGTHS: Range<usize> = 40..128;

/// Marks `run`, which stands under `name`, as what its shape makes it.
pub(super) fn read(reader: &mut Reader, run: &Range<usize>, name: &[u8], is_base64: bool) {
    let text = reader.text;
    let padded = run.start..base64::padding_end(text, run.end);
    let bytes = &text[run.clone()];
    if matches!(text.before(run.start), b'$' | b'}' | b'*')
        && !reader.is_done(Cursor::Hashes, run.start)
        && let Some(hash) = password_hash(text, run)
    {
        reader.advance(Cursor::Hashes, hash.end);
        return reader.hide(hash, Secret::new("password-hash", "hash-scheme", Source::Shape));
    }
    if is_key_part(reader, run, name) {
        return reader.hide(padded, Secret::new("private-key", "key-part", Source::Format).named(name));
    }
    if base64::could_be_text_or_key(bytes) {
        let end = text.up_to(run.end).forward(run.start, |byte| byte != b'.' && byte != b'~');
        let span = if end == run.end { padded.clone() } else { run.start..end };
        match base64::content(bytes) {
            Content::Text if is_encoded_login(&text[span.clone()]) => {
                reader.hide(span, Secret::new("credential", "encoded-login", Source::Shape).named(name))
            }
            Content::Text => reader.mark(span.clone(), MarkKind::Base64(std::iter::once(0..span.len()).collect())),
            Content::PrivateKey if span.len() >= 64 => {
                reader.hide(span, Secret::new("private-key", "key-encoding", Source::Format).named(name))
            }
            _ => {}
        }
    }
    if is_hex_of_text(bytes) {
        reader.mark(run.clone(), MarkKind::Hex);
    }
    if run.len() >= SHORTEST_PREFIXED && (is_lone_setting(text, run, name) || is_products_key(text, run, name)) {
        let label = Label { name: Name::of(Sense::Generic, "secret", "random-setting"), text: name };
        reader.enter(run.start);
        reader.offer(label, run.clone(), Form::Data);
    }
    if !is_base64
        && is_prefixed_token(bytes)
        && !site::last_word(name).is_any(&[Role::About, Role::Digest, Role::OtherToken])
    {
        reader.hide(
            run.start..text.backward(run.end, |byte| byte == b'.'),
            Secret::new("token", "prefixed-token", Source::Shape).named(name),
        );
    }
}

/// Base64 of `id:key`, which is how Elasticsearch and basic authentication write a login.
fn is_encoded_login(run: &[u8]) -> bool {
    LOGIN_LENGTHS.contains(&run.len()) && {
        let login = base64::decode(run);
        let is_key =
            |key: &[u8]| key.len() >= LONG_RUN && BASE64_URL.has_all(key) && Looks::of(key).is_random_mixed_case();
        login.split_at(BASE64_URL.end(&login, 0)).1.strip_prefix(b":").is_some_and(is_key)
    }
}

pub(super) fn is_hex_of_text(run: &[u8]) -> bool {
    let is_printable = |pair: &[u8; 2]| matches!(pair, [b'2'..=b'7', _] | b"0a" | b"0A" | b"0d" | b"0D" | b"09");
    run.as_chunks().0.iter().take(16).all(is_printable) && HEX.has_all(run)
}

/// Whether the line is nothing but `name=run`, with a name that says nothing. A service's name is often all there is.
fn is_lone_setting(text: &[u8], run: &Range<usize>, name: &[u8]) -> bool {
    let quotes = usize::from(QUOTE.has(text.before(run.start)));
    let before = text[..run.start - quotes]
        .trim_ascii_end()
        .split_last()
        .filter(|(sign, _)| b"=:".has(**sign))
        .map(|(_, before)| before)
        .and_then(|before| before.trim_ascii_end().strip_suffix(name));
    let is_plain = |word: &[u8]| lexicon::entry(word).is_unknown();
    before.is_some_and(|before| matches!(before.last(), None | Some(b'\n')) || before.ends_with(b"export "))
        && name.len() > 2
        && (quotes == 0 || text.at(run.end) == text.before(run.start))
        && matches!(text.at(run.end + quotes), 0 | b'\n' | b'\r')
        && BASE64_URL.has_all(&text[run.clone()])
        && words(name).all(is_plain)
        && Looks::of(&text[run.clone()]).is_random_mixed_case()
}

/// Whether `run` is all of a value, under a name that has a product's name in it and nothing that says what the value is.
fn is_products_key(text: &[u8], run: &Range<usize>, name: &[u8]) -> bool {
    let is_product = |word: &[u8]| {
        let entry = lexicon::entry(word);
        let is_rare = || entry.is_unknown() && !lexicon::is_common(word) && lexicon::ending(word).is_none();
        entry.is_vendor() || word.len() >= SHORTEST_PRODUCT && is_rare()
    };
    let says_harmless = |word: &[u8]| lexicon::entry(word).is_any(&[Role::About, Role::Digest, Role::Public]);
    let (value, next) = (&text[run.clone()], text.at(run.end));
    let is_key = || if HEX.has_all(value) { value.len() == HEX_KEY_DIGITS } else { ALPHANUMERIC.has_all(value) };
    (next <= b' ' || QUOTE.has(next))
        && words(name).any(is_product)
        && !words(name).any(says_harmless)
        && Looks::of(name).is_wordy()
        && is_key()
}

/// `acme_live_…`, which is how most vendors now write their tokens.
fn is_prefixed_token(run: &[u8]) -> bool {
    if run.len() <= SHORTEST_PREFIXED || !run[..12].contains(&b'_') {
        return false;
    }
    let run = &run[..run.backward(run.len(), |byte| byte == b'.')];
    let is_word = |piece: &&[u8]| {
        (2..=10).contains(&piece.len()) && piece[0].is_ascii_lowercase() && !piece.iter().any(u8::is_ascii_uppercase)
    };
    let pieces = || run.split(|&byte| byte == b'_').take(3).take_while(is_word);
    let body = run.rest(pieces().map(|piece| piece.len() + 1).sum());
    // Base64 for URLs has underscores too, but seldom after so many small letters.
    let is_one_piece = ALPHANUMERIC.has_all(body) || run.len() - body.len() > 4 && BASE64_URL.has_all(body);
    if body.len() < SHORTEST_PREFIXED
        || body.len() == run.len()
        || !is_one_piece
        || !pieces().all(|piece| ALPHANUMERIC.has_all(piece))
    {
        return false;
    }
    let looks = Looks::of(body);
    let is_random =
        looks.has_both_cases() && looks.digits > 0 || pieces().any(|piece| lexicon::is(piece, Role::SecretPrefix));
    let is_id = pieces().take(1).flat_map(words).any(|word| lexicon::is(word, Role::IdPrefix))
        || pieces().any(|piece| lexicon::is(piece, Role::Public));
    is_random
        && looks.is_very_random()
        && looks.bits as usize >= body.len().min(128)
        && !is_id
        && !is_masked(body)
        && base64::content(body) != Content::Text
}

/// `$6$salt$hash`, `pbkdf2_sha256$…`, `{SSHA}…` or MySQL's `*…`, of which `run` is a field.
fn password_hash(text: &[u8], run: &Range<usize>) -> Option<Range<usize>> {
    static FIELDS: Class = Class::alphanumeric_and("./+=,$:@_-");
    static TAIL: Class = Class::alphanumeric_and("./+=$");
    let floor = run.start.saturating_sub(200);
    let mut end = TAIL.end(text, run.start);
    let start = match text.before(run.start) {
        b'*' => (run.len() == 40 && text[run.clone()].iter().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F')))
            .then_some(run.start - 1)?,
        b'}' => {
            let scheme = ALPHANUMERIC.start(text, run.start - 1);
            (text.before(scheme) == b'{'
                && run.start - scheme > 3
                && lexicon::is(&text[scheme..run.start - 1], Role::HashScheme))
            .then(|| scheme - 1)?
        }
        _ => {
            let first = floor + FIELDS.start(&text[floor..], run.start - floor);
            let is_scheme = |&at: &usize| {
                let scheme = &text[at..BASE64_URL.end(text, at)];
                let is_marked = text.before(at) == b'$' && text.at(at + scheme.len()) == b'$'
                    || scheme.len() > 5 && b"$:".has(text.at(at + scheme.len()));
                !BASE64_URL.has(text.before(at)) && is_marked && lexicon::is(scheme, Role::HashScheme)
            };
            text.backward((first..run.start).find(is_scheme)?, |byte| byte == b'$')
        }
    };
    if text.at(end) == b':' && BASE64.end(text, end + 1) > end + 2 * LONG_RUN {
        end = TAIL.end(text, end + 1);
    }
    let end = text.backward(end, |byte| byte == b'$').max(run.start);
    let last = &text[text.backward(end, |byte| byte != b'$').max(run.start)..end];
    (last.len() >= LONG_RUN && Looks::of(last).is_random() && !is_masked(last)).then_some(start..end)
}

/// Whether `run` is a private field of a key in JSON or XML.
fn is_key_part(reader: &mut Reader, run: &Range<usize>, name: &[u8]) -> bool {
    let text = reader.text;
    let element = || &text[crate::text::name_before(text, run.start - 1)];
    let name = if text.before(run.start) == b'>' { element() } else { name };
    if name.len() > 8 || name.is_empty() || !lexicon::is(name, Role::KeyPart) || !TOKEN.has_all(&text[run.clone()]) {
        return false;
    }
    let has_mark = |text: &[u8]| {
        text.split(|&byte| !ALPHANUMERIC.has(byte)).any(|word| word.len() < 12 && lexicon::is(word, Role::KeyMark))
    };
    let mut line: Line = reader.enter(run.start);
    if has_mark(&text[run.start.saturating_sub(LOOK_BEHIND_BYTES / 2)..line.end().min(run.end + LOOK_BEHIND_BYTES / 2)])
    {
        return true;
    }
    // Sorted fields put `d` first.
    for _ in 0..8 {
        match reader.below_holding_back(line, run.start).filter(|_| line.text.ends_with(b",")) {
            Some(next) if has_mark(next.bytes().up_to(80)) => return true,
            Some(next) => line = next,
            None => break,
        }
    }
    false
}
