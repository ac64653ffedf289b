use std::cell::RefCell;
use std::rc::Rc;

use context_gateway::types::{Strategy, Support, ToolClass};
use context_gateway::{HookChain, Permission, Plugin, ToolResult};
use serde_json::{Value, json};

use crate::host::{Host, PLUGIN, Project, WASM, options, result};
use crate::support::*;

#[test]
fn the_component_has_no_imports() {
    let engine = wasmtime::Engine::default();
    let component = wasmtime::component::Component::from_binary(&engine, &WASM).unwrap();
    assert_eq!(component.component_type().imports(&engine).count(), 0);
    assert_ne!(component.component_type().exports(&engine).count(), 0);
}

#[test]
fn a_component_that_imports_anything_or_is_no_plugin_is_refused() {
    let empty = b"\0asm\x0d\0\x01\0".as_slice();
    let function_type = b"\x07\x05\x01\x40\0\x01\0".as_slice();
    let import = b"\x0a\x0a\x01\0\x05clock\x01\0".as_slice();
    for (wasm, cause) in [
        ([empty, function_type, import].concat(), "imports \"clock\""),
        (empty.to_vec(), "not a Context Gateway plugin"),
        (b"plain text".to_vec(), "not a WebAssembly component"),
    ] {
        let error =
            Plugin::load(&wasm, context_gateway::RuntimeOptions { cache_folder: None, ..options() }).err().unwrap();
        assert!(error.to_string().contains(cause), "{error:#}");
    }
}

#[test]
fn each_row_of_the_matrix_says_what_becomes_of_such_a_result_and_the_firewall_covers_them_all() {
    let samples = [
        ("test/build", "bash", "src/app.ts(3,7): error TS2304: Cannot find name 'port'."),
        ("mutation/LSP", "edit", "Edited a.rs. 2 warnings"),
        ("web/document", "web_fetch", "# Title"),
        ("structured JSON", "bash", r#"{"rows": [1]}"#),
        ("subagent result", "async_subagents_result", "See /var/log/app.log"),
        ("visual/image", "read", "Read image file [image/png]"),
        ("direct browser", "mcp__browser__snapshot", "<html><body>hi</body></html>"),
        ("direct MCP", "mcp__vault__get", r#"{"rows": [1]}"#),
    ];
    let rows = &PLUGIN.description().capabilities;
    assert_eq!(rows.len(), samples.len());
    for row in rows {
        let (_, tool, text) = samples.iter().find(|(surface, ..)| *surface == row.surface).unwrap();
        let (mut host, message) = (Host::new(), result_message("c1", tool, text));
        let command = if row.surface == "test/build" { "npx tsc" } else { "./export" };

        let checked = host.run(json!({ "command": command }), &message);

        let observation = checked.observation.unwrap();
        assert_eq!(checked.result.json(), message.to_string(), "{row:?}");
        assert_eq!(observation.test_run.is_some(), row.strategy == Strategy::ParseInObserve, "{row:?}");
        assert_eq!(observation.class == ToolClass::Other, row.support == Support::Unsupported, "{row:?}");
        assert_hidden(&host.stored(&result_message("c2", tool, &token("row"))).to_string(), &token("row"));
    }
}

/// The paths that an enricher is given, or `None` if it is not called.
fn enriched_paths(input: &Value, result: &ToolResult) -> (Option<Vec<String>>, ToolResult) {
    let given = Rc::new(RefCell::new(None));
    let slot = Rc::clone(&given);
    let mut host = Host::new();
    host.chain = HookChain::default().enricher("lsp", move |_, paths| {
        slot.replace(Some(paths.to_vec()));
        Ok(vec![])
    });
    host.call(result.call_id(), result.tool_name(), input.clone());
    let checked = host.chain.tool_result(&mut host.session, result);
    (given.take(), checked.result)
}

#[test]
fn a_mutation_passes_through_with_its_partial_outcome() {
    let input = json!({ "patch": format!("*** Update File: a.env\n+TOKEN={}\n", token("patch")) });
    let message =
        with(result_message("c1", "apply_patch", "1 of 2 applied"), "details", json!({ "status": "partial" }));
    let mut host = Host::with_config(json!({ "normalize": true }));

    assert_eq!(host.call("c1", "apply_patch", input.clone()), Permission::Run(input.to_string()));
    assert_eq!(host.deliver(&message).result.json(), message.to_string());
}

#[test]
fn a_failed_or_cancelled_mutation_skips_enrichment_and_never_the_firewall() {
    let text = format!("no match for {}", token("failed"));
    let message = result_message("c1", "edit", &text);
    assert_eq!(enriched_paths(&json!({ "path": "a.rs" }), &result(&message)).0, Some(vec!["a.rs".to_owned()]));
    for ended in [result(&with(message.clone(), "isError", json!(true))), result(&message).cancelled()] {
        let (paths, stored) = enriched_paths(&json!({ "path": "a.rs" }), &ended);
        assert_eq!((paths, stored.outcome()), (None, ended.outcome()));
        assert_hidden(stored.json(), &token("failed"));
    }
    let failed_read = result(&with(result_message("c1", "read", "no such file"), "isError", json!(true)));
    assert_eq!(enriched_paths(&json!({ "path": "a.rs" }), &failed_read).0, Some(vec![]));
}

#[test]
fn changed_paths_come_from_the_details_or_else_from_the_input() {
    let patch = "*** Update File: old.rs\n*** Move to: new.rs\n*** Add File:  added.rs \r\n*** Delete File: gone.rs\n";
    for (input, details, expected) in [
        (json!({ "path": "asked.rs" }), json!({ "changedFiles": ["a.rs", " a.rs", "b.rs"] }), vec!["a.rs", "b.rs"]),
        (
            json!({ "paths": ["c", "a"], "file_path": "b", "path": "a" }),
            json!({ "changedFiles": [] }),
            vec!["a", "b", "c"],
        ),
        (json!({ "patch": patch }), json!({}), vec!["old.rs", "added.rs", "gone.rs", "new.rs"]),
        (json!(patch), Value::Null, vec!["old.rs", "added.rs", "gone.rs", "new.rs"]),
        (json!({ "input": "no headers", "patch": patch }), json!({}), vec![]),
    ] {
        let done = result(&with(result_message("c1", "apply_patch", "done"), "details", details));
        assert_eq!(enriched_paths(&input, &done).0.unwrap(), expected);
    }
}

#[test]
fn web_content_and_images_stay_byte_for_byte() {
    let page = "# Título\r\n\n```js\nconst a = 1;\n```\n<p>\u{a0}</p>";
    let paging = json!({ "truncated": true, "next_page_token": "c2Vjb25kLXBhZ2U", "max_tokens": 4096 });
    let mut message = with(result_message("c1", "web_fetch", page), "details", paging);
    let image = json!({ "type": "image", "data": format!("/AIza{}/", random("image", 35)), "mimeType": "image/png" });
    message["content"].as_array_mut().unwrap().push(image);

    assert_eq!(
        Host::with_config(json!({ "normalize": true })).run(json!({}), &message).result.json(),
        message.to_string()
    );
}

#[test]
fn a_path_in_a_result_is_neither_opened_nor_granted() {
    let project = Project::new().with_file("secrets/db_password", password("artifact"));
    let path = project.path("secrets/db_password").display().to_string();
    let mut host = project.open();

    for tool in ["async_subagents_result", "bash", "edit"] {
        let details = json!({ "fullOutputPath": path, "artifacts": [path], "changedFiles": [path] });
        let message = with(result_message("c1", tool, &format!("Full output: {path}")), "details", details);
        assert_eq!(host.stored(&message), message);
    }

    // Had the file been read, its value would be known.
    assert_eq!(host.read(&password("artifact")), password("artifact"));
}

#[test]
fn long_numbers_and_key_order_survive_beside_a_redaction() {
    let json = |secret: &str| {
        let fields = format!(r#""z":9007199254740993123456789,"note":"{secret}","a":1.10,"2":0,"1":0"#);
        let text = text_part(&format!("{{{fields}}}"));
        format!(r#"{{"toolCallId":"c1","toolName":"api","content":[{text}],"details":{{{fields}}}}}"#)
    };
    let mut host = Host::new();

    let checked = host.chain.tool_result(&mut host.session, &ToolResult::from_json(json(&token("number"))).unwrap());

    assert_eq!(checked.result.json(), json(&checked.findings[0].placeholder));
}
