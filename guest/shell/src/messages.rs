//! The text that a command line publishes for people: commits, tags, pull requests, issues, releases and mail.

use crate::command::{Command, files_marked_in};
use crate::programs::interpreters::Language;
use crate::programs::messengers::{MESSENGERS, Messenger, POSTING_ENDPOINTS, TEXT_FIELDS};
use crate::script::Script;

impl Script {
    /// The files of this machine that it makes a message of, and has not written itself, from where it starts.
    pub fn message_files(&self) -> Vec<String> {
        let mut files: Vec<String> = self.commands.iter().flat_map(Command::message_files).collect();
        let written = self.commands.iter().flat_map(|command| &command.outputs);
        written.for_each(|output| files.retain(|file| Some(file) != output.path.as_ref()));
        files
    }
}

impl Command {
    /// The texts that it makes a message of.
    pub fn messages(&self) -> Vec<&str> {
        match self.messenger() {
            Some(row) if !row.takes_fields => {
                let mut texts: Vec<&str> = self.invocation.arguments.iter().map(String::as_str).collect();
                self.invocation.values_of(row.login_flags).for_each(|(at, _)| texts[at] = "");
                texts.into_iter().chain([self.input.as_str()]).collect()
            }
            Some(_) => self.with_text_fields(self.invocation.arguments.iter().map(String::as_str).collect()),
            None if self.names_posting_endpoint() => self.with_text_fields(self.bodies()),
            None => Vec::new(),
        }
    }

    pub(crate) fn messenger(&self) -> Option<&'static Messenger> {
        let invocation = &self.invocation;
        let is_listed = |at: usize, words: &[&str]| {
            words.is_empty() || invocation.subcommands().get(at).is_some_and(|word| words.contains(word))
        };
        MESSENGERS
            .iter()
            .find(|row| invocation.is_among(row.programs) && is_listed(0, row.subcommands) && is_listed(1, row.verbs))
    }

    fn names_posting_endpoint(&self) -> bool {
        let code = self.code.iter().filter(|(language, _)| *language != Language::Shell).map(|(_, code)| code);
        let is_posted_to =
            |text: &String| POSTING_ENDPOINTS.iter().any(|parts| parts.iter().all(|part| text.contains(part)));
        self.invocation.arguments.iter().chain(code).any(is_posted_to)
    }

    /// Those parts of a request that set a field for people to read, and the input that such a field may be filled from.
    fn with_text_fields<'a>(&'a self, mut parts: Vec<&'a str>) -> Vec<&'a str> {
        let has_text = |part: &&str| {
            let mut ends = TEXT_FIELDS
                .iter()
                .flat_map(|field| part.match_indices(field))
                .map(|(at, field)| &part[at + field.len()..]);
            ends.any(|rest| rest.trim_start_matches(['"', '\'', ']']).starts_with([':', '=']))
        };
        parts.retain(has_text);
        if !parts.is_empty() || has_text(&self.input.as_str()) {
            parts.push(&self.input);
        }
        parts
    }

    fn message_files(&self) -> Vec<String> {
        let (invocation, texts) = (&self.invocation, self.messages());
        let mut named: Vec<&str> = texts.iter().filter_map(|text| Some(text.split_once("=@")?.1)).collect();
        if let Some(row) = self.messenger() {
            named.extend(invocation.values_of(row.file_flags).map(|(_, file)| file));
            named.extend(invocation.subcommands().into_iter().skip(2).filter(|_| row.takes_files));
        }
        let quoted = texts.iter().flat_map(|text| files_marked_in(text)).map(String::from);
        named.into_iter().filter_map(|file| self.locate(file)).chain(quoted).collect()
    }
}
