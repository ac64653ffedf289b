//! Finds sessions.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::{Agent, AgentHome, NotASession, Role, SessionFile, as_utf8, open_regular};

/// A file that is, or may be, a session that cannot be read.
#[derive(Debug, serde::Serialize)]
#[allow(missing_docs)]
pub struct Unreadable {
    pub file: String,
    pub cause: String,
}

impl Unreadable {
    /// With the whole chain of causes.
    pub fn new(file: impl ToString, cause: &anyhow::Error) -> Self {
        Self { file: file.to_string(), cause: format!("{cause:#}") }
    }
}

/// What was found.
#[derive(Debug, Default)]
pub struct Search {
    /// In order of path. One that is reached twice counts once.
    pub sessions: Vec<SessionFile>,
    /// The agents' folders that they lie in.
    pub homes: BTreeSet<AgentHome>,
    /// What could not be read.
    pub unreadable: Vec<Unreadable>,
    /// How many files hold nothing yet. Some agents make a session's file before they write to it.
    pub empty_files: usize,
}

impl Search {
    /// The sessions of every agent, wherever its settings and variables put them.
    pub fn everywhere(max_line_bytes: u32) -> Result<Self> {
        let homes = AgentHome::configured();
        ensure!(!homes.is_empty(), "cannot find the home folder: set HOME");
        let places: Vec<_> = homes.iter().flat_map(AgentHome::session_places).filter(|place| place.exists()).collect();
        let mut search = Self::below(&places, max_line_bytes);
        search.homes.extend(homes.into_iter().filter(|home| home.folder.is_dir()));
        Ok(search)
    }

    /// The sessions at or below `roots`. A file that is named is taken whatever it is called.
    pub fn below(roots: &[PathBuf], max_line_bytes: u32) -> Self {
        let (mut search, mut seen, mut strangers) = (Self::default(), HashSet::new(), Vec::new());
        let configured = AgentHome::configured();
        for (path, is_named) in
            roots.iter().flat_map(|root| candidates(root, &mut search.unreadable)).collect::<Vec<_>>()
        {
            let resolved = path.canonicalize().unwrap_or_else(|_| path.clone());
            if !seen.insert(resolved.clone()) {
                continue;
            }
            match SessionFile::open_all(&path, max_line_bytes) {
                Ok(sessions) => {
                    let home = configured.iter().find(|home| resolved.starts_with(&home.folder)).cloned();
                    search.homes.extend(home.or_else(|| AgentHome::around(sessions.first()?)));
                    search.sessions.extend(sessions);
                }
                Err(error) if error.is::<NotASession>() && is_blank(&path) => search.empty_files += 1,
                Err(error) if error.is::<NotASession>() && !is_named => strangers.push((path, resolved, error)),
                Err(error) => search.unreadable.push(Unreadable::new(path.display(), &error)),
            }
        }
        // Agents keep other JSON lines beside their sessions.
        for (path, resolved, error) in strangers {
            let home = search.homes.iter().chain(&configured).find(|home| resolved.starts_with(&home.folder));
            if home.is_none_or(|home| home.role(&resolved) == Role::Session) {
                search.unreadable.push(Unreadable::new(path.display(), &error));
            }
        }
        search
    }
}

/// The files that may be sessions, and whether each was named.
fn candidates(root: &Path, unreadable: &mut Vec<Unreadable>) -> Vec<(PathBuf, bool)> {
    if !root.is_dir() {
        return vec![(root.to_owned(), true)];
    }
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.file_name() != "node_modules" && entry.file_name() != ".git") {
        match entry {
            Ok(entry) if entry.file_type().is_file() && may_be_session(entry.path()) => {
                files.push((entry.into_path(), false))
            }
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            // Agents leave links to logs that they have since deleted.
            Err(error) if error.path().is_some_and(|path| path.is_symlink() && !may_be_session(path)) => {}
            Err(error) => unreadable.push(Unreadable {
                file: error.path().unwrap_or(root).display().to_string(),
                cause: error.io_error().map(ToString::to_string).unwrap_or_default(),
            }),
        }
    }
    files
}

/// Whether it holds no more than an editor leaves in an empty file.
fn is_blank(path: &Path) -> bool {
    const MAX_BYTES: u64 = 512;
    let text = open_regular(path).and_then(as_utf8).and_then(|text| io::read_to_string(text.take(MAX_BYTES)));
    text.is_ok_and(|text| (text.len() as u64) < MAX_BYTES && text.trim_start_matches('\u{FEFF}').trim().is_empty())
}

fn may_be_session(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.ends_with(".jsonl")
        || name.ends_with(".jsonl.zst")
        || name.starts_with("opencode") && name.ends_with(".db")
        || name.ends_with(".json") && begins_like_a_session(path)
}

/// Most `.json` files are something else, and are not worth reading whole.
fn begins_like_a_session(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = open_regular(path).and_then(as_utf8).and_then(|text| text.take(512).read_to_end(&mut start));
    start.retain(|byte| !byte.is_ascii_whitespace());
    let holds = |mark: &str| memchr::memmem::find(&start, mark.as_bytes()).is_some();
    let mut headers = Agent::tables().flat_map(|table| &table.log.entries).flat_map(|entries| entries.headers);
    let is_tabled = headers.any(|paths| paths.iter().copied().flatten().all(|key| holds(&format!("\"{key}\":"))));
    read.is_ok()
        && (is_tabled || holds(r#""info":{"id":"ses"#) || holds(r#""projectHash":"#) && holds(r#""sessionId":"#))
}
