//! Whatever a provider replies and however that is split, nothing panics, and the agent gets the same bytes.
#![no_main]

use context_gateway_fuzz::{finish, open, placeholder_of};
use context_gateway_guest::flow::{Decision, ReplyPiece, Traffic};

const ROUTES: [&str; 4] = ["/v1/chat/completions", "/v1/messages", "/v1/responses", "/v1/m:streamGenerateContent"];
const PASSWORD: &str = "Zq8vN3kT1xW7";

/// None if the reply was broken off.
fn relayed(route: &str, body: &str, piece_bytes: usize) -> Option<Vec<u8>> {
    let mut gateway = open(vec![("DB_PASSWORD".to_owned(), PASSWORD.to_owned())]);
    let body = body.replace("@@", &placeholder_of(&gateway, PASSWORD));
    let mut delivered = Vec::new();
    for bytes in body.as_bytes().chunks(piece_bytes).chain([&[][..]]) {
        let piece = ReplyPiece { exchange: 1, route: route.to_owned(), bytes: bytes.into(), is_last: bytes.is_empty() };
        let task = gateway.relay(Traffic::Reply(piece));
        match finish(&mut gateway, task, "").0 {
            Decision::Deliver(bytes) => delivered.extend(bytes),
            Decision::Refuse(_) => return None,
            other => panic!("{other:?}"),
        }
    }
    Some(delivered)
}

// A byte for the API, one for the size of the pieces, and the body. `@@` marks the placeholder.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [api, piece_bytes, body @ ..] = input else { return };
    let (route, body) = (ROUTES[usize::from(*api) % ROUTES.len()], String::from_utf8_lossy(body));
    let whole = relayed(route, &body, usize::MAX);
    let split = relayed(route, &body, usize::from(*piece_bytes) + 1);
    // What follows a stream's last event is held with it, or not, by where the pieces end.
    let has_ending = ["[DONE]", "finish", "message_stop", "response."].iter().any(|word| body.contains(word));
    assert!(has_ending || whole == split);
    // The user agrees to anything, but the value only ever takes its placeholder's place.
    let shows_value = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(PASSWORD);
    assert!(body.contains("@@") || body.contains(PASSWORD) || !whole.iter().chain(&split).any(shows_value));
});
