//! Splits a command line into simple commands. It knows enough POSIX shell to find their words and how each byte is
//! quoted, and it expands nothing.

use std::ops::Range;

use crate::word::Word;

/// What follows a simple command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Link {
    /// `&&`.
    And,
    /// `|` or `|&`.
    Pipe,
    /// `;`, `||` or a line break.
    Sequence,
    /// `&`.
    Background,
    /// `$(` or a backtick.
    Substitution,
    /// A parenthesis, or the end.
    #[default]
    Boundary,
}

/// A redirection.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Redirect<'a> {
    pub operator: &'a str,
    pub target: Word<'a>,
    /// It is for standard error alone.
    pub is_of_errors: bool,
}

/// The text that `<<` feeds to a command.
#[derive(Clone, Debug)]
pub struct HereDocument {
    /// Its lines in the command line, without the one that ends it.
    pub body: Range<usize>,
    /// The delimiter is unquoted, so `$`, a backtick and a backslash are special.
    pub expands: bool,
}

/// One simple command, which may be empty.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Stage<'a> {
    pub words: Vec<Word<'a>>,
    pub redirects: Vec<Redirect<'a>>,
    pub here_document: Option<HereDocument>,
    pub link: Link,
    /// The link as it was typed.
    pub operator: &'a str,
}

/// A `$(…)` that lies in more than this many others is read as plain text, which bounds the recursion.
const MAX_DEPTH: usize = 16;

/// How a `$(…)` or a pair of backticks outside quotes is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Substitutions {
    /// Its commands follow the one that it interrupts.
    Flat,
    /// It is a part of its word, which lies in this many other substitutions.
    Nested(usize),
}

impl<'a> Stage<'a> {
    /// The redirections that send output to a file.
    pub fn outputs(&self) -> impl Iterator<Item = &Redirect<'a>> {
        let joins_streams = |redirect: &Redirect| redirect.operator == ">&" && matches!(redirect.target.raw, "1" | "2");
        self.redirects.iter().filter(move |redirect| redirect.operator.starts_with('>') && !joins_streams(redirect))
    }
}

/// The simple commands of `line`, in order. The last one has [`Link::Boundary`].
/// Those of a `$(…)` outside quotes follow the command that it interrupts.
pub fn stages(line: &str) -> Vec<Stage<'_>> {
    read(line, 0, Substitutions::Flat).0
}

/// The same, but each `$(…)` stays a part of its word.
pub fn outer_stages(line: &str) -> Vec<Stage<'_>> {
    read(line, 0, Substitutions::Nested(0)).0
}

/// Where the `)` stands that closes a `$(` which ends at `start`, or else the end of `text`.
pub(crate) fn substitution_end(text: &str, start: usize) -> usize {
    read(text, start, Substitutions::Nested(1)).1
}

/// The commands from `at` to the end of the line, or of the substitution that they lie in, and where that is.
fn read(line: &str, mut at: usize, mode: Substitutions) -> (Vec<Stage<'_>>, usize) {
    let mut stages = vec![Stage::default()];
    let mut awaited_bodies = Vec::new();
    let mut open_parentheses = 0_usize;
    while let Some(rest) = line.get(at..).filter(|rest| !rest.is_empty()) {
        let current = stages.len() - 1;
        let (length, link) = match rest.as_bytes() {
            [b' ' | b'\t' | b'\r', ..] | [b'0'..=b'9', b'<' | b'>', ..] | [b'&', b'>', ..] => (1, None),
            [b'\\', b'\n', ..] => (2, None),
            [b'#', ..] => (rest.find('\n').unwrap_or(rest.len()), None),
            [b'&', b'&', ..] => (2, Some(Link::And)),
            [b'|', b'|', ..] => (2, Some(Link::Sequence)),
            [b'|', b'&', ..] => (2, Some(Link::Pipe)),
            [b'$', b'(', ..] if mode == Substitutions::Flat => (2, Some(Link::Substitution)),
            [b'`', ..] if mode == Substitutions::Flat => (1, Some(Link::Substitution)),
            [b'|', ..] => (1, Some(Link::Pipe)),
            [b'&', ..] => (1, Some(Link::Background)),
            [b';', ..] => (1, Some(Link::Sequence)),
            [b')', ..] if open_parentheses == 0 && matches!(mode, Substitutions::Nested(1..)) => break,
            [parenthesis @ (b'(' | b')'), ..] => {
                open_parentheses = open_parentheses.saturating_add_signed(if *parenthesis == b'(' { 1 } else { -1 });
                (1, Some(Link::Boundary))
            }
            [b'\n', ..] => {
                let mut end = at + 1;
                for (owner, delimiter) in awaited_bodies.drain(..) {
                    let stage: &mut Stage = &mut stages[owner];
                    (stage.here_document, end) = here_document(line, end, delimiter);
                }
                let continues = stages[current].words.is_empty()
                    && stages[..current].last().is_some_and(|last| matches!(last.link, Link::And | Link::Pipe));
                (end - at, (!continues).then_some(Link::Sequence))
            }
            [b'<' | b'>', ..] => {
                let operator = &rest[..rest.bytes().take_while(|byte| b"<>&-".contains(byte)).count()];
                let after = rest[operator.len()..].trim_start_matches([' ', '\t']);
                let target = word_at(line, line.len() - after.len(), mode);
                if matches!(operator, "<<" | "<<-") {
                    awaited_bodies.push((current, target));
                }
                stages[current].redirects.push(Redirect { operator, target, is_of_errors: line[..at].ends_with(" 2") });
                (target.span().end - at, None)
            }
            _ => {
                let word = word_at(line, at, mode);
                stages[current].words.push(word);
                (word.raw.len(), None)
            }
        };
        at += length;
        if let Some(link) = link {
            stages[current].link = link;
            stages[current].operator = if rest.starts_with('\n') { "\n" } else { &rest[..length] };
            stages.push(Stage::default());
        }
    }
    (stages, at.min(line.len()))
}

/// The word that begins at `start`.
fn word_at(line: &str, start: usize, mode: Substitutions) -> Word<'_> {
    let bytes = line.as_bytes();
    let depth = if let Substitutions::Nested(depth) = mode { depth } else { 0 };
    let (mut end, mut quote) = (start, None);
    while let Some(&byte) = bytes.get(end) {
        let opens_substitution = byte == b'$' && bytes.get(end + 1) == Some(&b'(');
        match (quote, byte) {
            (None | Some(b'"' | b'`'), b'\\') => end += 1,
            (Some(open), _) if open == byte => quote = None,
            (None, _) if mode == Substitutions::Flat && (opens_substitution || byte == b'`') => break,
            (None, b'"' | b'\'' | b'`') => quote = Some(byte),
            (None | Some(b'"'), _) if opens_substitution && depth < MAX_DEPTH => {
                end = read(line, end + 2, Substitutions::Nested(depth + 1)).1;
            }
            (None, b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>') => break,
            _ => {}
        }
        end += 1;
    }
    Word { raw: line.get(start..end).unwrap_or(&line[start..]), start }
}

/// The document that begins at `start`, and where the line that ends it stops.
fn here_document(line: &str, start: usize, delimiter: Word) -> (Option<HereDocument>, usize) {
    let ending = delimiter.text();
    let (mut end, mut closing) = (start, 0);
    for row in line[start..].split_inclusive('\n') {
        if row.trim_ascii() == ending {
            closing = row.len();
            break;
        }
        if row.strip_prefix(&ending).is_some_and(|rest| rest.starts_with(')')) {
            closing = ending.len();
            break;
        }
        end += row.len();
    }
    (Some(HereDocument { body: start..end, expands: ending == delimiter.raw }), end + closing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_two_streams_is_no_output_to_a_file() {
        let stages = stages("op read x 2>&1 >>log");
        assert_eq!(stages[0].outputs().map(|output| output.operator).collect::<Vec<_>>(), [">>"]);
    }

    #[test]
    fn quotes_inside_a_substitution_do_not_end_its_word() {
        let message = "\"$(cat <<'EOF'\nA 5\" disk (it's old)\nEOF\n)\"";
        let line = format!("git commit -m {message} $(ls | head) -q");
        let words: Vec<&str> = outer_stages(&line)[0].words.iter().map(|word| word.raw).collect();
        assert_eq!(words, ["git", "commit", "-m", message, "$(ls | head)", "-q"]);
    }

    #[test]
    fn a_here_document_belongs_to_the_command_that_asked_for_it() {
        let line = "cat <<'A' | tee <<B\nit's\nA\n$x\nB\nls";
        let stages = stages(line);
        let body = |at: usize| stages[at].here_document.clone().map(|found| (&line[found.body], found.expands));
        assert_eq!([body(0), body(1), body(2)], [Some(("it's\n", false)), Some(("$x\n", true)), None]);
        assert_eq!(stages[2].words[0].raw, "ls");
    }
}
