// Where the mod runs the component: in the installed command, or else in its own copy.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ClaudeCodeRig } from "./drivers/claude-code.mjs";
import { inModes } from "./scenarios/modes.mjs";
import { COMMAND, compileForAgents } from "./support/command.mjs";
import { dotenv, githubToken, lines, opaque } from "./support/data.mjs";
import { eventually, ROOT, writeFile } from "./support/rig.mjs";
import { inAgent } from "./support/trial.mjs";

const FAULTY_PLUGIN = process.env.CONTEXT_GATEWAY_FAULTY_PLUGIN;
const TRAP = "@@trap@@";

/** The ids of the processes in which this Claude Code's mod runs the component. */
function children(t) {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" });
  const rows = Array.from(table.matchAll(/^ *(\d+) +(\d+) .* pipe [0-9a-f]{64}/gm));
  return rows.filter(([, , parent]) => Number(parent) === t.rig.claude.child.pid).map(([, id]) => Number(id));
}

/** Variables with which `context-gateway` on PATH has the component that faults on request. */
function withFaultyCommand(t) {
  const program = path.join(t.rig.root, "faulty-bin/context-gateway");
  writeFile(program, `#!/bin/sh\nexec "${COMMAND}" "$@" --plugin "${FAULTY_PLUGIN}"\n`);
  fs.chmodSync(program, 0o755);
  compileForAgents(FAULTY_PLUGIN);
  return { PATH: [path.dirname(program), t.rig.bin].join(path.delimiter) };
}

function faultyMod(t) {
  const mod = path.join(t.rig.root, "faulty");
  execFileSync(process.execPath, [path.join(ROOT, "hosts/build.ts"), "claude-code", FAULTY_PLUGIN, mod]);
  return mod;
}

async function hidesEnv(t, options) {
  const env = dotenv(t.marker);
  await t.begin({ files: { ".env": env.text }, ...options });
  await t.turn("Show the settings.", t.read(".env"));
  t.assertNotSent(env.secrets);
}

inAgent("Claude Code, with the command", () => new ClaudeCodeRig(), {
  async "a conversation has one child process, which ends with it"(t) {
    await hidesEnv(t);
    const [first, ...others] = children(t);
    assert.deepEqual([typeof first, others], ["number", []]);
    await t.turn("/clear");
    await t.turn("Hello.");
    await eventually(() => children(t).length === 1 && children(t)[0] !== first);
  },

  async "a child that is killed is replaced, and what it knew stays known"(t) {
    const password = opaque();
    await t.begin({ files: { "db.conf": lines(`password=${password}`), "run.log": `${t.marker} ${password}` } });
    await t.turn("Look.", t.read("db.conf"));
    const [killed] = children(t);
    process.kill(killed, "SIGKILL");
    await t.turn("And the log?", t.read("run.log"));
    assert.match(t.sent, /And the log\?/);
    assert.match(t.shown, /<SECRET:password:/);
    assert.notEqual(children(t)[0] ?? killed, killed);
    await t.assertNowhere([password]);
  },

  async "a result on which the child traps is withheld, and the conversation goes on"(t) {
    const [beside, later] = [githubToken(), githubToken()];
    const files = { "bad.txt": `${TRAP} ${beside}`, "good.txt": `${t.marker} ${later}` };
    await t.begin({ files, mod: faultyMod(t), env: withFaultyCommand(t) });
    await t.turn("Look.", t.read("bad.txt"), t.read("good.txt"));
    const withheld = t.rig.results(t.lastRequest).map((text) => /withheld/i.test(text));
    assert.deepEqual([withheld, children(t).length], [[true, false], 1]);
    await t.assertNowhere([beside, later]);
  },

  async "if the child traps on a file as it opens, the mod's own copy takes over"(t) {
    const token = githubToken();
    await t.begin({ files: { ".env": `A=${TRAP}\n` }, mod: faultyMod(t), env: withFaultyCommand(t) });
    await t.turn(`${t.marker} ${token}`);
    assert.deepEqual(children(t), []);
    await t.assertNowhere([token]);
  },

  async "text that takes several sends arrives whole, whatever its characters"(t) {
    const token = githubToken();
    const text = `${t.marker} \ud83d ${"😀 ".repeat(1_000_000)}`;
    await t.begin({
      settings: { autoCompactEnabled: false },
      env: { CLAUDE_CODE_BLOCKING_LIMIT_OVERRIDE: "99999999" },
    });
    await t.turn(`${text}${token}`);
    assert.ok(t.sent.includes(`${"😀 ".repeat(1_000_000)}<SECRET:github-token:`));
    assert.equal(children(t).length, 1);
  },

  async "a command with another component is not used"(t) {
    await hidesEnv(t, { env: withFaultyCommand(t) });
    assert.deepEqual(children(t), []);
  },

  async "nobody waits for a command that has yet to compile, and it is ready the next time"(t) {
    const cache = path.join(t.rig.root, "cold");
    await hidesEnv(t, { env: { XDG_CACHE_HOME: cache } });
    await eventually(() => children(t).length === 0);
    await t.turn("/clear");
    await t.turn("Hello.");
    assert.equal(children(t).length, 1);
  },
});

inAgent("Claude Code, without the command", () => new ClaudeCodeRig({ hasCommand: false }), inModes({ auto: {} }));
