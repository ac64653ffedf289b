//! A live session on a real disk: what it learns from, where a secret belongs, and grants.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use context_gateway::types::{Choice, Past, Workplace};
use context_gateway::{Permission, Session};
use serde_json::{Value, json};

use crate::host::{Host, PLUGIN, Project};
use crate::support::*;

fn project() -> Project {
    Project::new()
        .with_file(".env", format!("API_TOKEN={}\n", token("project")))
        .with_file(".gitignore", ".env*\n!.env.example")
}

fn write(path: &str, value: &str) -> Value {
    json!({ "path": path, "content": format!("API_TOKEN={value}\n") })
}

#[test]
fn an_empty_git_entry_above_the_working_folder_makes_no_project() {
    for (set_up, is_repository) in
        [("mkdir .git", false), (": > .git", false), ("git init --quiet", true), ("echo 'gitdir: x' > .git", true)]
    {
        let project = Project::new().with_file("app/README", "");
        project.sh(set_up);
        let workplace = Workplace { directory: project.path("app").display().to_string(), ..project.workplace() };
        let root = Session::open(&PLUGIN, workplace, Past::default()).unwrap().status().unwrap().project;
        assert_eq!(root.ends_with("/app"), !is_repository, "{set_up}");
    }
}

#[test]
fn dotenv_files_are_learned_at_the_start_and_a_pipe_is_not_opened() {
    let [top, nested] = ["top", "nested"].map(password);
    let project = Project::new()
        .with_file(".env", format!("DB_PASSWORD={top}"))
        .with_file("api/.env.local", format!("DB_PASSWORD={nested}"));
    project.sh("mkfifo .env.pipe");
    let text = format!("rejected {top} and {nested}");

    assert_eq!(Host::new().read(&text), text);
    assert_eq!(placeholders(&project.open().read(&text)).len(), 2);
}

#[test]
fn a_secret_goes_unasked_into_an_ignored_dotenv_file_wherever_links_lead() {
    let project = project();
    project.sh("git init --quiet");
    symlink("NOTES.md", project.path(".env.dangling")).unwrap();
    std::fs::create_dir(project.path("public")).unwrap();
    symlink("public", project.path("linked")).unwrap();
    let mut host = project.open();
    let placeholder = host.prompt(&token("project"));

    for (path, belongs) in [
        (".env.test", true),
        ("not/there/yet/.env", true),
        (".env.example", false),
        (".env.dangling", false),
        ("linked/.env", false),
    ] {
        let permission = host.call(path, "write", write(path, &placeholder));
        assert_eq!(permission == Permission::Run(write(path, &token("project")).to_string()), belongs, "{path}");
        assert_eq!(host.user.asked.pop().is_none(), belongs, "{path}");
    }
}

#[test]
fn each_file_of_a_patch_is_read_and_one_question_covers_them() {
    let project = project();
    let mut host = project.open();
    host.user.choice = Some(Choice::Once);
    let patch = |value: &str| {
        let added = ["a.txt", ".env.test", "b.txt"].map(|path| format!("*** Add File: {path}\n+API_TOKEN={value}\n"));
        json!({ "input": format!("*** Begin Patch\n{}*** End Patch", added.concat()) })
    };
    let placeholder = host.prompt(&token("project"));

    let permission = host.call("c1", "apply_patch", patch(&placeholder));

    assert_eq!(permission, Permission::Run(patch(&token("project")).to_string()));
    assert!(
        matches!(host.user.asked.as_slice(), [asked] if asked.message.contains("a.txt") && asked.message.contains("b.txt"))
    );
}

#[test]
fn each_choice_lasts_as_long_as_it_says() {
    use Choice::*;
    let deploy = |value: &str| json!({ "command": upload(value) });
    // The questions that two equal calls cause, in this session and in the next.
    for (choice, questions) in
        [(No, [2, 2]), (Once, [2, 2]), (Session, [1, 1]), (Always, [1, 0]), (KeepPlaceholder, [2, 2])]
    {
        let project = project();
        for questions in questions {
            let mut host = project.open();
            host.user.choice = Some(choice);
            let placeholder = host.prompt(&token("project"));
            let value = if choice == KeepPlaceholder { placeholder.clone() } else { token("project") };

            for id in ["c1", "c2"] {
                match host.call(id, "bash", deploy(&placeholder)) {
                    Permission::Run(input) if choice != No => assert_eq!(input, deploy(&value).to_string()),
                    permission => assert!(matches!((choice, permission), (No, Permission::Refuse(_))), "{choice:?}"),
                }
            }

            assert_eq!(host.user.asked.len(), questions, "{choice:?}");
            for question in &host.user.asked {
                assert!(question.choices.iter().map(|offer| offer.choice).eq([
                    No,
                    Once,
                    Session,
                    Always,
                    KeepPlaceholder
                ]));
            }
        }
        let grants = project.user_file("grants.json");
        assert_eq!(grants.exists(), choice == Always);
        if choice == Always {
            assert_eq!(grants.metadata().unwrap().permissions().mode() & 0o777, 0o600);
            assert_hidden(&fs::read_to_string(grants).unwrap(), &token("project"));
        }
    }
}
