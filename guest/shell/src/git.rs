//! The commits and pushes that a command line makes.

use crate::command::{Command, locate};
use crate::invocation::Invocation;
use crate::programs::files::PUSHERS;
use crate::script::Script;

/// Options that stand before the subcommand and take a value.
const GLOBAL_OPTIONS: &[&str] = &["-C", "-c", "--git-dir", "--namespace", "--work-tree"];
const COMMIT_OPTIONS: &[&str] = &[
    "-C",
    "-F",
    "-c",
    "-m",
    "-t",
    "--author",
    "--cleanup",
    "--date",
    "--file",
    "--fixup",
    "--message",
    "--reedit-message",
    "--reuse-message",
    "--squash",
    "--template",
    "--trailer",
];
const PUSH_OPTIONS: &[&str] = &["-o", "--exec", "--push-option", "--receive-pack", "--repo"];
/// Stands for a remote that has yet to be made. No real one has a blank in its name.
const NEW_REMOTE: &str = "a new remote";
/// With so many commits, pushes and additions in one line, the rest are not listed.
const MAX_STEPS: usize = 256;

/// A commit or a push. A word with a `$` in it is one that only the shell could work out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GitStep {
    /// Where git runs, from where the line starts. Empty for that folder, and absent if it cannot be told.
    pub folder: Option<String>,
    /// What it does there.
    pub action: GitAction,
}

/// What a step does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GitAction {
    /// `git commit`.
    Commit {
        /// What it takes beside the index: by each `git add` since the line's last commit, by `-a`, or by its pathspecs.
        additions: Vec<Addition>,
        /// False if it names paths, and so leaves the rest of the index for later.
        takes_index: bool,
    },
    /// `git push`.
    Push {
        /// Absent for the branch's own.
        remote: Option<String>,
        /// Empty for the default, which is usually the current branch.
        refspecs: Vec<String>,
        /// `--all`, `--branches` or `--mirror`.
        all_branches: bool,
        /// `--tags` or `--mirror`.
        all_tags: bool,
        /// What the line has merged, picked or switched to before. Some may be no revisions.
        brought_in: Vec<String>,
    },
}

/// Files of the working tree that go into a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Addition {
    /// What the pathspecs start from, as [`GitStep::folder`].
    pub folder: Option<String>,
    /// `:/` is the whole working tree, which also stands for pathspecs that cannot be told.
    pub pathspecs: Vec<String>,
    /// Which of the files under them.
    pub reach: Reach,
}

/// Which files an addition takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Those that git tracks already.
    Tracked,
    /// New ones too, unless they are ignored.
    Unignored,
    /// Ignored ones too.
    All,
}

impl Script {
    /// Its commits and pushes on this machine, in order.
    pub fn git_steps(&self) -> Vec<GitStep> {
        let (mut steps, mut additions, mut brought_in) = (Vec::new(), Vec::new(), Vec::new());
        for (folder, git) in self.commands.iter().filter_map(subcommand).take(MAX_STEPS) {
            let addition = |pathspecs: &[&str], reach| {
                let is_open = pathspecs.is_empty() || pathspecs.iter().any(|pathspec| pathspec.contains(['$', '{']));
                let pathspecs = if is_open { &[":/"] } else { pathspecs };
                Addition {
                    folder: folder.clone(),
                    pathspecs: pathspecs.iter().map(ToString::to_string).collect(),
                    reach,
                }
            };
            match git.program.as_str() {
                "add" | "stage" if !git.has_any_flag(&["-n", "--dry-run"]) => {
                    let reach = match git.has_any_flag(&["-f", "--force"]) {
                        _ if git.has_any_flag(&["-u", "--update"]) => Reach::Tracked,
                        true => Reach::All,
                        false => Reach::Unignored,
                    };
                    additions.push(addition(&git.operands(&[]), reach));
                }
                "commit" if !git.has_any_flag(&["--dry-run"]) => {
                    let pathspecs = git.operands(COMMIT_OPTIONS);
                    if git.has_any_flag(&["-a", "--all"]) || !pathspecs.is_empty() {
                        additions.push(addition(&pathspecs, Reach::Tracked));
                    }
                    let takes_index = pathspecs.is_empty() || git.has_any_flag(&["-i", "--include"]);
                    let action = GitAction::Commit { additions: std::mem::take(&mut additions), takes_index };
                    steps.push(GitStep { folder, action });
                }
                "push" if !git.has_any_flag(&["-d", "-n", "--delete", "--dry-run"]) => {
                    let mut operands = git.operands(PUSH_OPTIONS).into_iter().map(String::from);
                    let action = GitAction::Push {
                        remote: operands.next(),
                        refspecs: operands.collect(),
                        all_branches: git.has_any_flag(&["--all", "--branches", "--mirror"]),
                        all_tags: git.has_any_flag(&["--mirror", "--tags"]),
                        brought_in: brought_in.clone(),
                    };
                    steps.push(GitStep { folder, action });
                }
                "checkout" | "cherry-pick" | "merge" | "rebase" | "reset" | "switch" => {
                    brought_in.extend(git.operands(&["-m"]).into_iter().map(String::from));
                }
                _ => {}
            }
        }
        steps
    }
}

/// Where a local git command runs, and its subcommand as a program of its own.
fn subcommand(command: &Command) -> Option<(Option<String>, Invocation)> {
    if !command.invocation.is_remote && PUSHERS.iter().any(|words| command.invocation.is_like(words)) {
        return Some((command.folder.clone(), Invocation::of_words(["push", NEW_REMOTE].map(String::from).into())));
    }
    if command.invocation.program != "git" || command.invocation.is_remote {
        return None;
    }
    let (mut folder, mut words) = (command.folder.clone(), command.invocation.arguments.iter());
    loop {
        match words.next()?.as_str() {
            "-C" => folder = locate(folder.as_deref(), words.next()?),
            option if GLOBAL_OPTIONS.contains(&option) => _ = words.next(),
            option if option.starts_with('-') => {}
            name => {
                let git = Invocation {
                    program: name.to_owned(),
                    arguments: words.cloned().collect(),
                    ..Invocation::default()
                };
                return Some((folder, git)).filter(|(_, git)| !git.has_any_flag(&["--help"]));
            }
        }
    }
}
