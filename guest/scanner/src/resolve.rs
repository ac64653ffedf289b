//! Settles hits in text order: learns values, finds known ones, looks inside encodings and merges overlaps.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use crate::bytes::{Text, line_end};
use crate::decode::Escaping;
use crate::detect::{Evidence, Hit, Source};
use crate::known::Priority;
use crate::scanner::{Author, Finding, Grade, Scanner};
use crate::{encoded, placeholder};

/// How many encodings, one inside another, are undone.
const MAX_DEPTH: usize = 4;

/// One span of a finding.
pub(crate) struct Found {
    pub span: Range<usize>,
    pub kind: Cow<'static, str>,
    pub author: Author,
    pub source: Source,
}

impl Scanner {
    /// Returns ascending spans that do not overlap.
    pub(crate) fn resolve(&mut self, text: &[u8], mut hits: Vec<Hit>, depth: usize) -> Vec<Found> {
        self.rules.find(text, Author::User, |span, kind| {
            hits.push(Hit { span, evidence: Evidence::Secret(kind.to_owned().into(), Source::Rule) });
        });
        hits.sort_by_key(|hit| (hit.span.start, Reverse(hit.span.end), hit.evidence.source()));
        let mut found = Vec::new();
        let (mut searched, mut decoded) = (0, 0);
        for Hit { span, evidence } in hits {
            self.known.find(text, searched..span.start, &mut found);
            searched = span.start;
            match evidence {
                Evidence::Secret(kind, source) => self.accept(text, span, kind, source, &mut found),
                // The scan of an enclosing stretch has been here already.
                _ if depth == MAX_DEPTH || span.end <= decoded => {}
                Evidence::Escaped(escaping) => {
                    decoded = span.end;
                    self.look_behind_escapes(text, span, escaping, depth, &mut found);
                }
                Evidence::Base64(lines) => {
                    decoded = span.end;
                    let lines = if lines.is_empty() { std::slice::from_ref(&span) } else { &lines };
                    self.look_inside_base64(text, lines, depth, &mut found);
                }
            }
        }
        self.known.find(text, searched..text.len(), &mut found);
        found.retain(|found| !placeholder::touches(text, &found.span));
        let mut found = merged(text, found);
        if depth == 0 && self.rules.project_active {
            self.add_project_matches(text, &mut found);
        }
        found
    }

    fn accept(
        &mut self,
        text: &[u8],
        span: Range<usize>,
        kind: Cow<'static, str>,
        source: Source,
        out: &mut Vec<Found>,
    ) {
        if span.is_empty() || placeholder::touches(text, &span) {
            return;
        }
        let author = if source == Source::Rule { Author::User } else { Author::BuiltIn };
        let priority = if source == Source::Context { Priority::Contextual } else { Priority::Recognisable };
        if !self.examples.contains(&text[span.clone()]) {
            self.known.learn(&kind, author, &text[span.clone()], priority);
        }
        out.push(Found { span, kind, author, source });
    }

    fn look_behind_escapes(
        &mut self,
        text: &[u8],
        span: Range<usize>,
        escaping: Escaping,
        depth: usize,
        out: &mut Vec<Found>,
    ) {
        let source = &text[span.clone()];
        let Cow::Owned(decoded) = escaping.decode(source) else { return };
        let mut inner = self.find(&decoded, depth + 1, |_| None);
        if !inner.is_empty() {
            escaping.restore(source, inner.iter_mut().map(|found| &mut found.span));
            let shifted =
                |found: Found| Found { span: span.start + found.span.start..span.start + found.span.end, ..found };
            out.extend(inner.into_iter().map(shifted));
        }
    }

    /// Base64 that holds a secret is hidden whole, because a part of it would be of no use to anyone.
    fn look_inside_base64(&mut self, text: &[u8], lines: &[Range<usize>], depth: usize, out: &mut Vec<Found>) {
        let decoded = match lines {
            [line] => encoded::decode(&text[line.clone()]),
            _ => encoded::decode(&lines.iter().map(|line| &text[line.clone()]).collect::<Vec<_>>().concat()),
        };
        let Some(Found { kind, author, .. }) = self.find(&decoded, depth + 1, |_| None).into_iter().next() else {
            return;
        };
        for (index, line) in lines.iter().enumerate() {
            out.push(Found { span: line.clone(), kind: kind.clone(), author, source: Source::of_line(index) });
        }
    }

    fn add_project_matches(&mut self, text: &[u8], found: &mut Vec<Found>) {
        let mut extra = Vec::new();
        self.rules.find(text, Author::Project, |span, kind| {
            let span = whole_characters(text, span);
            let next = found.partition_point(|other| other.span.end <= span.start);
            if found.get(next).is_none_or(|other| other.span.start >= span.end) && !placeholder::touches(text, &span) {
                extra.push(Found { span, kind: kind.to_owned().into(), author: Author::Project, source: Source::Rule });
            }
        });
        found.append(&mut merged(text, extra));
        found.sort_by_key(|found| found.span.start);
    }
}

/// Overlapping spans become one, named after the first and longest.
fn merged(text: &[u8], mut found: Vec<Found>) -> Vec<Found> {
    for found in &mut found {
        found.span = whole_characters(text, found.span.clone());
        found.span.end = line_end(&text[..found.span.end], found.span.start);
    }
    found.retain(|found| !found.span.is_empty());
    found.sort_by_key(|found| (found.span.start, Reverse(found.span.end), found.source));
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
    found
}

/// Widens `span` so that it cuts no valid character.
fn whole_characters(text: &[u8], span: Range<usize>) -> Range<usize> {
    let character_around = |index: usize| {
        let start = (index.saturating_sub(3)..=index).rev().find(|&start| text.at(start) & 0xc0 != 0x80)?;
        let character = text.rest(start).up_to(4).utf8_chunks().next()?.valid().chars().next()?;
        Some(start..start + character.len_utf8()).filter(|bytes| bytes.start < index && index < bytes.end)
    };
    let cut = |index: usize| if text.at(index).is_ascii() { None } else { character_around(index) };
    cut(span.start).map_or(span.start, |bytes| bytes.start)..cut(span.end).map_or(span.end, |bytes| bytes.end)
}

/// Joins the lines of each secret that has several.
pub(crate) fn into_findings(found: Vec<Found>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for Found { span, kind, author, source } in found {
        match findings.last_mut() {
            Some(last) if source == Source::NextLine && last.kind == kind => last.spans.push(span),
            _ => findings.push(Finding {
                kind,
                spans: vec![span],
                author,
                rule: match source {
                    Source::Rule => "rule",
                    Source::Known => "known-value",
                    Source::Context => "context",
                    _ => "format",
                },
                name: None,
                grade: Grade::Credential,
                is_certain: matches!(source, Source::Format | Source::NextLine),
                whole: None,
            }),
        }
    }
    findings
}
