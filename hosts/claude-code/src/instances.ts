// Where the component runs. Claude Code interprets WebAssembly, so the installed command runs it if it can, and the mod's
// own copy otherwise.
import { instantiate } from "../../core/component.ts";
import type { Instance } from "../../core/contract.ts";
import { piped } from "../../core/piped.ts";
import { Interrupted } from "../../core/port.ts";
import { startChild } from "./child.ts";
import type { Engine } from "./engine.ts";

/** The build fills this in. The command runs only the very component that the mod was built with. */
declare const COMPONENT_SHA256: string;

const COMMAND = "context-gateway";
/** Where `context-gateway install` puts the mod, beside `bin/`. */
const INSTALLED = "/share/context-gateway/claude-code";

let compiling: Promise<Record<string, WebAssembly.Module>> | undefined;

/** Claude Code loads only the paths that the source spells out. */
async function compile($: Engine): Promise<Record<string, WebAssembly.Module>> {
  const [main, shim, fixup] = await Promise.all([
    $.wasm.compile("./plugin.core.wasm"),
    $.wasm.compile("./plugin.core2.wasm"),
    $.wasm.compile("./plugin.core3.wasm"),
  ]);
  return { "plugin.core.wasm": main, "plugin.core2.wasm": shim, "plugin.core3.wasm": fixup };
}

async function ownCopy($: Engine): Promise<Instance> {
  compiling ??= compile($);
  const modules = await compiling;
  return instantiate((name) => modules[name] as WebAssembly.Module);
}

/** Nothing if the command is missing, has another component, or has yet to compile it. */
async function inCommand($: Engine, onFailedOpen: () => never): Promise<Instance | undefined> {
  try {
    const folder = $.plugin.root;
    const command = folder.endsWith(INSTALLED) ? `${folder.slice(0, -INSTALLED.length)}/bin/${COMMAND}` : COMMAND;
    const child = await startChild($, [command, "pipe", COMPONENT_SHA256]);
    const description = JSON.parse(await child.readLine());
    return description ? piped(child, description, onFailedOpen) : undefined;
  } catch {
    return undefined;
  }
}

/** Gives a function that starts an instance, for one conversation. */
export function instancesOf($: Engine): () => Promise<Instance> {
  let usesCommand = true;
  // The command reads files unseen, so only the mod's own copy can find and leave out one that the plugin fails on.
  const giveUpOnCommand = (): never => {
    usesCommand = false;
    throw new Interrupted();
  };
  return async () => {
    const instance = usesCommand ? await inCommand($, giveUpOnCommand) : undefined;
    usesCommand = instance !== undefined;
    return instance ?? ownCopy($);
  };
}
