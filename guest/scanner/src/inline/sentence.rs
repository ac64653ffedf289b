//! A value that only space or a few words separate from its name: directives, flags, table rows and prose.

use crate::bytes::{BLANK, Class, NAME, QUOTE, Text, Words, fields, words};
use crate::inline::literal;
use crate::inline::offer;
use crate::inline::site::Site;
use crate::judge::name::{ABOUT, Name, Strength};
use crate::judge::{Setting, shape};
use crate::multiline::gutter;
use crate::placeholder;

const SENTENCE_WORDS: usize = 10;
const SENTENCE_BYTES: usize = 400;

/// `from` is the place after the name and any quote or bracket that closes it.
pub(super) fn after_name(site: &mut Site, from: usize) {
    let text = site.line.text;
    let start = BLANK.end(text, from);

    if start == text.len() || text.rest(start) == b"\\" {
        // Redis prints a setting's name and its value as two items.
        if site.is_flag() || text[..site.span.start].ends_with(b") \"") {
            site.followers.expect_value(site.line, site.name);
        }
    } else if let Some(cell) = after_cell_border(text, start) {
        let end = text.up_to(cell + SENTENCE_BYTES).forward(cell, |byte| byte > b' ');
        let (value, _) = literal::any(text.up_to(end), cell);
        site.has_read(value.end);
        let is_whole_cell = value.end + 1 >= text.len()
            || after_cell_border(text, BLANK.end(text, value.end + usize::from(value.start > cell))).is_some();
        if is_whole_cell && site.offer(value.clone(), setting_by_looks(&text[value])) {
            return;
        }
    } else if start > from
        && (site.lead() != b'/' || text.rest(start).starts_with(b"--"))
        && (adjacent(site, from, start) || prose(site, start))
    {
        return;
    }
    site.try_table();
}

/// Whether the line is a command at a prompt that prints what it names: `$ echo $TOKEN`.
pub(super) fn prints_it(text: &[u8]) -> bool {
    static PRINTERS: Words<32> = Words::new("echo cat printenv jq yq get output show print read gh pass");
    static OTHERS: Words<32> = Words::new("git sum cksum shasum dgst id create");
    text.len() < gutter::LONGEST
        && (text.starts_with(b"$ ") || text.starts_with(b">>> "))
        && words(text).any(|word| PRINTERS.has(word))
        && !words(text).any(|word| OTHERS.has(word))
        && !text.holds(" run ")
}

fn after_cell_border(text: &[u8], at: usize) -> Option<usize> {
    let width = match text.rest(at) {
        [b',', next, ..] if *next != b' ' => 1,
        [b'|', ..] => 1,
        [0xe2, 0x94, 0x82 | 0x83, ..] | [0xe2, 0x95, 0x91, ..] => 3,
        _ => return None,
    };
    Some(BLANK.end(text, at + width))
}

fn setting_by_looks(value: &[u8]) -> Setting {
    if shape::is_random(value) { Setting::Bare } else { Setting::Loose }
}

/// `requirepass value`, `--token value`, `PASSWORD 'value'`, `Bearer value`
fn adjacent(site: &mut Site, from: usize, start: usize) -> bool {
    static DIRECTIVES: Words<32> = Words::new("option env arg define set setx setenv export -x -gx -g -ux");
    let text = site.line.text;
    let (value, is_quoted) = literal::any(text, start);
    if matches!(&text[value.clone()], b"--value" | b"--body" | b"-b" | b"--plain" | b"REG_SZ" | b"/d") {
        let (value, _) = literal::any(text, BLANK.end(text, value.end));
        return site.offer(value, Setting::Quoted);
    }
    if site.name.kind == "credential" && (literal::is_scheme(&text[value.clone()]) || &text[value.clone()] == b"PLAIN")
    {
        let (value, _) = literal::any(text, value.end + 1);
        return site.offer(value, Setting::Loose);
    }
    if let [b'[', .., b']'] | [b'(', .., b')'] = &text[value.clone()] {
        return site.offer(value.start + 1..value.end - 1, Setting::Loose);
    }
    if value.is_empty() || text[value.start] == b'-' && !shape::is_random(&text[value.clone()]) {
        return false;
    }
    let previous_end = site.span.start.saturating_sub(1);
    let previous = &text[NAME.start(text, previous_end)..previous_end];
    let ends_line = text.rest(value.end).up_to(8).trim_ascii().len() <= 1;
    let is_prose = !ends_line && !is_quoted && text[value.clone()].iter().all(u8::is_ascii_lowercase);
    let is_directive = DIRECTIVES.has(previous) && !is_prose || ends_line && site.starts_line();
    let is_column = start - from > 1 || text[from] == b'\t';
    let is_field = text[value.clone()].up_to(40).split(|&byte| byte == b'=').next().is_some_and(|name| {
        name.len() + 1 < value.len() && name.len() < 40 && NAME.has_all(name) && shape::is_wordy(name) && name.len() > 3
    });
    let setting = match () {
        // A macro of C without quotes is code.
        () if (is_field || text[..site.span.start].ends_with(b"#define ")) && !is_quoted => return false,
        () if site.written() == b"password" && is_netrc_entry(&text[..site.span.start]) => Setting::Quoted,
        // Stores of secrets list a short digest of each, among other columns.
        () if is_column && !ends_line && value.len() == 16 && shape::is_hex(&text[value.clone()]) => return false,
        () if is_quoted && (site.is_flag() || is_directive || site.name.is_shouted) => Setting::Quoted,
        () if is_quoted
            && site.name.strength == Strength::Password
            && ends_line
            && shape::has_digit(&text[value.clone()]) =>
        {
            Setting::Quoted
        }
        () if site.is_flag() && !is_column && shape::has_digit(&text[value.clone()]) => Setting::Quoted,
        () if is_directive || site.is_flag() || site.written().eq_ignore_ascii_case(b"bearer") => Setting::Bare,
        () if is_column || site.name.is_shouted => setting_by_looks(&text[value.clone()]),
        () => Setting::Loose,
    };
    let is_secret =
        (site.name.strength < Strength::Faint || site.is_flag() || is_directive) && site.offer(value.clone(), setting);
    site.has_read(value.end);
    // One more field may come between: `auth-pass mymaster value`.
    let is_setting = site.name.strength == Strength::Password && words(site.written()).count() > 1 && !site.is_flag()
        || site.written() == b"AUTH";
    is_secret
        || is_setting && NAME.has_all(&text[value.clone()]) && !ABOUT.has(&text[value.clone()]) && {
            let (last, _) = literal::any(text.up_to(value.end + SENTENCE_BYTES), BLANK.end(text, value.end));
            last.end == text.len() && offer(site.line, last, Name::PASSWORD, Setting::Loose)
        }
}

/// `machine HOST login USER `
fn is_netrc_entry(before: &[u8]) -> bool {
    let mut fields = before.trim_ascii_end().rsplit(|&byte| byte == b' ').take(4).skip(1).step_by(2);
    before.len() < gutter::LONGEST
        && fields.next() == Some(b"login")
        && fields.next().is_some_and(|field| field.ends_with(b"machine"))
}

/// "The password for admin is …", and a declaration with its type after the name: `var token string = "…"`.
fn prose(site: &mut Site, start: usize) -> bool {
    static OPENERS: Words<64> = Words::new(
        "is was for of has have will to set generated created changed updated reset issued rotated below here you in on
         that now as successfully string text varchar and value content found given sent",
    );
    static LINKS: Words<16> = Words::new("is was to as be = -> => now");
    static EMPHASIS: Class = Class::of("*(");
    if site.name.strength > Strength::Token || site.written() == b"pass" || start < site.progress.sentences {
        return false;
    }
    let text = site.line.text;
    let visible = text.up_to(start + SENTENCE_BYTES);
    let mut is_linked = false;
    for (index, field) in fields(visible, start).take(SENTENCE_WORDS).enumerate() {
        site.progress.sentences = field.start;
        let word = &text[field.clone()];
        let bare = word.strip_suffix(b":").unwrap_or(word);
        if index == 0 && !OPENERS.has(bare) && !word.ends_with(b"ed:") && word[0] != b'('
            || placeholder::end(text, field.start).is_some()
        {
            return false;
        }
        if is_linked {
            let (mut value, is_quoted) = literal::any(text, EMPHASIS.end(text, field.start));
            if word.starts_with(b"**") {
                value.end = text.backward(value.end, |byte| byte == b'*').max(value.start);
            }
            let is_declaration = is_quoted && text[..field.start].ends_with(b"= ");
            let is_complete = !text.at(value.end).is_ascii_alphanumeric();
            if is_complete && site.offer(value, if is_declaration { Setting::Quoted } else { Setting::Loose }) {
                return true;
            }
        }
        is_linked = LINKS.has(bare) || bare.len() < word.len();
        let changes_subject = ABOUT.has(bare)
            && (is_linked || !matches!(bare, b"user" | b"account" | b"service" | b"host" | b"project" | b"login"));
        if changes_subject || (word.ends_with(b".") && !QUOTE.has(word[0])) {
            return false;
        }
        if is_linked && field.end == text.trim_ascii_end().len() {
            site.followers.expect_value(site.line, site.name);
        }
    }
    false
}
