//! Classes, termination and the delivery decision.

use context_gateway_test_output::{Command, Run, Verdict, assess};

const PASSING: &str = "bun test v1.2.0\n(pass) adds\n\n 1 pass\n 0 fail\nRan 1 test across 1 file.\n";
const FAILING: &str = "bun test v1.2.0\nexpected 2\n(fail) adds\n\n 1 fail\nRan 1 test across 1 file.\n";
const TYPE_ERROR: &str = "a.ts(1,2): error TS2304: Cannot find name 'b'.\n";

fn run(output: &str, is_error: bool) -> Run<'_> {
    Run { command: Command::classify("npm test"), output, is_error, upstream_truncated: false, max_inline_bytes: 8192 }
}

#[test]
fn only_whole_consistent_output_of_one_format_is_recognised() {
    let summary = "Found 1 error in a.ts:1\n";
    for (name, output, is_error, class, format) in [
        ("passing", PASSING.into(), false, "recognised", "bun-test"),
        ("failing", format!("{FAILING}\n\nCommand exited with code 1"), true, "recognised", "bun-test"),
        ("overwritten", PASSING.replace(" 1 pass", " 9 fail\r\x1b[2K 1 pass"), false, "recognised", "bun-test"),
        (
            "linked",
            format!("\x1b]8;;file:///a\x1b\\{TYPE_ERROR}\x1b]8;;\x07{summary}"),
            true,
            "recognised",
            "typescript",
        ),
        ("plan first", "1..2\nok 1 a\nok 2 b\n".into(), false, "recognised", "tap"),
        ("plan last", "ok 1 a\n# pass 1\n# fail 0\n1..1\n".into(), false, "recognised", "tap"),
        ("plan not met", "1..2\nok 1 a\n".into(), false, "partial", "tap"),
        ("no summary", TYPE_ERROR.into(), true, "partial", "typescript"),
        ("unparsed line", format!("{TYPE_ERROR}  more\n{summary}"), true, "partial", "typescript"),
        ("passing with an error status", PASSING.into(), true, "partial", "bun-test"),
        ("failing with a clean status", FAILING.into(), false, "partial", "bun-test"),
        ("no diagnostic", FAILING.replace("(fail) adds", ""), true, "partial", "bun-test"),
        ("text after the summary", format!("{PASSING}deploying\n"), false, "partial", "bun-test"),
        ("two formats", format!("{TYPE_ERROR}{FAILING}"), true, "partial", "mixed"),
        ("prose", "All tests passed.\n".into(), false, "unrecognised", "unknown"),
    ] {
        let assessment = assess(&run(&output, is_error));
        assert_eq!((assessment.classification.name(), assessment.format.name()), (class, format), "{name}");
    }
}

#[test]
fn the_first_reason_that_applies_is_given() {
    let stopped = format!("{PASSING}\n\nCommand aborted");
    let over_budget = Run { max_inline_bytes: 10, ..run(PASSING, false) };
    let compound = Run { command: Command::classify("cd a && bun test"), ..over_budget };
    for (run, reason) in [
        (Run { output: &stopped, upstream_truncated: true, ..compound }, "upstream-truncated"),
        (Run { output: &stopped, ..compound }, "termination-not-normal"),
        (Run { is_error: true, ..compound }, "parser-not-complete"),
        (compound, "compound-command"),
        (Run { command: Command::default(), ..over_budget }, "command-scope-unknown"),
        (over_budget, "compact-budget-exceeded"),
    ] {
        assert_eq!((assess(&run).delivery.name(), assess(&run).compact_saves_bytes), (reason, 0));
    }
}

#[test]
fn a_compact_view_saves_the_routine_lines_and_keeps_a_failures_details() {
    let passed = assess(&run(PASSING, false));
    assert_eq!(passed.delivery.name(), "recognised-complete");
    assert_eq!(passed.compact_saves_bytes, "bun test v1.2.0\n(pass) adds\n\n".len());
    assert_eq!(assess(&run(FAILING, true)).compact_saves_bytes, "bun test v1.2.0\n\n".len());
}

#[test]
fn termination_and_cuts_are_read_from_pis_closing_lines_only() {
    let notice = "[Showing lines 2-9 of 9. Full output: /tmp/a.log]";
    for (output, termination, reason) in [
        ("Command aborted".into(), "abort", "termination-not-normal"),
        ("a\n\nCommand timed out after 2 seconds".into(), "timeout", "termination-not-normal"),
        (format!("a\n\n{notice}\n\nCommand timed out after 2 seconds"), "timeout", "upstream-truncated"),
        (format!("a\n\n{notice}\n\nCommand exited with code 1"), "normal", "upstream-truncated"),
        (format!("Command aborted\n{notice}\na"), "normal", "parser-not-complete"),
    ] {
        let assessment = assess(&run(&output, true));
        assert_eq!((assessment.termination.name(), assessment.delivery.name()), (termination, reason), "{output}");
    }
}

#[test]
fn very_long_output_is_read_at_both_ends_and_never_passes() {
    let filler = "한글\n".repeat(200_000);
    for (output, verdict) in [
        (format!("{filler}{PASSING}"), Verdict::Unknown),
        (format!("{filler}{FAILING}"), Verdict::Failed),
        (format!("{FAILING}{filler}"), Verdict::Failed),
    ] {
        let assessment = assess(&run(&output, false));
        assert_eq!((assessment.scan_limited, assessment.verdict), (true, verdict));
    }
}

#[test]
fn a_test_file_that_did_not_load_fails_the_run() {
    assert!(assess(&run("Test Files 1 failed\nTests 4 passed\n", false)).hidden_failure);
}
