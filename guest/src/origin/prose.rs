//! A password in a person's own words, where no name stands before it: "log in with qa@shop.test / …".
//!
//! The scanner finds one that follows its name, as in "the password is …". Here the evidence is a login before the
//! value, or a name after it. That is too little for a tool's output, which is full of addresses beside ids.

use std::ops::Range;

use context_gateway_scanner::{Given, credential_kind, digest, is_likely_secret, is_stand_in, is_strong, placeholder};

use crate::cache::Digests;
use crate::words::span_in;

/// People write before or after what they paste, so only this much is read at either end of a text.
const EDGE_BYTES: usize = 4096;
const MIN_BYTES: usize = 6;
const MAX_BYTES: usize = 128;
const MIN_RANDOM_BYTES: usize = 12;
/// Random text has few runs of so many lower-case letters.
const MIN_SYLLABLE_BYTES: usize = 3;
/// Those that people put into a password, and not into a name.
const SYMBOLS: &[char] = &['!', '#', '$', '%', '&', '*', '@', '^'];
/// How many words before a value may say that it is a login.
const REACH_WORDS: usize = 8;
/// A word that starts with one of these is about logging in.
const LOGIN_WORDS: &[&str] = &[
    "account",
    "anmeld",
    "authenticat",
    "connexion",
    "credencia",
    "credential",
    "creds",
    "einlogg",
    "identifiant",
    "log-in",
    "login",
    "logon",
    "sign-in",
    "signin",
    "user",
    "zugang",
    "логин",
    "ログイン",
    "登录",
    "账号",
];
/// So is one of these verbs before one of these particles.
const LOGIN_VERBS: &[&str] = &["log", "logged", "logging", "sign", "signed", "signing"];
const LOGIN_PARTICLES: &[&str] = &["in", "into", "on"];
/// What stands between an address and its password, beside a slash.
const JOINERS: &[&str] = &["-", ":", "|", "and", "using", "with", "–", "—"];
/// What stands between a value and a name after it, as in "… is the admin password".
const LINKS: &[&str] = &["as", "for", "is"];
/// What stands before a value whose name came earlier in the sentence, as in "the password changed, it's now …".
const POINTERS: &[&str] = &["be", "is", "it's", "it’s", "now", "to"];
const MAX_WORDS_TO_NAME: usize = 4;
const OPENING_MARKS: &[char] = &['"', '\'', '(', '`', '“', '‘'];
const CLOSING_MARKS: &[char] = &['"', '\'', ')', '`', '”', '’', ',', '.', ':', ';', '?', '。', '，'];
const MAX_CLEAN_TEXTS: usize = 1 << 15;

/// Reads prose, and remembers the texts that tell no password, since logs and requests repeat them.
#[derive(Default)]
pub(crate) struct ProseReader {
    clean: Digests<MAX_CLEAN_TEXTS>,
}

impl ProseReader {
    /// The passwords that `text` tells.
    pub fn passwords(&mut self, text: &[u8]) -> Vec<Given> {
        let digest = digest(text, 0);
        if self.clean.contains(digest) {
            return Vec::new();
        }
        let passwords = passwords_in_prose(text);
        if passwords.is_empty() {
            self.clean.insert(digest);
        }
        passwords
    }
}

fn passwords_in_prose(text: &[u8]) -> Vec<Given> {
    let head = 0..text.len().min(EDGE_BYTES);
    let tail = head.end.max(text.len().saturating_sub(EDGE_BYTES))..text.len();
    let stretches = if head.end == tail.start { [0..text.len(), 0..0] } else { [head, tail] };
    let given = |span| Given { span, kind: "password".into(), name: String::new(), rule: "told-by-user" };
    stretches.into_iter().flat_map(|stretch| in_stretch(text, stretch)).map(given).collect()
}

fn in_stretch(text: &[u8], stretch: Range<usize>) -> Vec<Range<usize>> {
    // A word at a cut may be a part of one.
    let is_in_word = |byte: &&u8| !byte.is_ascii_whitespace();
    let mut whole = &text[stretch.clone()];
    if stretch.start > 0 {
        whole = &whole[whole.iter().take_while(is_in_word).count()..];
    }
    if stretch.end < text.len() {
        whole = &whole[..whole.len() - whole.iter().rev().take_while(is_in_word).count()];
    }
    let words: Vec<&str> = whole.utf8_chunks().flat_map(|chunk| chunk.valid().split_ascii_whitespace()).collect();
    let values = (0..words.len())
        .filter_map(|at| password_in(&words[at.saturating_sub(REACH_WORDS)..at], words[at], &words[at + 1..]));
    values.map(|value| span_in(text, value)).collect()
}

/// The password that `word` is or ends with.
fn password_in<'a>(before: &[&str], word: &'a str, after: &[&str]) -> Option<&'a str> {
    let is_plain = |word: &str| word.len() < MIN_BYTES || word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    let word = Some(word).filter(|word| !is_plain(word)).map(bare)?;
    if is_plain(word) || word.len() > 2 * MAX_BYTES {
        return None;
    }
    let joined = word.split_once(['/', ':']).map(|(user, value)| (user, bare(value)));
    if let Some((user, value)) = joined.filter(|(_, value)| may_be_password(value)) {
        let is_told = match is_mailbox(user) {
            true => looks_secret(value) || is_about_login(before),
            false => looks_secret(value) && is_about_login(before),
        };
        return is_told.then_some(value);
    }
    // Most words are ruled out by their neighbours, which is quicker than to judge them.
    let is_secret = || may_be_password(word) && looks_secret(word);
    let is_told = match before {
        [.., user, "/"] if is_mailbox(user) => may_be_password(word),
        [lead @ .., _user, "/"] => may_be_password(word) && is_about_login(lead),
        [.., user, joiner] if JOINERS.contains(joiner) && is_mailbox(user) => is_secret() && is_about_login(before),
        [.., user] if is_mailbox(user) => is_secret() && is_about_login(before),
        [.., "using" | "with"] => is_secret() && is_about_login(before),
        [lead @ .., pointer] if POINTERS.contains(pointer) => is_secret() && names_password(lead),
        _ => false,
    };
    let is_long_token = || word.len() >= 2 * MIN_RANDOM_BYTES && may_be_password(word) && is_strong(word.as_bytes());
    (is_told || (is_named_after(after) && (is_secret() || is_long_token()))).then_some(word)
}

fn bare(word: &str) -> &str {
    let word =
        word.strip_prefix("**").unwrap_or(word).trim_start_matches(OPENING_MARKS).trim_end_matches(CLOSING_MARKS);
    word.strip_suffix("**").unwrap_or(word)
}

fn is_mailbox(word: &str) -> bool {
    let is_domain = |domain: &str| {
        let ending = domain.rsplit_once('.').map_or("", |(_, ending)| ending);
        ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    word.contains('@')
        && bare(word)
            .split_once('@')
            .is_some_and(|(name, domain)| !matches!(name, "" | "git") && !name.contains('/') && is_domain(domain))
}

/// Whether it is no plain word, address, path, file, number or piece of code.
fn may_be_password(word: &str) -> bool {
    let has_extension = word
        .rsplit_once('.')
        .is_some_and(|(_, ending)| ending.len() <= 4 && ending.bytes().all(|byte| byte.is_ascii_lowercase()));
    let is_mixed =
        || word.contains(|next: char| next.is_ascii_digit() || SYMBOLS.contains(&next)) || is_strong(word.as_bytes());
    (MIN_BYTES..=MAX_BYTES).contains(&word.len())
        && word.contains(char::is_alphabetic)
        && !word.contains(['/', '(', '<', '[', '{', '"', '`'])
        && !word.starts_with(['-', '$', '@'])
        && !has_extension
        && is_mixed()
        && !(is_mailbox(word) || word.contains(&placeholder::OPENING[1..]) || is_stand_in(word.as_bytes()))
}

/// Whether it looks like a password by itself, and not like a hash, or a name such as `Web3Auth` or `useOAuth2Session`.
fn looks_secret(word: &str) -> bool {
    let in_syllables =
        word.split(|next: char| !next.is_lowercase()).map(str::len).filter(|run| *run >= MIN_SYLLABLE_BYTES);
    let is_random = word.len() >= MIN_RANDOM_BYTES
        && 2 * in_syllables.sum::<usize>() < word.len()
        && is_likely_secret(word.as_bytes());
    let ends_in_number = word.bytes().rev().take(2).all(|byte| byte.is_ascii_digit());
    let has_both_cases = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    is_strong(word.as_bytes()) && has_both_cases && (is_random || ends_in_number || word.contains(SYMBOLS))
}

fn names_password(words: &[&str]) -> bool {
    words.iter().any(|word| credential_kind(bare(word).as_bytes()) == Some("password"))
}

fn is_about_login(words: &[&str]) -> bool {
    let words: Vec<String> = words.iter().map(|word| bare(word).to_lowercase()).collect();
    words.iter().any(|word| !word.contains('@') && LOGIN_WORDS.iter().any(|start| word.starts_with(start)))
        || words
            .windows(2)
            .any(|pair| LOGIN_VERBS.contains(&pair[0].as_str()) && LOGIN_PARTICLES.contains(&pair[1].as_str()))
}

/// Whether `words` say, and end the clause by saying, that what stands before them is a credential.
fn is_named_after(words: &[&str]) -> bool {
    let Some((_, rest)) = words.split_first().filter(|(link, _)| LINKS.contains(link)) else { return false };
    let ends_clause = |at: usize| {
        bare(rest[at]) != rest[at] || rest.get(at + 1).is_none_or(|next| ["and", "for", "to"].contains(next))
    };
    let is_name = |at: usize| {
        bare(rest[at]).bytes().all(|byte| byte.is_ascii_lowercase())
            && credential_kind(bare(rest[at]).as_bytes()).is_some()
    };
    (0..rest.len().min(MAX_WORDS_TO_NAME)).any(|at| is_name(at) && ends_clause(at))
}
