// A mod has no `node:path`.

export const isAbsolute = (path: string): boolean => path.startsWith("/");

export const join = (folder: string, name: string): string => `${folder.replace(/\/$/, "")}/${name}`;

/** The folder and the name in it. Nothing for the root. */
export function split(path: string): [string, string] | undefined {
  const [, folder, name] = /^(.*)\/([^/]+)\/?$/s.exec(path) ?? [];
  return name === undefined ? undefined : [folder || "/", name];
}
