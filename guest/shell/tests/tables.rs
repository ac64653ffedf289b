//! The example of every row does what its table says.

use context_gateway_shell::programs::clients::CLIENTS;
use context_gateway_shell::programs::inspectors::INSPECTORS;
use context_gateway_shell::programs::interpreters::INTERPRETERS;
use context_gateway_shell::programs::launchers::LAUNCHERS;
use context_gateway_shell::programs::messengers::MESSENGERS;
use context_gateway_shell::programs::printers::GENERATORS;
use context_gateway_shell::{Command, Invocation, Script, prints_generated, stages};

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

#[test]
fn each_client_goes_to_its_server() {
    for client in CLIENTS {
        let hosts: Vec<String> = Script::of(client.example).hosts().into_iter().map(|host| host.name).collect();
        assert_eq!(hosts, ["a.test"], "{}", client.example);
    }
}

#[test]
fn each_messenger_publishes_its_text_and_not_its_login() {
    for messenger in MESSENGERS {
        let script = Script::of(messenger.example);
        let message: String = script.commands.iter().flat_map(Command::messages).collect();
        assert!(message.contains("TEXT") && !message.contains("LOGIN"), "{}", messenger.example);
    }
}

#[test]
fn each_inspector_changes_no_file_unless_it_is_told_to() {
    for inspector in INSPECTORS {
        assert!(!Script::of(inspector.example).may_change_files(), "{}", inspector.example);
        for addition in inspector.writing_flags.iter().chain(&[">"]) {
            assert!(Script::of(&format!("{} {addition} a", inspector.example)).may_change_files(), "{addition}");
        }
    }
}

#[test]
fn each_generator_prints_a_secret_unless_that_goes_to_a_file() {
    for line in GENERATORS.iter().map(|words| words.join(" ")) {
        assert!(prints_generated(&line) && !prints_generated(&format!("{line} > key; ls")), "{line}");
    }
}
