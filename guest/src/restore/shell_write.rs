//! The files that a command line puts its own text into. What a program writes by itself cannot be seen here.

use context_gateway_shell::programs::interpreters::Language;
use context_gateway_shell::{Command, Mode, Output};
use foldhash::HashSet;

use super::change::{Change, Draft, Hunk, Spot};
use super::patch;
use super::shell_call::{ShellCall, marks, numbers};
use crate::id::references;
use crate::spelling::{Format, Slot, Substitution, carrying_layers};

/// Each placeholder's quotes are read from the start of the line. Past so many bytes in all, they are not worked out.
const MAX_REREAD_BYTES: usize = 128 << 20;
/// Each is found by reading its code from the start.
const MAX_SOUGHT: usize = 256;

/// The changes that a command line makes when it runs in `folder`.
pub(super) fn changes(call: &ShellCall, folder: &str) -> Vec<Change> {
    let (mut changes, mut placed) = (Vec::new(), HashSet::default());
    for command in &call.script.commands {
        if command.invocation.program == "apply_patch" {
            changes.extend(patched(call, command, folder));
        }
        let (draft, sought) = (draft(call, command), sought_by(command));
        for (output, path) in command.outputs.iter().filter_map(|output| Some((output, output.path.as_deref()?))) {
            let mut change = Change { path: joined(folder, path), ..Change::default() };
            // A `tee` prints again what the command before it has spelt out.
            let unplaced: Vec<usize> = marks(&command.printed)
                .map(|(_, number)| number)
                .filter(|number| !sought.contains(number) && placed.insert((path, *number)))
                .collect();
            match &draft {
                Some(draft) => spell_out(&mut change, output, draft.clone()),
                None => change.indirect = unplaced.into_iter().filter_map(|number| in_line(call, number)).collect(),
            }
            changes.push(change);
        }
    }
    changes
}

/// The marks in the patterns of a command's substitutions, whose values it takes out of a file.
fn sought_by(command: &Command) -> HashSet<usize> {
    let in_patterns = |code: &str| -> Vec<usize> {
        let is_sought = |at: usize| Substitution::around(code, at).is_some_and(|found| found.pattern.contains(&at));
        marks(code).take(MAX_SOUGHT).filter(|(span, _)| is_sought(span.start)).map(|(_, number)| number).collect()
    };
    substituting_code(command).flat_map(in_patterns).collect()
}

fn substituting_code(command: &Command) -> impl Iterator<Item = &str> {
    let code = command.code.iter().filter(|(language, _)| matches!(language, Language::Sed | Language::Perl));
    code.map(|(_, code)| code.as_str())
}

fn spell_out(change: &mut Change, output: &Output, new: Draft) {
    change.overwrites = output.mode == Mode::Replaces;
    // What stands around the text is not known, so it is read as lines of its own.
    change.format = (output.mode == Mode::Partial).then(|| Format::of_file(&change.path));
    change.hunks = vec![Hunk { old: Draft::default(), new }];
}

fn in_line(call: &ShellCall, number: usize) -> Option<(Spot, Slot)> {
    let spot = call.spots.get(number)?.clone()?;
    let slot = Slot::between(Format::Shell, &call.line[..spot.span.start], &call.line[spot.span.end..]);
    Some((spot, slot))
}

/// The text that a command writes, if the command itself spells out all of it, and its files all have one syntax.
fn draft(call: &ShellCall, command: &Command) -> Option<Draft> {
    let format = Format::of_file(&command.outputs.first()?.name);
    let text = command.own_text().or_else(|| replaced_line(command))?;
    let typed = numbers([command.typed.as_str()]);
    // A substitution leaves `$()` before what it prints, which has passed through another command.
    let is_typed = marks(&text).all(|(span, number)| typed.contains(&number) && !text[..span.start].ends_with("$()"));
    let is_affordable = call.spots.len().saturating_mul(call.line.len()) <= MAX_REREAD_BYTES;
    if !is_typed || !is_affordable || command.outputs.iter().any(|output| Format::of_file(&output.name) != format) {
        return None;
    }
    let (text, mut spots) = call.unmarked(&text)?;
    for spot in &mut spots {
        spot.outer = carrying_layers(&call.line[..spot.span.start], &call.line[spot.span.end..])?;
        spot.route.expansions.clear();
    }
    spots.iter().map(|spot| spot.id).eq(references(&text).map(|found| found.id)).then_some(Draft { text, spots })
}

/// What `s/^NAME=.*/NAME=value/` puts in place of the rest of a line, if all of the command's values stand so.
fn replaced_line(command: &Command) -> Option<String> {
    let mut lines = String::new();
    for code in substituting_code(command) {
        let mut copied = 0;
        for (span, _) in marks(code) {
            if span.start < copied {
                continue;
            }
            let found = Substitution::around(code, span.start)?;
            let replacement = &code[found.replacement.clone()];
            let ends_line = code[found.pattern].trim_end_matches('$').ends_with(".*");
            let is_setting = code.get(found.replacement.start..span.start)?.contains(['=', ':']);
            if !ends_line || !is_setting || found.is_evaluated || replacement.contains(['\\', '&']) {
                return None;
            }
            lines.extend([replacement, "\n"]);
            copied = found.replacement.end;
        }
    }
    (!lines.is_empty() && numbers([lines.as_str()]) == numbers([command.printed.as_str()])).then_some(lines)
}

fn patched(call: &ShellCall, command: &Command, folder: &str) -> Vec<Change> {
    // A here-document that expands nothing stands in the line as it is.
    let is_literal = ["<<'", "<<\"", "<< '", "<< \""].iter().any(|opening| call.line.contains(opening));
    let Some(start) = call.marked.find(&command.input).filter(|_| is_literal) else { return Vec::new() };
    let located = |path: &str| Some(joined(folder, &command.locate(path)?));
    let changes = patch::changes(call.line, start..start + command.input.len()).into_iter();
    changes
        .filter_map(|change| {
            Some(Change {
                path: located(&change.path)?,
                moves_to: change.moves_to.as_deref().and_then(located),
                ..change
            })
        })
        .collect()
}

/// `path` as it is reached from where a call's `folder` is.
pub(super) fn joined(folder: &str, path: &str) -> String {
    if folder.is_empty() || path.starts_with(['/', '~']) { path.to_owned() } else { format!("{folder}/{path}") }
}
