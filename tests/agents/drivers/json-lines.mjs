// An agent's process that speaks JSON lines on its standard input and output.
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { STEP_TIMEOUT_MS } from "../support/rig.mjs";

const EXIT_TIMEOUT_MS = 10_000;

/** A subclass has `receive(message)`, which gives the name under which `next` awaits it. */
export class JsonLinesProcess {
  #messages = new EventEmitter();

  /** Takes a child of `Rig.spawn`. */
  constructor(child) {
    this.child = child;
    createInterface(child.stdout).on("line", (line) => {
      const message = JSON.parse(line);
      this.#messages.emit(this.receive(message), message);
    });
  }

  write(message) {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async next(name, timeout = STEP_TIMEOUT_MS) {
    const exited = this.child.closed.then(() => {
      throw new Error(`the agent exited: ${this.child.errors.slice(0, 1000)}`);
    });
    const signal = AbortSignal.timeout(timeout);
    const [message] = await Promise.race([once(this.#messages, name, { signal }), exited]);
    return message;
  }

  async stop() {
    this.child.stdin.end();
    const timer = setTimeout(this.child.end, EXIT_TIMEOUT_MS);
    await this.child.closed;
    clearTimeout(timer);
  }
}
