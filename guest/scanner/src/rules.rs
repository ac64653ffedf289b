//! Rules from a config file.

use std::ops::Range;

use regex_automata::Input;
use regex_automata::meta::Regex;
use regex_automata::util::captures::Captures;

use crate::bytes::{line_end, next_line};
use crate::scanner::Author;

const MAX_KIND_BYTES: usize = 40;
const MAX_PATTERN_BYTES: usize = 1024;
const MAX_COMPILED_BYTES: usize = 256 << 10;

/// A search is linear, but it may read far past the match that it returns, so many searches in one line need not be.
/// After this many, each looks at only [`WINDOW`] bytes.
const UNBOUNDED_SEARCHES: usize = 16;
const WINDOW: usize = 512;

/// Why a rule was refused. No message quotes the pattern, which may itself hold a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The kind could not stand in a placeholder.
    #[error("the kind must be 1 to {MAX_KIND_BYTES} characters of a-z, 0-9 and -")]
    InvalidKind,
    /// The pattern is not a regular expression, or uses a feature that is left out.
    #[error("the pattern is not valid at byte {offset}: {reason}")]
    Syntax {
        /// Where in the pattern the fault starts.
        offset: usize,
        /// What is wrong there.
        reason: String,
    },
    /// The pattern would match everywhere.
    #[error("the pattern can match empty text")]
    MatchesEmpty,
    /// The pattern or its compiled form is over the limit.
    #[error("the pattern is too large: the limits are {MAX_PATTERN_BYTES} bytes, and {MAX_COMPILED_BYTES} compiled")]
    TooLarge,
}

impl From<regex_syntax::Error> for RuleError {
    fn from(error: regex_syntax::Error) -> Self {
        let (offset, reason) = match error {
            regex_syntax::Error::Parse(error) => (error.span().start.offset, error.kind().to_string()),
            regex_syntax::Error::Translate(error) => (error.span().start.offset, error.kind().to_string()),
            _ => (0, "not a regular expression".to_owned()),
        };
        Self::Syntax { offset, reason }
    }
}

#[derive(Clone)]
struct Rule {
    kind: String,
    author: Author,
    regex: Regex,
    captures: Captures,
}

#[derive(Clone, Default)]
pub(crate) struct Rules {
    rules: Vec<Rule>,
    pub project_active: bool,
}

impl Rules {
    pub fn add(&mut self, kind: &str, pattern: &str, author: Author) -> Result<(), RuleError> {
        let well_formed = kind.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        if !well_formed || !(1..=MAX_KIND_BYTES).contains(&kind.len()) {
            return Err(RuleError::InvalidKind);
        }
        if pattern.len() > MAX_PATTERN_BYTES {
            return Err(RuleError::TooLarge);
        }
        let syntax =
            regex_syntax::ParserBuilder::new().unicode(false).utf8(false).nest_limit(32).build().parse(pattern)?;
        if syntax.properties().minimum_len() == Some(0) {
            return Err(RuleError::MatchesEmpty);
        }
        let limits = Regex::config()
            .utf8_empty(false)
            .nfa_size_limit(Some(MAX_COMPILED_BYTES))
            .hybrid_cache_capacity(2 * MAX_COMPILED_BYTES);
        let regex = Regex::builder().configure(limits).build_from_hir(&syntax).map_err(|_| RuleError::TooLarge)?;
        let author = if author == Author::Project { author } else { Author::User };
        self.rules.push(Rule { kind: kind.to_owned(), author, captures: regex.create_captures(), regex });
        Ok(())
    }

    /// Reports the span and kind of each match of the rules from `author`.
    pub fn find(&mut self, text: &[u8], author: Author, mut report: impl FnMut(Range<usize>, &str)) {
        for rule in self.rules.iter_mut().filter(|rule| rule.author == author) {
            let mut start = 0;
            while start < text.len() {
                let end = line_end(text, start);
                rule.find_in_line(&text[start..end], |span, kind| report(start + span.start..start + span.end, kind));
                start = next_line(text, end);
            }
        }
    }
}

impl Rule {
    fn find_in_line(&mut self, line: &[u8], mut report: impl FnMut(Range<usize>, &str)) {
        let (mut from, mut searches, mut window) = (0, 0, WINDOW);
        while from < line.len() {
            searches += 1;
            let end = if searches > UNBOUNDED_SEARCHES { line.len().min(from + window) } else { line.len() };
            self.regex.search_captures(&Input::new(line).span(from..end), &mut self.captures);
            match self.captures.get_match() {
                None if end == line.len() => return,
                Some(whole) if whole.end() < end || end == line.len() => {
                    let secret = self.captures.get_group(1).map_or(whole.range(), |group| group.range());
                    if !secret.is_empty() {
                        report(secret, &self.kind);
                    }
                    (from, window) = (whole.end(), WINDOW);
                }
                // The window may have cut a match short.
                _ => window *= 2,
            }
        }
    }
}
