// File access that cannot hang on a pipe, fill memory, or leave half a file behind.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { orNothing, reasonOf } from "../errors.ts";
import type { Entry } from "../port.ts";

const isMissing = (error: unknown): boolean => ["ENOENT", "ENOTDIR"].includes(reasonOf(error));

function readStart(path: string, length: number): Buffer {
  // It may have become a pipe since it was looked at.
  const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const contents = Buffer.alloc(length);
    return contents.subarray(0, fs.readSync(descriptor, contents));
  } finally {
    fs.closeSync(descriptor);
  }
}

export function read(path: string, maxBytes: number): Entry {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return { tag: "nothing" };
    if (stats.isFile()) return { tag: "bytes", val: readStart(path, Math.min(stats.size, maxBytes)) };
    if (!stats.isDirectory()) throw new Error("not a regular file");
    const members = maxBytes === 0 ? [] : fs.readdirSync(path, { withFileTypes: true });
    return { tag: "names", val: members.map((member) => (member.isDirectory() ? `${member.name}/` : member.name)) };
  } catch (error) {
    if (isMissing(error)) return { tag: "nothing" };
    throw error;
  }
}

export function realPath(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error) || dirname(path) === path) throw error;
    const folder = realPath(dirname(path));
    const target = orNothing(() => fs.readlinkSync(path));
    return target === undefined ? join(folder, basename(path)) : realPath(resolve(folder, target));
  }
}

export function replace(path: string, contents: Uint8Array): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, Buffer.from(contents), fs.existsSync(path) ? {} : { mode: 0o600 });
}

/** A link, unlike a rename, leaves a file that another process has just made. */
export function createPrivate(path: string, contents: Uint8Array): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    replace(draft, contents);
    fs.linkSync(draft, path);
  } catch (error) {
    if (!fs.existsSync(path)) throw error;
  } finally {
    orNothing(() => fs.rmSync(draft));
  }
}

export function remove(path: string): void {
  fs.rmSync(path, { force: true });
}
