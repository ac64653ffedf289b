//! The report as one page that loads nothing and runs nothing. The template escapes all that it prints.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use askama::Template;
use indicatif::HumanCount;

use super::chart::Chart;
use super::model::{ListedSession, Report};
use super::secrets::Secret;
use super::wording;
use crate::terminal::{clip, count, inert, size};

/// Of a longer list, the rest is folded away.
const UNFOLDED_ROWS: usize = 25;
const MAX_TALLIES: usize = 8;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    sent: Vec<&'a Secret>,
    logged: Vec<&'a Secret>,
    set_aside: Vec<&'a Secret>,
    /// Those with credentials, the fullest first.
    sessions: Vec<&'a ListedSession>,
    chart: Chart,
}

impl Page<'_> {
    fn size(&self, bytes: impl Borrow<u64>) -> String {
        size(*bytes.borrow())
    }

    fn count(&self, number: impl Borrow<u64>, noun: &str) -> String {
        count(*number.borrow(), noun)
    }

    fn number(&self, number: impl Borrow<u64>) -> HumanCount {
        HumanCount(*number.borrow())
    }

    fn inert(&self, text: impl AsRef<str>) -> String {
        inert(text.as_ref())
    }

    fn session_title(&self, file: &str) -> String {
        inert(&clip(&self.report.session(file).map(wording::session_title).unwrap_or_default(), 90))
    }

    fn fold<'a, T>(&self, rows: &'a [T]) -> (&'a [T], &'a [T]) {
        rows.split_at(if rows.len() > UNFOLDED_ROWS + 5 { UNFOLDED_ROWS } else { rows.len() })
    }

    /// For a long list, the commonest values of `key`, each with its count.
    fn tallies(&self, key: fn(&Secret) -> Option<&String>) -> Vec<(String, usize)> {
        let mut counts = BTreeMap::new();
        self.sent.iter().chain(&self.logged).filter_map(|secret| key(secret)).for_each(|value| {
            *counts.entry(inert(value)).or_default() += 1;
        });
        let mut tallies: Vec<(String, usize)> = counts.into_iter().collect();
        tallies.sort_by_key(|(_, count)| Reverse(*count));
        tallies.truncate(if self.report.to_rotate as usize > UNFOLDED_ROWS { MAX_TALLIES } else { 0 });
        tallies
    }

    fn overview(&self) -> Vec<(&'static str, Vec<(String, usize)>)> {
        let by_kind = self.tallies(|secret| Some(&secret.about.title));
        let rows = [("Kinds", by_kind), ("Projects", self.tallies(|secret| secret.about.project.as_ref()))];
        rows.into_iter().filter(|(_, tallies)| !tallies.is_empty()).collect()
    }

    /// How many sessions each agent has.
    fn agents(&self) -> String {
        let mut counts = BTreeMap::new();
        self.report.session_list.iter().for_each(|session| *counts.entry(session.agent).or_insert(0) += 1);
        let counts = counts.iter().map(|(agent, &number)| format!("{} {}", agent.title(), HumanCount(number)));
        counts.collect::<Vec<_>>().join(", ")
    }

    fn amount(&self, tokens: impl Borrow<u64>) -> String {
        wording::amount(*tokens.borrow())
    }

    fn share_of_input(&self, tokens: impl Borrow<u64>) -> String {
        wording::share(*tokens.borrow(), self.report.tokens.sent())
    }

    /// The width of a bar, in per cent of the widest class.
    fn class_width(&self, tokens: impl Borrow<u64>) -> u64 {
        width(*tokens.borrow(), self.report.by_tool_class.values().map(|class| class.estimated_tokens))
    }

    fn kind_width(&self, tokens: impl Borrow<u64>) -> u64 {
        width(*tokens.borrow(), self.report.tokens.estimated.by_content.values().copied())
    }
}

fn width(value: u64, all: impl Iterator<Item = u64>) -> u64 {
    value * 100 / all.max().unwrap_or(0).max(1)
}

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let (credentials, set_aside): (Vec<_>, _) = report.secrets.by_urgency().partition(|secret| secret.needs_rotating());
    let (sent, logged) = credentials.into_iter().partition(|secret| secret.reaches_provider);
    let mut sessions: Vec<_> = report.session_list.iter().filter(|session| session.to_rotate > 0).collect();
    sessions.sort_by_key(|session| Reverse((session.to_rotate, &session.started_at)));
    let page = Page { report, sent, logged, set_aside, sessions, chart: Chart::of(&report.context_growth) };
    Ok(out.write_all(page.render()?.as_bytes())?)
}
