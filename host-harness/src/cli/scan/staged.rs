//! The files that the next commit changes, as they stand in git's index.

use std::ffi::OsStr;
use std::io::{Cursor, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Source;

pub struct Staged {
    /// From the root of the repository.
    path: PathBuf,
    blob: String,
}

impl Source for Staged {
    fn path(&self) -> &Path {
        &self.path
    }

    fn open(&self) -> Result<impl Read> {
        git(Command::new("git").args(["cat-file", "blob", &self.blob])).map(Cursor::new)
    }
}

/// Those at or below `paths`, or all.
pub fn list(paths: &[PathBuf]) -> Result<Vec<Staged>> {
    // Outside a repository, `git diff` would take itself for a plain `diff`.
    git(Command::new("git").args(["rev-parse", "--git-dir"]))?;
    let options = ["--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--diff-filter=d", "--"];
    let listing = git(Command::new("git").args(["--literal-pathspecs", "diff"]).args(options).args(paths))?;
    let fields: Vec<_> = listing.split(|&byte| byte == 0).collect();
    let regular_file = |[change, path]: &[&[u8]; 2]| match str::from_utf8(change).ok()?.split(' ').collect::<Vec<_>>()[..]
    {
        [_, "100644" | "100755", _, blob, _] => {
            Some(Staged { path: OsStr::from_bytes(path).into(), blob: blob.into() })
        }
        _ => None,
    };
    Ok(fields.as_chunks().0.iter().filter_map(regular_file).collect())
}

fn git(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().context("cannot run git")?;
    ensure!(output.status.success(), "git: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}
