//! Terminal output: styles, sizes, tables, and the escaping of untrusted text.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};
use context_gateway::session_log::Unreadable;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub const HEADING: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ALARM: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

pub fn error(error: &anyhow::Error) {
    note(format_args!("{ALARM}error:{ALARM:#} {}", inert(&format!("{error:#}"))));
}

pub fn unreadable(Unreadable { file, cause }: &Unreadable) {
    error(&anyhow::anyhow!("{file}: {cause}"));
}

pub fn warning(text: impl Display) {
    note(format_args!("{CAUTION}warning:{CAUTION:#} {}", inert(&text.to_string())));
}

/// A line on standard error. If that is closed or full, there is nobody left to tell.
pub fn note(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Prints to standard output. A closed pipe, as with `| head`, is no error, so the exit status still tells what was
/// found.
pub fn print(text: &str) -> io::Result<()> {
    let printed = anstream::stdout().write_all(text.as_bytes());
    printed.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// The same for JSON, in which every control character is escaped.
pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let json = serde_json::to_string_pretty(value)?.replace('\x7f', "\\u007f");
    Ok(print(&format!("{json}\n"))?)
}

/// A bar on standard error, if that is a terminal. It is gone when it is dropped.
pub fn progress(steps: usize, doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
    ProgressBar::new(steps as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}

/// Escapes control characters and bidirectional overrides, so that untrusted text is one harmless line.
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
    bytesize::ByteSize(bytes).display().si().to_string()
}

/// `1 file`, `2 files`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(number), if number == 1 { "" } else { "s" })
}

/// The WIT name of an enum's case, in kebab case.
pub fn name(case: impl serde::Serialize) -> String {
    heck::AsKebabCase(serde_json::json!(case).as_str().unwrap_or_default()).to_string()
}

/// Indented columns under a dim header. A title that starts with `>` aligns its column to the right.
pub fn table<const N: usize>(titles: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(titles.map(|title| title.trim_start_matches('>')));
    table.add_rows(rows.into_iter().map(|row| row.map(|cell| inert(&cell))));
    for (column, title) in table.column_iter_mut().zip(titles) {
        column.set_padding((2, 0));
        column.set_cell_alignment(if title.starts_with('>') { CellAlignment::Right } else { CellAlignment::Left });
    }
    let line = |(index, line): (usize, String)| {
        let style = if index == 0 { DIM } else { Style::new() };
        format!("{style}{}{style:#}\n", line.trim_end())
    };
    table.lines().enumerate().map(line).collect()
}
