//! The report as one page that loads nothing and runs nothing. The template escapes all that it prints.

use std::io::Write;

use anyhow::Result;
use askama::Template;

use super::chart::Chart;
use super::model::Report;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    chart: Chart,
}

impl Page<'_> {
    fn size(&self, bytes: impl std::borrow::Borrow<u64>) -> String {
        crate::terminal::size(*bytes.borrow())
    }

    fn count(&self, number: impl std::borrow::Borrow<u64>, noun: &str) -> String {
        crate::terminal::count(*number.borrow(), noun)
    }

    /// The width of a bar, in per cent of the widest class.
    fn width(&self, bytes: impl std::borrow::Borrow<u64>) -> u64 {
        let widest = self.report.by_tool_class.values().map(|class| class.model_visible() + class.log_only_bytes).max();
        bytes.borrow() * 100 / widest.unwrap_or(0).max(1)
    }
}

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    Ok(out.write_all(Page { report, chart: Chart::of(&report.context_growth) }.render()?.as_bytes())?)
}
