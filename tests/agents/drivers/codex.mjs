// Codex under `context-gateway run`, offline. Conversations go over `codex app-server`, which hands on questions as
// the terminal interface gets them.
import path from "node:path";
import { lines } from "../support/data.mjs";
import { Rig, ROOT, writeFile } from "../support/rig.mjs";
import { JsonLinesProcess } from "./json-lines.mjs";

export const COMMAND = path.join(ROOT, "dist/context-gateway");
/** The variable names another version. */
export const CODEX =
  process.env.CONTEXT_GATEWAY_TEST_CODEX ?? path.join(ROOT, "node_modules/@openai/codex/bin/codex.js");

/** It calls its tools one by one. The default model calls them from JavaScript. */
const DIRECT_MODEL = "gpt-5.5";

const NEEDS_NETWORK = "It needs the network.";

const OFFLINE = [
  'web_search="disabled"',
  "check_for_update_on_startup=false",
  "analytics.enabled=false",
  "feedback.enabled=false",
  'otel.metrics_exporter="none"',
  ..."apps plugins remote_plugin api_key_model_discovery daemon_auto_start daemon_updates unbounded_connection_retries"
    .split(" ")
    .map((feature) => `features.${feature}=false`),
];
/** For a run that reads no config. */
export const OFFLINE_FLAGS = OFFLINE.flatMap((setting) => ["-c", setting]);

const SETTINGS = lines(OFFLINE, "allow_login_shell = false", "model_auto_compact_token_limit = 50000");

export const provider = (id, url) =>
  `model_providers.${JSON.stringify(id)} = { name = "mock", base_url = "${url}", env_key = "MOCK_API_KEY" }`;

/** A script prints a command's whole result, as JSON. */
function unwrapped(text) {
  return text.startsWith('{"chunk_id"') ? JSON.parse(text).output : text.replace(/^[\s\S]*?\nOutput:\n/, "");
}

const prefixed = (mark, text) => text.split("\n").map((line) => mark + line);

class AppServer extends JsonLinesProcess {
  /** What hooks have shown the user. */
  shown = [];
  /** What Codex's own approvals asked. */
  approvalRequests = [];
  #user;
  #isApproving;
  #requests = 0;

  constructor(child, user, isApproving) {
    super(child);
    this.#user = user;
    this.#isApproving = isApproving;
  }

  receive({ id, method, params }) {
    if (method === "hook/completed") this.shown.push(...params.run.entries.map(({ text }) => text));
    if (method === "mcpServer/elicitation/request") this.#ask(params).then((result) => this.write({ id, result }));
    if (method?.endsWith("/requestApproval")) {
      this.approvalRequests.push({ method, ...params });
      // By default Codex itself asks before a command leaves the sandbox.
      const isAllowed = this.#isApproving || params.reason === NEEDS_NETWORK;
      this.write({ id, result: { decision: isAllowed ? "accept" : "decline" } });
    }
    if (method === "turn/completed") return `end of ${params.threadId}`;
    return method ?? `reply ${id}`;
  }

  async #ask({ message, requestedSchema }) {
    const { title, enum: options } = requestedSchema.properties.answer;
    const answer = await this.#user.answer({ text: `${title}\n${message}`, options });
    return answer ? { action: "accept", content: { answer } } : { action: "cancel" };
  }

  async request(method, params) {
    const id = ++this.#requests;
    this.write({ id, method, params });
    const { result, error } = await this.next(`reply ${id}`);
    if (error) throw new Error(error.message);
    return result;
  }
}

export class CodexRig extends Rig {
  #options = {};
  #threadId;

  constructor() {
    super();
    this.link("codex", CODEX);
    this.agent = path.join(this.home, ".codex");
    // The compiled component is kept from one scenario to the next.
    Object.assign(this.env, { MOCK_API_KEY: "made-up-key", XDG_CACHE_HOME: this.folder("cache") });
  }

  script = (input) => ({ calls: [{ name: "exec", input }] });

  #exec = (args) =>
    this.#options.isDirect
      ? { calls: [{ name: "exec_command", args }] }
      : this.script(`text(await tools.exec_command(${JSON.stringify(args)}));`);

  shell = (cmd) => this.#exec({ cmd });

  online(cmd) {
    if (this.#options.isUnconfined) return this.shell(cmd);
    return this.#exec({ cmd, sandbox_permissions: "require_escalated", justification: NEEDS_NETWORK });
  }

  patch(...rows) {
    const input = ["*** Begin Patch", ...rows.flat(), "*** End Patch"].join("\n");
    return this.#options.isDirect
      ? { calls: [{ name: "apply_patch", input }] }
      : this.script(`text(await tools.apply_patch(${JSON.stringify(input)}));`);
  }

  read = (file, { offset = 1, limit } = {}) =>
    this.shell(offset > 1 || limit ? `sed -n '${offset},${limit ? offset + limit - 1 : "$"}p' ${file}` : `cat ${file}`);

  edit = (file, oldLines, newLines) =>
    this.patch(`*** Update File: ${file}`, "@@", prefixed("-", oldLines), prefixed("+", newLines));

  write = (file, text) => this.patch(`*** Add File: ${file}`, prefixed("+", text.replace(/\n$/, "")));

  results(body) {
    const outputs = body.input.filter((item) => item.type?.endsWith("_call_output")).map((item) => item.output);
    const texts = (output) => (typeof output === "string" ? [output] : output.map((part) => part.text ?? ""));
    return outputs.map((output) => texts(output).map(unwrapped).join(""));
  }

  history(body) {
    return [body.tools, body.instructions, ...body.input];
  }

  saveCredentials({ key, refresh }) {
    const file = path.join(this.agent, "auth.json");
    writeFile(file, JSON.stringify({ OPENAI_API_KEY: key, tokens: { refresh_token: refresh } }));
    return file;
  }

  /** Nothing can keep Codex's own log clean. */
  stored() {
    return "";
  }

  async reset() {
    await this.close();
    super.reset();
    this.mock.aside = () => undefined;
  }

  /**
   * Writes the user's config, in which the project is trusted, as after the question on a first start. So by default
   * commands can write there and have no network. `settings` gives its lines on providers, and any others, from the
   * mock's URL. `isUnconfined` turns the sandbox and approvals off.
   */
  configure({ settings = (url) => ['model_provider = "mock"', provider("mock", url)], ...options } = {}) {
    this.#options = options;
    const model = options.isDirect ? [`model = "${DIRECT_MODEL}"`] : [];
    const mode = options.isUnconfined ? ['approval_policy = "never"', 'sandbox_mode = "danger-full-access"'] : [];
    const trust = `projects.${JSON.stringify(this.project)}.trust_level = "trusted"`;
    writeFile(
      path.join(this.agent, "config.toml"),
      SETTINGS + lines(model, mode, trust, settings(`${this.mock.url}/v1`)),
    );
  }

  /** With `isStarted: false` the test starts Codex itself. `args` go to Codex. */
  async open({ isProtected = true, isStarted = true, ...options } = {}) {
    this.configure(options);
    if (!isStarted) return;
    await this.#launch(isProtected);
    this.#threadId = (await this.codex.request("thread/start", {})).thread.id;
  }

  async restart() {
    await this.#launch(true);
    await this.codex.request("thread/resume", { threadId: this.#threadId });
  }

  async #launch(isProtected) {
    await this.close();
    const args = [...(this.#options.args ?? []), "app-server"];
    const child = isProtected ? this.spawn(COMMAND, ["run", "codex", ...args]) : this.spawn(CODEX, args);
    this.codex = new AppServer(child, this.user, this.#options.isApproving);
    await this.codex.request("initialize", { clientInfo: { name: "test", version: "1" } });
  }

  async prompt(text) {
    const [{ params }] = await Promise.all([
      this.codex.next(`end of ${this.#threadId}`),
      this.codex.request("turn/start", { threadId: this.#threadId, input: [{ type: "text", text }] }),
    ]);
    return params.turn.error?.message ?? params.turn.status;
  }

  /** Runs `context-gateway run ARGS` to its end, with nobody to ask. */
  async run(args, env) {
    const child = this.spawn(COMMAND, ["run", ...args], env);
    child.stdin.end();
    const [output, [status]] = await Promise.all([child.stdout.toArray(), child.closed]);
    return { status, output: output.join(""), errors: child.errors };
  }

  async close() {
    await this.codex?.stop();
  }
}
