//! What happened is checked: real commands, in a real repository with a remote.

use std::sync::Arc;

use context_gateway::types::{Answer, Choice, Need, Past};
use context_gateway::{Session, machine};
use serde_json::json;

use crate::host::{Host, PLUGIN, Project};
use crate::support::*;

fn secret() -> String {
    password("in git")
}

/// A project that is committed and pushed, with a password in its ignored `.env`.
fn repository() -> Project {
    let project = Project::new()
        .with_file(".env", format!("DB_PASSWORD={}\n", secret()))
        .with_file(".gitignore", ".env\n")
        .with_file("old.py", format!("TOKEN = '{}'\n", token("committed long ago")));
    project.sh("git init -q -b main && git init -q --bare ../remote && git remote add origin ../remote");
    project.sh("git add -A && git commit -qm Start && git push -qu origin main");
    project
}

#[track_caller]
fn assert_refused_over(host: &mut Host, command: &str, place: &str) {
    let reason = host.shell(command).expect_err(command);
    let question = host.user.asked.pop().expect(command);
    assert!(reason.contains(place) && question.message.contains(place), "{command}: {reason}");
    assert!(question.message.contains(command), "{question:?}");
    assert_hidden(&format!("{reason} {question:?}"), &secret());
}

#[test]
fn a_commit_is_asked_about_however_the_line_gets_a_secret_into_it() {
    for (setup, command, place) in [
        ("cp .env a.txt && git add a.txt", "git commit -m x", "a.txt"),
        ("cp .env a.txt", "git add -A && git commit -m x", "a.txt"),
        ("cp .env a.txt", "git add .; git -c user.name=A commit -m x", "a.txt"),
        ("mkdir 'sub dir' && cp .env 'sub dir/é\"a.txt'", "cd 'sub dir' && git add . && git commit -m x", "é\"a.txt"),
        ("cp .env 'a b.txt' && git add -A", "bash -c 'git commit -m x'", "a b.txt"),
        ("cat .env >> old.py", "git commit -am x", "old.py"),
        ("cat .env >> old.py", "git -C . commit -m x old.py", "old.py"),
        ("base64 < .env > a.txt", "git add a.txt && git commit -m x", "a.txt"),
        ("cp .env a.txt", "git add ~/project/a.txt && git commit -m x", "a.txt"),
        ("cp .env a.txt", "rm -rf dist/* && git add -A && git commit -m x && rm a.txt", "a.txt"),
        ("cp .env a.txt && git add a.txt", "mkdir web && cd web && git add . && git commit -m x", "a.txt"),
        ("(cat .env; seq 300000) > dump.sql && git add dump.sql", "git commit -m x", "dump.sql"),
        (
            "cp .env a.txt; echo '* filter=strip' > .gitattributes; git config filter.strip.clean cat",
            "git add a.txt && git commit -m x",
            "a.txt",
        ),
        ("true", "git add -f .env && git commit -m x", ".env"),
        (
            "git checkout -q --orphan new && git rm -qrf --cached . && cp .env a.txt",
            "git add a.txt && git commit -m x",
            "a.txt",
        ),
    ] {
        let project = repository().with_config(json!({ "firewall": { "restore": "always" } }));
        project.sh(setup);
        assert_refused_over(&mut project.open(), command, place);
    }
}

#[test]
fn a_vendors_token_is_asked_about_outside_tests_though_the_session_never_met_it() {
    let mut host = repository().open();
    host.project.write("tests/test_api.py", format!("TOKEN = '{}'", token("fixture")));
    host.read(&token("unrelated"));
    assert_eq!(host.shell("git add -A && git commit -qm x"), Ok(String::new()));

    host.project.write("api.py", format!("TOKEN = '{}'", token("never met")));
    assert_refused_over(&mut host, "git add -A && git commit -m x", "api.py");
}

#[test]
fn harmless_commits_and_pushes_are_not_asked_about() {
    for (setup, command) in [
        ("echo 'x = 1' >> old.py", "git add -A && git commit -qm 'Read .env' && git push -q"),
        ("true", "echo 'Set DB_PASSWORD in .env' > README && git add -A && git commit -qm x && git push -q"),
        ("true", "echo 'x = 1' >> old.py && sed -i.log s/x/y/ old.py && git commit -qam x && git push -q"),
        (
            "echo DB_PASSWORD > a.js",
            "sed -i.log 's/DB_PASSWORD/PW/' a.js && git add -A && git commit -qm x && git push -q",
        ),
        ("echo A= > .env.example", "cp .env.example .env.sample && git add -A && git commit -qm x && git push -q"),
        ("echo 1 > b.txt", "git add -A && git commit -qm x && git push -q && cp .env ../kept"),
        ("cp .env a.txt && git add a.txt && echo 1 >> old.py", "git commit -qm x old.py"),
        (
            "git checkout -qb topic HEAD && echo 1 > b && git add b && git commit -qm b && git checkout -q main && git merge -q --no-ff -m m topic",
            "git push -q",
        ),
        ("mv old.py new.py", "git add -A && git commit -qm x && git push -q origin main"),
        ("sed -i.txt 's/^/  /' old.py && rm old.py.txt", "git commit -qam x"),
        ("cp .env a.txt && echo 1 > b.txt", "git add b.txt && git commit -qm x"),
        ("ln -s .env link", "git add -A && git commit -qm x"),
        ("cp .env a.txt && git add a.txt && echo clean > a.txt", "git add -A && git commit -qm x"),
        ("cp .env a.txt && git add a.txt", "git rm -q --cached a.txt && git commit -q --allow-empty -m x"),
        ("cp .env a.txt", "echo '*.txt' >> .gitignore && git add -A && git commit -qm x"),
        ("echo 1 > a.txt", "git checkout -qb topic && git add -A && git commit -qm x && git push -qu origin topic"),
        ("echo 1 > a.txt", ". ./.env && sh -c true && git add -A && git commit -qm x && git push -q"),
    ] {
        let project = repository();
        project.sh(setup);
        let mut host = project.open();
        host.shell("cat old.py || true").unwrap();
        host.session.take_notices();
        assert_eq!(host.shell(command), Ok(String::new()), "{command}");
        assert_eq!((host.user.asked, host.session.take_notices()), (vec![], vec![]), "{command}");
    }
}

#[test]
fn a_push_is_asked_about_for_any_outgoing_commit_even_if_a_later_one_removes_the_secret() {
    let project = repository();
    project.sh("git checkout -qb topic && cp .env a.txt && git add -A && git commit -qm a && git rm -q a.txt");
    project.sh("git commit -qm b && git tag v1");
    let mut host = project.open();
    for command in ["git push -u origin HEAD", "git push origin +topic:main", "git push --all", "git push --tags"] {
        assert_refused_over(&mut host, command, "a.txt of commit");
    }
    assert!(host.shell("git push -q origin main").is_ok());
    assert_refused_over(&mut host, "gh repo create shop --public --source . --push", "a.txt of commit");
    project.sh("git checkout -q main");
    assert_refused_over(&mut host, "git merge topic && git push", "a.txt of commit");

    project.sh("git commit -q --allow-empty -m Fix -m \"$(cat .env)\"");
    assert_refused_over(&mut host, "git push", "the message of commit");
}

#[test]
fn a_variable_that_the_shell_would_expand_into_a_message_is_refused_and_its_name_is_not() {
    let mut host = repository().open();
    for command in [
        r#". ./.env; git commit --allow-empty -qm "Now $DB_PASSWORD" && git push"#,
        r#". ./.env; NEW=${DB_PASSWORD}; git tag -a v1 -m "Now $NEW""#,
        ". ./.env; gh pr create --title x --body-file - <<END\nNow $DB_PASSWORD\nEND",
    ] {
        assert!(host.shell(command).unwrap_err().contains("Write DB_PASSWORD without the $"), "{command}");
    }
    for message in ["'Read $DB_PASSWORD'", "\"$(cat <<'END'\nRead $DB_PASSWORD\nEND\n)\"", r#""Read \$DB_PASSWORD""#] {
        assert_eq!(host.shell(&format!("git commit --allow-empty -qm {message} && git push -q")), Ok(String::new()));
    }
    assert_eq!(host.user.asked, []);
}

#[test]
fn a_line_that_may_mend_a_commit_before_it_pushes_is_split_and_not_asked_about() {
    let project = repository();
    project.sh("git commit -q --allow-empty -m \"Now $(cat .env)\"");
    let mut host = project.open();
    let mend = "git commit -q --allow-empty --amend -m Renew";

    assert!(host.shell(&format!("{mend} && git push -q")).unwrap_err().contains("without the push"));

    assert_eq!([host.shell(mend), host.shell("git push -q")], [Ok(String::new()), Ok(String::new())]);
    assert_eq!(host.user.asked, []);
}

#[test]
fn a_push_is_asked_about_for_what_a_merge_adds_and_for_what_only_another_remote_has() {
    for setup in [
        "git checkout -qb topic && touch b && git add b && git commit -qm b && git checkout -q main
         git merge -q --no-ff --no-commit topic && cp .env a.txt && git add a.txt && git commit -qm Merge",
        "git init -q --bare ../backup && git remote add backup ../backup
         cp .env a.txt && git add a.txt && git commit -qm a && git push -q backup main",
    ] {
        let project = repository();
        project.sh(setup);
        assert_refused_over(&mut project.open(), "git push", "a.txt of commit");
    }
}

#[test]
fn a_push_of_what_cannot_be_seen_beforehand_must_be_a_call_of_its_own() {
    let ship = "git add -A && git commit -qm x && git push -q";
    let mut host = repository().with_file("api/.env", format!("TOKEN={}", token("api"))).open();
    for first in ["echo '*.log' > .gitignore", "cp -r api api-v2", "git stash pop", "printenv | sort > a.txt"] {
        assert!(host.shell(&format!("{first} && {ship}")).unwrap_err().contains("without the push"), "{first}");
    }

    host.call("not run yet", "bash", json!({ "command": "git add -A" }));
    assert!(host.shell("git push -q").is_err());
    assert!(host.shell("git push -q").is_ok(), "a call that never ends must not stop every push");
}

#[test]
fn a_commit_that_the_line_pulls_is_not_taken_for_its_own() {
    let project = repository();
    project.sh("cp .env a.txt && git add a.txt && git commit -qm Theirs && git push -q && git reset -q --hard HEAD~1");
    assert_eq!(project.open().shell("git pull -q && git commit -q --allow-empty -m Mine"), Ok(String::new()));
}

#[test]
fn an_answer_lasts_as_long_as_it_says() {
    for (choice, questions) in [(Choice::Once, 2), (Choice::Session, 1)] {
        let project = repository();
        project.sh("cp .env a.txt");
        let mut host = project.open();
        host.user.choice = Some(choice);

        let notes = ["git add -A && git commit -qm x", "git push -q"].map(|command| host.shell(command).unwrap());

        assert_eq!((host.user.asked.len(), notes.concat()), (questions, String::new()));
        assert!(project.sh("git log -p origin/main").contains(&secret()));
    }
}

#[test]
fn a_secret_that_lands_where_git_would_take_it_is_told_of_once() {
    for (command, file) in [
        ("cp .env a.txt", "a.txt"),
        ("cp .env .env.copy", ".env.copy"),
        ("echo \"$(cat .env)\" | sort > a.txt", "a.txt"),
        (". ./.env; echo \"$DB_PASSWORD\" >> old.py", "old.py"),
        ("mkdir copy && tar cf - .en? | tar xf - -C copy && mv copy/.en? copy/b", "copy/b"),
        ("echo '*.log' > .gitignore", ".env"),
    ] {
        let mut host = repository().open();

        let note = host.shell(command).unwrap();

        assert!(
            note.contains(&format!("In {file}: DB_PASSWORD <SECRET:")) && note.contains(".gitignore"),
            "{command}: {note}"
        );
        assert!(host.session.take_notices().iter().any(|notice| notice.is_warning && notice.text == note));
        assert_eq!(host.shell("cp .env ../elsewhere"), Ok(String::new()));
    }
}

#[test]
fn what_one_line_copies_and_commits_is_told_of_and_the_way_back_works() {
    let mut host = repository().open();
    let line = "cp .env a.txt && git add -A && git commit -qm x";

    assert!(host.shell(&format!("{line} && git push -q")).unwrap_err().contains("without the push"));
    let note = host.shell(line).unwrap();

    let hash = note.split_once("a.txt of commit ").and_then(|(_, rest)| rest.split(':').next()).expect(&note);
    assert!(note.contains("git reset HASH~1"), "{note}");
    host.shell(&format!("git reset -q {hash}~1 && rm a.txt")).unwrap();
    assert_eq!((host.shell("git push -q"), host.user.asked), (Ok(String::new()), vec![]));
}

#[test]
fn the_first_commit_of_a_repository_that_the_line_makes_is_checked_afterwards() {
    let mut host = Project::new().with_file(".env", format!("DB_PASSWORD={}\n", secret())).open();
    let line = "git init -q && git add -f . && git commit -qm x";

    assert!(host.shell(&format!("{line} && git push ../remote")).is_err());
    assert!(host.shell(line).unwrap().contains("In .env of commit"));
}

#[test]
fn git_runs_no_program_of_the_repositorys() {
    let project = repository();
    project.write(".git/spy", "#!/bin/sh\ntouch \"$(git rev-parse --git-dir)/ran\"; cat\n");
    project.write(".gitattributes", "* filter=a=b diff=spy\n");
    project.sh("chmod +x .git/spy && cp .git/spy .git/hooks/post-index-change && echo 1 >> old.py");
    for key in ["core.fsmonitor", "core.pager", "diff.external", "diff.spy.textconv", "filter.a=b.clean", "gpg.program"]
    {
        project.sh(&format!("git config '{key}' \"$PWD/.git/spy\""));
    }
    project.sh("git config filter.a=b.required true && git config log.showSignature true");
    let mut host = project.open();
    let placeholder = host.prompt(&secret());

    host.call("c1", "bash", json!({ "command": "git add -A && git commit -m x && git push" }));
    host.call("c2", "write", json!({ "path": "a.txt", "content": placeholder }));

    assert!(!project.path(".git/ran").exists());
    assert!(!host.session.take_notices().iter().any(|notice| notice.text.contains("git did not")));
    project.sh("git diff-files -p < /dev/null");
    assert!(project.path(".git/ran").exists(), "left to itself, git runs it");
}

#[test]
fn a_file_that_a_filter_encrypts_is_not_asked_about() {
    let project = repository().with_file(".gitattributes", "sealed.txt filter=crypt\n");
    project.sh("git config filter.crypt.clean 'tr a-zA-Z n-za-mN-ZA-M' && cp .env sealed.txt");
    assert_eq!(project.open().shell("git add -A && git commit -qm x"), Ok(String::new()));
}

#[test]
fn an_ordinary_call_runs_no_git_and_without_git_the_user_is_told_once() {
    let project = repository();
    let no_git = |need: &Need| match need {
        Need::Git(_) => Answer::Failed("not installed".into()),
        _ => machine::answer(need),
    };
    let mut host =
        project.host(Session::open_on(Arc::new(no_git), &PLUGIN, project.workplace(), Past::default()).unwrap());

    for command in ["ls; git status; cat .env", "mkdir -p src && echo 1 > src/a.py", "sh -c 'exit 0'"] {
        host.shell(command).unwrap();
    }
    host.run(json!({ "path": "b.py", "content": "1" }), &result_message("c1", "write", "Written."));
    let warnings = |host: &mut Host| host.session.take_notices().into_iter().filter(|notice| notice.is_warning).count();
    assert_eq!(warnings(&mut host), 0);

    (0..2).for_each(|_| drop(host.shell("git commit -q --allow-empty -m x").unwrap()));
    assert_eq!(warnings(&mut host), 1);
}
