//! What in a command line shows that it handles a secret.

use std::collections::BTreeSet;

use context_gateway_shell::programs::files::IGNORE_FILES;
use context_gateway_shell::programs::printers::{ENVIRONMENT_PRINTERS, GENERATORS, PRINTERS};
use context_gateway_shell::{Command, Script};

use crate::firewall::Firewall;
use crate::id::{MASK, references};
use crate::words::is_name_character;
use crate::workplace::{file_name, is_dotenv};

/// Whether a command so much as names a secret's file or variable. That is enough for a check after it.
pub(super) fn may_handle_secret(command: &Command, firewall: &Firewall) -> bool {
    let is_sign = |word: &str| {
        is_dotenv(word) || firewall.is_name_of_secret(word) || word.split('.').any(|it| firewall.is_name_of_secret(it))
    };
    // In text that it spells out, a name is only a word.
    let mut names = words(&command.typed).filter(|word| !outputs(command).any(|it| file_name(it) == *word));
    handles_secret(command, firewall) || (command.own_text().is_none() && names.any(is_sign))
}

/// Whether a command is given a secret, expands its variable, reads its file, or prints one.
pub(super) fn handles_secret(command: &Command, firewall: &Firewall) -> bool {
    let is_sign = |word: &str| firewall.is_name_of_secret(word);
    let mut printers = PRINTERS.iter().map(|row| &row.words).chain(GENERATORS).chain(ENVIRONMENT_PRINTERS);
    let mut strings_in_code = command.code.iter().flat_map(|(_, code)| code.split(['"', '\'']).skip(1));
    let is_read = |file: &&str| !outputs(command).any(|output| file_name(output) == *file);
    [&command.typed, &command.printed].iter().any(|text| references(text).next().is_some())
        || variables(&command.printed).any(is_sign)
        || command.files_printed().map(file_name).filter(is_read).any(is_sign)
        || strings_in_code.any(|string| is_sign(file_name(string)))
        || printers.any(|words| command.invocation.is_like(words))
}

/// A variable that holds a secret, and that the shell would expand into a message for people.
///
/// The line is followed with a mark as each such variable's value, which tells `"$NAME"` from `'$NAME'`.
pub(super) fn variable_in_message(line: &str, firewall: &Firewall) -> Option<String> {
    let names: BTreeSet<&str> = variables(line).filter(|name| firewall.is_name_of_secret(name)).collect();
    if names.is_empty() {
        return None;
    }
    let assignments: String = names.iter().map(|name| format!("{name}={MASK}{name}{MASK}\n")).collect();
    let script = Script::of(&(assignments + line));
    let mut messages = script.commands.iter().flat_map(Command::messages);
    messages.find_map(|message| message.split(MASK).nth(1).map(String::from))
}

/// Whether a command names a file that says what git leaves out.
pub(super) fn names_ignore_file(command: &Command) -> bool {
    words(&command.typed).chain(outputs(command)).any(is_ignore_file)
}

pub(super) fn is_ignore_file(path: &str) -> bool {
    IGNORE_FILES.contains(&file_name(path))
}

pub(super) fn outputs(command: &Command) -> impl Iterator<Item = &str> {
    command.outputs.iter().map(|output| output.name.as_str())
}

/// The names after each `$` or `${`.
fn variables(text: &str) -> impl Iterator<Item = &str> {
    text.split('$')
        .skip(1)
        .filter_map(|rest| rest.trim_start_matches('{').split(|next| !is_name_character(next)).next())
}

/// What could be the names of files and variables.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| !next.is_alphanumeric() && !"_.-".contains(next)).filter(|word| !word.is_empty())
}
