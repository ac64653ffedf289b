//! What a call could do to the files that hold secrets, and to a repository.

use context_gateway_shell::programs::files::{COPIERS, REWRITERS};
use context_gateway_shell::{Command, GitAction, GitStep, Script};

use super::preparation::Preparation;
use super::signs::{is_ignore_file, may_handle_secret, names_ignore_file, variable_in_message};
use crate::agent::{Role, command_line};
use crate::firewall::Firewall;
use crate::json::{self, Node};
use crate::tool::ToolCall;

/// A commit or a push, with the absolute folder that it runs in.
pub(crate) struct Step {
    pub folder: String,
    pub action: GitAction,
}

/// What a call could do. The default is that of a read-only call.
#[derive(Default)]
pub(crate) struct Effects {
    /// Where it starts, as an absolute path.
    pub folder: String,
    /// Empty unless it runs a shell.
    pub command: String,
    pub may_change_files: bool,
    /// It could leave a secret where git would take it.
    pub may_move_secret: bool,
    /// What it does before its last commit, or all that it does if it has none.
    pub preparation: Preparation,
    /// It runs a git command that is not read-only.
    pub changes_repository: bool,
    /// It may take commits out of the branch.
    pub rewrites_history: bool,
    /// A variable that holds a secret, and that the shell would expand into a message for people.
    pub variable_in_message: Option<String>,
    /// The folders of any paths in these are absolute too.
    pub steps: Vec<Step>,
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
            if let GitAction::Commit { additions, .. } = &mut action {
                additions.iter_mut().for_each(|addition| addition.folder = Some(locate(addition.folder.take())));
            }
            Step { folder: locate(folder), action }
        };
        let steps = script.git_steps().into_iter().map(step).collect();

        let commands = script.commands.as_slice();
        let is_git = |command: &&Command| command.invocation.program == "git";
        let last_commit = commands.iter().rposition(|command| command.invocation.is_like(&["git", "commit"]));
        // What git itself does is checked by its steps, and a commit's message may name any file.
        let others = || commands.iter().filter(|command| !is_git(command));
        let has_files_to_copy = firewall.secrets_on_disk().next().is_some();
        let may_move = |command: &Command| {
            let is_copier = command.invocation.is_among(COPIERS);
            may_handle_secret(command, firewall) || names_ignore_file(command) || (is_copier && has_files_to_copy)
        };
        Self {
            command: line.to_owned(),
            may_change_files: true,
            may_move_secret: others().any(Command::may_change_files) && others().any(may_move),
            preparation: Preparation::of(&commands[..last_commit.unwrap_or(commands.len())], &folder, firewall),
            changes_repository: commands.iter().filter(is_git).any(Command::may_change_files),
            rewrites_history: commands.iter().any(|it| REWRITERS.iter().any(|words| it.invocation.is_like(words))),
            variable_in_message: variable_in_message(line, firewall),
            steps,
            folder,
        }
    }
}
