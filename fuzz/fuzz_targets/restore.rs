//! Whatever a call is and whatever its result, nothing panics, and no refusal or question shows the secret.
#![no_main]

use context_gateway_guest::firewall::Destination;
use context_gateway_guest::flow::{Answer, Decision, Gateway, Need, Past, Surroundings, Task};
use context_gateway_guest::restore::Choice;
use context_gateway_guest::tool::{Caller, ToolCall};
use context_gateway_json_edit::apply;
use serde_json::json;

const CORE: &str = "Zq8vN3kT1xW7";

/// Runs a task with a user who agrees to anything, and `file` at every path of the project. Gives all that it said too.
fn finish(gateway: &mut Gateway, mut task: Task, file: &str) -> (Decision, String) {
    let mut said = String::new();
    loop {
        let waiting = match task {
            Task::Waiting(waiting) => waiting,
            Task::Done(conclusion) => return (conclusion.decision, said),
        };
        let answer = match waiting.need {
            Need::Read(reading) if reading.path.starts_with("/p/") => Answer::Bytes(file.into()),
            Need::Locate(path) => Answer::Path(path),
            Need::Ask(question) => {
                said += &question.message;
                Answer::Choice(Choice::Once)
            }
            _ => Answer::Nothing,
        };
        task = gateway.resume(waiting.ticket, answer);
    }
}

// A path, a file, and two texts of a call, with a form feed between them. `{}` marks the secret.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let [path, file, old, new] = input.splitn(4, '\x0c').collect::<Vec<_>>()[..] else { return };
    let value = format!("{CORE}'$\"&é");
    let environment = vec![("DB_PASSWORD".to_owned(), value.clone())];
    let [agent, directory, home] = ["pi", "/p/a", "/h"].map(String::from);
    let surroundings = Surroundings {
        agent,
        directory,
        home,
        environment,
        is_live: true,
        spare_key: vec![0; 32],
        ..Default::default()
    };
    let (mut gateway, task) = Gateway::open(surroundings, Past::default());
    finish(&mut gateway, task, "");
    let placeholder =
        gateway.session().firewall.redact_text(value.clone().into(), None, Destination::Provider).unwrap().text;
    let [old, new] = [old, new].map(|text| text.replace("{}", str::from_utf8(&placeholder).unwrap()));
    let file = file.replace("{}", &value);

    for (tool, arguments) in [
        ("read", json!({ "path": path })),
        ("bash", json!({ "command": new })),
        ("write", json!({ "path": path, "content": new })),
        ("edit", json!({ "path": path, "oldText": old, "newText": new })),
        ("apply_patch", json!({ "patchText": new })),
        ("codemode", json!({ "code": new })),
        ("other", json!({ "text": new })),
    ] {
        let arguments = arguments.to_string();
        let call = ToolCall {
            id: tool.into(),
            tool_name: tool.into(),
            input: arguments.clone(),
            caller: Caller::Model,
            directory: None,
        };
        let task = gateway.review_call(call);
        let (decision, mut said) = finish(&mut gateway, task, &file);
        match decision {
            Decision::Proceed(edits) => drop(apply(&arguments, &edits).unwrap()),
            Decision::Refuse(reason) => said += &reason,
            other => panic!("{other:?}"),
        }
        assert!(!said.contains(&value) || input.contains(CORE));

        let result = json!({ "role": "toolResult", "toolCallId": tool, "content": [{ "type": "text", "text": file }] })
            .to_string();
        let task = gateway.redact_record(result.clone(), Destination::SessionLog);
        let (Decision::Proceed(edits), _) = finish(&mut gateway, task, &file) else { panic!("it was not checked") };
        apply(&result, &edits).unwrap();
    }
});
