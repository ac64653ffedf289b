// An agent's terminal interface, in a tmux server of its own.
import { execFileSync, spawnSync } from "node:child_process";
import path from "node:path";
import { eventually } from "./rig.mjs";

const TMUX = spawnSync("sh", ["-c", "command -v tmux"], { encoding: "utf8" }).stdout.trim();

/** The reason to skip a test that needs a terminal, if there is one. */
export const withoutTerminal = TMUX ? undefined : "tmux is not on PATH";

export class Terminal {
  #rig;

  constructor(rig, command) {
    this.#rig = rig;
    this.#tmux("new-session", "-d", "-x", "120", "-y", "50", "-c", rig.project, ...command);
  }

  #tmux(...args) {
    const { root, env, project } = this.#rig;
    const options = { cwd: project, env: { ...env, LANG: "C.UTF-8", SHELL: "/bin/sh" }, encoding: "utf8" };
    return execFileSync(TMUX, ["-u", "-f", "/dev/null", "-S", path.join(root, "tmux"), ...args], options);
  }

  /** With all that has scrolled off it. */
  get screen() {
    return this.#tmux("capture-pane", "-p", "-S", "-");
  }

  /** Takes tmux's names of keys, or text. */
  press(...keys) {
    for (const key of keys) this.#tmux("send-keys", key);
  }

  /** Types a line, and sends it once its last word shows. */
  async enter(line) {
    this.#tmux("send-keys", "-l", line);
    await this.until(() => this.screen.includes(line.split(" ").at(-1)));
    this.press("Enter");
  }

  until(condition) {
    return eventually(condition, () => ` on this screen:\n${this.screen}`);
  }

  shows(pattern) {
    return this.until(() => pattern.test(this.screen));
  }

  close() {
    this.#tmux("kill-server");
  }
}

/** Runs a scenario in the terminal interface that `rig.terminalCommand` starts, once that shows the footer. */
export async function inTerminal(t, scenario) {
  const terminal = new Terminal(t.rig, t.rig.terminalCommand);
  try {
    await terminal.shows(/gateway: /);
    await scenario(terminal);
  } finally {
    terminal.close();
  }
}
