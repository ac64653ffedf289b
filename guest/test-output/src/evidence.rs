//! Gathers what the lines of an output say.

use crate::pattern::matches;
use crate::rules::{ANYWHERE, Outcome, Signal};
use crate::{Format, line};

/// Longer output is read at its two ends only, half of this each.
const MAX_SCAN_BYTES: usize = 1 << 20;

/// How far the run had got at the current line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Before any summary, or at work again after one.
    #[default]
    Working,
    /// Tests began and have no summary yet.
    Testing,
    /// After a closing summary.
    Closed,
}

#[derive(Default)]
pub(crate) struct Evidence {
    pub format: Option<Format>,
    pub scan_limited: bool,
    pub lines: usize,
    pub phase: Phase,
    /// A known tool printed a result or an error, and not only progress.
    pub shows_run: bool,
    /// Set if tests passed: the number of the first line that must be visible to rule out a failure. It is negative if
    /// that line is above the start of the output.
    pub tests_passed: Option<isize>,
    pub built: bool,
    /// A tool said that the run failed.
    pub failure: bool,
    pub diagnostic: Seen,
    pub suspect: Seen,
    pub generic_error: Seen,
    /// An unknown line after the last summary speaks of an error.
    pub doubt_after_summary: bool,
    /// Something other than its known trailer follows the last summary.
    pub text_after_summary: bool,
    pub has_unknown_line: bool,
    /// The bytes of summaries and warnings: the compact view of a run that did not fail.
    pub summary_bytes: usize,
    /// The bytes of the other lines that are not routine, which the view of a failed run has too.
    pub detail_bytes: usize,
    /// The last command line that a package manager said it would run.
    pub script: Vec<u8>,
    broken_pipe: bool,
    tap_plan: Option<usize>,
    tap_points: usize,
}

/// Whether a kind of error line was seen.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Seen {
    #[default]
    Never,
    /// Only before a success line.
    BeforeSuccess,
    /// With no success line after it.
    Last,
}

impl Evidence {
    pub fn gather(output: &str) -> Evidence {
        let output = output.as_bytes();
        let mut evidence = Evidence { scan_limited: output.len() > MAX_SCAN_BYTES, ..Evidence::default() };
        if evidence.scan_limited {
            let (head, rest) = output.split_at(MAX_SCAN_BYTES / 2);
            let (_, tail) = rest.split_at(rest.len() - MAX_SCAN_BYTES / 2);
            // Half a line can say the opposite of the whole.
            evidence.scan(head.split_at(memchr::memrchr(b'\n', head).unwrap_or(0)).0);
            evidence.scan(tail.split_at(memchr::memchr(b'\n', tail).unwrap_or(tail.len())).1);
        } else {
            evidence.scan(output);
        }
        evidence
    }

    /// Whether any line says what failed.
    pub fn explains_failure(&self) -> bool {
        [self.diagnostic, self.suspect, self.generic_error] != [Seen::Never; 3]
    }

    fn scan(&mut self, mut rest: &[u8]) {
        let mut buffer = Vec::new();
        while !rest.is_empty() {
            let raw;
            (raw, rest) = rest.split_at(memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1));
            let line = line::visible(raw, &mut buffer);
            if let [b'>' | b'$', b' ', script @ ..] = line {
                script.clone_into(&mut self.script);
            }
            match line::read(line) {
                Some((format, signal)) => {
                    self.note_format(format, signal);
                    self.count_bytes(signal, line.len() + 1);
                    self.take(signal, line);
                }
                None => {
                    self.has_unknown_line = true;
                    self.add_detail(line.len() + 1);
                    self.doubt_after_summary |= self.phase == Phase::Closed && mentions_error(line);
                }
            }
            self.lines += 1;
        }
    }

    fn note_format(&mut self, format: Format, signal: Signal) {
        if format != Format::Unknown {
            self.format = Some(if self.format.is_none_or(|seen| seen == format) { format } else { Format::Mixed });
            self.shows_run |= matches!(
                signal,
                Signal::Passed(_) | Signal::Closed | Signal::Failure | Signal::FailedSummary | Signal::Diagnostic
            ) || signal == Signal::Plan && self.tap_points > 0;
        }
    }

    fn count_bytes(&mut self, signal: Signal, bytes: usize) {
        use Signal::*;
        match signal {
            Noise | Progress | Start | Point(Outcome::Pass | Outcome::Skip) | SomePassed(ANYWHERE) => {}
            Diagnostic | Suspect | GenericError | Crash | BrokenPipe | Point(Outcome::Fail) => self.add_detail(bytes),
            Note | SomePassed(_) | Passed(_) | Closed | Built | Failure | FailedSummary | Plan => {
                self.summary_bytes += bytes
            }
        }
    }

    fn add_detail(&mut self, bytes: usize) {
        self.detail_bytes += bytes;
        self.text_after_summary |= self.phase == Phase::Closed;
    }

    fn take(&mut self, signal: Signal, line: &[u8]) {
        match signal {
            Signal::Noise | Signal::Note => {}
            Signal::Progress if self.phase == Phase::Closed => self.phase = Phase::Working,
            Signal::Progress => {}
            Signal::Start => (self.phase, self.tap_plan, self.tap_points) = (Phase::Testing, None, 0),
            Signal::BrokenPipe => (self.phase, self.broken_pipe) = (Phase::Testing, true),
            Signal::SomePassed(lines_above) => self.note_passed(lines_above),
            Signal::Passed(lines_above) => {
                self.note_passed(lines_above);
                self.close();
            }
            Signal::Closed => self.close(),
            Signal::Built => {
                self.built = true;
                self.succeed();
                self.close();
            }
            Signal::Failure => self.failure = true,
            Signal::FailedSummary => {
                self.failure = true;
                self.close();
            }
            Signal::Diagnostic => self.diagnostic = Seen::Last,
            Signal::Crash if self.broken_pipe => {}
            Signal::Suspect | Signal::Crash => self.suspect = Seen::Last,
            Signal::GenericError if self.phase == Phase::Testing => {}
            Signal::GenericError => self.generic_error = Seen::Last,
            Signal::Plan => {
                let digits = line.iter().skip("1..".len()).take_while(|byte| byte.is_ascii_digit());
                let push =
                    |count: usize, digit: &u8| count.saturating_mul(10).saturating_add(usize::from(digit - b'0'));
                self.tap_plan = Some(digits.fold(0, push));
                self.check_plan();
            }
            Signal::Point(outcome) => {
                match outcome {
                    // A bare TAP stream has no totals, so each point must be in view.
                    Outcome::Pass => self.note_passed(ANYWHERE),
                    Outcome::Skip => {}
                    Outcome::Fail => (self.failure, self.diagnostic) = (true, Seen::Last),
                }
                self.tap_points += 1;
                self.check_plan();
            }
        }
    }

    fn note_passed(&mut self, lines_above: u8) {
        let first_needed =
            if lines_above == ANYWHERE { isize::MIN } else { self.lines as isize - isize::from(lines_above) };
        self.tests_passed = self.tests_passed.max(Some(first_needed));
        self.succeed();
    }

    fn succeed(&mut self) {
        for seen in [&mut self.diagnostic, &mut self.suspect, &mut self.generic_error] {
            if *seen == Seen::Last {
                *seen = Seen::BeforeSuccess;
            }
        }
    }

    fn close(&mut self) {
        self.phase = Phase::Closed;
        self.doubt_after_summary = false;
        self.text_after_summary = false;
    }

    /// A plan may come first or last; the stream is whole when it has as many points.
    fn check_plan(&mut self) {
        if self.tap_plan == Some(self.tap_points) {
            (self.tap_plan, self.tap_points) = (None, 0);
            self.close();
        } else {
            self.phase = Phase::Testing;
        }
    }
}

fn mentions_error(line: &[u8]) -> bool {
    ["*rror", "*ERR", "*ailed", "*FAIL"].iter().any(|pattern| matches(pattern.as_bytes(), line))
}
