//! What a command line says about how far its exit status and its output can be trusted.

mod programs;
mod stage;

use context_gateway_shell::programs::interpreters::SHELLS;
use context_gateway_shell::{Link, file_name};
use programs::{Job, Purpose};
use stage::{Stage, stages};

/// Whether a command line is one command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CommandScope {
    /// The command was not seen.
    #[default]
    Unknown,
    /// It is not compound.
    Simple,
    /// It holds a line break, `;`, `|`, a backtick, `&&` or `$(`, even inside quotes.
    Compound,
}

impl CommandScope {
    /// The name used in counters and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Simple => "simple",
            Self::Compound => "compound",
        }
    }
}

/// What is kept about a shell command between its call and its result: never the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// Whether it is one command.
    pub scope: CommandScope,
    /// It holds a pipeline.
    pub piped: bool,
    /// It names a test runner, a compiler, a linter, or a script named for one of these.
    pub runs_tests_or_build: bool,
    /// It runs the project's code, so test or compiler output is its own and not an old log.
    pub(crate) runs_project_code: bool,
    /// It runs tests, so a finished build is not yet a success.
    pub(crate) expects_tests: bool,
    /// A failing exit status may be that of a later command, such as a `grep` without a match.
    pub(crate) ends_in_other_command: bool,
    /// Its last job can fail without printing an error.
    pub(crate) fails_silently: bool,
    /// Its last job is one whose success line the output shows: the tests, if it runs any.
    ends_in_verdict: bool,
    /// Set if the exit status can hide a failure, as in `cargo test | tail`. It says how much of the output is left to
    /// judge by.
    pub(crate) masked: Option<View>,
}

/// How much of a run's output reaches the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    Whole,
    /// All of it if the result has fewer lines than this; else a failure may be missing.
    UpTo(u32),
    /// This many of its last lines.
    Last(u32),
    /// Too little to rule out a failure.
    Unreliable,
}

impl Command {
    /// Reads a command line in POSIX shell syntax.
    pub fn classify(command: &str) -> Command {
        let compound = command.contains(['\n', ';', '|', '`']) || command.contains("&&") || command.contains("$(");
        let stages = with_inline_scripts(stages(command));
        let mut classified = Command {
            scope: if compound { CommandScope::Compound } else { CommandScope::Simple },
            piped: stages.iter().any(|stage| stage.link == Link::Pipe),
            ..Command::default()
        };

        let mut jobs: Vec<(usize, Job)> =
            stages.iter().enumerate().filter_map(|(at, stage)| Some((at, programs::job(&stage.words)?))).collect();
        if jobs.iter().any(|(_, job)| job.purpose != Purpose::Unclear) {
            jobs.retain(|(_, job)| job.purpose != Purpose::Unclear);
            classified.runs_tests_or_build = true;
        }
        if let (Some(&(first, _)), Some(&(last, last_job))) = (jobs.first(), jobs.last()) {
            classified.runs_project_code = true;
            classified.expects_tests = jobs.iter().any(|(_, job)| job.purpose == Purpose::Tests);
            classified.ends_in_other_command = stages.iter().skip(last + 1).any(can_fail);
            classified.fails_silently = last_job.fails_silently;
            classified.ends_in_verdict = !classified.expects_tests || last_job.purpose == Purpose::Tests;
            classified.masked = masked_status_view(&stages, first, last, last_job);
        }
        classified
    }

    /// Whether nothing in it can fail after the last success line.
    pub(crate) fn ends_with_its_summary(self) -> bool {
        self.ends_in_verdict && !self.fails_silently && !self.ends_in_other_command && self.masked.is_none()
    }
}

/// Puts the commands of each `sh -c SCRIPT` after it, as if it were a group in parentheses.
fn with_inline_scripts(stages: Vec<Stage>) -> Vec<Stage> {
    let mut all = Vec::new();
    for stage in stages {
        let shell = stage.words.iter().position(|word| SHELLS.contains(&file_name(word)));
        let mut options = stage.words.iter().skip(shell.unwrap_or(usize::MAX));
        let script = options.find(|word| ["-c", "-ec", "-lc"].contains(word)).and_then(|_| options.next());
        if let Some(&script) = script {
            let closing = Stage { words: Vec::new(), ..stage };
            all.push(Stage { link: Link::Boundary, ..stage });
            all.extend(stage::stages(script));
            all.push(closing);
        } else {
            all.push(stage);
        }
    }
    all
}

fn program<'a>(stage: &Stage<'a>) -> Option<&'a str> {
    stage.words.first().map(|word| file_name(word))
}

fn can_fail(stage: &Stage) -> bool {
    program(stage).is_some_and(|name| {
        ![":", "}", "cat", "done", "echo", "exit", "fi", "head", "printf", "sort", "tail", "tee", "true", "wc"]
            .contains(&name)
    })
}

/// `first` and `last` are the stages that hold the first and the last job. Groups are not tracked: whatever follows
/// the first job is taken to apply to it, which can only withhold a pass.
fn masked_status_view(stages: &[Stage], first: usize, last: usize, last_job: Job) -> Option<View> {
    let (before, from_first) = stages.split_at_checked(first)?;
    let through_last = || stages.iter().take(last + 1).flat_map(|stage| &stage.words);
    let pipefail = before.iter().any(|stage| stage.words.ends_with(&["pipefail"]) && !stage.words.contains(&"+o"));
    let end = from_first.iter().rposition(|stage| !stage.words.is_empty()).unwrap_or(0);
    let masks = |(at, stage): (usize, &Stage)| match stage.link {
        Link::Pipe => !pipefail,
        Link::Sequence => at < end,
        Link::Background => true,
        Link::And | Link::Substitution | Link::Boundary => false,
    };
    let first_mask = from_first.iter().enumerate().position(masks);

    let captured = before.last().is_some_and(|stage| stage.link == Link::Substitution);
    if captured || through_last().any(|word| ["!", "for", "until", "while"].contains(word)) {
        return Some(View::Unreliable);
    }
    // One success line cannot speak for several jobs, unless the others had to pass for the last to start.
    let is_masked_early = first + first_mask? < last;
    let has_unconfirmed_job = first < last && (is_masked_early || last_job.purpose != Purpose::Tests);
    // A run that `timeout` ends between two packages looks finished.
    let may_be_partial = through_last().any(|word| ["timeout", "xargs"].contains(word));
    let is_diverted = from_first.iter().any(|stage| stage.diverts_output || stage.link == Link::Background);
    if has_unconfirmed_job || may_be_partial || is_diverted {
        return Some(View::Unreliable);
    }

    let readers = from_first.iter().zip(from_first.iter().skip(1)).filter(|(writer, _)| writer.link == Link::Pipe);
    let mut cuts = readers.map(|(_, reader)| view_through(reader)).filter(|view| *view != View::Whole);
    Some(match (cuts.next(), cuts.next()) {
        (None, _) => View::Whole,
        (Some(View::Last(lines)), None) if last_job.scripted => View::UpTo(lines),
        (Some(view), None) => view,
        _ => View::Unreliable,
    })
}

fn view_through(filter: &Stage) -> View {
    let lines = match filter.words.get(1..) {
        Some([]) => Some(10),
        Some(["-n", count]) => line_count(count),
        Some([option]) => ["--lines=", "-n", "-"].iter().find_map(|prefix| line_count(option.strip_prefix(prefix)?)),
        _ => None,
    };
    match (program(filter), lines) {
        (Some("cat" | "tee"), _) => View::Whole,
        (Some("head"), Some(lines)) => View::UpTo(lines),
        (Some("tail"), Some(lines)) => View::Last(lines),
        _ => View::Unreliable,
    }
}

/// `+5` is not a count: `tail` reads it as a starting line.
fn line_count(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}
