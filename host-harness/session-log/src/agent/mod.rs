//! How each agent's entries are read. All else that is known of an agent is in its table.

mod claude_code;
mod codex;
mod gemini_cli;
mod opencode;
mod pi;
mod tabled;

use std::collections::{HashMap, HashSet};
use std::env;
use std::path::{Path, PathBuf};

use context_gateway_agents::Agent;
use context_gateway_json_edit::{self as json, Node};

pub(crate) use self::claude_code::task_folders;
pub(crate) use self::codex::database_folder;
use crate::{Entry, EntryKind};

/// The code that reads one agent's sessions.
struct Format {
    /// What one of the first entries says of the session, if it is this agent's.
    pub header: fn(Node, &Path) -> Option<Header>,
    pub read: fn(&mut Memory, Node) -> Entry,
    /// Where its sessions are by its settings, given its home and the places that its table names.
    pub session_places: fn(&Path, Vec<PathBuf>) -> Vec<PathBuf>,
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
    thread: codex::Thread,
}

/// The agents whose tables have no [`Entries`](context_gateway_agents::Entries).
const FORMATS: &[(Agent, &Format)] = &[
    (Agent::Pi, &pi::FORMAT),
    (Agent::ClaudeCode, &claude_code::FORMAT),
    (Agent::Codex, &codex::FORMAT),
    (Agent::Opencode, &opencode::FORMAT),
    (Agent::GeminiCli, &gemini_cli::FORMAT),
];

fn format(agent: Agent) -> Option<&'static Format> {
    FORMATS.iter().find(|(known, _)| *known == agent).map(|(_, format)| *format)
}

/// Whose session one of the first entries shows this to be. Tables come first: Qwen Code's entries would pass for
/// Claude Code's.
pub(crate) fn recognise(entry: Node, path: &Path) -> Option<(Agent, Header)> {
    let by_table = |agent: Agent| Some((agent, tabled::header(agent.table().log.entries.as_ref()?, entry)?));
    let by_code = || FORMATS.iter().find_map(|(agent, format)| Some((*agent, (format.header)(entry, path)?)));
    Agent::ALL.into_iter().find_map(by_table).or_else(by_code)
}

/// The files and folders that hold the sessions of the agent with this home.
pub(crate) fn session_places(agent: Agent, home: &Path) -> Vec<PathBuf> {
    let usual = agent.table().storage.session_folders.iter().map(|name| home.join(name)).collect();
    format(agent).map_or(usual_places as fn(&Path, _) -> _, |format| format.session_places)(home, usual)
}

/// Gives `visit` each string of an entry, but for those that repeat another part of it. False if it is torn.
pub fn original_strings(agent: Agent, entry: &str, visit: &mut dyn FnMut(&str)) -> bool {
    json::read(entry, |entry| strings(entry, agent.table().log.copied_keys, visit)).is_ok()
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
        let read = |value: Node| value.is_object().then(|| self.read_object(value.indexed()));
        let mut entry = json::read(json, read).ok()??;
        self.memory.tools.extend(entry.calls.iter().map(|call| (call.id.clone(), call.tool_name.clone())));
        for output in entry.outputs.iter_mut().filter(|output| output.tool_name.is_empty()) {
            output.tool_name = self.memory.tools.get(&output.call_id).cloned().unwrap_or_default();
        }
        Some(entry)
    }

    fn read_object(&mut self, line: Node) -> Entry {
        match &self.agent.table().log.entries {
            Some(entries) => tabled::read(entries, line),
            None => (format(self.agent).expect("an agent has entries or a format").read)(&mut self.memory, line),
        }
    }
}

/// Gives `visit` each string in `value`, but for those under one of the `skipped` keys.
fn strings(value: Node, skipped: &[&str], visit: &mut dyn FnMut(&str)) {
    value.as_str().into_iter().for_each(&mut *visit);
    let members = value.members().filter(|(key, _)| !skipped.contains(key)).map(|(_, member)| member);
    value.elements().chain(members).for_each(|child| strings(child, skipped, visit));
}

fn usual_places(_: &Path, usual: Vec<PathBuf>) -> Vec<PathBuf> {
    usual
}

/// The path in an environment variable.
pub(crate) fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(expand_tilde)
}

fn expand_tilde(path: impl Into<PathBuf>) -> PathBuf {
    let path = path.into();
    path.strip_prefix("~").ok().zip(env::home_dir()).map(|(below, home)| home.join(below)).unwrap_or(path)
}
