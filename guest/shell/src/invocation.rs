//! One program and its arguments, found behind whatever launches it.

use std::ops::Range;

use crate::lexer::Stage;
use crate::programs::interpreters::{Interpreter, Language, OPTIONS_BEFORE_CODE};
use crate::programs::launchers::{Launcher, program_index};
use crate::word::{Word, assignment, file_name};

/// The most letters that are read as several flags behind one dash.
const MAX_BUNDLED_FLAGS: usize = 4;

/// A simple command, without its quotes.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// What stands before the arguments: keywords, assignments, launchers with their options, and the program's path.
    pub lead: Vec<String>,
    /// Without its folder. Empty if there is none.
    pub program: String,
    /// The words after the program.
    pub arguments: Vec<String>,
    /// It runs on another machine or in a container.
    pub is_remote: bool,
}

/// A command line that a program hands to a shell.
#[derive(Debug)]
pub struct InnerScript {
    /// The command line.
    pub text: String,
    /// The arguments that it is made of.
    pub arguments: Range<usize>,
    /// It runs on another machine or in a container.
    pub is_remote: bool,
}

impl Invocation {
    /// Reads a stage as it was typed.
    pub fn of(stage: &Stage) -> Self {
        Self::of_words(stage.words.iter().map(Word::text).collect())
    }

    /// Reads words that have lost their quotes.
    pub fn of_words(mut words: Vec<String>) -> Self {
        let (at, is_remote) = program_index(&words);
        let program = words.get(at).map(|path| file_name(path).to_owned()).unwrap_or_default();
        let arguments = words.split_off(words.len().min(at + 1));
        Self { lead: words, program, arguments, is_remote }
    }

    /// Whether its program is one of these.
    pub fn is_among(&self, programs: &[&str]) -> bool {
        programs.contains(&self.program.as_str())
    }

    /// Whether its program is the first of `words`, and each of the others is among its arguments. A flag counts in a
    /// bundle, and with a value attached.
    #[inline]
    pub fn is_like(&self, words: &[&str]) -> bool {
        words.split_first().is_some_and(|(program, others)| *program == self.program && self.has_all(others))
    }

    fn has_all(&self, words: &[&str]) -> bool {
        words.iter().all(|word| match word.starts_with('-') {
            true => self.has_any_flag(&[word]),
            false => self.arguments.iter().any(|argument| argument == word),
        })
    }

    /// Whether one of `flags` is given, alone or in a bundle.
    pub fn has_any_flag(&self, flags: &[&str]) -> bool {
        let mut names = self.arguments.iter().filter_map(|argument| argument.split('=').next());
        names.any(|name| flags.contains(&name) || bundled_letters(name).any(|letter| has_letter(flags, letter)))
    }

    /// The values given to any of `flags`, each with the index of the argument that holds it. A value may be the next
    /// word, follow `=`, or be attached to a short flag. No other flag needs to be known.
    pub fn values_of<'a>(&'a self, flags: &'a [&str]) -> impl Iterator<Item = (usize, &'a str)> {
        self.arguments.iter().enumerate().filter_map(move |(at, word)| {
            if flags.contains(&word.as_str())
                || bundled_letters(word).last().is_some_and(|last| has_letter(flags, last))
            {
                return Some((at + 1, self.arguments.get(at + 1)?.as_str()));
            }
            let attached = |flag: &&str| match word.strip_prefix(flag).filter(|_| flag.starts_with('-'))? {
                value if flag.len() == 2 => Some(value),
                rest => rest.strip_prefix('='),
            };
            Some((at, flags.iter().find_map(attached)?))
        })
    }

    /// The arguments that are neither options nor the values of `valued` ones.
    pub fn operands(&self, valued: &[&str]) -> Vec<&str> {
        let mut is_operand: Vec<bool> = self.arguments.iter().map(|word| !word.starts_with('-')).collect();
        self.values_of(valued).for_each(|(at, _)| is_operand[at] = false);
        self.arguments
            .iter()
            .zip(is_operand)
            .filter(|(_, is_operand)| *is_operand)
            .map(|(word, _)| word.as_str())
            .collect()
    }

    /// Its operands, past the options that version control and its like take before a subcommand.
    pub fn subcommands(&self) -> Vec<&str> {
        self.operands(&["-C", "-R", "-c", "--git-dir", "--repo", "--work-tree"])
    }

    /// The language of its code, if it is an interpreter.
    pub fn language(&self) -> Option<Language> {
        Interpreter::named(&self.program).map(|interpreter| interpreter.language)
    }

    /// The code in its arguments, each piece with the index of the argument that holds it.
    pub fn code(&self) -> Vec<(usize, &str)> {
        let Some(interpreter) = Interpreter::named(&self.program) else { return Vec::new() };
        let flagged: Vec<_> = self.values_of(interpreter.code_flags).collect();
        if !flagged.is_empty() || !interpreter.takes_code_operand {
            return flagged;
        }
        // A database's file comes before the statements.
        let mut operands_to_skip = usize::from(interpreter.language == Language::Sql);
        let mut at = 0;
        while let Some(word) = self.arguments.get(at) {
            let is_value = word.is_empty()
                || word.parse::<u32>().is_ok()
                || (at > 0 && self.arguments[at - 1] == "-v" && assignment(word).is_some());
            let is_subcommand = self.program == "yq" && matches!(word.as_str(), "e" | "eval");
            if word.starts_with('-') {
                at += OPTIONS_BEFORE_CODE.iter().find(|(option, _)| option == word).map_or(0, |(_, values)| *values);
            } else if !is_value && !is_subcommand {
                let Some(left) = operands_to_skip.checked_sub(1) else { return vec![(at, word)] };
                operands_to_skip = left;
            }
            at += 1;
        }
        Vec::new()
    }

    /// The language of its standard input, if it reads that as code.
    pub fn input_language(&self) -> Option<Language> {
        if self.program == "ssh" {
            let remote = self
                .inner_script()
                .map(|script| Self::of_words(script.text.split_whitespace().map(String::from).collect()));
            return remote.map_or(Some(Language::Shell), |remote| remote.interpreted_input());
        }
        self.interpreted_input()
    }

    fn interpreted_input(&self) -> Option<Language> {
        let interpreter = Interpreter::named(&self.program)?;
        let first = self.arguments.iter().find(|word| !word.starts_with('-') || *word == "-");
        // As in `python manage.py shell`.
        let opens_console = self.arguments.iter().any(|word| matches!(word.as_str(), "shell" | "console" | "tinker"));
        let reads_input = match interpreter.language {
            Language::Sql => true,
            _ if interpreter.takes_code_operand => false,
            _ => opens_console || first.is_none_or(|first| !first.contains(['.', '/'])),
        };
        (reads_input && self.code().is_empty()).then_some(interpreter.language)
    }

    /// The command line in its arguments, as with `sh -c`, `ssh` and `eval`.
    pub fn inner_script(&self) -> Option<InnerScript> {
        if self.language() == Some(Language::Shell) {
            let (at, text) = *self.code().first()?;
            return Some(InnerScript { text: text.to_owned(), arguments: at..at + 1, is_remote: self.is_remote });
        }
        let words: Vec<&String> = [&self.program].into_iter().chain(&self.arguments).collect();
        let (launcher, start) = Launcher::of(&words)?;
        let arguments = start - 1..self.arguments.len();
        let text = self.arguments[arguments.clone()].join(" ");
        Some(InnerScript { text, arguments, is_remote: self.is_remote || launcher.is_remote })
    }
}

/// The letters of a word such as `-rn`.
fn bundled_letters(word: &str) -> impl Iterator<Item = u8> {
    let is_bundle = |letters: &&str| {
        letters.len() <= MAX_BUNDLED_FLAGS && letters.bytes().all(|letter| letter.is_ascii_alphanumeric())
    };
    word.strip_prefix('-').filter(is_bundle).unwrap_or_default().bytes()
}

fn has_letter(flags: &[&str], letter: u8) -> bool {
    flags.iter().any(|flag| flag.as_bytes() == [b'-', letter])
}
