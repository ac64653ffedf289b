// The real Pi, driven over its RPC mode.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";

const STEP_TIMEOUT_MS = 90_000;

export class PiProcess {
  #events = new EventEmitter();
  #ids = 0;
  #stderr = "";

  constructor(cli, args, options) {
    this.reset();
    this.child = spawn(process.execPath, [cli, "--mode", "rpc", ...args], options);
    this.child.stdin.on("error", () => {});
    this.child.stderr.on("data", (data) => {
      this.#stderr += data;
    });
    this.closed = once(this.child, "close");
    createInterface(this.child.stdout).on("line", (line) => this.#receive(JSON.parse(line)));
  }

  reset() {
    /** `answer` plays the user: it is given each question, and says yes or no. */
    Object.assign(this, { errors: [], notices: [], questions: [], footer: undefined, answer: () => false });
  }

  #receive(event) {
    if (event.type === "extension_error") this.errors.push(`an extension threw in ${event.event}: ${event.error}`);
    if (event.type === "extension_ui_request") this.#show(event);
    this.#events.emit(event.type === "response" ? `response ${event.id}` : event.type, event);
  }

  async #show(request) {
    if (request.method === "notify") this.notices.push({ text: request.message, level: request.notifyType });
    if (request.method === "setStatus" && request.statusKey === "context-gateway") this.footer = request.statusText;
    if (request.method !== "confirm") return;
    this.questions.push(`${request.title}\n${request.message}`);
    this.#write({ type: "extension_ui_response", id: request.id, confirmed: await this.answer(request) });
  }

  #write(message) {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** The next event of this type. */
  async next(type) {
    const exited = this.closed.then(() => Promise.reject(new Error(`Pi exited: ${this.#stderr.slice(0, 1000)}`)));
    const [event] = await Promise.race([
      once(this.#events, type, { signal: AbortSignal.timeout(STEP_TIMEOUT_MS) }),
      exited,
    ]);
    return event;
  }

  async send(type, fields) {
    const id = String(++this.#ids);
    this.#write({ id, type, ...fields });
    const response = await this.next(`response ${id}`);
    if (!response.success) throw new Error(`${type} failed: ${response.error}`);
    return response.data;
  }

  async prompt(message) {
    await Promise.all([this.next("agent_settled"), this.send("prompt", { message })]);
  }

  /** Runs a slash command, and gives what it told the user. */
  async command(message) {
    const before = this.notices.length;
    await this.send("prompt", { message });
    return this.notices
      .slice(before)
      .map((notice) => notice.text)
      .join("\n");
  }

  async stop() {
    this.child.stdin.end();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), 3000);
    await this.closed;
    clearTimeout(timer);
  }
}
