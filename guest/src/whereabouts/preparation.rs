//! What a command line does before it commits. The check runs before the line does, and so sees none of it.

use context_gateway_shell::programs::files::{COPIERS, PATCHERS, WITHDRAWALS};
use context_gateway_shell::{Command, Mode};

use super::signs::{handles_secret, is_ignore_file, outputs};
use crate::firewall::Firewall;
use crate::workplace::file_name;

#[derive(Default)]
pub(crate) struct Preparation {
    /// It may put a secret where the commit takes it.
    pub may_add_secret: bool,
    /// What it deletes or unstages, as absolute paths that may hold a `*`.
    withdrawn: Vec<String>,
    /// The names that it adds to `.gitignore`. These may hold a `*` too.
    ignored: Vec<String>,
}

impl Preparation {
    /// That of `commands`, which start in `folder`.
    pub fn of(commands: &[Command], folder: &str, firewall: &Firewall) -> Self {
        let operands = |command: &Command| -> Vec<String> {
            let folder = firewall.workplace.absolute_from(folder, command.folder.as_deref().unwrap_or_default());
            command
                .invocation
                .operands(&[])
                .iter()
                .map(|path| firewall.workplace.absolute_from(&folder, path))
                .collect()
        };
        let is_like_any = |command: &Command, rows: &[&[&str]]| rows.iter().any(|it| command.invocation.is_like(it));
        let withdrawn: Vec<String> =
            commands.iter().filter(|it| is_like_any(it, WITHDRAWALS)).flat_map(operands).collect();
        let ignoring = commands.iter().filter(|command| outputs(command).any(is_ignore_file));
        let ignored = ignoring.clone().flat_map(|command| command.printed.split_whitespace());

        let is_holder = |path: &String| firewall.secrets_on_disk().any(|holding| covers(path, &holding.file));
        let copies = |command: &Command| {
            let is_copier = command.invocation.is_among(COPIERS);
            is_copier && operands(command).split_last().is_some_and(|(_, sources)| sources.iter().any(is_holder))
        };
        let others = || commands.iter().filter(|command| command.invocation.program != "git");
        let writes = |command: &Command| outputs(command).any(|it| !is_ignore_file(it)) || !command.code.is_empty();
        let writes_secret = others().any(writes) && others().any(|command| handles_secret(command, firewall));
        let drops_rules = |command: &Command| command.outputs.iter().any(|output| output.mode != Mode::Appends);
        let uncovers = ignoring.clone().any(drops_rules) || withdrawn.iter().any(|path| is_ignore_file(path));
        Self {
            may_add_secret: writes_secret
                || commands.iter().any(|command| copies(command) || is_like_any(command, PATCHERS))
                || (uncovers && firewall.secrets_on_disk().next().is_some()),
            ignored: ignored.map(|pattern| file_name(pattern.trim_end_matches('/')).to_owned()).collect(),
            withdrawn,
        }
    }

    /// Whether it may take this file out of the commit.
    pub fn withdraws(&self, file: &str) -> bool {
        self.withdrawn.iter().any(|pattern| covers(pattern, file))
            || self.ignored.iter().any(|pattern| file.split('/').any(|name| covers(pattern, name)))
    }
}

/// Whether `pattern` names `path`, or a folder above it. Only its first `*` is understood.
fn covers(pattern: &str, path: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => {
            path.strip_prefix(start).is_some_and(|rest| rest.split('/').take(1).any(|it| it.ends_with(end)))
        }
        None => path.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
    }
}
