//! Programs that move files about.

/// They copy or move whole files and folders, whatever those hold.
pub const COPIERS: &[&str] = &["cp", "ditto", "install", "mv", "rsync", "scp", "tar", "unzip", "zip"];
/// They take the files that they name out of the next commit. Each row is as
/// [`Invocation::is_like`](crate::Invocation::is_like) takes it.
pub const WITHDRAWALS: &[&[&str]] =
    &[&["rm"], &["shred"], &["unlink"], &["git", "checkout"], &["git", "reset"], &["git", "restore"], &["git", "rm"]];
/// The files that say what git leaves out.
pub const IGNORE_FILES: &[&str] = &[".gitignore", "exclude"];
/// They push the current branch to a repository that they make.
pub const PUSHERS: &[&[&str]] = &[&["gh", "repo", "create", "--push"]];
/// They may take commits out of the current branch.
pub const REWRITERS: &[&[&str]] = &[
    &["git", "commit", "--amend"],
    &["git", "filter-branch"],
    &["git", "filter-repo"],
    &["git", "rebase"],
    &["git", "reset"],
];
/// They bring changes into the working tree that no file there shows yet.
pub const PATCHERS: &[&[&str]] =
    &[&["git", "am"], &["git", "apply"], &["git", "stash", "apply"], &["git", "stash", "pop"], &["patch"]];
/// Parts of the names of git's filters that encrypt a file on its way into the repository.
pub const ENCRYPTING_FILTERS: &[&str] = &["cipher", "crypt", "git-age", "openssl", "sops", "strongbox", "vault"];
