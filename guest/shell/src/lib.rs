//! Splits a command line into simple commands. It knows enough POSIX shell to find programs, their arguments and how
//! each byte is quoted, and it expands nothing.
//!
//! ```
//! let stages = context_gateway_shell::stages("grep 'a b' notes | wc -l > count");
//! assert_eq!(stages[0].words[1].text(), "a b");
//! assert_eq!(stages[1].outputs().next().unwrap().target.raw, "count");
//! ```

mod word;

use std::ops::Range;

pub use self::word::{Quoting, Unquoted, Word, file_name, is_in, unquote};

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
}

/// Words that only start the program after them.
const PREFIXES: [&str; 14] =
    ["!", "{", "command", "do", "elif", "else", "env", "exec", "if", "nice", "nohup", "sudo", "then", "time"];

impl<'a> Stage<'a> {
    /// The redirections that send output to a file.
    pub fn outputs(&self) -> impl Iterator<Item = &Redirect<'a>> {
        let joins_streams = |redirect: &Redirect| redirect.operator == ">&" && matches!(redirect.target.raw, "1" | "2");
        self.redirects.iter().filter(move |redirect| redirect.operator.starts_with('>') && !joins_streams(redirect))
    }

    /// The assignments and prefixes before the program, and then the program with its arguments.
    pub fn split(&self) -> (&[Word<'a>], &[Word<'a>]) {
        let leads = |word: &&Word| word.assigns().is_some() || PREFIXES.contains(&word.raw);
        self.words.split_at(self.words.iter().take_while(leads).count())
    }

    /// The name of the program, without its folder. Empty if there is none.
    pub fn program(&self) -> &'a str {
        self.split().1.first().map_or("", |word| word.file_name())
    }

    /// The words after the program.
    pub fn arguments(&self) -> &[Word<'a>] {
        self.split().1.get(1..).unwrap_or_default()
    }
}

/// The simple commands of `line`, in order. The last one has [`Link::Boundary`].
pub fn stages(line: &str) -> Vec<Stage<'_>> {
    let mut stages = vec![Stage::default()];
    let mut awaited_bodies = Vec::new();
    let mut at = 0;
    while let Some(rest) = line.get(at..).filter(|rest| !rest.is_empty()) {
        let current = stages.len() - 1;
        let (length, link) = match rest.as_bytes() {
            [b' ' | b'\t' | b'\r', ..] | [b'0'..=b'9', b'<' | b'>', ..] | [b'&', b'>', ..] => (1, None),
            [b'\\', b'\n', ..] => (2, None),
            [b'#', ..] => (rest.find('\n').unwrap_or(rest.len()), None),
            [b'&', b'&', ..] => (2, Some(Link::And)),
            [b'|', b'|', ..] => (2, Some(Link::Sequence)),
            [b'|', b'&', ..] => (2, Some(Link::Pipe)),
            [b'$', b'(', ..] => (2, Some(Link::Substitution)),
            [b'`', ..] => (1, Some(Link::Substitution)),
            [b'|', ..] => (1, Some(Link::Pipe)),
            [b'&', ..] => (1, Some(Link::Background)),
            [b';', ..] => (1, Some(Link::Sequence)),
            [b'(' | b')', ..] => (1, Some(Link::Boundary)),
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
                let target = Word::at(line, line.len() - after.len());
                if matches!(operator, "<<" | "<<-") {
                    awaited_bodies.push((current, target));
                }
                stages[current].redirects.push(Redirect { operator, target, is_of_errors: line[..at].ends_with(" 2") });
                (target.span().end - at, None)
            }
            _ => {
                let word = Word::at(line, at);
                stages[current].words.push(word);
                (word.raw.len(), None)
            }
        };
        at += length;
        if let Some(link) = link {
            stages[current].link = link;
            stages.push(Stage::default());
        }
    }
    stages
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
        end += row.len();
    }
    (Some(HereDocument { body: start..end, expands: ending == delimiter.raw }), end + closing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_comes_after_assignments_and_prefixes() {
        let stages = stages("A=1 sudo ./bin/op read x 2>&1 >>log");
        let [stage] = stages.as_slice() else { panic!("{stages:?}") };
        assert_eq!((stage.program(), stage.arguments().len()), ("op", 2));
        assert_eq!(stage.outputs().map(|output| output.operator).collect::<Vec<_>>(), [">>"]);
    }

    #[test]
    fn a_here_document_belongs_to_the_command_that_asked_for_it() {
        let line = "cat <<'A' | tee <<B\nit's\nA\n$x\nB\nls";
        let stages = stages(line);
        let body = |at: usize| stages[at].here_document.clone().map(|found| (&line[found.body], found.expands));
        assert_eq!([body(0), body(1), body(2)], [Some(("it's\n", false)), Some(("$x\n", true)), None]);
        assert_eq!(stages[2].program(), "ls");
    }
}
