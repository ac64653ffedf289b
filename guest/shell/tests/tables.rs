//! The example of every row does what its table says.

use context_gateway_shell::programs::interpreters::INTERPRETERS;
use context_gateway_shell::programs::launchers::LAUNCHERS;
use context_gateway_shell::{Invocation, stages};

fn invocation(line: &str) -> Invocation {
    Invocation::of(&stages(line)[0])
}

#[test]
fn each_launcher_starts_its_target() {
    for launcher in LAUNCHERS {
        let outer = invocation(launcher.example);
        let (target, is_remote) = match outer.inner_script() {
            Some(script) => (invocation(&script.text), script.is_remote),
            None => (outer.clone(), outer.is_remote),
        };
        assert!(target.is_like(&["target", "a"]) && is_remote == launcher.is_remote, "{}", launcher.example);
    }
}

#[test]
fn a_launcher_that_starts_nothing_is_the_program() {
    for line in ["command -v op", "docker run --rm -e A=1 shop:dev", "uv add keyring", "python3 app.py -m text", "env"]
    {
        assert_eq!(invocation(line).program, line.split(' ').next().unwrap());
    }
}

#[test]
fn each_interpreter_runs_its_code() {
    for interpreter in INTERPRETERS {
        let invocation = invocation(interpreter.example);
        let code: Vec<&str> = invocation.code().into_iter().map(|(_, code)| code).collect();
        assert_eq!(
            (code, invocation.language()),
            (vec!["CODE"], Some(interpreter.language)),
            "{}",
            interpreter.example
        );
    }
}
