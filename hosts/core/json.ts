// An agent's values as the plugin sees them. They are open-ended, and may hold what JSON cannot carry.

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Sets a member, even one named `__proto__`. */
export function setField(target: object, key: string | number, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
}

/** What `JSON.stringify` would write in the value's place, with `null` for binary data and big integers. */
export function asWritten(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return typeof value === "bigint" ? null : value;
  if (ArrayBuffer.isView(value)) return null;
  if (value instanceof String) return value.valueOf();
  return "toJSON" in value && typeof value.toJSON === "function" ? value.toJSON() : value;
}

/**
 * A deep copy that `JSON.stringify` accepts. It shares the value's strings, so it is cheap to make and to keep.
 * A cycle becomes `null`, and so does whatever is nested deeper than `maxDepth`.
 */
export function snapshot(value: unknown, maxDepth: number): unknown {
  const ancestors = new Set<object>();
  const copy = (original: unknown): unknown => {
    const node = asWritten(original);
    if (typeof node !== "object" || node === null) return node;
    if (ancestors.has(node)) return null;
    if (ancestors.size >= maxDepth) return null;
    ancestors.add(node);
    const result = Array.isArray(node)
      ? node.map(copy)
      : Object.fromEntries(Object.entries(node).map(([key, member]) => [key, copy(member)]));
    ancestors.delete(node);
    return result;
  };
  return copy(value);
}

/** Whether the value would give this snapshot again. Much faster than serialising it. */
export function matchesSnapshot(earlier: unknown, value: unknown): boolean {
  const node = asWritten(value);
  if (typeof earlier !== "object" || earlier === null) return earlier === node;
  if (Array.isArray(earlier)) {
    return (
      Array.isArray(node) &&
      node.length === earlier.length &&
      earlier.every((element, index) => matchesSnapshot(element, node[index]))
    );
  }
  if (!isFields(node)) return false;
  const keys = Object.keys(node);
  let count = 0;
  for (const key in earlier) {
    if (key !== keys[count++] || !matchesSnapshot((earlier as Fields)[key], node[key])) return false;
  }
  return count === keys.length;
}
