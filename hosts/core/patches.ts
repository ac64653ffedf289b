// The plugin's edits, applied to the agent's own values.
import type { Edit } from "./contract.ts";
import { asWritten, type Fields, setField } from "./json.ts";

export type Path = (string | number)[];

/** An edit with its value parsed, so that applying it again costs nothing. */
export type Patch = { path: Path } & (
  | { action: "set"; value: unknown }
  | { action: "remove" }
  | { action: "rename"; key: string }
);

export function toPatches(edits: Edit[]): Patch[] {
  return edits.map(({ path: steps, action }) => {
    const path = steps.map((step) => step.val);
    if (action.tag === "set") return { path, action: "set", value: JSON.parse(action.val) };
    return action.tag === "rename" ? { path, action: "rename", key: action.val } : { path, action: "remove" };
  });
}

const unresolved = (): Error => new Error("an edit does not fit the value");

/**
 * The value with the patches applied, or `undefined` if they remove it. Only the containers on their paths are
 * copied, and the value itself never changes. Throws if a path does not resolve.
 */
export function applyPatches<Value>(value: Value, patches: Patch[]): Value {
  if (patches.length === 0) return value;
  const root: Fields = { value };
  const copies = new Set<unknown>([root]);
  const renames = new Map<Fields, Map<string, string>>();

  const descend = (parent: Fields, step: string | number): Fields => {
    if (!Object.hasOwn(parent, step)) throw unresolved();
    if (copies.has(parent[step])) return parent[step] as Fields;
    const child = asWritten(parent[step]);
    if (typeof child !== "object" || child === null) throw unresolved();
    const copy = Array.isArray(child) ? [...child] : { ...child };
    copies.add(copy);
    setField(parent, step, copy);
    return copy as Fields;
  };

  for (const patch of patches) {
    const path = ["value", ...patch.path];
    const last = String(path.pop());
    const parent = path.reduce(descend, root);
    if (patch.action === "set") setField(parent, last, patch.value);
    else if (!Object.hasOwn(parent, last)) throw unresolved();
    else if (patch.action === "remove") delete parent[last];
    else renames.set(parent, (renames.get(parent) ?? new Map()).set(last, patch.key));
  }

  // A renamed member keeps its place, so its object is rebuilt: once, however many of its keys change.
  for (const [fields, keys] of renames) {
    const members = Object.entries(fields);
    for (const [key] of members) delete fields[key];
    for (const [key, member] of members) setField(fields, keys.get(key) ?? key, member);
  }
  return root.value as Value;
}

/** Gives `target` the members of `source`, for the events that an agent lets a handler change only in place. */
export function overwrite(target: object, source: object): void {
  if (target === source) return;
  for (const key of Object.keys(target)) delete (target as Fields)[key];
  for (const [key, member] of Object.entries(source)) setField(target, key, member);
}
