//! Reads the verdict from the output of test runners and compilers.

mod assessment;

pub use assessment::{Assessment, Classification, Delivery, Format, PassthroughReason, Termination, Verdict};

/// Whether a command line is one command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CommandScope {
    /// The command was not seen.
    #[default]
    Unknown,
    /// One command.
    Simple,
    /// Several.
    Compound,
}

/// What is kept about a shell command between its call and its result: never the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// Whether it is one command.
    pub scope: CommandScope,
    /// It holds a pipe.
    pub piped: bool,
    /// It starts a test runner or a build.
    pub runs_tests_or_build: bool,
}

impl Command {
    /// Reads a command line.
    pub fn classify(command: &str) -> Command {
        let compound = ["\n", ";", "|", "`", "&&", "$("].iter().any(|mark| command.contains(mark));
        let scope = if compound { CommandScope::Compound } else { CommandScope::Simple };
        Command { scope, piped: command.contains('|'), runs_tests_or_build: false }
    }
}

/// One finished shell call.
pub struct Run<'a> {
    /// The command.
    pub command: Command,
    /// The result's text.
    pub output: &'a str,
    /// The host reported an error.
    pub is_error: bool,
    /// The host cut the output.
    pub upstream_truncated: bool,
    /// The budget for a compact view.
    pub max_inline_bytes: usize,
}

/// Reads one shell result. No format is known yet.
pub fn assess(run: &Run) -> Assessment {
    Assessment {
        classification: Classification::Unrecognised,
        format: Format::Unknown,
        termination: Termination::Normal,
        scan_limited: false,
        delivery: Delivery::Passthrough(PassthroughReason::ParserNotComplete),
        compact_saves_bytes: 0,
        verdict: Verdict::Unknown,
        is_test_or_build: run.command.runs_tests_or_build,
        hidden_failure: false,
    }
}
