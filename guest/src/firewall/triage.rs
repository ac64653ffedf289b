//! Which findings in a repository's files are worth a person's time. A live session uses none of this: a comment must
//! not be able to show a secret to a provider.

use context_gateway_scanner::Finding;
use memchr::memmem;

use crate::words::of_name;
use crate::workplace::{components, stem_and_extension};

/// The comments by which other scanners are told that a line is harmless.
const ALLOW_THIS_LINE: &[&str] =
    &["gitleaks:allow", "pragma: allowlist secret", "trufflehog:ignore", "kingfisher:ignore", "ggignore"];
const ALLOW_NEXT_LINE: &str = "pragma: allowlist nextline secret";
/// How far from a finding its comment is looked for, so that time stays linear in a very long line.
const MAX_LINE_BYTES: usize = 4096;
/// These have a format, but anyone can make one for a test.
const SELF_MADE_KINDS: &[&str] = &["private-key", "jwt", "password-hash"];

/// A folder with one of these words in its name, such as `androidTest` or `test-utils`, holds no production settings.
const FIXTURE_WORDS: &[&str] = &[
    "test",
    "tests",
    "testing",
    "testdata",
    "testsuite",
    "testutil",
    "testutils",
    "unittest",
    "unittests",
    "fixture",
    "fixtures",
    "mock",
    "mocks",
    "snapshots",
    "example",
    "examples",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "fuzz",
];
/// Below these, a folder called `test` is an environment, and its logins are real.
const DEPLOYMENT_WORDS: &[&str] = &["deploy", "env", "envs", "environments", "infra", "overlays", "terraform"];
const DOCUMENT_EXTENSIONS: &[&str] = &["md", "mdx", "markdown", "rst", "adoc", "rdoc", "pod"];
const DOCUMENT_FOLDERS: &[&str] = &["doc", "docs"];
/// Rust keeps a file's tests at its end.
const INLINE_TESTS: &[&str] = &["\n#[cfg(test)]\nmod tests {", "\n#[cfg(test)]\r\nmod tests {"];

/// The offset from which a file is a test or a fixture, by more signs than a live session trusts.
pub(super) fn start_of_fixture(path: &str, text: &[u8]) -> Option<usize> {
    let words: Vec<_> = folders(path).flat_map(of_name).collect();
    let has = |listed: &[&str]| words.iter().any(|word| listed.contains(&word.as_str()));
    if has(FIXTURE_WORDS) && !has(DEPLOYMENT_WORDS) {
        return Some(0);
    }
    INLINE_TESTS.iter().filter(|_| path.ends_with(".rs")).find_map(|opening| memmem::find(text, opening.as_bytes()))
}

pub(super) fn is_documentation(path: &str) -> bool {
    DOCUMENT_EXTENSIONS.contains(&stem_and_extension(path).1.as_str())
        || folders(path).any(|folder| DOCUMENT_FOLDERS.contains(&folder))
}

/// The folders above a project say nothing, so an absolute path has none.
fn folders(path: &str) -> impl Iterator<Item = &str> {
    components(path).rev().skip(1).filter(move |_| !path.starts_with('/'))
}

/// Whether a finding in a test, a fixture or an example may have been made for it.
pub(super) fn is_made_for_tests(found: &Finding, title: &str) -> bool {
    !found.is_certain || SELF_MADE_KINDS.contains(&&*found.kind) || title.split(' ').any(|word| word == "test")
}

/// Whether a comment allows the finding that begins at `start`.
pub(super) fn is_allowed_by_comment(text: &[u8], start: usize) -> bool {
    let (before, after) = text.split_at(start);
    let ends_line = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let mut earlier = before[start.saturating_sub(MAX_LINE_BYTES)..].rsplit(ends_line);
    let mut later = after[..after.len().min(MAX_LINE_BYTES)].split(ends_line);
    let holds = |line: &[u8], comment: &str| memmem::find(line, comment.as_bytes()).is_some();
    let allows = |line: &[u8]| ALLOW_THIS_LINE.iter().any(|comment| holds(line, comment));
    if earlier.next().is_some_and(allows) || later.next().is_some_and(allows) {
        return true;
    }
    let mut earlier = earlier.filter(|line| !line.is_empty());
    // The body of a private key starts below the line on which a comment can stand.
    let mut above = earlier.next().unwrap_or_default();
    if holds(above, "-----BEGIN") {
        if allows(above) {
            return true;
        }
        above = earlier.next().unwrap_or_default();
    }
    holds(above, ALLOW_NEXT_LINE)
}
