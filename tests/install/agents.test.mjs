// `context-gateway install` and `uninstall`, from the release archive, with each real agent. Needs `make dist`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { ClaudeCodeRig } from "../agents/drivers/claude-code.mjs";
import { PROGRAM as OPENCODE, OpenCodeRig } from "../agents/drivers/opencode.mjs";
import { PI_VERSIONS, PiRig } from "../agents/drivers/pi.mjs";
import { exposes, githubToken } from "../agents/support/data.mjs";
import { ROOT, writeFile } from "../agents/support/rig.mjs";

const [ARCHIVE] = fs.globSync(path.join(ROOT, "dist/context-gateway-[0-9]*.tar.gz"));
const [NPM_PACKAGE] = fs.globSync(path.join(ROOT, "dist/context-gateway-[0-9]*.tgz"));
const NPM = process.env.npm_execpath;
const CACHE = fs.mkdtempSync(path.join(os.tmpdir(), "context-gateway-"));
after(() => fs.rmSync(CACHE, { recursive: true }));

/** Each `prepare` puts the agent on PATH, and gives its settings file, its arguments for a prompt, and a text to keep. */
const AGENTS = {
  "Claude Code": {
    newRig: () => new ClaudeCodeRig({ hasCommand: false }),
    prepare(rig) {
      const settings = path.join(rig.agent, "settings.json");
      writeFile(settings, JSON.stringify({ permissions: { allow: ["Bash(make:*)"] } }));
      return { settings, command: ["claude", "--print"], kept: "Bash(make:*)" };
    },
  },
  OpenCode: {
    newRig: () => new OpenCodeRig([]),
    prepare(rig) {
      rig.link("opencode", OPENCODE);
      rig.saveSettings();
      const settings = path.join(rig.settingsFolder, "opencode.json");
      writeFile(settings, `// My settings\n${fs.readFileSync(settings)}`);
      return { settings, command: ["opencode", "run"], kept: "// My settings" };
    },
  },
  Pi: {
    newRig: () => new PiRig(PI_VERSIONS[0]),
    prepare(rig) {
      rig.link("pi", rig.cli);
      const settings = path.join(rig.agent, "settings.json");
      return { settings, command: ["pi", ...rig.args, "--print"], kept: "keepRecentTokens" };
    },
  },
};

async function run(rig, program, ...args) {
  const running = promisify(execFile)(program, args, { cwd: rig.project, env: { ...rig.env, PWD: rig.project } });
  running.child.stdin.end();
  return (await running).stdout;
}

async function startRig(t, { newRig, prepare }) {
  const rig = newRig();
  t.after(() => rig.stop());
  await rig.start();
  rig.env.PATH += `${path.delimiter}${path.join(rig.home, ".local/bin")}`;
  // The command compiles its component once for all these tests.
  rig.env.XDG_CACHE_HOME = CACHE;
  return { rig, ...prepare(rig) };
}

async function unpack(rig) {
  const folder = rig.folder("a folder with spaces");
  await run(rig, "tar", "-xzf", ARCHIVE, "-C", folder, "--strip-components=1");
  return folder;
}

async function hidesSecret(rig, command) {
  const token = githubToken();
  rig.mock.reset();
  await run(rig, ...command, `Why does ${token} fail?`);
  const sent = rig.mock.requests.map(({ raw }) => raw).join("\n");
  assert.match(sent, /Why does/);
  return !exposes(sent, token);
}

/** The settings files that name the installed packages. */
function mentions(settings) {
  const files = fs.globSync("*.json{,c}", { cwd: path.dirname(settings) });
  return files.filter((name) =>
    fs.readFileSync(path.join(path.dirname(settings), name), "utf8").includes("share/context-gateway"),
  );
}

for (const [title, agent] of Object.entries(AGENTS)) {
  test(`${title}: the release installs, twice, hides a secret, and uninstalls`, async (t) => {
    const { rig, settings, command, kept } = await startRig(t, agent);
    const release = await unpack(rig);
    const install = () => run(rig, path.join(release, "context-gateway"), "install");

    assert.match(await install(), new RegExp(`Added the plugin to ${title}\\b[^]*^${title} +protected$`, "m"));
    const installed = fs.readFileSync(settings, "utf8");
    assert.match(await install(), new RegExp(`${title} has the plugin already`));
    assert.equal(fs.readFileSync(settings, "utf8"), installed);
    fs.rmSync(release, { recursive: true });
    assert.ok(await hidesSecret(rig, command));
    assert.match(await run(rig, "context-gateway", "doctor"), new RegExp(`^${title} +protected$`, "m"));
    assert.notDeepEqual(mentions(settings), []);

    await run(rig, "context-gateway", "uninstall");
    assert.ok(!(await hidesSecret(rig, command)));
    assert.ok(fs.readFileSync(settings, "utf8").includes(kept));
    assert.deepEqual(mentions(settings), []);
    assert.deepEqual(fs.globSync("{bin,share}/context-gateway", { cwd: path.join(rig.home, ".local") }), []);
    assert.ok(fs.existsSync(path.join(rig.configFolder, "key")));
  });

  test(`${title}: uninstalling one copy leaves another in place`, async (t) => {
    const { rig, command } = await startRig(t, agent);
    const program = path.join(await unpack(rig), "context-gateway");
    const earlier = path.join(rig.root, "earlier");
    await run(rig, program, "install", "--prefix", earlier);
    await run(rig, program, "install");

    assert.match(await run(rig, program, "uninstall", "--prefix", earlier), new RegExp(`${title} keeps the copy`));
    assert.ok(!fs.existsSync(path.join(earlier, "bin/context-gateway")));
    assert.ok(await hidesSecret(rig, command));
  });

  test(`${title}: installing replaces a copy whose folder has gone`, async (t) => {
    const { rig, settings, command } = await startRig(t, agent);
    const program = path.join(await unpack(rig), "context-gateway");
    const earlier = path.join(rig.root, "earlier");
    await run(rig, program, "install", "--prefix", earlier);
    fs.rmSync(earlier, { recursive: true });
    assert.match(await run(rig, program, "doctor"), new RegExp(`^${title} +not protected: .* has gone`, "m"));

    await run(rig, program, "install");
    assert.doesNotMatch(fs.readFileSync(settings, "utf8"), /earlier/);
    assert.ok(await hidesSecret(rig, command));
  });
}

for (const [title, key] of [
  ["OpenCode", "plugin"],
  ["Pi", "packages"],
]) {
  test(`${title}: other people's plugins stay, whatever their names start with`, async (t) => {
    const { rig, settings } = await startRig(t, AGENTS[title]);
    const [present, gone] = ["context-gateway-themes", "context-gateway-notes"].map((it) => path.join(rig.root, it));
    writeFile(path.join(present, "package.json"), JSON.stringify({ name: "context-gateway-themes" }));
    writeFile(settings, JSON.stringify({ [key]: [present, gone] }));
    const program = path.join(await unpack(rig), "context-gateway");

    for (const command of ["install", "uninstall"]) {
      await run(rig, program, command);
      assert.match(fs.readFileSync(settings, "utf8"), /context-gateway-themes.*context-gateway-notes/s);
    }
  });
}

test("make installs and uninstalls what it has built, under PREFIX", async (t) => {
  const { rig } = await startRig(t, AGENTS.Pi);
  const built = ["context-gateway", "claude-code", "opencode", "pi"].map((name) => `--assume-old=dist/${name}`);
  const make = (target) => run(rig, "make", "-C", ROOT, ...built, target, `PREFIX=${rig.root}/my tools`);
  const command = path.join(rig.root, "my tools/bin/context-gateway");

  assert.match(await make("install"), /^Pi +protected$/m);
  assert.match(await run(rig, command, "install"), /Pi has the plugin already/);
  await make("uninstall");
  assert.ok(!fs.existsSync(command));
});

test("a command without its packages installs nothing, and says why", async (t) => {
  const { rig } = await startRig(t, AGENTS.Pi);
  const release = await unpack(rig);
  fs.rmSync(path.join(release, "pi/adapter.mjs"));
  await assert.rejects(run(rig, path.join(release, "context-gateway"), "install"), /pi is missing or incomplete/);
  assert.ok(!fs.existsSync(path.join(rig.home, ".local")));
});

for (const npmPrefix of ["npm", "home/.local"]) {
  test(`the npm package installs below ${npmPrefix} with no Rust, and an upgrade reaches the agent`, async (t) => {
    const { rig, command } = await startRig(t, AGENTS["Claude Code"]);
    const prefix = path.join(rig.root, npmPrefix);
    rig.env.PATH += `${path.delimiter}${path.join(prefix, "bin")}`;
    const npm = (...args) => run(rig, NPM, ...args, "--global", "--offline", "--ignore-scripts", "--prefix", prefix);
    await npm("install", NPM_PACKAGE);

    assert.match(await run(rig, "context-gateway", "install"), /^Claude Code +protected$/m);
    assert.ok(await hidesSecret(rig, command));

    writeFile(path.join(prefix, "lib/node_modules/context-gateway/claude-code/README.md"), "A later version");
    await run(rig, "context-gateway", "install");
    const installed = path.join(rig.home, ".local/share/context-gateway/claude-code/README.md");
    assert.equal(fs.readFileSync(installed, "utf8"), "A later version");

    await run(rig, "context-gateway", "uninstall");
    await npm("uninstall", "context-gateway");
    assert.ok(!(await hidesSecret(rig, command)));
  });
}

test("once installed, Claude Code's mod runs the component in the command, with none on PATH", async (t) => {
  const { rig, command } = await startRig(t, AGENTS["Claude Code"]);
  Object.assign(rig.env, { PATH: rig.bin, XDG_CACHE_HOME: rig.folder("cache") });
  await run(rig, path.join(await unpack(rig), "context-gateway"), "install");
  // Only the command is left to run it.
  fs.truncateSync(path.join(rig.home, ".local/share/context-gateway/claude-code/hooks/plugin.core.wasm"), 5000);
  assert.ok(await hidesSecret(rig, command));
});
