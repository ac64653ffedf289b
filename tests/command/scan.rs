use serde_json::json;

use crate::desk::{Desk, utf16};
use crate::support::*;

#[test]
fn a_tree_is_scanned_with_its_hidden_files_and_without_what_git_ignores() {
    let (desk, secret) = (Desk::new(), password("scan"));
    desk.write("app/.gitignore", "build/\n")
        .write("app/build/out.js", token("built"))
        .write("app/.git/config", token("git"));
    desk.write("app/.env", format!("A=1\nDB_PASSWORD={secret}\n"))
        .write("app/compose.yml", "POSTGRES_PASSWORD: postgres\n");
    desk.write("app/wide.txt", [utf16("\u{feff}one\r\ntwo\r\n", u16::to_le_bytes), token("wide").into()].concat());

    let (ran, json) = (desk.run("scan app"), desk.run("scan app --json").json());

    assert_eq!((ran.status, ran.out.lines().count()), (Some(1), 2), "{}", ran.out);
    assert!(
        ran.out.starts_with("app/.env:2: DB_PASSWORD: ") && ran.err.contains("2 credentials in 4 files, and 1 example"),
        "{}",
        ran.out
    );
    let row = |found: &serde_json::Value| {
        json!([found["file"], found["line"], found["name"], found["grade"], found["rule"].is_string()])
    };
    assert_eq!(
        json["findings"].as_array().unwrap().iter().map(row).collect::<Vec<_>>(),
        [
            json!(["app/.env", 2, "DB_PASSWORD", "credential", true]),
            json!(["app/compose.yml", 1, "POSTGRES_PASSWORD", "example", true]),
            json!(["app/wide.txt", 3, null, "credential", true]),
        ]
    );
    assert_hidden(&format!("{}{json}", ran.out), &secret);
    desk.run("scan app/compose.yml").ok();
    assert_eq!(desk.run("scan app/build/out.js").status, Some(1));
    desk.run("scan app missing").fails_with(&["missing"]);
}

#[test]
fn explain_says_why_a_candidate_was_kept() {
    let desk = Desk::new();
    desk.write("a.js", "\nconst password = process.env.DB_PASSWORD;\n");

    assert_eq!(desk.run("scan a.js").ok().out, "");
    assert!(desk.run("scan a.js --explain").ok().out.starts_with("a.js:2: password: kept ["));
}

#[test]
fn lines_are_counted_through_a_long_file() {
    let desk = Desk::new();
    desk.write("long.log", format!("{}{}", format!("{}\n", " ".repeat(99)).repeat(200_000), token("long")));
    assert!(desk.run("scan long.log").out.starts_with("long.log:200001:"));
}

#[test]
fn staged_reads_the_index_and_not_the_working_tree() {
    let desk = Desk::new();
    desk.run("scan --staged").fails_with(&["git"]);
    desk.write("a dir/é.txt", token("staged")).write("clean.txt", "clean").shell("git init -q && git add a* c*").ok();
    desk.write("a dir/é.txt", "removed since").write("clean.txt", token("not staged"));

    let ran = desk.shell("cd a* && \"$0\" scan --staged");

    assert_eq!((ran.status, ran.out.lines().count()), (Some(1), 1), "{}", ran.err);
    assert!(ran.out.starts_with("a dir/é.txt:1:"), "{}", ran.out);
    desk.run("scan --staged clean.txt").ok();
}
