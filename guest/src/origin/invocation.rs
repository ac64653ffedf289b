//! One program and its arguments, read as far as it takes to know what it prints.

use context_gateway_scanner::credential_kind;
use context_gateway_shell::{Stage, Word};

use super::printers::*;
use crate::words::{is_in, is_name_character};
use crate::workplace::file_name;

/// The most letters that are read as several flags behind one dash.
const MAX_BUNDLED_FLAGS: usize = 4;

pub(super) struct Invocation {
    pub program: String,
    /// Without their quotes.
    pub arguments: Vec<String>,
    /// It runs on another machine or in a container.
    pub is_remote: bool,
}

impl Invocation {
    /// The program of a stage, or the one that it has another run.
    pub fn of(stage: &Stage) -> Self {
        let command = stage.split().1;
        let mut words: Vec<String> = command.iter().map(Word::text).collect();
        let first = command.first().map_or("", Word::file_name);
        let is_remote = is_in(REMOTE_CARRIERS, first);
        // A flag in the program's place is one of `sudo` or `env`.
        if is_remote || is_in(LOCAL_CARRIERS, first) || first.starts_with('-') {
            let carried = words.iter().skip(1).position(|word| is_understood(file_name(word)));
            words.drain(..carried.map_or(0, |at| at + 1));
        }
        let program = if words.is_empty() { String::new() } else { file_name(&words.remove(0)).to_owned() };
        Self { program, arguments: words, is_remote }
    }

    pub fn is_among(&self, programs: &str) -> bool {
        is_in(programs, &self.program)
    }

    /// Whether it is the first of `words`, with each of the others among its arguments.
    pub fn is_like(&self, words: &str) -> bool {
        let (program, row) = (self.program.as_bytes(), words.as_bytes());
        // Each command is held against dozens of rows, so these two bytes are compared before any others.
        if row.first() != program.first() || row.get(program.len()).is_some_and(|&next| next != b' ') {
            return false;
        }
        let has = |word: &str| match word.starts_with('-') {
            true => self.has_any_flag(word),
            false => self.arguments.iter().any(|argument| argument == word),
        };
        words.strip_prefix(&self.program).is_some_and(|rest| rest.split_ascii_whitespace().all(has))
    }

    /// The command line that it hands to a shell, or whose output it echoes.
    pub fn inner_script(&self) -> Option<&str> {
        let last = self.arguments.last()?;
        match self.program.as_str() {
            "echo" | "printf" => last.strip_prefix("$(")?.strip_suffix(')'),
            "ssh" => last.contains(' ').then_some(last),
            _ => (self.is_among(SHELLS) && self.has_any_flag("-c")).then_some(last),
        }
    }

    /// Whether it prints only the names of files, or counts.
    pub fn summarises(&self) -> bool {
        self.is_among(SEARCHERS) && self.has_any_flag(SUMMARY_FLAGS)
    }

    /// Whether it prints parts of lines.
    pub fn extracts(&self) -> bool {
        let is_range = |word: &String| word.ends_with('p') && word.starts_with(|first: char| first.is_ascii_digit());
        let prints_range = self.program == "sed" && self.arguments.iter().any(is_range);
        (self.is_among(EXTRACTORS) && !prints_range) || (self.is_among(SEARCHERS) && self.has_any_flag("-o"))
    }

    /// Whether what it prints is its input, or parts of that.
    pub fn passes_on(&self) -> bool {
        !self.summarises() && (self.is_among(PASSERS) || self.is_among(EXTRACTORS))
    }

    /// Whether it searches what may be a folder.
    pub fn searches_folder(&self) -> bool {
        let recurses = self.program != "grep" || self.has_any_flag("-r -R --recursive");
        let has_extension = |path: &String| file_name(path).trim_end_matches('.').contains('.');
        self.is_among(SEARCHERS) && recurses && !self.files().first().is_some_and(has_extension)
    }

    /// The files that it prints from.
    pub fn files(&self) -> Vec<String> {
        let is_operand = |word: &&String| !word.starts_with(['-', '+']) && word.parse::<u32>().is_err();
        let operands = self.arguments.iter().filter(is_operand);
        if self.is_like("git show") {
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
        if matches!(self.program.as_str(), "echo" | "printf") {
            let variables = self.arguments.iter().flat_map(|argument| argument.split('$').skip(1));
            let mut names = variables.filter_map(|rest| names_in(rest.trim_start_matches('{')).next());
            return names.find(|name| is_credential(name)).map(str::to_owned);
        }
        // A path through a document selects what it ends at.
        let ends_elsewhere = matches!(self.program.as_str(), "jq" | "yq")
            && self.names().last().is_some_and(|last| !is_credential(last) && !is_in(VALUE_STEPS, last));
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

    fn has_any_flag(&self, flags: &str) -> bool {
        let given = self.arguments.iter().filter(|argument| argument.starts_with('-'));
        given.filter_map(|argument| argument.split('=').next()).any(|name| {
            let bundle = name.strip_prefix('-').filter(|letters| !letters.starts_with('-'));
            let letters = bundle.filter(|letters| letters.len() <= MAX_BUNDLED_FLAGS).unwrap_or_default();
            let is_listed = |letter: u8| str::from_utf8(&[b'-', letter]).is_ok_and(|flag| is_in(flags, flag));
            is_in(flags, name) || letters.bytes().any(is_listed)
        })
    }
}

fn is_understood(program: &str) -> bool {
    let mut commands = PRINTERS.iter().map(|printer| printer.words).chain(SELECTORS.iter().copied());
    [READERS, PATTERN_READERS, SHELLS].into_iter().any(|list| is_in(list, program))
        || commands.any(|command| command.split(' ').next() == Some(program))
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next| !is_name_character(next))
}

fn is_credential(name: &str) -> bool {
    credential_kind(name.as_bytes()).is_some()
}
