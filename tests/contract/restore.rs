use std::process::Command;

use context_gateway::Permission;
use context_gateway::types::Answer;
use serde_json::{Value, json};

use crate::host::{Host, parse};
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
    assert_eq!(host.desk.asked, []);
}

#[test]
fn values_go_back_unasked_into_the_file_that_holds_them_also_after_a_restart() {
    let strong = password("held");
    let file = format!("A_PASSWORD='p$w#{strong}'\nURL=postgres://app:postgres@db\n{}", private_key("held").1);
    let mut host = Host::new();
    let shown = host.read(&file);
    assert_eq!(placeholders(&shown).len(), 2 + private_key("held").0.len());

    for mut host in [host, Host::new()] {
        host.desk.file = file.clone();
        assert_eq!(
            ran(host.call("c1", "write", write(&format!("{shown}PORT=81\n")))),
            write(&format!("{file}PORT=81\n"))
        );
        assert_eq!((host.desk.opened, host.desk.asked), (vec![".env".to_owned()], vec![]));
    }
}

#[test]
fn an_edit_that_begins_inside_the_quotes_is_restored() {
    let value = format!("a#b${}", password("edit"));
    let mut host = Host::new();
    host.desk.file = format!("PASSWORD='{value}'\n");
    let shown = host.read(&host.desk.file.clone());
    let edit = |value: &str| json!({ "path": ".env", "edits": [{ "oldText": format!("{value}'"), "newText": format!("{value}' # old") }] });

    assert_eq!(ran(host.call("c1", "edit", edit(placeholders(&shown)[0]))), edit(&value));
}

#[test]
fn a_placeholder_that_the_file_holds_literally_is_plain_text() {
    let mut host = Host::new();
    let placeholder = host.read(&token("literal"));
    host.desk.file = format!("# shown as {placeholder}\n");
    let input = write(&format!("moved: {placeholder}\n"));
    assert_eq!(ran(host.call("c1", "write", input.clone())), input);

    let both = |value: &str| format!("# shown as {placeholder}\nTOKEN={value}\n");
    host.desk.file = both(&token("literal"));
    assert_eq!(ran(host.call("c2", "write", write(&both(&placeholder)))), write(&host.desk.file));
}

#[test]
fn any_other_use_takes_one_confirmation_that_names_the_kind_and_the_destination() {
    type Input = fn(&str) -> Value;
    let uses: [(&str, Input, &str); 3] = [
        ("write", |value| write(&format!("A={value}\nB={value}\n")), "the file .env"),
        ("bash", |value| json!({ "command": format!("deploy --token {value}") }), "deploy --token"),
        ("mcp__ci__set", |value| json!({ "values": [value] }), "mcp__ci__set"),
    ];
    for (tool, input, destination) in uses {
        let mut host = Host::new();
        host.desk.answer = Some(Answer::Confirmed);
        let placeholder = host.prompt(&token("other use"));

        assert_eq!(ran(host.call("c1", tool, input(&placeholder))), input(&token("other use")));

        let [question] = host.desk.asked.as_slice() else { panic!("{:?}", host.desk.asked) };
        assert!(
            question.message.to_lowercase().contains("gitlab") && question.message.contains(destination),
            "{question:?}"
        );
    }
}

#[test]
fn a_weak_value_can_be_restored_too() {
    let mut host = Host::new();
    host.desk.answer = Some(Answer::Confirmed);
    let shown = host.read("DB_URL=postgres://app:postgres@db/app");
    assert_ne!(shown, "DB_URL=postgres://app:postgres@db/app");
    assert_eq!(ran(host.call("c1", "write", write(&shown))), write("DB_URL=postgres://app:postgres@db/app"));
}

#[test]
fn without_a_yes_the_call_is_refused_with_what_to_do_instead() {
    for answer in [Answer::Declined, Answer::Unanswered] {
        let mut host = Host::new();
        host.desk.answer = Some(answer);
        let placeholder = host.read(&token("refused"));

        let reason = refused(host.call("c1", "write", write(&placeholder)));

        assert!(reason.contains(&placeholder) && reason.contains("environment variable"), "{reason}");
        assert_hidden(&reason, &token("refused"));
    }
}

#[test]
fn an_unknown_placeholder_never_overwrites_a_value_and_elsewhere_can_be_confirmed_as_text() {
    let input = write(&format!("TOKEN={}", Host::new().read(&token("old"))));
    let mut host = Host::new();
    host.desk.answer = Some(Answer::Confirmed);
    host.desk.file = format!("TOKEN={}", token("rotated"));
    refused(host.call("c1", "write", input.clone()));

    host.desk.file.clear();
    assert_eq!(ran(host.call("c2", "write", input.clone())), input);
    assert!(matches!(host.desk.asked.as_slice(), [question] if question.message.contains("plain text")));
}

#[test]
fn a_value_is_escaped_so_that_a_real_shell_reads_it_as_it_is() {
    let value = format!("x$(y) `z`\"{}", password("escape"));
    let mut host = Host::new();
    host.desk.answer = Some(Answer::Confirmed);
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

    host.call("c1", "bash", json!({ "command": format!("\x1b[2J\u{202e}run {placeholder} {}", token("typed")) }));

    let message = &host.desk.asked[0].message;
    assert!(!message.contains(['\x1b', '\u{202e}']), "{message:?}");
    assert_hidden(message, &token("typed"));
}

#[test]
fn a_script_keeps_its_placeholders_for_its_nested_calls() {
    let mut host = Host::new();
    let script = json!({ "code": format!("await tools.write({})", write(&host.read(&token("script")))) });
    assert_eq!(ran(host.call("c1", "codemode", script.clone())), script);
}
