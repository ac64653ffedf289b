//! What `run` redirects and what it refuses. A script takes each agent's place.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use crate::desk::{Desk, Ran};

/// Runs `context-gateway run ARGUMENTS` in a project, where the program that is named runs `script`.
fn run(desk: &Desk, arguments: &str, variables: &[(&str, &str)], script: &str) -> Ran {
    command(desk, arguments, variables, script).output().unwrap().into()
}

pub fn command(desk: &Desk, arguments: &str, variables: &[(&str, &str)], script: &str) -> Command {
    let name = arguments.split(' ').find(|word| *word != "--").unwrap();
    desk.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(desk.path(&format!("bin/{name}")), PermissionsExt::from_mode(0o755)).unwrap();
    fs::create_dir_all(desk.path("shop")).unwrap();
    let mut command = desk.command(&format!("run {arguments}"));
    command.current_dir(desk.path("shop")).env("PATH", desk.path("bin")).envs(variables.iter().copied());
    command
}

/// Prints the file that a variable names, with no program but the shell.
fn print(variable: &str) -> String {
    format!(r#"read -r line < "${variable}"; printf %s "$line""#)
}

#[test]
fn what_cannot_be_protected_is_refused_with_the_reason() {
    let login = |kind: &str| json!({ "security": { "auth": { "selectedType": kind } } }).to_string();
    let cline = json!({ "lastUsedProvider": "cline", "providers": { "cline": { "settings": {} } } }).to_string();
    let providers = ".cline/data/settings/providers.json";
    for (arguments, file, reason) in [
        ("cursor-agent", None, "Cursor's own servers"),
        ("amp", None, "Amp's own servers"),
        ("-- aider", None, "from plain text"),
        ("my-agent", None, "run -- my-agent"),
        ("pi", None, "loads the plugin itself"),
        ("copilot", None, "GitHub login"),
        ("gemini", Some((".gemini/settings.json", login("oauth-personal"))), "Use a Gemini API key"),
        ("gemini", None, "no login is selected"),
        ("-- my-agent", Some(("shop/.env", "export OPENAI_BASE_URL='http://127.0.0.1:1'".into())), "is not trusted"),
        ("qwen", None, "no provider yet"),
        ("qwen", Some((".qwen/settings.json", login("qwen-oauth"))), "cannot be redirected"),
        ("qwen --auth-type=vertex-ai", Some((".qwen/settings.json", login("openai"))), "cannot be redirected"),
        ("cline", Some((providers, cline)), "its provider cline"),
        ("cline --zen", None, "in the background"),
        ("cline -yz", None, "in the background"),
        ("cline --verbose hub", None, "in the background"),
        ("qwen --debug serve", Some((".qwen/settings.json", login("openai"))), "a server takes"),
        ("qwen -m big --debug channel", Some((".qwen/settings.json", login("openai"))), "a server takes"),
        ("-- my-agent", Some(("shop/.env", "OPENAI_API_BASE=http://127.0.0.1:1".into())), "OPENAI_API_BASE"),
    ] {
        let desk = Desk::new();
        file.into_iter().for_each(|(name, contents)| _ = desk.write(name, contents));
        assert_eq!(run(&desk, arguments, &[], "echo started").fails_with(&[reason]).out, "");
    }
}

#[test]
fn a_word_of_the_prompt_is_no_subcommand() {
    for arguments in ["qwen please serve it", "qwen --model=big do serve", "qwen -p mcp"] {
        let ran = run(&Desk::new(), arguments, &[("OPENAI_API_KEY", "made-up")], r#"echo "$OPENAI_BASE_URL""#).ok();
        assert!(ran.out.starts_with("http://127.0.0.1:"), "{arguments}: {}", ran.out);
    }
}

#[test]
fn any_program_is_told_what_is_redirected_and_that_no_request_came() {
    let variables = [("OPENAI_BASE_URL", "http://user:made-up@localhost:1/private/v1")];
    let ran = run(&Desk::new(), "-- my-agent --flag -- x", &variables, r#"echo "$* $OPENAI_BASE_URL"; exit 7"#);
    assert!(ran.status == Some(7) && ran.out.starts_with("--flag -- x http://127.0.0.1:"), "{} {}", ran.out, ran.err);
    for said in ["OPENAI_BASE_URL, which leads to localhost\n", "ANTHROPIC_BASE_URL", "no request of my-agent's"] {
        assert!(ran.err.contains(said), "{}", ran.err);
    }
}

#[test]
fn every_listed_provider_is_redirected_or_left_out_and_the_copy_is_deleted() {
    let desk = Desk::new();
    let models = json!([{ "id": "a", "baseUrl": "${GATEWAY}/v1" }, { "id": "b" }]);
    let listed = json!({ "openai": models, "vertex-ai": [{ "id": "c" }], "mine": [{ "id": "d" }] });
    desk.write(
        ".qwen/settings.json",
        format!(
            "\u{FEFF}// Mine\n{}",
            json!({ "modelProviders": listed, "model": { "baseUrl": "http://localhost:1/v1" } })
        ),
    );
    let variables = [("GATEWAY", "http://localhost:1"), ("OPENAI_API_KEY", "made-up")];
    let ran = run(&desk, "qwen", &variables, &print("QWEN_CODE_SYSTEM_SETTINGS_PATH"));

    let copy = ran.json();
    assert_eq!([&copy["modelProviders"]["vertex-ai"], &copy["modelProviders"]["mine"]], [&json!([]); 2]);
    for (index, host) in ["/localhost/", "/dashscope.aliyuncs.com/"].into_iter().enumerate() {
        let url = copy["modelProviders"]["openai"][index]["baseUrl"].as_str().unwrap();
        assert!(url.starts_with("http://127.0.0.1:") && url.contains(host), "{url}");
    }
    assert_eq!(copy["model"]["baseUrl"], copy["modelProviders"]["openai"][0]["baseUrl"]);
    assert!(!desk.list("").iter().any(|name| name.starts_with("context-gateway-")));
}

#[test]
fn an_agent_that_an_agent_starts_runs_behind_a_proxy_of_its_own() {
    let desk = Desk::new();
    let variables = [("COPILOT_PROVIDER_BASE_URL", "http://localhost:1")];
    run(&desk, "copilot", &variables, r#"echo "$COPILOT_PROVIDER_BASE_URL""#);
    let ran = run(&desk, "-- my-agent", &variables, "copilot");
    assert!(ran.out.starts_with("http://127.0.0.1:"), "{} {}", ran.out, ran.err);
}

#[test]
fn a_version_manager_that_looks_the_agent_up_finds_the_real_one() {
    let desk = Desk::new();
    let variables = [("COPILOT_PROVIDER_BASE_URL", "http://localhost:1")];
    let manager = r#"if [ -n "$MANAGED" ]; then echo real; else MANAGED=1 copilot; fi"#;
    let ran = run(&desk, "copilot", &variables, manager);
    assert_eq!((ran.out.as_str(), ran.err.matches("no request").count()), ("real\n", 1));
}
