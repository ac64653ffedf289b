//! Flags that take a secret in certain commands.

use super::mark::Form;
use super::reader::{LOOK_BEHIND_BYTES, Label, Line, Reader};
use super::site::Site;
use super::{below, prose, value};
use crate::knowledge::commands::{self, Flag};
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::knowledge::name::Name;
use crate::text::{NAME, QUOTE, Text, fields, quote};

/// A command's name stands at most this far in front of a flag, in each line.
const LONGEST: usize = 300;

/// Whether the sign at `at` starts a flag that some command takes a secret with.
#[inline]
pub(super) fn is_flag(text: &[u8], at: usize) -> bool {
    matches!(text.before(at), 0..=b' ' | b'"' | b'\'') && commands::flags(&text[at..]).next().is_some()
}

/// Offers the value of the flag at `at`, if its command makes it a secret.
pub(super) fn read<'a>(reader: &mut Reader<'a>, line: Line<'a>, at: usize) {
    let text = line.text;
    let prefix = line.before(at, LONGEST);
    let start =
        (1..prefix.len()).rev().find(|&end| matches!(prefix[end - 1..=end], [b'|' | b';' | b'&', b' '])).unwrap_or(0);
    let is_continued = |above: &Line| {
        above.bytes().trim_ascii_end().ends_with(b"\\") || above.bytes().trim_ascii_start().starts_with(b"- ")
    };
    let above = reader.above(line.start, LOOK_BEHIND_BYTES / 4).take_while(|above| start == 0 && is_continued(above));
    let pieces: Vec<&[u8]> = above.map(Line::bytes).chain([&prefix[start..]]).collect();
    // The `SECRET` in a placeholder is not a word of the command.
    let is_own = |word: &&[u8]| word.len() > 1 && *word != b"SECRET";
    let words = || pieces.iter().flat_map(|piece| piece.split(|&byte| !NAME.has(byte))).filter(is_own);
    let Some((flag, length)) = commands::flags(&text[at..]).find(|(flag, _)| flag.applies_among(words())) else {
        return;
    };

    let label = Label { name: Name::of(Sense::Password, "password", flag.id), text: &text[at..at + length] };
    let site = Site::new(label, line, at..at + length);
    if flag.is_piped {
        return prose::in_front(reader, &site);
    }
    let form = if flag.is_doubtful { Form::Adjacent } else { Form::Data };
    let is_own_item = site.is_quoted() && matches!(text.at(site.span.end + 1), b',' | 0);
    let start = match text.at(site.span.end) {
        0 | b' ' if flag.is_attached => return,
        0 => return below::following(reader, &site, form),
        _ if is_own_item => text.forward(site.span.end + 1, |byte| b", ".has(byte)),
        b' ' => text.forward(site.span.end, |byte| byte == b' '),
        b':' if text[at] == b'/' => site.span.end + 1,
        _ if text[at] == b'/' => return,
        b'=' if length > 2 => site.span.end + 1,
        // A longer flag, such as `-port`.
        _ if !flag.is_attached
            && text[site.span.end..].up_to(4).iter().all(u8::is_ascii_lowercase)
            && flag.login_separators.is_empty() =>
        {
            return;
        }
        _ => site.span.end,
    };
    match text.at(start) {
        0 | b'-' => {}
        _ if flag.login_separators.is_empty() => _ = value::string_or_word(reader, &site, start, form),
        _ => login(reader, &site, flag, start, form),
    }
}

/// Offers the password of `user:password`, where either or both may be quoted.
fn login(reader: &mut Reader, site: &Site, flag: &Flag, start: usize, form: Form) {
    let text = site.line.text.up_to(start + LONGEST);
    let Some(separator) = (start..text.len())
        .take_while(|&at| at == start || text[at - 1] > b' ')
        .find(|&at| flag.login_separators.contains(&text[at]))
    else {
        return;
    };
    let user = &text[start..separator];
    if user.contains(&b'%') || user.contains(&b'<') || user.contains(&b'{') != user.contains(&b'}') {
        return;
    }
    match quote::read(text, start).filter(|_| QUOTE.has(text[start])) {
        Some(whole) if whole.inside.contains(&separator) => {
            _ = value::offer(reader, site.label, separator + 1..whole.inside.end, form)
        }
        _ => _ = value::string_or_word(reader, site, separator + 1, form),
    }
}

/// Offers the passwords of an SNMP user from `from` on. Each follows the name of its hash or cipher.
pub(super) fn account(reader: &mut Reader, line: Line, from: usize) {
    let text = line.text.up_to(from + LONGEST);
    let label = Label { name: Name::of(Sense::Password, "password", "snmp-user"), text: b"" };
    let mut follows_cipher = false;
    for word in fields(text, from) {
        let is_cipher = lexicon::is(&text[word.clone()], Role::Cipher);
        if follows_cipher && !is_cipher {
            value::string_or_word(reader, &Site::new(label, line, word.start..word.start), word.start, Form::Bare);
        }
        follows_cipher = is_cipher;
    }
}
