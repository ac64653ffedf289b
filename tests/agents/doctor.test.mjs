// What `doctor`, `install` and `run` say of real agents: current ones, ones that are too old, and ones that ignore their
// settings or drop the plugin.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { CLAUDE, ClaudeCodeRig } from "./drivers/claude-code.mjs";
import { CODEX, COMMAND, CodexRig } from "./drivers/codex.mjs";
import { PROGRAM as OPENCODE, OpenCodeRig } from "./drivers/opencode.mjs";
import { PI_VERSIONS, PiRig } from "./drivers/pi.mjs";
import { exposes, githubToken } from "./support/data.mjs";
import { ROOT } from "./support/rig.mjs";

const CACHE = fs.mkdtempSync(path.join(os.tmpdir(), "context-gateway-"));
after(() => fs.rmSync(CACHE, { recursive: true }));

const inModules = (file) => path.join(ROOT, "node_modules", file);
const PLATFORM = `${process.platform}-${process.arch}`;

const AGENTS = {
  "Claude Code": {
    name: "claude",
    program: CLAUDE,
    tooOld: inModules(`claude-code-too-old/node_modules/@anthropic-ai/claude-code-${PLATFORM}/claude`),
    newRig: () => new ClaudeCodeRig({ hasCommand: false }),
  },
  Codex: {
    name: "codex",
    program: CODEX,
    tooOld: inModules("codex-too-old/bin/codex.js"),
    newRig: () => new CodexRig(),
  },
  OpenCode: { name: "opencode", program: OPENCODE, newRig: () => new OpenCodeRig([]) },
  Pi: { name: "pi", program: PI_VERSIONS[0].cli, newRig: () => new PiRig(PI_VERSIONS[0]) },
};

/** A scratch home with one agent on PATH. */
async function machineWith(t, title) {
  const { name, program, newRig } = AGENTS[title];
  const rig = newRig();
  t.after(() => rig.stop());
  await rig.start();
  rig.configure?.();
  // The command compiles its component once for all these tests.
  rig.env.XDG_CACHE_HOME = CACHE;

  const use = (version) => {
    fs.rmSync(path.join(rig.bin, name), { force: true });
    rig.link(name, version);
  };
  const command = async (...args) => {
    const child = rig.spawn(COMMAND, args);
    child.stdin.end();
    const [output, [status]] = await Promise.all([child.stdout.toArray(), child.closed]);
    return { status, output: output.join(""), errors: child.errors };
  };
  const verdict = ({ output }) => new RegExp(`^${title} +((?:not )?(?:protected|confirmed).*)`, "m").exec(output)?.[1];
  use(program);
  return {
    rig,
    use,
    command,
    doctor: async () => verdict(await command("doctor")),
    install: async () => verdict(await command("install")),
    installed: (file) => path.join(rig.home, ".local/share/context-gateway", file),
  };
}

function change(file, edit) {
  fs.writeFileSync(file, edit(fs.readFileSync(file, "utf8")));
}

function assertRefused({ status, errors }, reason) {
  assert.match(errors, reason);
  assert.equal(status, 2);
}

const LENIENT_JSON = [(json) => `// My settings\n${json}`, (json) => json.replace(/\s*}\s*$/, ",\n}")];
const IGNORED =
  /ignores .*settings\.json, which is not strict JSON at line \d+.* Remove its comments and trailing commas/;

test("a Claude Code that is too old is named, gets no plugin, and is not started", async (t) => {
  const { rig, use, command, doctor, install } = await machineWith(t, "Claude Code");
  const tooOld =
    /2\.1\.288 is too old, and [\d.]+ is the oldest that is known to work\. Update it with `claude update`/;
  use(AGENTS["Claude Code"].tooOld);
  assertRefused(await command("install"), tooOld);
  assert.ok(!fs.existsSync(path.join(rig.agent, "plugins/installed_plugins.json")));

  use(CLAUDE);
  assert.equal(await install(), "protected");
  use(AGENTS["Claude Code"].tooOld);
  assert.match(await doctor(), new RegExp(`^not protected: version ${tooOld.source}`));
  assertRefused(await command("run", "claude", "-p", "hi"), tooOld);
  assert.deepEqual(rig.mock.requests, []);
  assert.match((await command("run", "claude", "--version")).output, /^2\.1\.288/);
});

test("a Claude Code that does not know one of the mod's events is found out", async (t) => {
  const { rig, command, doctor, install, installed } = await machineWith(t, "Claude Code");
  assert.equal(await install(), "protected");
  change(installed("claude-code/hooks/register.js"), (code) => code.replace('("session.append"', '("session.renamed"'));

  const dropped = /does not load the plugin\. Install the newest Context Gateway.*session\.renamed/;
  assert.match(await doctor(), dropped);
  assertRefused(await command("run", "claude", "-p", "hi"), dropped);
  assert.deepEqual(rig.mock.requests, []);
});

test("settings that Claude Code ignores are named, and `run` protects in spite of them", async (t) => {
  const { rig, command, doctor, install } = await machineWith(t, "Claude Code");
  assert.equal(await install(), "protected");
  const settings = path.join(rig.agent, "settings.json");
  const valid = fs.readFileSync(settings, "utf8");

  fs.writeFileSync(settings, valid.replace("{", '{"model": 5,'));
  assert.match(await doctor(), /^not protected: .* as disabled.*`claude doctor` names it/);
  for (const edit of LENIENT_JSON) {
    fs.writeFileSync(settings, edit(valid));
    assert.match(await doctor(), IGNORED);
  }
  assertRefused(await command("install"), IGNORED);

  const token = githubToken();
  const { errors } = await command("run", "claude", "-p", `Why does ${token} fail?`);
  const sent = rig.mock.requests.map(({ raw }) => raw).join("\n");
  assert.match(errors, IGNORED);
  assert.ok(sent.includes("Why does") && !exposes(sent, token));
});

test("settings that Pi ignores are named, and left as they are", async (t) => {
  const { rig, use, command, doctor, install } = await machineWith(t, "Pi");
  assert.equal(await install(), "protected");
  use(PI_VERSIONS.at(-1).cli);
  assert.equal(await doctor(), "protected");
  const settings = path.join(rig.agent, "settings.json");
  const valid = fs.readFileSync(settings, "utf8");

  for (const edit of LENIENT_JSON) {
    fs.writeFileSync(settings, edit(valid));
    assert.match(await doctor(), IGNORED);
    for (const name of ["install", "uninstall"]) assertRefused(await command(name), IGNORED);
    assert.equal(fs.readFileSync(settings, "utf8"), edit(valid));
  }
});

test("a plugin that OpenCode lists and fails to load is found out", async (t) => {
  const { doctor, install, installed } = await machineWith(t, "OpenCode");
  assert.equal(await install(), "protected");
  change(installed("opencode/server.js"), (code) => `import "a-module-that-is-gone";\n${code}`);
  assert.match(await doctor(), /^not protected: it lists the plugin, but does not load it/);
});

test("doctor and `run` agree on Codex", async (t) => {
  const { rig, use, command, doctor } = await machineWith(t, "Codex");
  assert.equal(await doctor(), "protected only when you start it with `context-gateway run codex`");
  assertRefused(await command("run", "codex", "app"), /cannot protect `codex app`/);

  const assertBothSay = async (reason) => {
    assert.match(await doctor(), new RegExp(`^not protected: .*${reason.source}`));
    assertRefused(await command("run", "codex", "exec", "hi"), reason);
  };
  rig.configure({ settings: () => ['model_provider = "ollama"'] });
  await assertBothSay(/with the provider ollama/);
  rig.configure();
  use(AGENTS.Codex.tooOld);
  await assertBothSay(/is too old, and [\d.]+ is the oldest that is known to work\. Update it with `codex update`/);
  assert.deepEqual(rig.mock.requests, []);
});
