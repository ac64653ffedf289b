//! What one program prints, as far as that tells a secret from its surroundings.

use std::ops::Deref;

use context_gateway_scanner::credential_kind;
use context_gateway_shell::programs::printers::SELECTORS;
use context_gateway_shell::programs::text_tools::{
    ECHOES, EXTRACTORS, PASSERS, PATTERN_READERS, READERS, SEARCHERS, SUMMARY_FLAGS,
};
use context_gateway_shell::{Invocation, Stage};

use crate::words::is_name_character;
use crate::workplace::file_name;

/// The last steps of a path through a document that still lead to the value.
const VALUE_STEPS: &[&str] = &["value", "Value", "text", "base64d"];

/// An invocation, seen for its output.
pub(super) struct Printing(Invocation);

impl Deref for Printing {
    type Target = Invocation;

    fn deref(&self) -> &Invocation {
        &self.0
    }
}

impl Printing {
    pub fn of(stage: &Stage) -> Self {
        Self(Invocation::of(stage))
    }

    /// The command line whose output it echoes.
    pub fn echoed_script(&self) -> Option<&str> {
        self.arguments.last().filter(|_| self.is_among(ECHOES))?.strip_prefix("$(")?.strip_suffix(')')
    }

    /// Whether it prints only the names of files, or counts.
    pub fn summarises(&self) -> bool {
        self.is_among(SEARCHERS) && self.has_any_flag(SUMMARY_FLAGS)
    }

    /// Whether it prints parts of lines.
    pub fn extracts(&self) -> bool {
        let is_range = |word: &String| word.ends_with('p') && word.starts_with(|first: char| first.is_ascii_digit());
        let prints_range = self.program == "sed" && self.arguments.iter().any(is_range);
        (self.is_among(EXTRACTORS) && !prints_range) || (self.is_among(SEARCHERS) && self.has_any_flag(&["-o"]))
    }

    /// Whether what it prints is its input, or parts of that.
    pub fn passes_on(&self) -> bool {
        !self.summarises()
            && (self.is_among(PASSERS) || self.is_among(EXTRACTORS) || self.lead.iter().any(|word| word == "xargs"))
    }

    /// Whether it searches what may be a folder.
    pub fn searches_folder(&self) -> bool {
        let recurses = self.program != "grep" || self.has_any_flag(&["-r", "-R", "--recursive"]);
        let has_extension = |path: &String| file_name(path).trim_end_matches('.').contains('.');
        self.is_among(SEARCHERS) && recurses && !self.files().first().is_some_and(has_extension)
    }

    /// The files that it prints from.
    pub fn files(&self) -> Vec<String> {
        let is_operand = |word: &&String| !word.starts_with(['-', '+']) && word.parse::<u32>().is_err();
        let operands = self.arguments.iter().filter(is_operand);
        if self.is_like(&["git", "show"]) {
            return operands.filter_map(|operand| Some(operand.split_once(':')?.1.to_owned())).collect();
        }
        // A lone character is the value of a flag, as in `cut -d = -f 2`.
        let operands = operands.filter(|operand| operand.len() > 1 || *operand == ".").cloned();
        match (self.is_among(READERS), self.is_among(PATTERN_READERS)) {
            (true, _) => operands.collect(),
            (_, true) => operands.skip(1).collect(),
            _ => Vec::new(),
        }
    }

    /// The credential whose value it prints because it is asked for that by name.
    pub fn selected_name(&self) -> Option<String> {
        if self.is_among(ECHOES) {
            let variables = self.arguments.iter().flat_map(|argument| argument.split('$').skip(1));
            let mut names = variables.filter_map(|rest| names_in(rest.trim_start_matches('{')).next());
            return names.find(|name| is_credential(name)).map(str::to_owned);
        }
        // A path through a document selects what it ends at.
        let ends_elsewhere = matches!(self.program.as_str(), "jq" | "yq")
            && self.names().last().is_some_and(|last| !is_credential(last) && !VALUE_STEPS.contains(last));
        let selects = SELECTORS.iter().any(|selector| self.is_like(selector)) && !self.summarises() && !ends_elsewhere;
        selects.then(|| self.credential_name()).flatten()
    }

    /// The last name of a credential in its arguments.
    pub fn credential_name(&self) -> Option<String> {
        self.names().into_iter().rfind(|name| is_credential(name)).map(str::to_owned)
    }

    /// The names in its arguments, but for its files.
    fn names(&self) -> Vec<&str> {
        let files = self.files();
        let arguments = self.arguments.iter().filter(|argument| !files.contains(argument));
        // What `kubectl get secret` selects is in its output format.
        let arguments = arguments.filter(|argument| self.program != "kubectl" || argument.contains(".data"));
        let names = arguments.flat_map(|argument| names_in(argument)).map(|name| name.trim_start_matches('-'));
        names.filter(|name| name.len() > 1).collect()
    }
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next| !is_name_character(next))
}

fn is_credential(name: &str) -> bool {
    credential_kind(name.as_bytes()).is_some()
}
