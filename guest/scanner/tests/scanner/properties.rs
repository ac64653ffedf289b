//! What holds for any text. Texts are put together from the pieces that detectors react to.

use context_gateway_scanner::{Finding, Scanner, Stream};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::text::{MASK, github_token, mask, password, private_key_lines, random};

fn pieces() -> Vec<Vec<u8>> {
    let words = "password DB_PASSWORD api_key token secret Authorization Bearer Cookie name value data kind Secret \
        postgres://app mysql curl -p -u --password is user hunter22 8080 <password> </password> 密码 é";
    let punctuation = [
        " ", " ", "  ", "\t", "\n", "\n", "\n  ", "\r\n", "=", "=", ":", ": ", "\"", "'", ",", ";", "@db", "&", "|",
        "(", ")", "{", "}", "- ", "+", "12:", "\\n", "\\\"", "%3D", "&quot;", "\x1b[1m", "\x1b[0m", "\0", MASK,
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

/// As the firewall does it: a second pass finds a value that stood bare before it was known.
fn redacted(text: &[u8]) -> Vec<u8> {
    let mut scanner = Scanner::new();
    scanner.scan(text);
    mask(text, &scanner.scan(text))
}

fn streamed(text: &[u8], read_sizes: &[usize]) -> Vec<u8> {
    let (mut scanner, mut stream, mut out) = (Scanner::new(), Stream::default(), Vec::new());
    let mut collect = |piece: &[u8], findings: &[Finding]| out.extend(mask(piece, findings));
    let mut rest = text;
    for &size in read_sizes.iter().cycle().take(text.len()) {
        stream.push(&mut scanner, rest.split_off(..size.min(rest.len())).unwrap(), &mut collect).unwrap();
    }
    stream.finish(&mut scanner, &mut collect);
    out
}

fn shown(text: &[u8]) -> String {
    text.escape_ascii().to_string()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 3000, failure_persistence: None, ..ProptestConfig::default() })]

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
    fn spans_are_ordered_and_cut_no_character_so_that_all_other_bytes_stay(text in texts()) {
        let text = String::from_utf8_lossy(&text);
        let mut end = 0;
        for span in Scanner::new().scan(text.as_bytes()).into_iter().flat_map(|finding| finding.spans) {
            prop_assert!(end <= span.start && !span.is_empty() && text.get(span.clone()).is_some(), "{text:?}");
            end = span.end;
        }
    }

    #[test]
    fn a_stream_finds_what_one_scan_finds_however_it_is_split(
        text in texts(),
        read_sizes in prop::collection::vec(1..80_usize, 1..5),
    ) {
        let whole = mask(&text, &Scanner::new().scan(&text));
        prop_assert_eq!(shown(&streamed(&text, &read_sizes)), shown(&whole), "{}", shown(&text));
    }
}
