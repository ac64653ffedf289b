//! The seam between agents. Each has one file here, with one [`Profile`].

mod claude_code;
mod codex;
mod gemini_cli;
mod opencode;
mod pi;

use std::collections::{HashMap, HashSet};
use std::env;
use std::path::{Path, PathBuf};

use context_gateway_json_edit::{self as json, Node};

pub(crate) use self::claude_code::task_folder;
pub(crate) use self::codex::database_folder;
pub use self::opencode::STORE_TABLES;
use crate::{Entry, EntryKind};

/// A coding agent whose sessions can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Agent {
    Pi,
    ClaudeCode,
    Codex,
    Opencode,
    GeminiCli,
}

/// All that is particular to one agent. Patterns are globs, relative to its home folder.
pub(crate) struct Profile {
    /// Its name in the plugin's contract.
    pub id: &'static str,
    pub title: &'static str,
    /// The names under which it runs, without an extension.
    pub programs: &'static [&'static str],
    /// What one of the first entries says of the session, if it is this agent's.
    pub header: fn(Node, &Path) -> Option<Header>,
    pub read: fn(&mut Memory, Node) -> Entry,
    /// The keys under which an entry repeats what it already holds.
    pub copied_keys: &'static [&'static str],
    /// Its home folder, by its variables.
    pub home: fn(&Path) -> PathBuf,
    /// Where below or outside that home its sessions are, by its settings.
    pub session_places: fn(&Path) -> Vec<PathBuf>,
    /// Sessions at the places that only this agent uses, so that a match gives its home away.
    pub sessions: &'static [&'static str],
    /// Files that repeat what sessions hold, and that the agent does not need unchanged.
    pub side_files: &'static [&'static str],
    /// Databases, each with the tables that repeat what sessions hold. None stands for all tables.
    pub databases: &'static [(&'static str, Option<&'static [&'static str]>)],
    /// The copies that its undo restores from.
    pub undo: &'static [&'static str],
}

/// What a session says of itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    pub id: String,
    pub directory: Option<String>,
    /// Why it cannot be read, though it is this agent's.
    pub refusal: Option<String>,
}

/// What earlier entries said that later ones leave out.
#[derive(Default)]
pub(crate) struct Memory {
    /// The tool of each call.
    tools: HashMap<String, String>,
    /// Messages and results that have been counted.
    counted: HashSet<String>,
    /// The message that later parts belong to.
    speaker: EntryKind,
    timestamp: Option<String>,
}

impl Agent {
    /// Every agent.
    pub const ALL: [Self; 5] = [Self::Pi, Self::ClaudeCode, Self::Codex, Self::Opencode, Self::GeminiCli];

    pub(crate) fn profile(self) -> &'static Profile {
        match self {
            Self::Pi => &pi::PROFILE,
            Self::ClaudeCode => &claude_code::PROFILE,
            Self::Codex => &codex::PROFILE,
            Self::Opencode => &opencode::PROFILE,
            Self::GeminiCli => &gemini_cli::PROFILE,
        }
    }

    /// Its name in the plugin's contract.
    pub fn id(self) -> &'static str {
        self.profile().id
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        self.profile().title
    }

    /// The names under which it runs, without an extension.
    pub fn programs(self) -> &'static [&'static str] {
        self.profile().programs
    }

    /// Gives `visit` each string of an entry, but for those that repeat another part of it. False if it is torn.
    pub fn original_strings(self, entry: &str, visit: &mut dyn FnMut(&str)) -> bool {
        json::read(entry, |entry| strings(entry, self.profile().copied_keys, visit)).is_ok()
    }
}

/// Reads the lines of one session, in order.
pub struct Reader {
    agent: Agent,
    memory: Memory,
}

impl Reader {
    /// For the start of a session.
    pub fn new(agent: Agent) -> Self {
        Self { agent, memory: Memory::default() }
    }

    /// `None` unless `json` is a whole JSON object.
    pub fn read(&mut self, json: &str) -> Option<Entry> {
        let read =
            |value: Node| value.is_object().then(|| (self.agent.profile().read)(&mut self.memory, value.indexed()));
        let mut entry = json::read(json, read).ok()??;
        self.memory.tools.extend(entry.calls.iter().map(|call| (call.id.clone(), call.tool_name.clone())));
        for output in entry.outputs.iter_mut().filter(|output| output.tool_name.is_empty()) {
            output.tool_name = self.memory.tools.get(&output.call_id).cloned().unwrap_or_default();
        }
        Some(entry)
    }
}

/// Gives `visit` each string in `value`, but for those under one of the `skipped` keys.
fn strings(value: Node, skipped: &[&str], visit: &mut dyn FnMut(&str)) {
    value.as_str().into_iter().for_each(&mut *visit);
    let members = value.members().filter(|(key, _)| !skipped.contains(key)).map(|(_, member)| member);
    value.elements().chain(members).for_each(|child| strings(child, skipped, visit));
}

/// The path in an environment variable.
fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(expand_tilde)
}

fn expand_tilde(path: impl Into<PathBuf>) -> PathBuf {
    let path = path.into();
    path.strip_prefix("~").ok().zip(env::home_dir()).map(|(below, home)| home.join(below)).unwrap_or(path)
}
