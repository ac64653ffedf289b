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
