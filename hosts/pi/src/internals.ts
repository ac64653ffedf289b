// Wraps Pi's internal methods where it has no event. They are not a public API, and may be missing.

/** False if there is no such method. A reload replaces the wrapper, and does not add another. */
export function wrapMethod<Args extends unknown[], Result>(
  target: unknown,
  name: string,
  wrap: (method: (...args: Args) => Result) => (...args: Args) => Result,
): boolean {
  const owner = Object(target);
  const unwrapped = Symbol.for(`context-gateway.${name}`);
  const method = owner[unwrapped] ?? owner[name];
  if (typeof method !== "function") return false;
  return Reflect.set(owner, unwrapped, method) && Reflect.set(owner, name, wrap(method.bind(owner)));
}
