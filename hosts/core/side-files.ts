// The files that an agent writes beside its session log, such as the whole of a long result. No hook sees them on their
// way to disk, so they are redacted afterwards.
import { join, upwardsFrom } from "./places.ts";
import type { Plugin } from "./plugin.ts";
import type { Port } from "./port.ts";
import { type Steps, wait } from "./steps.ts";

/** The port's own calls suit a file that the agent has closed. One that it still appends to needs others. */
export type FileAccess = Pick<Port, "read" | "replace">;

/** What a link leads to is not the agent's own, and may be the only place that holds a value. */
function* isLink(port: Port, path: string): Steps<boolean> {
  const [, folder = path] = upwardsFrom(path);
  const name = path.slice(folder.length).replace(/^[\\/]/, "");
  return (yield* wait(port.realPath(path))) !== join(yield* wait(port.realPath(folder)), name);
}

/** Changes nothing but the secrets. Throws if the file may still hold one, and then it is as it was. */
export function* cleanFile(plugin: Plugin, port: Port, access: FileAccess, path: string): Steps<void> {
  if (yield* isLink(port, path)) return;
  // With one byte more, the plugin refuses a file that was not read to its end.
  const entry = yield* wait(access.read(path, plugin.description.limits.documentBytes + 1));
  if (entry.tag !== "file") return;
  const { text, findings } = plugin.call((session) => session.redactText(entry.val, "session-log"), entry.val.length);
  plugin.note(findings);
  if (findings.length > 0) yield* wait(access.replace(path, text));
}
