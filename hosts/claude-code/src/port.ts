// The core's port, on Claude Code's own calls: a mod has no Node.
import { instantiate } from "../../core/component.ts";
import type { Entry } from "../../core/contract.ts";
import { join, upwardsFrom } from "../../core/places.ts";
import type { Port } from "../../core/port.ts";
import type { Engine } from "./engine.ts";

/** The most that Claude Code reads at once. */
const RANGE_BYTES = 4 << 20;
/** The most that it writes at once, with room for base64. */
const WRITE_BYTES = 2 << 20;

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

async function stat($: Engine, path: string) {
  try {
    return await $.fs.stat(path, { resolve: true });
  } catch (error) {
    if (/ failed: (ENOENT|ENOTDIR)$/.test((error as Error).message)) return undefined;
    throw error;
  }
}

async function read($: Engine, path: string, maxBytes: number): Promise<Entry> {
  const found = await stat($, path);
  if (!found) return { tag: "absent" };
  if (found.kind === "other") throw new Error("not a regular file");
  if (found.kind === "dir") {
    return {
      tag: "folder",
      val: (await $.fs.list(path)).map(({ name, kind }) => (kind === "dir" ? `${name}/` : name)),
    };
  }
  const bytes = new Uint8Array(Math.min(found.size, maxBytes));
  let offset = 0;
  while (offset < bytes.length) {
    const { base64 } = await $.fs.read(path, {
      as: "bytes",
      offset,
      length: Math.min(RANGE_BYTES, bytes.length - offset),
    });
    if (!base64) break;
    offset += bytes.subarray(offset).setFromBase64(base64).written;
  }
  return { tag: "file", val: bytes.subarray(0, offset) };
}

async function realPath($: Engine, path: string): Promise<string> {
  const found = await stat($, path);
  if (found?.realPath) return found.realPath;
  const [, folder] = upwardsFrom(path);
  // Claude Code does not say where a broken link leads.
  if (found || !folder) throw new Error("it leads nowhere");
  return join(await realPath($, folder), path.slice(folder.length).replace(/^[\\/]/, ""));
}

/** `$.env` gives only variables that the source names. */
async function environment($: Engine): Promise<Record<string, string>> {
  const { stdout, exitCode } = await $.process.run(["env", "-0"]);
  if (exitCode !== 0) throw new Error("`env -0` failed");
  return Object.fromEntries(Array.from(stdout.matchAll(/([^=\0]+)=([^\0]*)/g), ([, name, value]) => [name, value]));
}

async function home($: Engine): Promise<string> {
  const folder = await $.env.get("HOME");
  if (!folder) throw new Error("HOME is not set");
  return folder;
}

async function isIgnoredByGit($: Engine, path: string, cwd: string): Promise<boolean> {
  // A repository's own config could otherwise name a program for git to run.
  const git = $.process.run(["git", "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", path], { cwd });
  return (await git.catch(() => undefined))?.exitCode === 0;
}

async function createPrivate($: Engine, path: string, contents: string | Uint8Array): Promise<void> {
  await $.fs.write(path, typeof contents === "string" ? contents : { base64: contents.toBase64() }, { ifVersion: 0 });
}

/** A mod cannot append, and a program's standard input takes only text. */
async function append($: Engine, path: string, bytes: Uint8Array): Promise<void> {
  const part = `${path}.part`;
  await createPrivate($, part, bytes);
  const { exitCode } = await $.process
    .run(["sh", "-c", 'cat "$1" >> "$2"', "sh", part, path])
    .finally(() => $.fs.remove(part));
  if (exitCode !== 0) throw new Error("it cannot be written");
}

async function replace($: Engine, path: string, contents: string | Uint8Array): Promise<void> {
  const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
  const target = await realPath($, path);
  const draft = `${target}.${crypto.randomUUID()}`;
  try {
    await createPrivate($, draft, bytes.subarray(0, WRITE_BYTES));
    for (let offset = WRITE_BYTES; offset < bytes.length; offset += WRITE_BYTES) {
      await append($, draft, bytes.subarray(offset, offset + WRITE_BYTES));
    }
    await $.fs.rename(draft, target);
  } catch (error) {
    await $.fs.remove(draft).catch(() => {});
    throw error;
  }
}

export async function openPort($: Engine): Promise<Port> {
  compiling ??= compile($);
  // The core reports a component that does not start, and then lets nothing through.
  const modules = await compiling.catch((error: Error) => error);
  return {
    instantiate() {
      if (modules instanceof Error) throw modules;
      return instantiate((name) => modules[name] as WebAssembly.Module);
    },
    environment: () => environment($),
    home: () => home($),
    randomBytes: (count) => crypto.getRandomValues(new Uint8Array(count)),
    read: (path, maxBytes) => read($, path, maxBytes),
    exists: (path) => $.fs.exists(path).catch(() => false),
    realPath: (path) => realPath($, path),
    isIgnoredByGit: (path, folder) => isIgnoredByGit($, path, folder),
    createPrivate: (path, contents) => createPrivate($, path, contents),
    replace: (path, contents) => replace($, path, contents),
  };
}
