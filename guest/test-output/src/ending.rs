//! The lines that an agent's tool adds to a command's own output. Pi's follow it, and are taken off. Those of the other
//! agents stand near either end, or in the place of what was cut.

use crate::Termination;
use crate::pattern::matches;

/// How many lines at either end may be the tool's own.
const EDGE_LINES: usize = 6;

const STOPS: &[(&str, Termination)] = &[
    // Codex
    ("command timed out after <n> milliseconds$", Termination::Timeout),
    ("aborted by user after <n>", Termination::Abort),
    ("Process running with session ID <n>$", Termination::Abort),
    ("Script running with cell ID <n>$", Termination::Abort),
    // Claude Code
    ("Command timed out after <n>m", Termination::Timeout),
    ("Command timed out after <n>s$", Termination::Timeout),
    ("[Request interrupted by user", Termination::Abort),
    // OpenCode
    ("* tool terminated command after exceeding timeout", Termination::Timeout),
    ("User aborted the command$", Termination::Abort),
    // Gemini CLI
    ("Command was automatically cancelled because", Termination::Timeout),
    ("Command was cancelled by user", Termination::Abort),
];

/// These come before what is left of the output.
const LEADING_CUTS: &[&str] = &["Output too large", "Total output lines: <n>$"];
/// These may stand anywhere. Each has the word `truncated`.
const CUTS: &[&str] = &[
    // Codex
    "Warning: truncated output (",
    "*…<n> tokens truncated…",
    "*…<n> chars truncated…",
    // Claude Code
    "... [<n> lines truncated] ...$",
    "... [<n> characters truncated] ...$",
    "(Results are truncated.",
    // OpenCode
    "...output truncated...$",
    // Gemini CLI
    "IMPORTANT: The file content has been truncated.$",
];

/// Whether a result says in its text that its tool has cut it.
pub fn says_cut(text: &str) -> bool {
    let fits = |patterns: &[&str], line: &str| patterns.iter().any(|it| matches(it.as_bytes(), line.as_bytes()));
    let word = memchr::memmem::Finder::new("truncated");
    let has_word = |text: &str| word.find(text.as_bytes()).is_some();
    text.lines().take(EDGE_LINES).any(|line| fits(LEADING_CUTS, line))
        || has_word(text) && text.lines().any(|line| has_word(line) && fits(CUTS, line))
}

fn stop_near_an_end(text: &str) -> Option<Termination> {
    let mut edges = text.lines().take(EDGE_LINES).chain(text.lines().rev().take(EDGE_LINES));
    edges.find_map(|line| Some(STOPS.iter().find(|(pattern, _)| matches(pattern.as_bytes(), line.as_bytes()))?.1))
}

pub(crate) struct Ending<'a> {
    /// What the command itself printed.
    pub output: &'a str,
    pub termination: Termination,
    /// Pi gave a failing exit status.
    pub exited_with_error: bool,
    /// Pi said that it cut the output. For a failed or stopped command, only this notice may say so.
    pub truncated: bool,
}

impl Ending<'_> {
    pub fn read(text: &str) -> Ending<'_> {
        let mut output = text;
        let mut take = |pattern: &str| {
            let trimmed = output.trim_ascii_end();
            let (before, last) = trimmed.rsplit_once('\n').unwrap_or(("", trimmed));
            let found = matches(pattern.as_bytes(), last.as_bytes());
            if found {
                output = before.strip_suffix('\n').unwrap_or(before);
            }
            found
        };
        let termination = if take("Command timed out after <n>") {
            Termination::Timeout
        } else if take("Command aborted$") || take("Command terminated without an exit code$") {
            Termination::Abort
        } else {
            stop_near_an_end(text).unwrap_or(Termination::Normal)
        };
        let exited_with_error = take("Command exited with code <1+>$");
        let truncated = take("[Showing l*]$");
        Ending { output, termination, exited_with_error, truncated }
    }
}
