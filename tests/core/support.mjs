// The core on its own, on the build of the component that faults on request.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { transpile } from "@bytecodealliance/jco-transpile";
import { Gateway } from "../../hosts/core/gateway.ts";
import { inThisProcess } from "../../hosts/core/instance.ts";
import * as files from "../../hosts/core/node/files.ts";
import { withTimeLimit } from "../../hosts/core/node/time-limit.ts";
import { leanGlue } from "../../hosts/lean-glue.ts";
import { TRANSPILE_OPTIONS } from "../../hosts/transpile-options.ts";
import { writeFile } from "../agents/support/rig.mjs";

const component = process.env.CONTEXT_GATEWAY_FAULTY_PLUGIN;
assert.ok(component, "set CONTEXT_GATEWAY_FAULTY_PLUGIN to the output of: scripts/build-component OUT.wasm faults");

const { "plugin.js": glue, ...cores } = (await transpile(component, TRANSPILE_OPTIONS)).files;
const shipped = leanGlue(Buffer.from(glue).toString());
const { instantiate } = await import(`data:text/javascript;base64,${Buffer.from(shipped).toString("base64")}`);
const modules = new Map(Object.entries(cores).map(([name, bytes]) => [name, new WebAssembly.Module(bytes)]));

/** A gateway in a scratch project. Its port answers later, as a Claude Code mod's does; Pi's answers at once. */
export function openGateway(t, projectFiles = {}) {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), "context-gateway-"));
  t.after(() => fs.rmSync(directory, { recursive: true }));
  for (const [name, contents] of Object.entries(projectFiles)) writeFile(path.join(directory, name), contents);
  const io = { ...files, environment: () => ({}), home: () => directory, randomBytes };
  const port = {
    ...Object.fromEntries(Object.entries(io).map(([name, call]) => [name, async (...args) => call(...args)])),
    instantiate: () => inThisProcess(instantiate((name) => modules.get(name), {})),
    withTimeLimit,
  };
  const gateway = new Gateway(port, { name: "pi", version: "", directory, history: () => [] });
  return Object.assign(gateway, { pathOf: (name) => path.join(directory, name) });
}
