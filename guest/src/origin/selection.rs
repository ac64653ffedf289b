//! The credential that a command asks for by its name.

use context_gateway_scanner::credential_kind;
use context_gateway_shell::Invocation;
use context_gateway_shell::programs::text_tools::ECHOES;

use crate::words::is_name_character;

/// The last steps of a path through a document that still lead to the value.
const VALUE_STEPS: &[&str] = &["value", "Value", "text", "base64d"];

/// The credential whose value a program prints because it is asked for that by name.
pub(super) fn selected_name(invocation: &Invocation) -> Option<String> {
    if invocation.is_among(ECHOES) {
        let variables = invocation.arguments.iter().flat_map(|argument| argument.split('$').skip(1));
        let mut names = variables.filter_map(|rest| names_in(rest.trim_start_matches('{')).next());
        return names.find(|name| is_credential(name)).map(str::to_owned);
    }
    let ends_elsewhere = invocation.selects_by_path()
        && names(invocation).last().is_some_and(|last| !is_credential(last) && !VALUE_STEPS.contains(&last));
    (invocation.selects() && !ends_elsewhere).then(|| credential_name(invocation)).flatten()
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
