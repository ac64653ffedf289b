use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::stored::*;
use crate::support::*;

const COPIES: &str = ".local/state/context-gateway/undo";
const HISTORY: &str = ".codex/thread_history_1.sqlite";

/// The bytes, mode and time of each of the agents' files.
fn agents_files(desk: &Desk) -> BTreeMap<PathBuf, (Vec<u8>, u32, SystemTime)> {
    let files =
        [".pi", ".claude", ".codex", ".gemini", ".local/share"].into_iter().flat_map(|home| desk.snapshot(home));
    let facts = |(path, bytes): (PathBuf, Vec<u8>)| {
        let metadata = path.metadata().unwrap();
        (path, (bytes, metadata.permissions().mode(), metadata.modified().unwrap()))
    };
    files.map(facts).collect()
}

/// Every agent's home. Codex's has a compressed rollout too, a fork, and an index that points at its thread's end.
fn homes_with_pointers() -> (Desk, String) {
    let (desk, fork) = (every_agent(), CODEX.replace("abda", "ffff"));
    let end = desk.read(CODEX).len();
    let base = json!({ "thread_id": ID, "end_ordinal_exclusive": 8, "end_byte_offset": end });
    desk.write(
        &fork,
        json_lines([json!({ "ordinal": 8, "type": "session_meta", "payload": { "history_base": base } })]),
    );
    let compressed = zstd::encode_all(codex(&password("old")).as_bytes(), 19).unwrap();
    desk.write(&format!("{}.zst", CODEX.replace("abda", "0000")), compressed);
    let sql = format!(
        "PRAGMA journal_mode = WAL; CREATE TABLE thread_history_projection_state AS
        SELECT '{ID}' AS thread_id, 8 AS next_rollout_ordinal, {end} AS next_rollout_byte_offset;
        CREATE TABLE thread_items AS SELECT 'a' AS item_id, '{}' AS item_json",
        password(CODEX)
    );
    Connection::open(desk.path(HISTORY)).unwrap().execute_batch(&sql).unwrap();
    (desk, fork)
}

#[test]
fn it_restores_every_byte_from_a_copy_that_shows_no_secret() {
    let (desk, _) = homes_with_pointers();
    let before = agents_files(&desk);

    assert!(desk.run("scrub --write").ok().out.contains("scrub --undo"));
    let copy = desk.snapshot(COPIES);
    assert!(
        desk.holders(&password(CODEX)).is_empty() && desk.holders(PROMPT).iter().all(|path| !path.contains("state"))
    );
    assert!(copy.keys().all(|record| record.metadata().unwrap().permissions().mode() & 0o777 == 0o600));
    let out = desk.run("scrub --undo").ok().out;

    assert!(agents_files(&desk) == before && out.starts_with("Restored 8 of 8 files"), "{out}");
    desk.run("scrub --undo").fails_with(&["no scrub to undo"]);
}

#[test]
fn what_has_grown_since_is_kept_and_what_points_into_it_stays_right() {
    let (desk, fork) = homes_with_pointers();
    desk.run("scrub --write").ok();
    let scrubbed = desk.read(CODEX);
    let grown = scrubbed.clone() + &json_lines([json!({ "ordinal": 8, "type": "event_msg", "payload": {} })]);
    desk.write(CODEX, &grown);
    opencode_store(&desk, "ses_2", &password("later"));

    desk.run("scrub --undo").fails_with(&[CODEX, "written to since"]);

    assert_eq!((desk.read(CODEX), desk.read(PI)), (grown, pi(&password(PI))));
    let history = Connection::open(desk.path(HISTORY)).unwrap();
    let indexed: u32 =
        history.query_row("SELECT * FROM thread_history_projection_state", [], |row| row.get(2)).unwrap();
    let header: Value = serde_json::from_str(&desk.read(&fork)).unwrap();
    assert_eq!(
        json!([indexed, header["payload"]["history_base"]["end_byte_offset"]]),
        json!([scrubbed.len(), scrubbed.len()])
    );
    assert!([OPENCODE, "later"].iter().all(|label| desk.holders(&password(label)) == [OPENCODE]));
    assert!(!desk.run(&format!("replay {OPENCODE}#ses_1")).ok().out.contains("Read a file again"));
}

#[test]
fn a_thread_that_is_open_is_restored_once_it_has_been_closed() {
    let (desk, lock) = (every_agent(), format!(".codex/thread-writer-locks/{ID}.lock"));
    desk.run("scrub --write").ok();
    let lock = File::open(desk.write(&lock, "").path(&lock)).unwrap();
    lock.lock().unwrap();

    desk.run("scrub --undo").fails_with(&[CODEX, "in use"]);
    lock.unlock().unwrap();
    desk.run("scrub --undo").ok();

    assert_eq!(desk.read(CODEX), codex(&password(CODEX)));
}

#[test]
fn scrubs_are_undone_from_the_last_one_back() {
    let desk = Desk::new();
    for name in ["a.jsonl", "b.jsonl"] {
        desk.write(name, pi(&password(name))).run(&format!("scrub {name} --write")).ok();
    }
    desk.run("scrub b.jsonl --write").ok();
    let are_restored = || ["a.jsonl", "b.jsonl"].map(|name| desk.read(name) == pi(&password(name)));

    desk.run("scrub --undo").ok();
    assert_eq!(are_restored(), [false, true]);
    desk.run("scrub --undo").ok();
    assert_eq!(are_restored(), [true, true]);
}

#[test]
fn a_copy_goes_after_seven_days_and_no_undo_keeps_none() {
    let desk = Desk::new();
    desk.write("s.jsonl", pi(&password("a"))).run("scrub s.jsonl --write --no-undo").ok();
    assert!(!desk.path(COPIES).exists());
    desk.write("s.jsonl", pi(&password("a"))).run("scrub s.jsonl --write").ok();
    let copy = File::open(desk.path(COPIES).join(&desk.list(COPIES)[0])).unwrap();

    for (hours, copies) in [(7 * 24 - 1, 1), (7 * 24 + 1, 0)] {
        copy.set_modified(SystemTime::now() - Duration::from_hours(hours)).unwrap();
        desk.run("report s.jsonl").ok();
        assert_eq!(desk.list(COPIES).len(), copies);
    }
}

#[test]
fn another_key_a_damaged_copy_and_a_later_format_change_nothing() {
    let (desk, key) = (every_agent(), ".config/context-gateway/key");
    desk.run("scrub --write").ok();
    let (scrubbed, own_key) = (agents_files(&desk), desk.read(key));
    let (record, sealed) = desk.snapshot(COPIES).pop_last().unwrap();

    desk.write(key, "5e".repeat(32)).run("scrub --undo").fails_with(&["another key"]);
    desk.write(key, format!("\u{feff}{}\r\n", own_key.trim().to_uppercase()));
    fs::write(&record, &sealed[..sealed.len() - 1]).unwrap();
    desk.run("scrub --undo").fails_with(&["damaged"]);
    fs::write(&record, "context-gateway undo 2\n".repeat(9)).unwrap();
    desk.run("scrub --undo").fails_with(&["later version"]);

    assert!(agents_files(&desk) == scrubbed);
    fs::write(&record, sealed).unwrap();
    desk.run("scrub --undo").ok();
}

#[test]
fn nothing_is_changed_where_no_copy_can_be_kept() {
    let desk = Desk::new();
    desk.write("s.jsonl", pi(&password("a"))).write(".local/state", "a file");

    desk.run("scrub s.jsonl --write").fails_with(&["cannot keep a copy"]);
    desk.write(".config/context-gateway/key", "no key").run("scrub s.jsonl --write").fails_with(&["--no-undo"]);

    assert_eq!(desk.read("s.jsonl"), pi(&password("a")));
}
