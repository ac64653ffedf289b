//! Parses as much of Codex's command line as is needed to protect it, or to refuse.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, bail};

/// The options that take a value, which must not be mistaken for a subcommand: long name, and short name if any.
const VALUED_OPTIONS: [(&str, &str); 16] = [
    ("--add-dir", ""),
    ("--ask-for-approval", "-a"),
    ("--cd", "-C"),
    ("--color", ""),
    ("--config", "-c"),
    ("--disable", ""),
    ("--enable", ""),
    ("--env", ""),
    ("--image", "-i"),
    ("--local-provider", ""),
    ("--model", "-m"),
    ("--output-last-message", "-o"),
    ("--output-schema", ""),
    ("--profile", "-p"),
    ("--remote-auth-token-env", ""),
    ("--sandbox", "-s"),
];

/// Subcommands that send nothing to a model.
const WITHOUT_MODEL: [&str; 16] = [
    "archive",
    "completion",
    "debug",
    "delete",
    "doctor",
    "features",
    "help",
    "login",
    "logout",
    "mcp",
    "migrate-nfs-db",
    "migrate-rollouts",
    "plugin",
    "sandbox",
    "unarchive",
    "update",
];

const ELSEWHERE: &str = "the session would run in another process, whose requests do not pass through this one";
const BUILT_IN: &str = "Codex lets nobody redirect its built-in local providers. Define yours under [model_providers]";

/// Options and subcommands that cannot be covered, with the reason.
const UNCOVERED: [(&str, &str); 13] = [
    ("--cloud", ELSEWHERE),
    ("--remote", ELSEWHERE),
    ("--oss", BUILT_IN),
    ("--local-provider", BUILT_IN),
    ("agents", ELSEWHERE),
    ("app", ELSEWHERE),
    ("app-server daemon", ELSEWHERE),
    ("app-server proxy", ELSEWHERE),
    ("cloud", ELSEWHERE),
    ("debug app-server", ELSEWHERE),
    ("exec-server", ELSEWHERE),
    ("queue", ELSEWHERE),
    ("remote-control", ELSEWHERE),
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Terminal,
    Headless,
    /// `app-server`, whose client is the interface.
    Server,
    NoModel,
}

#[derive(Debug, Default)]
pub struct Invocation {
    pub mode: Mode,
    /// The value of each `-c`, wherever it stood.
    pub overrides: Vec<String>,
    /// The other arguments.
    pub rest: Vec<OsString>,
    pub directory: Option<PathBuf>,
    pub profile: Option<String>,
    pub ignores_user_config: bool,
}

impl Invocation {
    /// Fails on what cannot be covered.
    pub fn parse(arguments: &[OsString]) -> Result<Self> {
        let mut invocation = Self::default();
        let mut words = Vec::new();
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let (option, attached) = split_option(&text);
            let is_valued = VALUED_OPTIONS.iter().any(|(long, _)| *long == option);
            let next = (is_valued && attached.is_none()).then(|| arguments.next()).flatten();
            let value = attached.map(str::to_owned).or_else(|| next.map(|next| next.to_string_lossy().into_owned()));
            match (option, value) {
                ("--", _) => {
                    invocation.rest.extend([argument].into_iter().chain(arguments).cloned());
                    break;
                }
                ("--help" | "-h" | "--version" | "-V", _) => return Ok(Self { mode: Mode::NoModel, ..invocation }),
                ("--config", Some(setting)) => {
                    refuse_own_hooks(&setting)?;
                    invocation.overrides.push(setting);
                    continue;
                }
                // `run` adds this flag itself, and Codex rejects a duplicate.
                ("--no-daemon", _) => continue,
                ("--disable", Some(feature)) if feature.ends_with("hooks") && feature != "plugin_hooks" => {
                    bail!("cannot protect `codex --disable {feature}`: placeholders would be written over secrets")
                }
                ("--cd", directory) => invocation.directory = directory.map(PathBuf::from),
                ("--profile", profile) => invocation.profile = profile,
                ("--ignore-user-config", _) => invocation.ignores_user_config = true,
                _ if option.starts_with('-') => refuse_uncovered(option)?,
                _ => words.push(text.to_string()),
            }
            invocation.rest.extend([argument].into_iter().chain(next).cloned());
            if let [subcommand] | [subcommand, _] = &words[..] {
                refuse_uncovered(&words.join(" "))?;
                invocation.mode = mode(subcommand);
                // What follows may be another program's command line.
                if invocation.mode == Mode::NoModel && words.len() == 2 {
                    break;
                }
            }
        }
        Ok(invocation)
    }
}

fn mode(first_word: &str) -> Mode {
    match first_word {
        "exec" | "e" | "review" => Mode::Headless,
        "app-server" => Mode::Server,
        _ if WITHOUT_MODEL.contains(&first_word) => Mode::NoModel,
        _ => Mode::Terminal,
    }
}

/// An option by its long name, and a value that is attached to it.
fn split_option(word: &str) -> (&str, Option<&str>) {
    if word.starts_with("--") {
        return word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
    }
    let mut short_options = VALUED_OPTIONS.iter().filter(|(_, short)| !short.is_empty());
    match short_options.find_map(|(long, short)| Some((*long, word.strip_prefix(short)?))) {
        Some((long, "")) => (long, None),
        Some((long, value)) => (long, Some(value.strip_prefix('=').unwrap_or(value))),
        None => (word, None),
    }
}

fn refuse_uncovered(words: &str) -> Result<()> {
    match UNCOVERED.iter().find(|(uncovered, _)| *uncovered == words) {
        Some((_, reason)) => bail!("cannot protect `codex {words}`: {reason}"),
        None => Ok(()),
    }
}

/// A `-c` for a hook replaces ours, whereas hooks from files are added to them.
fn refuse_own_hooks(setting: &str) -> Result<()> {
    if setting.split(['.', '=']).next().is_some_and(|key| key.trim() == "hooks") {
        bail!("cannot run hooks from `-c` beside Context Gateway's own: put yours in config.toml or hooks.json");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Invocation> {
        Invocation::parse(&line.split(' ').map(OsString::from).collect::<Vec<_>>())
    }

    #[test]
    fn overrides_are_taken_out_in_every_spelling() {
        let invocation =
            parse("-c a=1 exec -cb=2 -C/x resume --config=c=3 -c=d=4 --config e=5 -p w -- -c f=6").unwrap();
        assert_eq!(invocation.overrides, ["a=1", "b=2", "c=3", "d=4", "e=5"]);
        assert_eq!(invocation.rest.join(" ".as_ref()), "exec -C/x resume -p w -- -c f=6");
        assert_eq!((invocation.directory, invocation.profile), (Some("/x".into()), Some("w".into())));
    }

    #[test]
    fn only_the_first_word_that_is_no_value_is_a_subcommand() {
        for (line, mode) in [
            ("-m login", Mode::Terminal),
            ("-- login", Mode::Terminal),
            ("exec login", Mode::Headless),
            ("exec queue", Mode::Headless),
            ("-c a=1 login", Mode::NoModel),
            ("sandbox sh -c hooks=1 --oss", Mode::NoModel),
            ("exec --help", Mode::NoModel),
            ("app-server", Mode::Server),
        ] {
            assert_eq!(parse(line).unwrap().mode, mode, "{line}");
        }
    }

    #[test]
    fn what_cannot_be_covered_is_refused_by_name() {
        for (line, named) in [
            ("exec --oss hi", "--oss"),
            ("--remote=unix://", "--remote"),
            ("resume --cloud", "--cloud"),
            ("-m x queue hi", "queue"),
            ("app .", "codex app`"),
            ("app-server daemon start", "app-server daemon"),
            ("exec --disable=hooks", "--disable hooks"),
            ("-c hooks.Stop=[]", "hooks"),
        ] {
            assert!(parse(line).unwrap_err().to_string().contains(named), "{line}");
        }
    }
}
