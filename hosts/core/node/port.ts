// The port for agents that run on Node or Bun. All of it but git answers at once.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { instantiate } from "../component.ts";
import type { Port } from "../port.ts";
import { createPrivate, read, realPath, replace } from "./files.ts";
import { withTimeLimit } from "./time-limit.ts";

const GIT_TIMEOUT_MS = 10_000;

const coreModules = new Map<string, WebAssembly.Module>();

/** The build puts the modules beside the bundle. */
function coreModule(name: string): WebAssembly.Module {
  const module = coreModules.get(name) ?? new WebAssembly.Module(readFileSync(new URL(name, import.meta.url)));
  coreModules.set(name, module);
  return module;
}

function isIgnoredByGit(path: string, cwd: string): Promise<boolean> {
  // A repository's own config could otherwise name a program for git to run.
  const args = ["-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", path];
  return new Promise((resolve) => execFile("git", args, { cwd, timeout: GIT_TIMEOUT_MS }, (error) => resolve(!error)));
}

export const nodePort: Port = {
  instantiate: () => instantiate(coreModule),
  // Bun's timer does not stop WebAssembly, and in some versions it stays armed and ends the agent's own code later.
  withTimeLimit: process.versions.bun ? undefined : withTimeLimit,
  environment: () => process.env,
  home: homedir,
  randomBytes,
  read,
  exists: existsSync,
  realPath,
  isIgnoredByGit,
  createPrivate,
  replace,
};
