//! Which programs run tests or builds.

use context_gateway_shell::file_name;
use context_gateway_shell::programs::builders::{
    BUILDERS, PACKAGE_MANAGERS, SCRIPT_RUNNERS, TASK_RUNNERS, TEST_RUNNERS, TOOLCHAINS,
};
use context_gateway_shell::programs::launchers::{KEYWORDS, Launcher};

/// What a simple command is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    /// It runs the project's code, which may hold tests or a build. Only its output can tell.
    Unclear,
    /// It compiles, type-checks or lints.
    Build,
    Tests,
}

/// A simple command that may run tests or a build.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub purpose: Purpose,
    /// It is a script, which can start several tools and carry on after one fails.
    pub scripted: bool,
    /// It can fail without printing an error, as npm does when a later command of its script fails.
    pub fails_silently: bool,
}

const OPTIONS_WITH_VALUES: &[&str] = &[
    "--config",
    "--cwd",
    "--dir",
    "--directory",
    "--filter",
    "--manifest-path",
    "--prefix",
    "--workspace",
    "-C",
    "-F",
    "-Z",
];
/// With one of these, a tool runs no tests and builds nothing.
const INFO_FLAGS: &[&str] =
    &["--co", "--collect-only", "--dry-run", "--help", "--init", "--list", "--listTests", "--showConfig", "--version"];
const TEST_NAMES: &[&str] =
    &["coverage", "e2e", "jest", "nextest", "pytest", "spec", "t", "test", "tests", "unittest", "vitest"];
const BUILD_NAMES: &[&str] = &[
    "all",
    "assemble",
    "build",
    "check",
    "ci",
    "clippy",
    "compile",
    "lint",
    "package",
    "tsc",
    "typecheck",
    "types",
    "verify",
    "vet",
];

/// Only this many words are looked at, which also bounds the recursion through launchers.
const MAX_WORDS: usize = 32;

pub(super) fn job(words: &[&str]) -> Option<Job> {
    let words = words.get(..MAX_WORDS).unwrap_or(words);
    let mut job = program(words)?;
    if words.iter().any(|word| INFO_FLAGS.contains(word)) {
        return None;
    }
    if words.contains(&"--no-run") {
        job.purpose = Purpose::Build;
    }
    Some(job)
}

fn direct(purpose: Purpose) -> Option<Job> {
    Some(Job { purpose, scripted: false, fails_silently: false })
}

fn script(purpose: Purpose) -> Option<Job> {
    Some(Job { purpose, scripted: true, fails_silently: true })
}

fn program(words: &[&str]) -> Option<Job> {
    let (&path, args) = words.split_first()?;
    if path.contains('=') || KEYWORDS.contains(&path) {
        return program(args);
    }
    let name = file_name(path);
    let name = name.split('@').next().unwrap_or(name);
    let name = name
        .rsplit_once('.')
        .filter(|(_, end)| ["cmd", "exe", "js", "mjs"].contains(end))
        .map_or(name, |(stem, _)| stem);
    let runs_script = SCRIPT_RUNNERS.contains(&name.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit()));
    if let Some((launcher, start)) = Launcher::of(words).filter(|_| !runs_script) {
        return if launcher.is_remote { script(Purpose::Unclear) } else { program(&words[start..]) };
    }
    match name {
        _ if PACKAGE_MANAGERS.contains(&name) => package_manager(name, args),
        "ssh" => script(Purpose::Unclear),
        "docker" | "podman" if args.iter().any(|arg| ["build", "exec", "run"].contains(arg)) => {
            script(Purpose::Unclear)
        }
        _ if TEST_RUNNERS.contains(&name) => direct(Purpose::Tests),
        _ if BUILDERS.contains(&name) => direct(Purpose::Build),
        _ if TOOLCHAINS.contains(&name) => toolchain(args),
        _ if TASK_RUNNERS.contains(&name) => {
            let targets = args.iter().filter(|arg| !arg.starts_with(|c: char| c == '-' || c.is_ascii_digit()));
            let named = targets.map(|target| purpose_of_name(target)).max();
            let purpose = named.unwrap_or(if name == "just" { Purpose::Unclear } else { Purpose::Build });
            Some(Job { purpose, scripted: true, fails_silently: false })
        }
        _ if runs_script => interpreter(args),
        _ if name.ends_with(".sh") => script(purpose_of_name(name)),
        _ if path.contains('/') && !path.starts_with('/') => script(Purpose::Unclear),
        _ => None,
    }
}

fn is_launcher_or_runner(words: &[&str]) -> bool {
    let is_listed =
        |name| [TOOLCHAINS, TASK_RUNNERS, SCRIPT_RUNNERS, PACKAGE_MANAGERS].iter().any(|list| list.contains(name));
    words.first().is_some_and(is_listed) || Launcher::of(words).is_some()
}

/// The first word that is neither an option nor an option's value, and the words after it.
fn subcommand<'a>(mut args: &'a [&'a str]) -> Option<(&'a str, &'a [&'a str])> {
    loop {
        let (&word, rest) = args.split_first()?;
        if !word.starts_with(['-', '+']) {
            return Some((word, rest));
        }
        args = rest.get(usize::from(OPTIONS_WITH_VALUES.contains(&word))..)?;
    }
}

fn toolchain(args: &[&str]) -> Option<Job> {
    if args.first() == Some(&"--build") {
        return direct(Purpose::Build);
    }
    match subcommand(args)? {
        ("doc" | "install" | "run" | "r" | "task" | "xtask", _) => script(Purpose::Unclear),
        ("b" | "c" | "rustc", _) => direct(Purpose::Build),
        ("component" | "llvm-cov" | "miri", rest) => toolchain(rest),
        (name, _) => Some(purpose_of_name(name)).filter(|purpose| *purpose != Purpose::Unclear).and_then(direct),
    }
}

fn package_manager(manager: &str, args: &[&str]) -> Option<Job> {
    match subcommand(args)? {
        ("test", _) if manager == "bun" => direct(Purpose::Tests),
        ("exec" | "dlx" | "x", rest) => program(&rest[rest.iter().position(|word| !word.starts_with('-'))?..]),
        ("workspace", [_, rest @ ..]) => package_manager(manager, rest),
        // npm's `-w` takes a value and pnpm's does not, so it is not among the options with values.
        (_, rest) if manager == "npm" && args.first() == Some(&"-w") => package_manager(manager, rest),
        ("run" | "run-script", rest) => {
            let named = rest.iter().take_while(|word| **word != "--").filter(|word| !word.starts_with('-'));
            let mut purposes = named.take(2).map(|name| purpose_of_name(name));
            script(purposes.find(|purpose| *purpose != Purpose::Unclear).unwrap_or(Purpose::Unclear))
        }
        ("test" | "t", _) => script(Purpose::Tests),
        (name, _)
            if manager == "npm"
                || ["add", "ci", "i", "info", "install", "list", "ls", "remove", "why"].contains(&name) =>
        {
            None
        }
        (name, rest) => {
            let from_name = args.get(args.len() - rest.len() - 1..)?;
            let is_program =
                TEST_RUNNERS.contains(&name) || BUILDERS.contains(&name) || is_launcher_or_runner(from_name);
            if is_program { program(from_name) } else { script(purpose_of_name(name)) }
        }
    }
}

fn interpreter(args: &[&str]) -> Option<Job> {
    if args.contains(&"--test") {
        return direct(Purpose::Tests);
    }
    let start = args.iter().position(|arg| !arg.starts_with('-'))?;
    let (options, rest) = args.split_at_checked(start)?;
    match options.last() {
        Some(&"-m") if rest.first() == Some(&"build") => direct(Purpose::Build),
        Some(&"-m") => program(rest),
        // Inline code is as likely to print a log as to run anything, and `sh -n` runs nothing.
        Some(&("-c" | "-e" | "-n" | "-p")) => None,
        _ => program(rest).or(script(Purpose::Unclear)),
    }
}

/// Reads a name such as `test:unit`, `type-check` or `run_tests.sh`.
fn purpose_of_name(name: &str) -> Purpose {
    let purpose_of_part = |part| match part {
        _ if TEST_NAMES.contains(&part) => Purpose::Tests,
        _ if BUILD_NAMES.contains(&part) => Purpose::Build,
        _ => Purpose::Unclear,
    };
    name.split(|c: char| !c.is_ascii_alphanumeric()).map(purpose_of_part).max().unwrap_or(Purpose::Unclear)
}
