//! Turns marks into findings, in text order: grades and learns values, finds known ones, scans encoded stretches and
//! merges overlaps.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::clean::{CleanStretches, Digest};
use super::found::{Found, merged, whole_characters};
use super::known::{self, Known, Priority};
use super::rules::Rules;
use crate::finding::{Author, Grade, Kept, Origin};
use crate::knowledge::files::Dialect;
use crate::syntax::{Cell, Judge, Mark, MarkKind, Secret, Source, Walk, WalkOptions};
use crate::text::escape::Escaping;
use crate::text::{Text, base64, gutter, sort_by_place};
use crate::{judge, placeholder};

/// How many encodings, one inside another, are undone.
const MAX_DEPTH: usize = 4;

/// The rules and example values that the caller has added. Scanning never changes them.
#[derive(Default)]
pub(super) struct Config {
    pub user_rules: Rules,
    pub project_rules: Rules,
    pub examples: HashSet<Box<[u8]>, FixedState>,
}

/// One scan, with the scans of everything that it decodes.
pub(super) struct Pass<'a> {
    pub config: &'a Config,
    pub judge: Judge,
    /// Where new values are learned.
    pub known: &'a mut Known,
    /// The scanner's own values, when `known` is a scratch list for a scan that must remember nothing.
    pub also_known: Option<&'a Known>,
    /// `None` in a scan that must remember nothing.
    pub clean: Option<&'a mut CleanStretches>,
    pub is_illustration: bool,
    pub is_by_model: bool,
    pub uses_project_rules: bool,
    /// The candidates that were kept, if they are wanted.
    pub kept: Option<Vec<Kept>>,
    /// Known values were also sought in decoded text, so a search of the text alone would not do.
    pub has_decoded: bool,
}

impl<'a> Pass<'a> {
    pub fn new(config: &'a Config, known: &'a mut Known, origin: &Origin) -> Self {
        let Origin { is_illustration, is_by_model, uses_project_rules, .. } = *origin;
        Self {
            config,
            judge: judge::verdict,
            known,
            also_known: None,
            clean: None,
            is_illustration,
            is_by_model,
            uses_project_rules,
            kept: None,
            has_decoded: false,
        }
    }
}

/// How deep in encodings a text lies.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    count: usize,
    /// The innermost layer is an escaping, such as `%2F`. Known values and rules match through those, so they need not
    /// be sought again in the decoded text.
    is_escaped: bool,
}

/// A walk for a text of `dialect` that lies at `depth`.
pub(super) fn walk(judge: Judge, dialect: Dialect, depth: Depth, explains: bool) -> Walk {
    Walk::new(WalkOptions {
        judge,
        dialect,
        explain: explains.then_some(judge::reason),
        decodes: depth.count < MAX_DEPTH,
        is_nested: depth.count > 0,
    })
}

fn shifted(span: &Range<usize>, distance: usize) -> Range<usize> {
    span.start + distance..span.end + distance
}

impl Pass<'_> {
    /// Scans a complete text. `prepare` may add what only the caller can see, and gets the text without colour codes.
    pub fn find(
        &mut self,
        text: &[u8],
        mut walk: Walk,
        depth: Depth,
        prepare: impl FnOnce(&mut Walk, &[u8]) -> Vec<Mark>,
    ) -> Vec<Found> {
        let plain = Escaping::Terminal.decode(text);
        let mut marks = prepare(&mut walk, &plain);
        let (whole, mut found) = walk.feed(&plain, true);
        found.append(&mut marks);
        let kept = self.kept.as_ref().map_or(0, Vec::len);
        let is_coloured = plain.len() != text.len();
        self.has_decoded |= is_coloured || depth.count > 0 && !depth.is_escaped;
        let mut found =
            self.resolve(&plain, whole, found, Depth { is_escaped: depth.is_escaped && !is_coloured, ..depth });
        if is_coloured {
            self.map_to_source(Escaping::Terminal, text, &mut found, kept);
        }
        found
    }

    /// Turns the spans of `found`, and of the kept candidates from the one numbered `kept` on, into spans of `source`.
    fn map_to_source(&mut self, escaping: Escaping, source: &[u8], found: &mut [Found], kept: usize) {
        if !found.is_empty() {
            escaping.map_to_source(source, found.iter_mut().map(|found| &mut found.span));
        }
        if let Some(all) = &mut self.kept {
            let mut inner = all.split_off(kept);
            sort_by_place(&mut inner, |kept| (&kept.span, 0));
            inner.dedup_by(|next, kept| next.span.start < kept.span.end);
            escaping.map_to_source(source, inner.iter_mut().map(|kept| &mut kept.span));
            all.append(&mut inner);
        }
    }

    /// Resolves `marks` in the lines at `range` of `text`. Returns ascending spans within them that do not overlap.
    pub fn resolve(&mut self, text: &[u8], range: Range<usize>, mut marks: Vec<Mark>, depth: Depth) -> Vec<Found> {
        let text = &text[..range.end];
        if !depth.is_escaped {
            self.config.user_rules.find(&text[range.clone()], |span, kind| {
                marks.push(Mark { span: shifted(&span, range.start), kind: MarkKind::Secret(rule_match(kind)) });
            });
        }
        let rank = |mark: &Mark| if let MarkKind::Secret(secret) = &mark.kind { 1 + secret.source as u8 } else { 0 };
        sort_by_place(&mut marks, |mark| (&mark.span, rank(mark)));
        let mut found = Vec::new();
        // A value may have been broken at the end of the line before.
        let (mut searched, mut decoded) = (range.start.saturating_sub(gutter::LONGEST), 0);
        for Mark { span, kind } in marks {
            self.find_known(text, searched..span.start, depth, &mut found);
            searched = span.start;
            match kind {
                MarkKind::Secret(secret) => found.extend(self.accept(text, span, secret)),
                MarkKind::Kept { name, reason } => self
                    .kept
                    .iter_mut()
                    .for_each(|kept| kept.push(Kept { span: span.clone(), name: Some(name.clone()), reason })),
                // The scan of an enclosing stretch has been here already.
                _ if depth.count == MAX_DEPTH || span.end <= decoded => {}
                encoded => {
                    decoded = span.end;
                    let inner = self.scan_decoded(&text[span.clone()], span.start, encoded, depth.count + 1);
                    found.extend(
                        inner.into_iter().map(|found| Found { span: shifted(&found.span, span.start), ..found }),
                    );
                }
            }
        }
        self.find_known(text, searched..text.len(), depth, &mut found);
        found.retain(|found| {
            found.span.start >= range.start && found.span.end <= range.end && !placeholder::touches(text, &found.span)
        });
        let mut found = merged(text, found);
        if depth.count == 0 && self.uses_project_rules {
            self.add_project_matches(text, range.start, &mut found);
        }
        found
    }

    fn find_known(&self, text: &[u8], range: Range<usize>, depth: Depth, out: &mut Vec<Found>) {
        for known in self.also_known.into_iter().chain([&*self.known]).filter(|_| !depth.is_escaped) {
            known.find(text, range.clone(), out);
        }
    }

    fn accept(&mut self, text: &[u8], span: Range<usize>, secret: Secret) -> Option<Found> {
        if span.is_empty() || span.end > text.len() || placeholder::touches(text, &span) {
            return None;
        }
        let value = &text[span.clone()];
        let is_known = self.known.contains(value) || self.also_known.is_some_and(|known| known.contains(value));
        let grade = match secret.source {
            _ if is_known => Grade::Credential,
            _ if self.config.examples.contains(value) => Grade::Example,
            Source::Shape | Source::Context | Source::Guess if self.is_by_model => Grade::Example,
            Source::Context | Source::Guess => judge::grade(value, self.is_illustration),
            _ => Grade::Credential,
        };
        let author = if secret.source == Source::Rule { Author::User } else { Author::BuiltIn };
        if grade == Grade::Credential && !is_known && secret.source != Source::Guess {
            let priority = if secret.source == Source::Context { Priority::Contextual } else { Priority::Recognisable };
            self.known.learn(&secret.kind, author, value, priority);
        }
        Some(Found { grade, ..Found::new(span, secret, author) })
    }

    /// Scans what `source`, which starts at `start`, stands for. The spans returned count from its start.
    fn scan_decoded(&mut self, source: &[u8], start: usize, encoding: MarkKind, count: usize) -> Vec<Found> {
        let mut scan = |decoded: &[u8]| {
            let mut found = self.find_nested(decoded, Depth { count, is_escaped: false });
            for found in found.iter_mut().filter(|found| found.secret.rule == known::RULE) {
                found.whole.get_or_insert_with(|| decoded[found.span.clone()].into());
            }
            found
        };
        match encoding {
            MarkKind::Escaped(escaping) => self.scan_escaped(source, start, escaping, count),
            // Base64 that holds a secret is hidden whole, because a part of it would be of no use to anyone.
            MarkKind::Base64(lines) => {
                let decoded =
                    base64::decode(&lines.iter().map(|line| &source[line.clone()]).collect::<Vec<_>>().concat());
                let found = scan(&decoded);
                let first = found.iter().find(|found| found.grade == Grade::Credential).or(found.first());
                first.map_or_else(Vec::new, |first| in_spans(first, lines))
            }
            MarkKind::Hex => {
                let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
                let decoded: Vec<u8> =
                    source.as_chunks().0.iter().map(|&[high, low]| digit(high) << 4 | digit(low)).collect();
                scan(&decoded)
                    .into_iter()
                    .map(|found| Found { span: 2 * found.span.start..2 * found.span.end, ..found })
                    .collect()
            }
            MarkKind::Dump(cells) => {
                let found = scan(&cells.iter().map(|cell| cell.byte).collect::<Vec<_>>());
                found.iter().flat_map(|found| in_spans(found, dump_spans(source, &cells[found.span.clone()]))).collect()
            }
            MarkKind::Secret(_) | MarkKind::Kept { .. } => Vec::new(),
        }
    }

    fn scan_escaped(&mut self, source: &[u8], start: usize, escaping: Escaping, count: usize) -> Vec<Found> {
        let digest = Digest::of_stretch(source, escaping, count);
        if self.clean.as_ref().zip(digest).is_some_and(|(clean, digest)| clean.contains(digest)) {
            return Vec::new();
        }
        let Cow::Owned(decoded) = escaping.decode(source) else { return Vec::new() };
        let kept = self.kept.as_ref().map_or(0, Vec::len);
        let had_decoded = std::mem::take(&mut self.has_decoded);
        let mut found = self.find_nested(&decoded, Depth { count, is_escaped: true });
        // A further encoding inside it could hold a value that is learned later.
        let stays_clean = found.is_empty() && !self.has_decoded;
        if let Some((clean, digest)) = self.clean.as_mut().zip(digest).filter(|_| stays_clean) {
            clean.add(digest);
        }
        self.has_decoded |= had_decoded;
        self.map_to_source(escaping, source, &mut found, kept);
        self.kept.iter_mut().flat_map(|all| &mut all[kept..]).for_each(|kept| kept.span = shifted(&kept.span, start));
        found
    }

    fn find_nested(&mut self, decoded: &[u8], depth: Depth) -> Vec<Found> {
        let walk = walk(self.judge, Dialect::Unknown, depth, depth.is_escaped && self.kept.is_some());
        self.find(decoded, walk, depth, |_, _| Vec::new())
    }

    fn add_project_matches(&self, text: &[u8], start: usize, found: &mut Vec<Found>) {
        let mut extra = Vec::new();
        self.config.project_rules.find(&text[start..], |span, kind| {
            let span = whole_characters(text, shifted(&span, start));
            let next = found.partition_point(|other| other.span.end <= span.start);
            if found.get(next).is_none_or(|other| other.span.start >= span.end) && !placeholder::touches(text, &span) {
                extra.push(Found::new(span, rule_match(kind), Author::Project));
            }
        });
        found.append(&mut merged(text, extra));
        sort_by_place(found, |found| (&found.span, 0));
    }
}

fn rule_match(kind: &str) -> Secret {
    Secret { kind: kind.to_owned().into(), ..Secret::new("", "configured-rule", Source::Rule) }
}

/// The same finding, written in `spans`.
fn in_spans(found: &Found, spans: Vec<Range<usize>>) -> Vec<Found> {
    let part = |(index, span)| Found {
        span,
        secret: Secret { continues: index > 0, ..found.secret.clone() },
        ..found.clone()
    };
    spans.into_iter().enumerate().map(part).collect()
}

/// Where `cells` stand in their dump: in each row, one span among the numbers and one among the characters.
fn dump_spans(dump: &[u8], cells: &[Cell]) -> Vec<Range<usize>> {
    let mut numbers: Vec<_> = cells.iter().map(|cell| cell.number.clone()).collect();
    let mut characters: Vec<_> = cells.iter().filter_map(|cell| cell.character.map(|at| at..at + 1)).collect();
    for spans in [&mut numbers, &mut characters] {
        sort_by_place(spans, |span| (span, 0));
        spans.dedup_by(|next, kept| {
            let is_adjacent = dump.forward(kept.end, |byte| byte == b' ') >= next.start;
            kept.end = if is_adjacent { next.end } else { kept.end };
            is_adjacent
        });
    }
    numbers.append(&mut characters);
    sort_by_place(&mut numbers, |span| (span, 0));
    numbers
}
