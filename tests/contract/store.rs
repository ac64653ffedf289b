//! No value is lost: the store, on a real disk.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use context_gateway::types::{Answer, LifecycleEvent, Need, Past};
use context_gateway::{Permission, Session, machine};
use serde_json::json;

use crate::host::{Host, PLUGIN, Project, parse};
use crate::support::*;

const DAY: u64 = 24 * 60 * 60;

fn files(project: &Project) -> Vec<PathBuf> {
    fs::read_dir(project.store()).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// The placeholder that the model is shown for a value that a command prints.
fn printed(host: &mut Host, command: &str, output: &str) -> String {
    let shown = host.run(json!({ "command": command }), &result_message("c1", "bash", output)).result.text();
    placeholders(&shown).first().expect(&shown).to_string()
}

fn created(host: &mut Host, label: &str) -> String {
    printed(host, "cloud create-key", &format!("token: {}", token(label)))
}

/// What a shell gets for a placeholder, if the call runs.
fn value_of(host: &mut Host, placeholder: &str) -> Option<String> {
    match host.call("c2", "bash", json!({ "command": format!("V='{placeholder}' printenv V") })) {
        Permission::Run(input) => Some(host.project.sh(parse(&input)["command"].as_str().unwrap()).trim_end().into()),
        Permission::Refuse(_) => None,
    }
}

fn open_on(project: &Project, meet: impl Fn(&Need) -> Option<Answer> + Send + Sync + 'static) -> Host {
    let machine = Arc::new(move |need: &Need| meet(need).unwrap_or_else(|| machine::answer(need)));
    project.host(Session::open_on(machine, &PLUGIN, project.workplace(), Past::default()).unwrap())
}

fn days_later(project: &Project, days: u64) -> Host {
    open_on(project, move |need| match (need, machine::answer(&Need::Clock)) {
        (Need::Clock, Answer::Time(now)) => Some(Answer::Time(now + days * DAY)),
        _ => None,
    })
}

#[test]
fn what_was_pasted_generated_or_printed_outlasts_the_session_sealed_and_private() {
    let project = Project::new();
    let mut host = project.open();
    let (pasted, generated, escaped) = (token("pasted"), password("generated"), format!("a\"b\\{}", password("json")));
    let stored = host.message(&user_message(&format!("Use {pasted}"))).to_string();
    let kept = [
        (placeholders(&stored)[0].to_owned(), pasted),
        (printed(&mut host, "openssl rand -base64 18", &generated), generated),
        (printed(&mut host, "cloud reset", &json!({ "password": escaped }).to_string()), escaped),
    ];

    let mut later = project.open();

    assert_eq!(files(&project).len(), kept.len());
    for (placeholder, value) in &kept {
        assert_eq!(value_of(&mut later, placeholder).as_ref(), Some(value));
        assert_hidden(&later.prompt(&format!("got {value}")), value);
        for file in files(&project) {
            assert_hidden(&String::from_utf8_lossy(&fs::read(&file).unwrap()), value);
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        }
    }
}

#[test]
fn each_line_of_a_key_that_was_printed_once_is_kept() {
    let (project, (_, key)) = (Project::new(), private_key("once"));
    let shown = project.open().run(json!({ "command": "cloud create-key" }), &result_message("c1", "bash", &key));

    let write = |text: &str| json!({ "path": "~/.ssh/id_cloud", "content": text });
    assert_eq!(
        project.open().call("c2", "write", write(&shown.result.text())),
        Permission::Run(write(&key).to_string())
    );
}

#[test]
fn what_a_file_a_manager_or_the_model_still_has_is_not_kept() {
    let [a, b] = ["a", "b"].map(|label| format!("token={}\n", token(label)));
    let project = Project::new()
        .with_file(".env", format!("TOKEN={}", token("env")))
        .with_file("a.ini", &a)
        .with_file("b.ini", &b);
    let mut host = project.open();

    printed(&mut host, "printenv", &token("env"));
    printed(&mut host, "cat a.ini b.ini", &format!("{a}{b}"));
    printed(&mut host, "op read op://shop/api/token", &token("manager"));
    printed(&mut host, "kubectl get secret api -o yaml | grep token", &format!("token: {}", token("cluster")));
    printed(&mut host, &format!("echo {}", token("made up")), &token("made up"));

    assert_eq!(files(&project), [] as [PathBuf; 0]);
}

#[test]
fn a_value_is_let_go_once_a_dotenv_file_has_it_and_kept_again_when_it_goes_from_there() {
    let project = Project::new();
    let mut host = project.open();
    let placeholder = created(&mut host, "moves");

    host.shell(&format!("echo 'API_TOKEN={placeholder}' > .env")).unwrap();
    assert_eq!(files(&project).len(), 0);
    assert_eq!(host.shell("mv .env .env.local"), Ok(String::new()));
    assert!(host.shell("rm .env.local").unwrap().contains(&format!("API_TOKEN, from .env.local: {placeholder}")));

    assert_eq!(value_of(&mut project.open(), &placeholder), Some(token("moves")));
}

#[test]
fn a_value_that_goes_from_its_last_file_is_named_and_can_be_put_back_after_a_restart() {
    let value = format!("a#b${}", password("overwritten"));
    for (file, command) in
        [(".env", "cp .env.example .env"), (".env", "git clean -qfdx"), ("conf/db.ini", "rm -r conf")]
    {
        let project = Project::new()
            .with_file(file, format!("DB_PASSWORD='{value}'\n"))
            .with_file(".env.example", "DB_PASSWORD=\n");
        project.sh("git init -q && printf '.env\\nconf\\n' > .gitignore");
        let mut host = project.open();
        if file != ".env" {
            host.shell(&format!("cat {file}")).unwrap();
        }

        let note = host.shell(command).unwrap();

        assert!(note.contains(&format!("DB_PASSWORD, from {file}")) && note.contains("30 days"), "{command}: {note}");
        assert_eq!(value_of(&mut project.open(), placeholders(&note)[0]).as_ref(), Some(&value));
    }
}

#[test]
fn to_take_a_secret_out_of_a_tracked_file_is_worth_no_word() {
    let project = Project::new().with_file("app.ini", format!("token={}", token("tracked")));
    project.sh("git init -q && git add -A && git commit -qm Start");
    let mut host = project.open();
    host.shell("cat app.ini").unwrap();

    assert_eq!(host.shell("git rm -q app.ini"), Ok(String::new()));
}

#[test]
fn what_goes_from_a_file_between_calls_is_kept_and_is_not_blamed_on_a_call() {
    let project = Project::new().with_file(".env", format!("API_TOKEN={}", token("rotated")));
    let mut host = project.open();
    host.shell("ls").unwrap();
    project.write(".env", format!("API_TOKEN={}", token("new")));

    assert_eq!([host.shell("ls"), host.shell("touch a")], [Ok(String::new()), Ok(String::new())]);
    assert_eq!(files(&project).len(), 1);
}

#[test]
fn what_a_call_takes_out_is_kept_also_if_the_agent_exits_before_its_result() {
    let project = Project::new().with_file(".env", format!("API_TOKEN={}", token("cut short")));
    let mut host = project.open();
    host.call("c1", "bash", json!({ "command": "rm .env; sleep 60" }));
    project.sh("rm .env");

    host.session.lifecycle(LifecycleEvent::Shutdown).unwrap();

    assert_eq!(files(&project).len(), 1);
}

#[test]
fn of_a_large_file_with_many_secrets_those_that_were_shown_are_kept_first() {
    let rows: String =
        (0..4000).map(|row| format!("{row} a row of a long log {}\n", token(&row.to_string()))).collect();
    let mut host = Project::new().with_file("out.log", rows).open();
    let shown = printed(&mut host, "tail -1 out.log", &token("3999"));

    let note = host.shell("rm out.log").unwrap();

    assert_eq!((placeholders(&note)[0], files(&host.project).len()), (shown.as_str(), 64));
}

#[test]
fn a_broken_config_does_not_cut_the_days_short() {
    let project = Project::new().with_config(json!({ "firewall": { "keepDays": 365 } }));
    let placeholder = created(&mut project.open(), "long");
    assert!(value_of(&mut days_later(&project.with_config("{"), 40), &placeholder).is_some());
}

#[test]
fn agents_that_run_at_once_lose_nothing_and_learn_from_each_other() {
    let project = Project::new();
    let mut watcher = project.open();
    let work = |agent: usize| {
        let mut host = project.open();
        (0..10)
            .map(|round| format!("{agent} {round}"))
            .map(|label| (created(&mut host, &label), token(&label)))
            .collect()
    };

    let kept: Vec<Vec<(String, String)>> = std::thread::scope(|scope| {
        [0, 1, 2].map(|agent| scope.spawn(move || work(agent))).map(|agent| agent.join().unwrap()).into()
    });

    for (placeholder, value) in kept.concat() {
        assert_eq!(value_of(&mut watcher, &placeholder), Some(value));
    }
}

#[test]
fn a_full_disk_loses_nothing_that_is_stored_and_the_rest_is_saved_once_there_is_room() {
    static IS_FULL: AtomicBool = AtomicBool::new(false);
    let project = Project::new();
    let mut host = open_on(&project, |need| {
        (matches!(need, Need::Save(_)) && IS_FULL.load(Ordering::SeqCst))
            .then(|| Answer::Failed("no space left".into()))
    });
    let before = created(&mut host, "before");

    IS_FULL.store(true, Ordering::SeqCst);
    let during = created(&mut host, "during");
    assert!(host.session.take_notices().iter().any(|notice| notice.text.contains("no space left")));
    assert_eq!(value_of(&mut host, &during), Some(token("during")));
    IS_FULL.store(false, Ordering::SeqCst);
    host.read("anything");

    let mut later = project.open();
    assert_eq!([before, during].map(|it| value_of(&mut later, &it)), ["before", "during"].map(|it| Some(token(it))));
}

#[test]
fn a_damaged_file_or_one_of_another_key_is_reported_and_left_alone() {
    let project = Project::new();
    created(&mut project.open(), "damaged");
    let file = files(&project).remove(0);
    let whole = fs::read(&file).unwrap();
    let sound = created(&mut project.open(), "sound");
    let flipped = whole.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == 40)).collect();

    for contents in [flipped, whole[..whole.len() / 2].to_vec(), Vec::new()] {
        fs::write(&file, &contents).unwrap();
        let mut host = project.open();
        assert!(host.session.take_notices()[0].text.contains("damaged"));
        assert_eq!(value_of(&mut host, &sound), Some(token("sound")));
        assert_eq!(fs::read(&file).unwrap(), contents);
    }

    let project = project.with_user_file("key", "1".repeat(64));
    let mut host = days_later(&project, 100);
    assert!(host.session.take_notices()[0].text.contains("another key"));
    assert_eq!((value_of(&mut host, &sound), files(&project).len()), (None, 2));
}

#[test]
fn a_value_goes_thirty_days_after_its_last_use() {
    let project = Project::new();
    let [used, unused] = ["used", "unused"].map(|label| created(&mut project.open(), label));
    assert!(value_of(&mut days_later(&project, 29), &used).is_some());

    let mut host = days_later(&project, 31);

    assert_eq!((files(&project).len(), value_of(&mut host, &unused)), (1, None));
    assert_eq!(value_of(&mut host, &used), Some(token("used")));
}

#[test]
fn with_no_days_nothing_is_stored_or_deleted() {
    let project = Project::new();
    created(&mut project.open(), "earlier");
    let project = project.with_config(json!({ "firewall": { "keepDays": 0 } }));

    created(&mut days_later(&project, 100), "later");

    assert_eq!(files(&project).len(), 1);
}
