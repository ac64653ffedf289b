//! A long run of token characters: a vendor's token, a hash of a password, encoded text, or the value of a weak name.

use std::ops::Range;

use super::mark::{Form, Secret, Source, What};
use super::reader::{LOOK_BEHIND_BYTES, Label, Line, Reader, Topic};
use super::site::{self, Site};
use super::{block, escaped, named};
use crate::filter::LONG_RUN;
use crate::knowledge::formats;
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::knowledge::name::Name;
use crate::text::base64::{self, Content};
use crate::text::looks::{Looks, is_masked};
use crate::text::vector::Run;
use crate::text::{ALPHANUMERIC, BASE64, BASE64_URL, Class, HEX, QUOTE, TOKEN, Text, vector, words};

/// Names and paths have fewer odd places than this.
const FEWEST_ODDITIES: u32 = 3;
/// A token of no known vendor has at least this many random characters after its prefix.
const SHORTEST_PREFIXED: usize = 32;

/// Reads the run at `start`, and returns how far the text is dealt with.
#[inline]
pub(super) fn read(reader: &mut Reader, start: usize) -> usize {
    let text = reader.text;
    if let Some(length) = formats::integrity(&text[start..]) {
        return start + length;
    }
    let run = vector::run(text, start);
    // What is left of `\n` or `%3D`.
    let escape = match text.before(start) {
        b'\\' => 1,
        b'%' => 2,
        _ => 0,
    };
    if run.oddities < FEWEST_ODDITIES && !formats::has_prefix(&text[start + escape..run.end]) {
        return 0;
    }
    read_odd(reader, start, run)
}

#[inline(never)]
fn read_odd(reader: &mut Reader, start: usize, Run { end, oddities, is_base64, is_hex }: Run) -> usize {
    let (text, run) = (reader.text, start..end);
    if text[..run.start].ends_with(b";base64,") && base64::content(&text[run.start..]) != Content::Text {
        return run.end;
    }
    let ends_line =
        || run.end + 10 >= text.len() || text[run.end..run.end + 10].iter().any(|&byte| matches!(byte, b'\n' | b'\r'));
    if !is_hex && run.len() >= 2 * LONG_RUN && ends_line() {
        let line = reader.enter(run.start);
        if let Some(end) = block::read(reader, line) {
            return end;
        }
    }
    let is_escaped = |byte: u8| matches!(byte, b'\\' | b'%' | b'&' | b';' | b'#');
    let is_by_escape =
        is_escaped(text.before(run.start)) || is_escaped(text.at(run.end)) || is_escaped(text.at(run.end + 1));
    let (name, has_operator) = site::name_in_front(text, encoded_start(text, run.start));
    if text.before(run.start) != b'\\'
        && !reader.is_done(Topic::Names, name.start)
        && let Some((name, span)) = site::classify(text, name.clone()).or_else(|| {
            site::classify(
                text,
                site::callee_in_front(text, run.start).filter(|callee| !reader.is_done(Topic::Names, callee.start))?,
            )
        })
    {
        let line = reader.enter(run.start);
        if let Some(end) = escaped::around(reader, line, span.start) {
            return end;
        }
        reader.advance(Topic::Names, span.end);
        named::read(reader, &Site::of(name, line, span));
    }
    if is_by_escape {
        let line = reader.enter(run.start);
        if let Some(end) = escaped::around(reader, line, run.start) {
            return end;
        }
    }
    let name = if has_operator { &text[name] } else { b"" };
    let marks = reader.marks.len();
    // Most digests and ids end here.
    if is_hex
        && !b"$*:".has(text.before(run.start))
        && !formats::has_prefix(&text[run.start..])
        && !is_hex_of_text(&text[run.clone()])
        && name.len() > 2
    {
        return run.end;
    }
    let is_one_token = formats::find(text, &run, is_base64, |token, kind| {
        let name = if token.start <= run.start { name } else { b"" };
        reader.hide(token, Secret::new(kind, kind, Source::Format).named(name));
    });
    // A credential's name within a token is chance.
    if is_one_token {
        return run.end;
    }
    wrapped(reader, &run);
    if reader.marks.len() == marks {
        by_shape(reader, &run, name, is_base64);
    }
    // So is one within random characters.
    if is_base64 && run.len() >= 2 * LONG_RUN && oddities as usize * 6 >= run.len() { run.end } else { 0 }
}

/// Where the value starts, if the run at `start` is only the part of it after a percent-encoded character.
fn encoded_start(text: &[u8], start: usize) -> usize {
    static ENCODED: Class = Class::alphanumeric_and("%-._~");
    let floor = start.saturating_sub(2 * SHORTEST_PREFIXED);
    if text.before(start) == b'%' { floor + ENCODED.start(&text[floor..], start - floor) } else { start }
}

/// A terminal breaks a long line anywhere. Hides a token that ends one line and goes on in the next, if `run` is a part.
fn wrapped(reader: &mut Reader, run: &Range<usize>) {
    let text = reader.text;
    let is_first = matches!(text.at(run.end), b'\n' | b'\r') && formats::has_prefix(&text[run.clone()]);
    let line_break = if is_first { run.end } else { text.backward(run.start, |byte| matches!(byte, b'\n' | b'\r')) };
    let first = BASE64_URL.start(text.up_to(line_break), line_break)..line_break;
    if line_break == run.start
        || first.len() > LOOK_BEHIND_BYTES / 16
        || !formats::has_prefix(&text[first.clone()])
        || formats::kind_of(&text[first.clone()]).is_some()
    {
        return;
    }
    let line = reader.enter(run.start);
    let Some(next) = (if is_first { reader.below_holding(line, first.start) } else { Some(line) }) else { return };
    let rest = next.start..BASE64_URL.end(next.text, next.start);
    if let Some(kind) =
        formats::kind_of(&[&text[first.clone()], &text[rest.clone()]].concat()).filter(|_| next.start <= line_break + 2)
    {
        reader.hide(first, Secret::new(kind, kind, Source::Format));
        reader.hide(rest, Secret { continues: true, ..Secret::new(kind, kind, Source::Format) });
    }
}

fn by_shape(reader: &mut Reader, run: &Range<usize>, name: &[u8], is_base64: bool) {
    let text = reader.text;
    let padded = run.start..text.up_to(run.end + 2).forward(run.end, |byte| byte == b'=');
    let bytes = &text[run.clone()];
    if matches!(text.before(run.start), b'$' | b'}' | b'*')
        && !reader.is_done(Topic::Hashes, run.start)
        && let Some(hash) = password_hash(text, run)
    {
        reader.advance(Topic::Hashes, hash.end);
        return reader.hide(hash, Secret::new("password-hash", "hash-scheme", Source::Shape));
    }
    if is_key_part(reader, run, name) {
        return reader.hide(padded, Secret::new("private-key", "key-part", Source::Format).named(name));
    }
    if base64::could_be_telling(bytes) {
        let end = text.up_to(run.end).forward(run.start, |byte| byte != b'.' && byte != b'~');
        let span = if end == run.end { padded.clone() } else { run.start..end };
        match base64::content(bytes) {
            Content::Text => reader.mark(span.clone(), What::Base64(std::iter::once(0..span.len()).collect())),
            Content::PrivateKey if span.len() >= 64 => {
                reader.hide(span, Secret::new("private-key", "key-encoding", Source::Format).named(name))
            }
            _ => {}
        }
    }
    if is_hex_of_text(bytes) {
        reader.mark(run.clone(), What::Hex);
    }
    if run.len() >= SHORTEST_PREFIXED && is_lone_setting(text, run, name) {
        let label = Label { name: Name::of(Sense::Faint, "secret", "random-setting"), text: name };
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

fn is_hex_of_text(run: &[u8]) -> bool {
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
        && Looks::of(&text[run.clone()]).is_jumbled()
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
        match reader.below_holding(line, run.start).filter(|_| line.text.ends_with(b",")) {
            Some(next) if has_mark(next.own().up_to(80)) => return true,
            Some(next) => line = next,
            None => break,
        }
    }
    false
}
