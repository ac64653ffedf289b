// File access that cannot hang on a pipe, fill memory, or leave half a file behind.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname } from "node:path";

/** The short reason for a failed file operation, such as `EACCES`. */
export function reasonOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return code ?? message;
}

/** The first `limit` bytes of a file, or nothing if there is none. Throws if it is no regular file. */
export function readStart(path: string, limit: number): Buffer | undefined {
  let descriptor: number;
  try {
    descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(reasonOf(error))) return undefined;
    throw error;
  }
  try {
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("not a regular file");
    const contents = Buffer.alloc(Math.min(stats.size, limit));
    return contents.subarray(0, fs.readSync(descriptor, contents));
  } finally {
    fs.closeSync(descriptor);
  }
}

function publish(path: string, contents: string, mode: number, move: (draft: string, path: string) => void): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(draft, contents, { mode, flag: "wx", flush: true });
    move(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Creates a file that only the user can read, unless another process gets there first. */
export function createPrivate(path: string, contents: string): void {
  try {
    publish(path, contents, 0o600, fs.linkSync);
  } catch (error) {
    if (!fs.existsSync(path)) throw error;
  }
}

/** Replaces a file in one step. It keeps its mode, and a link to it stays a link. */
export function replace(path: string, contents: string): void {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  publish(stats ? fs.realpathSync(path) : path, contents, stats?.mode ?? 0o600, fs.renameSync);
}
