//! What one command prints, and the files that it writes by itself.

use crate::command::{Command, Mode, Output};
use crate::programs::interpreters::Language;
use crate::programs::printers::{GENERATING_CALLS, GENERATORS};
use crate::programs::text_tools::{ECHOES, WRITERS};

/// Stands for what a generator prints, and is passed on like any other text.
pub(crate) const RANDOM: &str = "$(random)";
/// How many files one command is taken to write.
pub(crate) const MAX_OUTPUTS: usize = 64;

/// What is known of a command's output.
pub(crate) fn printed(command: &Command) -> String {
    let invocation = &command.invocation;
    let calls_generator = |(language, code): &(Language, String)| {
        matches!(language, Language::Plain | Language::Interpolating)
            && GENERATING_CALLS.iter().any(|call| code.contains(call))
    };
    if GENERATORS.iter().any(|words| invocation.is_like(words)) || command.code.iter().any(calls_generator) {
        RANDOM.to_owned()
    } else if invocation.is_among(ECHOES) {
        command.own_text().unwrap_or_else(|| invocation.arguments.join(" "))
    } else if command.is_editor() {
        [command.input.clone(), invocation.lead.join(" "), invocation.arguments.join(" ")].join("\n")
    } else if command.is_text_tool() || invocation.program.is_empty() || invocation.is_like(&["openssl", "base64"]) {
        command.input.clone()
    } else {
        String::new()
    }
}

/// The files that a command writes by itself, as `tee` and `sed -i` do.
pub(crate) fn files_of(command: &Command) -> Vec<Output> {
    let invocation = &command.invocation;
    let mode = match invocation.is_among(WRITERS) {
        true if invocation.has_any_flag(&["-a", "--append"]) => Mode::Appends,
        true => Mode::Replaces,
        false if command.edits_in_place() => Mode::Partial,
        false => return Vec::new(),
    };
    let is_name = |word: &&str| {
        !matches!(*word, "" | "+" | ";" | "e" | "eval") && command.code.iter().all(|(_, code)| code != word)
    };
    let names = invocation.operands(&[]).into_iter().take(MAX_OUTPUTS).filter(is_name);
    names.map(|name| Output { name: name.to_owned(), path: command.locate(name), mode }).filter(is_file).collect()
}

pub(crate) fn is_file(output: &Output) -> bool {
    !output.name.starts_with("/dev/") || output.name.starts_with("/dev/shm/")
}
