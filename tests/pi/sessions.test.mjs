// Restarts, reloads, forks, summaries, and the text that passes no tool.
import assert from "node:assert/strict";
import fs from "node:fs";
import { bash, read, write } from "../agents/drivers/pi.mjs";
import { baitedBase64, dotenv, filler, githubToken, lines, opaque } from "../agents/support/data.mjs";
import { call } from "../agents/support/provider.mjs";
import { inEveryPi } from "./support/trial.mjs";

/** Reads a password under its label, disturbs the session, then prints the password bare and writes its file back. */
async function assertOutlasts(t, disturb, config) {
  const password = opaque();
  await t.begin({ files: { "db.conf": lines(`password=${password}`) }, config });
  await t.turn("Read it.", read("db.conf"));
  const { placeholder } = t;
  await t.turn(lines(filler(100)));
  await disturb();
  await t.turn("Print it.", bash("cut -d= -f2 db.conf"));
  assert.equal(t.shown.trim(), placeholder);
  await t.turn("Save it.", write("db.conf", `password=${placeholder}\nport=1\n`));
  assert.equal(t.changed("db.conf"), `password=${password}\nport=1\n`);
  t.assertHidden([password], config && { jsonl: "" });
}

const scenarios = {
  "a bare repeat of a secret is hidden after a restart": (t) => assertOutlasts(t, () => t.restart()),

  async "a secret stays known, and history stable, across /reload"(t) {
    await assertOutlasts(t, () => t.pi.command("/test-reload"));
    t.assertStablePrefix();
  },

  "a secret stays known in a fork": (t) =>
    assertOutlasts(t, async () => {
      const { messages } = await t.pi.send("get_fork_messages");
      await t.pi.send("fork", { entryId: messages.at(-1).entryId });
      await t.followSession();
    }),

  "a secret stays known on another branch": (t) => assertOutlasts(t, () => t.pi.command("/test-tree {}")),

  "with hygiene off, a secret stays known after compaction and a restart": (t) =>
    assertOutlasts(t, () => t.pi.send("compact").then(() => t.restart()), { firewall: { sessionHygiene: false } }),

  async "text that was sent bare is hidden once it turns out to be a secret"(t) {
    const password = opaque();
    await t.begin({ files: { "db.conf": lines(`password=${password}`) } });
    await t.turn(`What is ${password}?`);
    await t.turn("Anything else?");
    assert.ok(t.mock.requests.splice(0).every((request) => request.raw.includes(password)));
    await t.turn("Read it.", read("db.conf"));
    assert.equal(t.lastRequest.messages[1].content[0].text, `What is ${t.placeholder}?`);
  },

  async "a branch summary and its instructions send and store no secret"(t) {
    const [inHistory, inInstructions] = [githubToken(), githubToken()];
    await t.begin();
    const { addedLines } = await t.resumeUnprotected("Hello.", "Hi.", `The branch uses ${inHistory}.`, "Noted.");
    t.mock.fallback = (body) => ({ text: JSON.stringify(body).match(/The branch uses \S+/)[0] });
    await t.pi.command(
      `/test-tree ${JSON.stringify({ summarize: true, customInstructions: `Keep ${inInstructions}` })}`,
    );
    assert.match(addedLines(), /"type":"branch_summary".*The branch uses <SECRET:/);
    assert.match(t.sent, /Keep <SECRET:/);
    t.assertHidden([inHistory, inInstructions], { jsonl: addedLines() });
  },

  async "compaction hides the model's own arguments, and values that come before their label"(t) {
    const [token, password] = [githubToken(), opaque()];
    await t.begin();
    const { addedLines } = await t.resumeUnprotected(
      `Try ${password}`,
      "Noted.",
      `password=${password}`,
      "Noted.",
      lines(filler(100)),
      "Noted.",
    );
    await t.pi.send("compact");
    t.assertHidden([password], { jsonl: addedLines() });

    await t.turn("Log in.", bash(`true ${token}`));
    await t.turn(lines(filler(100)));
    t.mock.requests.length = 0;
    await t.pi.send("compact");
    assert.match(t.sent, /true <SECRET:/);
    t.assertHidden([token], { jsonl: "" });
  },

  async "compaction instructions with a secret are handed back hidden, and then work"(t) {
    const token = githubToken();
    await t.begin();
    await t.resumeUnprotected("Hello.", "Hi.", lines(filler(100)), "Noted.");
    await assert.rejects(t.pi.send("compact", { customInstructions: `Keep ${token}` }), /cancelled/);
    assert.equal(t.mock.requests.length, 0);
    await t.pi.send("compact", { customInstructions: /\/compact (.*)/.exec(t.warnings[0])[1] });
    assert.match(t.sent, /Keep <SECRET:/);
    t.assertHidden([token]);
  },

  async "automatic compaction hides the model's own arguments"(t) {
    const token = githubToken();
    await t.begin({ settings: { compaction: { enabled: true, keepRecentTokens: 50, reserveTokens: 127_990 } } });
    await t.turn("Log in.", bash(`true ${token}`));
    await t.turn(lines(filler(100)));
    assert.match(t.jsonl, /"type":"compaction"/);
    t.assertHidden([token], { jsonl: "" });
  },

  async "a summary, the session's name and a message added while idle are hidden in the log"(t) {
    const [summarised, named, added] = [githubToken(), githubToken(), githubToken()];
    await t.begin({
      data: added,
      later: (pi, _library, token) =>
        pi.registerCommand("note", {
          handler: () => pi.sendMessage({ customType: "note", content: `Idle ${token}`, details: { token } }),
        }),
    });
    await t.resumeUnprotected("Hello.", "Hi.", lines(filler(100)), "Noted.");
    await t.pi.send("set_session_name", { name: `Name ${named}` });
    t.mock.script = [{ text: `Summary ${summarised}` }];
    await t.pi.send("compact");
    await t.pi.command("/note");
    await t.turn("Go on.");
    for (const label of ["Summary", "Idle"]) t.assertArrived(`${label} <SECRET:`);
    assert.match(t.jsonl, /Name <SECRET:/);
    t.assertHidden([summarised, named, added]);
  },

  async "an entry of any type is hidden in the log, except the state that an extension reads back"(t) {
    const [edited, novel, state] = [githubToken(), githubToken(), githubToken()];
    const later = (pi, _library, { edited, novel, state }) =>
      pi.registerCommand("append", {
        handler(_args, { sessionManager: log }) {
          const { id } = log.getEntries().find((entry) => entry.message?.role === "user");
          log.appendContextEdit?.(id, { content: `Edited ${edited}` });
          log._appendEntry({ type: "novel", id: "n1", parentId: log.getLeafId(), note: `Novel ${novel}` });
          pi.appendEntry("state", { state });
        },
      });
    await t.begin({ later, data: { edited, novel, state } });
    await t.turn("Hello.");
    await t.pi.command("/append");
    assert.match(t.jsonl, t.rig.isNewest ? /Edited <SECRET:[\s\S]*Novel <SECRET:/ : /Novel <SECRET:/);
    assert.ok(t.jsonl.includes(state));
    t.assertHidden([edited, novel]);
  },

  async "the log is private, whether new, resumed or forked"(t) {
    const mode = () => fs.statSync(t.sessionFile).mode & 0o777;
    await t.begin();
    await t.turn("Hello.");
    assert.equal(mode(), 0o600);
    await t.resumeUnprotected("Hello.", "Hi.");
    assert.equal(mode(), 0o600);
    await t.pi.send("clone");
    await t.followSession();
    assert.equal(mode(), 0o600);
  },

  async "a password that the model made up stays readable to it after compaction and a restart"(t) {
    const password = opaque();
    await t.begin();
    await t.turn("Make one up.", write("db.conf", `password=${password}\n`));
    await t.turn(lines(filler(100)));
    await t.pi.send("compact");
    await t.restart();
    await t.turn("Print it.", read("db.conf"));
    assert.equal(t.shown, `password=${password}\n`);
  },

  async "signed reasoning is hidden once another provider gets it as plain text"(t) {
    const token = githubToken();
    const thinking = [{ type: "thinking", thinking: `Maybe ${token}`, signature: baitedBase64() }];
    await t.begin({ provider: "anthropic_mock" });
    await t.turn("Go.", { thinking, text: "Done." });
    await t.pi.send("set_model", { provider: "completions", modelId: "mock" });
    await t.turn("Go on.");
    // The newest Pi drops it instead.
    if (!t.rig.isNewest) assert.match(t.sent, /Maybe <SECRET:/);
    t.assertHidden([token], { jsonl: "" });
  },

  async "an exported page holds no secret from AGENTS.md"(t) {
    const token = githubToken();
    await t.begin({ files: { "AGENTS.md": `Publish with ${token}` } });
    await t.turn("Hello.");
    await t.pi.send("export_html", { outputPath: t.path("page.html") });
    const exported = atob(/id="session-data"[^>]*>([^<]*)/.exec(t.changed("page.html"))[1]);
    assert.match(exported, /Publish with <SECRET:/);
    t.assertHidden([token], { jsonl: exported });
  },

  async "the system prompt explains placeholders once, and keeps another extension's text"(t) {
    const earlier = (pi) =>
      pi.on("before_agent_start", (event) => ({ systemPrompt: `${event.systemPrompt}\nBe brief.` }));
    for (const options of [{}, { earlier }]) {
      await t.begin(options);
      await t.turn("Hello.");
      await t.turn("Again.");
      const prompt = t.lastRequest.messages[0].content;
      assert.equal(prompt.split("\n").filter((line) => line.includes("<SECRET:")).length, 1);
      assert.equal(prompt.includes("Be brief."), "earlier" in options);
      t.assertStablePrefix();
    }
  },

  async "a secret appended to the system prompt is hidden, and stored once"(t) {
    const token = githubToken();
    await t.begin({
      data: token,
      earlier: (pi, _library, token) =>
        pi.on("before_agent_start", ({ systemPrompt, systemPromptOptions: options }) => {
          if (!options.sections) return { systemPrompt: `${systemPrompt}\nDeploy with ${token}` };
          options.appendSystemPrompt = `Deploy with ${token}`;
        }),
    });
    await t.turn("Hello.");
    await t.turn("Again.");
    assert.match(t.sent, /Deploy with <SECRET:/);
    assert.ok(t.messages.filter((message) => message.role === "system").length <= 1);
    t.assertHidden([token]);
  },

  async "steering, custom messages, the model's text and an invalid call's error are hidden"(t) {
    const [steered, custom, spoken, invalid] = [githubToken(), githubToken(), githubToken(), githubToken()];
    await t.begin({
      data: custom,
      later: (pi, _library, token) =>
        pi.on("before_agent_start", () => ({
          message: { customType: "note", content: `Custom ${token}`, display: true },
        })),
    });
    const steerThenSpeak = async () => {
      await t.pi.send("steer", { message: `Steer ${steered}` });
      return { text: `Spoken ${spoken}`, ...call("read", { wrong: invalid }) };
    };
    await t.turn("Go.", steerThenSpeak);
    for (const label of ["Steer", "Custom", "Spoken"]) t.assertArrived(`${label} <SECRET:`);
    t.assertHidden([steered, custom, spoken]);
    t.assertHidden([invalid], { jsonl: JSON.stringify(t.lastToolResult) });
  },

  async "a ! command runs under the user's shell and prefix"(t) {
    const env = dotenv();
    await t.begin({
      files: { ".env": env.text, "my-shell": '#!/bin/sh\necho "my shell"\nexec /bin/sh "$@"\n' },
      settings: { shellPath: t.path("my-shell"), shellCommandPrefix: "echo my prefix" },
      prepare: () => fs.chmodSync(t.path("my-shell"), 0o755),
    });
    await t.pi.send("bash", { command: "cat .env; exit 4" });
    await t.turn("Well?");
    const { output, exitCode } = t.messages.find((message) => message.role === "bashExecution");
    assert.match(output, /^my shell\nmy prefix\nAPP_NAME/);
    assert.equal(exitCode, 4);
    t.assertHidden(env.secrets);
  },

  async "another extension still runs ! commands, whichever loads first, and their output is hidden"(t) {
    const remoteShell = (pi, _library, token) =>
      pi.on("user_bash", () => ({
        result: { output: `remote ${token}`, exitCode: 0, cancelled: false, truncated: false },
      }));
    for (const side of ["earlier", "later"]) {
      const token = githubToken();
      await t.begin({ [side]: remoteShell, data: token });
      await t.pi.command("/test-reload");
      await t.pi.send("bash", { command: "touch local.txt" });
      await t.turn("Well?");
      assert.equal(t.changed("local.txt"), undefined);
      t.assertArrived("remote <SECRET:");
      t.assertHidden([token]);
    }
  },

  async "! and !! commands that are run while the model works are hidden"(t) {
    await t.begin();
    await t.turn("Go.", async () => {
      for (const excludeFromContext of [false, true]) {
        await t.pi.send("bash", { command: "echo meanwhile $DEPLOY_API_TOKEN", excludeFromContext });
      }
      return bash("true");
    });
    await t.turn("Go on.");
    assert.equal(t.jsonl.match(/meanwhile <SECRET:/g).length, 2);
    t.assertHidden([t.rig.envSecret]);
  },

  async "where ! output cannot be caught at the log, the user is told and requests are still redacted"(t) {
    await t.begin({
      earlier: (pi) =>
        pi.on("session_start", (_event, { sessionManager: log }) => {
          Object.defineProperty(log, "_appendEntry", { value: log._appendEntry, writable: false });
        }),
    });
    await t.pi.send("bash", { command: "echo $DEPLOY_API_TOKEN" });
    await t.turn("Hello.");
    assert.match(t.warnings[0], /stores `!` output and summaries raw/);
    t.assertHidden([t.rig.envSecret], { jsonl: "" });
  },

  async "the output of !! is hidden in the log and not sent"(t) {
    await t.begin();
    await t.pi.send("bash", { command: "echo private $DEPLOY_API_TOKEN", excludeFromContext: true });
    await t.turn("Hello.");
    assert.match(t.jsonl, /private <SECRET:/);
    assert.doesNotMatch(t.sent, /echo private/);
    t.assertHidden([t.rig.envSecret]);
  },
};

inEveryPi(scenarios);
