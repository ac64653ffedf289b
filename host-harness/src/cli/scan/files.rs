//! The files of a working tree.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::Result;
use context_gateway::session_log::Unreadable;
use ignore::{WalkBuilder, WalkState};

use super::git;
use super::source::Source;

/// Git sets these for a hook, and they would make every folder that hook's repository.
const HOOK_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

pub struct WorkingFile {
    path: PathBuf,
    /// How many components at its start lie above the project.
    above_project: usize,
}

impl Source for WorkingFile {
    fn path(&self) -> &Path {
        self.path.strip_prefix(".").unwrap_or(&self.path)
    }

    fn path_in_project(&self) -> PathBuf {
        self.path().components().skip(self.above_project).collect()
    }

    fn open(&self) -> Result<impl Read> {
        Ok(File::open(&self.path)?)
    }
}

/// The files at or below `paths`, sorted, dot-files included. A file that git ignores is left out unless it is named.
pub fn list(paths: &[PathBuf], unreadable: &mut Vec<Unreadable>) -> Vec<WorkingFile> {
    let here = [PathBuf::from(".")];
    let paths = if paths.is_empty() { &here } else { paths };
    let mut files = Vec::new();
    for named in paths {
        let found = if named.is_dir() { below(named, unreadable) } else { vec![named.clone()] };
        let above_project = above_project(named);
        files.extend(found.into_iter().map(|path| WorkingFile { path, above_project }));
    }
    files.sort_by(|a, b| a.path().cmp(b.path()));
    files.dedup_by(|a, b| a.path() == b.path());
    files
}

/// How many leading components to drop before a path is judged. An absolute or `..` path starts at its repository, or
/// else at the folder that was named.
fn above_project(named: &Path) -> usize {
    let is_outside = named.is_absolute() || named.starts_with("..");
    let repository =
        named.ancestors().take_while(|folder| !folder.as_os_str().is_empty()).find(|folder| is_repository(folder));
    let top = repository.or_else(|| named.parent().filter(|_| named.is_dir()));
    top.filter(|_| is_outside).map_or(0, |top| top.components().count())
}

fn below(folder: &Path, unreadable: &mut Vec<Unreadable>) -> Vec<PathBuf> {
    let (mut folders, mut files) = (vec![folder.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let entries = match ask_git(&folder) {
            Ok(Some(entries)) => entries,
            Ok(None) => walk(&folder, unreadable),
            Err(error) => {
                unreadable.push(Unreadable::new(folder.display(), &error));
                continue;
            }
        };
        for path in entries {
            match path.symlink_metadata() {
                Ok(found) if found.is_file() => files.push(path),
                Ok(found) if found.is_dir() && is_repository(&path) => folders.push(path),
                _ => {}
            }
        }
    }
    files
}

/// An empty `.git` makes no repository, as for the plugin.
fn is_repository(folder: &Path) -> bool {
    let entry = folder.join(".git");
    entry.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) || entry.join("HEAD").is_file()
}

/// The files that git has or would take, and the repositories among them. `None` outside a repository, and for a folder
/// that git ignores.
fn ask_git(folder: &Path) -> Result<Option<Vec<PathBuf>>> {
    if !folder.canonicalize()?.ancestors().any(is_repository) {
        return Ok(None);
    }
    let mut git = git::command();
    for name in HOOK_VARIABLES {
        git.env_remove(name);
    }
    git.current_dir(folder).args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    let listing = git::output(&mut git, b"")?;
    let names = listing.split(|&byte| byte == 0).filter(|name| !name.is_empty() && *name != b"./");
    let paths: Vec<_> = names.map(|name| folder.join(OsStr::from_bytes(name))).collect();
    Ok((!paths.is_empty() || is_repository(folder)).then_some(paths))
}

/// The files below `folder` that no `.gitignore` within it names, and the repositories there.
fn walk(folder: &Path, unreadable: &mut Vec<Unreadable>) -> Vec<PathBuf> {
    let (sender, entries) = mpsc::channel();
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).git_ignore(true).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
    walk.build_parallel().run(|| {
        Box::new(|entry| {
            let is_folder = |entry: &&ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_for_git = entry.as_ref().ok().filter(is_folder).is_some_and(|entry| is_repository(entry.path()));
            let next = if is_for_git { WalkState::Skip } else { WalkState::Continue };
            sender.send(entry).map_or(WalkState::Quit, |()| next)
        })
    });
    let mut paths = Vec::new();
    for entry in entries.try_iter() {
        match entry {
            Ok(entry) => paths.push(entry.into_path()),
            Err(error) if error.is_io() => unreadable.push(Unreadable::new(folder.display(), &error.into())),
            Err(_) => {}
        }
    }
    paths
}
