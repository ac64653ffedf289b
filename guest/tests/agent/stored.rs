//! A stored log is read twice, and the second reading passes over what was clean. It must miss nothing by that.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use context_gateway_guest::firewall::Destination;
use serde_json::{Value, json};

use crate::host::{Host, placeholders};
use crate::secrets::password;

fn call(id: &str, command: &str) -> Value {
    let call = json!({ "type": "toolCall", "id": id, "name": "bash", "arguments": { "command": command } });
    json!({ "type": "message", "message": { "role": "assistant", "content": [call] } })
}

fn result(id: &str, text: &str) -> Value {
    let content = [json!({ "type": "text", "text": text })];
    json!({ "type": "message", "message": { "role": "toolResult", "toolCallId": id, "content": content } })
}

fn read_twice(log: &[Value]) -> Vec<Value> {
    let mut host = Host::of_stored_sessions();
    let mut check = |record: &Value| host.record(record, Destination::Audit);
    log.iter().for_each(|record| drop(check(record)));
    log.iter().map(check).collect()
}

#[test]
fn a_value_learned_later_is_hidden_however_an_earlier_record_wrote_it() {
    let plain = password("stored");
    let quoted = format!("{}\"{}\\{}", &plain[..5], &plain[5..10], &plain[10..15]);
    let nested = |value: &str| {
        let arguments = json!({ "cmd": format!("use {value} now") }).to_string();
        json!({ "type": "response_item", "payload": { "type": "function_call", "call_id": "n", "name": "exec_command", "arguments": arguments } })
    };
    let coloured: String = plain.as_bytes().chunks(4).map(|part| format!("\x1b[1m{}", part.escape_ascii())).collect();
    let cases = [
        ("bare", &plain, result("a", &format!("saw {plain} here"))),
        ("a piece", &plain, result("a", &format!("saw\n{}...", &plain[..12]))),
        ("escaped", &quoted, result("a", &format!("saw {quoted} here"))),
        ("escaped twice", &quoted, nested(&quoted)),
        ("base64", &plain, result("a", &STANDARD.encode(format!("we saw {plain} over here")))),
        ("coloured", &plain, result("a", &format!("saw {coloured} here"))),
    ];
    for (case, value, earlier) in cases {
        assert_eq!(read_twice(std::slice::from_ref(&earlier))[0], earlier, "{case} gives itself away");
        let log = [earlier, result("b", &format!("DB_PASSWORD='{value}'"))];
        assert!(read_twice(&log)[0].to_string().contains("<SECRET:"), "{case}");
    }
}

#[test]
fn what_a_later_record_shows_of_a_file_counts_for_earlier_ones() {
    let cases = [
        ("a weak value", "cut -d= -f2 .env", "tulip42\n", "cat .env", "DB_PASSWORD=tulip42\n"),
        ("a header", "tail -n 1 users.csv", "7,ann,tulip42\n", "head -n 1 users.csv", "id,name,password\n"),
    ];
    for (case, first, earlier, second, later) in cases {
        let log = [call("a", first), result("a", earlier), call("b", second), result("b", later)];
        assert_eq!(read_twice(&log[..2]), log[..2], "{case} gives itself away");
        assert!(!read_twice(&log)[1].to_string().contains("tulip42"), "{case}");
    }
}

#[test]
fn a_result_keeps_its_call_when_every_call_has_one_id() {
    let log = [
        call("same", "cat secrets/db_password"),
        result("same", "tulipfields\n"),
        call("same", "cat notes.txt"),
        result("same", "tulipfields\n"),
    ];
    let hidden: Vec<bool> = read_twice(&log).iter().map(|record| record.to_string().contains("<SECRET:")).collect();
    assert_eq!(hidden, [false, true, false, false]);
}

#[test]
fn a_weak_value_that_a_call_was_given_is_hidden_in_its_result_once_it_is_known() {
    let shown = json!({ "role": "user", "content": "DB_PASSWORD=tulip42" });
    let placeholder = &placeholders(&read_twice(std::slice::from_ref(&shown))[0].to_string())[0];
    let log = [call("a", &format!("echo {placeholder}")), result("a", "tulip42\n"), shown];
    assert_eq!(read_twice(&log)[1], result("a", &format!("{placeholder}\n")));
}
