// The port for agents that run on Node or Bun. All of it answers at once, because they store text from code that
// cannot wait.
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { instantiate } from "../component.ts";
import type { Exit, GitRun } from "../contract.ts";
import { reasonOf } from "../errors.ts";
import type { Port } from "../port.ts";
import { createPrivate, read, realPath, remove, replace } from "./files.ts";
import { withTimeLimit } from "./time-limit.ts";

const coreModules = new Map<string, WebAssembly.Module>();

/** The build puts the modules beside the bundle. */
function coreModule(name: string): WebAssembly.Module {
  const module = coreModules.get(name) ?? new WebAssembly.Module(readFileSync(new URL(name, import.meta.url)));
  coreModules.set(name, module);
  return module;
}

function git(run: GitRun): Exit {
  const { error, status, stdout } = spawnSync("git", run.arguments, {
    cwd: run.folder,
    env: { ...process.env, ...Object.fromEntries(run.environment) },
    input: run.input,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: run.timeoutMs,
    maxBuffer: run.maxBytes,
  });
  const isCut = reasonOf(error) === "ENOBUFS";
  if (!isCut && (error || status === null)) throw error ?? new Error("it was stopped");
  return { status: status ?? 0, output: stdout, isCut };
}

export const nodePort: Port = {
  instantiate: () => instantiate(coreModule),
  // Bun's timer does not stop WebAssembly, and in some versions it stays armed and ends the agent's own code later.
  withTimeLimit: process.versions.bun ? undefined : withTimeLimit,
  environment: () => process.env,
  home: homedir,
  randomBytes,
  read,
  realPath,
  git,
  createPrivate,
  replace,
  remove,
};
