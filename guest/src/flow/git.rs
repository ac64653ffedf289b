//! Asks a repository what git would take, and finds the credentials in that.

use context_gateway_shell::programs::files::ENCRYPTING_FILTERS;
use context_gateway_shell::{Addition, Reach};
use foldhash::HashSet;

use super::context::Context;
use super::host::Failure;
use super::task::{Answer, Exit, Need, Reading};
use crate::config;
use crate::whereabouts::{Leak, Patch};
use crate::workplace::{ancestors, file_name, joined};

/// Git takes a longer file for binary, and shows no lines of it.
const MAX_FILE_BYTES: usize = 16 << 20;
const MAX_NEW_FILE_BYTES: usize = 1 << 20;
const MAX_NEW_FILES: usize = 2000;
const MAX_NEW_BYTES: usize = 16 << 20;
const MAX_COMMITS: usize = 500;
const TOO_MUCH: &str =
    "A change was too large to check all of it for secrets. `context-gateway scan` has no such limit.";

pub(super) struct Repository<'a> {
    context: &'a Context,
    root: String,
    /// Absent before the first commit.
    pub head: Option<String>,
}

impl<'a> Repository<'a> {
    /// The one that `folder` is in.
    pub async fn around(context: &'a Context, folder: &str) -> Result<Option<Self>, Failure> {
        let folder = context.host.locate(folder).await.unwrap_or_else(|| folder.to_owned());
        let Some(root) = context.host.repository(&folder).await else { return Ok(None) };
        let mut repository = Self { context, root: root.to_owned(), head: None };
        repository.head = repository.resolve("HEAD").await?;
        Ok(Some(repository))
    }

    /// The hash that a revision stands for.
    pub async fn resolve(&self, revision: &str) -> Result<Option<String>, Failure> {
        let exit = self.git(&["rev-parse", "-q", "--verify", "--end-of-options", revision], &[]).await?;
        match exit.status {
            0 => Ok(Some(text(&exit.output).trim().to_owned())),
            1 => Ok(None),
            status => Err(format!("it ended with status {status}")),
        }
    }

    /// Where a push goes that names no remote.
    pub async fn usual_remote(&self) -> Result<String, Failure> {
        let branch = text(&self.git(&["rev-parse", "--symbolic-full-name", "@{push}"], &[]).await?.output);
        let remote = branch.strip_prefix("refs/remotes/").and_then(|rest| rest.split('/').next());
        Ok(remote.unwrap_or("origin").to_owned())
    }

    /// What a commit would add: the index if it `takes_index`, and these files of the working tree.
    /// `command` is the line that is being checked: the new files that it names are read first.
    pub async fn uncommitted(
        &self,
        takes_index: bool,
        additions: &[Addition],
        command: &str,
    ) -> Result<Vec<Leak>, Failure> {
        let base = match &self.head {
            Some(head) => head.clone(),
            None => text(&self.run(&["hash-object", "-t", "tree", "--stdin"], &[]).await?).trim().to_owned(),
        };
        let mut leaks = Vec::new();
        if takes_index {
            let staged = self.patch(&["diff-index", "--cached"], &[&base], &[]).await?;
            leaks.extend(staged.iter().flat_map(|patch| self.leaks_of(patch)));
        }
        let no_filters = if additions.is_empty() { Vec::new() } else { self.without_filters().await? };
        for addition in additions {
            // What has been found stands, also if git fails on one path.
            or_unchecked(self.context, self.add(addition, &base, &no_filters, command, &mut leaks).await);
        }
        self.without_encrypted(leaks).await
    }

    /// Brings `leaks` up to date for files that join the commit.
    async fn add(
        &self,
        addition: &Addition,
        base: &str,
        no_filters: &[(String, String)],
        command: &str,
        leaks: &mut Vec<Leak>,
    ) -> Result<(), Failure> {
        let pathspecs = self.pathspecs_of(addition).await;
        if pathspecs.is_empty() {
            return Ok(());
        }
        let pathspecs: Vec<&str> = ["--"].into_iter().chain(pathspecs.iter().map(String::as_str)).collect();
        if !leaks.is_empty() {
            // The working tree's version of a file takes the place of the staged one.
            let replaced: HashSet<String> = self.files(&["--cached"], &pathspecs).await?.into_iter().collect();
            leaks.retain(|leak| leak.file.as_ref().is_none_or(|file| !replaced.contains(file)));
        }
        let patches = self.patch(&["diff-index"], &[&[base], &pathspecs[..]].concat(), no_filters).await?;
        let patch = patches.into_iter().next().unwrap_or_default();
        leaks.extend(self.leaks_of(&patch));
        let listing: &[&str] = match addition.reach {
            Reach::Tracked => return Ok(()),
            Reach::Unignored => &["--others", "--exclude-standard"],
            Reach::All => &["--others"],
        };
        leaks.extend(self.leaks_in_files(self.files(listing, &pathspecs).await?, &patch.removed, command).await);
        Ok(())
    }

    /// As they must be spelled at the top of the repository, since the line may have yet to make their folder.
    async fn pathspecs_of(&self, Addition { folder, pathspecs, .. }: &Addition) -> Vec<String> {
        let folder = folder.as_deref().unwrap_or(&self.root);
        let folder = self.context.host.locate(folder).await.unwrap_or_else(|| folder.to_owned());
        let workplace = &self.context.session().firewall.workplace;
        let rebased = |pathspec: &String| {
            if pathspec.starts_with(':') {
                return Some(pathspec.clone());
            }
            let path = workplace.absolute_from(&folder, pathspec);
            ancestors(&path).any(|above| above == self.root).then(|| path.clone())
        };
        pathspecs.iter().filter_map(rebased).collect()
    }

    /// What these commits add. `revisions` are arguments of `git log`.
    pub async fn committed(&self, revisions: &[&str]) -> Result<Vec<Leak>, Failure> {
        let limit = format!("--max-count={}", MAX_COMMITS + 1);
        let log = ["log", &limit, "--root", "--cc", "--no-notes", "--no-show-signature", Patch::LOG_FORMAT];
        let patches = self.patch(&log, &[revisions, &["--"]].concat(), &[]).await?;
        if patches.len() > MAX_COMMITS + 1 {
            self.note_too_much();
        }
        Ok(patches.iter().flat_map(|patch| self.leaks_of(patch)).collect())
    }

    fn leaks_of(&self, patch: &Patch) -> Vec<Leak> {
        let mut leaks = Vec::new();
        for added in &patch.added {
            let file = added.file.as_ref().map(|file| joined(&self.root, file));
            let path = file.clone().unwrap_or_else(|| joined(&self.root, ".git/COMMIT_EDITMSG"));
            let ids = self.context.session().firewall.published_by(&path, &added.text, &patch.removed);
            leaks.extend(ids.into_iter().map(|id| Leak { id, file: file.clone(), commit: added.commit.clone() }));
        }
        leaks
    }

    async fn leaks_in_files(&self, mut files: Vec<String>, removed: &[u8], command: &str) -> Vec<Leak> {
        // Where there are too many, a secret is likelier near the top than in a folder of dependencies.
        files.sort_by_cached_key(|file| (!command.contains(file_name(file)), file.matches('/').count()));
        let (host, mut leaks, mut read_bytes) = (&self.context.host, Vec::new(), 0);
        for (count, file) in files.into_iter().enumerate() {
            if count == MAX_NEW_FILES || read_bytes > MAX_NEW_BYTES {
                self.note_too_much();
                break;
            }
            let reading = Reading { path: file.clone(), max_bytes: MAX_NEW_FILE_BYTES, is_optional: false };
            let Answer::Bytes(bytes) = host.request(Need::Read(reading)).await else { continue };
            read_bytes += bytes.len();
            let ids = self.context.session().firewall.published_by(&file, config::decode(&bytes).as_bytes(), removed);
            // Of a link, git takes only where it leads.
            if !ids.is_empty() && host.locate(&file).await.is_none_or(|located| located == file) {
                leaks.extend(ids.into_iter().map(|id| Leak { id, file: Some(file.clone()), commit: None }));
            }
        }
        leaks
    }

    /// A filter such as git-crypt's encrypts a file on its way into the repository.
    async fn without_encrypted(&self, mut leaks: Vec<Leak>) -> Result<Vec<Leak>, Failure> {
        let mut seen = HashSet::default();
        leaks.retain(|leak| seen.insert((leak.id, leak.file.clone())));
        let files: HashSet<&str> = leaks.iter().filter_map(|leak| leak.file.as_deref()).collect();
        if files.is_empty() {
            return Ok(leaks);
        }
        let arguments: Vec<&str> = ["check-attr", "-z", "filter", "--"].into_iter().chain(files).collect();
        let (answer, defined) = (text(&self.run(&arguments, &[]).await?), self.filter_settings().await?);
        let fields: Vec<&str> = answer.split('\0').collect();
        let encrypts = |filter: &str| {
            ENCRYPTING_FILTERS.iter().any(|part| filter.contains(part))
                && defined.iter().any(|key| key.starts_with(&format!("filter.{filter}.")))
        };
        let encrypted: Vec<&str> = fields.chunks_exact(3).filter(|row| encrypts(row[2])).map(|row| row[0]).collect();
        leaks.retain(|leak| leak.file.as_deref().is_none_or(|file| !encrypted.contains(&file)));
        Ok(leaks)
    }

    /// To compare a file of the working tree, git runs its filter, which is any program that the config names.
    async fn without_filters(&self) -> Result<Vec<(String, String)>, Failure> {
        Ok(self.filter_settings().await?.into_iter().map(|key| (key, String::new())).collect())
    }

    async fn filter_settings(&self) -> Result<Vec<String>, Failure> {
        let arguments = ["config", "-z", "--name-only", "--get-regexp", r"^filter\."];
        let exit = self.git(&arguments, &[]).await?;
        Ok(text(&exit.output).split_terminator('\0').map(String::from).collect())
    }

    /// The absolute paths that `git ls-files` gives.
    async fn files(&self, options: &[&str], pathspecs: &[&str]) -> Result<Vec<String>, Failure> {
        let listed = self.run(&[&["ls-files", "-z"], options, pathspecs].concat(), &[]).await?;
        Ok(text(&listed).split_terminator('\0').map(|file| joined(&self.root, file)).collect())
    }

    async fn patch(
        &self,
        command: &[&str],
        operands: &[&str],
        settings: &[(String, String)],
    ) -> Result<Vec<Patch>, Failure> {
        let threshold = format!("core.bigFileThreshold={MAX_FILE_BYTES}");
        let arguments = [&["-c", &threshold, "-c", "core.quotePath=false"], command, Patch::OPTIONS, operands].concat();
        Ok(Patch::read(&self.run(&arguments, settings).await?))
    }

    /// Its output, if it succeeds.
    async fn run(&self, arguments: &[&str], settings: &[(String, String)]) -> Result<Vec<u8>, Failure> {
        let exit = self.git(arguments, settings).await?;
        if exit.is_cut {
            self.note_too_much();
        } else if exit.status != 0 {
            return Err(format!("it ended with status {}", exit.status));
        }
        Ok(exit.output)
    }

    async fn git(&self, arguments: &[&str], settings: &[(String, String)]) -> Result<Exit, Failure> {
        let exit = self.context.host.git(&self.root, arguments, settings).await;
        self.context.session().whereabouts.has_git_failed = exit.is_err();
        exit
    }

    fn note_too_much(&self) {
        self.context.session().note_problem(TOO_MUCH.to_owned());
    }
}

/// What a check found. If git failed, nothing, and the user is told once.
pub(super) fn or_unchecked<T: Default>(context: &Context, checked: Result<T, Failure>) -> T {
    checked.unwrap_or_else(|reason| {
        context
            .session()
            .note_problem(format!("git did not answer ({reason}), so a commit may go unchecked for secrets."));
        T::default()
    })
}

fn text(output: &[u8]) -> String {
    String::from_utf8_lossy(output).into_owned()
}
