//! As much of a simple command as it takes to find its program.

use context_gateway_shell::{self as shell, Link, Word};

/// One simple command, which may be empty.
pub(super) struct Stage<'a> {
    /// Its words, without redirections and outer quotes.
    pub words: Vec<&'a str>,
    /// It sends some of its output to a file.
    pub diverts_output: bool,
    pub link: Link,
}

pub(super) fn stages(line: &str) -> Vec<Stage<'_>> {
    let stages = shell::stages(line).into_iter().map(|stage| Stage {
        words: stage.words.iter().map(Word::inside_quotes).collect(),
        diverts_output: stage.outputs().next().is_some(),
        link: stage.link,
    });
    stages.collect()
}
