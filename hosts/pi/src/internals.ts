// Where Pi has no event, one of its own methods is wrapped. It does not promise extensions any of them.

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
