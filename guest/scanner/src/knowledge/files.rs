//! What a file's path says about its syntax.

use std::sync::LazyLock;

use super::rows;

pub(crate) const FILES: &str = include_str!("files.txt");

/// How a text is written.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(crate) enum Dialect {
    #[default]
    Unknown,
    /// An unquoted word is a literal.
    Settings,
    /// An unquoted word is an identifier.
    Code,
    /// Values are labels and messages.
    Messages,
    /// Each line has this many fields in front of a password, with colons between them.
    Fields(usize),
}

static PATTERNS: LazyLock<Vec<(&'static str, Dialect)>> = LazyLock::new(|| {
    let patterns = |row: super::Row| {
        let dialect = match row.field("dialect") {
            "settings" => Dialect::Settings,
            "code" => Dialect::Code,
            "messages" => Dialect::Messages,
            fields => Dialect::Fields(fields.parse().expect("a dialect is a word or a number of fields")),
        };
        row.list("paths").map(move |pattern| (pattern, dialect))
    };
    rows(FILES).flat_map(patterns).collect()
});

impl Dialect {
    pub fn of(path: &str) -> Self {
        if path.is_empty() {
            return Self::Unknown;
        }
        let plain = |&byte: &u8| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
        let path: Vec<u8> = [b'/'].iter().chain(path.as_bytes()).map(plain).collect();
        let folders: Vec<_> = memchr::memchr_iter(b'/', &path).map(|at| &path[at..]).collect();
        let matches = |pattern: &str| match pattern.as_bytes() {
            [part @ .., b'*'] => folders.iter().any(|rest| rest.get(1) == part.get(1) && rest.starts_with(part)),
            end => path.last() == end.last() && path.ends_with(end),
        };
        PATTERNS.iter().find(|(pattern, _)| matches(pattern)).map_or(Self::Unknown, |&(_, dialect)| dialect)
    }
}
