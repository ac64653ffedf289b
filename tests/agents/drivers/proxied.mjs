// Gemini CLI, Qwen Code, Copilot CLI and Cline under `context-gateway run`, offline. Each turn is one process in print
// mode, which resumes the last. There is nobody to ask in that mode.
import fs from "node:fs";
import path from "node:path";
import { call } from "../support/provider.mjs";
import { Rig, ROOT, writeFile } from "../support/rig.mjs";
import { COMMAND } from "./codex.mjs";

const KEY = "made-up-key";
const QUIET = {
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

/** Gemini CLI's file tools refuse these. */
const isDotenv = (file) => path.basename(file).startsWith(".env");

const chatResults = ({ messages }) =>
  messages
    .filter(({ role }) => role === "tool")
    .map(({ content }) => content.map?.(({ text }) => text).join("\n") ?? content);
const unlabelled = (text) => text.replace(/^[\s\S]*?Output: /, "");

/** Cline's results are JSON in a string. */
function unwrapped(text) {
  if (!/^[[{]/.test(text)) return text;
  const texts = [JSON.parse(text)].flat().map(({ result, error }) => `${result}${error ?? ""}`);
  return texts.join("\n").replace(/^ *\d+ \| /gm, "");
}

/** `files` are its settings, below the home. `args` start it with approvals off. Paths in calls are absolute. */
export const AGENTS = {
  gemini: {
    files: () => ({
      ".gemini/settings.json": {
        ...QUIET,
        security: { auth: { selectedType: "gemini-api-key" } },
        tools: { useRipgrep: false },
      },
    }),
    env: (url) => ({
      GEMINI_API_KEY: KEY,
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    }),
    args: ["-m", "gemini-2.5-pro", "--approval-mode", "yolo"],
    print: ["-p"],
    terminal: ["-i"],
    resume: ["--resume", "latest"],
    instructionsFile: "GEMINI.md",
    credentials: ".gemini/oauth_creds.json",
    logs: ".gemini/tmp",
    shell: (command) => call("run_shell_command", { command }),
    read(file_path, start_line, end_line) {
      return isDotenv(file_path)
        ? this.shell(`cat ${file_path}`)
        : call("read_file", { file_path, start_line, end_line });
    },
    write(file_path, content) {
      if (isDotenv(file_path)) return this.shell(`cat > ${file_path} <<'END'\n${content}END`);
      return call("write_file", { file_path, content });
    },
    edit: (file_path, old_string, new_string) =>
      call("replace", { file_path, instruction: "Edit.", old_string, new_string }),
    results: ({ contents }) =>
      contents
        .flatMap(({ parts }) => parts.flatMap(({ functionResponse }) => functionResponse?.response ?? []))
        .map((response) => unlabelled(Object.values(response).join("\n"))),
  },
  qwen: {
    files: () => ({ ".qwen/settings.json": { ...QUIET, memory: { enableManagedAutoMemory: false } } }),
    env: (url) => ({
      OPENAI_API_KEY: KEY,
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_MODEL: "qwen3-coder-plus",
      QWEN_CODE_NO_RELAUNCH: "true",
    }),
    args: ["--auth-type", "openai", "--approval-mode", "yolo"],
    print: ["-p"],
    terminal: ["-i"],
    resume: ["--continue"],
    instructionsFile: "QWEN.md",
    credentials: ".qwen/oauth_creds.json",
    logs: ".qwen/projects",
    // It can lose the output of a command that ends at once.
    shell: (command) => call("run_shell_command", { command: `trap 'sleep 0.3' EXIT\n${command}` }),
    read: (file_path, first, last) =>
      call("read_file", { file_path, offset: first && first - 1, limit: last && last - first + 1 }),
    write: (file_path, content) => call("write_file", { file_path, content }),
    edit: (file_path, old_string, new_string) => call("edit", { file_path, old_string, new_string }),
    results: (body) => chatResults(body).map(unlabelled),
  },
  copilot: {
    files: () => ({}),
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_ALLOW_ALL: "true",
      COPILOT_MODEL: "gpt-4.1",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
    }),
    args: ["--allow-all", "--no-auto-update"],
    print: ["-p"],
    terminal: ["-i"],
    resume: ["--continue"],
    credentials: ".copilot/mcp-config.json",
    logs: ".copilot/session-state",
    shell: (command) => call("bash", { command, description: "Run it." }),
    read: (path, first, last = -1) => call("view", { path, view_range: first && [first, last] }),
    write: (path, file_text) => call("create", { path, file_text }),
    edit: (path, old_str, new_str) => call("edit", { path, old_str, new_str }),
    results: chatResults,
  },
  cline: {
    files(url) {
      const settings = { provider: "openai-compatible", apiKey: KEY, model: "some-model", baseUrl: `${url}/v1` };
      const providers = { [settings.provider]: { settings, updatedAt: new Date(), tokenSource: "manual" } };
      return { ".cline/data/settings/providers.json": { version: 1, lastUsedProvider: settings.provider, providers } };
    },
    env: () => ({ CLINE_NO_AUTO_UPDATE: "1", CLINE_TELEMETRY_DISABLED: "1", CLINE_SESSION_BACKEND_MODE: "local" }),
    args: ["--act", "--retries", "9"],
    print: [],
    terminal: ["-i"],
    // It resumes only in a terminal, so each turn is a session of its own.
    resume: [],
    credentials: ".cline/data/secrets.json",
    logs: ".cline/data/sessions",
    shell: (command) => call("run_commands", { commands: [command] }),
    read: (path, start_line, end_line) => call("read_files", { files: [{ path, start_line, end_line }] }),
    write: (path, new_text) => call("editor", { path, new_text }),
    edit: (path, old_text, new_text) => call("editor", { path, old_text, new_text }),
    results: (body) => chatResults(body).map(unwrapped),
  },
};

export class ProxiedRig extends Rig {
  #name;
  #agent;
  #isProtected;
  #hasBegun;
  #child;

  constructor(name) {
    super();
    this.#name = name;
    this.#agent = AGENTS[name];
    this.instructionsFile = this.#agent.instructionsFile ?? this.instructionsFile;
    this.link(name, path.join(ROOT, "node_modules/.bin", name));
    Object.assign(this.env, { XDG_CACHE_HOME: this.folder("cache"), LANG: "C.UTF-8" });
  }

  #at = (file) => path.resolve(this.project, file);
  shell = (command) => this.#agent.shell(command);
  read = (file, { offset, limit } = {}) =>
    this.#agent.read(this.#at(file), offset ?? (limit && 1), limit && (offset ?? 1) + limit - 1);
  write = (file, text) => this.#agent.write(this.#at(file), text);
  edit = (file, oldLines, newLines) => this.#agent.edit(this.#at(file), oldLines, newLines);
  results = (body) => this.#agent.results(body);

  /** Without the agent's own context, which it writes anew for each process, and the members that it drops then. */
  history = (body) =>
    (body.contents ?? body.messages).slice(1).map(({ parts, content, tool_calls }) => [parts, content, tool_calls]);

  saveCredentials({ key, refresh }) {
    const file = path.join(this.home, this.#agent.credentials);
    writeFile(file, JSON.stringify({ api_key: key, refresh_token: refresh }));
    return file;
  }

  /** `run` has scrubbed it by now. */
  stored() {
    const entries = fs.readdirSync(path.join(this.home, this.#agent.logs), { recursive: true, withFileTypes: true });
    const logs = entries.filter((entry) => /\.jsonl?$/.test(entry.name) && !entry.parentPath.includes("rewind"));
    return logs.map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), "utf8")).join("\n");
  }

  open({ isProtected = true } = {}) {
    [this.#isProtected, this.#hasBegun] = [isProtected, false];
    Object.assign(this.env, this.#agent.env(this.mock.url));
    for (const [name, settings] of Object.entries(this.#agent.files(this.mock.url))) {
      writeFile(path.join(this.home, name), JSON.stringify(settings));
    }
    // Titles, summaries and memories are asked for with fewer tools, or none.
    const [{ name }] = this.shell("").calls;
    const isStep = (body) =>
      JSON.stringify(body.tools ?? []).includes(`"name":"${name}"`) && !body.tool_choice?.function;
    this.mock.aside = (body) => (isStep(body) ? undefined : { text: "An aside." });
  }

  restart() {
    this.#isProtected = true;
  }

  /** One turn, as a model would start it in a shell. */
  printCommand(prompt) {
    return [this.#name, ...this.#agent.args, ...this.#agent.print, `'${prompt}'`].join(" ");
  }

  /** Starts the terminal interface with a first prompt. */
  commandFor(prompt) {
    return [COMMAND, "run", this.#name, ...this.#agent.args, ...this.#agent.terminal, prompt];
  }

  async prompt(text) {
    const { args, print, resume } = this.#agent;
    // Cline takes a single word for a command.
    const words = [this.#name, ...args, ...(this.#hasBegun ? resume : []), ...print, `Now: ${text}`];
    this.#hasBegun = true;
    return JSON.stringify(await this.run(this.#isProtected ? [COMMAND, "run", ...words] : words));
  }

  /** Runs a program to its end. */
  async run([program, ...args], env) {
    const child = this.spawn(program, args, env);
    this.#child = child;
    child.stdin.end();
    const [output, [status]] = await Promise.all([child.stdout.toArray(), child.closed]);
    return { status, output: output.join(""), errors: child.errors };
  }

  async close() {
    await this.#child?.end();
  }
}
