// What the tests of Pi alone add to the shared trial: neighbouring extensions, Pi's log and its commands.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import path from "node:path";
import { PACKAGE, PI_VERSIONS, PiRig } from "../../agents/drivers/pi.mjs";
import { exposes, lines } from "../../agents/support/data.mjs";
import { writeFile } from "../../agents/support/rig.mjs";
import { inAgent, Trial } from "../../agents/support/trial.mjs";

const TOOLS = "read,bash,edit,write,ls,codemode,probe,repo_structure,repo_search";

/** Registers a tool in a neighbouring extension. Its source goes into that extension's script. */
function addTool(pi, name, execute) {
  pi.registerTool({ name, label: name, description: name, parameters: { type: "object", properties: {} }, execute });
}

class PiTrial extends Trial {
  get pi() {
    return this.rig.pi;
  }

  /**
   * Fills the emptied workspace and opens a new session in it. `earlier` and `later` are extensions loaded on either
   * side of the package: functions of `(pi, library, data)` that can use `addTool`, and nothing else from the test.
   */
  begin({ settings, earlier, later, data, prepare, ...scene } = {}) {
    const prepareAll = () => {
      for (const [name, extension = () => {}] of Object.entries({ earlier, later })) {
        const script = `(pi, library) => { ${addTool}; (${extension})(pi, library, ${JSON.stringify(data)}) }`;
        writeFile(path.join(this.rig.agent, `${name}.js`), script);
      }
      this.rig.saveSettings(settings);
      prepare?.();
    };
    return super.begin({ ...scene, prepare: prepareAll });
  }

  get sessionFile() {
    return this.rig.sessionFile;
  }

  followSession() {
    return this.rig.followSession();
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
    this.rig.sessionFile = path.join(this.rig.sessions, `${header.id}.jsonl`);
    writeFile(this.sessionFile, old);
    await this.pi.send("switch_session", { sessionPath: this.sessionFile });
    return { addedLines: () => this.jsonl.slice(old.length) };
  }

  get jsonl() {
    return this.rig.stored();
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

  finish() {
    super.finish();
    assert.deepEqual(this.pi.errors, []);
  }
}

/** Runs each scenario in every supported Pi. Those in `newestOnly` need features that the oldest lacks. */
export function inEveryPi(scenarios, { newestOnly = {}, extension = PACKAGE } = {}) {
  const extensions = [`${import.meta.dirname}/loaded-earlier.ts`, extension, `${import.meta.dirname}/loaded-later.ts`];
  const args = ["--tools", TOOLS, ...extensions.flatMap((file) => ["--extension", file])];
  for (const pi of PI_VERSIONS) {
    const applicable = { ...scenarios, ...(pi.isNewest && newestOnly) };
    inAgent(`Pi ${pi.version}`, () => new PiRig(pi, args), applicable, { Trial: PiTrial });
  }
}
