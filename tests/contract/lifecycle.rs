use context_gateway::types::{LifecycleEvent, Mode, Snapshot, ToolClass, Verdict};
use context_gateway::{Permission, Sessions, StaleBinding};
use serde_json::json;

use crate::host::{Host, Project, call, result};
use crate::support::*;

const CARGO_PASSED: &str = "running 1 test\ntest adds ... ok\n\n\
    test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n";

fn nothing_counted() -> Snapshot {
    Host::new().telemetry()
}

#[test]
fn observe_measures_before_normalization_and_counts_images_apart() {
    let text = "private é\n".repeat(1000);
    let image = json!({ "type": "image", "data": "A".repeat(400), "mimeType": "image/png" });
    let mut message = with(result_message("c1", "read", &text), "details", truncation(&text));
    message["content"].as_array_mut().unwrap().push(image);
    let mut host = Host::with_config(json!({ "normalize": true, "budgets": { "maxExactReadBytes": 8192 } }));

    host.run(json!({ "path": "private/notes.txt" }), &message);

    let telemetry = host.telemetry();
    let total = telemetry.total;
    let content_bytes = message["content"].to_string().len() as u64;
    assert_eq!((total.results, total.errors, total.text_bytes, total.image_bytes), (1, 0, text.len() as u64, 300));
    assert_eq!(
        (total.content_bytes, total.details_bytes),
        (content_bytes, message["details"].to_string().len() as u64)
    );
    assert_eq!((total.upstream_truncated_results, total.over_budget_results), (1, 1));
    assert_eq!(total.potential_bytes_over_budget, content_bytes - 8192);
    assert!(!format!("{telemetry:?}").contains("private"));
}

#[test]
fn the_mode_changes_no_result_and_never_the_firewall() {
    let message = with(result_message("c1", "bash", &token("mode")), "details", truncation("x"));
    let mut off = Host::with_config(json!({ "mode": "off" }));

    let stored = off.stored(&message);

    assert_eq!(stored, Host::new().stored(&message));
    assert_hidden(&stored.to_string(), &token("mode"));
    assert_eq!(off.telemetry(), nothing_counted());
}

#[test]
fn a_mode_change_waits_for_calls_in_flight_whose_results_count_once_under_the_old_mode() {
    for (old, name, new, counted) in [(Mode::Observe, "observe", Mode::Off, 1), (Mode::Off, "off", Mode::Observe, 0)] {
        let mut host = Host::with_config(json!({ "mode": name }));
        host.call("c1", "read", json!({}));

        assert!(!host.switch_to(new));
        assert_eq!(host.session.status().unwrap().mode, old);
        host.deliver(&result_message("c1", "read", "x"));
        host.deliver(&result_message("c1", "read", "x"));
        assert!(host.switch_to(new));

        assert_eq!(host.session.status().unwrap().mode, new);
        assert_eq!((host.telemetry().total.results, host.telemetry().pending_calls), (counted, 0));
    }
}

#[test]
fn lifecycle_events_clear_bindings_and_counters_and_not_known_secrets() {
    for event in [LifecycleEvent::SessionStart, LifecycleEvent::TreeNavigation, LifecycleEvent::Shutdown] {
        let secret = password("lifecycle");
        let mut host = Host::new();
        host.read(&format!("password={secret}"));
        host.call("c2", "bash", json!({}));

        host.session.lifecycle(event).unwrap();

        assert_eq!(host.telemetry(), nothing_counted());
        let late = host.deliver(&result_message("c2", "bash", &secret));
        assert_eq!(late.observation, None);
        assert_hidden(late.result.json(), &secret);
    }
}

#[test]
fn calls_that_finish_in_reverse_order_keep_their_class_scope_and_identity() {
    let mut host = Host::new();
    host.call("read", "read", json!({ "path": "a" }));
    host.call("simple", "bash", json!({ "command": "cargo test" }));
    host.call("compound", "bash", json!({ "command": "cd app && cargo test" }));

    let compound = host.deliver(&result_message("compound", "bash", CARGO_PASSED));
    assert_eq!(host.telemetry().test_output.compact_candidates, 0);
    let simple = host.deliver(&result_message("simple", "bash", CARGO_PASSED));
    assert_eq!(host.telemetry().test_output.compact_candidates, 1);
    let read = host.deliver(&result_message("read", "read", "abc"));

    let observed = [compound, simple, read]
        .map(|checked| (checked.result.call_id().to_owned(), checked.observation.unwrap().class));
    let expected = [("compound", ToolClass::Shell), ("simple", ToolClass::Shell), ("read", ToolClass::CodeRead)];
    assert_eq!(observed, expected.map(|(id, class)| (id.to_owned(), class)));
    let by_class: Vec<_> = host.telemetry().by_class.iter().map(|row| (row.class, row.counters.text_bytes)).collect();
    assert_eq!(by_class, [(ToolClass::CodeRead, 3), (ToolClass::Shell, 2 * CARGO_PASSED.len() as u64)]);
}

#[test]
fn an_unbound_result_raises_one_counter_and_is_still_redacted() {
    let mut host = Host::new();

    let checked = host.deliver(&result_message("stray", "bash", &format!("{CARGO_PASSED}{}", token("stray"))));

    assert_eq!(host.telemetry(), Snapshot { unbound_results: 1, ..nothing_counted() });
    assert_hidden(checked.result.json(), &token("stray"));
}

#[test]
fn a_blocked_or_aborted_call_stops_being_in_flight() {
    let mut host = Host::new();
    let placeholder = host.read(&token("blocked"));
    host.call("aborted", "bash", json!({ "command": "sleep 9" }));

    assert!(matches!(host.call("blocked", "bash", json!({ "command": upload(&placeholder) })), Permission::Refuse(_)));
    assert_eq!(host.telemetry().pending_calls, 1);
    host.session.end_call("aborted").unwrap();

    assert!(host.switch_to(Mode::Off));
}

#[test]
fn a_late_result_belongs_to_the_session_and_generation_that_made_the_call() {
    let project = Project::new();
    let open = || project.open().session;
    let late = result(&result_message("c1", "read", "x"));
    let mut sessions = Sessions::default();
    let origin = sessions.start("first", open());
    sessions.get(&origin).unwrap().begin_call(&call("c1", "read", json!({}))).unwrap();
    let in_front = sessions.start("second", open());

    assert!(sessions.get(&origin).unwrap().observe(&late).unwrap().is_some());
    assert_eq!(sessions.get(&in_front).unwrap().telemetry().unwrap(), nothing_counted());

    let branch = sessions.navigate(&origin).unwrap();
    assert_eq!(sessions.get(&origin).err(), Some(StaleBinding));
    assert_eq!(sessions.shut_down(&origin), Err(StaleBinding));
    assert_eq!(sessions.get(&branch).unwrap().telemetry().unwrap(), nothing_counted());
    sessions.shut_down(&branch).unwrap();
    assert_eq!(sessions.get(&branch).err(), Some(StaleBinding));
}

#[test]
fn a_call_that_spans_a_reload_is_counted_as_unbound() {
    let project = Project::new();
    let open = || project.open().session;
    let mut sessions = Sessions::default();
    let before = sessions.start("first", open());
    sessions.get(&before).unwrap().begin_call(&call("c1", "read", json!({}))).unwrap();

    let after = sessions.start("first", open());

    assert_eq!(sessions.get(&before).err(), Some(StaleBinding));
    let session = sessions.get(&after).unwrap();
    session.observe(&result(&result_message("c1", "read", "x"))).unwrap();
    assert_eq!(session.telemetry().unwrap().unbound_results, 1);
}

#[test]
fn a_repeated_call_runs_and_stored_lines_stay_when_mode_or_lifecycle_changes() {
    let input = json!({ "path": ".env" });
    let message = result_message("c1", "read", &format!("TOKEN={}", token("repeat")));
    let mut host = Host::new();
    let stored = host.run(input.clone(), &message).result;

    assert_eq!(host.call("c1", "read", input.clone()), Permission::Run(input.to_string()));
    let again = host.deliver(&message);
    assert_eq!((&again.result, again.observation.unwrap().is_repeat), (&stored, true));
    assert_eq!(host.telemetry().repeat_candidate_count, 1);

    assert!(host.switch_to(Mode::Off));
    host.session.lifecycle(LifecycleEvent::TreeNavigation).unwrap();
    assert_eq!(host.chain.message(&mut host.session, stored.json()).unwrap().json, stored.json());
}

#[test]
fn test_output_is_parsed_in_observe_only_and_never_changed() {
    let output = "src/app.ts(3,7): error TS2304: Cannot find name 'port'.\n";
    let (input, message) = (json!({ "command": "npx tsc --noEmit | tail -5" }), result_message("c1", "bash", output));
    let (mut observing, mut off) = (Host::new(), Host::with_config(json!({ "mode": "off" })));

    let checked = observing.run(input.clone(), &message);
    off.run(input, &message);

    assert_eq!(checked.result.json(), message.to_string());
    let run = checked.observation.unwrap().test_run.unwrap();
    assert_eq!((run.verdict, run.hidden_failure), (Verdict::Failed, true));
    assert_eq!(observing.telemetry().test_output.by_format[0].name, "typescript");
    assert_eq!(off.telemetry().test_output.results, 0);
}

#[test]
fn memory_stays_flat_over_a_hundred_thousand_calls() {
    assert_eq!(results_counted_within(24 << 20, 1000), 100_000);
}

#[test]
fn a_hundred_thousand_distinct_secrets_take_less_than_a_kilobyte_each() {
    assert_eq!(results_counted_within(96 << 20, 100_000), 100_000);
}

/// Running out of memory replaces the instance, and its counters with it.
fn results_counted_within(memory_bytes: usize, distinct_secrets: u32) -> u64 {
    let options = context_gateway::RuntimeOptions { memory_bytes, ..crate::host::options() };
    let mut host = Project::new().open_with(&context_gateway::Plugin::load(&crate::host::WASM, options).unwrap());
    for number in 0..100_000 {
        let id = format!("call-{number}");
        host.session.begin_call(&call(&format!("never-ended-{number}"), "read", json!({ "path": id }))).unwrap();
        let secret = token(&(number % distinct_secrets).to_string());
        host.run(json!({ "path": number }), &result_message(&id, "read", &secret));
    }
    host.telemetry().total.results
}
