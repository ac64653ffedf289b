//! The host's I/O, as functions that an event can await.

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use super::task::{Answer, Exit, GitRun, Need, Reading, Saving};
use crate::workplace::{ancestors, joined};

/// A repository's own config could otherwise name a program for git to run.
const SAFE_GIT: [&str; 2] = ["-c", "core.fsmonitor=false"];
const GIT_TIMEOUT_MS: u32 = 10_000;
const MAX_GIT_BYTES: usize = 32 << 20;

/// Why the host could not do something, in a few words for the user.
pub(super) type Failure = String;

/// Only one event runs at a time, so all share one slot for a need and one for its answer.
#[derive(Clone, Default)]
pub(super) struct Host(Rc<Slots>);

#[derive(Default)]
struct Slots {
    need: Cell<Option<Need>>,
    answer: Cell<Option<Answer>>,
}

impl Host {
    pub fn take_need(&self) -> Need {
        self.0.need.take().expect("an event waits only for its host")
    }

    pub fn deliver(&self, answer: Answer) {
        self.0.answer.set(Some(answer));
    }

    /// Stops the event until the host has answered.
    pub async fn request(&self, need: Need) -> Answer {
        self.0.need.set(Some(need));
        poll_fn(|_| self.0.answer.take().map_or(Poll::Pending, Poll::Ready)).await
    }

    /// The start of a regular file. `None` if there is no such path.
    pub async fn read_file(&self, path: &str, max_bytes: usize) -> Result<Option<Vec<u8>>, Failure> {
        match self.read(path, max_bytes).await {
            Answer::Bytes(bytes) => Ok(Some(bytes)),
            Answer::Nothing => Ok(None),
            Answer::Names(_) => Err("not a regular file".to_owned()),
            other => Err(failure(other)),
        }
    }

    pub async fn exists(&self, path: &str) -> bool {
        matches!(self.read(path, 0).await, Answer::Bytes(_) | Answer::Names(_))
    }

    /// `path` with its links resolved.
    pub async fn locate(&self, path: &str) -> Option<String> {
        match self.request(Need::Locate(path.to_owned())).await {
            Answer::Path(located) if located.starts_with('/') => Some(located),
            _ => None,
        }
    }

    /// The nearest folder at or above `path` that holds `.git`.
    pub async fn repository<'a>(&self, path: &'a str) -> Option<&'a str> {
        for folder in ancestors(path) {
            if self.exists(&joined(folder, ".git")).await {
                return Some(folder);
            }
        }
        None
    }

    /// Writes a file in place of any that is there.
    pub async fn replace(&self, path: &str, contents: Vec<u8>) -> Result<(), Failure> {
        self.save(Saving { path: path.to_owned(), contents, replaces: true }).await
    }

    /// Writes a file unless there is one.
    pub async fn create(&self, path: &str, contents: Vec<u8>) -> Result<(), Failure> {
        self.save(Saving { path: path.to_owned(), contents, replaces: false }).await
    }

    pub async fn git(&self, folder: &str, arguments: &[&str]) -> Result<Exit, Failure> {
        let run = GitRun {
            folder: folder.to_owned(),
            arguments: SAFE_GIT.iter().chain(arguments).map(|&argument| argument.to_owned()).collect(),
            environment: Vec::new(),
            input: String::new(),
            timeout_ms: GIT_TIMEOUT_MS,
            max_bytes: MAX_GIT_BYTES,
        };
        match self.request(Need::Git(run)).await {
            Answer::Exit(exit) => Ok(exit),
            other => Err(failure(other)),
        }
    }

    pub async fn random(&self, count: usize) -> Result<Vec<u8>, Failure> {
        match self.request(Need::Random(count as u32)).await {
            Answer::Bytes(bytes) if bytes.len() == count => Ok(bytes),
            other => Err(failure(other)),
        }
    }

    async fn read(&self, path: &str, max_bytes: usize) -> Answer {
        self.request(Need::Read(Reading { path: path.to_owned(), max_bytes, is_optional: false })).await
    }

    async fn save(&self, saving: Saving) -> Result<(), Failure> {
        match self.request(Need::Save(saving)).await {
            Answer::Nothing => Ok(()),
            other => Err(failure(other)),
        }
    }
}

fn failure(answer: Answer) -> Failure {
    if let Answer::Failed(reason) = answer { reason } else { "the host gave an answer of the wrong kind".to_owned() }
}
