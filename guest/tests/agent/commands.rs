//! `/context-gateway`, and what the user is told unasked.

use context_gateway_guest::restore::Choice;

use crate::host::Host;
use crate::secrets::password;

fn with_a_password() -> (Host, String) {
    let mut host = Host::with(&[(".env", &format!("DB_URL=postgres://app:{}%40x@db/x\n", password("listed")))]);
    let placeholder = host.placeholder_in(".env");
    (host, placeholder)
}

#[test]
fn list_gives_the_name_the_source_and_the_uses() {
    let (mut host, placeholder) = with_a_password();
    host.choice = Some(Choice::Once);
    host.bash(&format!("a {placeholder} {placeholder}")).unwrap();
    let list = host.command("list").text;
    assert_eq!(
        list.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["DB_URL", ".env", &placeholder, "1"]
    );
}

#[test]
fn only_reveal_shows_a_value_and_says_that_it_does() {
    let (mut host, placeholder) = with_a_password();
    for wanted in ["db_url", &placeholder] {
        let reply = host.command(&format!("reveal {wanted}"));
        assert_eq!((reply.text, reply.is_secret), (format!("DB_URL: {}@x", password("listed")), true));
    }
    for arguments in ["", "doctor", "list", "reveal", "allow", "grants", &format!("reveal {}", password("listed"))] {
        let reply = host.command(arguments);
        assert!(!reply.is_secret && !reply.text.contains(&password("listed")), "{arguments}");
    }
}

#[test]
fn a_source_shows_no_secret_and_cannot_steer_the_terminal() {
    let mut host = Host::with(&[]);
    host.prints(&format!("\x1b[2Ja --password={}", password("typed")), &format!("token={}", password("printed")));
    let list = host.command("list").text;
    assert!(list.contains("--password=<SECRET:") && !list.contains('\x1b'), "{list}");
}

#[test]
fn allow_takes_a_name_and_saves_the_config() {
    let (mut host, placeholder) = with_a_password();
    assert_eq!(host.gateway.session().complete_command("allow db_")[0].value, format!("allow {placeholder}"));
    assert!(!host.command("allow DB_URL").is_error);
    assert!(host.config.contains(placeholder.rsplit(':').next().unwrap().trim_end_matches('>')));
    assert_eq!(host.read(".env"), host.file(".env"));
}

#[test]
fn an_unknown_key_is_skipped_and_told_once() {
    let mut host = Host::with(&[]);
    host.config = "{\"normalize\": true,\n\"firewall\": {\n\"later\": 1}}".into();
    host.restart();
    assert!(host.gateway.session().status().normalize);
    host.command("status");
    let told: Vec<String> = host.take_notices().into_iter().map(|notice| notice.text).collect();
    assert_eq!(told, ["Context Gateway: /home/ann/.config/context-gateway/config.jsonc:3: unknown key firewall.later"]);
}
