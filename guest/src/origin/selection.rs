//! The credential that a command asks for by its name.

use context_gateway_scanner::credential_kind;
use context_gateway_shell::Invocation;
use context_gateway_shell::programs::interpreters::Language;
use context_gateway_shell::programs::printers::PRINTING_CALLS;
use context_gateway_shell::programs::text_tools::ECHOES;

use super::values::BareValues;
use crate::words::is_name_character;

/// The last steps of a path through a document, or of an expression, that still lead to the value.
const VALUE_STEPS: &[&str] =
    &["value", "Value", "text", "base64d", "decode", "strip", "trim", "toString", "get_secret_value"];

/// What a program prints because it is asked for that by name.
pub(super) fn selected(invocation: &Invocation) -> Option<BareValues> {
    if invocation.is_among(ECHOES) {
        return echoed_name(invocation).map(BareValues::of_selection);
    }
    let ends_elsewhere = || {
        invocation
            .selecting_path()
            .is_some_and(|path| last_step(path).is_some_and(|last| !is_credential(last)) && !ends_in_value(path))
    };
    if invocation.selects() && !ends_elsewhere() {
        let name = credential_name(invocation).map(|name| BareValues::of_selection(&name));
        // An entry of a Kubernetes Secret may also be a user's name or a host.
        let is_entry = || invocation.program == "kubectl" && invocation.selecting_arguments().next().is_some();
        return name.or_else(|| is_entry().then(|| BareValues::of_printer("secret").among_others()));
    }
    // Code prints all sorts of things, so its output has to look like a secret too.
    let name = printed_name(invocation)?;
    Some(BareValues::of_selection(name).among_others())
}

/// The credential whose value `echo` is given. `${NAME:+set}` only says that there is one.
fn echoed_name(invocation: &Invocation) -> Option<&str> {
    let variables = invocation.arguments.iter().flat_map(|argument| argument.split('$').skip(1));
    variables.map(|rest| rest.trim_start_matches('{')).find_map(|rest| {
        let name = names_in(rest).next()?;
        (is_credential(name) && !rest[name.len()..].trim_start_matches(':').starts_with('+')).then_some(name)
    })
}

/// The credential that an expression ends at, which inline code prints.
fn printed_name(invocation: &Invocation) -> Option<&str> {
    let is_program = matches!(invocation.language()?, Language::Plain | Language::Interpolating | Language::Perl);
    let code = if is_program { invocation.code() } else { Vec::new() };
    let statements = code.into_iter().flat_map(|(_, code)| code.split([';', '\n']));
    let mut printed =
        statements.filter_map(|line| Some(PRINTING_CALLS.iter().find_map(|call| line.split_once(call))?.1));
    printed.find_map(|expression| last_step(expression).filter(|name| is_credential(name)))
}

/// The last name of a path or an expression, but for those that only unwrap a value.
fn last_step(path: &str) -> Option<&str> {
    names_in(path).filter(|name| name.len() > 1 && !VALUE_STEPS.contains(name)).last()
}

fn ends_in_value(path: &str) -> bool {
    names_in(path).filter(|name| name.len() > 1).last().is_some_and(|last| VALUE_STEPS.contains(&last))
}

/// The last name of a credential in a program's arguments.
pub(super) fn credential_name(invocation: &Invocation) -> Option<String> {
    names(invocation).filter(|name| is_credential(name)).last().map(str::to_owned)
}

fn names(invocation: &Invocation) -> impl Iterator<Item = &str> {
    let names = invocation.selecting_arguments().flat_map(names_in);
    names.map(|name| name.trim_start_matches('-')).filter(|name| name.len() > 1)
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next| !is_name_character(next))
}

fn is_credential(name: &str) -> bool {
    credential_kind(name.as_bytes()).is_some()
}
