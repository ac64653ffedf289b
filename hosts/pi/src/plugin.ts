// Runs the component: one session on one instance, under a time limit, replaced when it traps.
import { readFileSync } from "node:fs";
import { createContext, Script } from "node:vm";
import { instantiate } from "#component/plugin.js";
import type { Description, Instance, Session } from "./contract.ts";

const TIME_LIMIT_MS = 2000;
/** Large input gets more time, at a rate far below that of the slowest scan. */
const CHARACTERS_PER_MS = 2000;
/** Opening reads files and the whole history, and giving up on it stops every request. */
const OPEN_TIME_LIMIT_MS = 30_000;

/** No instance will start, so nothing can be checked. */
class Unavailable extends Error {
  constructor(cause: unknown) {
    super(`the plugin does not start (${cause instanceof Error ? cause.message : cause})`);
  }
}

/** The plugin answered with one of the errors that the WIT declares, and is still usable. */
export class Rejection<Payload = unknown> extends Error {
  readonly payload: Payload;

  constructor(payload: Payload) {
    super("the plugin rejected its input");
    this.payload = payload;
  }
}

const coreModules = new Map<string, WebAssembly.Module>();

function coreModule(name: string): WebAssembly.Module {
  const module = coreModules.get(name) ?? new WebAssembly.Module(readFileSync(new URL(name, import.meta.url)));
  coreModules.set(name, module);
  return module;
}

/**
 * jco's glue tries `WebAssembly.promising` on each export and discards the result. Where Node lacks it, V8 parses the
 * glue again to word each error, which is most of the time that opening takes.
 */
const engine: typeof WebAssembly = Object.create(WebAssembly, { promising: { value: (call: unknown) => call } });

const sandbox = createContext({});
const runWork = new Script("work()");

/** A script's time limit is the only thing that stops a spinning module on this thread. */
function withTimeLimit<Result>(work: () => Result, timeout: number): Result {
  sandbox.work = work;
  try {
    return runWork.runInContext(sandbox, { timeout, displayErrors: false });
  } finally {
    sandbox.work = undefined;
  }
}

export type Work<Result> = (session: Session, instance: Instance) => Result;

export class Plugin {
  /** How many instances have been lost. What one of them answered does not hold for the next. */
  failures = 0;
  readonly #open: (instance: Instance) => Session;
  #running: { instance: Instance; session: Session; description: Description } | undefined;

  /** `open` brings a fresh instance to where the session stands. */
  constructor(open: (instance: Instance) => Session) {
    this.#open = open;
  }

  /** Throws `Unavailable`. */
  get description(): Description {
    return this.#start().description;
  }

  /**
   * Runs calls into the plugin, whose input is `characters` long. Throws `Unavailable`, a `Rejection`, or the trap
   * or time-out that cost the instance.
   */
  call<Result>(work: Work<Result>, characters = 0): Result {
    const timeout = TIME_LIMIT_MS + Math.ceil(characters / CHARACTERS_PER_MS);
    return this.peek((session, instance) => withTimeLimit(() => work(session, instance), timeout));
  }

  /** Like `call`, for calls that scan nothing and so are not worth a timer. */
  peek<Result>(work: Work<Result>): Result {
    const { instance, session } = this.#start();
    try {
      return work(session, instance);
    } catch (error) {
      if (instance._util.isComponentError(error)) throw new Rejection(error.payload);
      this.#running = undefined;
      this.failures++;
      throw error;
    }
  }

  /** Like `call`, for stages that fail open: gives nothing in place of an error. */
  attempt<Result>(work: Work<Result>, characters = 0): Result | undefined {
    return orNothing(() => this.call(work, characters));
  }

  /**
   * Runs `work` on each text under one timer, which costs more than a short scan. Gives the indexes of those on which
   * the plugin failed, at the cost of one failure each. Throws `Unavailable`.
   */
  callOnEach(texts: string[], work: (session: Session, text: string) => void): number[] {
    const failed: number[] = [];
    for (let next = 0; next < texts.length; next++) {
      const characters = texts.slice(next).reduce((sum, text) => sum + text.length, 0);
      try {
        this.call((session) => {
          for (; next < texts.length; next++) work(session, texts[next] as string);
        }, characters);
      } catch (error) {
        if (error instanceof Unavailable) throw error;
        failed.push(next);
      }
    }
    return failed;
  }

  #start() {
    try {
      this.#running ??= this.#instantiate();
      return this.#running;
    } catch (error) {
      throw new Unavailable(error);
    }
  }

  #instantiate() {
    const instance = instantiate(coreModule, {}, undefined, { shim: { globals: { WebAssembly: engine } } });
    const session = withTimeLimit(() => this.#open(instance), OPEN_TIME_LIMIT_MS);
    return { instance, session, description: instance.about.describe() };
  }
}

/** The result, or nothing if getting it throws. */
export function orNothing<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch {
    return undefined;
  }
}
