//! Whatever a call is and whatever its result, nothing panics, and no refusal or question shows the secret.
#![no_main]

use context_gateway_guest::firewall::{Destination, Entry};
use context_gateway_guest::restore::{Answer, Evidence, TargetFile};
use context_gateway_guest::tool::{Decision, ToolCall};
use context_gateway_guest::workplace::Workplace;
use context_gateway_guest::{Session, Settings};
use context_gateway_json_edit::apply;
use serde_json::json;

const CORE: &str = "Zq8vN3kT1xW7";

// A path, a file, and two texts of a call, with a form feed between them. `{}` marks the secret.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let [path, file, old, new] = input.splitn(4, '\x0c').collect::<Vec<_>>()[..] else { return };
    let value = format!("{CORE}'$\"&é");
    let environment = vec![("DB_PASSWORD".to_owned(), value.clone())];
    let mut session = Session::open(&Settings { key: vec![b'0'; 64], config: vec![], environment }).unwrap();
    let [agent, directory, project, home] = ["pi", "/p/a", "/p", "/h"].map(String::from);
    session.enter(Workplace { agent, directory, project, home, is_live: true, offers_choices: true });
    let placeholder = session.firewall.redact_text(value.clone().into(), Destination::Provider).unwrap().text;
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
        let call = ToolCall { id: tool.into(), tool_name: tool.into(), input: arguments.to_string() };
        session.begin_call(&call);
        let mut evidence = Evidence::default();
        loop {
            let said = match session.review_call(&call, evidence.clone()) {
                Decision::ReadFile(_) => {
                    evidence.file = Some(TargetFile::Contents(file.clone().into()));
                    continue;
                }
                Decision::Run(edits) => break drop(apply(&call.input, &edits).unwrap()),
                Decision::Refuse(reason) => reason,
                Decision::Confirm(question) => question.message,
            };
            assert!(!said.contains(&value) || input.contains(CORE));
            if evidence.answer.replace(Answer::Confirmed).is_some() {
                break;
            }
        }
        for wanted in session.firewall.wanted_files() {
            session.firewall.learn_file(&wanted.path, &Entry::File(file.clone().into()));
        }
        let result = json!({ "role": "toolResult", "toolCallId": tool, "content": [{ "type": "text", "text": file }] })
            .to_string();
        apply(&result, &session.firewall.redact_message(&result).unwrap().edits).unwrap();
    }
});
