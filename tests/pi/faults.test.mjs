// A plugin that traps, spins or runs out of memory, and one that does not start.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, describe } from "node:test";
import { PROGRAM as BUN } from "../agents/drivers/opencode.mjs";
import { bash, PACKAGE, read, write } from "../agents/drivers/pi.mjs";
import { filler, githubToken, lines, opaque } from "../agents/support/data.mjs";
import { call, together } from "../agents/support/provider.mjs";
import { ROOT } from "../agents/support/rig.mjs";
import { inEveryPi } from "./support/trial.mjs";

const faultyPlugin = process.env.CONTEXT_GATEWAY_FAULTY_PLUGIN;
assert.ok(faultyPlugin, "set CONTEXT_GATEWAY_FAULTY_PLUGIN to the output of: scripts/build-component OUT.wasm faults");

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "context-gateway-"));
after(() => fs.rmSync(scratch, { recursive: true }));
const [faulty, damaged] = [path.join(scratch, "faulty"), path.join(scratch, "damaged")];
execFileSync(process.execPath, [path.join(ROOT, "hosts/build.ts"), "pi", faultyPlugin, faulty]);
fs.cpSync(PACKAGE, damaged, { recursive: true });
fs.truncateSync(path.join(damaged, "plugin.core.wasm"), 1000);

async function assertSurvivesInResult(t, fault) {
  const [known, beside] = [opaque(), githubToken()];
  await t.begin({
    files: { "db.conf": lines(`password=${known}`) },
    data: `${fault} ${beside}`,
    later: (pi, _library, text) =>
      addTool(pi, "probe", async () => ({
        content: [
          { type: "text", text },
          { type: "text", text: "other part" },
        ],
        details: { kept: 1 },
      })),
  });
  await t.turn("Go.", read("db.conf"), call("probe"), bash("cut -d= -f2 db.conf"));
  const { content, details, isError } = t.results[1];
  assert.match(content[0].text, /withheld.*The tool did run/);
  assert.deepEqual([content[1].text, details, isError], ["other part", { kept: 1 }, false]);
  assert.match(t.shown, /^<SECRET:/);
  assert.match(t.warnings.join(), /restarted/);
  t.assertHidden([known, beside]);
}

async function assertSurvivesInRequest(t, fault) {
  const [token, beside] = [githubToken(), githubToken()];
  await t.begin({
    files: { "bad.txt": lines(fault, beside), "good.txt": lines("good", token) },
    config: { firewall: { sessionHygiene: false } },
  });
  t.mock.keepsAlive = true; // It then closes the idle connection while a spin blocks Pi.
  await t.turn("Go.", together(read("bad.txt"), read("good.txt")));
  const [bad, good] = t.lastRequest.messages.slice(-2);
  assert.deepEqual([bad.role, bad.tool_call_id], ["tool", t.results[0].toolCallId]);
  assert.match(bad.content, /withheld/);
  assert.match(good.content, /^good\n<SECRET:/);

  const failures = t.warnings.length;
  await t.turn(`Go on with ${githubToken()}.`, read("good.txt"));
  assert.equal(t.warnings.length, failures, "the same piece failed again");
  t.assertStablePrefix();
  t.assertHidden([token, beside], { jsonl: "" });
}

/** Makes every `redact-*` call trap between two uses of `/outage`, as on a machine that stalls for a while. */
function outage(pi) {
  const { Instance } = WebAssembly;
  let isDown = false;
  const guarded =
    (name, exported) =>
    (...args) => {
      if (isDown && name.includes(".redact-")) throw new WebAssembly.RuntimeError("unreachable");
      return exported(...args);
    };
  WebAssembly.Instance = class {
    constructor(...args) {
      const exports = Object.entries(new Instance(...args).exports);
      this.exports = Object.fromEntries(
        exports.map(([name, exported]) => [name, name.includes("[method]") ? guarded(name, exported) : exported]),
      );
    }
  };
  pi.on("session_shutdown", () => void Object.assign(WebAssembly, { Instance }));
  pi.registerCommand("outage", {
    handler() {
      isDown = !isDown;
    },
  });
}

/** Keeps the thread from running in the first check of a result, for longer than that may take. */
function stall(pi) {
  const { Instance } = WebAssembly;
  let hasStalled = false;
  const stalling =
    (exported) =>
    (...args) => {
      const until = hasStalled ? 0 : Date.now() + 4000;
      hasStalled = true;
      while (Date.now() < until) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
      return exported(...args);
    };
  WebAssembly.Instance = class {
    constructor(...args) {
      const exports = Object.entries(new Instance(...args).exports);
      const wrap = ([name, value]) => [name, name.endsWith(".redact-result") ? stalling(value) : value];
      this.exports = Object.fromEntries(exports.map(wrap));
    }
  };
  pi.on("session_shutdown", () => void Object.assign(WebAssembly, { Instance }));
}

describe("a sound plugin", () => {
  inEveryPi({
    async "a busy machine is no failure"(t) {
      const [known, bare] = [opaque(), opaque()];
      await t.begin({ files: { ".env": lines(`PASSWORD=${known}`), ".vault_pass": bare }, earlier: stall });
      await t.turn(t.marker, read(".vault_pass"), bash(". ./.env; echo got $PASSWORD"));
      assert.match(t.results.map((result) => result.content[0].text).join(), /^<SECRET:\S+,got <SECRET:/);
      assert.deepEqual(t.warnings, []);
      await t.assertNowhere([known, bare]);
    },

    // Pi's standalone binary is built on Bun, and so is OpenCode's, which can stand in for it.
    async "under Bun no timer is set, since it would end Pi's own code later"(t) {
      const token = githubToken();
      const forbidTimers = () => {
        process.getBuiltinModule("node:vm").Script.prototype.runInContext = () => process.exit(3);
      };
      await t.begin({ earlier: forbidTimers, isServed: false });
      const child = t.rig.spawn(BUN, [t.rig.cli, ...t.rig.args, "--print", `${t.marker} ${token}`], {
        BUN_BE_BUN: "1",
      });
      child.stdin.end();
      child.stdout.resume();
      assert.deepEqual(await child.closed, [0, null], child.errors);
      t.assertNotSent([token]);
    },
  });
});

describe("a faulty plugin", () => {
  const scenarios = {
    async "after a spell in which every check fails, requests are whole again"(t) {
      const token = githubToken();
      await t.begin({ earlier: outage });
      await t.turn("Hello.");
      const before = t.lastRequest;
      await t.pi.command("/outage");
      await t.pi.prompt(`Use ${token}`);
      await t.pi.command("/outage");
      await t.turn("Again.");
      const { messages } = t.lastRequest;
      assert.deepEqual({ ...t.lastRequest, messages: messages.slice(0, before.messages.length) }, before);
      t.assertHidden([token]);
    },

    "a trap in a result withholds that part, and the session goes on": (t) => assertSurvivesInResult(t, "@@trap@@"),
    "a spin in a result withholds that part, and the session goes on": (t) => assertSurvivesInResult(t, "@@spin@@"),
    "a trap in a request withholds that text, and the session goes on": (t) => assertSurvivesInRequest(t, "@@trap@@"),
    "a spin in a request withholds that text, and the session goes on": (t) => assertSurvivesInRequest(t, "@@spin@@"),

    async "a withheld failure stays a failure, and the chosen mode outlasts the restart"(t) {
      const token = githubToken();
      await t.begin({ files: { "bad.txt": lines("@@trap@@", token, filler(2500), "@@trap@@", token) } });
      await t.pi.command("/context-gateway mode off");
      await t.turn("Go.", bash("cat bad.txt; exit 1"));
      assert.equal(t.lastToolResult.isError, true);
      assert.match(t.shown, /withheld/);
      assert.match(await t.pi.command("/context-gateway status"), /mode off/);
      t.assertHidden([token]);
    },

    async "a trap in the model's text or in ! output withholds only that"(t) {
      const token = githubToken();
      await t.begin({ files: { "bad.txt": lines("@@trap@@", token) } });
      await t.pi.send("bash", { command: "cat bad.txt" });
      await t.turn("Go.", { text: `@@trap@@ ${token}`, ...bash("echo it ran") });
      assert.equal(t.shown, "it ran\n");
      assert.equal(t.messages.find((message) => message.role === "bashExecution").command, "cat bad.txt");
      t.assertHidden([token]);
    },

    async "a trap in the model's arguments stops neither the call nor a later restore"(t) {
      const token = githubToken();
      await t.begin({ files: { ".env": `TOKEN=${token}` } });
      await t.turn("Read it.", read(".env"));
      const { placeholder } = t;
      await t.turn("Go.", write("note.txt", "@@trap@@"), write(".env", `NEW=${placeholder}`));
      assert.deepEqual([t.changed("note.txt"), t.changed(".env")], ["@@trap@@", `NEW=${token}`]);
      const calls = t.lastRequest.messages.flatMap((message) => message.tool_calls ?? []);
      assert.match(JSON.parse(calls[1].function.arguments).withheld, /withheld/);
      t.assertHidden([token]);
    },

    async "a trap in AGENTS.md withholds it, and the request is still sent"(t) {
      const token = githubToken();
      await t.begin({ files: { "AGENTS.md": lines("@@trap@@", token) } });
      await t.turn("Hello.");
      assert.match(t.lastRequest.messages[0].content, t.rig.isNewest ? /coding[\s\S]*withheld/ : /withheld/);
      t.assertHidden([token]);
    },

    async "a trap while learning from a resumed log loses only that entry"(t) {
      const [before, after] = [opaque(), opaque()];
      await t.begin({ files: { "bare.txt": lines(before, after) } });
      const { addedLines } = await t.resumeUnprotected(`password=${before}`, "@@trap@@", `password=${after}`, "Noted.");
      await t.pi.send("bash", { command: "cat bare.txt" });
      await t.turn("Well?");
      t.assertHidden([before, after], { jsonl: addedLines() });
    },

    async "a trap during compaction withholds that message from the summary"(t) {
      const token = githubToken();
      await t.begin();
      const { addedLines } = await t.resumeUnprotected(
        `@@trap@@ ${token}`,
        "Still here.",
        lines(filler(100)),
        "Noted.",
      );
      await t.pi.send("compact");
      assert.match(t.sent, /withheld.*Still here/);
      t.assertHidden([token], { jsonl: addedLines() });
    },
  };
  const newestOnly = {
    "running out of memory in a result withholds that part, and the session goes on": (t) =>
      assertSurvivesInResult(t, "@@exhaust@@"),
  };
  inEveryPi(scenarios, { newestOnly, extension: faulty });
});

describe("a plugin that does not start", () => {
  const scenarios = {
    async "nothing is sent to any API, nothing raw is stored, and the user is told"(t) {
      for (const provider of ["completions", "anthropic_mock", "responses", "google_mock"]) {
        const token = githubToken();
        await t.begin({ provider });
        await t.turn(`Use ${token}`);
        assert.equal(t.mock.requests.length, 0, provider);
        assert.ok(!t.jsonl.includes(token));
        assert.match(t.warnings.join(), /request was not sent: the plugin does not start/);
        assert.equal(t.pi.footer, "gateway: not running");
      }
    },

    async "no summary is requested"(t) {
      await t.begin();
      await t.resumeUnprotected("Hello.", "Hi.", lines(filler(100)), "Noted.");
      await assert.rejects(t.pi.send("compact"), /cancelled/);
      await t.pi.command('/test-tree {"summarize": true}');
      assert.equal(t.mock.requests.length, 0);
    },
  };
  inEveryPi(scenarios, { extension: damaged });
});
