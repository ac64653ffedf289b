//! Rules from a config file. One pass finds the lines in which any of them could match.

use std::cell::OnceCell;
use std::ops::Range;

use regex_automata::Input;
use regex_automata::meta::Regex;
use regex_syntax::hir::Hir;
use regex_syntax::hir::literal::Extractor;

use crate::filter::Needles;
use crate::placeholder::MAX_KIND_BYTES;
use crate::text::escape::Escaping;
use crate::text::{Text, line_end, line_start, next_line, sort_by_place};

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

/// A rule is sought by the text that it starts with, if that is at least this long.
const SHORTEST_PREFIX: usize = 3;
const MOST_PREFIXES: usize = 16;
/// How many layers of escapes are undone in a line before matching.
const MOST_DECODINGS: usize = 2;

struct Rule {
    kind: String,
    regex: Regex,
    syntax: Hir,
}

/// Finds the lines that are worth a search.
struct Prefilter {
    /// The texts that rules start with, each with its rule.
    prefixes: Option<Needles<usize>>,
    /// The rules with no such prefix.
    others: Vec<usize>,
    /// One regex for all of `others`, unless it would be too large.
    any_other: Option<Regex>,
}

/// The rules of one author.
#[derive(Default)]
pub(super) struct Rules {
    rules: Vec<Rule>,
    prefilter: OnceCell<Prefilter>,
}

fn compile(syntaxes: &[&Hir]) -> Option<Regex> {
    let limit = MAX_COMPILED_BYTES * syntaxes.len().min(8);
    let limits = Regex::config().utf8_empty(false).nfa_size_limit(Some(limit)).hybrid_cache_capacity(2 * limit);
    Regex::builder().configure(limits).build_many_from_hir(syntaxes).ok()
}

/// Lower-case literals, one of which starts every match. Each is cut before the first character that could be escaped.
fn prefixes(syntax: &Hir) -> Option<Vec<Box<[u8]>>> {
    let literals = Extractor::new().limit_class(2).limit_literal_len(8).limit_total(256).extract(syntax);
    let plain = |literal: &[u8]| -> Box<[u8]> {
        literal
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".has(**byte))
            .map(u8::to_ascii_lowercase)
            .collect()
    };
    let mut prefixes: Vec<_> = literals.literals()?.iter().map(|literal| plain(literal.as_bytes())).collect();
    prefixes.sort_unstable();
    prefixes.dedup();
    (prefixes.len() <= MOST_PREFIXES && prefixes.iter().all(|prefix| prefix.len() >= SHORTEST_PREFIX))
        .then_some(prefixes)
}

impl Rules {
    pub fn add(&mut self, kind: &str, pattern: &str) -> Result<(), RuleError> {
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
        let regex = compile(&[&syntax]).ok_or(RuleError::TooLarge)?;
        self.rules.push(Rule { kind: kind.to_owned(), regex, syntax });
        self.prefilter.take();
        Ok(())
    }

    fn prefilter(&self) -> &Prefilter {
        self.prefilter.get_or_init(|| {
            let (mut needles, mut others) = (Vec::new(), Vec::new());
            for (index, rule) in self.rules.iter().enumerate() {
                match prefixes(&rule.syntax) {
                    Some(prefixes) => needles.extend(prefixes.into_iter().map(|prefix| (prefix, index))),
                    None => others.push(index),
                }
            }
            let syntaxes: Vec<_> = others.iter().map(|&index| &self.rules[index].syntax).collect();
            let any_other = if others.len() > 1 { compile(&syntaxes) } else { None };
            Prefilter { prefixes: (!needles.is_empty()).then(|| Needles::new(needles, |_| true)), others, any_other }
        })
    }

    /// Reports the span and kind of each match.
    pub fn find(&self, text: &[u8], mut report: impl FnMut(Range<usize>, &str)) {
        if self.rules.is_empty() {
            return;
        }
        let prefilter = self.prefilter();
        let mut search = |line: &Range<usize>, rules: &[usize], prefilter: Option<&Regex>| {
            self.in_line(&text[line.clone()], rules, prefilter, 0, &mut |span, kind| {
                report(line.start + span.start..line.start + span.end, kind)
            });
        };
        if let Some(prefixes) = &prefilter.prefixes {
            let (mut line, mut searched) = (0..0, vec![0; self.rules.len()]);
            prefixes.find(text, |start, &rule| {
                if start >= searched[rule] {
                    if !line.contains(&start) {
                        line = line_start(text, start)..line_end(text, start);
                    }
                    searched[rule] = line.end;
                    search(&line, &[rule], None);
                }
            });
        }
        let mut start = 0;
        while start < text.len() && !prefilter.others.is_empty() {
            let line = start..line_end(text, start);
            search(&line, &prefilter.others, prefilter.any_other.as_ref());
            start = next_line(text, line.end);
        }
    }

    fn in_line(
        &self,
        line: &[u8],
        rules: &[usize],
        prefilter: Option<&Regex>,
        depth: usize,
        report: &mut dyn FnMut(Range<usize>, &str),
    ) {
        if prefilter.is_none_or(|prefilter| prefilter.is_match(line)) {
            rules.iter().for_each(|&rule| self.rules[rule].find_in_line(line, &mut *report));
        }
        if depth == MOST_DECODINGS || memchr::memchr3(b'\\', b'%', b'&', line).is_none() {
            return;
        }
        for escaping in [Escaping::Backslash, Escaping::Percent, Escaping::Entity] {
            let std::borrow::Cow::Owned(decoded) = escaping.decode(line) else { continue };
            let (mut found, mut start) = (Vec::<(Range<usize>, String)>::new(), 0);
            while start < decoded.len() {
                let end = line_end(&decoded, start);
                self.in_line(&decoded[start..end], rules, prefilter, depth + 1, &mut |span, kind| {
                    found.push((start + span.start..start + span.end, kind.to_owned()))
                });
                start = next_line(&decoded, end);
            }
            sort_by_place(&mut found, |(span, _)| (span, 0));
            found.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
            escaping.map_to_source(line, found.iter_mut().map(|(span, _)| span));
            found.into_iter().for_each(|(span, kind)| report(span, &kind));
        }
    }
}

impl Rule {
    fn find_in_line(&self, line: &[u8], mut report: impl FnMut(Range<usize>, &str)) {
        if !self.regex.is_match(line) {
            return;
        }
        let mut captures = self.regex.create_captures();
        let (mut from, mut searches, mut window) = (0, 0, WINDOW);
        while from < line.len() {
            searches += 1;
            let end = if searches > UNBOUNDED_SEARCHES { line.len().min(from + window) } else { line.len() };
            self.regex.search_captures(&Input::new(line).span(from..end), &mut captures);
            match captures.get_match() {
                None if end == line.len() => return,
                Some(whole) if whole.end() < end || end == line.len() => {
                    let secret = captures.get_group(1).map_or(whole.range(), |group| group.range());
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
