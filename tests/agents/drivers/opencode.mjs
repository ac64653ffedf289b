// OpenCode, offline, driven through its server. One process serves every scenario, and loads the project anew for each.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { DatabaseSync } from "node:sqlite";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { call } from "../support/provider.mjs";
import { Rig, ROOT, STEP_TIMEOUT_MS, writeFile } from "../support/rig.mjs";

export const PACKAGE = path.join(ROOT, "dist/opencode");
/** The variable names another version. */
export const PROGRAM =
  process.env.CONTEXT_GATEWAY_TEST_OPENCODE ??
  path.join(ROOT, `node_modules/opencode-${process.platform}-${process.arch}/bin/opencode`);

/** OpenCode gives `edit` and `write` to the first, and `apply_patch` to the second. */
export const EDIT_MODEL = { providerID: "completions", modelID: "mock" };
export const PATCH_MODEL = { providerID: "responses", modelID: "gpt-5-mock" };
export const THINKING_MODEL = { providerID: "messages", modelID: "claude-mock" };

/** The plugin takes a quicker yes for a key that was meant for the prompt. */
const READING_MS = 1100;
const OWN_PERMISSIONS = ["read", "external_directory", "doom_loop"];
const ASK_TOOL = "context_gateway_ask";
const SWITCHED_OFF = [
  "AUTOUPDATE",
  "MODELS_FETCH",
  "LSP_DOWNLOAD",
  "DEFAULT_PLUGINS",
  "CLAUDE_CODE",
  "EXTERNAL_SKILLS",
];

function unwrapped(result) {
  const [, content] = /<content>\n([\s\S]*?)\n*\((?:End of file|Showing lines)/.exec(result) ?? [];
  return content === undefined ? result : `${content.replace(/^\d+: /gm, "")}\n`;
}

export class OpenCodeRig extends Rig {
  read = (file, paging) => call("read", { filePath: file, ...paging });
  shell = (command) => call("bash", { command, description: "Runs a command" });
  edit = (file, oldString, newString) => call("edit", { filePath: file, oldString, newString });
  write = (file, content) => call("write", { filePath: file, content });
  history = (body) => [body.tools, ...body.messages];
  model = EDIT_MODEL;
  terminalCommand = [PROGRAM, "."];

  /** `plugins` are the folders that a protected OpenCode loads. */
  constructor(plugins = [PACKAGE]) {
    super();
    this.plugins = plugins;
    for (const name of ["CONFIG", "DATA", "CACHE", "STATE"])
      this.env[`XDG_${name}_HOME`] = this.folder(name.toLowerCase());
    for (const name of SWITCHED_OFF) this.env[`OPENCODE_DISABLE_${name}`] = "1";
    this.configFolder = path.join(this.env.XDG_CONFIG_HOME, "context-gateway");
    this.settingsFolder = path.join(this.env.XDG_CONFIG_HOME, "opencode");
    this.dataFolder = path.join(this.env.XDG_DATA_HOME, "opencode");
    // Unlike the user's own settings, this file is read again whenever a project is loaded.
    this.env.OPENCODE_CONFIG = path.join(this.root, "settings.json");
    // Without these two, OpenCode installs its plugin types from the registry, and waits for that.
    fs.mkdirSync(path.join(this.settingsFolder, "node_modules"), { recursive: true });
    this.#save("package-lock.json", { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } });
    this.mock.aside = (body) => this.#replyUnscripted(body);
  }

  results(body) {
    const results = body.messages?.filter(({ role }) => role === "tool") ?? body.input.filter(({ output }) => output);
    return results.map(({ content, output }) => unwrapped(content ?? output));
  }

  /** Titles and summaries are the requests without tools. The model also does as the plugin's refusal tells it. */
  #replyUnscripted({ tools, messages = [] }) {
    if (!tools?.length) return { text: "Summary." };
    if (messages.at(-1)?.role !== "tool") return undefined;
    if (messages.at(-1).content.includes(`Call ${ASK_TOOL}`)) return call(ASK_TOOL);
    const [refused, last] = messages.flatMap((message) => message.tool_calls ?? []).slice(-2);
    if (last?.function.name !== ASK_TOOL) return undefined;
    return call(refused.function.name, JSON.parse(refused.function.arguments));
  }

  #save(name, value) {
    writeFile(path.join(this.settingsFolder, name), JSON.stringify(value));
  }

  saveSettings({ model = EDIT_MODEL, settings = {}, plugins = this.plugins } = {}) {
    const provider = (npm, { providerID, modelID }) => [
      providerID,
      {
        npm,
        options: { baseURL: `${this.mock.url}/v1`, apiKey: "mock" },
        models: { [modelID]: { limit: { context: 2_000_000, output: 8000 } } },
      },
    ];
    const providers = Object.fromEntries([
      provider("@ai-sdk/openai-compatible", EDIT_MODEL),
      provider("@ai-sdk/openai", PATCH_MODEL),
      provider("@ai-sdk/anthropic", THINKING_MODEL),
    ]);
    const name = `${model.providerID}/${model.modelID}`;
    this.model = model;
    this.#save("tui.json", { plugin: plugins });
    this.#save("opencode.json", {
      autoupdate: false,
      share: "disabled",
      lsp: false,
      formatter: false,
      compaction: { tail_turns: 0 },
      enabled_providers: Object.keys(providers),
      provider: providers,
      model: name,
      small_model: name,
      plugin: plugins,
    });
    writeFile(this.env.OPENCODE_CONFIG, JSON.stringify(settings));
  }

  longResults() {
    return fs.globSync(path.join(this.dataFolder, "tool-output/*"));
  }

  saveCredentials({ key, refresh }) {
    const file = path.join(this.dataFolder, "auth.json");
    const login = { type: "oauth", access: "none", refresh, expires: 4e12 };
    writeFile(file, JSON.stringify({ one: { type: "api", key }, two: login }));
    return file;
  }

  reset() {
    super.reset();
    const store = path.join(this.env.XDG_STATE_HOME, "context-gateway");
    for (const file of [this.configFolder, store, path.join(this.dataFolder, "auth.json")]) {
      fs.rmSync(file, { recursive: true, force: true });
    }
  }

  /**
   * With `isServed: false`, it only writes the settings, for a test that starts OpenCode itself. With
   * `isUserAway`, permission requests are left alone.
   */
  async open({ isProtected = true, isServed = true, ...options } = {}) {
    this.options = options;
    this.saveSettings({ ...options, ...(!isProtected && { plugins: [] }) });
    if (!isServed) return;
    // What a plugin has wrapped stays wrapped in its process.
    const plugins = JSON.stringify(isProtected ? (options.plugins ?? this.plugins) : []);
    if (this.server?.plugins === plugins) await this.api("/global/dispose", {});
    else await this.launch();
    this.server.plugins = plugins;
    this.sessionID = (await this.api("/session", {})).id;
  }

  async restart() {
    this.saveSettings(this.options);
    await this.launch();
    this.server.plugins = JSON.stringify(this.options.plugins ?? this.plugins);
  }

  async launch() {
    await this.close();
    this.server = this.spawn(PROGRAM, ["serve", "--hostname", "127.0.0.1", "--port", "0"]);
    for await (const line of createInterface(this.server.stdout)) {
      this.url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
      if (this.url) return;
    }
    throw new Error(`OpenCode did not start: ${this.server.errors}`);
  }

  /** A GET, or with a body a POST, to OpenCode's server. */
  async api(route, body) {
    const response = await fetch(this.url + route, {
      ...(body && { method: "POST", body: JSON.stringify(body) }),
      headers: { "content-type": "application/json", connection: "close" },
      signal: AbortSignal.timeout(STEP_TIMEOUT_MS),
    });
    if (!response.ok) throw new Error(`${route} answered ${response.status}: ${await response.text()}`);
    return response.status === 204 ? undefined : response.json();
  }

  inSession(route, body) {
    return this.api(`/session/${this.sessionID}/${route}`, body);
  }

  /** Takes text or parts. */
  async prompt(prompt) {
    const parts = typeof prompt === "string" ? [{ type: "text", text: prompt }] : prompt;
    const turn = this.inSession("message", { model: this.model, parts });
    const isOver = () => Promise.race([turn.then(() => true), sleep(100, false)]);
    while (!(await isOver())) {
      if (this.options.isUserAway) continue;
      for (const { id, permission } of await this.api("/permission")) {
        // By default OpenCode itself asks before it reads `.env`, leaves the project or repeats a call.
        if (
          OWN_PERMISSIONS.includes(permission) ||
          (this.options.isApproving && ["edit", "bash"].includes(permission))
        ) {
          await this.api(`/permission/${id}/reply`, { reply: "once" });
          continue;
        }
        const isAllowed = this.user
          .answer({ text: permission, options: ["No", "For this session"] })
          ?.startsWith("For");
        if (isAllowed) await sleep(READING_MS);
        // A rejection without a message would end the turn.
        await this.api(`/permission/${id}/reply`, isAllowed ? { reply: "once" } : { reply: "reject", message: "No." });
      }
    }
    return JSON.stringify((await turn).info.error);
  }

  /** Runs `/context-gateway`, and gives what it added to the session for the user to read. */
  async command(line) {
    await this.inSession("command", { command: "context-gateway", arguments: line }).catch(() => {});
    return (await this.inSession("message")).at(-1).parts[0].text;
  }

  /** Every version of every part, in any session. Messages are left out, since they hold the project's own diffs. */
  stored() {
    const database = new DatabaseSync(path.join(this.dataFolder, "opencode.db"), { readOnly: true, timeout: 5000 });
    try {
      const query = "select data from part union all select data from event where type like 'message.part.%'";
      return database
        .prepare(query)
        .all()
        .map(({ data }) => data)
        .join("\n");
    } finally {
      database.close();
    }
  }

  /** Runs OpenCode once, with no user. */
  async run(args) {
    const child = this.spawn(PROGRAM, args, { PWD: this.project });
    child.stdin.end();
    const timer = setTimeout(child.end, STEP_TIMEOUT_MS);
    const [stdout, [status]] = await Promise.all([readText(child.stdout), once(child, "close")]);
    clearTimeout(timer);
    return { stdout, stderr: child.errors, status };
  }

  async close() {
    await this.server?.end();
    this.server = undefined;
  }
}
