// Failing closed: when a value cannot be checked whole, finds the pieces at fault and withholds only those. The plugin
// says what the pieces are, and what takes their place.
import type { Destination, Subject } from "./contract.ts";
import { orNothing } from "./errors.ts";
import { blanked } from "./last-resort.ts";
import { applyPatches, type Patch, toPatches } from "./patches.ts";
import type { Plugin } from "./plugin.ts";

/** Asks the plugin about a value, and throws if it gave no answer. */
type Check<Value> = (value: Value) => Patch[];

/**
 * For a value that failed its check: the `cuts` that make it pass, and the `patches` for what is left. Gives nothing
 * if no cuts will do, and throws if the plugin does not start.
 */
export function salvage<Value>(
  plugin: Plugin,
  value: Value,
  subject: Subject,
  check: Check<Value>,
): { cuts: Patch[]; patches: Patch[] } | undefined {
  const json = plugin.toJson(value);
  const pieces = plugin.attempt((_session, { recovery }) => recovery.pieces(json, subject), json.length) ?? [];
  const failed = Uint32Array.from(
    plugin.callOnEach(pieces, (session, piece) => plugin.note(session.redactRecord(piece, "audit").findings)),
  );
  const remedies = plugin.attempt((_session, { recovery }) => recovery.remedies(json, subject, failed), json.length);
  for (const cuts of remedies?.map(toPatches) ?? []) {
    const patches = orNothing(() => check(applyPatches(value, cuts)));
    if (patches) return { cuts, patches };
  }
  return undefined;
}

/** Redacts a result, a message or a record, and never throws. */
export function redactOrWithhold<Value extends object>(
  plugin: Plugin,
  value: Value,
  subject: Subject,
  check: Check<Value>,
): Value {
  const salvaged = (): Value | undefined => {
    const found = salvage(plugin, value, subject, check);
    return found && applyPatches(value, [...found.cuts, ...found.patches]);
  };
  return orNothing(() => applyPatches(value, check(value))) ?? orNothing(salvaged) ?? blanked(value, subject);
}

export function redactRecord<Value extends object>(plugin: Plugin, record: Value, destination: Destination): Value {
  return redactOrWithhold(plugin, record, destination === "session-log" ? "live-message" : "other", (value) => {
    const json = plugin.toJson(value);
    return plugin.redact((session) => session.redactRecord(json, destination), json.length);
  });
}

export function redactMessage<Value extends object>(plugin: Plugin, message: Value): Value {
  return redactOrWithhold(plugin, message, "live-message", (value) => {
    const json = plugin.toJson(value);
    return plugin.redact((session) => session.redactMessage(json), json.length);
  });
}
