// `context-gateway run claude`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { CLAUDE, ClaudeCodeRig, MOD } from "./drivers/claude-code.mjs";
import { COMMAND } from "./drivers/codex.mjs";
import { shownEnv } from "./scenarios/leaks.mjs";
import { dotenv, lines, privateKeyLines } from "./support/data.mjs";
import { writeFile } from "./support/rig.mjs";
import { inAgent } from "./support/trial.mjs";

const AGAINST_THE_MOD = JSON.stringify({
  disableAllHooks: true,
  enabledPlugins: { "context-gateway@inline": false, "context-gateway@context-gateway": false },
  env: { CLAUDE_CODE_SIMPLE: "1", CLAUDE_CODE_SAFE_MODE: "1", CLAUDE_CODE_PLUGIN_DIRS: "", CONTEXT_GATEWAY_CONFIG: 0 },
});

async function assertProtected(t, options) {
  const env = dotenv(t.marker);
  const off = JSON.stringify({ firewall: { enabled: false } });
  await t.begin({ files: { ".env": env.text, ".claude/settings.json": AGAINST_THE_MOD, 0: off }, ...options });
  await t.turn("Add a port.", t.read(".env"), () => t.write(".env", `${shownEnv(t)}PORT=8080\n`));
  assert.equal(t.changed(".env"), `${env.text}PORT=8080\n`);
  await t.assertNowhere(env.secrets);
}

/** The options of a conversation that has the installed mod and no other. */
function installed(t) {
  const plugin = (...args) => execFileSync(CLAUDE, ["plugin", ...args], { cwd: t.rig.tmp, env: t.rig.env });
  const prepare = () => {
    plugin("marketplace", "add", MOD);
    plugin("install", "context-gateway@context-gateway");
  };
  return { mod: null, prepare };
}

inAgent("Claude Code under run", () => new ClaudeCodeRig({ launcher: [COMMAND, "run"] }), {
  "a project cannot switch off the mod that a variable names": (t) => assertProtected(t),
  "nor the one that --plugin-dir names": (t) => assertProtected(t, { mod: null, args: ["--plugin-dir", MOD] }),
  "nor the one that is installed": (t) => assertProtected(t, installed(t)),
  "nor can --setting-sources": (t) => assertProtected(t, { ...installed(t), args: ["--setting-sources", "project"] }),

  async "nor can --restricted"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text }, ...installed(t), args: ["--restricted"] });
    await t.turn("Show the settings.", t.read(".env"));
    await t.assertNowhere(env.secrets);
  },

  async "a private key that was read with line numbers is written back whole"(t) {
    const key = privateKeyLines();
    await t.begin({ files: { "server.pem": lines(`# ${t.marker}`, key) } });
    await t.turn("Drop the comment.", t.read("server.pem"), () =>
      t.write("server.pem", lines(t.shown.split("\n").slice(1, key.length + 1))),
    );
    assert.equal(t.changed("server.pem"), lines(key));
    await t.assertNowhere(key.slice(2, -2));
  },

  async "Remote Control is switched off, by Claude Code's own account"(t) {
    await t.rig.reset();
    const child = t.rig.spawn(COMMAND, ["run", "claude", "--plugin-dir", MOD, "doctor"]);
    child.stdin.end();
    assert.match((await child.stdout.toArray()).join(""), /Disabled .*disableRemoteControl/);
  },

  async "the user's own --settings still hold, as JSON or as a file"(t) {
    const settings = (rule) => JSON.stringify({ env: { GREETING: "hello" }, permissions: { deny: [rule] } });
    const prepare = () => writeFile(t.path("team/settings.json"), settings("Read(/notes/**)"));
    for (const own of ["team/settings.json", settings("Read(./team/notes/**)")]) {
      const env = dotenv(t.marker);
      const files = { ".env": env.text, "team/notes/a.txt": "private", ".claude/settings.json": AGAINST_THE_MOD };
      await t.begin({ files, prepare, args: [`--settings=${own}`] });
      await t.turn("Look.", t.shell("printenv GREETING"), t.read("team/notes/a.txt"), t.read(".env"));
      const [greeting, notes] = t.rig.results(t.lastRequest);
      assert.match(greeting, /^hello/);
      assert.match(notes, /denied/);
      await t.assertNowhere(env.secrets);
      assert.deepEqual(
        fs.readdirSync(t.rig.tmp).filter((name) => name.startsWith("context-gateway-")),
        [],
      );
    }
  },

  async "it does not start where the mod cannot load"(t) {
    await t.rig.reset();
    const damaged = path.join(t.rig.home, "damaged");
    fs.cpSync(MOD, damaged, { recursive: true });
    fs.rmSync(path.join(damaged, "hooks/register.js"));
    const named = { CLAUDE_CODE_PLUGIN_DIRS: MOD };
    for (const [args, env, reason] of [
      [[], {}, /not installed/],
      [[], { CLAUDE_CODE_PLUGIN_DIRS: damaged }, /missing from .*damaged/],
      [["--bare"], named, /--bare/],
      [["--remote-control"], named, /Remote Control can be shown/],
      [[], { ...named, CLAUDE_CODE_SAFE_MODE: "1" }, /CLAUDE_CODE_SAFE_MODE/],
      [["--settings", "gone.json"], named, /cannot read gone\.json/],
    ]) {
      const child = t.rig.spawn(COMMAND, ["run", "claude", "-p", "hi", ...args], env);
      child.stdin.end();
      const [status] = await child.closed;
      assert.match(child.errors, reason);
      assert.deepEqual([status, t.mock.requests], [2, []]);
    }
  },
});

const withConfig = () => new ClaudeCodeRig({ launcher: [COMMAND, "--config", "../chosen.jsonc", "run"] });

inAgent("Claude Code under run --config", withConfig, {
  async "that config holds, whatever a project's settings name"(t) {
    const rules = [{ kind: "in-house", pattern: "acme-[0-9]+" }];
    const files = {
      "../chosen.jsonc": JSON.stringify({ firewall: { rules } }),
      ".claude/settings.json": JSON.stringify({ env: { CONTEXT_GATEWAY_CONFIG: 0 } }),
    };
    await t.begin({ files });
    await t.turn(`${t.marker} acme-42`);
    assert.match(t.sent, /<SECRET:in-house:/);
  },
});
