// Pi, offline. One process serves every scenario, with a new session for each.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { call } from "../support/provider.mjs";
import { Rig, ROOT, writeFile } from "../support/rig.mjs";
import { PiProcess } from "./pi-process.mjs";

export const PACKAGE = path.join(ROOT, "dist/pi");

/** The newest and the oldest supported Pi. */
export const PI_VERSIONS = ["@earendil-works/pi-coding-agent", "pi-oldest"].map((name, index) => {
  const folder = path.join(ROOT, "node_modules", name);
  const { version, bin } = JSON.parse(fs.readFileSync(path.join(folder, "package.json")));
  return { version, cli: path.join(folder, bin.pi), isNewest: index === 0 };
});

export const read = (file, paging) => call("read", { path: file, ...paging });
export const bash = (command) => call("bash", { command });
export const write = (file, content) => call("write", { path: file, content });
export const edit = (file, oldText, newText) => call("edit", { path: file, edits: [{ oldText, newText }] });

const results = (body) => body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);

/** The text of the newest tool result in a chat-completions request. */
export const lastResult = (body) => results(body).at(-1) ?? "";

function modelsAt(url) {
  const provider = (api, baseUrl, reasoning, id = "mock") => ({
    api,
    baseUrl,
    apiKey: "mock",
    models: [{ id, input: ["text", "image"], reasoning }],
  });
  return {
    providers: {
      completions: provider("openai-completions", `${url}/v1`, false),
      anthropic_mock: provider("anthropic-messages", url, true),
      responses: provider("openai-responses", `${url}/v1`, true),
      google_mock: provider("google-generative-ai", url, true),
      pi_mock: provider("pi-messages", url, true),
      openai: provider("openai-responses", `${url}/v1`, true, "gpt-5.6-mock"),
    },
  };
}

export class PiRig extends Rig {
  read = read;
  shell = bash;
  edit = edit;
  write = write;
  results = results;
  history = (body) => [body.tools, ...body.messages];
  #unprotectedArgs;

  /** `protection` holds the arguments that load the product. */
  constructor({ cli, isNewest }, protection = []) {
    super();
    Object.assign(this, { cli, isNewest, agent: this.folder("agent"), sessions: this.folder("sessions") });
    this.#unprotectedArgs = ["--provider", "completions", "--model", "mock", "--session-dir", this.sessions];
    this.args = [...this.#unprotectedArgs, ...protection];
    Object.assign(this.env, {
      PI_CODING_AGENT_DIR: this.agent,
      PI_OFFLINE: "1",
      PI_SKIP_VERSION_CHECK: "1",
      PI_TELEMETRY: "0",
    });
  }

  async start() {
    await super.start();
    writeFile(path.join(this.agent, "models.json"), JSON.stringify(modelsAt(this.mock.url)));
    this.saveSettings();
  }

  saveSettings(settings = {}) {
    const defaults = {
      enableInstallTelemetry: false,
      enableAnalytics: false,
      cacheWarming: "off",
      retry: { enabled: false },
      compaction: { enabled: false, keepRecentTokens: 50 },
    };
    writeFile(path.join(this.agent, "settings.json"), JSON.stringify({ ...defaults, ...settings }));
  }

  longResults() {
    return fs.globSync(path.join(this.tmp, "pi-*.log"));
  }

  saveCredentials({ key, refresh }) {
    const file = path.join(this.agent, "auth.json");
    const login = { type: "oauth", access: "none", refresh, expires: 4e12 };
    writeFile(file, JSON.stringify({ one: { type: "api_key", key }, two: login }));
    return file;
  }

  reset() {
    super.reset();
    writeFile(path.join(this.agent, "auth.json"), "{}");
    this.saveSettings();
  }

  get terminalCommand() {
    return [process.execPath, this.cli, ...this.args];
  }

  /** With `isServed: false`, the test starts Pi itself, and `stored()` gives the log that it began last. */
  async open({ provider = "completions", modelId = "mock", isProtected = true, isServed = true } = {}) {
    this.sessionFile = undefined;
    if (!isServed) return;
    if (!isProtected) await this.#launch(this.#unprotectedArgs);
    else if (!this.pi) await this.launch();
    this.pi.reset();
    await this.pi.send("new_session");
    await this.pi.send("set_model", { provider, modelId });
    await this.followSession();
  }

  async followSession() {
    this.sessionFile = (await this.pi.send("get_state")).sessionFile;
  }

  restart() {
    return this.launch("--session", this.sessionFile);
  }

  async prompt(text) {
    return (await this.pi.prompt(text)).errorMessage;
  }

  stored() {
    const file = this.sessionFile ?? path.join(this.sessions, fs.readdirSync(this.sessions).sort().at(-1));
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
  }

  /** Replaces the Pi process with a new one. */
  launch(...extraArgs) {
    return this.#launch([...this.args, ...extraArgs]);
  }

  async #launch(args) {
    const earlierErrors = this.pi?.errors ?? [];
    await this.close();
    const child = this.spawn(process.execPath, [this.cli, "--mode", "rpc", ...args]);
    this.pi = new PiProcess(child, (question) => this.user.answer(question));
    this.pi.errors.push(...earlierErrors);
    await this.pi.send("get_state");
  }

  /** Runs Pi once, with no user. Rejects if it fails. */
  run(args, env = {}) {
    const running = promisify(execFile)(process.execPath, [this.cli, ...args], {
      cwd: this.project,
      env: { ...this.env, ...env },
    });
    running.child.stdin.end();
    return running;
  }

  async close() {
    await this.pi?.stop();
    this.pi = undefined;
  }
}
