// Tests that share one Pi process for each version, and get a new session each.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { exposes, lines, placeholdersIn } from "./data.mjs";
import { lastResult } from "./provider.mjs";
import { PACKAGE, PI_VERSIONS, Rig, writeFile } from "./rig.mjs";

const TOOLS = "read,bash,edit,write,ls,codemode,probe,repo_structure,repo_search";

/** Registers a tool in a neighbouring extension. Its source goes into that extension's script. */
function addTool(pi, name, execute) {
  pi.registerTool({ name, label: name, description: name, parameters: { type: "object", properties: {} }, execute });
}

class Trial {
  #untouched = new Map();

  constructor(rig) {
    this.rig = rig;
    this.mock = rig.mock;
  }

  get pi() {
    return this.rig.pi;
  }

  /**
   * Fills the emptied workspace and opens a new session in it. `earlier` and `later` are extensions loaded on either
   * side of the package: functions of `(pi, library, data)` that can use `addTool`, and nothing else from the test.
   */
  async begin({
    files = {},
    config,
    settings,
    provider = "completions",
    modelId = "mock",
    earlier,
    later,
    data,
    prepare,
  } = {}) {
    const { project, home, agent, configFolder } = this.rig;
    for (const folder of [project, home]) {
      for (const name of fs.readdirSync(folder)) fs.rmSync(path.join(folder, name), { recursive: true });
    }
    this.#untouched = new Map(Object.entries(files));
    for (const [name, contents] of this.#untouched) writeFile(this.path(name), contents);
    if (config)
      writeFile(path.join(configFolder, "config.jsonc"), typeof config === "string" ? config : JSON.stringify(config));
    for (const [name, extension = () => {}] of Object.entries({ earlier, later })) {
      const script = `(pi, library) => { ${addTool}; (${extension})(pi, library, ${JSON.stringify(data)}) }`;
      writeFile(path.join(agent, `${name}.js`), script);
    }
    this.rig.saveSettings(settings);
    prepare?.();
    this.mock.reset();
    this.pi.reset();
    await this.pi.send("new_session");
    await this.pi.send("set_model", { provider, modelId });
    await this.followSession();
  }

  async followSession() {
    this.sessionFile = (await this.pi.send("get_state")).sessionFile;
  }

  /** Switches to a session from before the package was installed, whose turns alternate from the user's. */
  async resumeUnprotected(...texts) {
    const timestamp = new Date().toISOString();
    const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
    const usage = { ...cost, totalTokens: 0, cost };
    const assistant = {
      role: "assistant",
      api: "openai-completions",
      provider: "completions",
      model: "mock",
      usage,
      stopReason: "stop",
    };
    const entries = texts.map((text, index) => ({
      type: "message",
      id: `e${index}`,
      parentId: index > 0 ? `e${index - 1}` : null,
      timestamp,
      message: {
        ...(index % 2 ? assistant : { role: "user" }),
        content: [{ type: "text", text }],
        timestamp: Date.now(),
      },
    }));
    const header = { type: "session", version: 3, id: randomUUID(), timestamp, cwd: this.rig.project };
    const old = lines([header, ...entries].map((entry) => JSON.stringify(entry)));
    this.sessionFile = path.join(this.rig.sessions, `${header.id}.jsonl`);
    writeFile(this.sessionFile, old);
    await this.pi.send("switch_session", { sessionPath: this.sessionFile });
    return { addedLines: () => this.jsonl.slice(old.length) };
  }

  restart() {
    return this.rig.launch("--session", this.sessionFile);
  }

  /** Sends a user prompt; the model gives these replies in order, then a closing text. */
  async turn(prompt, ...replies) {
    this.mock.script = replies;
    await this.pi.prompt(prompt);
    assert.deepEqual(this.mock.errors, []);
    assert.equal(this.mock.script.length, 0, `the run ended before the script: ${this.messages.at(-1)?.errorMessage}`);
  }

  get sent() {
    return this.mock.requests.map((request) => request.raw).join("\n");
  }

  get lastRequest() {
    return this.mock.requests.at(-1).body;
  }

  /** The newest tool result, as the model saw it. */
  get shown() {
    return lastResult(this.lastRequest);
  }

  /** The first placeholder in that result. */
  get placeholder() {
    return placeholdersIn(this.shown)[0] ?? assert.fail(`no placeholder in: ${this.shown}`);
  }

  get jsonl() {
    return fs.existsSync(this.sessionFile) ? fs.readFileSync(this.sessionFile, "utf8") : "";
  }

  get messages() {
    return this.jsonl.split("\n").flatMap((row) => (row && JSON.parse(row).message) || []);
  }

  get results() {
    return this.messages.filter((message) => message.role === "toolResult");
  }

  get lastToolResult() {
    return this.results.at(-1);
  }

  get warnings() {
    return this.pi.notices.filter((notice) => notice.level === "warning").map((notice) => notice.text);
  }

  path(name) {
    return path.resolve(this.rig.project, name);
  }

  /** The text of a file that the test expects to change, or undefined if there is none. */
  changed(name) {
    this.#untouched.delete(name);
    return fs.existsSync(this.path(name)) ? fs.readFileSync(this.path(name), "utf8") : undefined;
  }

  /** One counter from `/context-gateway status`: the total, or the figure for a class of tool. */
  async counter(name, column = "total") {
    const status = await this.pi.command("/context-gateway status");
    const columns = /^Tool results(.*)/m.exec(status)[1].trim().split(/ +/);
    const figures = new RegExp(`\\b${name} +(\\d[\\d ]*)`).exec(status)[1].split(/ +/);
    return Number(figures[columns.indexOf(column)] ?? 0);
  }

  /** Harmless text beside the secrets must arrive, which shows that the scenario ran. */
  assertArrived(text) {
    assert.ok(this.sent.includes(text), `${text} never reached the provider`);
    assert.ok(this.jsonl.includes(text), `${text} never reached the log`);
  }

  /** No piece of the secrets reached the provider, the log or the user's notices. */
  assertHidden(secrets, { jsonl = this.jsonl } = {}) {
    assert.ok(this.mock.requests.length > 0, "no request was made");
    const notices = JSON.stringify([this.pi.notices, this.pi.questions]);
    for (const [place, text] of Object.entries({ provider: this.sent, log: jsonl, notices })) {
      assert.ok(!secrets.some((secret) => exposes(text, secret)), `a secret reached the ${place}`);
    }
  }

  /** Each request extends the one before, as a prompt cache needs. */
  assertStablePrefix() {
    const requests = this.mock.requests.map(({ body }) =>
      [body.tools, ...body.messages].map((part) => JSON.stringify(part)),
    );
    for (const [index, earlier] of requests.slice(0, -1).entries()) {
      assert.deepEqual(requests[index + 1].slice(0, earlier.length), earlier, `request ${index + 2} rewrote history`);
    }
  }

  finish() {
    for (const [name, contents] of this.#untouched) {
      assert.ok(fs.readFileSync(this.path(name)).equals(Buffer.from(contents)), `${name} changed on disk`);
    }
    assert.deepEqual(this.pi.errors, []);
  }
}

/** Runs each scenario in every supported Pi. Those in `newestOnly` need features that the oldest lacks. */
export function inEveryPi(scenarios, { newestOnly = {}, extension = PACKAGE } = {}) {
  const extensions = [`${import.meta.dirname}/loaded-earlier.ts`, extension, `${import.meta.dirname}/loaded-later.ts`];
  for (const pi of PI_VERSIONS) {
    describe(`Pi ${pi.version}`, () => {
      let rig;
      before(async () => {
        rig = new Rig(pi, ["--tools", TOOLS, ...extensions.flatMap((file) => ["--extension", file])]);
        await rig.start();
        await rig.launch();
      });
      after(() => rig.stop());

      for (const [name, scenario] of Object.entries({ ...scenarios, ...(pi.isNewest && newestOnly) })) {
        test(name, async () => {
          const trial = new Trial(rig);
          try {
            await scenario(trial);
            trial.finish();
          } catch (error) {
            await rig.launch(); // Pi may be stuck or gone.
            throw error;
          }
        });
      }
    });
  }
}
