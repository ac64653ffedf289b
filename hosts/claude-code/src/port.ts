// The core's port, on Claude Code's own calls: a mod has no Node.
import type { Exit, GitRun } from "../../core/contract.ts";
import type { Entry, Port } from "../../core/port.ts";
import type { Engine } from "./engine.ts";
import { instancesOf } from "./instances.ts";
import { join, split } from "./paths.ts";

/** The most that Claude Code reads at once. */
const RANGE_BYTES = 4 << 20;
/** The most that it writes at once, with room for base64. */
const WRITE_BYTES = 2 << 20;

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
  if (!found) return { tag: "nothing" };
  if (found.kind === "other") throw new Error("not a regular file");
  if (found.kind === "dir") {
    const members = maxBytes === 0 ? [] : await $.fs.list(path);
    return { tag: "names", val: members.map(({ name, kind }) => (kind === "dir" ? `${name}/` : name)) };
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
  return { tag: "bytes", val: bytes.subarray(0, offset) };
}

async function realPath($: Engine, path: string): Promise<string> {
  const found = await stat($, path);
  if (found?.realPath) return found.realPath;
  const [folder, name = ""] = split(path) ?? [];
  // Claude Code does not say where a broken link leads.
  if (found || !folder) throw new Error("it leads nowhere");
  return join(await realPath($, folder), name);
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

async function git($: Engine, run: GitRun): Promise<Exit> {
  const { exitCode, stdout, isStdoutTruncated } = await $.process.run(["git", ...run.arguments], {
    cwd: run.folder,
    env: Object.fromEntries(run.environment),
    stdin: run.input,
    timeoutMs: run.timeoutMs,
  });
  return { status: exitCode, output: new TextEncoder().encode(stdout), isCut: isStdoutTruncated };
}

async function createPrivate($: Engine, path: string, contents: Uint8Array): Promise<void> {
  await $.fs.write(path, { base64: contents.toBase64() }, { ifVersion: 0 });
}

/** Another process may get there first, which is no failure. */
async function createUnlessPresent($: Engine, path: string, contents: Uint8Array): Promise<void> {
  await createPrivate($, path, contents).catch(async (error) => {
    if (!(await $.fs.exists(path))) throw error;
  });
}

async function remove($: Engine, path: string): Promise<void> {
  await $.fs.remove(path).catch(async (error) => {
    if (await $.fs.exists(path)) throw error;
  });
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

async function replace($: Engine, path: string, bytes: Uint8Array): Promise<void> {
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

/** Calls `start` now. The function that it returns gives that result first, and calls `start` again after that. */
function startedEarly<Result>(start: () => Promise<Result>): () => Promise<Result> {
  const early = [start()];
  // A failure is reported to whoever takes the result.
  early[0]?.catch(() => {});
  return () => early.pop() ?? start();
}

/** Starts its two processes at once, so that they get ready while Claude Code gathers the conversation. */
export function portOf($: Engine): Port {
  return {
    instantiate: startedEarly(instancesOf($)),
    environment: startedEarly(() => environment($)),
    home: () => home($),
    randomBytes: (count) => crypto.getRandomValues(new Uint8Array(count)),
    read: (path, maxBytes) => read($, path, maxBytes),
    realPath: (path) => realPath($, path),
    git: (run) => git($, run),
    createPrivate: (path, contents) => createUnlessPresent($, path, contents),
    replace: (path, contents) => replace($, path, contents),
    remove: (path) => remove($, path),
  };
}
