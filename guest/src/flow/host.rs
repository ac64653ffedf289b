//! The host's I/O, as functions that an event can await.

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use super::task::{Answer, Exit, GitRun, Need, Reading, Saving};
use crate::restore::Question;
use crate::workplace::{ancestors, joined};

/// A repository's own config could otherwise name a program for git to run, here and outside the agent's sandbox.
const SAFE_OPTIONS: &[&str] =
    &["--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "protocol.allow=never"];
/// Git then writes nothing, and fetches nothing that a partial clone lacks.
const SAFE_VARIABLES: [(&str, &str); 3] =
    [("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")];
const GIT_TIMEOUT_MS: u32 = 10_000;
const MAX_GIT_BYTES: usize = 16 << 20;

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

    /// Takes the need if it is a question, for an event that puts it to the user in its own way.
    pub fn take_question(&self) -> Option<Question> {
        match self.0.need.take() {
            Some(Need::Ask(question)) => Some(question),
            other => {
                self.0.need.set(other);
                None
            }
        }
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
            if self.is_git_entry(&joined(folder, ".git")).await {
                return Some(folder);
            }
        }
        None
    }

    /// An empty `.git` makes no repository. A sandbox may put one into `/tmp` for a moment, as a mount point.
    async fn is_git_entry(&self, path: &str) -> bool {
        match self.read(path, 0).await {
            Answer::Names(_) => self.exists(&joined(path, "HEAD")).await,
            Answer::Bytes(_) => self.read_file(path, 1).await.is_ok_and(|start| start.is_some_and(|it| !it.is_empty())),
            _ => false,
        }
    }

    /// Writes a file in place of any that is there.
    pub async fn replace(&self, path: &str, contents: Vec<u8>) -> Result<(), Failure> {
        self.save(Saving { path: path.to_owned(), contents, replaces: true }).await
    }

    /// Writes a file unless there is one.
    pub async fn create(&self, path: &str, contents: Vec<u8>) -> Result<(), Failure> {
        self.save(Saving { path: path.to_owned(), contents, replaces: false }).await
    }

    pub async fn remove(&self, path: &str) -> Result<(), Failure> {
        done(self.request(Need::Remove(path.to_owned())).await)
    }

    /// Whether git ignores a file. `None` outside a repository.
    pub async fn is_ignored(&self, path: &str) -> Option<bool> {
        let exit = self.git(self.repository(path).await?, &["check-ignore", "--quiet", "--", path], &[]).await;
        Some(exit.is_ok_and(|exit| exit.status == 0))
    }

    /// Whether the file is in the index or the last commit of a repository.
    pub async fn is_tracked(&self, path: &str) -> bool {
        let Some(repository) = self.repository(path).await else { return false };
        let arguments = ["--literal-pathspecs", "ls-files", "--error-unmatch", "--with-tree=HEAD", "--", path];
        self.git(repository, &arguments, &[]).await.is_ok_and(|exit| exit.status == 0)
    }

    /// `settings` outrank the repository's config. They go by the environment, where a key may hold any character.
    pub async fn git(&self, folder: &str, arguments: &[&str], settings: &[(String, String)]) -> Result<Exit, Failure> {
        let mut environment: Vec<_> = SAFE_VARIABLES.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        for (index, (key, value)) in settings.iter().cloned().enumerate() {
            environment
                .extend([(format!("GIT_CONFIG_KEY_{index}"), key), (format!("GIT_CONFIG_VALUE_{index}"), value)]);
        }
        environment.extend((!settings.is_empty()).then(|| ("GIT_CONFIG_COUNT".to_owned(), settings.len().to_string())));
        let run = GitRun {
            folder: folder.to_owned(),
            arguments: SAFE_OPTIONS.iter().chain(arguments).map(|&argument| argument.to_owned()).collect(),
            environment,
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

    /// Seconds since 1970.
    pub async fn now(&self) -> Result<u64, Failure> {
        match self.request(Need::Clock).await {
            Answer::Time(seconds) => Ok(seconds),
            other => Err(failure(other)),
        }
    }

    pub async fn read(&self, path: &str, max_bytes: usize) -> Answer {
        self.request(Need::Read(Reading { path: path.to_owned(), max_bytes, is_optional: false })).await
    }

    async fn save(&self, saving: Saving) -> Result<(), Failure> {
        done(self.request(Need::Save(saving)).await)
    }
}

fn done(answer: Answer) -> Result<(), Failure> {
    if let Answer::Nothing = answer { Ok(()) } else { Err(failure(answer)) }
}

fn failure(answer: Answer) -> Failure {
    if let Answer::Failed(reason) = answer { reason } else { "the host gave an answer of the wrong kind".to_owned() }
}
