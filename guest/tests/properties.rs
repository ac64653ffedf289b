//! What holds for any text. Texts are put together from the pieces that detectors react to.

#[path = "../../tests/support/secrets.rs"]
mod secrets;

use context_gateway_guest::firewall::{Destination, TextStream};
use context_gateway_guest::flow::{Answer, Gateway, Past, Surroundings, Task};
use context_gateway_scanner::Scanner;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::secrets::{github_token, password, private_key_lines, random};

const PLACEHOLDER: &str = "<SECRET:kind:0123456789ab>";

fn pieces() -> Vec<Vec<u8>> {
    let words = "password DB_PASSWORD api_key token secret Authorization Bearer Cookie name value data kind Secret \
        postgres://app mysql curl -p -u --password is user hunter22 8080 <password> </password> 密码 é";
    let punctuation = [
        " ",
        " ",
        "  ",
        "\t",
        "\n",
        "\n",
        "\n  ",
        "\r\n",
        "=",
        "=",
        ":",
        ": ",
        "\"",
        "'",
        ",",
        ";",
        "@db",
        "&",
        "|",
        "(",
        ")",
        "{",
        "}",
        "- ",
        "+",
        "12:",
        "\\n",
        "\\\"",
        "%3D",
        "&quot;",
        "\x1b[1m",
        "\x1b[0m",
        "\0",
        PLACEHOLDER,
    ];
    let key = private_key_lines();
    let secrets = [github_token("a"), password("a"), password("b"), random("c", 40)];
    let key_lines = [0, 1, 2, 26].map(|line| format!("{}\n", key[line]));
    let text = words.split(' ').chain(punctuation).map(String::from).chain(secrets).chain(key_lines);
    text.map(String::into_bytes).chain([vec![0xe3], vec![0xff]]).collect()
}

fn texts() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(select(pieces()), 0..60).prop_map(|pieces| pieces.concat())
}

/// A session with no files, which falls back on its spare key.
fn gateway() -> Gateway {
    let surroundings = Surroundings { directory: "/".into(), spare_key: vec![0; 32], ..Surroundings::default() };
    let (mut gateway, mut task) = Gateway::open(surroundings, Past::default());
    while let Task::Waiting(waiting) = task {
        task = gateway.resume(waiting.ticket, Answer::Nothing);
    }
    gateway
}

fn redacted(text: &[u8]) -> Vec<u8> {
    gateway().session().firewall.redact_text(text.to_vec(), None, Destination::Display).unwrap().text
}

fn streamed(mut text: &[u8], read_sizes: &[usize]) -> Vec<u8> {
    let (gateway, mut out) = (gateway(), Vec::new());
    let firewall = &mut gateway.session().firewall;
    let mut stream = TextStream::new(firewall, None, Destination::Display);
    for &size in read_sizes.iter().cycle().take(text.len()) {
        let read = text.split_off(..size.min(text.len())).unwrap();
        out.extend(stream.push(firewall, read.to_vec()).unwrap().text);
    }
    [out, stream.finish(firewall).text].concat()
}

fn shown(text: &[u8]) -> String {
    text.escape_ascii().to_string()
}

fn without_placeholders(text: &[u8]) -> String {
    let text = shown(text);
    let mut pieces = text.split("<SECRET:");
    pieces.next().into_iter().chain(pieces.map(|piece| piece.split_once('>').unwrap().1)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn redacting_twice_equals_redacting_once(text in texts()) {
        let once = redacted(&text);
        prop_assert_eq!(shown(&redacted(&once)), shown(&once), "{}", shown(&text));
    }

    #[test]
    fn every_line_end_is_kept(text in texts()) {
        let line_ends = |text: &[u8]| text.iter().copied().filter(|byte| b"\r\n".contains(byte)).collect::<Vec<_>>();
        prop_assert_eq!(line_ends(&redacted(&text)), line_ends(&text));
    }

    #[test]
    fn no_byte_outside_a_finding_changes(text in texts()) {
        let (mut expected, mut copied) = (Vec::new(), 0);
        for span in Scanner::new().scan(&text, &Default::default()).into_iter().flat_map(|finding| finding.spans) {
            expected.extend_from_slice(&text[copied..span.start]);
            copied = span.end;
        }
        expected.extend_from_slice(&text[copied..]);
        prop_assert_eq!(without_placeholders(&streamed(&text, &[usize::MAX])), without_placeholders(&expected));
    }

    #[test]
    fn spans_are_ordered_and_cut_no_character(text in texts()) {
        let text = String::from_utf8_lossy(&text);
        let mut end = 0;
        for span in Scanner::new().scan(text.as_bytes(), &Default::default()).into_iter().flat_map(|finding| finding.spans) {
            prop_assert!(end <= span.start && !span.is_empty() && text.get(span.clone()).is_some(), "{text:?}");
            end = span.end;
        }
    }

    #[test]
    fn a_stream_gives_the_same_output_however_it_is_split(
        text in texts(),
        read_sizes in prop::collection::vec(1..80_usize, 1..5),
    ) {
        let whole = streamed(&text, &[usize::MAX]);
        prop_assert_eq!(shown(&streamed(&text, &read_sizes)), shown(&whole), "{}", shown(&text));
    }
}
