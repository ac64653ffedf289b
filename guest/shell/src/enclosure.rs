//! What surrounds one byte of a word or a here-document.

use std::ops::Range;

use crate::lexer::substitution_end;
use crate::word::Quoting;

/// What surrounds a byte.
#[derive(Debug, PartialEq, Eq)]
pub enum Enclosure {
    /// Only these quotes. In a here-document there are none.
    Quotes(Quoting),
    /// A `$(…)`, whose commands lie here. Quotes start anew inside it.
    Substitution(Range<usize>),
    /// Backticks, `${…}` or `$'…'`, or it follows a backslash or a `$`.
    Other,
}

impl Enclosure {
    /// What surrounds the byte at `offset` of `line`, in the word or the here-document that begins at `start`.
    pub fn of(line: &str, start: usize, offset: usize, is_document: bool) -> Self {
        let (mut at, mut open) = (start, Quoting::None);
        while at < offset {
            let after = |opening: usize, close: char| {
                line[at + opening..].find(close).map_or(line.len(), |length| at + opening + length + 1)
            };
            at = match (open, &line.as_bytes()[at..]) {
                (Quoting::Single, [b'\'', ..]) | (Quoting::Double, [b'"', ..]) => {
                    open = Quoting::None;
                    at + 1
                }
                (Quoting::Single, _) => at + 1,
                (Quoting::None, [quote @ (b'\'' | b'"'), ..]) if !is_document => {
                    open = if *quote == b'"' { Quoting::Double } else { Quoting::Single };
                    at + 1
                }
                (_, [b'$', b'(', ..]) => match substitution_end(line, at + 2) {
                    end if offset < end => return Self::Substitution(at + 2..end),
                    end => end + 1,
                },
                (Quoting::None, [b'$', b'\'', ..]) if !is_document => after(2, '\''),
                (_, [b'$', b'{', ..]) => after(2, '}'),
                (_, [b'`', ..]) => after(1, '`'),
                (_, [b'$', ..]) if at + 1 == offset => return Self::Other,
                (_, [b'\\', ..]) => at + 2,
                _ => at + 1,
            };
        }
        if at == offset { Self::Quotes(open) } else { Self::Other }
    }
}
