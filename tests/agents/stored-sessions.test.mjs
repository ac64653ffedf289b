// `report` and `scrub` on what the real agents store when nothing protects them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { ClaudeCodeRig } from "./drivers/claude-code.mjs";
import { CodexRig } from "./drivers/codex.mjs";
import { OpenCodeRig } from "./drivers/opencode.mjs";
import { PI_VERSIONS, PiRig } from "./drivers/pi.mjs";
import { dotenv, exposes, filler, githubToken, lines, opaque, placeholdersIn, random } from "./support/data.mjs";
import { ROOT } from "./support/rig.mjs";
import { inAgent } from "./support/trial.mjs";

const COMMAND = path.join(ROOT, "dist/context-gateway");
const REMINDER = "Read a file again before you write it";

async function gateway(t, ...args) {
  const env = {
    XDG_CACHE_HOME: path.join(ROOT, "target/test-cache"),
    PI_CODING_AGENT_SESSION_DIR: t.rig.sessions ?? "",
  };
  const child = t.rig.spawn(COMMAND, args, env);
  const [output, [status]] = await Promise.all([text(child.stdout), child.closed]);
  assert.equal(status, args.includes("--write") && output.includes("Left with secrets") ? 1 : 0, child.errors);
  return output;
}

/** Every file that the agent has written, with its bytes. */
function agentFiles({ root, project }) {
  const entries = fs.readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.map((entry) => path.join(entry.parentPath, entry.name));
  return new Map(
    files.filter((file) => !file.startsWith(project)).map((file) => [file, fs.readFileSync(file, "latin1")]),
  );
}

async function leak(t) {
  const env = dotenv(t.marker);
  const [pasted, printed, masterKey] = [githubToken(), opaque(), random(32, "0123456789abcdef")];
  const files = {
    ".gitignore": "build\n",
    ".env": env.text,
    "config/master.key": masterKey,
    "compose.yml": lines("services:", "  db:", "    environment:", "      POSTGRES_PASSWORD: postgres"),
    "deploy.log": lines(`SMTP_PASSWORD=${printed}`, `connecting with ${env.secrets[1]}`),
    "build.log": lines(filler(4000), `retry with ${env.secrets[1]}`, filler(4000)),
  };
  await t.begin({ files, isProtected: false, mod: false });
  await t.turn(
    `Why does ${pasted} fail?`,
    t.read(".env"),
    t.read("config/master.key"),
    t.read("compose.yml"),
    t.shell("head deploy.log"),
    t.shell("cat build.log"),
    t.edit(".env", "LOG_LEVEL=info", "LOG_LEVEL=debug"),
  );
  t.changed(".env");
  return [pasted, printed, masterKey, ...env.secrets];
}

const scenarios = {
  async "is reported exactly, skipped while in use, scrubbed and resumed"(t) {
    const secrets = await leak(t);
    assert.match(await gateway(t, "scrub"), /in use/);
    await t.rig.close();

    const report = JSON.parse(await gateway(t, "report", "--json"));
    const credentials = report.secrets.filter(({ grade }) => grade === "credential");
    const origin = ({ name, source }) => `${name} ${source?.replace(/^(cat|head) /, "") ?? null}`;
    assert.deepEqual(credentials.map(origin).sort(), [
      "DATABASE_URL .env",
      "DB_PASSWORD .env",
      "GITHUB_TOKEN .env",
      "SMTP_PASSWORD deploy.log",
      "master.key config/master.key",
      "null null",
    ]);
    assert.ok(credentials.every(({ reachesProvider }) => reachesProvider));
    assert.equal(report.toolCalls, 6);
    assert.match(report.sessionList[0].firstPrompt, /^Why does <SECRET:/);

    const [, left = ""] = (await gateway(t, "scrub", "--write")).split(/Left with secrets(.*)/s);
    const scrubbed = agentFiles(t.rig);
    const holders = [...scrubbed].filter(([, bytes]) => secrets.some((secret) => bytes.includes(secret)));
    assert.deepEqual(
      holders.map(([file]) => file).filter((file) => !left.includes(file)),
      [],
    );
    assert.doesNotMatch(left, /in use/);
    assert.match(await gateway(t, "scrub", "--write"), /^Nothing to clean/);
    assert.ok([...agentFiles(t.rig)].every(([file, bytes]) => scrubbed.get(file) === bytes));

    await t.restart();
    await t.turn("Go on.");
    const resumed = JSON.stringify(t.lastRequest);
    assert.ok(resumed.includes(t.marker) && new Set(placeholdersIn(resumed)).size >= secrets.length);
    assert.ok(!secrets.some((secret) => exposes(resumed, secret)));
    assert.ok(resumed.includes(REMINDER));
  },

  async "is resumed after its scrub has been undone"(t) {
    await leak(t);
    await t.rig.close();
    const reported = async () => JSON.parse(await gateway(t, "report", "--json")).secrets;
    const [secrets, before] = [await reported(), agentFiles(t.rig)];

    await gateway(t, "scrub", "--write");
    await gateway(t, "scrub", "--undo");

    // A database that was killed comes back with its write-ahead log folded in.
    const after = agentFiles(t.rig);
    const changed = [...before].filter(([file, bytes]) => after.get(file) !== bytes && !/\.(db|sqlite)\b/.test(file));
    assert.deepEqual(changed, []);
    assert.deepEqual(await reported(), secrets);
    await t.restart();
    await t.turn("Go on.");
    const resumed = JSON.stringify(t.lastRequest);
    assert.ok(resumed.includes(t.marker) && !resumed.includes(REMINDER));
  },
};

const codexScenarios = {
  ...scenarios,
  async "holds the lock by which a scrub knows that it is open"(t) {
    await leak(t);
    const [{ id }] = (await t.rig.codex.request("thread/list", {})).data;
    const locks = fs.readdirSync(path.join(t.rig.agent, "thread-writer-locks"));
    assert.deepEqual(locks.sort(), [".coordination.lock", `${id}.lock`]);
  },

  async "is cleaned by the run that protected it, and keeps what was sent before"(t) {
    const [env, sent] = [dotenv(t.marker), githubToken()];
    const files = { ".env": env.text, "compose.yml": lines("POSTGRES_PASSWORD: postgres") };
    await t.begin({ files, isProtected: false });
    await t.turn(`Why does ${sent} fail?`);
    await t.rig.close();
    const resume = async (...replies) => {
      t.mock.script = replies;
      const ran = await t.rig.run(["codex", "exec", "--skip-git-repo-check", "resume", "--last", "Go on."]);
      assert.ok(ran.status === 0 && !ran.errors.includes("still holds"), ran.errors);
      return t.rig.history(t.lastRequest);
    };

    const first = await resume(t.read(".env"), t.read("compose.yml"));

    const report = JSON.parse(await gateway(t, "report", "--json"));
    const credentials = report.secrets.filter(
      ({ grade, reachesProvider }) => grade === "credential" && reachesProvider,
    );
    assert.deepEqual([credentials.length, report.keptFromProvider], [1, env.secrets.length]);
    const holders = [...agentFiles(t.rig)].filter(([, bytes]) => env.secrets.some((secret) => bytes.includes(secret)));
    assert.deepEqual(
      holders.map(([file]) => file),
      [],
    );
    const second = await resume();
    assert.deepEqual(second.slice(0, first.length), first);
    assert.ok(JSON.stringify(second).includes(REMINDER));
  },

  async "keeps its index, and a fork its base"(t) {
    await leak(t);
    const { codex } = t.rig;
    const [{ id }] = (await codex.request("thread/list", {})).data;
    const fork = (await codex.request("thread/fork", { threadId: id })).thread.id;
    await t.rig.close();

    await gateway(t, "scrub", "--write");

    await t.restart();
    await t.turn("Go on.");
    await t.rig.codex.request("thread/resume", { threadId: fork });
    const input = [{ type: "text", text: "And here." }];
    await Promise.all([
      t.rig.codex.next(`end of ${fork}`),
      t.rig.codex.request("turn/start", { threadId: fork, input }),
    ]);
    assert.ok(JSON.stringify(t.lastRequest).includes(t.marker));
    await t.rig.close();
    using history = new DatabaseSync(path.join(t.rig.agent, "thread_history_1.sqlite"));
    assert.equal(history.prepare("select count(*) as n from thread_turns where status = 'completed'").get().n, 3);
  },
};

inAgent("Pi's stored session", () => new PiRig(PI_VERSIONS[0]), scenarios);
inAgent("Claude Code's stored session", () => new ClaudeCodeRig(), scenarios);
inAgent("OpenCode's stored session", () => new OpenCodeRig([]), scenarios);
inAgent("Codex's stored session", () => new CodexRig(), codexScenarios);
