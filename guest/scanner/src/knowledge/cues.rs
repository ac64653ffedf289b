//! Cues: the short strings at which the filter stops, because a secret may be near.

use super::lexicon::NAMES;
use super::rows;

/// What a cue suggests.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Cue {
    /// A credential's name, or a part of one.
    Name,
    /// The end of a login in an address.
    At,
    Flag,
    /// An escape that may hide a cue.
    Escape,
    /// A database's port, between the fields of a password file.
    Port,
    /// The offset that starts a row of a hex dump.
    Offset,
    /// An error or a log quotes a value, whose name is in the lines above.
    Quotation,
    /// The line that makes an SNMP user.
    Account,
}

const SYNTAX: [(&str, Cue); 16] = [
    ("@", Cue::At),
    ("-", Cue::Flag),
    ("\\u", Cue::Escape),
    ("%40", Cue::Escape),
    ("432:", Cue::Port),
    ("*:*:", Cue::Port),
    ("/p", Cue::Flag),
    ("/use", Cue::Flag),
    ("sig=", Cue::Name),
    ("0000", Cue::Offset),
    ("input_value=", Cue::Quotation),
    ("parameters: (", Cue::Quotation),
    ("assert '", Cue::Quotation),
    ("fill(\"", Cue::Quotation),
    ("createuser ", Cue::Account),
    ("v3 auth ", Cue::Account),
];

/// The filter ignores only the case of ASCII, so other words come in each of their usual cases.
pub(crate) fn all() -> impl Iterator<Item = (Box<[u8]>, Cue)> {
    let in_each_case = |word: &str| {
        let mut cases = vec![word.to_owned()];
        if !word.is_ascii() {
            let (first, rest) = word.split_at(word.ceil_char_boundary(1));
            cases.extend([first.to_uppercase() + rest, word.to_uppercase()]);
            cases.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
        }
        cases
    };
    let names = rows(NAMES).flat_map(|row| row.list("cues")).flat_map(in_each_case);
    let syntax = SYNTAX.into_iter().map(|(text, cue)| (text.to_owned(), cue));
    names.map(|word| (word, Cue::Name)).chain(syntax).map(|(text, cue)| (text.into_bytes().into(), cue))
}
