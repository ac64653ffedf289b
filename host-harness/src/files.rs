//! The disk, as the plugin asks about it.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Plugin;
use crate::session_log::open_regular;
use crate::types::{Entry, Location, TargetFile, Tracking, WantedFile, Workplace};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// The workplace of a running `agent` whose host can offer choices.
pub fn workplace(agent: &str, directory: &Path) -> io::Result<Workplace> {
    let directory = directory.canonicalize()?;
    let home = etcetera::home_dir().map_err(io::Error::other)?;
    Ok(Workplace {
        agent: agent.to_owned(),
        project: text(repository(&directory).unwrap_or(&directory)),
        directory: text(&directory),
        home: text(&home.canonicalize().unwrap_or(home)),
        is_live: true,
        offers_choices: true,
    })
}

/// The file that a write to `path` would replace.
pub fn target(plugin: &Plugin, path: &Path) -> TargetFile {
    let limit = plugin.description().limits.document_bytes;
    match open_regular(path).and_then(|file| read_up_to(file, u64::from(limit) + 1)) {
        Ok(bytes) if bytes.len() <= limit as usize => TargetFile::Contents(bytes),
        Err(error) if error.kind() == ErrorKind::NotFound => TargetFile::Contents(Vec::new()),
        _ => TargetFile::Unreadable,
    }
}

/// Where a write to the absolute `path` would land, and what git makes of that.
pub fn locate(path: &Path) -> Option<Location> {
    let path = resolve(path, MAX_LINKS)?;
    Some(Location { tracking: tracking(&path), path: path.into_os_string().into_string().ok()? })
}

pub(crate) fn entry(wanted: &WantedFile) -> Entry {
    let name = |entry: fs::DirEntry| {
        let mark = if entry.file_type().ok()?.is_dir() { "/" } else { "" };
        Some(entry.file_name().into_string().ok()? + mark)
    };
    match fs::read_dir(&wanted.path) {
        Ok(entries) => Entry::Folder(entries.flatten().filter_map(name).collect()),
        Err(_) => open_regular(Path::new(&wanted.path))
            .and_then(|file| read_up_to(file, wanted.max_bytes.into()))
            .map_or(Entry::Absent, Entry::File),
    }
}

pub(crate) fn read_up_to(input: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Like `canonicalize`, also for a path or a link's target that does not exist yet.
fn resolve(path: &Path, links_left: usize) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| {
        let folder = resolve(path.parent()?, links_left)?;
        match path.read_link() {
            Ok(target) => resolve(&folder.join(target), links_left.checked_sub(1)?),
            Err(_) => Some(folder.join(path.file_name()?)),
        }
    })
}

fn tracking(path: &Path) -> Tracking {
    let Some(folder) = repository(path).and(path.ancestors().skip(1).find(|folder| folder.is_dir())) else {
        return Tracking::NoRepository;
    };
    let mut git = Command::new("git");
    git.args(["check-ignore", "--quiet", "--"]).arg(path).current_dir(folder);
    let status = git.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    if status.is_ok_and(|status| status.success()) { Tracking::Ignored } else { Tracking::NotIgnored }
}

pub(crate) fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
