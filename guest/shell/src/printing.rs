//! Where the text comes from that one program prints.

use crate::invocation::Invocation;
use crate::programs::interpreters::Language;
use crate::programs::printers::{GENERATORS, ISSUED_THINGS, ISSUING_VERBS, SELECTORS};
use crate::programs::text_tools::{
    ECHOES, EXTRACTORS, LISTERS, PASSERS, PATTERN_READERS, QUOTERS, READERS, SEARCHERS, SUMMARY_FLAGS,
};
use crate::word::file_name;

impl Invocation {
    /// Whether it has a service make a new secret.
    pub fn issues_secret(&self) -> bool {
        /// As in `npm run admin -- token create`.
        const MAX_NAMING_WORDS: usize = 5;
        let operands = self.operands(&[]).into_iter().filter(|word| !word.contains(char::is_whitespace));
        let names = [self.program.as_str()].into_iter().chain(operands.take(MAX_NAMING_WORDS)).map(file_name);
        let words: Vec<&str> = names.flat_map(|name| name.split(['-', '_', ':', '.'])).collect();
        let only_shows_text =
            || [ECHOES, READERS, PATTERN_READERS, QUOTERS].iter().any(|programs| self.is_among(programs));
        words.iter().any(|word| ISSUING_VERBS.contains(word))
            && words.iter().any(|word| ISSUED_THINGS.contains(&word.trim_end_matches('s')))
            && !only_shows_text()
            && !GENERATORS.iter().any(|words| self.is_like(words))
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
        (self.is_among(EXTRACTORS) && !self.prints_whole_lines())
            || (self.is_among(SEARCHERS) && self.has_any_flag(&["-o"]))
    }

    /// Whether it is a `sed` that substitutes nothing, or an `awk` that prints no field.
    fn prints_whole_lines(&self) -> bool {
        let code = || self.code().into_iter().map(|(_, code)| code.as_bytes());
        match self.language() {
            Some(Language::Sed) => !code().any(has_substitution),
            Some(Language::Awk) => {
                !code().any(|code| code.array_windows().any(|&[sign, next]| sign == b'$' && next != b'0'))
            }
            _ => false,
        }
    }

    /// Whether it keeps only the start of each line, which is never the value.
    pub fn takes_first_field(&self) -> bool {
        let prints_first = |(_, code): &(usize, &str)| code.replace(' ', "").ends_with("print$1}");
        (self.program == "cut" && self.values_of(&["-f", "--fields"]).any(|(_, fields)| fields == "1"))
            || (self.language() == Some(Language::Awk) && self.code().iter().any(prints_first))
    }

    /// Whether it lists things by their names and ids, and shows no settings.
    pub fn lists(&self) -> bool {
        LISTERS.iter().any(|lister| self.is_like(lister))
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
        self.is_among(SEARCHERS) && recurses && !self.printed_files().first().is_some_and(has_extension)
    }

    /// The files that it prints from.
    pub fn printed_files(&self) -> Vec<String> {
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

    /// Whether it prints the value of what its arguments name.
    pub fn selects(&self) -> bool {
        SELECTORS.iter().any(|selector| self.is_like(selector)) && !self.summarises() && !self.prints_whole_lines()
    }

    /// The path through a document that it selects by. It prints what that path ends at.
    pub fn selecting_path(&self) -> Option<&str> {
        let query = self.values_of(&["--query"]).last().map(|(_, query)| query);
        if self.is_among(&["jq", "yq"]) { self.selecting_arguments().last() } else { query }
    }

    /// The arguments that may name what it selects or searches for.
    pub fn selecting_arguments(&self) -> impl Iterator<Item = &str> {
        let files = self.printed_files();
        let arguments = self.arguments.iter().filter(move |argument| !files.contains(argument));
        // What `kubectl get secret` selects is in its output format.
        arguments.filter(|argument| self.program != "kubectl" || argument.contains(".data")).map(String::as_str)
    }
}

/// Whether a script of sed has an `s` command.
fn has_substitution(script: &[u8]) -> bool {
    let is_command = |at: usize| at == 0 || !script[at - 1].is_ascii_alphabetic();
    let has_parts = |at: usize, sign: u8| script[at..].iter().filter(|&&byte| byte == sign).count() >= 3;
    let mut pairs = script.array_windows().enumerate();
    pairs.any(|(at, &[letter, sign])| {
        letter == b's' && sign.is_ascii_punctuation() && is_command(at) && has_parts(at, sign)
    })
}
