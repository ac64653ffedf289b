//! Text for people: styles, sizes, tables, and foreign text made inert.

use std::fmt::{Display, Write as _};
use std::io::Write;

use anstyle::{AnsiColor, Style};

pub const HEADING: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ALARM: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

pub fn error(error: &anyhow::Error) {
    note(format_args!("{ALARM}error:{ALARM:#} {}", inert(&format!("{error:#}"))));
}

pub fn warning(text: impl Display) {
    note(format_args!("{CAUTION}warning:{CAUTION:#} {}", inert(&text.to_string())));
}

/// A line on standard error. If that is closed or full, there is nobody left to tell.
pub fn note(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// One line that cannot steer a terminal or reorder what is around it.
pub fn inert(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

/// The same for a body of text, which keeps its line ends and tabs.
pub fn inert_lines(text: &str) -> String {
    let mut body = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let content = line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line);
        body.push_str(&content.split('\t').map(inert).collect::<Vec<_>>().join("\t"));
        body.push_str(&line[content.len()..]);
    }
    body
}

/// The start of `text`, on one line. Redact before clipping: half a secret is no longer recognised.
pub fn clip(text: &str, characters: usize) -> String {
    let mut words = text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let mut clipped: String = words.by_ref().take(characters).collect();
    if words.next().is_some() {
        clipped.pop();
        clipped.push('…');
    }
    clipped
}

pub fn size(bytes: u64) -> String {
    match bytes {
        0..1_000 => format!("{bytes} B"),
        1_000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        999_950..999_950_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

/// A count with its noun, which takes an `s` unless there is one.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(number), if number == 1 { "" } else { "s" })
}

/// The name that a case of one of the contract's enums has in the contract.
pub fn name(case: impl serde::Serialize) -> String {
    heck::AsKebabCase(serde_json::json!(case).as_str().unwrap_or_default()).to_string()
}

/// Indented columns under a dim header. A title that starts with `>` aligns its column to the right.
pub fn table<const N: usize>(titles: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let header = titles.map(|title| title.trim_start_matches('>').to_owned());
    let rows: Vec<_> = [header].into_iter().chain(rows.into_iter().map(|row| row.map(|cell| inert(&cell)))).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        let cell = |column: usize| match (&row[column], widths[column].min(u16::MAX.into())) {
            (cell, width) if titles[column].starts_with('>') => format!("  {cell:>width$}"),
            (cell, width) => format!("  {cell:width$}"),
        };
        let style = if index == 0 { DIM } else { Style::new() };
        let _ = writeln!(text, "{style}{}{style:#}", (0..N).map(cell).collect::<String>().trim_end());
    }
    text
}
