//! The files that secrets are learned from before any text shows them. The host reads what is asked for here.

use std::collections::VecDeque;
use std::rc::Rc;

use context_gateway_scanner::digest;
use foldhash::HashMap;

use crate::agent::{Agent, Table};
use crate::origin::Origin;
use crate::spelling::Format;
use crate::workplace::{Workplace, ancestors, file_name, is_dotenv};

/// How far below the project `.env` files are looked for, and in how many folders, so that a start stays quick.
const MAX_DEPTH: u8 = 3;
const MAX_FOLDERS: usize = 128;
const SKIPPED_FOLDERS: &[&str] = &[
    "node_modules",
    "vendor",
    "target",
    "dist",
    "build",
    "out",
    "venv",
    "site-packages",
    "__pycache__",
    "coverage",
    "docs",
    "public",
    "assets",
    "static",
    "test",
    "tests",
];
/// How many files are read again after each call, to notice a secret that was added or rotated.
const MAX_WATCHED: usize = 16;
/// How many other files that hold a credential are read again after a call that may change files. A large one is read
/// only if the call names it.
const MAX_HOLDERS: usize = 32;
const LARGE_HOLDER_BYTES: usize = 128 << 10;
pub(crate) const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_PATHS: usize = 4096;

/// The queue of files to read. The default one asks for none, as a stored session needs.
#[derive(Default)]
pub(crate) struct Sources {
    is_active: bool,
    /// A path stays here until it has been read, so that a check which runs meanwhile reads it too.
    queue: VecDeque<String>,
    /// Every path asked for, with a digest of what it held.
    asked: HashMap<String, Option<u64>>,
    /// How far below each folder to go.
    depths: HashMap<String, u8>,
    watched: Vec<String>,
    /// With their lengths, the newest last.
    holders: VecDeque<(String, usize)>,
    agent_files: Vec<String>,
    /// A tool has run since the watched files were read.
    pub may_be_stale: bool,
}

impl Sources {
    /// Wants the agent's credential files, and the project's `.env` files.
    pub fn new(workplace: &Workplace, environment: &[(String, String)]) -> Self {
        let mut sources = Self { is_active: true, ..Self::default() };
        sources.want_credentials(workplace, environment);
        sources.want_project(workplace);
        sources
    }

    fn want_credentials(&mut self, workplace: &Workplace, environment: &[(String, String)]) {
        if let Some(Table { folder, credential_files, .. }) = Agent::named(&workplace.agent).map(Agent::table) {
            let (variable, below) = folder.variable;
            let set = environment.iter().find(|(name, value)| name == variable && !value.is_empty());
            let folder = set.map_or(format!("~/{}", folder.below_home), |(_, value)| format!("{value}/{below}"));
            credential_files.iter().for_each(|file| self.want(&workplace.absolute(&format!("{folder}/{file}"))));
            self.agent_files.extend(self.queue.iter().cloned());
            // The first holds the tokens that the agent refreshes as it runs.
            self.watched.extend(self.queue.front().cloned());
        }
    }

    pub fn want_project(&mut self, workplace: &Workplace) {
        if !self.is_active || self.watched.contains(&workplace.directory) {
            return;
        }
        self.want_folder(&workplace.project, MAX_DEPTH);
        let mut folder = workplace.directory.as_str();
        while workplace.in_project(folder).is_some() {
            self.want_folder(folder, if folder == workplace.directory { MAX_DEPTH - 1 } else { 0 });
            folder = folder.rsplit_once('/').map_or("", |(parent, _)| parent);
        }
        self.watched.push(workplace.directory.clone());
    }

    /// Asks for the whole of each `.env` file, secret file or table that a call reads, since its result may show only a
    /// part.
    pub fn want_for(&mut self, origin: &Origin) {
        if !self.is_active {
            return;
        }
        let is_wanted = |file: &&Rc<str>| origin.is_store || is_dotenv(file) || Format::of_file(file) == Format::Table;
        for file in origin.files.iter().filter(is_wanted).chain(&origin.secret_files) {
            self.want_again(file);
        }
    }

    /// Notes a file of this length that holds a credential.
    pub fn note_holder(&mut self, path: &str, bytes: usize) {
        if !self.watched.iter().chain(&self.agent_files).any(|known| known == path) {
            self.holders.retain(|(known, _)| known != path);
            self.holders.drain(..(self.holders.len() + 1).saturating_sub(MAX_HOLDERS));
            self.holders.push_back((path.to_owned(), bytes));
        }
    }

    /// Asks for those files again, after a call with this command line.
    pub fn want_holders(&mut self, command: &str) {
        for (path, bytes) in self.holders.clone() {
            if bytes <= LARGE_HOLDER_BYTES || command.contains(file_name(&path)) {
                self.want_again(&path);
            }
        }
    }

    /// Whether it is a `.env` file that a new session would find.
    pub fn is_read_at_start(&self, path: &str) -> bool {
        is_dotenv(path) && ancestors(path).nth(1).is_some_and(|folder| self.depths.contains_key(folder))
    }

    /// Whether the agent keeps its own logins in this file.
    pub fn is_agent_file(&self, path: &str) -> bool {
        self.agent_files.iter().any(|own| own == path)
    }

    /// Asks for a file, unless it has been asked for.
    pub fn want(&mut self, path: &str) {
        if !self.asked.contains_key(path) {
            self.want_again(path);
        }
    }

    /// Asks for a file, even if it has been read.
    pub fn want_again(&mut self, path: &str) {
        let has_room = self.asked.len() < MAX_PATHS || self.asked.contains_key(path);
        if self.is_active && has_room && !self.queue.iter().any(|queued| queued == path) {
            self.asked.entry(path.to_owned()).or_default();
            self.queue.push_back(path.to_owned());
        }
    }

    fn want_folder(&mut self, path: &str, depth: u8) {
        if self.depths.len() < MAX_FOLDERS && !self.depths.contains_key(path) {
            self.depths.insert(path.to_owned(), depth);
            self.want(path);
        }
    }

    /// The path to read next.
    pub fn next_wanted(&mut self) -> Option<String> {
        if std::mem::take(&mut self.may_be_stale) {
            self.watched.clone().iter().for_each(|path| self.want_again(path));
        }
        self.queue.front().cloned()
    }

    pub fn mark_as_read(&mut self, path: &str) {
        if let Some(position) = self.queue.iter().position(|queued| queued == path) {
            self.queue.remove(position);
        }
    }

    pub fn look_into(&mut self, folder: &str, names: &[String]) {
        let Some(&depth) = self.depths.get(folder) else { return };
        for name in names {
            let path = || format!("{}/{}", folder.trim_end_matches('/'), name.trim_end_matches('/'));
            match name.strip_suffix('/') {
                Some(name) if depth == 0 || name.starts_with('.') || SKIPPED_FOLDERS.contains(&name) => {}
                Some(_) => self.want_folder(&path(), depth - 1),
                None if is_dotenv(name) || name.ends_with(".env") || name == ".dev.vars" => {
                    if self.watched.len() < MAX_WATCHED && !self.asked.contains_key(&path()) {
                        self.watched.push(path());
                    }
                    self.want(&path());
                }
                None => {}
            }
        }
    }

    /// The complete lines of a file, unless it is unchanged since it was last read.
    pub fn changed_lines<'a>(&mut self, path: &str, bytes: &'a [u8]) -> Option<&'a [u8]> {
        let digest = digest(bytes, 0);
        let is_cut = bytes.len() >= MAX_FILE_BYTES;
        let end = if is_cut { memchr::memrchr(b'\n', bytes)? + 1 } else { bytes.len() };
        (self.asked.get_mut(path)?.replace(digest) != Some(digest)).then_some(&bytes[..end])
    }
}
