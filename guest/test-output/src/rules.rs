//! The lines that each tool prints, as data.

use crate::Format::{self, BunTest, Cargo, GoTest, Jest, Pytest, Tap, TypeScript, Unknown, Vitest};
use Signal::*;

/// What a line says about a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signal {
    /// Says nothing about the verdict, and a compact view leaves it out.
    Noise,
    /// Says nothing about the verdict, but a compact view keeps it.
    Note,
    /// Work goes on, so an earlier summary was not the last word.
    Progress,
    /// Tests begin, and a summary must follow.
    Start,
    /// Some tests passed. The number says how many lines above this one must be visible to rule out a failure, which
    /// matters when the output went through `tail`.
    SomePassed(u8),
    /// A `SomePassed` that is also the closing summary.
    Passed(u8),
    /// A closing summary that does not itself say whether any test passed.
    Closed,
    /// A build finished.
    Built,
    /// The run failed.
    Failure,
    /// A `Failure` that is also the closing summary.
    FailedSummary,
    /// One test or one piece of code failed.
    Diagnostic,
    /// Looks like a `Diagnostic`, but a passing test may well print it.
    Suspect,
    /// An error that counts only outside the tests, whose own logging looks the same.
    GenericError,
    /// A process died of an uncaught error.
    Crash,
    /// `head` closed the pipe: the run is unfinished, and the crash that follows is not its own.
    BrokenPipe,
    /// TAP's `1..N`.
    Plan,
    /// A TAP result at the top level, which counts towards the plan.
    Point(Outcome),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Pass,
    Skip,
    Fail,
}

/// For [`Signal::SomePassed`]: a failure can be anywhere above, so no `tail` is long enough.
pub(crate) const ANYWHERE: u8 = u8::MAX;

/// A line pattern (see `pattern`), the only format that prints it or else `Unknown`, and its meaning.
pub(crate) type Rule = (&'static str, Format, Signal);

/// The first match wins. A pattern that starts with a space takes any indentation; the others take none.
pub(crate) const ANCHORED: &[Rule] = &[
    // Bun
    ("bun test v<n>", BunTest, Start),
    ("(pass) ", BunTest, Progress),
    ("(skip) ", BunTest, Noise),
    ("(fail) ", BunTest, Diagnostic),
    ("# Unhandled error between tests", BunTest, Diagnostic),
    (" <1+> pass$", BunTest, SomePassed(0)),
    (" <1+> fail$", BunTest, Failure),
    (" 0 fail$", BunTest, Note),
    (" <1+> error$", Unknown, Failure),
    (" <1+> errors$", Unknown, Failure),
    ("Ran <n> test* across <n> file", BunTest, Closed),
    ("Bailed out after <n>", BunTest, Failure),
    ("The following filters did not match any test files", BunTest, Failure),
    // TAP, and the default reporter of `node --test`
    ("TAP version <n>", Tap, Start),
    ("1..<n>", Tap, Plan),
    ("ok <n> *# SKIP", Tap, Point(Outcome::Skip)),
    ("ok <n> *# skip", Tap, Point(Outcome::Skip)),
    ("ok <n> ", Tap, Point(Outcome::Pass)),
    ("ok <n>$", Tap, Point(Outcome::Pass)),
    ("ok - ", Tap, Point(Outcome::Pass)),
    ("not ok *# TODO", Tap, Point(Outcome::Skip)),
    ("not ok *# todo", Tap, Point(Outcome::Skip)),
    ("not ok ", Tap, Point(Outcome::Fail)),
    ("not ok$", Tap, Point(Outcome::Fail)),
    (" not ok *# TODO", Tap, Noise),
    (" not ok <n>", Tap, Suspect),
    (" ok <n> - ", Tap, Noise),
    (" # Subtest: ", Tap, Noise),
    (" ---$", Unknown, Noise),
    (" ...$", Unknown, Noise),
    (" duration_ms: <n>", Unknown, Noise),
    (" type: 'test'$", Unknown, Noise),
    ("Bail out!", Tap, Failure),
    ("# pass <1+>$", Tap, SomePassed(0)),
    ("# fail <1+>$", Tap, FailedSummary),
    ("# fail 0$", Tap, Closed),
    ("# ok$", Tap, Closed),
    ("# cancelled <1+>$", Tap, Failure),
    ("# Error: *coverage does not meet", Tap, Failure),
    ("ℹ pass <1+>$", Tap, SomePassed(0)),
    ("ℹ fail <1+>$", Tap, FailedSummary),
    ("ℹ fail 0$", Tap, Closed),
    ("ℹ cancelled <1+>$", Tap, Failure),
    ("ℹ Error: *coverage does not meet", Tap, Failure),
    ("# tests <n>$", Unknown, Note),
    ("# suites <n>$", Unknown, Note),
    ("# cancelled 0$", Unknown, Note),
    ("# skip* <n>$", Unknown, Note),
    ("# todo <n>$", Unknown, Note),
    ("# duration_ms <n>", Unknown, Note),
    ("ℹ * <n>", Unknown, Note),
    // Printed for a failing to-do test too, which does not fail the run.
    ("✖ failing tests:", Tap, Note),
    // TypeScript
    ("error TS<n>: ", TypeScript, Diagnostic),
    ("Found <1+> errors in the same file", TypeScript, FailedSummary),
    ("Found <n> error*, 0 remaining)", Unknown, Note),
    ("Found <1+> error", Unknown, FailedSummary),
    ("Found 0 errors.", TypeScript, Built),
    // Cargo and nextest
    (" Compiling * v<n>.", Cargo, Progress),
    (" Checking * v<n>.", Cargo, Progress),
    (" Downloaded * v<n>.", Cargo, Noise),
    (" Finished * target(s) in <n>", Cargo, Built),
    (" Running * (*deps", Cargo, Progress),
    (" Doc-tests ", Cargo, Progress),
    ("running <n> test$", Cargo, Start),
    ("running <n> tests$", Cargo, Start),
    ("test result: ok. <1+> passed", Cargo, Passed(0)),
    ("test result: ok. 0 passed", Cargo, Closed),
    ("test result: FAILED", Cargo, FailedSummary),
    ("test * ... ok$", Cargo, Progress),
    ("test * ... ignored", Cargo, Noise),
    ("test * ... FAILED", Cargo, Diagnostic),
    ("---- * stdout ----$", Cargo, Suspect),
    ("error[E<n>]", Cargo, Diagnostic),
    ("error: could not compile", Cargo, FailedSummary),
    ("error: aborting due to", Cargo, FailedSummary),
    ("error: test failed", Cargo, Failure),
    ("error: doctest failed", Cargo, Failure),
    ("error: test run failed", Cargo, Failure),
    ("error: <n> target* failed", Cargo, Failure),
    (" PASS [*s] ", Cargo, Progress),
    (" Summary [*] * run:* <1+> failed", Cargo, FailedSummary),
    (" Summary [*] * run: <1+> passed", Cargo, Passed(0)),
    // pytest
    ("=* test session starts =", Pytest, Start),
    ("=* FAILURES =", Pytest, Diagnostic),
    ("=* ERRORS =", Pytest, Diagnostic),
    ("=* <1+> failed* in <n>.<n>", Pytest, FailedSummary),
    ("=* <1+> error* in <n>.<n>", Pytest, FailedSummary),
    // An interrupted run ends in a clean summary, three lines below its banner.
    ("=* <1+> passed* in <n>.<n>", Pytest, Passed(3)),
    ("=* in <n>.<n>s =", Pytest, Closed),
    ("<1+> failed* in <n>.<n>", Pytest, FailedSummary),
    ("<1+> error* in <n>.<n>", Pytest, FailedSummary),
    ("<n> *, <1+> error* in <n>.<n>", Pytest, FailedSummary),
    ("<1+> passed* in <n>.<n>", Pytest, Passed(3)),
    ("<n> skipped* in <n>.<n>", Pytest, Closed),
    ("<n> deselected* in <n>.<n>", Pytest, Closed),
    ("no tests ran in <n>.<n>", Pytest, Closed),
    ("FAILED *.py::", Pytest, Diagnostic),
    ("ERROR *.py::", Pytest, Diagnostic),
    ("ERROR: file or directory not found", Pytest, Failure),
    ("ERROR: not found: ", Pytest, Failure),
    ("ERROR: usage: ", Pytest, Failure),
    ("!!!*Interrupt", Pytest, Failure),
    ("!!!*Exit: ", Pytest, Failure),
    ("INTERNALERROR>", Pytest, Failure),
    ("ImportError while loading conftest", Pytest, Failure),
    ("FAIL Required test coverage", Pytest, Failure),
    // Go
    ("=== RUN ", GoTest, Start),
    ("=== PAUSE ", GoTest, Noise),
    ("=== CONT ", GoTest, Noise),
    (" --- PASS: ", GoTest, Progress),
    (" --- FAIL: ", GoTest, Diagnostic),
    ("? * [no test files]", GoTest, Noise),
    ("ok * [no tests to run]", GoTest, Closed),
    ("ok * (cached)", GoTest, Passed(0)),
    ("ok * <n>.<n>s", GoTest, Passed(0)),
    ("PASS$", Unknown, Noise),
    ("FAIL$", GoTest, FailedSummary),
    ("FAIL * <n>.<n>s$", GoTest, FailedSummary),
    ("FAIL * [* failed]$", GoTest, FailedSummary),
    ("panic: ", Unknown, Suspect),
    ("go: *cannot ", GoTest, GenericError),
    ("go: *not found", GoTest, GenericError),
    (r#"{"*"Action":"fail"*"Test":"#, GoTest, Diagnostic),
    (r#"{"*"Action":"fail""#, GoTest, FailedSummary),
    (r#"{"*"Action":"build-fail""#, GoTest, Diagnostic),
    (r#"{"*"Action":"run""#, GoTest, Start),
    (r#"{"*"Action":"pass"*"Test":"#, GoTest, SomePassed(ANYWHERE)),
    (r#"{"*"Action":"pass""#, GoTest, Closed),
    // Jest
    ("Test Suites: <1+> failed", Jest, Failure),
    ("Test Suites:* <n> total", Jest, Note),
    ("Tests: <1+> failed*, <n> total", Jest, FailedSummary),
    // A suite that did not load shows one line above, and a missed coverage threshold two.
    ("Tests:* <1+> passed, <n> total", Jest, Passed(2)),
    ("Tests:* <n> total", Jest, Closed),
    (" ● Test suite failed to run", Jest, Diagnostic),
    (" ● process.exit called with ", Jest, Diagnostic),
    ("Snapshots: <n> ", Unknown, Note),
    ("Time: <n>", Unknown, Note),
    ("Ran all test suites", Jest, Note),
    ("Jest: *threshold", Jest, Failure),
    ("No tests found, exiting with code 1", Jest, Failure),
    // Vitest
    (" RUN v<n>.", Vitest, Start),
    (" Test Files <1+> failed", Vitest, Failure),
    (" Test Files <n> ", Vitest, Note),
    (" Tests <1+> failed", Vitest, FailedSummary),
    (" Tests <1+> passed", Vitest, Passed(1)),
    (" Tests <n> skipped", Vitest, Closed),
    (" Tests no tests$", Vitest, Closed),
    (" Errors <1+> error", Vitest, Failure),
    (" Type Errors <1+> failed", Vitest, Failure),
    (" Type Errors no errors$", Vitest, Note),
    (" Start at <n>:", Unknown, Note),
    (" Duration <n>", Unknown, Note),
    (" ❯ *| <1+> failed", Vitest, Diagnostic),
    ("⎯* Failed ", Vitest, Diagnostic),
    ("⎯* Unhandled ", Vitest, Diagnostic),
    ("⎯* Startup Error", Vitest, Failure),
    ("ERROR: Coverage for ", Vitest, Failure),
    ("No test files found, exiting with code 1", Vitest, Failure),
    // Marks that several runners share
    (" PASS ", Unknown, Progress),
    (" ✓ ", Unknown, Progress),
    (" ✔ ", Unknown, Progress),
    (" FAIL *.", Unknown, Suspect),
    ("✖ <n> problem* (0 errors", Unknown, Note),
    ("✖ <n> problem", Unknown, Failure),
    (" ✖ ", Unknown, Suspect),
    (" ✗ ", Unknown, Suspect),
    (" ✘ ", Unknown, Suspect),
    (" ✕ ", Unknown, Suspect),
    (" × ", Unknown, Suspect),
    // What runs the tools, and other tools whose failure is plain
    ("> *@<n>.", Unknown, Progress),
    ("npm error", Unknown, Failure),
    ("npm ERR!", Unknown, Failure),
    (" ELIFECYCLE", Unknown, Failure),
    (" ERR_PNPM_", Unknown, Failure),
    (" [ELIFECYCLE]", Unknown, Failure),
    (" [ERR_PNPM_", Unknown, Failure),
    ("error Command failed", Unknown, Failure),
    ("error: script * exited with code", Unknown, Failure),
    (" ERROR run failed", Unknown, Failure),
    ("make*: * Error <n>$", Unknown, Failure),
    ("make*: * Stop.$", Unknown, Failure),
    ("ninja: build stopped", Unknown, Failure),
    ("BUILD FAILED", Unknown, Failure),
    ("Build FAILED", Unknown, Failure),
    ("[INFO] BUILD FAILURE", Unknown, Failure),
    ("error during build", Unknown, Failure),
    ("Failed to compile", Unknown, Failure),
    ("FAILED (*=<1+>", Unknown, Failure),
    ("<n> example*, <1+> failure", Unknown, Failure),
    (" <1+> failing$", Unknown, Failure),
    (" <1+> failed$", Unknown, Failure),
    ("warning", Unknown, Note),
    ("npm notice", Unknown, Noise),
    ("Error: write EPIPE", Unknown, BrokenPipe),
    ("error: ", Unknown, GenericError),
    ("Node.js v<n>.<n>.<n>$", Unknown, Crash),
    ("Segmentation fault", Unknown, Crash),
    ("Could not find '", Unknown, GenericError),
];

/// Tried when no anchored rule matches, on the rest of an unindented line from each colon.
pub(crate) const FROM_COLON: &[Rule] = &[
    (": error TS<n>: ", TypeScript, Diagnostic),
    (":<n>:<n> - error TS<n>: ", TypeScript, Diagnostic),
    (": error[E<n>]", Cargo, Diagnostic),
    (":<n>: error: ", Unknown, Suspect),
    (":<n>: fatal error: ", Unknown, Suspect),
    (": Aborted$", Unknown, Crash),
    (": Segmentation fault$", Unknown, Crash),
    (": command not found", Unknown, GenericError),
    (": not found$", Unknown, GenericError),
    (": No module named ", Unknown, GenericError),
];
