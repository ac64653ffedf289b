//! Whatever a call is and whatever its result, nothing panics, and no refusal or question shows the secret.
#![no_main]

use context_gateway_fuzz::{finish, open, placeholder_of, review};
use context_gateway_guest::firewall::Destination;
use context_gateway_guest::flow::Decision;
use context_gateway_json_edit::apply;
use serde_json::json;

const CORE: &str = "Zq8vN3kT1xW7";

// A path, a file, and two texts of a call, with a form feed between them. `{}` marks the secret.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let [path, file, old, new] = input.splitn(4, '\x0c').collect::<Vec<_>>()[..] else { return };
    let value = format!("{CORE}'$\"&é");
    let mut gateway = open(vec![("DB_PASSWORD".to_owned(), value.clone())]);
    let placeholder = placeholder_of(&gateway, &value);
    let [old, new] = [old, new].map(|text| text.replace("{}", &placeholder));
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
        let (decision, mut said) = review(&mut gateway, tool, &arguments, &file);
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
