//! Stored results on demand.

use std::fs;

use context_gateway::session_log::{History, Image, LoadError};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::host::PLUGIN;
use crate::support::*;

fn first_result() -> Value {
    let text = format!("first body é {}", token("stored"));
    let mut message = with(result_message("c1", "read", &text), "details", truncation(&text));
    message["content"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "type": "image", "data": "aW1hZ2U=", "mimeType": "image/png" }));
    message
}

fn listed() -> (NamedTempFile, String, History) {
    let text = session_text([
        call_message("c1", "read", json!({ "path": "é.png" })),
        first_result(),
        call_message("c2", "bash", json!({ "command": "sleep 9" })),
    ]);
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, &text).unwrap();
    let history = History::list(PLUGIN.session_file(file.path()).unwrap()).unwrap();
    (file, text, history)
}

#[test]
fn history_is_listed_without_bodies_and_with_a_reference_to_each() {
    let (file, text, history) = listed();

    let [finished, unfinished] = history.calls() else { panic!("{history:?}") };
    let stored = finished.result.as_ref().unwrap();
    assert_eq!((unfinished.id.as_str(), &unfinished.result, stored.images), ("c2", &None, 1));
    let line = &text[stored.at.offset() as usize..][..stored.at.length() as usize];
    assert_eq!((line, history.file().path()), (text.split_inclusive('\n').nth(2).unwrap(), file.path()));
    assert!(!format!("{history:?}").contains("first body") && !format!("{history:?}").contains("aW1hZ2U"));
}

#[test]
fn loading_reads_that_line_alone_writes_nothing_and_keeps_no_copy() {
    let (file, text, history) = listed();
    let blank_others = |(index, line): (usize, &str)| if index == 2 { line.to_owned() } else { "#".repeat(line.len()) };
    let only_that_line: String = text.split_inclusive('\n').enumerate().map(blank_others).collect();
    fs::write(&file, &only_that_line).unwrap();

    assert!(history.load_results("session-1", "c1").unwrap()[0].contains("first body"));
    let image = Image { mime_type: "image/png".into(), base64: "aW1hZ2U=".into() };
    assert_eq!(history.load_image("session-1", "c1", 0).unwrap(), image);
    assert_eq!(fs::read_to_string(&file).unwrap(), only_that_line);

    fs::write(&file, only_that_line.replace("first", "newer")).unwrap();
    assert!(history.load_results("session-1", "c1").unwrap()[0].contains("newer body"));
    fs::write(&file, only_that_line.replace("\"c1\"", "\"c9\"")).unwrap();
    assert!(matches!(history.load_results("session-1", "c1"), Err(LoadError::Rewritten)));
}

#[test]
fn a_body_is_addressed_by_session_and_call_alone() {
    let (file, _, history) = listed();
    assert!(matches!(history.load_results("session-2", "c1"), Err(LoadError::OtherSession)));
    assert!(matches!(history.load_image("session-2", "c1", 0), Err(LoadError::OtherSession)));
    assert!(matches!(history.load_results("session-1", file.path().to_str().unwrap()), Err(LoadError::UnknownCall)));
    assert!(matches!(history.load_results("session-1", "c2"), Err(LoadError::Unfinished)));
    assert!(matches!(history.load_image("session-1", "c1", 1), Err(LoadError::UnknownImage)));
}

#[test]
fn what_is_loaded_is_what_was_stored() {
    let (_file, _, history) = listed();
    assert_eq!(history.load_results("session-1", "c1").unwrap()[0], first_result().to_string());
}
