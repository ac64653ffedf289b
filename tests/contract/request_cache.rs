//! The request cache gives what the firewall would, without asking twice.

use context_gateway::types::InputError;
use context_gateway::{Checked, Fault, RequestCache};
use serde_json::{Value, json};

use crate::host::{Host, parse};
use crate::support::*;

fn check(cache: &mut RequestCache, host: &mut Host, payload: &Value) -> Checked {
    cache.check(&mut host.session, &payload.to_string()).unwrap()
}

fn said(text: &str) -> Value {
    json!({ "role": "user", "content": text })
}

#[test]
fn two_growing_histories_come_out_as_without_the_cache() {
    let (late, bare) = (password("late"), password("bare"));
    let command = json!({ "cmd": "cat secrets/db_password" }).to_string();
    let items = [
        said(&format!("saw {late}")),
        json!(12),
        said(&token("first")),
        json!({ "type": "function_call", "call_id": "c1", "name": "exec_command", "arguments": command }),
        json!({ "type": "function_call_output", "call_id": "c1", "output": bare }),
        said("plain"),
        said(&format!("DB_PASSWORD={late}")),
        said(&token("first")),
    ];
    let (mut cache, mut cached, mut uncached) = (RequestCache::default(), Host::new(), Host::new());

    for length in 1..=items.len() {
        let other = [said("another agent"), json!(123), said(&token(&(length / 3).to_string()))];
        for input in [&items[..length], &other] {
            let payload = json!({ "instructions": token("rules"), "input": input, "tools": [] });
            assert_eq!(check(&mut cache, &mut cached, &payload).json, uncached.request(&payload).to_string());
        }
    }
    let sent = check(&mut cache, &mut cached, &json!({ "input": items })).json;
    [late, bare, token("first")].iter().for_each(|secret| assert_hidden(&sent, secret));
}

#[test]
fn history_that_was_seen_does_not_cross_into_the_plugin_again() {
    let (mut cache, mut host) = (RequestCache::default(), Host::new());
    let payload = json!({ "input": [said(&token("seen"))] });

    let [first, second] = [(); 2].map(|()| check(&mut cache, &mut host, &payload));

    assert_eq!((first.findings.len(), second.findings.len()), (1, 0));
    assert_eq!(second.json, first.json);
}

#[test]
fn blanks_are_accepted_and_what_is_no_object_is_refused() {
    let (mut cache, mut host) = (RequestCache::default(), Host::new());
    let payload = json!({ "input": [said("a"), [], said("b")], "empty": {}, "n": -1.5 });
    for _ in 0..2 {
        assert_eq!(parse(&cache.check(&mut host.session, &format!(" {payload:#}\r\n")).unwrap().json), payload);
    }
    let outside = ["", "[]", r#"{"a":[1,]}"#, r#"{"a":[1 2]}"#, r#"{"a":1,}"#, r#"{1:1}"#, r#"{"a":1} x"#, r#"{"a":["#];
    let within_an_element = [r#"{"a":[{"b":}]}"#, r#"{"a":["\q"]}"#, r#"{"a":[[1}]}"#];
    for broken in outside.into_iter().chain(within_an_element) {
        let checked = cache.check(&mut host.session, broken);
        assert!(matches!(checked, Err(Fault::Input(InputError::InvalidJson))), "{broken}");
    }
}
