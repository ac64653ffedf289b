// The built command, with its component compiled once for all tests.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "./rig.mjs";

export const COMMAND = path.join(ROOT, "dist/context-gateway");
const CACHE = path.join(ROOT, "target/test-cache");

/** As `context-gateway install` does. */
export function compileForAgents(component = path.join(ROOT, "dist/context-gateway.wasm")) {
  const args = ["pipe", hash("sha256", fs.readFileSync(component)), "--plugin", component];
  execFileSync(COMMAND, args, { env: { HOME: CACHE, XDG_CACHE_HOME: CACHE }, input: "" });
}

/** Puts the command on a rig's PATH, ready to run. */
export function addCommand(rig) {
  compileForAgents();
  rig.link("context-gateway", COMMAND);
  rig.env.XDG_CACHE_HOME = rig.folder("cache");
  fs.symlinkSync(path.join(CACHE, "context-gateway"), path.join(rig.env.XDG_CACHE_HOME, "context-gateway"));
}
