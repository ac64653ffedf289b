//! What the parser says about one shell result.

/// Declares an enum whose cases have documented names for counters and reports.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$case_doc:meta])* $case:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$case_doc])* $case,)+
        }

        impl $name {
            /// The name used in counters and reports.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$case => $text,)+
                }
            }
        }
    };
}

/// The parser's reading of one shell result. It holds no text from the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assessment {
    /// How much of the output was understood.
    pub classification: Classification,
    /// The tool that wrote the output.
    pub format: Format,
    /// How the command ended, from Pi's closing line.
    pub termination: Termination,
    /// The output was so long that only its two ends were read.
    pub scan_limited: bool,
    /// Whether a compact view could stand in for the output.
    pub delivery: Delivery,
    /// The bytes that the compact view would save; 0 unless the output is a compact candidate.
    pub compact_saves_bytes: usize,
    /// Whether the run passed. Always unknown unless `is_test_or_build`.
    pub verdict: Verdict,
    /// The result is that of a test or build run, and not, say, of printing an old log.
    pub is_test_or_build: bool,
    /// The run failed while the command reported success.
    pub hidden_failure: bool,
}

named_enum! {
    /// How much of the output was understood.
    Classification {
        /// One format, whole, with a closing summary that agrees with the exit status.
        Recognised = "recognised",
        /// A known format, but something is missing or in doubt.
        Partial = "partial",
        /// No known format.
        Unrecognised = "unrecognised",
    }
}

named_enum! {
    /// The tool that wrote the output.
    Format {
        /// `bun test`.
        BunTest = "bun-test",
        /// The Test Anything Protocol, and the same summary from the default reporter of `node --test`.
        Tap = "tap",
        /// `tsc` and `tsgo`.
        TypeScript = "typescript",
        /// Cargo, with rustc and the test harness.
        Cargo = "cargo",
        /// pytest.
        Pytest = "pytest",
        /// `go test` and the Go compiler.
        GoTest = "go-test",
        /// Jest.
        Jest = "jest",
        /// Vitest.
        Vitest = "vitest",
        /// More than one of these.
        Mixed = "mixed",
        /// None of these.
        Unknown = "unknown",
    }
}

named_enum! {
    /// How the command ended.
    Termination {
        /// It exited, with any status.
        Normal = "normal",
        /// Pi stopped it at its time limit.
        Timeout = "timeout",
        /// The user or a signal stopped it.
        Abort = "abort",
    }
}

named_enum! {
    /// Whether a test or build run passed.
    Verdict {
        /// A success line and a clean exit, with nothing cut that could hide a failure.
        Passed = "passed",
        /// The output or the exit status shows a failure.
        Failed = "failed",
        /// Neither is shown.
        Unknown = "unknown",
    }
}

named_enum! {
    /// Why no compact view could stand in for the output. The first that applies is given.
    PassthroughReason {
        /// Pi cut the output.
        UpstreamTruncated = "upstream-truncated",
        /// The command timed out or was aborted.
        TerminationNotNormal = "termination-not-normal",
        /// The output is partial or unrecognised.
        ParserNotComplete = "parser-not-complete",
        /// Other commands may have written part of the output.
        CompoundCommand = "compound-command",
        /// The command was not seen.
        CommandScopeUnknown = "command-scope-unknown",
        /// The compact view would itself be over the inline budget.
        CompactBudgetExceeded = "compact-budget-exceeded",
    }
}

/// Whether a compact view could stand in for the output. This is advice: no result is changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// It could.
    CompactCandidate,
    /// It could not.
    Passthrough(PassthroughReason),
}

impl Delivery {
    /// The name of the reason for the decision.
    pub fn name(self) -> &'static str {
        match self {
            Self::CompactCandidate => "recognised-complete",
            Self::Passthrough(reason) => reason.name(),
        }
    }
}
