//! What `doctor` says of each agent. `tests/install/agents.test.mjs` does the same with the real ones.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::desk::{Desk, Ran};

const ID: &str = "context-gateway@context-gateway";

/// Has every agent on PATH, with the plugin. The working folder is `project`.
fn installed() -> Desk {
    let desk = Desk::new();
    for program in ["claude", "codex", "opencode", "pi"].map(|name| format!("bin/{name}")) {
        desk.write(&program, "");
        fs::set_permissions(desk.path(&program), Permissions::from_mode(0o755)).unwrap();
    }
    for (package, files) in [
        ("claude-code", ".claude-plugin/plugin.json hooks/hooks.json hooks/register.js hooks/plugin.core.wasm"),
        ("opencode", "package.json server.js plugin.core.wasm"),
        ("pi", "package.json context-gateway.ts adapter.mjs plugin.core.wasm"),
    ] {
        for file in files.split(' ') {
            desk.write(&format!("context-gateway/{package}/{file}"), r#"{"name": "context-gateway"}"#);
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
    command.current_dir(desk.path("project")).env("PATH", desk.path("bin")).envs(variables.iter().copied());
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
    let codex = "Codex protected only when you start it with `context-gateway run codex`";
    assert_eq!(doctor(&installed(), &[]), ["Claude Code protected", codex, "OpenCode protected", "Pi protected"]);
    let absent = doctor(Desk::new().write("project/README", ""), &[]);
    assert_eq!(absent, ["Claude Code", "Codex", "OpenCode", "Pi"].map(|agent| format!("{agent} not found on PATH")));
}

#[test]
fn doctor_names_the_file_that_leaves_an_agent_unprotected() {
    let disabled = json!({"enabledPlugins": {ID: false}}).to_string();
    let filtered = r#"{"packages": [{"source": "../../context-gateway/pi", "extensions": []}]}"#;
    for (file, contents, agent, cause) in [
        ("project/.claude/settings.json", r#"{"disableAllHooks": true}"#, "Claude Code", "disableAllHooks"),
        ("project/.claude/settings.local.json", &disabled, "Claude Code", "enabledPlugins"),
        (".claude/settings.json", r#"{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}"#, "Claude Code", "SAFE_MODE"),
        (".claude/settings.json", "{}", "Claude Code", "enabledPlugins"),
        (".claude/settings.json", "{", "Claude Code", "cannot read"),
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
    assert!(doctor(&desk, &[]).iter().all(|line| line.contains("not protected: your config")));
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
        fs::rename(desk.path("context-gateway/pi"), folder).unwrap();
        desk.write(".pi/agent/settings.json", json!({"packages": [source]}).to_string());
        assert_eq!(doctor(&desk, &[])[3], "Pi protected", "{source}");
    }
}
