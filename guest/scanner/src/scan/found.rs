//! The spans of findings, and how those that overlap become one.

use std::ops::Range;
use std::rc::Rc;

use crate::finding::{Author, Finding, Grade};
use crate::syntax::{Secret, Source};
use crate::text::{Text, first_character, line_end, sort_by_place};

/// One span of a finding.
#[derive(Clone)]
pub(super) struct Found {
    pub span: Range<usize>,
    pub secret: Secret,
    pub author: Author,
    pub grade: Grade,
    pub whole: Option<Rc<[u8]>>,
}

impl Found {
    pub fn new(span: Range<usize>, secret: Secret, author: Author) -> Self {
        Self { span, secret, author, grade: Grade::Credential, whole: None }
    }

    /// A value in a sentence has no clear end. If it is a known value and then punctuation, it ends with the known value.
    fn give_back_punctuation(&mut self, text: &[u8], known: &Self) {
        let is_whole_value = known.secret.source == Source::Known && known.whole.is_none();
        let rest =
            text.get(known.span.end..self.span.end).filter(|_| is_whole_value && known.span.start == self.span.start);
        if self.secret.source > Source::Known
            && rest.is_some_and(|rest| rest.iter().all(|byte| b")]}.,;".contains(byte)))
        {
            self.span.end = known.span.end;
        }
    }

    /// Merges in a finding that starts within this one.
    fn absorb(&mut self, other: &mut Self) {
        let is_same = other.span == self.span;
        let is_wrapped = [&self.secret, &other.secret].iter().any(|it| it.source == Source::Known && it.continues);
        if self.secret.source == Source::Known && is_same && other.secret.source > Source::Known {
            // The kind stays, so that a value has one placeholder. The reason is the one that this place gives.
            let source = other.secret.source.min(Source::Context);
            self.secret = Secret { kind: self.secret.kind.clone(), source, ..other.secret.clone() };
        } else if self.secret.source > Source::Known
            && other.secret.source == Source::Format
            && other.span.len() * 2 > self.span.len()
        {
            self.secret = Secret { name: self.secret.name.take(), ..other.secret.clone() };
        }
        if is_same && self.secret.source == Source::Format && other.whole.is_some() {
            (self.whole, self.secret.rule) = (other.whole.take(), other.secret.rule);
        }
        if other.span.end > self.span.end {
            (self.span.end, self.whole) = (other.span.end, None);
        }
        if other.secret.source > Source::Known && is_same || self.secret.name.is_none() {
            self.secret.name = other.secret.name.take().or(self.secret.name.take());
        }
        if other.grade == Grade::Credential {
            self.grade = Grade::Credential;
        }
        self.secret.continues |= is_same && is_wrapped;
    }
}

/// Overlapping spans become one, named after the first and longest. The result is in order.
pub(super) fn merged(text: &[u8], mut found: Vec<Found>) -> Vec<Found> {
    for found in &mut found {
        found.span = whole_characters(text, found.span.clone());
        found.span.end = line_end(&text[..found.span.end], found.span.start);
    }
    found.retain(|found| !found.span.is_empty());
    sort_by_place(&mut found, |found| (&found.span, found.secret.source as u8));
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.give_back_punctuation(text, next);
            kept.absorb(next);
        }
        overlaps
    });
    found
}

/// Widens `span` so that it cuts no valid character.
pub(super) fn whole_characters(text: &[u8], span: Range<usize>) -> Range<usize> {
    let character_around = |index: usize| {
        let start = (index.saturating_sub(3)..=index).rev().find(|&start| text.at(start) & 0xc0 != 0x80)?;
        let character = first_character(text.rest(start))?;
        Some(start..start + character.len_utf8()).filter(|bytes| bytes.start < index && index < bytes.end)
    };
    let cut = |index: usize| if text.at(index).is_ascii() { None } else { character_around(index) };
    cut(span.start).map_or(span.start, |bytes| bytes.start)..cut(span.end).map_or(span.end, |bytes| bytes.end)
}

/// Joins the lines of each secret that has several.
pub(super) fn into_findings(found: Vec<Found>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for Found { span, secret: Secret { kind, rule, name, source, continues }, author, grade, whole } in found {
        match findings.last_mut() {
            Some(last) if continues && last.kind == kind => last.spans.push(span),
            _ => findings.push(Finding {
                kind,
                spans: vec![span],
                author,
                rule,
                name,
                grade,
                is_certain: source == Source::Format,
                whole,
            }),
        }
    }
    findings
}
