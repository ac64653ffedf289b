//! Runs the example and the counter-example of every row of knowledge.

use crate::knowledge::{Row, commands, files, formats, lexicon, rows};
use crate::{Origin, Scanner, placeholder};

const BASE62: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

fn picker(mut state: u64) -> impl FnMut(&[u8]) -> u8 {
    move |members| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        members[(state >> 33) as usize % members.len()]
    }
}

/// The text of an example, with its marks.
fn filled(example: &str) -> String {
    let mut pick = picker(1);
    let mut drawn =
        |alphabet: &[u8], length: usize| (0..length).map(|_| char::from(pick(alphabet))).collect::<String>();
    let values = [
        ("{word}", "marigold".to_owned()),
        ("{made-up}", "marigold47".to_owned()),
        ("{password}", drawn(BASE62, 14) + "7Qz"),
        ("{token}", drawn(BASE62, 32)),
        ("{hex}", drawn(&BASE62[..16], 32).to_lowercase()),
    ];
    values.iter().fold(example.replace("\\n", "\n"), |text, (slot, value)| text.replace(slot, value))
}

/// `text` with marks around each finding, and the rules of those.
fn marked(text: &str, path: &str) -> (String, Vec<&'static str>) {
    let findings = Scanner::new().scan(text.as_bytes(), &Origin { path, ..Origin::default() });
    let mut marked = text.to_owned();
    for span in findings.iter().flat_map(|finding| &finding.spans).rev() {
        marked.insert(span.end, '»');
        marked.insert(span.start, '«');
    }
    (marked, findings.iter().map(|finding| finding.rule).collect())
}

fn faults(row: Row, is_rule: bool) -> impl Iterator<Item = String> {
    ["hides", "keeps"].into_iter().filter_map(move |field| {
        let expected = filled(row.field(field));
        let (found, rules) = marked(&expected.replace(['«', '»'], ""), row.field("in"));
        let is_complete = !expected.is_empty() && expected.contains('«') == (field == "hides");
        let is_right = is_complete && found == expected && (!is_rule || rules.iter().all(|&rule| rule == row.id));
        (!is_right).then(|| format!("{} {field}: {found:?} by {rules:?}", row.id))
    })
}

#[test]
fn every_row_hides_its_example_and_keeps_its_counter_example() {
    let files = [(lexicon::NAMES, true), (commands::COMMANDS, true), (lexicon::WORDS, false), (files::FILES, false)];
    let faults: Vec<_> =
        files.into_iter().flat_map(|(file, is_rule)| rows(file).flat_map(move |row| faults(row, is_rule))).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_format_is_found_bare_and_kept_when_it_is_blanked_out() {
    let mut faults = Vec::new();
    for (seed, (kind, layout, nearby_words)) in formats::all().enumerate() {
        let lead = format!("saw {} ", nearby_words.first().unwrap_or(&""));
        let token = layout.example(picker(seed as u64));
        let (found, rules) = marked(&format!("{lead}{token} today"), "");
        let blanked = layout.example(|members| if members.contains(&b'x') { b'x' } else { members[0] });
        let is_lone_id_hidden = !nearby_words.is_empty() && marked(&format!("saw {token}"), "").1 == [kind];
        if rules != [kind]
            || !found.ends_with("» today")
            || !marked(&format!("{lead}{blanked}"), "").1.is_empty()
            || is_lone_id_hidden
        {
            faults.push(format!("{kind}: {found} by {rules:?}"));
        }
        assert!(placeholder::is_kind(kind.as_bytes()) && !kind.contains(char::is_uppercase), "{kind}");
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_checksum_proves_a_token_that_looks_like_an_example() {
    let body = "x".repeat(30);
    let crc = u64::from(crc32fast::hash(body.as_bytes()));
    let checksum: String =
        (0..6).rev().map(|place| char::from(BASE62[(crc / 62_u64.pow(place) % 62) as usize])).collect();
    assert_eq!(marked(&format!("ghp_{body}{checksum}"), "").1, ["github-token"]);
    assert!(marked(&format!("ghp_{body}xxxxxx"), "").1.is_empty());
}
