//! What `doctor` makes of agents' settings and answers, and what `uninstall` leaves alone. The agents here are scripts,
//! so that any answer can be given. `tests/agents/doctor.test.mjs` asks the real ones.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::desk::{Desk, Ran};

const ID: &str = "context-gateway@context-gateway";

/// Puts an agent on PATH. Each of `answers` is a pattern for its arguments, and the shell command that answers them.
fn stand_in(desk: &Desk, program: &str, answers: &[(&str, &str)]) {
    let cases: String = answers.iter().map(|(pattern, answer)| format!("{pattern}) {answer};;\n")).collect();
    let script = format!("#!/bin/sh\ncase \"$*\" in\n{cases}--version) echo 99.0.0;;\n*) exit 1;;\nesac\n");
    desk.write(&format!("bin/{program}"), script);
    fs::set_permissions(desk.path("bin").join(program), Permissions::from_mode(0o755)).unwrap();
}

/// Has each agent that loads the plugin on PATH, with the plugin. The working folder is `project`.
fn installed() -> Desk {
    let desk = Desk::new();
    let plugins = json!([ID, "context-gateway@inline"].map(|id| json!({"id": id, "enabled": true})));
    let answers = [("*list*", &*format!("echo '{plugins}'")), ("*validate*", r#"echo '{"success": true}'"#)];
    stand_in(&desk, "claude", &answers);
    stand_in(&desk, "opencode", &[("debug*", r#"echo '{"command": {"context-gateway": {}}}'"#)]);
    stand_in(&desk, "pi", &[("list", r#"echo "  $HOME/context-gateway/pi""#)]);
    for (package, name, files) in [
        (
            "claude-code",
            "context-gateway",
            ".claude-plugin/plugin.json hooks/hooks.json hooks/register.js hooks/plugin.core.wasm",
        ),
        ("opencode", "context-gateway-opencode", "package.json server.js plugin.core.wasm"),
        ("pi", "context-gateway-pi", "package.json context-gateway.ts adapter.mjs plugin.core.wasm"),
    ] {
        for file in files.split(' ') {
            desk.write(&format!("context-gateway/{package}/{file}"), json!({"name": name}).to_string());
        }
    }
    let marketplaces = json!({"context-gateway": {"installLocation": desk.path("context-gateway/claude-code")}});
    let url = format!("file://{}", desk.path("context-gateway/%6Fpencode").display());
    desk.write(".claude/plugins/known_marketplaces.json", marketplaces.to_string())
        .write(".claude/plugins/installed_plugins.json", json!({"plugins": {ID: [{"scope": "user"}]}}).to_string())
        .write(".claude/settings.json", json!({"enabledPlugins": {ID: true}}).to_string())
        .write(
            ".config/opencode/opencode.jsonc",
            format!("\u{FEFF}// Mine\r\n{{\"plugin\": [\"x\", [\"{url}\", {{}}],]}}"),
        )
        .write(".pi/agent/settings.json", r#"{"packages": ["npm:other", "../../context-gateway/pi"]}"#)
        .write("project/README", "");
    desk
}

/// The first four lines, without their padding.
fn doctor(desk: &Desk, variables: &[(&str, &str)]) -> Vec<String> {
    let mut command = desk.command("doctor");
    command.current_dir(desk.path("project")).envs(variables.iter().copied());
    let ran = Ran::from(command.output().unwrap()).ok();
    ran.out.lines().take(4).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[track_caller]
fn assert_unprotected(lines: &[String], agent: &str, parts: &[&str]) {
    let unprotected: Vec<_> = lines.iter().filter(|line| line.contains("not protected")).collect();
    let is_right = |line: &str| line.starts_with(agent) && parts.iter().all(|part| line.contains(part));
    assert!(matches!(unprotected[..], [line] if is_right(line)), "{lines:#?}");
}

#[test]
fn doctor_starts_with_a_line_for_each_agent() {
    let codex = "Codex not found on PATH";
    assert_eq!(doctor(&installed(), &[]), ["Claude Code protected", codex, "OpenCode protected", "Pi protected"]);
    let absent = doctor(Desk::new().write("project/README", ""), &[]);
    assert_eq!(absent, ["Claude Code", "Codex", "OpenCode", "Pi"].map(|agent| format!("{agent} not found on PATH")));
}

#[test]
fn doctor_names_the_file_that_leaves_an_agent_unprotected() {
    let disabled = json!({"enabledPlugins": {ID: false}}).to_string();
    let remote = json!({"enabledPlugins": {ID: true}, "remoteControlAtStartup": true}).to_string();
    let filtered = r#"{"packages": [{"source": "../../context-gateway/pi", "extensions": []}]}"#;
    for (file, contents, agent, cause) in [
        ("project/.claude/settings.json", r#"{"disableAllHooks": true}"#, "Claude Code", "disableAllHooks"),
        ("project/.claude/settings.local.json", &disabled, "Claude Code", "enabledPlugins"),
        (".claude/settings.json", r#"{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}"#, "Claude Code", "SAFE_MODE"),
        (".claude/settings.json", "{}", "Claude Code", "enabledPlugins"),
        (".claude/settings.json", "{", "Claude Code", "Mend that file"),
        (".claude/settings.json", &remote, "Claude Code", "Remote Control"),
        (".pi/agent/settings.json", "{", "Pi", "Mend that file"),
        (".pi/agent/settings.json", filtered, "Pi", "a filter"),
        ("project/.pi/settings.json", filtered, "Pi", "a filter"),
    ] {
        assert_unprotected(&doctor(installed().write(file, contents), &[]), agent, &[file, cause]);
    }
}

#[test]
fn doctor_ranks_the_settings_as_claude_code_does() {
    let (on, off) = (r#"{"disableAllHooks": false}"#, r#"{"disableAllHooks": true}"#);
    let desk = installed();
    desk.write("project/.claude/settings.json", off).write("project/.claude/settings.local.json", on);
    assert_eq!(doctor(&desk, &[])[0], "Claude Code protected");

    desk.write(".git/HEAD", "").write(".claude/settings.local.json", off);
    assert_unprotected(&doctor(&desk, &[]), "Claude Code", &["settings.local.json"]);

    desk.write(".claude/settings.local.json", on).write(".claude/settings.json", off);
    assert_unprotected(&doctor(&desk, &[]), "Claude Code", &["disableAllHooks", "/.claude/settings.json"]);
}

#[test]
fn doctor_sees_a_package_that_has_gone_or_was_never_added() {
    for (agent, package, settings) in [
        ("Claude Code", "context-gateway/claude-code", ".claude"),
        ("OpenCode", "context-gateway/opencode", ".config/opencode"),
        ("Pi", "context-gateway/pi", ".pi"),
    ] {
        let desk = installed();
        fs::remove_dir_all(desk.path(package)).unwrap();
        assert_unprotected(&doctor(&desk, &[]), agent, &[package, "has gone", "context-gateway install"]);
        fs::remove_dir_all(desk.path(settings)).unwrap();
        assert_unprotected(&doctor(&desk, &[]), agent, &["does not have the plugin", "context-gateway install"]);
    }
}

#[test]
fn doctor_heeds_variables_and_the_firewall_switch() {
    let desk = installed();
    for (variable, agent) in [("CLAUDE_CODE_SAFE_MODE", "Claude Code"), ("OPENCODE_PURE", "OpenCode")] {
        assert_unprotected(&doctor(&desk, &[(variable, "1")]), agent, &[variable]);
    }
    assert_unprotected(&doctor(&desk, &[("CLAUDE_CONFIG_DIR", "elsewhere")]), "Claude Code", &["does not have"]);
    let folder = desk.path("context-gateway/claude-code");
    let named = [("CLAUDE_CONFIG_DIR", "elsewhere"), ("CLAUDE_CODE_PLUGIN_DIRS", folder.to_str().unwrap())];
    assert_eq!(doctor(&desk, &named)[0], "Claude Code protected");

    desk.write(".config/context-gateway/config.jsonc", r#"{"firewall": {"enabled": false}}"#);
    assert_eq!(doctor(&desk, &[]).iter().filter(|line| line.contains("not protected: your config")).count(), 3);
}

#[test]
fn doctor_finds_a_pi_package_from_npm_or_git() {
    for (source, folder) in [
        ("npm:context-gateway-pi@file:/a/b.tgz", "npm/node_modules/context-gateway-pi"),
        ("git:git@code.test:team/tools.git@v1", "git/code.test/team/tools"),
        ("https://code.test:8443/team/tools", "git/code.test/team/tools"),
    ] {
        let desk = installed();
        let folder = desk.path(".pi/agent").join(folder);
        fs::create_dir_all(folder.parent().unwrap()).unwrap();
        fs::rename(desk.path("context-gateway/pi"), &folder).unwrap();
        stand_in(&desk, "pi", &[("list", &format!("echo '{}'", folder.display()))]);
        desk.write(".pi/agent/settings.json", json!({"packages": [source]}).to_string());
        assert_eq!(doctor(&desk, &[])[3], "Pi protected", "{source}");
    }
}

#[test]
fn a_projects_settings_that_the_agent_ignores_switch_nothing_off() {
    let desk = installed();
    desk.write("project/.claude/settings.json", r#"{"disableAllHooks": true,}"#)
        .write("project/.pi/settings.json", "{");
    let lines = doctor(&desk, &[]);
    assert_eq!([&lines[0], &lines[3]], ["Claude Code protected", "Pi protected"]);
}

#[test]
fn the_agents_own_account_outranks_its_settings() {
    for (program, agent, pattern, answer, cause) in [
        ("claude", "Claude Code", "*list*", "echo []", "does not show the plugin"),
        ("opencode", "OpenCode", "debug*", "echo {}", "does not load it"),
        ("pi", "Pi", "list", "echo No packages installed.", "does not show the plugin"),
        ("pi", "Pi", "--version", "echo 0.9.0", "0.9.0 is too old"),
    ] {
        let desk = installed();
        stand_in(&desk, program, &[(pattern, answer)]);
        assert_unprotected(&doctor(&desk, &[]), agent, &[cause]);
    }
}

#[test]
fn an_agent_that_cannot_be_asked_is_not_called_protected_and_its_output_is_not_shown() {
    let desk = installed();
    fs::remove_file(desk.path("bin/claude")).unwrap();
    stand_in(&desk, "opencode", &[("debug*", "echo private words")]);
    stand_in(&desk, "pi", &[("list", "echo private words >&2; exit 1")]);

    let lines = doctor(&desk, &[]);

    for (line, cause) in [(0, "Put `claude` on PATH"), (2, "`opencode debug config` gave"), (3, "`pi list` failed")] {
        let line = &lines[line];
        assert!(line.contains("not confirmed") && line.contains(cause) && !line.contains("private"), "{line}");
    }
}

#[test]
fn a_broken_config_of_an_absent_agent_does_not_stop_uninstall() {
    let desk = Desk::new();
    for file in [".claude/plugins/installed_plugins.json", ".config/opencode/opencode.json", ".pi/agent/settings.json"]
    {
        desk.write(file, "{");
    }
    desk.write(".local/bin/context-gateway", "").write(".local/share/context-gateway/pi/package.json", "{}");

    desk.run("uninstall").ok();

    assert!(desk.snapshot(".local").is_empty());
}

#[test]
fn doctor_checks_the_version_of_an_agent_behind_the_proxy() {
    for (answer, verdict) in [
        ("echo GitHub Copilot CLI 1.0.102.", "protected only when"),
        ("echo GitHub Copilot CLI 1.0.9.", "not protected: version 1.0.9 is too old"),
        ("exit 1", "not confirmed"),
    ] {
        let desk = Desk::new();
        stand_in(&desk, "copilot", &[("--version", answer)]);
        let output = desk.command("doctor").env("COPILOT_PROVIDER_BASE_URL", "http://localhost:1").output();
        let out = Ran::from(output.unwrap()).ok().out;
        assert!(out.contains(&format!("Copilot CLI  {verdict}")), "{out}");
    }
}
