// Claude Code, offline, over stream-json. Each conversation gets a process of its own.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { addCommand } from "../support/command.mjs";
import { call } from "../support/provider.mjs";
import { emptyFolder, Rig, ROOT, writeFile } from "../support/rig.mjs";
import { JsonLinesProcess } from "./json-lines.mjs";

export const MOD = path.join(ROOT, "dist/claude-code");

/** The program itself: the package's own launcher needs an install script. The variable names another version. */
export const CLAUDE =
  process.env.CONTEXT_GATEWAY_TEST_CLAUDE ??
  path.join(ROOT, `node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`);

const PROTOCOL = "-p --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio";
const TOOLS = ["Read", "Edit", "Write", "NotebookEdit", "Bash", "Agent", "AskUserQuestion"];
const EDIT_REFUSAL = /auto mode cannot review an Edit/;
const OFFLINE = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_MAX_RETRIES: "0",
  DISABLE_AUTOUPDATER: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_TELEMETRY: "1",
};

export const blocksOf = (body) => body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));

/** The answer that allows a call as it is. */
export const allow = ({ input }) => ({ behavior: "allow", updatedInput: input });

const isResult = (block) => block.type === "tool_result";

const textOf = (content) => (typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n"));

/** Claude Code itself moves `cache_control`, and spells a lone text block as a string once that has left it. */
function withoutCacheMarks(key, value) {
  if (key === "content" && typeof value === "string") return [{ type: "text", text: value }];
  return key === "cache_control" ? undefined : value;
}

class ClaudeProcess extends JsonLinesProcess {
  /** What Claude Code's own permission check asked. */
  permissionRequests = [];
  /** Gives the user's answer to such a request. Nothing is a no. */
  permit = () => undefined;
  /** What plugins have shown the user, by the kind of event. */
  shown = [];
  #user;

  constructor(child, user) {
    super(child);
    this.#user = user;
  }

  receive(event) {
    if (event.subtype?.startsWith("ui_")) this.shown.push(event);
    if (event.type === "control_request" && event.request.subtype === "can_use_tool") {
      const response = this.#decide(event.request) ?? { behavior: "deny", message: "The user said no." };
      this.write({
        type: "control_response",
        response: { subtype: "success", request_id: event.request_id, response },
      });
    }
    return event.type;
  }

  #decide(request) {
    const { tool_name, input } = request;
    if (tool_name !== "AskUserQuestion") {
      this.permissionRequests.push(request);
      return this.permit(request);
    }
    const [{ question: text, options }] = input.questions;
    const labels = options.map(({ label }) => label);
    // A question with a second page is still one question.
    if (this.isOnSecondPage) this.#user.questions.pop();
    const chosen = this.#user.answer({ text, options: labels });
    const more = !chosen && this.#user.choice && labels.find((label) => /^more/i.test(label));
    this.isOnSecondPage = Boolean(more);
    const answer = chosen || more;
    return answer ? { behavior: "allow", updatedInput: { ...input, answers: { [text]: answer } } } : undefined;
  }

  /** Resolves once Claude Code takes prompts. */
  ready() {
    this.write({ type: "control_request", request_id: "ready", request: { subtype: "initialize" } });
    return this.next("control_response");
  }

  /** Runs a turn, and gives its `result` event. */
  prompt(content, timeout) {
    this.write({ type: "user", message: { role: "user", content } });
    return this.next("result", timeout);
  }
}

export class ClaudeCodeRig extends Rig {
  instructionsFile = "CLAUDE.md";
  #launcher;
  #sessionId;
  #options;

  /** `launcher` is a command that takes the program and its arguments. Without `hasCommand`, the mod runs its own copy. */
  constructor({ launcher = [], hasCommand = true } = {}) {
    super();
    this.#launcher = launcher;
    this.agent = this.folder("claude");
    this.link("claude", CLAUDE);
    if (hasCommand) addCommand(this);
    Object.assign(this.env, OFFLINE, {
      ANTHROPIC_API_KEY: "made-up-key",
      CLAUDE_CODE_TMPDIR: this.tmp,
      CLAUDE_CONFIG_DIR: this.agent,
      // Otherwise root cannot choose the mode bypassPermissions.
      IS_SANDBOX: "1",
    });
    this.mock.aside = (body) => this.#replyUnscripted(body);
  }

  /**
   * Requests beside the conversation, such as the one for a title, offer no tools. The model also does as the refusal
   * of an Edit in auto mode tells it: it reads the file, and writes all of it.
   */
  #replyUnscripted(body) {
    if (!body.tools?.length) return { text: "done" };
    const newest = body.messages.findLast(({ role }) => role === "user");
    if (!this.#options?.takesAdvice || !blocksOf({ messages: [newest] }).some(isResult)) return undefined;
    const [last, earlier] = blocksOf(body)
      .filter(({ type }) => type === "tool_use")
      .reverse();
    const [shown, shownEarlier = ""] = this.results(body).reverse();
    if (EDIT_REFUSAL.test(shown)) return this.read(last.input.file_path);
    if (!EDIT_REFUSAL.test(shownEarlier) || last.name !== "Read") return undefined;
    const { file_path, old_string, new_string } = earlier.input;
    const text = this.results(body).findLast((result) => result.includes(old_string));
    return this.write(
      file_path,
      text.replace(old_string, () => new_string),
    );
  }

  async start() {
    await super.start();
    this.env.ANTHROPIC_BASE_URL = this.mock.url;
  }

  #path = (file) => path.resolve(this.project, file);
  read = (file, paging) => call("Read", { file_path: this.#path(file), ...paging });
  shell = (command) => call("Bash", { command });
  edit = (file, old_string, new_string) => call("Edit", { file_path: this.#path(file), old_string, new_string });
  /** How a subagent ends its work in auto mode. */
  report = (message) => call("SubagentHandback", { message });
  write = (file, content) => call("Write", { file_path: this.#path(file), content });

  results(body) {
    const results = blocksOf(body).filter(isResult);
    return results.map(({ content = "" }) => textOf(content).replace(/^ *\d+[\t→]/gm, ""));
  }

  history(body) {
    return JSON.parse(JSON.stringify([body.tools, body.system, ...body.messages], withoutCacheMarks));
  }

  longResults() {
    return fs.globSync(path.join(this.agent, "projects/*/*/tool-results/*"));
  }

  saveCredentials({ key, refresh }) {
    const file = path.join(this.agent, ".credentials.json");
    const mcpOAuth = { tracker: { serverName: "tracker", accessToken: key, refreshToken: refresh } };
    writeFile(file, JSON.stringify({ mcpOAuth }));
    return file;
  }

  async reset() {
    await this.close();
    super.reset();
    emptyFolder(this.agent);
  }

  /**
   * `settings` are the user's, `mode` replaces the default permission mode, `args` and `env` go to Claude Code, and
   * `mod` is the folder to load. With `isServed: false` nothing starts, for a test that runs `terminalCommand` itself. With
   * `takesAdvice: false` the script goes on after a refused Edit.
   */
  open({ settings, isProtected = true, isServed = true, ...options } = {}) {
    if (settings) writeFile(path.join(this.agent, "settings.json"), JSON.stringify(settings));
    this.#sessionId = randomUUID();
    this.#options = { takesAdvice: true, ...options };
    return isServed ? this.#launch(isProtected, "--session-id") : this.#prepareTerminal();
  }

  #prepareTerminal() {
    // In the terminal, Claude Code writes its type declarations into the folder of a mod.
    const mod = path.join(this.tmp, "mod");
    fs.cpSync(MOD, mod, { recursive: true });
    this.terminalCommand = [CLAUDE, "--plugin-dir", mod];
    this.skipOnboarding();
  }

  /** Answers what the terminal asks on a first start. */
  skipOnboarding() {
    const file = path.join(this.agent, ".claude.json");
    const state = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file)) : {};
    const answers = {
      hasCompletedOnboarding: true,
      projects: { [this.project]: { hasTrustDialogAccepted: true } },
      customApiKeyResponses: { approved: [this.env.ANTHROPIC_API_KEY] },
    };
    writeFile(file, JSON.stringify({ ...state, ...answers }));
  }

  restart(isProtected = true) {
    return this.#launch(isProtected, "--resume");
  }

  async #launch(isProtected, sessionFlag) {
    await this.close();
    // The terminal starts in auto mode, and this protocol does not.
    const { args = [], mode = "auto", mod = MOD } = this.#options;
    const [program, ...rest] = [
      ...(isProtected ? this.#launcher : []),
      ...[CLAUDE, ...PROTOCOL.split(" "), "--permission-mode", mode, "--tools", TOOLS.join()],
      ...[...args, sessionFlag, this.#sessionId],
    ];
    const env = isProtected && mod ? { CLAUDE_CODE_PLUGIN_DIRS: mod } : {};
    this.claude = new ClaudeProcess(this.spawn(program, rest, { ...env, ...this.#options.env }), this.user);
    if (this.#options.isApproving) this.claude.permit = allow;
  }

  async prompt(text) {
    return (await this.claude.prompt(text)).result;
  }

  /** The session's transcripts, subagents' included, and the prompts typed. They are whole only once the process has ended. */
  async stored() {
    await this.close();
    const names = fs.globSync(["projects/**/*.jsonl*", "history.jsonl", "paste-cache/*"], { cwd: this.agent });
    return names.map((name) => fs.readFileSync(path.join(this.agent, name), "utf8")).join("");
  }

  async close() {
    await this.claude?.stop();
  }
}
