// One scenario's view of a rig: it sets the scene, plays the model and the user, and checks what got where.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { exposes, placeholdersIn, random } from "./data.mjs";
import { writeFile } from "./rig.mjs";

export class Trial {
  /** Harmless text to put beside the secrets. Its arrival shows that the scenario ran. */
  marker = `marker-${random(6, "0123456789")}`;
  #untouched = new Map();

  constructor(rig) {
    this.rig = rig;
    this.mock = rig.mock;
  }

  /**
   * Fills the emptied project, a git repository if it has a .gitignore, and starts a conversation in it. `prepare`
   * runs just before that. Other options go to the driver.
   */
  async begin({ files = {}, config, prepare, ...options } = {}) {
    const { rig } = this;
    await rig.reset();
    this.#untouched = new Map(Object.entries(files));
    for (const [name, contents] of this.#untouched) writeFile(this.path(name), contents);
    if (".gitignore" in files)
      execFileSync("sh", ["-c", "git init -q && git add -A"], { cwd: rig.project, env: rig.env });
    if (config) {
      writeFile(
        path.join(rig.configFolder, "config.jsonc"),
        typeof config === "string" ? config : JSON.stringify(config),
      );
    }
    prepare?.();
    await rig.open(options);
  }

  restart() {
    return this.rig.restart();
  }

  /** Sends a user prompt; the model gives these replies in order, then a closing text. */
  async turn(prompt, ...replies) {
    this.mock.script = replies;
    const outcome = await this.rig.prompt(prompt);
    assert.deepEqual(this.mock.errors, []);
    assert.equal(this.mock.script.length, 0, `the turn ended before the script: ${outcome}`);
    return outcome;
  }

  read = (file, paging) => this.rig.read(file, paging);
  shell = (command) => this.rig.shell(command);
  online = (command) => this.rig.online(command);
  edit = (file, oldLines, newLines) => this.rig.edit(file, oldLines, newLines);
  write = (file, text) => this.rig.write(file, text);

  /** From now on the user picks the option that matches. */
  answerWith(choice) {
    this.rig.user.choice = choice;
  }

  get questions() {
    return this.rig.user.questions;
  }

  get sent() {
    return this.mock.requests.map((request) => request.raw).join("\n");
  }

  get lastRequest() {
    return this.mock.steps.at(-1);
  }

  /** The newest tool result, as the model saw it. A reply that is a function can use it, and what follows from it. */
  get shown() {
    return this.rig.results(this.lastRequest).at(-1) ?? "";
  }

  /** The first placeholder in that result. */
  get placeholder() {
    return placeholdersIn(this.shown)[0] ?? assert.fail(`no placeholder in: ${this.shown}`);
  }

  shownLine(needle) {
    return (
      this.shown.split("\n").find((line) => line.includes(needle)) ?? assert.fail(`no ${needle} in: ${this.shown}`)
    );
  }

  /** The placeholder on that line. */
  shownFor(needle) {
    return placeholdersIn(this.shownLine(needle))[0] ?? assert.fail(`${needle} was not hidden`);
  }

  path(name) {
    return path.resolve(this.rig.project, name);
  }

  /** The text of a file that the test expects to change, or undefined if there is none. */
  changed(name) {
    this.#untouched.delete(name);
    return fs.existsSync(this.path(name)) ? fs.readFileSync(this.path(name), "utf8") : undefined;
  }

  assertAsked(count) {
    assert.equal(this.questions.length, count, `the questions were: ${JSON.stringify(this.questions)}`);
  }

  /** The marker reached the provider, and no piece of the secrets did. */
  assertNotSent(secrets) {
    assert.ok(this.sent.includes(this.marker), "the marker never reached the provider");
    const text = JSON.stringify(this.mock.requests.map(({ url, headers }) => [url, headers])) + this.sent;
    assert.ok(!secrets.some((secret) => exposes(text, secret)), "a secret reached the provider");
  }

  /** Nor did one reach the agent's log. It may end the agent, so that the log is whole. */
  async assertNowhere(secrets) {
    this.assertNotSent(secrets);
    const stored = await this.rig.stored();
    assert.ok(!secrets.some((secret) => exposes(stored, secret)), "a secret reached the log");
  }

  /** Each request extends the one before, as a prompt cache needs. */
  assertStablePrefix() {
    const requests = this.mock.steps.map((body) => this.rig.history(body).map((part) => JSON.stringify(part)));
    for (const [index, earlier] of requests.slice(0, -1).entries()) {
      assert.deepEqual(requests[index + 1].slice(0, earlier.length), earlier, `request ${index + 2} rewrote history`);
    }
  }

  finish() {
    for (const [name, contents] of this.#untouched) {
      assert.ok(fs.readFileSync(this.path(name)).equals(Buffer.from(contents)), `${name} changed on disk`);
    }
  }
}

/** Runs scenarios one after another on one rig. `skip` gives the reason for each that cannot apply to this agent. */
export function inAgent(title, newRig, scenarios, { skip = {}, Trial: AgentTrial = Trial } = {}) {
  for (const name of Object.keys(skip)) assert.ok(name in scenarios, `there is no scenario "${name}" to skip`);
  describe(title, () => {
    let rig;
    before(() => {
      rig = newRig();
      return rig.start();
    });
    after(() => rig.stop());

    for (const [name, scenario] of Object.entries(scenarios)) {
      test(name, { skip: skip[name] }, async () => {
        const trial = new AgentTrial(rig);
        try {
          await scenario(trial);
          trial.finish();
        } catch (error) {
          await rig.close(); // The agent may be stuck.
          throw error;
        }
      });
    }
  });
}
