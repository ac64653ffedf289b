//! The lines that Pi's shell tool adds after a command's own output.

use crate::Termination;
use crate::pattern::matches;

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
            Termination::Normal
        };
        let exited_with_error = take("Command exited with code <1+>$");
        let truncated = take("[Showing l*]$");
        Ending { output, termination, exited_with_error, truncated }
    }
}
