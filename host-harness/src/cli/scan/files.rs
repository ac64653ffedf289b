//! The files of a working tree.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::Result;
use context_gateway::session_log::Unreadable;
use ignore::{WalkBuilder, WalkState};

use super::Source;

impl Source for PathBuf {
    fn path(&self) -> &Path {
        self.strip_prefix(".").unwrap_or(self)
    }

    fn open(&self) -> Result<impl Read> {
        Ok(File::open(self)?)
    }
}

/// In order of path. What git ignores is left out, unless it is named. Hidden files are where secrets live.
pub fn list(paths: &[PathBuf], unreadable: &mut Vec<Unreadable>) -> Vec<PathBuf> {
    let here = [PathBuf::from(".")];
    let paths = if paths.is_empty() { &here } else { paths };
    let (folders, mut files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| path.is_dir());
    for folder in folders {
        let (sender, entries) = mpsc::channel();
        let mut walk = WalkBuilder::new(&folder);
        walk.hidden(false).ignore(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
        walk.build_parallel()
            .run(|| Box::new(|entry| sender.send(entry).map_or(WalkState::Quit, |()| WalkState::Continue)));
        for entry in entries.try_iter() {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => files.push(entry.into_path()),
                Err(error) if error.is_io() => unreadable.push(Unreadable::new(folder.display(), &error.into())),
                _ => {}
            }
        }
    }
    files.sort_by(|a, b| a.path().cmp(b.path()));
    files.dedup_by(|a, b| a.path() == b.path());
    files
}
