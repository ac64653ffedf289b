//! What a fresh instance is told after a trap, and what it must not be told.

use context_gateway::types::{Answer, Choice, Destination, Mode, Past};
use context_gateway::{Permission, Progress, Review, Session};
use serde_json::json;

use crate::faults::FAULTY;
use crate::host::{Host, Project, call};
use crate::support::*;

fn host() -> Host {
    Project::new().open_with(&FAULTY)
}

fn trap(host: &mut Host) {
    host.session.redact_text(b"@@trap@@", None, Destination::Display).unwrap_err();
}

#[test]
fn a_yes_from_before_a_trap_does_not_answer_what_the_fresh_instance_asks() {
    let mut host = host();
    let input = json!({ "command": upload(&host.read(&token("asked"))) });
    let mut review = Review::new(call("c1", "bash", input));
    assert!(matches!(review.advance(&mut host.session, &|_| None), Progress::Ask(..)));

    trap(&mut host);
    review.respond(Answer::Choice(Choice::Once));

    let progress = review.advance(&mut host.session, &|_| None);
    assert!(!matches!(progress, Progress::Decided(Permission::Run(_))), "{progress:?}");
}

#[test]
fn a_review_starts_over_after_one_trap_and_is_refused_after_a_second() {
    for (traps, runs) in [(1, true), (2, false)] {
        let mut host = Project::new().with_file(".env", format!("API_TOKEN={}", token("again"))).open_with(&FAULTY);
        let command = |value: &str| json!({ "command": upload(value) });
        let placeholder = host.prompt(&token("again"));
        let mut review = Review::new(call("c1", "bash", command(&placeholder)));

        let mut questions = 0;
        let permission = loop {
            match review.advance(&mut host.session, &|_| None) {
                Progress::Decided(permission) => break permission,
                Progress::Ask(..) => questions += 1,
            }
            if questions <= traps {
                trap(&mut host);
            }
            review.respond(Answer::Choice(Choice::Once));
        };

        assert_eq!(questions, 2);
        assert_eq!(permission == Permission::Run(command(&token("again")).to_string()), runs, "{permission:?}");
        assert_eq!(host.telemetry().pending_calls, u64::from(runs));
    }
}

#[test]
fn the_revision_never_repeats() {
    let mut host = host();
    let mut revisions = vec![host.session.revision().unwrap()];
    for round in 0..3 {
        host.read(&format!("password={}", password(&round.to_string())));
        revisions.push(host.session.revision().unwrap());
        trap(&mut host);
        revisions.push(host.session.revision().unwrap());
    }
    assert!(revisions.is_sorted_by(|earlier, later| earlier < later), "{revisions:?}");
    assert_eq!(host.session.revision().ok(), revisions.pop());
}

#[test]
fn a_call_in_flight_stays_so_and_still_says_what_its_result_is() {
    let secret = password("origin");
    let mut host = host();
    host.call("c1", "read", json!({ "path": "secrets/db_password" }));

    trap(&mut host);

    assert!(!host.switch_to(Mode::Off));
    assert_hidden(host.deliver(&result_message("c1", "read", &secret)).result.json(), &secret);
    trap(&mut host);
    assert!(host.switch_to(Mode::Off));
}

#[test]
fn files_are_read_again_except_one_that_traps() {
    let secret = password("learned");
    let project = Project::new().with_file(".env", "PASSWORD=@@trap@@");
    let mut host = project.with_file(".env.local", format!("DB_PASSWORD={secret}")).open_with(&FAULTY);

    trap(&mut host);

    assert_eq!(placeholders(&host.read(&format!("rejected {secret}"))).len(), 1);
}

#[test]
fn the_history_is_learned_except_an_entry_that_traps() {
    let [before, after] = ["before", "after"].map(password);
    let entries = [format!("password={before}"), "@@trap@@".into(), format!("password={after}")];
    let past = Past { entries: entries.map(|text| user_message(&text).to_string()).into(), ..Past::default() };
    let project = Project::new();

    let mut host = project.host(Session::open(&FAULTY, project.workplace(), past).unwrap());

    assert_eq!(placeholders(&host.read(&format!("rejected {before} and {after}"))).len(), 2);
}

#[test]
fn a_renewed_session_knows_nothing_of_the_last_one_even_after_a_trap() {
    for traps in [false, true] {
        let without_store = Project::new().with_config(json!({ "firewall": { "keepDays": 0 } }));
        let (mut host, value) = (without_store.open_with(&FAULTY), password("renewed"));
        let bare =
            |session: &mut Session| session.redact_text(value.as_bytes(), None, Destination::Display).unwrap().text;
        host.read(&format!("DB_PASSWORD={value}"));
        assert_ne!(bare(&mut host.session), value.as_bytes());
        if traps {
            trap(&mut host);
        }
        assert_eq!(bare(&mut host.session.renew().unwrap()), value.as_bytes());
    }
}
