//! The slot of a value in a command line or a shell script.

use context_gateway_shell::programs::clients::Client;
use context_gateway_shell::programs::interpreters::{CODE_FLAGS, Language};
use context_gateway_shell::programs::text_tools::ECHOES;
use context_gateway_shell::{Enclosure, Invocation, Quoting, Stage, outer_stages};

use super::place::Place;
use super::{Format, Layer, Slot, code, embedded, line, line_around};
use crate::id::masked;

/// A script is read from its start for each value. A longer one is not understood, which keeps that linear.
const MAX_SCRIPT_BYTES: usize = 64 << 10;
/// How far substitutions and inner shells are followed into one another.
const MAX_NESTING: usize = 6;
/// Stands for the value while the script is read.
const HERE: char = '\x01';

pub(super) fn slot(before: &str, after: &str) -> Slot {
    let (line_before, line_after) = line_around(before, after);
    let place = (before.len() + after.len() <= MAX_SCRIPT_BYTES).then(|| place(before, after)).flatten();
    place.map_or_else(|| Slot::of([Layer::unknown(line_before, line_after)]), Place::slot)
}

/// The escaping that is taken off a value before the `echo`, `cat` or `sed` around it prints it, if that can be told.
pub(crate) fn carrying_layers(before: &str, after: &str) -> Option<Vec<Layer>> {
    place(before, after).map(|place| place.carriers)
}

fn place(before: &str, after: &str) -> Option<Place> {
    let [before, after] = [before, after].map(|text| masked(text).replace(HERE, "_"));
    in_script(&format!("{before}{HERE}{after}"), 0)
}

fn in_script(script: &str, depth: usize) -> Option<Place> {
    let offset = script.find(HERE).filter(|_| depth <= MAX_NESTING)?;
    outer_stages(script).iter().find_map(|stage| match &stage.here_document {
        Some(document) if document.body.contains(&offset) => {
            let in_body = || in_input(&Invocation::of(stage), &script[document.body.clone()], depth);
            match document.expands.then(|| Enclosure::of(script, document.body.start, offset, true)) {
                None => Some(in_body()?.carried_by([Layer::Without("")])),
                Some(Enclosure::Quotes(_)) => Some(in_body()?.carried_by([Layer::HERE_DOCUMENT])),
                Some(Enclosure::Substitution(inner)) => in_script(&script[inner], depth + 1),
                Some(Enclosure::Other) => None,
            }
        }
        _ => in_stage(script, stage, offset, depth),
    })
}

fn in_stage(script: &str, stage: &Stage, offset: usize, depth: usize) -> Option<Place> {
    let here_strings =
        stage.redirects.iter().filter(|redirect| redirect.operator == "<<<").map(|redirect| (&redirect.target, true));
    let (word, is_input) = stage
        .words
        .iter()
        .map(|word| (word, false))
        .chain(here_strings)
        .find(|(word, _)| word.span().contains(&offset))?;
    let quoting = match Enclosure::of(script, word.start, offset, false) {
        Enclosure::Quotes(Quoting::None) => Layer::ShellBare,
        Enclosure::Quotes(Quoting::Single) => Layer::ShellSingle,
        Enclosure::Quotes(Quoting::Double) => Layer::SHELL_DOUBLE,
        Enclosure::Substitution(inner) => return in_script(&script[inner], depth + 1),
        Enclosure::Other => return None,
    };
    let (invocation, text) = (Invocation::of(stage), word.text());
    let place = if is_input { in_input(&invocation, &text, depth) } else { in_word(&invocation, &text, depth) };
    Some(place?.carried_by([quoting]))
}

/// The place within a program's standard input.
fn in_input(invocation: &Invocation, text: &str, depth: usize) -> Option<Place> {
    let (before, after) = text.split_once(HERE)?;
    match invocation.input_language() {
        Some(Language::Shell) => in_script(text, depth + 1),
        Some(language) => Some(code::place(language, before, after)),
        None => Some(in_data(before, after).unwrap_or_else(|| in_stream(before, after)).into()),
    }
}

/// The place within a word as its program gets it.
fn in_word(invocation: &Invocation, word: &str, depth: usize) -> Option<Place> {
    if let Some(script) = invocation.inner_script().filter(|script| script.text.contains(HERE)) {
        return in_script(&script.text, depth + 1);
    }
    let code = invocation.code().into_iter().find_map(|(_, code)| code.split_once(HERE));
    if let Some((language, (before, after))) = invocation.language().zip(code) {
        return Some(match language {
            Language::Pattern if invocation.has_any_flag(&["-F", "--fixed-strings"]) => Place::default(),
            // In a basic regular expression, a backslash would give `+` and its like a meaning.
            Language::Pattern
                if invocation.program == "grep"
                    && !invocation.has_any_flag(&["-E", "-P", "--extended-regexp", "--perl-regexp"]) =>
            {
                Slot::of([Layer::Escaped("\\[*^$")]).into()
            }
            _ => code::place(language, before, after),
        });
    }
    let (before, after) = word.split_once(HERE)?;
    let index = invocation.arguments.iter().position(|argument| argument.contains(HERE));
    if let Some(index) = index.filter(|_| invocation.is_among(ECHOES)) {
        return Some(in_echo(invocation, index, before, after));
    }
    let flag = index.and_then(|index| invocation.arguments[..index].last()).map_or("", String::as_str);
    let is_form = Client::named(&invocation.program).is_some_and(|client| client.form_flags.contains(&flag))
        && before.ends_with('=')
        && !is_json(before);
    let inner = match in_data(before, after) {
        _ if is_form => Slot::of([Layer::Query]),
        // Awk takes escapes in `-v`, and gives `&` a meaning in the text that it substitutes.
        _ if CODE_FLAGS.contains(&flag) || (flag == "-v" && invocation.language() == Some(Language::Awk)) => {
            Slot::of([Layer::unknown(before, after)])
        }
        None if before.contains(['"', '\'', '<']) => Slot::of([Layer::unknown(before, after)]),
        inner => inner.unwrap_or_default(),
    };
    Some(inner.into())
}

fn in_echo(invocation: &Invocation, index: usize, before: &str, after: &str) -> Place {
    let is_printf = invocation.program == "printf";
    // The text around an argument of `printf` is its format.
    let (before, after) = match invocation.arguments[0].split_once("%s").filter(|_| is_printf && index > 0) {
        Some((start, end)) => (format!("{start}{before}"), format!("{after}{}", end.replace("\\n", "\n"))),
        None => (before.to_owned(), after.replace("\\n", "\n")),
    };
    let place = Place::from(in_data(&before, &after).unwrap_or_else(|| in_stream(&before, &after)));
    // `echo` takes escapes in some shells, and `printf` in its format.
    match (is_printf, index) {
        (false, _) => place.carried_by([Layer::Without("\\")]),
        (true, 0) => place.carried_by([Layer::Without("\\%")]),
        (true, _) => place,
    }
}

/// The slot within text that shows its own syntax: JSON, a URL or a connection string.
fn in_data(before: &str, after: &str) -> Option<Slot> {
    let (before, after) = line_around(before, after);
    if is_json(before) {
        Some(line::slot(Format::Json, before, after))
    } else {
        embedded::layer(before, after).map(|layer| Slot::of([layer]))
    }
}

/// Who reads a stream, and how, is not known. A value is safe there only if it is all of it.
fn in_stream(before: &str, after: &str) -> Slot {
    let (line_before, line_after) = line_around(before, after);
    Slot::of((!before.is_empty() || !after.trim_end().is_empty()).then(|| Layer::unknown(line_before, line_after)))
}

fn is_json(before: &str) -> bool {
    before.contains("\":") || before.contains("[\"")
}
