//! Which files hold sessions or repeat them, and which others a scrub only looks at.

use std::collections::{BTreeSet, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use context_gateway::Session;
use context_gateway::session_log::{AgentHome, Role, STORE_TABLES, Search, SessionFile, Unreadable};
use walkdir::WalkDir;

use super::activity::Activity;
use super::cells::Tables;
use super::item::Item;
use super::reason::Reason;
use crate::gateway::Gateway;
use crate::sessions;

/// A larger unknown file is probably a program or a model, and is not checked.
const MAX_CHECKED_BYTES: u64 = 16 << 20;
/// Changing a byte of these would break them.
const BINARY_EXTENSIONS: [&str; 9] = ["bin", "gif", "gz", "jpeg", "jpg", "pdf", "png", "webp", "zip"];

pub struct Target {
    pub item: Item,
    pub skip_reason: Option<Reason>,
}

pub struct Plan {
    pub homes: BTreeSet<AgentHome>,
    /// The sessions that were asked for. Those in OpenCode's store are cleaned as rows of its database.
    pub sessions: Vec<SessionFile>,
    pub names_part_of_store: bool,
    /// Sessions, side files and databases. All are learned from.
    pub targets: Vec<Target>,
    /// The other files in the agents' folders. They are never changed, and named if they hold a session's secret.
    pub only_checked: Vec<Target>,
    /// Git repositories that undo restores from. Their objects are compressed, so they cannot be checked.
    pub undo_repositories: BTreeSet<PathBuf>,
    pub unreadable: Vec<Unreadable>,
    pub activity: Activity,
    /// Every path so far, with links resolved.
    planned: HashSet<PathBuf>,
    max_line_bytes: u32,
}

impl Plan {
    /// For the sessions at `paths`, or every agent's if there are none.
    pub fn make(gateway: &Gateway, paths: &[PathBuf], activity: fn(&BTreeSet<AgentHome>) -> Activity) -> Result<Self> {
        let max_line_bytes = gateway.plugin.description().limits.document_bytes;
        let Search { sessions, homes, unreadable, empty_files } =
            if paths.is_empty() { Search::everywhere(max_line_bytes)? } else { Search::below(paths, max_line_bytes) };
        let mut plan = Self {
            activity: activity(&homes),
            homes: homes.clone(),
            sessions: Vec::new(),
            names_part_of_store: sessions.iter().any(|file| file.is_in_store() && paths.contains(&file.name().into())),
            targets: Vec::new(),
            only_checked: Vec::new(),
            undo_repositories: BTreeSet::new(),
            unreadable,
            planned: HashSet::new(),
            max_line_bytes,
        };
        sessions.iter().for_each(|file| plan.add_session(file));
        let roots: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        for home in &homes {
            let named: Vec<_> = sessions.iter().filter(|file| file.agent() == home.agent).collect();
            plan.add_home(home, &Scope::new(home, &roots, &named, &plan.activity));
        }
        let has_nothing = sessions.is_empty() && plan.targets.is_empty() && plan.unreadable.is_empty();
        ensure!(!has_nothing || empty_files > 0, "{}", sessions::nothing_found(paths));
        Ok(Self { sessions, ..plan })
    }

    /// Tells `session` the folder of every session, so that it leaves those paths readable in side files too.
    pub fn enter_all(&self, session: &mut Session) -> Result<()> {
        let mut folders = HashSet::new();
        let mut distinct = self.sessions.iter().filter(|file| folders.insert(file.directory()));
        Ok(distinct.try_for_each(|file| context_gateway::replay::enter(session, file))?)
    }

    fn add_session(&mut self, file: &SessionFile) {
        let path = file.path().canonicalize().unwrap_or_else(|_| file.path().to_owned());
        let role = self.homes.iter().find(|home| path.starts_with(&home.folder)).map(|home| home.role(&path));
        if role == Some(Role::UndoCopy) || !self.planned.insert(path.clone()) {
            return;
        }
        let item = match file.is_in_store() {
            true => Item::Database { path, tables: Some(STORE_TABLES) },
            false => Item::Session(file.clone()),
        };
        self.targets.push(Target { item, skip_reason: self.activity.session_in_use(file) });
    }

    fn add_home(&mut self, home: &AgentHome, scope: &Scope) {
        for (path, tables) in databases(home) {
            let skip_reason = scope.reason(&path).filter(|&reason| reason == Reason::NotNamed);
            let skip_reason = skip_reason.or_else(|| self.activity.database_in_use(&path));
            self.add(Item::Database { path, tables }, skip_reason);
        }
        let in_home = files_below(&home.folder, usize::MAX).map(|path| (home.role(&path), path));
        let task_output = scope.task_folders.iter().flat_map(|folder| files_below(folder, 1));
        for (role, path) in in_home.chain(task_output.map(|path| (Role::SideFile, path))) {
            let is_of_database = ["-wal", "-shm"].iter().filter_map(|end| path.to_str()?.strip_suffix(end));
            match role {
                _ if self.planned.contains(&path) => {}
                _ if is_of_database.into_iter().any(|database| self.planned.contains(Path::new(database))) => {}
                Role::SideFile if !is_binary(&path) => {
                    let skip_reason = scope.reason(&path).or(self.activity.has_open(&path).then_some(Reason::InUse));
                    self.add_side_file(path, skip_reason);
                }
                // The user asked for other sessions.
                Role::Session if !scope.is_whole && !scope.owns(&path) => {}
                Role::Session => match SessionFile::open(&path, self.max_line_bytes) {
                    Ok(file) => self.add_session(&file),
                    Err(_) => self.add_only_checked(path, Reason::NotASession),
                },
                Role::UndoCopy => match path.ancestors().find(|folder| folder.ends_with("objects")) {
                    Some(objects) => self.undo_repositories.extend(objects.parent().map(Path::to_owned)),
                    None => self.add_only_checked(path, Reason::UndoCopy),
                },
                _ => self.add_only_checked(path, Reason::NotASession),
            }
        }
    }

    fn add(&mut self, item: Item, skip_reason: Option<Reason>) {
        if self.planned.insert(item.path().to_owned()) {
            self.targets.push(Target { item, skip_reason });
        }
    }

    fn add_side_file(&mut self, path: PathBuf, skip_reason: Option<Reason>) {
        match skip_reason {
            // Only checked for the secrets of the sessions that were named.
            Some(Reason::NotNamed) => self.add_only_checked(path, Reason::NotNamed),
            skip_reason => self.add(Item::side_file(path, self.max_line_bytes), skip_reason),
        }
    }

    fn add_only_checked(&mut self, path: PathBuf, reason: Reason) {
        let is_small = path.metadata().is_ok_and(|file| file.len() <= MAX_CHECKED_BYTES);
        if (is_small || reason != Reason::NotASession) && self.planned.insert(path.clone()) {
            self.only_checked.push(Target { item: Item::Text(path), skip_reason: Some(reason) });
        }
    }

    /// Adds the files in which Pi keeps the whole of a long output, and returns them. A session can name any path,
    /// so only the user's own files count, under the names that Pi gives them.
    pub fn add_overflow_files(&mut self, named: Vec<(Item, PathBuf)>) -> Vec<Item> {
        let before = self.targets.len();
        for (item, path) in named {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let random = name.strip_prefix("pi-").and_then(|name| name.rsplit_once('-')?.1.split_once('.'));
            let is_pis = random.is_some_and(|(digits, end)| digits.len() == 16 && matches!(end, "log" | "txt"));
            let is_own = |file: std::fs::Metadata| file.is_file() && file.uid() == rustix::process::geteuid().as_raw();
            if is_pis && path.symlink_metadata().is_ok_and(is_own) {
                let skip_reason = item.session().and_then(|file| self.activity.session_in_use(file));
                self.add(Item::Text(path), skip_reason);
            }
        }
        self.targets[before..].iter().map(|target| target.item.clone()).collect()
    }
}

/// How much of one agent's folder the user asked for.
struct Scope {
    roots: Vec<PathBuf>,
    /// No path was named, or one that holds all of its sessions.
    is_whole: bool,
    idle_ids: HashSet<String>,
    busy_ids: HashSet<String>,
    /// Why shared side files, such as the prompt history, must be skipped, if they must.
    shared_skip_reason: Option<Reason>,
    /// Where Claude Code keeps the output of these sessions' background commands.
    task_folders: Vec<PathBuf>,
}

impl Scope {
    fn new(home: &AgentHome, roots: &[PathBuf], sessions: &[&SessionFile], activity: &Activity) -> Self {
        let places: Vec<_> = home.session_places().into_iter().filter_map(|place| place.canonicalize().ok()).collect();
        let is_whole =
            roots.is_empty() || places.first().is_some_and(|place| roots.iter().any(|root| place.starts_with(root)));
        let (mut idle_ids, mut busy_ids, mut reasons) = (HashSet::new(), HashSet::new(), BTreeSet::new());
        for file in sessions {
            let reason = activity.session_in_use(file);
            let ids = if reason.is_some() { &mut busy_ids } else { &mut idle_ids };
            ids.insert(file.id().to_owned());
            reasons.extend(reason);
        }
        let shared_skip_reason = reasons.pop_first().or_else(|| activity.agent_in_use(Some(home.agent)));
        let task_folders = sessions.iter().flat_map(|file| home.task_folders(file)).collect();
        Self { roots: roots.to_vec(), is_whole, idle_ids, busy_ids, shared_skip_reason, task_folders }
    }

    /// Whether a part of the path is the id of a named session.
    fn owns(&self, path: &Path) -> bool {
        names_one_of(path, &self.idle_ids) || names_one_of(path, &self.busy_ids)
    }

    /// Why a side file must be skipped, if it must. One that belongs to no single session may be in use by any.
    fn reason(&self, path: &Path) -> Option<Reason> {
        let is_named = self.is_whole || self.owns(path) || self.roots.iter().any(|root| path.starts_with(root));
        let is_idle = names_one_of(path, &self.idle_ids) && !names_one_of(path, &self.busy_ids);
        if is_named { self.shared_skip_reason.filter(|_| !is_idle) } else { Some(Reason::NotNamed) }
    }
}

/// The agent's databases that repeat its sessions. Cline's lie one folder down.
pub fn databases(home: &AgentHome) -> Vec<(PathBuf, Tables)> {
    let folder = home.database_folder();
    let with_tables = |path: PathBuf| match home.role(path.strip_prefix(&folder).unwrap_or(&path)) {
        Role::Database(tables) => Some((path, tables)),
        _ => None,
    };
    files_below(&folder, 2).filter_map(with_tables).collect()
}

pub fn is_binary(path: &Path) -> bool {
    path.extension().is_some_and(|found| BINARY_EXTENSIONS.iter().any(|binary| found == *binary))
}

/// Whether a part of the path is one of these sessions' ids.
pub fn names_one_of(path: &Path, ids: &HashSet<String>) -> bool {
    let path = path.to_string_lossy();
    path.split(['/', '.']).any(|part| !part.is_empty() && ids.contains(part.strip_prefix("session-").unwrap_or(part)))
}

/// Links are not followed: they may lead to anything.
fn files_below(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.file_name() != "node_modules").flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}
