use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, symlink};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::stored::*;
use crate::support::*;

const SESSIONS: [&str; 5] = [PI, CLAUDE_CODE, CODEX, OPENCODE, GEMINI_CLI];
const NONE: [&str; 0] = [];

#[test]
fn sessions_and_side_files_are_cleaned_once_and_what_is_left_is_named() {
    let (desk, secret) = (every_agent(), password(PI));
    let overflow = desk.path("pi-bash-0123456789abcdef.log");
    let named = json!({ "role": "bashExecution", "command": "x", "fullOutputPath": overflow });
    let not_pis = json!({ "role": "bashExecution", "command": "x", "fullOutputPath": desk.path("notes.txt") });
    desk.write(".pi/agent/sessions/--x--/bare.jsonl", session_text([user_message(&secret), named, not_pis]));
    for side_file in [
        "pi-bash-0123456789abcdef.log".to_owned(),
        format!(".claude/projects/-srv-shop/{ID}/tool-results/1.txt"),
        format!("claude-{}/-srv-shop/{ID}/tasks/1.output", rustix::process::geteuid().as_raw()),
        format!(".codex/shell_snapshots/{ID}.sh"),
        ".local/share/opencode/tool-output/tool_1".to_owned(),
        ".gemini/tmp/shop/tool-outputs/1.txt".to_owned(),
    ] {
        desk.write(&side_file, format!("logged in with {secret}\n"));
    }
    desk.write(".claude/history.jsonl", json_lines([json!({ "display": format!("try\n{secret}") })]));
    let left = [".claude/file-history/1/a@v1", ".claude/settings.json", ".codex/auth.json", "notes.txt"];
    left.iter().for_each(|path| _ = desk.write(path, json!({ "a": secret }).to_string()));
    symlink(desk.path("notes.txt"), desk.path(".codex/shell_snapshots/link.sh")).unwrap();
    desk.run("report").ok();
    let before = desk.snapshot("");

    let planned = desk.run("scrub").ok().out;
    assert!(desk.snapshot("") == before && planned.starts_with("Would hide 5 secrets in 13 of"), "{planned}");
    assert!(planned.contains("    DB_PASSWORD=<SECRET:password:") && !planned.contains(&secret), "{planned}");
    let done = desk.run("scrub --write").alarmed().out;

    fs::remove_file(desk.path(".codex/shell_snapshots/link.sh")).unwrap();
    assert_eq!(desk.holders(&secret), left);
    SESSIONS[1..].iter().for_each(|path| assert_eq!(desk.holders(&password(path)), NONE));
    let (_, summary_of_left) = done.split_once("Left with secrets").unwrap();
    assert!(
        left[..3].iter().all(|path| summary_of_left.contains(path)) && done.contains("no substitute for rotating"),
        "{done}"
    );
    assert_eq!(desk.run("report --json").ok().json()["toolCalls"], 10);
    let after = desk.snapshot("");
    assert!(desk.run("scrub --write").alarmed().out.starts_with("Nothing to clean") && desk.snapshot("") == after);
}

#[test]
fn a_file_keeps_its_mode_its_time_and_every_other_byte() {
    let (desk, secret) = (Desk::new(), password("kept"));
    let file = |secret: &str| format!("\u{feff}{}torn {secret}", pi(secret).replace('\n', "\r\n"));
    desk.write("real/s.jsonl", file(&secret)).write("off.jsonc", r#"{ "firewall": { "enabled": false } }"#);
    desk.write("r.jsonl.zst", zstd::encode_all(codex(&secret).as_bytes(), 0).unwrap());
    symlink("real/s.jsonl", desk.path("link.jsonl")).unwrap();
    let time = SystemTime::UNIX_EPOCH + Duration::from_nanos(1_700_000_000_123_456_789);
    File::open(desk.path("real/s.jsonl")).unwrap().set_modified(time).unwrap();
    fs::set_permissions(desk.path("real/s.jsonl"), Permissions::from_mode(0o640)).unwrap();

    desk.run("scrub link.jsonl r.jsonl.zst --write --config off.jsonc").ok();

    let (clean, metadata) = (desk.read("real/s.jsonl"), desk.path("real/s.jsonl").metadata().unwrap());
    assert_eq!(clean, file(&secret).replace(&secret, placeholders(&clean)[0]));
    assert_eq!((metadata.modified().unwrap(), metadata.permissions().mode() & 0o777), (time, 0o640));
    let rollout = zstd::decode_all(File::open(desk.path("r.jsonl.zst")).unwrap()).unwrap();
    assert_eq!(rollout, codex(placeholders(&clean)[0]).as_bytes());
}

#[test]
fn a_file_that_is_no_session_is_never_changed() {
    let (desk, dotenv) = (Desk::new(), dotenv(&password("mine")));
    let events =
        json_lines([json!({ "type": "login", "sessionId": "1", "payload": { "password": password("mine") } })]);
    desk.write("app/.env", &dotenv).write("app/events.jsonl", &events).write("app/history.txt", &dotenv);

    desk.run("scrub app app/.env --write").fails_with(&[".env: not a session", "events.jsonl: not a session"]);

    assert_eq!(desk.holders(&password("mine")).len(), 3);
}

#[test]
fn one_named_session_takes_its_own_side_files_and_leaves_the_shared_ones() {
    let (desk, secret) = (every_agent(), password(CLAUDE_CODE));
    desk.write(&format!(".claude/projects/-srv-shop/{ID}/subagents/agent-1.jsonl"), claude_code(&secret));
    desk.write(".claude/history.jsonl", json_lines([json!({ "display": secret })]));
    desk.write(".claude/projects/-srv-shop/other.jsonl", claude_code(&password("other")).replace(ID, "other"));

    let out = desk.run(&format!("scrub {CLAUDE_CODE} --write")).alarmed().out;

    assert_eq!(desk.holders(&secret), [".claude/history.jsonl"]);
    assert!(out.split_once("did not name").unwrap().1.contains("history.jsonl"), "{out}");
    assert_eq!((desk.holders(&password("other")).len(), desk.holders(&password(PI)).len()), (1, 1));
}

#[test]
#[cfg(target_os = "linux")]
fn a_session_in_use_is_skipped_and_named() {
    let desk = every_agent();
    let _rollout = File::options().append(true).open(desk.path(CODEX)).unwrap();
    let _store = opencode_store(&desk, "ses_2", "x");
    desk.write(".claude/sessions/1.json", json!({ "pid": std::process::id(), "sessionId": ID }).to_string());
    fs::create_dir(desk.path("shop")).unwrap();
    symlink(which::which("sh").unwrap(), desk.path("pi")).unwrap();
    let mut running = desk
        .program(desk.path("pi").to_str().unwrap())
        .current_dir(desk.path("shop"))
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    std::thread::sleep(Duration::from_millis(100));
    desk.write_now(PI, pi(&password(PI)).replace("/srv/shop", desk.path("shop").to_str().unwrap()));
    desk.write(GEMINI_CLI, desk.read(GEMINI_CLI).replace(ID, "idle"));

    let out = desk.run("scrub --write").alarmed().out;

    drop(running.stdin.take());
    running.wait().unwrap();
    let (_, in_use) = out.split_once("in use").unwrap();
    for path in [PI, CLAUDE_CODE, CODEX, OPENCODE] {
        assert!(in_use.contains(path) && desk.holders(&password(path)).contains(&path.to_owned()), "{path}: {out}");
    }
    assert_eq!(desk.holders(&password(GEMINI_CLI)), NONE);
}

#[test]
fn deleted_rows_leave_a_database_and_its_logins_stay() {
    let desk = Desk::new();
    opencode_store(&desk, "ses_1", "${SET_ELSEWHERE}");
    let store = opencode_store(&desk, "ses_2", &token("deleted"));
    store.execute("INSERT INTO account VALUES ('a', ?1)", [token("login")]).unwrap();
    store
        .execute_batch("DELETE FROM part WHERE session_id = 'ses_2'; DELETE FROM event WHERE aggregate_id = 'ses_2'")
        .unwrap();
    // As after a crash: the write-ahead log stays.
    desk.shell("cp -r .local crashed").ok();
    drop(store);
    assert_eq!(desk.holders(&token("deleted")), [OPENCODE, "crashed/share/opencode/opencode.db-wal"]);

    desk.run("scrub .local crashed --write").ok();

    assert_eq!((desk.holders(&token("deleted")).len(), desk.holders(&token("login")).len()), (0, 2));
    let after = desk.snapshot("");
    assert!(
        desk.run("scrub .local crashed --write").ok().out.starts_with("Nothing to clean") && desk.snapshot("") == after
    );
}

#[test]
fn what_points_into_a_codex_rollout_still_points_at_the_same_lines() {
    let (desk, rollout) = (Desk::new(), codex(&password("moved")));
    let end_of = |text: &str, lines| text.split_inclusive('\n').take(lines).map(str::len).sum::<usize>() as i64;
    let base = json!({ "thread_id": ID, "end_ordinal_exclusive": 6, "end_byte_offset": end_of(&rollout, 6) });
    let fork = CODEX.replace("abda", "ffff");
    desk.write(CODEX, &rollout).write(
        &fork,
        json_lines([json!({ "ordinal": 6, "type": "session_meta", "payload": { "history_base": base } })]),
    );
    let history = || Connection::open(desk.path(".codex/thread_history_1.sqlite")).unwrap();
    let point_into = |text: &str| {
        let sql = format!(
            "DROP TABLE IF EXISTS thread_history_projection_state; CREATE TABLE thread_history_projection_state AS
            SELECT '{ID}' AS thread_id, 8 AS next_rollout_ordinal, {} AS next_rollout_byte_offset",
            text.len()
        );
        history().execute_batch(&sql).unwrap();
    };
    let next_offset = || {
        history().query_row("SELECT * FROM thread_history_projection_state", [], |row| row.get::<_, i64>(2)).unwrap()
    };

    // The second time, it is as if a scrub had been killed between the rollout and the database.
    for _ in 0..2 {
        point_into(&rollout);
        desk.run("scrub --write").ok();

        let (clean, header) = (desk.read(CODEX), serde_json::from_str::<Value>(&desk.read(&fork)).unwrap());
        assert!(clean.len() != rollout.len() && next_offset() == clean.len() as i64);
        assert_eq!(header["payload"]["history_base"]["end_byte_offset"], end_of(&clean, 6));
    }
}

#[test]
fn a_full_disk_leaves_every_file_whole() {
    let desk = every_agent();
    desk.run("report").ok();
    let before = [".pi", ".claude", ".codex", ".gemini"].map(|folder| desk.snapshot(folder));

    desk.shell("trap '' XFSZ; ulimit -f 1; \"$0\" scrub --write").fails_with(&[PI, "too large", OPENCODE]);

    assert!([".pi", ".claude", ".codex", ".gemini"].map(|folder| desk.snapshot(folder)) == before);
    assert_eq!(desk.run("report --json").ok().json()["toRotate"], 5);
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_leaves_every_file_whole_and_the_next_scrub_finishes() {
    let (desk, secret) = (Desk::new(), password("killed"));
    let bare = |secret: &str| session_text((0..300).map(|turn| user_message(&format!("turn {turn}: {secret}"))));
    (0..60).for_each(|number| _ = desk.write(&format!("all/{number:02}.jsonl"), bare(&secret)));
    desk.write("all/-labelled.jsonl", pi(&secret));
    let clean = bare(placeholders(&desk.redact(dotenv(&secret)).out)[0]);

    let mut scrub = desk.command("scrub all --write").stdout(Stdio::null()).spawn().unwrap();
    while desk.read("all/00.jsonl") != clean && scrub.try_wait().unwrap().is_none() {}
    scrub.kill().unwrap();
    scrub.wait().unwrap();

    assert!(
        (0..60)
            .map(|number| desk.read(&format!("all/{number:02}.jsonl")))
            .all(|text| text == clean || text == bare(&secret))
    );
    desk.run("scrub all --write").ok();
    assert!(desk.holders(&secret).iter().all(|path| !path.starts_with("all/")));
}

/// A home of a Codex that takes locks, and the lock of the thread in it.
fn codex_with_locks() -> (Desk, File) {
    let (desk, lock) = (Desk::new(), format!(".codex/thread-writer-locks/{ID}.lock"));
    desk.write(CODEX, codex(&password(CODEX))).write(&lock, "");
    let lock = File::open(desk.path(&lock)).unwrap();
    (desk, lock)
}

#[test]
fn a_codex_thread_is_left_while_its_lock_is_held() {
    let (desk, lock) = codex_with_locks();
    lock.lock_shared().unwrap();

    assert!(desk.run("scrub --write").alarmed().out.contains("in use"));
    assert_eq!(desk.read(CODEX), codex(&password(CODEX)));

    lock.unlock().unwrap();
    desk.run("scrub --write").ok();
    assert_eq!(desk.holders(&password(CODEX)), NONE);
    assert_eq!(desk.list(".codex/thread-writer-locks"), [".coordination.lock"]);
}

#[test]
fn a_codex_thread_that_is_resumed_during_the_scrub_loses_no_turn() {
    let (desk, lock) = codex_with_locks();
    let coordination = File::create(desk.path(".codex/thread-writer-locks/.coordination.lock")).unwrap();
    coordination.lock().unwrap();
    let mut scrub = desk.command("scrub --write").stdout(Stdio::null()).spawn().unwrap();
    // This is written once the scrub has found the thread idle.
    while !desk.path(".config/context-gateway/scrubbed").exists() && scrub.try_wait().unwrap().is_none() {}

    lock.lock().unwrap();
    let mut rollout = File::options().append(true).open(desk.path(CODEX)).unwrap();
    coordination.unlock().unwrap();
    let status = scrub.wait().unwrap();
    writeln!(rollout, "a later turn").unwrap();

    assert_eq!((status.code(), desk.read(CODEX)), (Some(1), codex(&password(CODEX)) + "a later turn\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_list_of_processes_only_what_a_lock_shows_to_be_idle_is_cleaned() {
    let desk = every_agent();
    fs::create_dir(desk.path(".codex/thread-writer-locks")).unwrap();
    // Only `/proc/self` stays, by which a temporary file gets its name.
    let script =
        r#"mount --rbind /proc real && mount -t tmpfs none /proc && ln -s "$PWD/real/self" /proc && exec "$@""#;
    fs::create_dir(desk.write("hide", script).path("real")).unwrap();
    let without_proc = |command| desk.shell(&format!("unshare --map-root-user --mount sh hide {command}"));
    if without_proc("true").status != Some(0) {
        return eprintln!("left out: no mount namespace can be made here");
    }

    let out = without_proc(r#""$0" scrub --write"#).alarmed().out;

    let (_, skipped) = out.split_once("does not show whether they are in use").unwrap();
    for path in [PI, CLAUDE_CODE, GEMINI_CLI] {
        assert!(skipped.contains(path) && desk.holders(&password(path)) == [path], "{path}: {out}");
    }
    [CODEX, OPENCODE].iter().for_each(|path| assert_eq!(desk.holders(&password(path)), NONE));
}

#[test]
fn text_in_a_blob_is_cleaned_and_a_binary_blob_is_left_and_named() {
    let (desk, secret) = (Desk::new(), password(CODEX));
    desk.write(CODEX, codex(&secret));
    let open = || Connection::open(desk.path(".codex/memories_1.sqlite")).unwrap();
    let (text, packed) = (json!({ "fact": secret }).to_string(), format!("\x02\x14{secret}\0"));
    open().execute_batch("CREATE TABLE facts (name PRIMARY KEY, payload BLOB) WITHOUT ROWID").unwrap();
    open().execute("INSERT INTO facts VALUES ('a', ?1), ('b', ?2)", [text.as_bytes(), packed.as_bytes()]).unwrap();

    let out = desk.run("scrub --write").alarmed().out;

    let payload = |name| open().query_row("SELECT payload FROM facts WHERE name = ?1", [name], |row| row.get(0));
    let [clean, left] = ["a", "b"].map(|name| String::from_utf8(payload(name).unwrap()).unwrap());
    assert_eq!((text.replace(&secret, placeholders(&clean)[0]), packed), (clean, left));
    assert!(out.split_once("Left with secrets").unwrap().1.contains("memories_1.sqlite"), "{out}");
}

#[test]
fn a_preview_needs_no_room_on_disk_so_it_can_leave_no_copy() {
    let desk = Desk::new();
    let store = opencode_store(&desk, "ses_1", "${SET_ELSEWHERE}");
    store.execute("INSERT INTO account VALUES ('a', ?1)", [token("login")]).unwrap();
    drop(store);
    desk.run("report").ok();

    assert!(desk.shell("ulimit -f 0; \"$0\" scrub").ok().out.starts_with("Nothing to clean"));
}

#[test]
fn background_output_is_found_in_tmp_whatever_tmpdir_says() {
    let (desk, secret) = (Desk::new(), password(CLAUDE_CODE));
    let of_user = format!("/tmp/claude-{}", rustix::process::geteuid().as_raw());
    let is_new = fs::DirBuilder::new().mode(0o700).create(&of_user).is_ok();
    let project = tempfile::Builder::new().prefix("-context-gateway-test").tempdir_in(&of_user).unwrap();
    let output = project.path().join(format!("{ID}/tasks/1.output"));
    desk.write(output.to_str().unwrap(), &secret);
    desk.write(
        &CLAUDE_CODE.replace("-srv-shop", project.path().file_name().unwrap().to_str().unwrap()),
        claude_code(&secret),
    );

    desk.run("scrub --write").ok();

    assert!(fs::read_to_string(output).unwrap().starts_with("<SECRET:"));
    drop(project);
    if is_new {
        let _ = fs::remove_dir(of_user);
    }
}
