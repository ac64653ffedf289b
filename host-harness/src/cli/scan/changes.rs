//! The files that commits change, as git has them.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

use super::git;
use super::source::Source;

/// With `--find-renames`, a file that was only moved adds no line.
const LISTING: [&str; 5] = ["--raw", "-z", "--no-abbrev", "--find-renames", "--no-relative"];

pub struct Changed<'a> {
    /// From the root of the repository.
    path: PathBuf,
    commit: Option<String>,
    blob: String,
    /// One for each parent that has the file.
    earlier_blobs: Vec<String>,
    objects: &'a Objects,
}

/// Reads blobs through a pool of `git cat-file --batch` processes.
#[derive(Default)]
pub struct Objects(Mutex<Vec<Child>>);

impl Source for Changed<'_> {
    fn path(&self) -> &Path {
        &self.path
    }

    fn open(&self) -> Result<impl Read> {
        self.objects.read(&self.blob).map(Cursor::new)
    }

    fn commit(&self) -> Option<&str> {
        self.commit.as_deref()
    }

    fn earlier_versions(&self) -> Result<Vec<Vec<u8>>> {
        self.earlier_blobs.iter().map(|blob| self.objects.read(blob)).collect()
    }
}

impl Objects {
    /// What the next commit changes, at or below `paths` or anywhere.
    pub fn staged(&self, paths: &[PathBuf]) -> Result<Vec<Changed<'_>>> {
        // Fail early outside a repository, where `git diff` would act as a plain `diff`.
        git::output(git::command().args(["rev-parse", "--git-dir"]), b"")?;
        Ok(self
            .parse(&git::output(git::command().args(["diff", "--cached"]).args(LISTING).arg("--").args(paths), b"")?))
    }

    /// The same for each commit that `HEAD` has and `reference` has not, oldest first. A merge changes only what differs
    /// from all its parents.
    pub fn since(&self, reference: &str, paths: &[PathBuf]) -> Result<Vec<Changed<'_>>> {
        let range = ["rev-list", "--reverse", "--topo-order", "--end-of-options", &format!("{reference}..HEAD"), "--"];
        ensure!(!reference.is_empty(), "--since needs a commit, a branch or a tag");
        let commits = git::output(git::command().args(range), b"")?;
        let of_each = ["diff-tree", "--stdin", "--root", "-r", "-c"];
        Ok(self.parse(&git::output(git::command().args(of_each).args(LISTING).arg("--").args(paths), &commits)?))
    }

    /// A change is `:MODE MODE BLOB BLOB STATUS`, with one more colon, mode and blob for each further parent. Its path
    /// follows, after the old one if it was moved. Any other field names the commit.
    fn parse(&self, listing: &[u8]) -> Vec<Changed<'_>> {
        let (mut fields, mut commit, mut changes) = (listing.split(|&byte| byte == 0), None, Vec::new());
        while let Some(field) = fields.next() {
            let field = String::from_utf8_lossy(field);
            let words: Vec<_> = field.trim_start_matches(':').split(' ').collect();
            let Some((status, words)) = words.split_last().filter(|_| field.starts_with(':')) else {
                commit = Some(field.to_string());
                continue;
            };
            let (modes, blobs) = words.split_at(words.len() / 2);
            let has_old_path = modes.len() == 2 && status.starts_with(['R', 'C']);
            let path = OsStr::from_bytes(fields.nth(has_old_path.into()).unwrap_or_default()).into();
            let version = |(mode, blob): (&&str, &&str)| mode.starts_with("100").then(|| blob.to_string());
            let mut versions: Vec<_> = modes.iter().zip(blobs).map(version).collect();
            if let Some(Some(blob)) = versions.pop() {
                let earlier_blobs = versions.into_iter().flatten().collect();
                changes.push(Changed { path, commit: commit.clone(), blob, earlier_blobs, objects: self });
            }
        }
        changes
    }

    fn read(&self, blob: &str) -> Result<Vec<u8>> {
        let start =
            || git::command().args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let idle = self.0.lock().expect("nothing panics under this lock").pop();
        let mut git = idle.map_or_else(start, Ok).context("cannot run git")?;
        let (requests, answers) = git.stdin.as_mut().zip(git.stdout.as_mut()).expect("both are pipes");
        requests.write_all(format!("{blob}\n").as_bytes())?;
        let (mut answers, mut header) = (BufReader::new(answers), String::new());
        answers.read_line(&mut header)?;
        let length = header.trim_end().rsplit(' ').next().and_then(|length| length.parse::<usize>().ok());
        // A line feed follows the contents.
        let mut contents = vec![0; length.with_context(|| format!("git does not have the blob {blob}"))? + 1];
        answers.read_exact(&mut contents)?;
        contents.pop();
        self.0.lock().expect("nothing panics under this lock").push(git);
        Ok(contents)
    }
}
