//! The origin of what a command line prints.

use std::rc::Rc;

use context_gateway_scanner::credential_kind;
use context_gateway_shell::{self as shell, Link, Stage};

use super::printers::*;
use super::values::Bare;
use super::{Origin, label_of, path};
use crate::client::Request;
use crate::id::masked;
use crate::words::{is_in, is_name_character};
use crate::workplace::{Workplace, file_name};

/// How far `sh -c`, `ssh` and `$(…)` are followed into one another.
const MAX_NESTING: usize = 3;
/// A longer command is a program or a document, and names no secret's source in a way that is understood.
const MAX_COMMAND_BYTES: usize = 16 << 10;

pub(super) fn origin(line: &str, folder: &str, workplace: &Workplace) -> Origin {
    let mut reading = Reading { workplace, folder: folder.to_owned(), printed: Vec::new(), named: Vec::new() };
    let masked = masked(&line[..line.floor_char_boundary(MAX_COMMAND_BYTES)]);
    reading.line(&masked, 0);
    let Reading { printed, named, .. } = reading;

    let is_secret = |file: &&Rc<str>| path::secret_name(file, workplace).is_some();
    let secret_files = named.iter().filter(is_secret).cloned().collect();
    let whole = match printed.as_slice() {
        [only] => Origin { bare: only.bare.clone().map(|bare| bare.beside(line, true)), ..only.clone() },
        several => Origin {
            files: several.iter().flat_map(|part| part.files.clone()).collect(),
            is_illustration: !several.is_empty() && several.iter().all(|part| part.is_illustration),
            bare: several.iter().find_map(|part| part.bare.clone()).map(|bare| bare.beside(line, false)),
            is_store: several.iter().any(|part| part.is_store),
            sections_from: several.iter().find_map(|part| part.sections_from.clone()),
            ..Origin::default()
        },
    };
    Origin { label: if whole.file.is_some() { whole.label.clone() } else { label_of(line) }, secret_files, ..whole }
}

struct Reading<'w> {
    workplace: &'w Workplace,
    folder: String,
    /// One for each thing that prints.
    printed: Vec<Origin>,
    /// Every word that could be a path.
    named: Vec<Rc<str>>,
}

/// A program and its arguments, without quotes.
struct Invocation {
    program: String,
    arguments: Vec<String>,
    /// It runs on another machine or in a container.
    is_remote: bool,
}

impl Reading<'_> {
    fn line(&mut self, line: &str, depth: usize) {
        let stages = shell::stages(line);
        // What `$(…)` prints goes to the command around it, and is shown only by one that echoes.
        let mut is_captured = false;
        for pipeline in stages.split_inclusive(|stage| stage.link != Link::Pipe) {
            // Only a live host reads them, and only a loop prints them unnamed.
            let matter = self.workplace.is_live || pipeline.iter().any(|stage| stage.program() == "for");
            let paths = pipeline
                .iter()
                .filter(|_| matter)
                .flat_map(|stage| &stage.words)
                .flat_map(|word| word.raw.split(|next| "\"'()=@".contains(next)));
            let paths: Vec<Rc<str>> =
                paths.filter(|path| !path.is_empty()).map(|path| self.absolute(path).into()).collect();
            self.named.extend(paths);
            let Some(last) = pipeline.last() else { continue };
            if !is_captured
                && !last.outputs().any(|output| {
                    output.target.raw != "/dev/null" || !line[..output.target.start].trim_end().ends_with("2>")
                })
            {
                self.pipeline(pipeline, depth);
            }
            is_captured = last.link == Link::Substitution && !matches!(last.program(), "echo" | "printf");
        }
    }

    fn pipeline(&mut self, stages: &[Stage], depth: usize) {
        let mut flow: Option<Origin> = None;
        let mut picked_name = None;
        for stage in stages {
            let invocation = Invocation::of(stage);
            let (program, arguments) = (invocation.program.as_str(), &invocation.arguments);
            if program == "cd" {
                self.folder = self.absolute(arguments.first().map_or("~", String::as_str));
            }
            if program.is_empty() || is_in(SILENT, program) {
                return;
            }
            if let Some(script) = invocation.inner_script().filter(|_| depth < MAX_NESTING && stages.len() == 1) {
                let first = self.printed.len();
                self.line(script, depth + 1);
                if invocation.is_remote {
                    self.printed[first..].iter_mut().for_each(|part| (part.file, part.files) = (None, Vec::new()));
                }
                return;
            }
            let is_summary = is_in(SEARCHERS, program) && invocation.has_any_flag(SUMMARY_FLAGS);
            let extracts =
                is_in(EXTRACTORS, program) && !invocation.prints_line_ranges() || invocation.is_like("grep -o");
            let mut origin = match flow.take() {
                _ if is_summary => Origin::default(),
                Some(upstream) if extracts || is_in(PASSERS, program) || program == "sed" => upstream,
                Some(_) => Origin::default(),
                None => self.source(stage, &invocation),
            };
            if is_in(SEARCHERS, program) {
                picked_name = invocation.credential_name().or(picked_name);
            }
            let selected =
                SELECTORS.iter().any(|selector| invocation.is_like(selector)).then(|| invocation.credential_name());
            let name = selected.flatten().or(picked_name.clone().filter(|_| extracts)).filter(|_| !is_summary);
            origin.bare = origin.bare.or(name.map(|name| Bare::of_selection(&name)));
            origin.is_verbatim &= !extracts;
            picked_name = picked_name.filter(|_| !is_summary && (extracts || is_in(PASSERS, program)));
            flow = Some(origin);
        }
        self.printed.extend(flow);
    }

    /// What the first command of a pipeline prints.
    fn source(&self, stage: &Stage, invocation: &Invocation) -> Origin {
        let program = invocation.program.as_str();
        if let Some(printer) = PRINTERS.iter().find(|printer| invocation.is_like(printer.words)) {
            let name = invocation.credential_name().filter(|name| !printer.words.contains(name.as_str()));
            return Origin {
                bare: Some(Bare::of_printer(name.as_deref().unwrap_or(printer.name))),
                ..Origin::default()
            };
        }
        if matches!(program, "echo" | "printf") {
            let variables = invocation.arguments.iter().flat_map(|argument| argument.split('$').skip(1));
            let names =
                variables.filter_map(|rest| rest.trim_start_matches('{').split(|next| !is_name_character(next)).next());
            let name = names.into_iter().find(|name| credential_kind(name.as_bytes()).is_some());
            return Origin { bare: name.map(Bare::of_selection), ..Origin::default() };
        }
        let quotes_files = is_in(SEARCHERS, program) || matches!(program, "git" | "diff" | "head" | "tail");
        let sections_from = (quotes_files && !invocation.is_remote).then(|| self.folder.clone());
        let redirected =
            stage.redirects.iter().filter(|redirect| redirect.operator == "<").map(|redirect| redirect.target.text());
        let files: Vec<String> = invocation.files().into_iter().chain(redirected).collect();
        // As in a loop over a folder.
        let through_variable = files.iter().any(|file| file.starts_with('$') && !file.contains('/'));
        let absolute: Vec<Rc<str>> = if through_variable {
            self.named.clone()
        } else {
            files.iter().map(|file| self.absolute(file).into()).collect()
        };
        let parts: Vec<Origin> = absolute.iter().map(|file| Origin::of_file(file, self.workplace)).collect();
        let is_one_file = !invocation.is_remote
            && !through_variable
            && !files.iter().any(|file| file.contains(['*', '?', '$']))
            && !(is_in(SEARCHERS, program)
                && (program != "grep" || invocation.has_any_flag("-r -R --recursive"))
                && !file_name(files.first().map_or("", String::as_str)).trim_end_matches('.').contains('.'));
        match parts.as_slice() {
            [only] if is_one_file => only.clone(),
            _ => Origin {
                is_illustration: !parts.is_empty() && parts.iter().all(|part| part.is_illustration),
                bare: parts.iter().find_map(|part| part.bare.clone()).map(Bare::among_others),
                is_store: parts.iter().any(|part| part.is_store),
                files: if invocation.is_remote || through_variable { Vec::new() } else { absolute },
                sections_from,
                hosts: Request::of(stage).map(|request| request.hosts).unwrap_or_default(),
                ..Origin::default()
            },
        }
    }

    fn absolute(&self, path: &str) -> String {
        self.workplace.absolute_from(&self.folder, path)
    }
}

impl Invocation {
    fn of(stage: &Stage) -> Self {
        let mut words: Vec<String> = stage.split().1.iter().map(|word| word.text()).collect();
        let is_understood = |word: &String| {
            let lists = [READERS, PATTERN_READERS, SHELLS].into_iter().any(|list| is_in(list, file_name(word)));
            let commands = PRINTERS.iter().map(|printer| printer.words).chain(SELECTORS.iter().copied());
            lists || commands.into_iter().any(|command| command.split(' ').next() == Some(file_name(word)))
        };
        let is_carrier = is_in(CARRIERS, stage.program()) || stage.program().starts_with('-');
        let carried = words.iter().skip(1).take_while(|_| is_carrier).position(is_understood);
        let is_remote = is_carrier && !matches!(stage.program(), "timeout" | "npx" | "bunx" | "bundle");
        words.drain(..carried.map_or(0, |at| at + 1));
        let program = if words.is_empty() { String::new() } else { file_name(&words.remove(0)).to_owned() };
        Self { program, arguments: words, is_remote }
    }

    /// The command line that it hands to a shell, or whose output it echoes.
    fn inner_script(&self) -> Option<&str> {
        let last = self.arguments.last()?;
        match self.program.as_str() {
            "echo" | "printf" => last.strip_prefix("$(")?.strip_suffix(')'),
            "ssh" => last.contains(' ').then_some(last),
            shell => (is_in(SHELLS, shell) && self.has_any_flag("-c")).then_some(last),
        }
    }

    /// Whether it is the first of `words`, with each of the others among its arguments.
    fn is_like(&self, words: &str) -> bool {
        let mut words = words.split(' ');
        let has = |word: &str| {
            if word.starts_with('-') {
                self.has_any_flag(word)
            } else {
                self.arguments.iter().any(|argument| argument == word)
            }
        };
        words.next() == Some(&self.program) && words.all(has)
    }

    fn has_any_flag(&self, flags: &str) -> bool {
        self.arguments.iter().filter(|argument| argument.starts_with('-')).any(|argument| {
            let name = argument.split('=').next().unwrap_or_default();
            let is_bundle = !name.starts_with("--") && name.len() <= "-abcd".len();
            is_in(flags, name) || (is_bundle && name.chars().skip(1).any(|letter| is_in(flags, &format!("-{letter}"))))
        })
    }

    fn operands(&self) -> impl Iterator<Item = &String> {
        self.arguments.iter().filter(|argument| !argument.starts_with(['-', '+']) && argument.parse::<u32>().is_err())
    }

    fn files(&self) -> Vec<String> {
        let skipped = match self.program.as_str() {
            program if is_in(READERS, program) => 0,
            program if is_in(PATTERN_READERS, program) => 1,
            "git" if self.arguments.first().is_some_and(|first| first == "show") => {
                return self.operands().filter_map(|operand| Some(operand.split_once(':')?.1.to_owned())).collect();
            }
            _ => return Vec::new(),
        };
        // A lone character is the value of a flag, as in `cut -d = -f 2`.
        self.operands().filter(|operand| operand.len() > 1 || *operand == ".").skip(skipped).cloned().collect()
    }

    /// As `sed -n 10,20p`.
    fn prints_line_ranges(&self) -> bool {
        let is_range =
            |argument: &String| argument.ends_with('p') && argument.starts_with(|first: char| first.is_ascii_digit());
        self.program == "sed" && self.arguments.iter().any(is_range)
    }

    /// The last name of a credential in its arguments, but for its files.
    fn credential_name(&self) -> Option<String> {
        let files = self.files();
        let arguments = self.arguments.iter().filter(|argument| !files.contains(argument));
        // What `kubectl get secret` selects is in its output format.
        let arguments = arguments.filter(|argument| self.program != "kubectl" || argument.contains(".data"));
        let names = arguments.flat_map(|argument| argument.split(|next| !is_name_character(next)));
        let found =
            names.map(|name| name.trim_start_matches('-')).rfind(|name| credential_kind(name.as_bytes()).is_some());
        found.map(str::to_owned)
    }
}
