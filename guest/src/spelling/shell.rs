//! The slot of a value in a command line or a shell script.

use context_gateway_shell::{self as shell, Quoting, Stage, Word, unquote};

use super::{Format, Layer, Slot, embedded, line, line_around};
use crate::id::{MASK, masked};
use crate::words::is_in;

/// A script is read from its start for each value. A longer one is not understood, which keeps that linear.
const MAX_SCRIPT_BYTES: usize = 64 << 10;
/// Programs that take code, or a pattern, as an argument.
const INTERPRETERS: &str = "awk bash bun dash deno egrep eval gawk grep jq ksh node osascript perl php python python3 \
    rg ruby sed sh ssh su watch xargs yq zsh";
/// Those of them that pass their arguments on as they are, when they are given a script's file.
const SCRIPT_RUNNERS: &str = "bash bun dash deno ksh node perl php python python3 ruby sh zsh";
/// Flags after which code follows, in whatever program.
const CODE_FLAGS: &str = "-c -ec -lc --eval --command --execute";
/// Flags of curl and wget whose argument is sent as a form without being encoded.
const FORM_FLAGS: &str = "-d --data --data-raw --data-binary --post-data";

pub(super) fn slot(before: &str, after: &str) -> Slot {
    let (line_before, line_after) = line_around(before, after);
    let unknown = || Slot::of([Layer::unknown(line_before, line_after)]);
    if before.len() + after.len() > MAX_SCRIPT_BYTES {
        return unknown();
    }
    let script = format!("{}{MASK}{}", masked(before), masked(after));
    let stages = shell::stages(&script);
    let Some(quoting) = quoting_layer(&script, &stages, before.len()) else { return unknown() };
    let in_word = stages.iter().find_map(|stage| {
        let index = stage.words.iter().position(|word| word.span().contains(&before.len()))?;
        Some(in_argument(stage, index, before.len()))
    });
    // Who reads a here-document, and how, is not known.
    in_word.unwrap_or_else(unknown).within(&[quoting])
}

/// How the shell quotes the byte at `offset`, if that is in a word or a here-document and can be told.
pub(crate) fn quoting_layer(script: &str, stages: &[Stage], offset: usize) -> Option<Layer> {
    for stage in stages {
        for word in stage.words.iter().filter(|word| word.start <= offset) {
            let start = unquote(&script[word.start..word.span().end.min(offset)]);
            if start.nests {
                return None;
            }
            if word.span().contains(&offset) {
                let in_backticks = stages.iter().any(|stage| stage.link == shell::Link::Substitution)
                    && script[..offset].contains('`');
                return (!in_backticks && !script[..offset].ends_with(['\\', '$'])).then_some(match start.open {
                    Quoting::None => Layer::ShellBare,
                    Quoting::Single => Layer::ShellSingle,
                    Quoting::Double => Layer::SHELL_DOUBLE,
                });
            }
        }
        if let Some(document) = stage.here_document.as_ref().filter(|document| document.body.contains(&offset)) {
            return Some(if document.expands { Layer::HERE_DOCUMENT } else { Layer::Without("") });
        }
    }
    None
}

/// The slot within the argument that the program gets.
fn in_argument(stage: &Stage, index: usize, offset: usize) -> Slot {
    let word = stage.words[index];
    let before = unquote(&word.raw[..offset - word.start]).text;
    let text = word.text();
    let after = text.get(before.len() + MASK.len_utf8()..).unwrap_or_default();
    let flag = index.checked_sub(1).map_or("", |previous| stage.words[previous].raw);

    if index >= stage.split().0.len() && is_code(stage, &word, flag) {
        let is_sql_string =
            matches!(stage.program(), "psql" | "mysql") && before.ends_with('\'') && after.starts_with('\'');
        return Slot::of([if is_sql_string { Layer::Without("'\\") } else { Layer::unknown(&before, after) }]);
    }
    if before.contains("\":") || before.contains("[\"") {
        return line::slot(Format::Json, &before, after);
    }
    let is_form = matches!(stage.program(), "curl" | "wget") && is_in(FORM_FLAGS, flag) && before.ends_with('=');
    let inner = match embedded::layer(&before, after) {
        _ if is_form => Some(Layer::Query),
        None if before.contains(['"', '\'', '<']) => Some(Layer::unknown(&before, after)),
        // `echo` takes escapes in some shells, and `printf` in its format.
        None if stage.program() == "echo" => Some(Layer::Without("\\")),
        None if stage.program() == "printf" && index == stage.split().0.len() + 1 => Some(Layer::Without("\\%")),
        inner => inner,
    };
    Slot::of(inner)
}

fn is_code(stage: &Stage, word: &Word, flag: &str) -> bool {
    let runs_file = is_in(SCRIPT_RUNNERS, stage.program())
        && stage.arguments().first().is_some_and(|first| !first.raw.starts_with('-') && first.start < word.start);
    is_in(CODE_FLAGS, flag)
        || (flag == "-e" && stage.program() == "mysql")
        || (is_in(INTERPRETERS, stage.program()) && !runs_file)
}
