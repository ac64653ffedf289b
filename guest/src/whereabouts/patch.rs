//! Reads a patch that git has printed with [`Patch::OPTIONS`].

/// Text that a patch adds in one place.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Added {
    pub commit: Option<String>,
    /// From the top of the repository. Absent for a commit's message.
    pub file: Option<String>,
    pub text: Vec<u8>,
}

/// The changes of the working tree or the index, or of one commit.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Patch {
    pub added: Vec<Added>,
    /// The lines that go, from all files.
    pub removed: Vec<u8>,
}

impl Patch {
    /// With `>` and `<` as marks, no line of a file can pass for a header. The rest undoes what a config may say, and
    /// keeps git from running a program to show a file.
    pub const OPTIONS: &[&str] = &[
        "--patch",
        "--unified=0",
        "--inter-hunk-context=0",
        "--output-indicator-new=>",
        "--output-indicator-old=<",
        "--dst-prefix=b/",
        "--find-renames",
        "--ignore-submodules=all",
        "--no-color",
        "--no-ext-diff",
        "--no-relative",
        "--no-textconv",
    ];
    /// For `git log`: the hash, then the message with each line indented.
    pub const LOG_FORMAT: &str = "--format=commit %h%n%w(0,1,1)%B";

    /// One for each commit, or just one if the output has no commits.
    pub fn read(output: &[u8]) -> Vec<Self> {
        let (mut patches, mut commit) = (vec![Self::default()], None);
        // A merge has a column of marks for each parent, and only a line that none of them has is its own.
        let mut is_in_merge = false;
        for line in output.split_inclusive(|&byte| byte == b'\n') {
            is_in_merge =
                line.starts_with(b"@@@") || (is_in_merge && line.first().is_some_and(|it| b"+- \\".contains(it)));
            if let Some(hash) = line.strip_prefix(b"commit ") {
                commit = Some(String::from_utf8_lossy(hash.trim_ascii()).into_owned());
                let message = Added { commit: commit.clone(), ..Added::default() };
                patches.push(Self { added: vec![message], removed: Vec::new() });
                continue;
            }
            let Self { added, removed } = patches.last_mut().expect("there is one from the start");
            match (line, added.last_mut()) {
                ([b'+', b'+', text @ ..], Some(place)) if is_in_merge => place.text.extend_from_slice(text),
                _ if is_in_merge => {}
                ([b'>' | b' ', text @ ..], Some(place)) => place.text.extend_from_slice(text),
                ([b'<', text @ ..], _) => removed.extend_from_slice(text),
                ([b'+', b'+', b'+', b' ', name @ ..], _) => {
                    added.push(Added { commit: commit.clone(), file: Some(file_named(name)), text: Vec::new() })
                }
                _ => {}
            }
        }
        patches
    }
}

/// Git ends a name that has a blank with a tab, and quotes one that has a control character or a quote.
fn file_named(header: &[u8]) -> String {
    let name = String::from_utf8_lossy(header);
    let name = name.trim_end_matches(['\n', '\t']);
    let name = serde_json::from_str(name).unwrap_or_else(|_| name.trim_matches('"').to_owned());
    name.strip_prefix("b/").unwrap_or(&name).to_owned()
}
