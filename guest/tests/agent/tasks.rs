//! Tasks that wait side by side, and hosts that answer badly.

use context_gateway_guest::flow::{Answer, Decision, Need, Task, Waiting};
use context_gateway_guest::restore::Choice;
use context_gateway_guest::tool::{Caller, ToolCall};
use serde_json::json;

use crate::host::{Host, model_call, placeholders};
use crate::secrets::{github_token, password};

fn waiting(task: Task) -> Waiting {
    let Task::Waiting(waiting) = task else { panic!("{task:?}") };
    waiting
}

/// The ticket of the question about a call that gives a secret to a tool which no table knows.
fn until_asked(host: &mut Host, id: &str, placeholder: &str) -> u32 {
    let mut task = host.gateway.review_call(model_call(id, "mcp__ci__set", &json!({ "value": placeholder })));
    loop {
        let Waiting { ticket, need } = waiting(task);
        if matches!(need, Need::Ask(_)) {
            return ticket;
        }
        let answer = host.answer(need);
        task = host.gateway.resume(ticket, answer);
    }
}

fn with_a_token() -> (Host, String) {
    let mut host = Host::with(&[(".env", &format!("GITHUB_TOKEN={}\n", github_token("tasks")))]);
    let placeholder = host.placeholder_in(".env");
    (host, placeholder)
}

#[test]
fn an_ordinary_call_and_a_message_need_nothing() {
    let (mut host, _) = with_a_token();
    let message = json!({ "role": "user", "content": "Hello" }).to_string();
    assert!(matches!(
        host.gateway.redact_record(message, context_gateway_guest::firewall::Destination::SessionLog),
        Task::Done(_)
    ));
    assert!(matches!(host.gateway.review_call(model_call("c", "bash", &json!({ "command": "ls" }))), Task::Done(_)));
}

#[test]
fn a_check_does_not_overtake_the_file_that_another_is_still_reading() {
    let (mut host, secret) = (Host::with(&[(".env", "")]), password("rotated"));
    host.bash("./rotate").unwrap();
    host.put(".env", &format!("DB_PASSWORD={secret}"));
    let request = json!({ "messages": [{ "role": "user", "content": format!("It printed {secret}") }] });

    waiting(host.gateway.redact_request(request.to_string(), None));

    assert_eq!(placeholders(&host.request(&request).to_string()).len(), 1);
}

#[test]
fn the_answer_to_one_question_settles_a_call_that_waited_for_it() {
    let (mut host, placeholder) = with_a_token();
    let [first, second] = ["first", "second"].map(|id| until_asked(&mut host, id, &placeholder));

    for (ticket, answer) in [(first, Answer::Choice(Choice::Session)), (second, Answer::Later)] {
        let decision = host.report(|gateway| gateway.resume(ticket, answer)).decision;
        assert!(format!("{decision:?}").contains(&github_token("tasks")), "{decision:?}");
    }
    assert_eq!(host.questions, []);
}

#[test]
fn an_answer_of_the_wrong_kind_or_one_that_was_not_offered_refuses_the_call() {
    let (mut host, known) = with_a_token();
    let unknown = "<SECRET:password:0123456789ab>";
    for (placeholder, answer) in [
        (known.as_str(), Answer::Time(1)),
        (&known, Answer::Failed("no".into())),
        (unknown, Answer::Choice(Choice::Once)),
    ] {
        let ticket = until_asked(&mut host, "c", placeholder);
        assert!(matches!(host.report(|gateway| gateway.resume(ticket, answer)).decision, Decision::Refuse(_)));
    }
}

#[test]
#[should_panic(expected = "a task waits under this ticket")]
fn a_ticket_is_good_once() {
    let (mut host, placeholder) = with_a_token();
    let ticket = until_asked(&mut host, "c", &placeholder);
    host.gateway.resume(ticket, Answer::Choice(Choice::No));
    host.gateway.resume(ticket, Answer::Choice(Choice::Once));
}

#[test]
fn a_call_that_the_user_typed_is_not_changed_and_its_secret_is_not_the_models_own() {
    let (mut host, placeholder) = with_a_token();
    let command = json!({ "command": format!("login {placeholder} --password={}", password("typed")) });
    let call = ToolCall { caller: Caller::User, ..model_call("c", "bash", &command) };

    assert_eq!(host.report(|gateway| gateway.review_call(call)).decision, Decision::Proceed(vec![]));

    let stored = host.store(&json!({ "role": "bashExecution", "command": command["command"] })).to_string();
    assert!(!stored.contains(&password("typed")), "{stored}");
}

#[test]
fn a_file_beside_the_log_is_redacted_unless_it_is_a_link() {
    let text = format!("before\nkey: {}\n", github_token("side"));
    let mut host = Host::with(&[("/logs/output", &text), ("/logs/target", &text)]);
    host.links.insert("/logs/link".into(), "/logs/target".into());

    for path in ["/logs/output", "/logs/link", "/logs/absent"] {
        host.report(|gateway| gateway.redact_file(path.into()));
    }

    let [placeholder] = placeholders(&host.file("/logs/output")).try_into().unwrap();
    assert_eq!((host.file("/logs/output"), host.file("/logs/target")), (format!("before\nkey: {placeholder}\n"), text));
    assert!(host.take_notices().iter().all(|notice| !notice.is_warning));
}
