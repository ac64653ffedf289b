//! Follows a command line as a shell would, without running it: through variables, substitutions, pipes, groups,
//! `cd` and the command lines that it hands to other shells. Every branch counts as taken, and a `for` loop runs for
//! each value that it spells out.

use std::collections::HashMap;
use std::mem::take;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::command::{Command, Mode, Output, file_marker, locate};
use crate::expansion::{Scope, expand};
use crate::invocation::Invocation;
use crate::lexer::{Link, Stage, outer_stages};
use crate::output::{MAX_OUTPUTS, RANDOM, files_of, is_file, printed};
use crate::programs::interpreters::{Interpreter, Language};
use crate::programs::launchers::KEYWORDS;
use crate::programs::printers::{GENERATING_CALLS, GENERATORS, RANDOM_DEVICES};
use crate::programs::text_tools::{DECLARERS, ECHOES, READERS, WRITERS};
use crate::word::{Word, assignment, file_name};

const OPENERS: &[&str] = &["{", "case", "for", "if", "until", "while"];
const CLOSERS: &[&str] = &["}", "done", "esac", "fi"];
/// How far scripts and substitutions are followed into one another.
const MAX_NESTING: usize = 8;
const MAX_OPEN_GROUPS: usize = 32;
/// Each command has a copy of its folder.
const MAX_FOLDER_BYTES: usize = 1024;
/// How much text may be copied from variables, files and pipes. `A=$A$A` doubles it each time.
const MAX_COPIED_BYTES: usize = 8 << 20;
/// Past so many commands, a loop runs only once more, with all its other values in one, and no function is followed.
const MAX_LOOPED_COMMANDS: usize = 256;

/// The commands of a command line.
#[derive(Debug, Default)]
pub struct Script {
    /// In the order in which they start.
    pub commands: Vec<Command>,
}

impl Script {
    /// Follows `line`.
    pub fn of(line: &str) -> Self {
        let mut walk = Walk { folder: Some(String::new()), ..Walk::default() };
        walk.variables.extend([("HOME", "~"), ("PWD", ".")].map(|(name, path)| (name.to_owned(), path.to_owned())));
        walk.line(line);
        walk.follow_moves();
        Self { commands: walk.commands }
    }

    /// Whether it could change a file. `ls`, `git status` and `grep` cannot.
    pub fn may_change_files(&self) -> bool {
        self.commands.iter().any(Command::may_change_files)
    }

    /// Whether it shows files and does nothing else, as in `cd src && nl -ba main.rs | sed -n 1,80p`.
    pub fn only_reads_files(&self) -> bool {
        let reads = |command: &Command| command.invocation.is_among(READERS) || command.invocation.program == "sed";
        let is_aside = |command: &Command| command.invocation.is_among(ECHOES) || command.invocation.program == "cd";
        self.commands.iter().any(reads)
            && self.commands.iter().all(|command| reads(command) || is_aside(command))
            && !self.may_change_files()
    }
}

/// Whether `line` shows a secret that it has just made, as `openssl rand` does.
pub fn prints_generated(line: &str) -> bool {
    static SIGNS: LazyLock<Vec<Finder>> = LazyLock::new(|| {
        let keywords = GENERATORS.iter().filter_map(|words| words.last());
        keywords.chain(GENERATING_CALLS).chain(RANDOM_DEVICES).map(Finder::new).collect()
    });
    // Most lines name no generator, and need not be followed.
    SIGNS.iter().any(|sign| sign.find(line.as_bytes()).is_some())
        && Script::of(line).commands.iter().any(|command| command.is_shown && command.printed.contains(RANDOM))
}

#[derive(Default)]
struct Walk {
    commands: Vec<Command>,
    variables: HashMap<String, String>,
    /// The text of each function's body, by its name.
    functions: HashMap<String, String>,
    /// The function whose body the next `{` opens.
    declared: Option<String>,
    /// The text of the files written so far, by their names.
    written: HashMap<String, String>,
    folder: Option<String>,
    is_remote: bool,
    depth: usize,
    copied_bytes: usize,
}

/// A `{`, `(`, loop or condition that is still open.
#[derive(Default)]
struct Group {
    first_command: usize,
    /// The folder to go back to, if it is a subshell.
    outer_folder: Option<Option<String>>,
    for_loop: Option<Loop>,
    /// The function whose body it is, and where that starts in the line.
    function: Option<(String, usize)>,
}

/// What is left of a `for` loop.
struct Loop {
    first_stage: usize,
    variable: String,
    /// The next comes last.
    values: Vec<String>,
}

impl Walk {
    fn line(&mut self, line: &str) {
        let mut groups: Vec<Group> = Vec::new();
        // The commands of the group that has just closed, and those whose output is in the pipe.
        let (mut closed, mut piped) = (0..0, Vec::new());
        let (stages, mut next) = (outer_stages(line), 0);
        while let Some(stage) = stages.get(next) {
            next += 1;
            let for_loop = groups.last_mut().and_then(|group| group.for_loop.as_mut());
            if let Some(for_loop) = for_loop.filter(|_| stage.words.first().is_some_and(|word| word.raw == "done"))
                && self.begin_iteration(for_loop)
            {
                next = for_loop.first_stage;
                continue;
            }
            let keywords = self.keywords(line, stage, &mut groups, &mut closed);
            let printers = match keywords < stage.words.len() || (closed.is_empty() && !stage.redirects.is_empty()) {
                true => self.command(line, stage, keywords, take(&mut piped)),
                false => self.shown(take(&mut closed)),
            };
            if let Some(group) =
                groups.last_mut().filter(|_| stage.words.get(keywords).is_some_and(|word| word.raw == "for"))
            {
                group.for_loop = self.begin_loop(next);
            }
            let is_redirected = self.redirect(stage, &printers);
            if stage.link == Link::Pipe && !is_redirected {
                printers.iter().for_each(|&at| self.commands[at].is_shown = false);
                piped = printers;
            }
            match stage.operator {
                "(" if groups.len() < MAX_OPEN_GROUPS => {
                    groups.push(Group {
                        first_command: self.commands.len(),
                        outer_folder: Some(self.folder.clone()),
                        ..Group::default()
                    });
                }
                ")" => closed = self.close(groups.pop_if(|group| group.outer_folder.is_some())),
                _ => {}
            }
        }
    }

    /// How many words before a stage's command are the shell's own. Notes the groups and functions that they open and close.
    fn keywords(&mut self, line: &str, stage: &Stage, groups: &mut Vec<Group>, closed: &mut Range<usize>) -> usize {
        for (at, &Word { raw: word, start }) in stage.words.iter().enumerate() {
            if OPENERS.contains(&word) && groups.len() < MAX_OPEN_GROUPS {
                let function = self.declared.take().filter(|_| word == "{").map(|name| (name, start + 1));
                groups.push(Group { first_command: self.commands.len(), function, ..Group::default() });
            } else if CLOSERS.contains(&word) {
                let function = groups.last_mut().and_then(|group| group.function.take());
                self.functions
                    .extend(function.and_then(|(name, body)| Some((name, line.get(body..start)?.to_owned()))));
                *closed = self.close(groups.pop());
            }
            let is_keyword = KEYWORDS.contains(&word) || CLOSERS.contains(&word) || word == "function";
            let precedes_parentheses = stage.operator == "(" && stage.words.len() == 1 && !word.contains('=');
            if (at == 1 && stage.words[0].raw == "function") || (precedes_parentheses && !is_keyword) {
                self.declared = Some(word.to_owned());
            } else if !is_keyword {
                return at;
            }
        }
        stage.words.len()
    }

    /// Begins the loop that the last command opens.
    fn begin_loop(&mut self, first_stage: usize) -> Option<Loop> {
        let [variable, _in, values @ ..] = self.commands.last()?.invocation.arguments.as_slice() else { return None };
        let values = values.iter().rev().cloned().collect();
        let mut for_loop = Loop { first_stage, variable: variable.clone(), values };
        self.begin_iteration(&mut for_loop).then_some(for_loop)
    }

    /// Gives a loop's variable its next value, if there is one.
    fn begin_iteration(&mut self, for_loop: &mut Loop) -> bool {
        let Some(last) = for_loop.values.len().checked_sub(1) else { return false };
        let taken = for_loop.values.split_off(if self.commands.len() < MAX_LOOPED_COMMANDS { last } else { 0 });
        self.variables.insert(for_loop.variable.clone(), taken.join(" "));
        true
    }

    fn close(&mut self, group: Option<Group>) -> Range<usize> {
        let Some(Group { first_command, outer_folder, .. }) = group else { return 0..0 };
        if let Some(folder) = outer_folder {
            self.folder = folder;
        }
        first_command..self.commands.len()
    }

    /// Those of `commands` whose output nothing has taken yet.
    fn shown(&self, commands: Range<usize>) -> Vec<usize> {
        commands.filter(|&at| self.commands[at].is_shown).collect()
    }

    /// Follows a command line that runs in a shell of its own, and returns the commands that print for it.
    fn nested(&mut self, line: &str, is_remote: bool) -> Vec<usize> {
        let (first, folder, was_remote) = (self.commands.len(), self.folder.clone(), self.is_remote);
        if self.depth < MAX_NESTING {
            (self.depth, self.is_remote) = (self.depth + 1, was_remote || is_remote);
            self.line(line);
            (self.depth, self.is_remote, self.folder) = (self.depth - 1, was_remote, folder);
        }
        self.shown(first..self.commands.len())
    }

    /// Adds the command of a stage, which reads what the `piped` ones print. Returns the commands that print for it.
    fn command(&mut self, line: &str, stage: &Stage, keywords: usize, piped: Vec<usize>) -> Vec<usize> {
        let mut words = Vec::new();
        for word in &stage.words[keywords..] {
            let text = expand(word.raw, false, self);
            // As in `$PSQL -c …`.
            let is_split = word.raw == "\"$@\"" || (word.raw.starts_with('$') && !word.raw.contains(['"', '\'', '(']));
            if is_split { words.extend(text.split_whitespace().map(String::from)) } else { words.push(text) }
        }
        let mut command = Command {
            invocation: Invocation::of_words(words),
            folder: self.folder.clone(),
            is_shown: true,
            ..Command::default()
        };
        command.invocation.is_remote |= self.is_remote;
        let typed =
            stage.words.iter().chain(stage.redirects.iter().map(|redirect| &redirect.target)).map(|word| word.raw);
        command.typed = typed
            .chain(stage.here_document.iter().map(|document| &line[document.body.clone()]))
            .collect::<Vec<_>>()
            .join(" ");
        command.input = self.input(line, stage, &piped, &command.invocation);
        command.has_own_input =
            piped.is_empty() && stage.redirects.iter().any(|redirect| redirect.operator.starts_with("<<"));
        command.take_words_from_input();
        let is_remote = self.take_code(&mut command);
        command.printed = printed(&command);
        self.note_effects(&command.invocation);

        let (at, code, files) = (self.commands.len(), command.code.clone(), files_of(&command));
        let passes_input_on = command.invocation.is_among(WRITERS);
        command.is_shown = !command.edits_in_place();
        self.commands.push(command);
        self.write(&files, &[at]);
        if passes_input_on {
            self.share(&files, &piped);
        }
        let scripts = code.iter().filter(|(language, _)| *language == Language::Shell);
        let inner: Vec<usize> = scripts.flat_map(|(_, script)| self.nested(script, is_remote)).collect();
        if inner.is_empty() { vec![at] } else { inner }
    }

    fn input(&mut self, line: &str, stage: &Stage, piped: &[usize], invocation: &Invocation) -> String {
        let mut input = self.printed_by(piped);
        if let Some(document) = &stage.here_document {
            let body = &line[document.body.clone()];
            input += &if document.expands { expand(body, true, self) } else { body.to_owned() };
        }
        let mut named = Vec::new();
        for redirect in &stage.redirects {
            match redirect.operator {
                "<<<" => input += &(expand(redirect.target.raw, false, self) + "\n"),
                "<" => named.push(expand(redirect.target.raw, false, self)),
                _ => {}
            }
        }
        let operands = invocation.operands(&[]).into_iter().filter(|_| invocation.is_among(READERS));
        for name in named.iter().map(String::as_str).chain(operands).filter(|_| !invocation.is_remote) {
            input.extend(locate(self.folder.as_deref(), name).as_deref().map(file_marker));
        }
        if !invocation.is_among(ECHOES) && !invocation.is_among(WRITERS) {
            // As in `--body-file=notes.md` and `-d @body.json`.
            let arguments = invocation.arguments.iter().filter_map(|word| word.rsplit(['=', '@']).next());
            named.extend(arguments.map(String::from));
        }
        for name in named {
            input += &if RANDOM_DEVICES.contains(&name.as_str()) {
                RANDOM.to_owned()
            } else {
                self.file(&name).unwrap_or_default()
            };
        }
        input
    }

    /// Fills in the command's `code`. Returns whether its shell code runs elsewhere.
    fn take_code(&mut self, command: &mut Command) -> bool {
        let invocation = &command.invocation;
        let mut is_remote = invocation.is_remote || invocation.program == "ssh";
        let language = invocation.language();
        if let Some(language) = invocation.input_language().filter(|_| !command.input.is_empty()) {
            command.code.push((language, take(&mut command.input)));
        }
        // A file that the script has written, and now runs.
        let of_interpreter = language
            .filter(|_| !command.is_text_tool())
            .zip(invocation.operands(&[]).first().and_then(|name| self.file(name)));
        let of_itself =
            invocation.lead.last().and_then(|path| self.file(path)).map(|text| (language_of_file(&text), text));
        if let Some(code) = of_interpreter.or(of_itself) {
            self.set_parameters(invocation.arguments.get(usize::from(language.is_some())..).unwrap_or_default());
            command.code.push(code);
            command.input.clear();
        }
        let body = self.functions.get(&invocation.program).filter(|_| self.commands.len() < MAX_LOOPED_COMMANDS);
        if let Some(body) = body.and_then(|body| copy(body, &mut self.copied_bytes)) {
            self.set_parameters(&invocation.arguments);
            command.code.push((Language::Shell, body));
        } else if let Some(script) = invocation.inner_script() {
            is_remote |= script.is_remote;
            // The first word after `sh -c CODE` is `$0`.
            if let Some(parameters) = invocation.arguments.get(script.arguments.end + 1..) {
                self.set_parameters(parameters);
            }
            command.invocation.arguments.drain(script.arguments);
            command.code.push((Language::Shell, script.text));
        } else if let Some(language) = language {
            command.code.extend(invocation.code().into_iter().map(|(_, code)| (language, code.to_owned())));
        }
        is_remote
    }

    /// Sets `$1` and its like.
    fn set_parameters(&mut self, values: &[String]) {
        self.variables.extend((1..10).map(|number| number.to_string()).zip(values.iter().cloned()));
        self.variables.insert("@".to_owned(), values.join(" "));
    }

    /// Notes the variables that a command sets, and the folder that it moves to.
    fn note_effects(&mut self, invocation: &Invocation) {
        let assigned = match (invocation.program.as_str(), invocation.arguments.as_slice()) {
            ("", _) => invocation.lead.as_slice(),
            (_, arguments) if invocation.is_among(DECLARERS) => arguments,
            ("cd" | "pushd" | "popd", arguments) => {
                let target = arguments.last().map(String::as_str).or((invocation.program == "cd").then_some("~"));
                let folder = target.and_then(|target| locate(self.folder.as_deref(), target));
                self.folder = folder.filter(|folder| folder.len() <= MAX_FOLDER_BYTES);
                &[]
            }
            _ => &[],
        };
        let variables = assigned.iter().filter_map(|word| assignment(word));
        self.variables.extend(variables.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }

    /// Sends what `printers` print to the files that a stage redirects to. Returns whether there are any.
    fn redirect(&mut self, stage: &Stage, printers: &[usize]) -> bool {
        let mut is_redirected = false;
        for redirect in stage.outputs() {
            let name = expand(redirect.target.raw, false, self);
            let mode = if redirect.operator == ">>" { Mode::Appends } else { Mode::Replaces };
            let path = locate(self.folder.as_deref(), &name).filter(|_| !self.is_remote);
            // Bash opens a connection for such a file, as `nc` would.
            if let Some(server) = ["/dev/tcp/", "/dev/udp/"].iter().find_map(|device| name.strip_prefix(device)) {
                let invocation = Invocation::of_words(vec!["nc".to_owned(), server.to_owned()]);
                self.commands.push(Command { invocation, ..Command::default() });
            }
            let files = Vec::from_iter(Some(Output { name, path, mode }).filter(is_file));
            if redirect.is_of_errors {
                // A command that prints nothing stands for the file's being written.
                self.commands.extend((!files.is_empty()).then(|| Command { outputs: files, ..Command::default() }));
            } else {
                self.write(&files, printers);
                is_redirected = true;
            }
        }
        printers.iter().for_each(|&at| self.commands[at].is_shown &= !is_redirected);
        is_redirected
    }

    fn write(&mut self, files: &[Output], printers: &[usize]) {
        for file in files {
            let text = self.printed_by(printers);
            let held = self.written.entry(file.name.trim_start_matches("./").to_owned()).or_default();
            if file.mode == Mode::Replaces { *held = text } else { *held += &text }
        }
        self.share(files, printers);
    }

    fn share(&mut self, files: &[Output], printers: &[usize]) {
        for &at in printers {
            let mode = |file: &Output| if printers.len() > 1 { Mode::Partial } else { file.mode };
            let outputs = &mut self.commands[at].outputs;
            let room = MAX_OUTPUTS.saturating_sub(outputs.len());
            outputs.extend(files.iter().take(room).map(|file| Output { mode: mode(file), ..file.clone() }));
        }
    }

    /// A file that is written and then moved, as in `… > tmp && mv tmp .env`, counts as the one that it becomes. One
    /// that is copied counts as both.
    fn follow_moves(&mut self) {
        let mut moves: HashMap<String, (Output, bool)> = HashMap::new();
        for command in self.commands.iter_mut().rev() {
            let followed = |output: Output| match moves.get(&output.name) {
                Some((target, is_copy)) => [is_copy.then_some(output), Some(target.clone())],
                None => [Some(output), None],
            };
            command.outputs = take(&mut command.outputs).into_iter().flat_map(followed).flatten().collect();
            let invocation = &command.invocation;
            if let ("cp" | "mv", [from, to]) = (invocation.program.as_str(), invocation.operands(&[]).as_slice()) {
                let is_folder = to.ends_with('/') || matches!(*to, "." | "..");
                let name = if is_folder {
                    format!("{}/{}", to.trim_end_matches('/'), file_name(from))
                } else {
                    (*to).to_owned()
                };
                let target = Output { path: command.locate(&name), name, mode: Mode::Partial };
                moves.insert((*from).to_owned(), (target, invocation.program == "cp"));
            }
        }
    }

    fn printed_by(&mut self, printers: &[usize]) -> String {
        printers.iter().filter_map(|&at| copy(&self.commands[at].printed, &mut self.copied_bytes)).collect()
    }

    fn file(&mut self, name: &str) -> Option<String> {
        copy(self.written.get(name.trim_start_matches("./"))?, &mut self.copied_bytes)
    }
}

impl Scope for Walk {
    fn variable(&mut self, name: &str) -> Option<String> {
        copy(self.variables.get(name)?, &mut self.copied_bytes)
    }

    fn substitution(&mut self, script: &str) -> String {
        let printers = self.nested(script, false);
        printers.iter().for_each(|&at| self.commands[at].is_shown = false);
        format!("$(){}", self.printed_by(&printers).trim_end_matches('\n'))
    }
}

fn copy(text: &str, copied_bytes: &mut usize) -> Option<String> {
    *copied_bytes = copied_bytes.saturating_add(text.len());
    (*copied_bytes <= MAX_COPIED_BYTES).then(|| text.to_owned())
}

/// The language of a script that is run by its path.
fn language_of_file(text: &str) -> Language {
    let shebang = text.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
    let interpreter = shebang.split_whitespace().find_map(|word| Interpreter::named(file_name(word)));
    interpreter.map_or(Language::Shell, |interpreter| interpreter.language)
}
