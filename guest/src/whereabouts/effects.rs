//! What a call could do to the files that hold secrets, and to a repository.

use context_gateway_shell::programs::files::{COPIERS, IGNORE_FILES, WITHDRAWALS};
use context_gateway_shell::programs::printers::{ENVIRONMENT_PRINTERS, GENERATORS, PRINTERS};
use context_gateway_shell::{Command, GitAction, GitStep, Script};

use crate::agent::{Role, command_line};
use crate::firewall::Firewall;
use crate::id::references;
use crate::json::{self, Node};
use crate::tool::ToolCall;
use crate::workplace::{file_name, is_dotenv};

/// A commit or a push, with the absolute folder that it runs in.
pub(crate) struct Step {
    pub folder: String,
    pub action: GitAction,
}

/// By default, those of a call that only looks.
#[derive(Default)]
pub(crate) struct Effects {
    /// Where it starts, as an absolute path.
    pub folder: String,
    /// Empty unless it runs a shell.
    pub command: String,
    pub may_change_files: bool,
    /// It could leave a secret where git would take it.
    pub may_move_secret: bool,
    /// It spells out a copy of one into a file.
    pub copies_secret: bool,
    /// The folders of any paths in these are absolute too.
    pub steps: Vec<Step>,
    /// The names of the files that it deletes, unstages or has git ignore.
    withdrawn: Vec<String>,
}

impl Effects {
    pub fn of(call: &ToolCall, firewall: &Firewall) -> Self {
        let folder = call.directory.as_deref().unwrap_or(&firewall.workplace.directory);
        json::read(&call.input, |input| Self::of_input(&call.tool_name, input, folder, firewall)).unwrap_or_default()
    }

    pub fn commits(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| matches!(step.action, GitAction::Commit { .. }))
    }

    pub fn pushes(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.action, GitAction::Push { .. }))
    }

    /// Whether the line may take this file out of git's way before it commits.
    pub fn withdraws(&self, file: &str) -> bool {
        let name = file_name(file);
        let matches = |pattern: &String| match pattern.split_once('*') {
            Some((start, end)) => name.starts_with(start) && name.ends_with(end),
            None => file.split('/').any(|part| part == pattern),
        };
        self.withdrawn.iter().any(matches)
    }

    fn of_input(tool: &str, input: Node, folder: &str, firewall: &Firewall) -> Self {
        let changing = |may_move_secret| Self {
            folder: folder.to_owned(),
            may_change_files: true,
            may_move_secret,
            ..Self::default()
        };
        match Role::of(tool, input) {
            Some(Role::Read { .. } | Role::Reads { .. } | Role::Search { .. } | Role::Message) => Self::default(),
            Some(Role::Shell { command }) => {
                let folder = firewall.workplace.absolute_from(folder, input.text("workdir"));
                Self::of_command(command_line(input.get(command)), folder, firewall)
            }
            // Where their placeholders go has been reviewed.
            Some(Role::Write { path, .. } | Role::Edit { path, .. }) => changing(is_ignore_file(input.text(path))),
            Some(Role::Patch { patch }) => {
                let text = input.as_str().unwrap_or(input.text(patch));
                changing(
                    text.lines().any(|line| line.starts_with("***") && is_ignore_file(line.replace(' ', "/").as_str())),
                )
            }
            _ => changing(false),
        }
    }

    fn of_command(line: &str, folder: String, firewall: &Firewall) -> Self {
        let script = Script::of(line);
        if !script.may_change_files() {
            return Self::default();
        }
        let locate = |below: Option<String>| firewall.workplace.absolute_from(&folder, &below.unwrap_or_default());
        let step = |GitStep { folder, mut action }| {
            if let GitAction::Commit { additions } = &mut action {
                additions.iter_mut().for_each(|addition| addition.folder = Some(locate(addition.folder.take())));
            }
            Step { folder: locate(folder), action }
        };
        let steps = script.git_steps().into_iter().map(step).collect();

        // What git itself does is checked by its steps, and a commit's message may name any file.
        let others = || script.commands.iter().filter(|command| command.invocation.program != "git");
        let is_copier = |command: &Command| command.invocation.is_among(COPIERS);
        let writes = |command: &&Command| {
            is_copier(command) || !command.code.is_empty() || command.outputs.iter().any(|it| !is_ignore_file(&it.name))
        };
        let may_uncover = |command: &Command| words(&command.typed).chain(outputs(command)).any(is_ignore_file);
        let has_files_to_copy = firewall.holdings_on_disk().next().is_some();
        let changes_files = others().any(Command::may_change_files);
        Self {
            command: line.to_owned(),
            may_change_files: true,
            may_move_secret: changes_files
                && others()
                    .any(|it| handles_secret(it, firewall) || may_uncover(it) || (is_copier(it) && has_files_to_copy)),
            copies_secret: others().filter(writes).any(|command| handles_secret(command, firewall)),
            withdrawn: script.commands.iter().flat_map(withdrawn_by).collect(),
            steps,
            folder,
        }
    }
}

/// Whether a command is given a secret, reads its file or its variable, or prints one.
fn handles_secret(command: &Command, firewall: &Firewall) -> bool {
    let is_sign = |word: &str| {
        is_dotenv(word) || firewall.is_sign_of_secret(word) || word.split('.').any(|it| firewall.is_sign_of_secret(it))
    };
    let names_one = match command.own_text() {
        // In text that it spells out, a name is only a word unless the shell expands it.
        Some(text) => text.split('$').skip(1).filter_map(|rest| words(rest).next()).any(is_sign),
        None => words(&command.typed).filter(|word| !outputs(command).any(|it| file_name(it) == *word)).any(is_sign),
    };
    let mut printers = PRINTERS.iter().map(|row| &row.words).chain(GENERATORS).chain(ENVIRONMENT_PRINTERS);
    names_one
        || command.files_printed().map(file_name).any(is_sign)
        || [&command.typed, &command.printed].iter().any(|text| references(text).next().is_some())
        || printers.any(|words| command.invocation.is_like(words))
}

fn withdrawn_by(command: &Command) -> Vec<String> {
    let name = |path: &str| file_name(path.trim_end_matches('/')).to_owned();
    if WITHDRAWALS.iter().any(|words| command.invocation.is_like(words)) {
        return command.invocation.operands(&[]).into_iter().map(name).collect();
    }
    let ignored = outputs(command).any(is_ignore_file).then(|| command.printed.split_whitespace().map(name));
    ignored.into_iter().flatten().collect()
}

fn outputs(command: &Command) -> impl Iterator<Item = &str> {
    command.outputs.iter().map(|output| output.name.as_str())
}

fn is_ignore_file(path: &str) -> bool {
    IGNORE_FILES.contains(&file_name(path))
}

/// What could be the names of files and variables.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| !next.is_alphanumeric() && !"_.-".contains(next)).filter(|word| !word.is_empty())
}
