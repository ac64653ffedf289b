//! The I/O that the plugin asks for: files, git, randomness and the clock.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, SystemTime};
use std::{env, thread};

use atomic_write_file::AtomicWriteFile;
use tempfile::NamedTempFile;

use crate::private_file;
use crate::session_log::open_regular;
use crate::types::{Answer, Exit, GitRun, Need, Reading, Saving, Workplace};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;
const SPARE_KEY_BYTES: u32 = 32;

impl Workplace {
    /// The workplace of an `agent` that runs in `directory`, with this process's home and environment.
    pub fn here(agent: &str, directory: &Path) -> io::Result<Self> {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        Ok(Self {
            agent: agent.to_owned(),
            agent_version: String::new(),
            directory: text(std::path::absolute(directory)?.into()),
            home: text(
                etcetera::home_dir().map_err(|_| io::Error::other("cannot find the home folder: set HOME"))?.into(),
            ),
            environment: env::vars_os().map(|(name, value)| (text(name), text(value))).collect(),
            is_live: true,
            spare_key: random(SPARE_KEY_BYTES)?,
        })
    }
}

/// Does the I/O that a need asks for. Any other need, such as a question for the user, fails.
pub fn answer(need: &Need) -> Answer {
    let answer = match need {
        Need::Read(reading) => read(reading),
        Need::Locate(path) => locate(path).map(Answer::Path),
        Need::Save(saving) => save(saving).map(|()| Answer::Nothing),
        Need::Remove(path) => fs::remove_file(path).map(|()| Answer::Nothing).or_else(nothing_if_missing),
        Need::Git(run) => git(run).map(Answer::Exit),
        Need::Random(count) => random(*count).map(Answer::Bytes),
        Need::Clock => {
            SystemTime::UNIX_EPOCH.elapsed().map(|time| Answer::Time(time.as_secs())).map_err(io::Error::other)
        }
        _ => Err(ErrorKind::Unsupported.into()),
    };
    answer.unwrap_or_else(|error| Answer::Failed(error.to_string()))
}

fn nothing_if_missing(error: io::Error) -> io::Result<Answer> {
    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
        Ok(Answer::Nothing)
    } else {
        Err(error)
    }
}

fn read(Reading { path, max_bytes, .. }: &Reading) -> io::Result<Answer> {
    let name = |entry: fs::DirEntry| {
        let mark = if entry.file_type().ok()?.is_dir() { "/" } else { "" };
        Some(entry.file_name().into_string().ok()? + mark)
    };
    match fs::metadata(path) {
        Err(error) => nothing_if_missing(error),
        Ok(found) if !found.is_dir() => {
            read_up_to(open_regular(Path::new(path))?, (*max_bytes).into()).map(Answer::Bytes)
        }
        Ok(_) if *max_bytes == 0 => Ok(Answer::Names(Vec::new())),
        Ok(_) => Ok(Answer::Names(fs::read_dir(path)?.flatten().filter_map(name).collect())),
    }
}

fn read_up_to(input: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn locate(path: &str) -> io::Result<String> {
    let located = resolve(Path::new(path), MAX_LINKS).and_then(|path| path.into_os_string().into_string().ok());
    located.ok_or_else(|| io::Error::other("it leads nowhere"))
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

fn save(Saving { path, contents, replaces }: &Saving) -> io::Result<()> {
    let path = PathBuf::from(locate(path)?);
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    if *replaces {
        let mut file = if path.exists() { AtomicWriteFile::open(&path) } else { private_file(&path) }?;
        file.write_all(contents)?;
        return file.commit();
    }
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(&path) {
        Err(lost) if lost.error.kind() != ErrorKind::AlreadyExists => Err(lost.error),
        _ => Ok(()),
    }
}

fn git(run: &GitRun) -> io::Result<Exit> {
    let mut git = Command::new("git");
    git.args(&run.arguments).current_dir(&run.folder).envs(run.environment.iter().cloned());
    let mut child = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are pipes");
    let (input, limit) = (run.input.clone(), u64::from(run.max_bytes));
    let (printed, output) = mpsc::channel();
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    thread::spawn(move || printed.send(read_up_to(stdout, limit + 1)));

    let output =
        output.recv_timeout(Duration::from_millis(run.timeout_ms.into())).unwrap_or(Err(ErrorKind::TimedOut.into()));
    let is_cut = output.as_ref().is_ok_and(|output| output.len() as u64 > limit);
    if is_cut || output.is_err() {
        child.kill()?;
    }
    let (status, output) = (child.wait()?, output?);
    let status = status.code().or(is_cut.then_some(0)).ok_or(ErrorKind::Interrupted)?;
    Ok(Exit { status: status as u8, output, is_cut })
}

fn random(count: u32) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count as usize];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes)
}
