// What every agent is run in: scratch folders, a mock provider, a scripted user, and none of the caller's environment.
//
// A driver extends `Rig` with:
//   open(options)       starts a conversation in the project as it now is. `isProtected: false` leaves the product out.
//                       With `isApproving`, the user allows whatever the agent's own permission check asks about
//   restart()           goes on with that conversation in a new, protected process
//   prompt(text)        runs one turn, and puts each question that comes up to `user`
//   close()             ends the agent
//   read(file, { offset, limit }), shell(command), edit(file, oldLines, newLines), write(file, text)
//                       the reply with which a model does that. An edit replaces whole lines
//   online(command)     the same for a command that needs the network, if that differs from `shell`
//   results(body)       the tool results in a request, without line numbers or wrapping
//   history(body)       the parts of a request that the next one must repeat
//   stored()            the text of the conversation's log, as far as the product can keep it clean
//   longResults()       the files in which a plugin's agent has saved results that were too long to show
//   saveCredentials({ key, refresh })   writes the agent's own login file, and gives its path
//   instructionsFile    the name of the file that the agent reads unasked
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { opaque } from "./data.mjs";
import { MockProvider } from "./provider.mjs";

export const ROOT = path.join(import.meta.dirname, "../../..");
export const STEP_TIMEOUT_MS = 90_000;

/** All that is on PATH, so that no agent which is installed on this machine can be found. */
const PROGRAMS = `awk base64 basename bash cat chmod cmp cp curl cut date diff dirname echo env false find git grep gzip
  head id install ln ls make mkdir mkfifo mktemp mv od printenv printf ps pwd readlink realpath rm rmdir sed seq sh sleep sort
  stat tail tar tee test touch tr true uname wc which xargs yes`.split(/\s+/);

export function writeFile(file, contents) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents);
}

export function emptyFolder(folder) {
  for (const name of fs.readdirSync(folder)) fs.rmSync(path.join(folder, name), { recursive: true, maxRetries: 3 });
}

/** Waits for a condition. `describe` gives more for the error if it never holds. */
export async function eventually(condition, describe = () => "") {
  const deadline = Date.now() + STEP_TIMEOUT_MS;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`waited in vain for ${condition}${describe()}`);
    await sleep(100);
  }
}

/** Dismisses every question, unless `choice` matches one of its options. */
class User {
  questions = [];
  choice;

  /** Takes { text, options }, and gives the option chosen, if any. */
  answer(question) {
    this.questions.push(question);
    return this.choice && question.options.find((option) => this.choice.test(option));
  }
}

export class Rig {
  mock = new MockProvider();
  user = new User();
  envSecret = opaque();
  instructionsFile = "AGENTS.md";

  constructor() {
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "context-gateway-")));
    for (const name of ["home", "project", "tmp", "bin"]) this[name] = this.folder(name);
    this.configFolder = path.join(this.home, ".config/context-gateway");
    this.env = { PATH: this.bin, HOME: this.home, TMPDIR: this.tmp, DEPLOY_API_TOKEN: this.envSecret };
    this.link("node", process.execPath);
    const folders = process.env.PATH.split(path.delimiter);
    for (const name of PROGRAMS) {
      const program = folders.map((folder) => path.resolve(folder, name)).find(fs.existsSync);
      if (program) this.link(name, program);
    }
  }

  folder(name) {
    const folder = path.join(this.root, name);
    fs.mkdirSync(folder);
    return folder;
  }

  online(command) {
    return this.shell(command);
  }

  /** Puts a program on PATH. */
  link(name, program) {
    fs.symlinkSync(program, path.join(this.bin, name));
  }

  /** Leaves nothing of the last scenario. */
  reset() {
    for (const folder of [this.project, this.home]) emptyFolder(folder);
    this.mock.reset();
    this.user = new User();
  }

  /** Starts a program in the project, with no terminal. `end()` kills it and all that it has started. */
  spawn(program, args, env = {}) {
    const child = spawn(program, args, { cwd: this.project, env: { ...this.env, ...env }, detached: true });
    child.errors = "";
    child.stderr.on("data", (data) => {
      child.errors += data;
    });
    child.stdin.on("error", () => {});
    child.closed = once(child, "close");
    child.end = () => {
      try {
        process.kill(-child.pid, "SIGKILL");
      } catch (error) {
        if (error.code !== "ESRCH") throw error;
      }
      return child.closed;
    };
    return child;
  }

  start() {
    return this.mock.start();
  }

  async close() {}

  async stop() {
    await this.close();
    this.mock.stop();
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
