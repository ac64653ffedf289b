//! Flags that take a secret, though their names do not say so.

use std::sync::LazyLock;

use context_gateway_shell::programs::clients::Client;

use super::rows;
use crate::text::Text;

pub(crate) const COMMANDS: &str = include_str!("commands.txt");

/// A row of `commands.txt`.
pub(crate) struct Flag {
    pub id: &'static str,
    spellings: Vec<&'static str>,
    /// The row applies only if one of these words, such as `mysql`, is in the command. Empty means always.
    companions: Vec<&'static str>,
    /// The value is only ever glued to the flag.
    pub is_attached: bool,
    /// The value comes through a pipe.
    pub is_piped: bool,
    /// The value is a user and a password, with one of these between them.
    pub login_separators: &'static [u8],
    /// The flag has other meanings too.
    pub is_doubtful: bool,
}

static FLAGS: LazyLock<Vec<Flag>> = LazyLock::new(|| {
    let flag = |row: super::Row| Flag {
        id: row.id,
        spellings: row.list("flags").collect(),
        companions: row.list("with").flat_map(companions).collect(),
        is_attached: row.field("value") == "attached",
        is_piped: row.field("value") == "piped",
        login_separators: if row.field("login") == "blank" { b" " } else { row.field("login").as_bytes() },
        is_doubtful: row.field("certainty") == "doubtful",
    };
    rows(COMMANDS).map(flag).collect()
});

/// The words that an entry of `with` stands for.
fn companions(entry: &'static str) -> Vec<&'static str> {
    match entry.strip_prefix('@') {
        Some(program) => Client::named(program).expect("`@` names a network client").programs.to_vec(),
        None => vec![entry],
    }
}

/// The first letter of a flag.
fn letter(flag: &[u8]) -> u8 {
    flag.at(1 + usize::from(flag.at(1) == b'-')) & 127
}

/// The rows for the flag that `word` starts with, each with the length of the flag.
pub(crate) fn flags(word: &[u8]) -> impl Iterator<Item = (&'static Flag, usize)> {
    static LETTERS: LazyLock<u128> = LazyLock::new(|| {
        FLAGS
            .iter()
            .flat_map(|flag| &flag.spellings)
            .fold(0, |letters, spelling| letters | 1 << letter(spelling.as_bytes()))
    });
    let rows = if *LETTERS >> letter(word) & 1 == 1 { &FLAGS[..] } else { &[] };
    rows.iter().filter_map(move |flag| {
        let is_there = |spelling: &&&str| {
            spelling.as_bytes().get(1) == word.get(1)
                && word.starts_with(spelling.as_bytes())
                && (spelling.len() == 2 || matches!(word.get(spelling.len()), Some(b' ' | b'=' | b':' | b'"' | b'\'')))
        };
        flag.spellings.iter().find(is_there).map(|spelling| (flag, spelling.len()))
    })
}

impl Flag {
    /// Whether the row applies in a command of these words.
    pub fn applies_among<'a>(&self, mut words: impl Iterator<Item = &'a [u8]>) -> bool {
        let is_companion =
            |word: &[u8]| self.companions.iter().any(|companion| word.eq_ignore_ascii_case(companion.as_bytes()));
        self.companions.is_empty() || words.any(is_companion)
    }
}
