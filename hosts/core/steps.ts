// Work that does I/O, written once for ports that answer at once and for those that answer later. Pi stores entries
// from synchronous code, and a Claude Code mod can only read files asynchronously.

export type Awaitable<Value> = Value | Promise<Value>;

/** Written like an async function, with `yield* wait(x)` in place of `await x`. */
export type Steps<Result> = Generator<unknown, Result, unknown>;

export function* wait<Value>(value: Awaitable<Value>): Steps<Value> {
  return (yield value) as Value;
}

function isPending(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** The result itself if no step had to wait, and otherwise a promise of it. */
export function run<Result>(steps: Steps<Result>, next = steps.next()): Awaitable<Result> {
  while (!next.done && !isPending(next.value)) next = steps.next(next.value);
  if (next.done) return next.value;
  return Promise.resolve(next.value).then(
    (value) => run(steps, steps.next(value)),
    (error) => run(steps, steps.throw(error)),
  );
}

/** For a host whose port answers at once, where it cannot wait. */
export function atOnce<Value>(value: Awaitable<Value>): Value {
  if (isPending(value)) throw new Error("the port did not answer at once");
  return value as Value;
}
