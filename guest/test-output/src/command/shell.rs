//! Splits a command line into simple commands. It knows enough shell to find programs, and expands nothing.

/// What follows a simple command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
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
    Boundary,
}

/// One simple command, which may be empty.
pub(super) struct Stage<'a> {
    /// Its words, without redirections and outer quotes.
    pub words: Vec<&'a str>,
    /// It sends some of its output to a file.
    pub diverts_output: bool,
    pub link: Link,
}

impl Stage<'_> {
    fn new() -> Self {
        Stage { words: Vec::new(), diverts_output: false, link: Link::Boundary }
    }
}

pub(super) fn stages(mut rest: &str) -> Vec<Stage<'_>> {
    let mut stages = Vec::new();
    let mut stage = Stage::new();
    let mut here_document = None;
    while !rest.is_empty() {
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
                let length = here_document.take().map_or(1, |end| here_document_length(rest, end));
                let continues = stage.words.is_empty()
                    && stages.last().is_some_and(|last: &Stage| matches!(last.link, Link::And | Link::Pipe));
                (length, (!continues).then_some(Link::Sequence))
            }
            [b'<' | b'>', ..] => {
                let (operator, after) = rest.split_at(rest.bytes().take_while(|byte| b"<>&-".contains(byte)).count());
                let (target, after) = word(after.trim_start_matches([' ', '\t']));
                match operator {
                    "<<" | "<<-" => here_document = Some(target.trim_start_matches('\\')),
                    ">&" if matches!(target, "1" | "2") => {}
                    _ => stage.diverts_output |= operator.starts_with('>'),
                }
                (rest.len() - after.len(), None)
            }
            _ => {
                let (text, after) = word(rest);
                stage.words.push(text);
                (rest.len() - after.len(), None)
            }
        };
        rest = rest.get(length..).unwrap_or_default();
        if let Some(link) = link {
            stages.push(Stage { link, ..stage });
            stage = Stage::new();
        }
    }
    stages.push(stage);
    stages
}

/// The first word and what follows it.
fn word(text: &str) -> (&str, &str) {
    let bytes = text.as_bytes();
    let (mut end, mut quote) = (0, None);
    while let Some(&byte) = bytes.get(end) {
        match (quote, byte) {
            (None | Some(b'"'), b'\\') => end += 1,
            (Some(open), _) if open == byte => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'$') if bytes.get(end + 1) == Some(&b'(') => break,
            (None, _) if b" \t\r\n;&|()<>`".contains(&byte) => break,
            _ => {}
        }
        end += 1;
    }
    let (word, rest) = text.split_at_checked(end).unwrap_or((text, ""));
    let unquoted = ['"', '\''].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote));
    (unquoted.unwrap_or(word), rest)
}

/// The length of `text`, which starts at the line break before the body, through the line that holds `end`.
fn here_document_length(text: &str, end: &str) -> usize {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        length += line.len();
        if line.trim_ascii() == end {
            break;
        }
    }
    length
}
