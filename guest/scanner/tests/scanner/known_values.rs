//! Values that were found once, and are then hidden where nothing gives them away.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use context_gateway_scanner::{MAX_KNOWN_VALUES, Scanner};

use crate::text::{github_token, masked, masked_by, password};

#[test]
fn a_known_value_is_found_bare_and_under_each_encoding() {
    let value = format!("{}/+\"{}", password("a"), password("b"));
    let mut scanner = Scanner::new();
    assert!(scanner.remember("password", value.as_bytes()));
    for written in [
        value.clone(),
        value.replace('"', "\\\""),
        value.replace('/', "%2F").replace('+', "%2B").replace('"', "%22"),
        value.replace('"', "&quot;"),
        STANDARD.encode(&value),
        STANDARD.encode(format!("x{value}")),
    ] {
        assert_eq!(masked_by(&mut scanner, &format!("saw {written} here")), "saw <M> here", "{written}");
    }
}

#[test]
fn a_weak_value_is_hidden_only_where_it_is_a_password() {
    for value in ["postgres", "correct-horse-battery", "s3cr3t"] {
        let text = format!("DB_PASSWORD={value}\nimage: {value}\n");
        assert_eq!(masked(&text), format!("DB_PASSWORD=<M>\nimage: {value}\n"));
    }
}

#[test]
fn a_variable_of_many_lines_makes_only_its_secret_known() {
    let secret = password("a");
    let value = format!("{{\n  \"type\": \"service_account\",\n  \"client_secret\": \"{secret}\"\n}}");
    let mut scanner = Scanner::new();
    scanner.learn_variable(b"GOOGLE_CREDENTIALS", value.as_bytes());
    let text = "{\n  \"type\": \"service_account\",\n}\n";
    assert_eq!(masked_by(&mut scanner, &format!("{text}{secret}")), format!("{text}<M>"));
}

#[test]
fn a_flood_of_tokens_leaves_room_for_values_that_only_context_gives_away() {
    let flood: String = (0..40_000).map(|number| github_token(&number.to_string()) + "\n").collect();
    let mut scanner = Scanner::new();
    scanner.scan(flood.as_bytes(), &Default::default());
    assert!(scanner.known_revision() <= MAX_KNOWN_VALUES as u64);
    assert_eq!(masked_by(&mut scanner, &format!("password={0}\nsaw {0}", password("a"))), "password=<M>\nsaw <M>");
}
