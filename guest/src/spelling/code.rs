//! The place of a value in code that a command line hands to a program.

use context_gateway_shell::programs::interpreters::Language;

use super::place::Place;
use super::{Format, Layer, Slot, Substitution, embedded, line, line_around};
use crate::id::MASK;

/// On a line with one of these, a string may be a command line, whose quotes are not worked out.
const SHELL_CALLS: &[&str] = &["exec(", "execSync(", "popen(", "shell=True", "shell_exec(", "system("];
/// What some dialect of regular expressions gives a meaning. A dot is left out, since it matches itself.
const SPECIAL_IN_PATTERNS: &str = "\\[*^$+?(){|";

pub(super) fn place(language: Language, before: &str, after: &str) -> Place {
    let (line_before, line_after) = line_around(before, after);
    let unknown = Slot::of([Layer::unknown(line_before, line_after)]);
    let substituted =
        matches!(language, Language::Sed | Language::Perl).then(|| in_substitution(language, before, after));
    substituted.flatten().unwrap_or_else(|| {
        let runs_shell = SHELL_CALLS.iter().any(|call| line_before.contains(call) || line_after.contains(call));
        Place::from(match language {
            _ if runs_shell => unknown,
            Language::Plain => line::slot(Format::Code, before, after),
            Language::Interpolating => line::slot(Format::Interpolating, before, after),
            // Outside quotes, Perl has many other ways to write a string that expands `@name`.
            Language::Perl => line::slot(Format::Interpolating, before, after).within(&[Layer::Without("@")]),
            Language::Sql => line::slot(Format::Sql, before, after),
            Language::Pattern => Slot::of([Layer::Escaped(SPECIAL_IN_PATTERNS)]),
            Language::Awk | Language::Sed | Language::Shell => unknown,
        })
    })
}

fn in_substitution(language: Language, before: &str, after: &str) -> Option<Place> {
    let code = format!("{before}{MASK}{after}");
    let found = Substitution::around(&code, before.len()).filter(|found| !found.is_evaluated)?;
    let special = if language == Language::Perl { "\\$@" } else { "\\&" };
    if found.pattern.contains(&before.len()) {
        let escaped = Layer::Delimited(if language == Language::Perl { "@" } else { "" }, found.delimiter);
        return Some(Slot::of([Layer::Without(SPECIAL_IN_PATTERNS), escaped]).into());
    }
    // The text goes into a line of which nothing is known.
    let (before, after) =
        (code.get(found.replacement.start..before.len())?, code.get(before.len() + 1..found.replacement.end)?);
    let inner = Slot::of([embedded::layer(before, after).unwrap_or(Layer::unknown(before, after))]);
    let lead = before.trim_end_matches(|last: char| last.is_ascii_digit());
    let follows_group = language == Language::Perl && lead.len() < before.len() && lead.ends_with(['$', '\\']);
    let layers =
        follows_group.then_some(Layer::NoLeadingDigit).into_iter().chain([Layer::Delimited(special, found.delimiter)]);
    Some(Place::from(inner).carried_by(layers))
}
