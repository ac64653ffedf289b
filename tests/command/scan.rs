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

/// Runs shell commands in a desk where git can commit.
fn git(desk: &Desk, script: &str) {
    desk.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n");
    desk.shell(&format!("set -e; {script}")).ok();
}

/// The `FILE:LINE` of each credential.
fn places(desk: &Desk, script: &str) -> Vec<String> {
    let json = desk.shell(&format!("{script} --json")).json();
    let credentials = json["findings"].as_array().unwrap().iter().filter(|found| found["grade"] == "credential");
    credentials.map(|found| format!("{}:{}", found["file"].as_str().unwrap(), found["line"])).collect()
}

#[test]
fn in_a_repository_git_says_which_files_count() {
    let desk = Desk::new();
    for name in [".env", "new.txt", "build/out.js", "inner/.env", "deleted.txt"] {
        desk.write(&format!("all/app/{name}"), token(name));
    }
    git(
        &desk,
        "cd all/app; git init -q; git add .env deleted.txt; git commit -qm a; rm deleted.txt; cd inner; git init -q",
    );
    desk.write("all/app/.gitignore", ".env\nbuild/\n").write(".gitignore", "*\n");

    assert_eq!(places(&desk, "cd all/app; \"$0\" scan"), [".env:1", "inner/.env:1", "new.txt:1"]);
    assert_eq!(places(&desk, "\"$0\" scan all").len(), 3);
    assert_eq!(places(&desk, "\"$0\" scan all/app/build"), ["all/app/build/out.js:1"]);
}

#[test]
fn binary_files_are_skipped_and_counted_and_odd_text_is_not() {
    let (desk, line) = (Desk::new(), format!("\nTOKEN={}\n", token("binary")));
    let noise: Vec<u8> = (0..4000_u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    desk.write("all/font.woff", [&noise, line.as_bytes()].concat()).write("all/a.pdf", format!("%PDF-1.7{line}"));
    desk.write("all/truncated.log", format!("{}{line}", "\0".repeat(9000)));
    desk.write("all/wide.txt", utf16(&line, u16::to_le_bytes));

    assert_eq!(places(&desk, "\"$0\" scan all"), ["all/truncated.log:2", "all/wide.txt:2"]);
    assert!(desk.run("scan all/font.woff").ok().err.contains("Skipped 1 binary file"));
}

#[test]
fn in_a_fixture_only_what_a_vendor_issued_is_a_credential() {
    let hash = format!("$2b$12${}", random("hash", 53));
    let made = format!("{}password = \"{}\"\nhash = \"{hash}\"\n", private_key("test").1, password("fixture"));
    let desk = Desk::new();
    desk.write(
        "app/tests/keys.py",
        format!("{}\n{made}key = \"sk_test_{}\"", github_token("real"), random("stripe", 24)),
    );
    desk.write("other/src/keys.py", &made);

    assert_eq!(places(&desk, "\"$0\" scan app"), ["app/tests/keys.py:1"]);
    assert_eq!(places(&desk, "\"$0\" scan other").len(), 3);
    desk.write("app/src/androidTest/Keys.kt", &made)
        .write("app/lib.rs", format!("\n#[cfg(test)]\nmod tests {{\n{made}"));
    desk.write("app/README.md", "password = \"hunter22\"\n").write("app/envs/test-eu/app.conf", &made);
    assert_eq!(places(&desk, "\"$0\" scan \"$PWD/app\"").len(), 1 + 3);
    let exported = format!("DB_PASSWORD={} \"$0\" scan app/src", password("fixture"));
    assert_eq!(places(&desk, &exported).len(), 1);
}

#[test]
fn a_value_that_a_file_repeats_gets_one_line() {
    let ran = Desk::new().write("a.log", format!("{}\n", token("again")).repeat(3)).run("scan a.log").alarmed();
    assert!(ran.out.lines().count() == 1 && ran.out.ends_with("and 2 repeats below\n"), "{}", ran.out);
}

#[test]
fn staged_judges_only_the_lines_that_are_added() {
    let (desk, old) = (Desk::new(), format!("A=1\nOLD={}\nB=2\nC=3\n", token("old")));
    desk.write("app/a.env", &old).write("app/moved.env", format!("KEY={}\n", github_token("moved")));
    git(&desk, "cd app; git init -q; git add .; git commit -qm a; git mv moved.env here.env");
    desk.write("app/a.env", format!("NEW={}\n{old}AGAIN={}\n", token("new"), token("old")).replace('\n', "\r\n"));
    git(&desk, "cd app; git add .");

    assert_eq!(places(&desk, "cd app; \"$0\" scan --staged"), ["a.env:1", "a.env:6"]);
}

#[test]
fn since_judges_each_later_commit_and_what_a_merge_itself_adds() {
    let desk = Desk::new();
    let [old, gone, side, merged] = ["old", "gone", "side", "merged"].map(token);
    let script = format!(
        "git init -q app; cd app; commit() {{ git add -A; git commit -qm a; }}
        echo {old} > a; commit; git tag start
        echo {gone} >> a; commit; git tag leak; echo {old} > a; commit
        git checkout -qb side start; echo {side} > b; commit; git checkout -q main
        git merge -q --no-commit side; echo {merged} > c; commit"
    );
    git(&desk, &script);

    let mut found = places(&desk, "cd app; \"$0\" scan --since start");

    found.sort();
    assert_eq!(found, ["a:2", "b:1", "c:1"]);
    let leak = desk.shell("git -C app rev-parse leak").ok().out;
    assert!(desk.shell("cd app; \"$0\" scan --since start a").alarmed().out.starts_with(&format!("{leak:.10} a:2:")));
    desk.shell("cd app; \"$0\" scan --since HEAD").ok();
    desk.shell("cd app; \"$0\" scan --since absent").fails_with(&["absent"]);
}

#[test]
fn the_projects_rules_apply_and_a_broken_one_stops_only_scan() {
    let (desk, config) = (Desk::new(), "app/.context-gateway.jsonc");
    let rules = json!({ "firewall": { "rules": [{ "kind": "door-code", "pattern": "door code: (\\d{6})" }] } });
    desk.write(config, rules.to_string()).write("app/notes.md", "door code: 480913\n");

    assert_eq!(places(&desk, "cd app; \"$0\" scan notes.md"), ["notes.md:1"]);
    assert_eq!(places(&desk, "\"$0\" scan app"), ["app/notes.md:1"]);
    assert_eq!(desk.shell("cd app; \"$0\" redact notes.md").ok().out, "door code: 480913\n");
    desk.write(config, "{").run("scan app").fails_with(&[".context-gateway.jsonc"]);
    desk.shell("cd app; \"$0\" redact notes.md").ok();
}

#[test]
fn other_scanners_comments_allow_a_line_in_scan_alone() {
    let [a, b, c, d] = ["a", "b", "c", "d"].map(token);
    let text = format!(
        "a = '{a}' # gitleaks:allow\nb = '{b}' # pragma: allowlist secret\n# pragma: allowlist nextline secret\nc = '{c}'\nd = '{d}'\n"
    );
    let desk = Desk::new();
    desk.write("a.py", &text);

    assert_eq!(places(&desk, "\"$0\" scan a.py"), ["a.py:5"]);
    assert_eq!(desk.run("scan a.py --explain").out.matches("kept [allow-comment]").count(), 3);
    for line_end in ["\r\n", "\r"] {
        assert_eq!(places(desk.write("b.py", text.replace('\n', line_end)), "\"$0\" scan b.py").len(), 1);
    }
    assert_eq!(placeholders(&desk.redact(text).out).len(), 4);
}
