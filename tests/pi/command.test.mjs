// `/context-gateway`, the footer, the notices, and the counters behind `status`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { bash, read, write } from "../agents/drivers/pi.mjs";
import { dotenv, githubToken, lines, opaque } from "../agents/support/data.mjs";
import { call, together } from "../agents/support/provider.mjs";
import { writeFile } from "../agents/support/rig.mjs";
import { inEveryPi } from "./support/trial.mjs";

/** A command that prints once the test has created the file `go`. */
const waitThen = (command) => bash(`echo waiting; until [ -e go ]; do sleep 0.02; done; ${command}`);

const scenarios = {
  async "a new secret is announced once, and counted in the footer"(t) {
    const token = githubToken();
    await t.begin({ files: { "a.txt": lines(token) } });
    assert.equal(t.pi.footer, "gateway: on");
    await t.turn("Read it.", read("a.txt"), bash("cat a.txt"));
    assert.deepEqual(t.pi.notices, [{ text: `Context Gateway hid 1 new secret: ${t.placeholder}`, level: "info" }]);
    assert.equal(t.pi.footer, "gateway: 1 secret hidden");

    await t.restart();
    await t.turn("Again.", read("a.txt"));
    assert.deepEqual([t.pi.notices, t.pi.footer], [[], "gateway: 1 secret hidden"]);
  },

  async "allow lifts a false positive at once and for good, and keeps the config's comments and link"(t) {
    const [harmless, token] = [opaque(), githubToken()];
    const [real, link] = [
      path.join(t.rig.home, "dotfiles/gateway.jsonc"),
      path.join(t.rig.configFolder, "config.jsonc"),
    ];
    await t.begin({ files: { "a.conf": lines(`password=${harmless}`, token) } });
    writeFile(real, "// mine\n{}\n");
    fs.symlinkSync(real, link);
    await t.turn("Read it.", read("a.conf"));
    assert.match(await t.pi.command(`/context-gateway allow ${t.placeholder}`), /no longer hides/);

    for (const disturb of [() => {}, () => t.pi.send("new_session")]) {
      await disturb();
      await t.turn("Again.", read("a.conf"));
      assert.match(t.shown, new RegExp(`^password=${harmless}\n<SECRET:`));
    }
    const saved = fs.readFileSync(real, "utf8");
    assert.match(saved, /^\/\/ mine\n[\s\S]*"allow"/);
    assert.ok(!saved.includes(harmless) && fs.lstatSync(link).isSymbolicLink());
  },

  async "allow alone lists the secrets, also after a restart"(t) {
    await t.begin({ files: { ".env": dotenv().text } });
    await t.turn("Read it.", read(".env"));
    const { placeholder } = t;
    await t.restart();
    assert.match(await t.pi.command("/context-gateway allow"), new RegExp(`GITHUB_TOKEN +\\.env +${placeholder}`));
  },

  async "a placeholder that the model saw before it was allowed still does no damage"(t) {
    const harmless = opaque();
    await t.begin({ files: { "a.conf": lines(`password=${harmless}`) } });
    await t.turn("Read it.", read("a.conf"));
    await t.pi.command(`/context-gateway allow ${t.placeholder}`);
    await t.turn("Save it.", write("a.conf", `${t.shown}port=1\n`));
    assert.equal(t.changed("a.conf"), lines(`password=${harmless}`, "port=1"));
  },

  async "allow refuses a value without repeating it, and leaves a broken config alone"(t) {
    const token = githubToken();
    await t.begin({ config: "{ broken" });
    const refusal = await t.pi.command(`/context-gateway allow ${token}`);
    assert.ok(/placeholder|mend/.test(refusal) && !refusal.includes(token));
    assert.match(
      await t.pi.command("/context-gateway allow 0123456789ab"),
      /mend the config first: .*config\.jsonc:1:/,
    );
    assert.equal(fs.readFileSync(path.join(t.rig.configFolder, "config.jsonc"), "utf8"), "{ broken");
    assert.match(await t.pi.command("/context-gateway mode enforce"), /usage: /);
  },

  async "doctor shows the paths with no hook, whatever tools have printed"(t) {
    await t.begin();
    const before = await t.pi.command("/context-gateway doctor");
    for (const topic of [/tool arguments/, /signed reasoning/i, /long output/, /other extensions/])
      assert.match(before, topic);
    await t.turn("Go.", bash(`echo '{"a": 1}' '<html>' /tmp/artifact.json`));
    assert.equal(await t.pi.command("/context-gateway doctor"), before);
    assert.ok(!before.includes(fs.readFileSync(path.join(t.rig.configFolder, "key"), "utf8").trim()));
  },

  async "the command answers on standard output with no interface"(t) {
    await t.begin();
    const { stdout } = await t.rig.run([...t.rig.args, "--print", "/context-gateway doctor"]);
    assert.match(stdout, /No problems found/);
  },

  async "status shows the session's counters, test runs included"(t) {
    const tsc = lines("#!/bin/sh", `echo "a.ts(1,1): error TS2304: Cannot find name 'x'."`, "exit 2");
    await t.begin({ files: { "a.txt": "12345", tsc }, prepare: () => fs.chmodSync(t.path("tsc"), 0o755) });
    await t.turn("Go.", read("a.txt"), read("a.txt"), bash("./tsc --noEmit | tail -5"), bash("exit 1"));
    assert.equal(await t.counter("results"), 4);
    assert.equal(await t.counter("errors", "shell"), 1);
    assert.equal(await t.counter("textBytes", "code-read"), 10);
    assert.equal(await t.counter("repeatCandidateCount"), 1);
    assert.equal(await t.counter("hiddenFailures"), 1);
    assert.match(await t.pi.command("/context-gateway status"), /byFormat \(.*typescript 1.*byVerdict \(failed 1\)/);
  },

  async "the mode cannot change while a call is in flight, and never affects the firewall"(t) {
    const env = dotenv();
    await t.begin({ files: { ".env": env.text } });
    const running = t.turn("Go.", waitThen("true"));
    await t.pi.next("tool_execution_update");
    assert.match(await t.pi.command("/context-gateway mode off"), /in flight/);
    writeFile(t.path("go"), "");
    await running;
    assert.equal(await t.counter("results"), 1);

    assert.match(await t.pi.command("/context-gateway mode off"), /mode is off/);
    await t.turn("Read it.", read(".env"));
    assert.deepEqual([await t.counter("results"), await t.counter("pendingCalls")], [1, 0]);
    t.assertHidden(env.secrets);
  },

  async "tree navigation, a reload and a new session clear the counters"(t) {
    await t.begin();
    for (const disturb of [
      () => t.pi.command("/test-tree {}"),
      () => t.pi.command("/test-reload"),
      () => t.pi.send("new_session"),
    ]) {
      await t.turn("Go.", bash("true"));
      assert.equal(await t.counter("results"), 1);
      await disturb();
      assert.equal(await t.counter("results"), 0);
    }
  },

  async "calls that finish in reverse order keep their own class and result"(t) {
    await t.begin({ files: { "a.txt": "12345" } });
    const running = t.turn("Go.", together(waitThen("true"), read("a.txt")));
    assert.equal((await t.pi.next("tool_execution_end")).toolName, "read");
    writeFile(t.path("go"), "");
    await running;
    assert.deepEqual(
      t.results.map((result) => result.content[0].text),
      ["waiting\n", "12345"],
    );
    assert.deepEqual([await t.counter("textBytes", "shell"), await t.counter("textBytes", "code-read")], [8, 5]);
    assert.equal(await t.counter("unboundResults"), 0);
  },

  async "a call that is blocked, invalid or aborted stops being in flight"(t) {
    await t.begin({
      later: (pi) => pi.on("tool_call", ({ toolName }) => ({ block: toolName === "read", reason: "no" })),
    });
    await t.turn("Go.", read("a.txt"), call("write", {}));
    assert.deepEqual(
      t.results.map((result) => result.isError),
      [true, true],
    );
    const running = t.turn("Go on.", together(waitThen("true"), waitThen("true")));
    await t.pi.next("tool_execution_update");
    assert.equal(await t.counter("pendingCalls"), 2);
    await t.pi.send("abort");
    await running;
    assert.equal(await t.counter("pendingCalls"), 0);
    assert.match(await t.pi.command("/context-gateway mode off"), /mode is off/);
  },

  async "a repeated call runs again, and no stored line is rewritten"(t) {
    await t.begin();
    await t.turn("Go.", bash("echo x >> runs; wc -l < runs"), bash("echo x >> runs; wc -l < runs"));
    assert.equal(t.shown.trim(), "2");
    const stored = t.jsonl;
    for (const command of [
      "/context-gateway mode off",
      "/context-gateway mode observe",
      "/test-tree {}",
      "/test-reload",
    ]) {
      await t.pi.command(command);
    }
    await t.turn("Go on.");
    assert.ok(t.jsonl.length > stored.length && t.jsonl.startsWith(stored));
  },
};

inEveryPi(scenarios);
