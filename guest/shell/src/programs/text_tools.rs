//! Programs that only read, pick from or rearrange text.

/// They print their arguments.
pub const ECHOES: &[&str] = &["echo", "printf"];
/// They print parts of the files that they are given.
pub const READERS: &[&str] =
    &["bat", "cat", "cut", "head", "less", "more", "nl", "sort", "strings", "tac", "tail", "uniq"];
/// The same, after a first operand that is no file.
pub const PATTERN_READERS: &[&str] = &["awk", "egrep", "grep", "jq", "rg", "sed", "yq"];
/// They pick lines, and print each whole, behind its path if there are several files.
pub const SEARCHERS: &[&str] = &["ack", "ag", "egrep", "grep", "rg"];
/// With these flags a searcher prints only names or counts.
pub const SUMMARY_FLAGS: &[&str] = &["-c", "-l", "-L", "-q", "--count", "--files", "--files-with-matches", "--quiet"];
/// They put a heading before each file that they quote.
pub const QUOTERS: &[&str] = &["git", "head", "tail"];
/// They take a part of each line, or decode it.
pub const EXTRACTORS: &[&str] = &["awk", "base64", "cut", "jq", "sed", "tr", "xargs", "yq"];
/// They pass lines on as they are.
pub const PASSERS: &[&str] = &[
    "ack", "ag", "bat", "cat", "egrep", "grep", "head", "less", "more", "nl", "rg", "sort", "strings", "tac", "tail",
    "tee", "uniq",
];
/// They list things by their names and ids, so a credential's word in a line says nothing of its other fields.
pub const LISTERS: &[&[&str]] = &[
    &["du"],
    &["find"],
    &["ls"],
    &["lsof"],
    &["ps"],
    &["docker", "images"],
    &["docker", "ps"],
    &["gh", "list"],
    &["git", "branch"],
    &["git", "log", "--format"],
    &["git", "log", "--oneline"],
    &["git", "log", "--pretty"],
    &["git", "ls-files"],
    &["git", "ls-remote"],
    &["git", "reflog"],
    &["kubectl", "get", "pods"],
    &["pip", "list"],
];
/// They print nothing.
pub const SILENT: &[&str] = &[
    ".", ":", "[", "cd", "chmod", "done", "export", "fi", "for", "mkdir", "set", "source", "test", "touch", "true",
    "unset", "}",
];
/// They print their input in another form.
pub const ENCODERS: &[&str] = &[
    "base32",
    "base64",
    "column",
    "dd",
    "fold",
    "hexdump",
    "md5",
    "md5sum",
    "od",
    "paste",
    "rev",
    "sha1sum",
    "sha256sum",
    "sha512sum",
    "shasum",
    "sponge",
    "tr",
    "xxd",
];
/// They print their input with text from their own arguments or variables put in.
pub const EDITORS: &[&str] = &["awk", "envsubst", "gawk", "gsed", "jq", "sed", "yq"];
/// They write their input to the files that they are given.
pub const WRITERS: &[&str] = &["sponge", "tee"];
/// They set variables.
pub const DECLARERS: &[&str] = &["declare", "export", "local", "readonly", "typeset"];
