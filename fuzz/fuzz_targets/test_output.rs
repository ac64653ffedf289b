//! The first line is the command and the rest is its output. No run that failed or was cut is ever judged passed.
#![no_main]

use context_gateway_test_output::{Command, Run, Verdict, assess};

libfuzzer_sys::fuzz_target!(|transcript: &str| {
    let (command, output) = transcript.split_once('\n').unwrap_or((transcript, ""));
    let command = Command::classify(command);
    for (is_error, upstream_truncated) in [(false, false), (true, false), (false, true)] {
        let assessment = assess(&Run { command, output, is_error, upstream_truncated, max_inline_bytes: 8192 });
        assert!(assessment.verdict != Verdict::Passed || !(is_error || upstream_truncated));
        assert!(!assessment.hidden_failure || (assessment.verdict == Verdict::Failed && !is_error));
        assert!(assessment.compact_saves_bytes <= output.len());
    }
});
