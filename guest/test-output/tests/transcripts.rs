//! The parser on what the real tools print. `fixtures/regenerate.sh` makes the transcripts.

use context_gateway_test_output::{Assessment, Command, Format, Run, Verdict, assess};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TRANSCRIPTS: [(Format, &str); 8] = [
    (Format::BunTest, include_str!("fixtures/bun-test.txt")),
    (Format::Tap, include_str!("fixtures/tap.txt")),
    (Format::TypeScript, include_str!("fixtures/typescript.txt")),
    (Format::Cargo, include_str!("fixtures/cargo.txt")),
    (Format::Pytest, include_str!("fixtures/pytest.txt")),
    (Format::GoTest, include_str!("fixtures/go-test.txt")),
    (Format::Jest, include_str!("fixtures/jest.txt")),
    (Format::Vitest, include_str!("fixtures/vitest.txt")),
];

struct Case {
    format: Format,
    verdict: &'static str,
    is_error: bool,
    command: &'static str,
    output: &'static str,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (format, transcript) in TRANSCRIPTS {
        for run in transcript.split("@@ ").skip(1) {
            let (header, output) = run.split_once('\n').unwrap();
            let [verdict, status, command] = header.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{header}") };
            cases.push(Case { format, verdict, is_error: status != "0", command, output });
        }
    }
    cases
}

/// The runs that nothing filtered.
fn whole_runs(verdict: &str) -> Vec<Case> {
    let mut cases = cases();
    cases.retain(|case| case.verdict == verdict && case.command.split(" | ").skip(1).all(|filter| filter == "cat"));
    assert!(cases.len() >= TRANSCRIPTS.len());
    cases
}

fn judge(command: &str, output: &str, is_error: bool) -> Assessment {
    let command = Command::classify(command);
    assess(&Run { command, output, is_error, upstream_truncated: false, max_inline_bytes: 8192 })
}

#[test]
fn every_run_gets_its_verdict_and_format() {
    for Case { format, verdict, is_error, command, output } in cases() {
        let assessment = judge(command, output, is_error);
        assert!(assessment.is_test_or_build, "{command}");
        assert_eq!(assessment.verdict.name(), verdict, "{command}");
        assert_eq!(assessment.hidden_failure, verdict == "failed" && !is_error, "{command}");
        let may_be_unknown = verdict != "passed" && assessment.format == Format::Unknown;
        assert!(assessment.format == format || may_be_unknown, "{command}: {:?}", assessment.format);
    }
}

#[test]
fn windows_line_endings_change_no_verdict() {
    for case in cases() {
        let assessment = judge(case.command, &case.output.replace('\n', "\r\n"), case.is_error);
        assert_eq!(assessment.verdict.name(), case.verdict, "{}", case.command);
    }
}

#[test]
fn a_pipe_hides_no_failure() {
    for case in whole_runs("failed") {
        assert!(
            judge(&format!("{} 2>&1 | tee log", case.command), case.output, false).hidden_failure,
            "{}",
            case.command
        );
    }
}

#[test]
fn no_head_or_tail_of_a_failed_run_passes() {
    for case in whole_runs("failed") {
        let lines: Vec<&str> = case.output.split_inclusive('\n').collect();
        for count in 1..=lines.len() {
            for (filter, kept) in [("head", &lines[..count]), ("tail", &lines[lines.len() - count..])] {
                let command = format!("{} 2>&1 | {filter} -{count}", case.command);
                assert_ne!(judge(&command, &kept.concat(), false).verdict, Verdict::Passed, "{command}");
            }
        }
    }
}

#[test]
fn no_head_or_tail_of_a_passed_run_fails() {
    for case in whole_runs("passed") {
        let lines: Vec<&str> = case.output.split_inclusive('\n').collect();
        for count in 1..=lines.len() {
            for (filter, kept) in [("head", &lines[..count]), ("tail", &lines[lines.len() - count..])] {
                let command = format!("{} 2>&1 | {filter} -{count}", case.command);
                assert_ne!(judge(&command, &kept.concat(), false).verdict, Verdict::Failed, "{command}");
            }
        }
    }
}

#[test]
fn a_run_that_pi_cut_or_stopped_never_passes() {
    for case in whole_runs("passed") {
        for (ending, is_error) in [
            ("[Showing lines 501-2500 of 2500. Full output: /tmp/pi-bash-1.log]", false),
            ("Command timed out after 0.5 seconds", true),
            ("Command aborted", true),
        ] {
            let assessment = judge(case.command, &format!("{}\n\n{ending}", case.output), is_error);
            assert_eq!(assessment.verdict, Verdict::Unknown, "{}: {ending}", case.command);
        }
    }
}

#[test]
fn printing_an_old_log_is_not_a_run() {
    for case in cases() {
        let assessment = judge("cat test.log", case.output, false);
        assert!(!assessment.is_test_or_build && assessment.verdict == Verdict::Unknown, "{}", case.command);
    }
}

/// Real text cut at any character and spliced, with the characters that the parsers treat specially.
fn spliced(texts: Vec<&'static str>) -> impl Strategy<Value = String> {
    let piece = (prop::sample::select(texts), 0..200usize, 0..200usize)
        .prop_map(|(text, start, length)| text.chars().skip(start % (text.len() + 1)).take(length).collect());
    let marks =
        ["\x1b", "\x1b[", "\x1b]", "\r", "\n", "\\", "'", "\"", "<<", "$(", "|", "é", "1..99999999999999999999"];
    let mark = prop::sample::select(marks.to_vec()).prop_map(String::from);
    prop::collection::vec(prop_oneof![piece, mark], 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mangled_input_is_read_without_a_panic_and_an_error_never_passes(
        command in spliced(cases().iter().map(|case| case.command).collect()),
        output in spliced(cases().iter().map(|case| case.output).collect()),
        is_error: bool,
    ) {
        let assessment = judge(&command, &output, is_error);
        prop_assert!(assessment.compact_saves_bytes <= output.len());
        prop_assert!(!(is_error && assessment.verdict == Verdict::Passed));
    }
}
