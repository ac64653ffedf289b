//! The key, the config, the cache and `doctor`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::desk::{Desk, Ran};
use crate::support::*;

const FOLDER: &str = ".config/context-gateway";
const KEY: &str = ".config/context-gateway/key";

#[test]
fn first_runs_that_race_make_exactly_one_private_key() {
    let desk = Desk::new();
    desk.write("in", token("race"));
    let start = |_| {
        desk.command("redact").stdin(fs::File::open(desk.path("in")).unwrap()).stdout(Stdio::piped()).spawn().unwrap()
    };

    let runs: Vec<_> = (0..8).map(start).collect();

    let outputs: Vec<_> = runs.into_iter().map(|run| Ran::from(run.wait_with_output().unwrap()).ok().out).collect();
    assert_eq!(outputs, vec![desk.redact(token("race")).out; 8]);
    assert_eq!(desk.list(FOLDER), ["key"]);
    assert_eq!(fs::metadata(desk.path(KEY)).unwrap().permissions().mode() & 0o777, 0o600);
    assert_hidden(&desk.redact(desk.read(KEY)).out, desk.read(KEY).trim());
}

#[test]
fn where_no_key_can_be_read_or_made_a_temporary_one_serves_and_the_user_is_told() {
    for (obstacle, contents) in [(".config", "a file, not a folder"), (KEY, "not a key")] {
        let desk = Desk::new();
        desk.write(obstacle, contents);

        let ran = desk.redact(token("temporary")).ok();

        assert!(ran.out.starts_with("<SECRET:") && ran.err.contains("temporary key"), "{}", ran.err);
        assert_eq!(desk.read(obstacle), contents);
    }
}

#[test]
fn a_broken_config_stops_every_command_with_file_line_and_cause() {
    let desk = Desk::new();
    desk.write(
        &format!("{FOLDER}/config.jsonc"),
        format!("{{\n\"mode\": \"off\"\n\"x\": \"{}\" }}", password("config")),
    );
    desk.write("s.jsonl", session_text([]));

    for command in ["redact", "replay s.jsonl", "report s.jsonl", "show s.jsonl", "doctor"] {
        let ran = desk.run(command).fails_with(&["config.jsonc:2", "comma"]);
        assert_hidden(&format!("{}{}", ran.out, ran.err), &password("config"));
    }
    desk.run("redact --config absent.jsonc").fails_with(&["absent.jsonc"]);
}

#[test]
fn secret_variables_of_the_caller_are_known() {
    let (desk, secret) = (Desk::new(), password("variable"));
    let ran = desk.shell(&format!("export DEPLOY_API_TOKEN={secret}; printenv DEPLOY_API_TOKEN | \"$0\" redact")).ok();
    assert_eq!(placeholders(&ran.out), [ran.out.trim()]);
}

#[test]
fn a_damaged_shared_or_unwritable_cache_costs_time_only() {
    let desk = Desk::new();
    let expected = desk.redact(token("cache")).out;
    let redact = |cache: &str| {
        assert_eq!(desk.shell(&format!("XDG_CACHE_HOME=$PWD/{cache} \"$0\" redact < stdin")).ok().out, expected)
    };
    redact("cache");
    let folder = desk.path("cache/context-gateway");
    let compiled = folder.join(&desk.list("cache/context-gateway")[0]);
    let whole = fs::read(&compiled).unwrap();
    assert_eq!(fs::metadata(&folder).unwrap().permissions().mode() & 0o777, 0o700);

    let mut damaged = whole.clone();
    damaged[whole.len() / 3..][..4096].fill(0xCC);
    fs::write(&compiled, &damaged).unwrap();
    redact("cache");
    assert!(fs::read(&compiled).unwrap() == whole, "the cache is mended");

    fs::remove_file(&compiled).unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
    redact("cache");
    assert!(!compiled.exists(), "a folder that others can write is not used");
    redact("stdin");
}

#[test]
fn doctor_names_the_key_the_imports_and_what_stays_raw() {
    let desk = Desk::new();
    desk.write(
        ".context-gateway.jsonc",
        r#"{"firewall": {"enabled": false, "rules": [{"kind": "a", "pattern": "b"}]}}"#,
    );

    let ran = desk.run("doctor").ok();

    for part in [KEY, "none", "firewall on", "1 from the project", "tool arguments", "`!`", "Signed reasoning"] {
        assert!(ran.out.contains(part), "{part}: {}", ran.out);
    }
    assert!(ran.err.contains("can only add"));
    assert_hidden(&ran.out, desk.read(KEY).trim());
    desk.run("doctor --plugin .context-gateway.jsonc").fails_with(&["not a WebAssembly component"]);
}

#[test]
fn completions_load_in_bash() {
    let script = "source <(\"$0\" completions bash) && complete -p context-gateway";
    assert!(Desk::new().shell(script).ok().out.contains("_context"));
}
