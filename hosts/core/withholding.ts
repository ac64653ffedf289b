// Failing closed: when a value cannot be checked whole, finds the pieces at fault and withholds only those. The plugin
// says what the pieces are, and what takes their place.
import type { Destination, Subject } from "./contract.ts";
import { blanked } from "./last-resort.ts";
import { applyPatches, type Patch, toPatches } from "./patches.ts";
import { attempt, type Plugin } from "./plugin.ts";
import type { Steps } from "./steps.ts";

/** Asks the plugin about a value, and throws if it gave no answer. */
type Check<Value> = (value: Value) => Steps<Patch[]>;

/**
 * For a value that failed its check: the `cuts` that make it pass, and the `patches` for what is left. Gives nothing
 * if no cuts will do, and throws if the plugin does not start.
 */
export function* salvage<Value>(
  plugin: Plugin,
  value: Value,
  subject: Subject,
  check: Check<Value>,
): Steps<{ cuts: Patch[]; patches: Patch[] } | undefined> {
  const json = plugin.toJson(value);
  const pieces = yield* attempt(plugin.query((instance) => instance.pieces(json, subject), json.length));
  const failed: number[] = [];
  for (const [index, piece] of pieces?.entries() ?? []) {
    const patches = yield* attempt(plugin.redact((session) => session.redactRecord(piece, "audit"), piece.length));
    if (!patches) failed.push(index);
  }
  const remedies = yield* attempt(
    plugin.query((instance) => instance.remedies(json, subject, Uint32Array.from(failed)), json.length),
  );
  for (const cuts of remedies?.map(toPatches) ?? []) {
    const patches = yield* attempt(check(applyPatches(value, cuts)));
    if (patches) return { cuts, patches };
  }
  return undefined;
}

/** Redacts a result, a message or a record, and never throws. */
export function* redactOrWithhold<Value extends object>(
  plugin: Plugin,
  value: Value,
  subject: Subject,
  check: Check<Value>,
): Steps<Value> {
  try {
    yield* plugin.open();
    const patches = yield* attempt(check(value));
    const found = patches ? { cuts: [], patches } : yield* salvage(plugin, value, subject, check);
    return found ? applyPatches(value, [...found.cuts, ...found.patches]) : blanked(value, subject);
  } catch {
    return blanked(value, subject);
  }
}

export function redactRecord<Value extends object>(
  plugin: Plugin,
  record: Value,
  destination: Destination,
): Steps<Value> {
  return redactOrWithhold(plugin, record, destination === "session-log" ? "live-message" : "other", (value) => {
    const json = plugin.toJson(value);
    return plugin.redact((session) => session.redactRecord(json, destination), json.length);
  });
}
