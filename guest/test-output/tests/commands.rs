//! What the command line adds to the output.

use context_gateway_test_output::Verdict::{Failed, Passed, Unknown};
use context_gateway_test_output::{Assessment, Command, CommandScope, Run, assess};

const PASSING: &str = "running 1 test\ntest a ... ok\n\ntest result: ok. 1 passed; 0 failed\n";

fn judge(command: &str, output: &str, is_error: bool) -> Assessment {
    let command = Command::classify(command);
    assess(&Run { command, output, is_error, upstream_truncated: false, max_inline_bytes: 8192 })
}

#[test]
fn runners_are_found_behind_wrappers_and_scripts() {
    for command in [
        "cd app && CI=1 npm run test:unit -- --silent",
        "npm -w app run build",
        "npm --prefix app test",
        "pnpm -r --filter app typecheck",
        "yarn workspace app jest",
        "npx -y -p typescript tsc@5 --noEmit",
        "./node_modules/.bin/vitest run",
        "node --import tsx --test test/*.ts",
        "timeout 60s uv run --with httpx python3.12 -m pytest",
        "cargo +nightly nextest run",
        "make -j 4",
        "bash -lc 'go vet ./...'",
        "sh scripts/run_tests.sh",
        "out=$(cargo test 2>&1)",
        "cat > a.py <<'EOF'\nit's\nEOF\npytest",
        "(cd app &&\n  bun test)",
    ] {
        assert!(Command::classify(command).runs_tests_or_build, "{command}");
    }
}

#[test]
fn a_mention_of_a_runner_is_not_a_run() {
    for command in [
        "grep -r 'error TS' build",
        "git commit -m 'fix; npm test'",
        "echo cargo test # && pytest",
        "cat > ci.sh <<EOF\nnpm test\nEOF",
        "sudo apt-get install -y make",
        "uv add pytest",
        "pnpm add -D vitest",
        "npm ci",
        "npx prettier --write jest",
        "tsc --version",
        "test -f build",
        "make clean",
        "",
    ] {
        assert!(!Command::classify(command).runs_tests_or_build, "{command}");
    }
}

#[test]
fn scope_and_pipes_are_read_from_the_text() {
    for (command, scope, piped) in [
        ("bun test 2>&1", CommandScope::Simple, false),
        ("a | b", CommandScope::Compound, true),
        ("a || b", CommandScope::Compound, false),
        ("jest -t 'a|b'", CommandScope::Compound, false),
        ("a && b", CommandScope::Compound, false),
        ("a; b", CommandScope::Compound, false),
        ("a\nb", CommandScope::Compound, false),
        ("a `b`", CommandScope::Compound, false),
        ("a $(b)", CommandScope::Compound, false),
    ] {
        let classified = Command::classify(command);
        assert_eq!((classified.scope, classified.piped), (scope, piped), "{command}");
    }
}

#[test]
fn a_success_line_counts_only_where_no_failure_can_be_hidden() {
    for (command, verdict) in [
        ("cargo test", Passed),
        ("./scripts/all", Passed),
        ("cargo test; echo done", Passed),
        ("cargo test > log && tail -4 log", Passed),
        ("cargo test 2>&1 | tail -n 4", Passed),
        ("cargo test 2>&1 | head -5", Passed),
        ("make test 2>&1 | tail -5", Passed),
        ("cargo build && cargo test 2>&1 | tail -4", Passed),
        ("set -euo pipefail; cargo test | grep -v warning", Passed),
        ("cargo test 2>&1 | head -4", Unknown),
        ("make test 2>&1 | tail -4", Unknown),
        ("./test.sh | cat", Unknown),
        ("cargo test | grep -v FAILED", Unknown),
        ("cargo test | tail -n +20", Unknown),
        ("cargo test | head -50 | tail -5", Unknown),
        ("cargo test 2>/dev/null | tail", Unknown),
        ("cargo test > log; tail log", Unknown),
        ("bash -c 'cargo test' | grep ok", Unknown),
        ("(cargo test && echo ok) | head -4", Unknown),
        ("echo $(cargo test)", Unknown),
        ("timeout 5 cargo test | cat", Unknown),
        ("npm run lint; cargo test", Unknown),
        ("for crate in a b; do cargo test -p $crate; done", Unknown),
        ("cargo test &", Unknown),
    ] {
        assert_eq!(judge(command, PASSING, false).verdict, verdict, "{command}");
    }
}

#[test]
fn a_script_behind_a_pipe_passes_only_if_it_ends_with_the_tests() {
    for (echo, verdict) in [
        ("> app@1.0.0 test\n> cargo test", Passed),
        ("$ cargo build && cargo test", Passed),
        ("> npm run unit\n> cargo test", Passed),
        ("> cargo test && node check-size.js", Unknown),
        ("> cargo test && test -f report.xml", Unknown),
        ("> cargo test && eslint --quiet .", Unknown),
        ("> ./ci.sh", Unknown),
        ("", Unknown),
    ] {
        assert_eq!(judge("npm test | cat", &format!("{echo}\n{PASSING}"), false).verdict, verdict, "{echo}");
    }
}

#[test]
fn pnpm_says_that_a_script_failed() {
    for line in [
        "\u{2009}ELIFECYCLE\u{2009} Command failed with exit code 3.",
        "[ELIFECYCLE] Command failed with exit code 3.",
        "[ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL] app@1.0.0 build: `node build.js`",
    ] {
        assert!(judge("pnpm build | tail", &format!("$ node build.js\n{line}\n"), false).hidden_failure, "{line}");
    }
}

#[test]
fn a_failing_status_counts_unless_it_may_be_a_later_commands() {
    for (command, verdict) in [
        ("cd app && npm run build", Failed),
        ("npm run build && echo ok", Failed),
        ("npm run build && node dist/cli.js", Unknown),
        ("npm run build | grep error", Unknown),
    ] {
        assert_eq!(judge(command, "\n\nCommand exited with code 1", true).verdict, verdict, "{command}");
    }
}

#[test]
fn a_finished_build_is_not_a_passed_test_run() {
    let output = "    Finished `dev` profile [unoptimized] target(s) in 0.1s\n";
    assert_eq!(judge("cargo test --no-run", output, false).verdict, Passed);
    assert_eq!(judge("cargo test", output, false).verdict, Unknown);
    assert!(!judge("cargo run", output, true).is_test_or_build);
}

#[test]
fn an_error_after_the_summary_withholds_a_pass_when_the_status_is_masked() {
    let output = format!("{PASSING}lint: 2 errors\n");
    assert_eq!(judge("npm test", &output, false).verdict, Passed);
    assert_eq!(judge("make test | cat", &output, false).verdict, Unknown);
}

#[test]
fn a_result_without_its_command_never_passes() {
    let run = Run {
        command: Command::default(),
        output: PASSING,
        is_error: false,
        upstream_truncated: false,
        max_inline_bytes: 8192,
    };
    assert_eq!((assess(&run).verdict, assess(&run).delivery.name()), (Unknown, "command-scope-unknown"));
}
