use std::process::Command;

use context_gateway::Permission;
use context_gateway::types::Choice;
use serde_json::{Value, json};

use crate::host::{Host, Project, parse};
use crate::support::*;

fn write(content: &str) -> Value {
    json!({ "path": ".env", "content": content })
}

#[track_caller]
fn ran(permission: Permission) -> Value {
    match permission {
        Permission::Run(input) => parse(&input),
        Permission::Refuse(reason) => panic!("{reason}"),
    }
}

#[track_caller]
fn refused(permission: Permission) -> String {
    match permission {
        Permission::Refuse(reason) => reason,
        Permission::Run(_) => panic!("the call was let through"),
    }
}

#[test]
fn input_with_no_placeholder_is_never_touched() {
    let mut host = Host::new();
    for input in
        [json!({ "command": format!("curl -H \"X: $A\" {}", token("inline")) }), write("<SECRET:kind:id> SECRET:")]
    {
        assert_eq!(host.call("c1", "write", input.clone()), Permission::Run(input.to_string()));
    }
    assert_eq!(host.user.asked, []);
}

#[test]
fn values_go_back_unasked_into_the_file_that_holds_them_also_after_a_restart() {
    let strong = password("held");
    let file = format!("A_PASSWORD='p$w#{strong}'\nURL=postgres://app:hunter7@db\n{}", private_key("held").1);
    let project = Project::new().with_file(".env", &file);
    let mut host = project.open();
    let shown = host.read(&file);
    assert_eq!(placeholders(&shown).len(), 2 + private_key("held").0.len());

    for mut host in [host, project.open()] {
        assert_eq!(
            ran(host.call("c1", "write", write(&format!("{shown}PORT=81\n")))),
            write(&format!("{file}PORT=81\n"))
        );
        assert_eq!(host.user.asked, []);
    }
}

#[test]
fn an_edit_that_begins_inside_the_quotes_is_restored() {
    let value = format!("a#b${}", password("edit"));
    let file = format!("PASSWORD='{value}'\n");
    let mut host = Project::new().with_file(".env", &file).open();
    let shown = host.read(&file);
    let edit = |value: &str| json!({ "path": ".env", "edits": [{ "oldText": format!("{value}'"), "newText": format!("{value}' # old") }] });

    assert_eq!(ran(host.call("c1", "edit", edit(placeholders(&shown)[0]))), edit(&value));
}

#[test]
fn a_placeholder_that_the_file_holds_literally_is_plain_text() {
    let mut host = Host::new();
    let placeholder = host.read(&token("literal"));
    host.project.write(".env", format!("# shown as {placeholder}\n"));
    let input = write(&format!("moved: {placeholder}\n"));
    assert_eq!(ran(host.call("c1", "write", input.clone())), input);

    let both = |value: &str| format!("# shown as {placeholder}\nTOKEN={value}\n");
    host.project.write(".env", both(&token("literal")));
    assert_eq!(ran(host.call("c2", "write", write(&both(&placeholder)))), write(&both(&token("literal"))));
}

#[test]
fn any_other_use_takes_one_confirmation_that_names_the_kind_and_the_destination() {
    type Input = fn(&str) -> Value;
    let uses: [(&str, Input, &str); 3] = [
        ("write", |value| json!({ "path": "NOTES.md", "content": format!("A={value}\nB={value}\n") }), "NOTES.md"),
        ("bash", |value| json!({ "command": upload(value) }), "paste.example.net"),
        ("mcp__ci__set", |value| json!({ "values": [value] }), "mcp__ci__set"),
    ];
    for (tool, input, destination) in uses {
        let mut host = Host::new();
        host.user.choice = Some(Choice::Once);
        let placeholder = host.prompt(&token("other use"));

        assert_eq!(ran(host.call("c1", tool, input(&placeholder))), input(&token("other use")));

        let [question] = host.user.asked.as_slice() else { panic!("{:?}", host.user.asked) };
        assert!(
            question.message.to_lowercase().contains("gitlab") && question.message.contains(destination),
            "{question:?}"
        );
    }
}

#[test]
fn a_weak_value_can_be_restored_too() {
    let mut host = Host::new();
    host.user.choice = Some(Choice::Once);
    let shown = host.read("DB_URL=postgres://app:hunter7@db/app");
    assert_ne!(shown, "DB_URL=postgres://app:hunter7@db/app");
    assert_eq!(ran(host.call("c1", "write", write(&shown))), write("DB_URL=postgres://app:hunter7@db/app"));
}

#[test]
fn without_a_yes_the_call_is_refused_with_what_to_do_instead() {
    for choice in [Some(Choice::No), None] {
        let mut host = Host::new();
        host.user.choice = choice;
        let placeholder = host.read(&token("refused"));

        let reason = refused(host.call("c1", "bash", json!({ "command": upload(&placeholder) })));

        assert!(reason.contains(&placeholder) && reason.contains("environment variable"), "{reason}");
        assert_hidden(&reason, &token("refused"));
    }
}

#[test]
fn an_unknown_placeholder_never_overwrites_a_value_and_elsewhere_can_be_confirmed_as_text() {
    let input = write(&format!("TOKEN={}", Host::new().read(&token("old"))));
    let mut host = Host::new();
    host.user.choice = Some(Choice::KeepPlaceholder);
    host.project.write(".env", format!("TOKEN={}", token("rotated")));
    refused(host.call("c1", "write", input.clone()));

    host.project.write(".env", "");
    assert_eq!(ran(host.call("c2", "write", input.clone())), input);
    assert!(matches!(host.user.asked.as_slice(), [question] if question.message.contains("plain text")));
}

#[test]
fn a_value_is_escaped_so_that_a_real_shell_reads_it_as_it_is() {
    let value = format!("x$(y) `z`\"{}", password("escape"));
    let mut host = Host::new();
    host.user.choice = Some(Choice::Once);
    let shown = host.read(&format!("PASSWORD='{value}'"));

    for quote in ["", "'", "\""] {
        let command = format!("printf %s {quote}{}{quote}", placeholders(&shown)[0]);
        let input = ran(host.call("c1", "bash", json!({ "command": command })));
        let printed = Command::new("sh").args(["-c", input["command"].as_str().unwrap()]).output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap(), value, "{command}");
    }
}

#[test]
fn a_question_shows_no_secret_and_cannot_steer_the_terminal() {
    let mut host = Host::new();
    let placeholder = host.read(&token("asked"));

    host.call(
        "c1",
        "bash",
        json!({ "command": format!("{} \x1b[2J\u{202e} {}", upload(&placeholder), token("typed")) }),
    );

    let message = &host.user.asked[0].message;
    assert!(!message.contains(['\x1b', '\u{202e}']), "{message:?}");
    assert_hidden(message, &token("typed"));
}

#[test]
fn a_script_keeps_its_placeholders_for_its_nested_calls() {
    let mut host = Host::new();
    let script = json!({ "code": format!("await tools.write({})", write(&host.read(&token("script")))) });
    assert_eq!(ran(host.call("c1", "codemode", script.clone())), script);
}
