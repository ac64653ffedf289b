//! What an agent would start with: its arguments, its variables and its settings.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use context_gateway::session_log::AgentHome;
use context_gateway_agents::{Agent, Launch, Location, Sign};
use serde_json::Value;

use crate::agents::settings;

pub struct LaunchConfig {
    pub launch: &'static Launch,
    /// Without the flags that have become variables.
    pub arguments: Vec<OsString>,
    /// The values of those flags, by variable.
    pub variables: BTreeMap<&'static str, OsString>,
    pub directory: PathBuf,
    /// Lowest precedence first.
    pub settings: Vec<File>,
    /// Highest precedence first.
    dotenv_files: Vec<File>,
}

/// A settings or `.env` file. `contents` is null if it does not exist.
pub struct File {
    pub path: PathBuf,
    pub contents: Value,
    is_in_project: bool,
}

impl LaunchConfig {
    pub fn read(launch: &'static Launch, arguments: &[OsString]) -> Result<Self> {
        let (mut arguments, mut variables) = (arguments.to_vec(), BTreeMap::new());
        for (flag, variable) in launch.flags {
            while let Some((words, value)) = find_flag(&arguments, flag) {
                variables.insert(*variable, value);
                arguments.drain(words);
            }
        }
        let named = launch.folder_flags.iter().find_map(|flag| find_flag(&arguments, flag));
        let directory = PathBuf::from(named.map_or(".".into(), |(_, folder)| folder));
        let directory = directory.canonicalize().with_context(|| format!("cannot work in {}", directory.display()))?;
        let mut config =
            Self { launch, arguments, variables, directory, settings: Vec::new(), dotenv_files: Vec::new() };

        let home = env::home_dir().context("cannot find the home folder: set HOME")?;
        let home = home.canonicalize().unwrap_or(home);
        for locations in launch.settings {
            let found = locations.iter().find_map(|location| config.locate(*location, &home));
            let (path, is_in_project) = found.expect("a file's last location always applies");
            config.settings.push(File { contents: settings::read(&path)?, path, is_in_project });
        }
        let candidates = |folder: &Path| launch.dotenv_files.iter().map(|name| folder.join(name)).collect::<Vec<_>>();
        let nearest = config.directory.ancestors().flat_map(candidates).find(|path| path.is_file());
        let users = candidates(&home);
        let read = |path: &PathBuf| File {
            contents: read_dotenv(path),
            is_in_project: !users.contains(path),
            path: path.clone(),
        };
        config.dotenv_files = nearest.iter().chain(&users).map(read).collect();
        Ok(config)
    }

    pub fn holds(&self, sign: &Sign) -> bool {
        let is_among = |value: Option<String>, values: &[&str]| {
            value.is_some_and(|value| values.is_empty() || values.contains(&value.as_str()))
        };
        match sign {
            Sign::Setting(path, values) => is_among(self.setting(path).map(|(_, value)| text(value)), values),
            Sign::Variable(name, values) => {
                is_among(self.variable(name).or_else(|| self.in_dotenv(name).map(|(_, value)| text(value))), values)
            }
            Sign::Flag(name, values) => {
                is_among(self.flag(name), values) || values.is_empty() && self.has_bundled(name)
            }
            Sign::Command(names) => self.possible_commands().any(|word| names.iter().any(|name| word == name)),
            Sign::Any(signs) => signs.iter().any(|sign| self.holds(sign)),
            Sign::NoneOf(signs) => !signs.iter().any(|sign| self.holds(sign)),
        }
    }

    /// Whether the agent calls no model. Only the first argument counts: a later one could be a prompt.
    pub fn is_idle(&self) -> bool {
        self.arguments.first().is_some_and(|first| self.launch.idle_commands.iter().any(|name| first == name))
    }

    /// The agent's own folder, which a flag or a variable may have moved.
    pub fn home(&self, agent: Agent) -> Option<AgentHome> {
        let (_, below) = agent.table().folder.variable;
        let moved = self.home_variable(agent).map(|folder| AgentHome::new(agent, &folder.join(below)));
        moved.or_else(|| AgentHome::of(agent))
    }

    /// The value of the variable that moves the agent's folder. If it is not set, another may move the folder along
    /// with the settings in it: `CLINE_DIR=x` means `CLINE_DATA_DIR=x/data`.
    pub fn home_variable(&self, agent: Agent) -> Option<PathBuf> {
        let (variable, _) = agent.table().folder.variable;
        let locations = self.launch.settings.iter().copied().flatten();
        let variables = locations.filter_map(|location| match location {
            Location::Variable(name, below) => Some((*name, *below)),
            _ => None,
        });
        let implied = || {
            let (_, settings_file) = variables.clone().find(|(name, _)| *name == variable)?;
            variables.clone().find_map(|(name, below)| {
                Some(Path::new(&self.variable(name)?).join(below.strip_suffix(settings_file)?))
            })
        };
        self.variable(variable).map(PathBuf::from).or_else(implied)
    }

    /// The arguments that could be the subcommand. Which flags take a value is not known, so that is each one up to the
    /// first that cannot be a flag or its value.
    fn possible_commands(&self) -> impl Iterator<Item = &OsString> {
        let is_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
        let may_take_value = |word: &OsString| is_flag(word) && !word.as_encoded_bytes().contains(&b'=');
        let is_operand =
            |at: usize| !is_flag(&self.arguments[at]) && !self.arguments[..at].last().is_some_and(may_take_value);
        let first_operand = (0..self.arguments.len()).find(|&at| is_operand(at));
        self.arguments.iter().take(first_operand.map_or(usize::MAX, |at| at + 1))
    }

    /// Whether a short flag stands among others, as `-z` does in `-yz`.
    fn has_bundled(&self, flag: &str) -> bool {
        let words = self.arguments.iter().take_while(|word| *word != "--");
        let mut bundles = words.filter_map(|word| word.to_str()?.strip_prefix('-'));
        flag.len() == 2
            && bundles.any(|it| it.bytes().all(|byte| byte.is_ascii_alphabetic()) && it.contains(&flag[1..]))
    }

    pub fn flag(&self, name: &str) -> Option<String> {
        find_flag(&self.arguments, name).map(|(_, value)| value.to_string_lossy().into_owned())
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        let value = self.variables.get(name).cloned().or_else(|| env::var_os(name))?;
        Some(value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn in_dotenv(&self, name: &str) -> Option<(&File, &Value)> {
        self.dotenv_files.iter().find_map(|file| file.get(&[name]))
    }

    /// The file with the highest precedence that has the setting, and its value.
    pub fn setting(&self, path: &[&str]) -> Option<(&File, &Value)> {
        self.settings.iter().rev().find_map(|file| file.get(path))
    }

    /// Requests carry the user's key, so a cloned repository may say where they go only if the agent would let it.
    pub fn check_trust(&self, file: &File, name: &str) -> Result<()> {
        ensure!(
            !file.is_in_project || self.launch.trusts_projects.as_ref().is_some_and(|sign| self.holds(sign)),
            "{} sets {name}, and a project is not trusted to say where requests go. Set it yourself, outside the project",
            file.path.display()
        );
        Ok(())
    }

    fn locate(&self, location: Location, home: &Path) -> Option<(PathBuf, bool)> {
        Some(match location {
            Location::Variable(name, below) => {
                let value = PathBuf::from(self.variable(name)?);
                let value = value.strip_prefix("~").map_or_else(|_| value.clone(), |rest| home.join(rest));
                (if below.is_empty() { value } else { value.join(below) }, false)
            }
            Location::Home(path) => (home.join(path), false),
            Location::Project(path) => (self.directory.join(path), self.directory != home),
            Location::System(linux, mac) => (if cfg!(target_os = "macos") { mac } else { linux }.into(), false),
        })
    }
}

impl File {
    fn get(&self, path: &[&str]) -> Option<(&Self, &Value)> {
        let value = path.iter().fold(&self.contents, |value, key| &value[key]);
        (!value.is_null() && value != "").then_some((self, value))
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Finds a flag before any `--`. Returns the range of arguments that it and its value take, and the value.
fn find_flag(arguments: &[OsString], flag: &str) -> Option<(std::ops::Range<usize>, OsString)> {
    arguments.iter().take_while(|word| *word != "--").enumerate().find_map(|(at, word)| {
        match word.to_str()?.strip_prefix(flag)? {
            "" => Some((at..arguments.len().min(at + 2), arguments.get(at + 1).cloned().unwrap_or_default())),
            // A short flag's value may follow it at once.
            rest => Some((at..at + 1, rest.strip_prefix('=').or((flag.len() == 2).then_some(rest))?.into())),
        }
    })
}

/// Agents skip the lines that they cannot read, and so does this.
fn read_dotenv(path: &Path) -> Value {
    let text = settings::text(path).unwrap_or_default();
    let lines = text.trim_start_matches('\u{FEFF}').lines();
    lines.flat_map(|line| dotenvy::from_read_iter(line.as_bytes()).flatten()).collect()
}
