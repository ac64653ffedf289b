use std::cell::RefCell;
use std::rc::Rc;

use context_gateway::{Action, Edit, HookChain};
use serde_json::{Value, json};

use crate::host::{Host, parse};
use crate::support::*;

const NORMALIZE: &str = r#"{ "normalize": true }"#;

fn cut_result(text: &str) -> Value {
    with(result_message("c1", "bash", &format!("{text}\n\n[cut]")), "details", truncation(text))
}

fn set_detail(key: &str, text: &str) -> anyhow::Result<Vec<Edit>> {
    Ok(vec![Edit::at(["details", key], Action::set_string(text))])
}

#[test]
fn results_pass_enrichers_observe_normalize_handlers_then_the_firewall() {
    let secret = token("order");
    let seen = Rc::new(RefCell::new(Vec::new()));
    let watch = |name: &'static str| {
        let seen = Rc::clone(&seen);
        move |result: &context_gateway::ToolResult| {
            seen.borrow_mut().push(parse(result.details().unwrap()));
            set_detail(name, "was here")
        }
    };
    let (first, second) = (watch("first"), watch("second"));
    let mut host = Host::with_config(NORMALIZE);
    host.chain = HookChain::default()
        .handler("third", watch("third"))
        .enricher("first", move |result, _| first(result))
        .enricher("second", move |result, _| second(result))
        .handler("fourth", watch("fourth"));

    let checked = host.run(json!({}), &cut_result(&secret));

    let seen = seen.borrow();
    let keys = |details: &Value| details.as_object().unwrap().keys().skip(2).cloned().collect::<Vec<_>>().join(" ");
    assert_eq!(seen.iter().map(keys).collect::<Vec<_>>(), ["", "first", "first second", "first second third"]);
    assert_eq!(seen[1]["truncation"]["content"], secret, "enrichers come before normalize");
    assert_eq!(seen[2]["truncation"].get("content"), None, "handlers come after it");
    let enriched = with(seen[1].clone(), "second", json!("was here")).to_string();
    assert_eq!(checked.observation.unwrap().counters.details_bytes, enriched.len() as u64, "observe comes between");
    assert_hidden(checked.result.json(), &secret);
}

#[test]
fn everything_but_the_duplicate_survives() {
    let mut message = with(cut_result("line one"), "usage", json!({ "input": 7 }));
    message["isError"] = json!(true);
    message["content"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "type": "image", "data": "aGk=", "mimeType": "image/png" }));
    let mut host = Host::with_config(NORMALIZE);
    host.chain = HookChain::default().enricher("lsp", |_, _| set_detail("diagnostics", "2 warnings"));

    let checked = host.deliver(&message);

    message["details"]["truncation"].as_object_mut().unwrap().shift_remove("content");
    message["details"]["diagnostics"] = json!("2 warnings");
    assert_eq!(checked.result.json(), message.to_string());
}

#[test]
fn a_handler_sees_secrets_and_what_it_adds_is_redacted() {
    let (read, added) = (token("read"), token("added"));
    let (expected, to_add) = (read.clone(), added.clone());
    let mut host = Host::with_config(NORMALIZE);
    host.chain = HookChain::default().handler("notes", move |result| {
        anyhow::ensure!(result.text().contains(&expected));
        set_detail("note", &to_add)
    });

    let stored = host.stored(&cut_result(&read));

    assert_eq!(placeholders(stored["details"]["note"].as_str().unwrap()).len(), 1);
    assert_hidden(&stored.to_string(), &read);
    assert_hidden(&stored.to_string(), &added);
}

#[test]
fn a_handler_that_fails_is_skipped_and_reported() {
    let mut host = Host::new();
    host.chain = HookChain::default()
        .enricher("errs", |_, _| anyhow::bail!("no server"))
        .handler("panics", |_| panic!("on purpose"))
        .handler("misses", |_| Ok(vec![Edit::at(["no", "such"], Action::Remove)]))
        .handler("breaks", |_| Ok(vec![Edit::at(["content"], Action::Remove)]))
        .handler("works", |_| set_detail("note", "kept"));

    let checked = host.run(json!({}), &cut_result(&token("skip")));

    assert_eq!(checked.skipped, ["errs", "panics", "misses", "breaks"]);
    assert_eq!(parse(checked.result.details().unwrap())["note"], "kept");
    assert_hidden(checked.result.json(), &token("skip"));
}

#[test]
fn with_hygiene_secrets_leave_content_and_details_and_the_duplicate_stays_deleted() {
    let secret = token("hygiene");
    let mut message = cut_result(&secret);
    message["details"]["echo"] = json!([{ "line": secret }]);

    let stored = Host::with_config(NORMALIZE).stored(&message);

    assert_eq!(placeholders(&stored.to_string()).len(), 2);
    assert_eq!(stored["details"]["truncation"].get("content"), None);
}

#[test]
fn without_hygiene_the_log_is_raw_but_normalized_and_requests_are_redacted() {
    let secret = token("no hygiene");
    let mut host = Host::with_config(json!({ "normalize": true, "firewall": { "sessionHygiene": false } }));

    let stored = host.stored(&cut_result(&secret));

    assert_eq!(stored["content"], cut_result(&secret)["content"]);
    assert_eq!(stored["details"]["truncation"].get("content"), None);
    assert_eq!(host.message(&stored), stored);
    assert_hidden(&host.prompt(&secret), &secret);
}

#[test]
fn the_final_result_is_what_is_stored_and_sent() {
    let secret = password("final");
    let mut host = Host::with_config(NORMALIZE);
    let stored = host.stored(&cut_result(&format!("DB_PASSWORD={secret}")));
    assert_hidden(&stored.to_string(), &secret);

    assert_eq!(host.message(&stored), stored);
    let shown = stored["content"][0]["text"].as_str().unwrap();
    assert_eq!(host.prompt(shown), shown);
}

fn codex_payload(secret: &str) -> Value {
    json!({
        "model": "gpt-5.6",
        "input": [
            { "type": "message", "role": "user", "content": secret },
            { "role": "user", "content": "no type" },
            { "type": "reasoning", "id": "rs_1", "content": [], "encrypted_content": "c2VhbGVk" },
            { "type": "function_call_output", "call_id": "c1", "output": "ok", "content": secret },
        ],
        "prompt_cache_key": "session-1",
        "prompt_cache_retention": "24h",
    })
}

#[test]
fn the_sanitizer_comes_last_and_brings_nothing_back() {
    let secret = token("codex");
    let mut host = Host::new();

    let sent = host.request_to(Some(("openai-codex", "gpt-5.1-codex")), &codex_payload(&secret));

    let mut expected = codex_payload(&host.prompt(&secret));
    expected.as_object_mut().unwrap().shift_remove("prompt_cache_retention");
    (2..4).for_each(|item| drop(expected["input"][item].as_object_mut().unwrap().shift_remove("content")));
    assert_eq!(sent, expected);
    assert_hidden(&sent.to_string(), &secret);
}

#[test]
fn the_sanitizer_acts_for_the_two_openai_providers_only() {
    for (selected, named, removes_content, removes_retention) in [
        (Some(("openai", "gpt-5.5")), "gpt-5.6", true, false),
        (Some(("openai", "gpt-5.6-mini")), "x", true, true),
        (Some(("openai", "gpt-5.10")), "x", true, true),
        (Some(("openai", "gpt-6")), "x", true, true),
        (Some(("openai", "o3")), "x", true, false),
        (Some(("openrouter", "gpt-5.6")), "openai/gpt-5.6", false, false),
        (None, "openai-codex/gpt-5", true, true),
        (None, "gpt-5.6", false, false),
    ] {
        let sent = Host::new().request_to(selected, &with(codex_payload("hello"), "model", json!(named)));
        let removed = (sent["input"][2].get("content").is_none(), sent.get("prompt_cache_retention").is_none());
        assert_eq!(removed, (removes_content, removes_retention), "{selected:?} {named}");
    }
}
