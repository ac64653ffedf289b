// Where things lie on disk.
import type { Location } from "./contract.ts";
import type { Port } from "./port.ts";
import { type Steps, wait } from "./steps.ts";

export const isAbsolute = (path: string): boolean => /^([a-z]:)?[\\/]/i.test(path);

export const join = (folder: string, name: string): string => `${folder.replace(/[\\/]$/, "")}/${name}`;

/** The path, then each folder above it. */
export function upwardsFrom(path: string): string[] {
  const separators = [...path.matchAll(/[\\/](?!$)/g)];
  return [path, ...separators.map(({ index }, count) => path.slice(0, count === 0 ? index + 1 : index)).reverse()];
}

function* nearest(port: Port, path: string, probe: (folder: string) => string): Steps<string | undefined> {
  for (const folder of upwardsFrom(path)) if (yield* wait(port.exists(probe(folder)))) return folder;
  return undefined;
}

export function findRepository(port: Port, path: string): Steps<string | undefined> {
  return nearest(port, path, (folder) => join(folder, ".git"));
}

export function* locate(port: Port, target: string): Steps<Location> {
  const path = yield* wait(port.realPath(target));
  const folder = yield* nearest(port, upwardsFrom(path)[1] ?? path, (folder) => folder);
  if (!folder || !(yield* findRepository(port, folder))) return { path, tracking: "no-repository" };
  return { path, tracking: (yield* wait(port.isIgnoredByGit(path, folder))) ? "ignored" : "not-ignored" };
}
