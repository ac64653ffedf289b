// Runs the component: one session on one instance, under a time limit, replaced when it traps.
import type { Description, Finding, Instance, Redaction, Session } from "./contract.ts";
import { orNothing } from "./errors.ts";
import { snapshot } from "./json.ts";
import { type Patch, toPatches } from "./patches.ts";
import { type Port, Starved } from "./port.ts";

const TIME_LIMIT_MS = 2000;
/** Large input gets more time, at a rate far below that of the slowest scan. */
const CHARACTERS_PER_MS = 2000;
/** Opening reads the whole history, and giving up on it stops every request. */
const OPEN_TIME_LIMIT_MS = 30_000;

/** No instance will start, so nothing can be checked. */
export class Unavailable extends Error {
  constructor(cause: unknown) {
    super(`the plugin does not start (${cause instanceof Error ? cause.message : cause})`);
  }
}

export type Work<Result> = (session: Session, instance: Instance) => Result;

export class Plugin {
  /** How many instances have been lost. What one of them answered does not hold for the next. */
  generation = 0;
  /** How many of those were the plugin's fault, and not a busy machine's. */
  failures = 0;
  readonly #port: Port;
  readonly #open: (instance: Instance) => Session;
  /** The placeholders found so far, oldest first. Some are in requests only, and so in no history. */
  readonly #found = new Set<string>();
  #description: Description | undefined;
  #instance: Instance | undefined;
  #session: Session | undefined;

  /** `open` brings a fresh instance to where the session stands. */
  constructor(port: Port, open: (instance: Instance) => Session) {
    this.#port = port;
    this.#open = open;
  }

  /** Needs no session. Throws `Unavailable`. */
  get description(): Description {
    this.#description ??= this.#starting((instance) => instance.about.describe());
    return this.#description;
  }

  /** Differs whenever text that was checked before could now come out differently. */
  get revision(): string {
    const revision = this.peek((session) => session.revision());
    return `${this.generation}.${revision}`;
  }

  /** A copy of the value that JSON can carry. One that is too deep stays too deep, so the plugin refuses it. */
  snapshot(value: unknown): unknown {
    return snapshot(value, this.description.limits.nestingDepth + 1);
  }

  toJson(value: unknown): string {
    return JSON.stringify(this.snapshot(value)) ?? "null";
  }

  /**
   * Runs calls into the plugin, whose input is `characters` long. Throws `Unavailable`, an error that the WIT
   * declares, or the trap or time-out that cost the instance.
   */
  call<Result>(work: Work<Result>, characters = 0): Result {
    const limit = TIME_LIMIT_MS + Math.ceil(characters / CHARACTERS_PER_MS);
    for (;;) {
      try {
        return this.peek((session, instance) => this.#timed(() => work(session, instance), limit));
      } catch (error) {
        if (!(error instanceof Starved)) throw error;
      }
    }
  }

  /** Like `call`, for calls that scan nothing and so are not worth a timer. */
  peek<Result>(work: Work<Result>): Result {
    this.#session ??= this.#starting((instance) => this.#timed(() => this.#reopen(instance), OPEN_TIME_LIMIT_MS));
    const instance = this.#instance as Instance;
    try {
      return work(this.#session, instance);
    } catch (error) {
      if (instance._util.isComponentError(error)) throw error;
      this.#instance = this.#session = undefined;
      this.generation++;
      if (!(error instanceof Starved)) this.failures++;
      throw error;
    }
  }

  /** Like `call`, for stages that fail open: gives nothing in place of an error. */
  attempt<Result>(work: Work<Result>, characters = 0): Result | undefined {
    return orNothing(() => this.call(work, characters));
  }

  /** Makes one `redact-*` call and notes what it found. Throws if the input was not checked. */
  redact(work: Work<Redaction>, characters: number): Patch[] {
    const { edits, findings } = this.call(work, characters);
    this.note(findings);
    return toPatches(edits);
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

  /** Keeps the findings' placeholders for the next instance. */
  note(findings: Finding[]): void {
    for (const { placeholder } of findings) this.#found.add(placeholder);
    for (const oldest of this.#found) {
      if (this.#found.size <= this.description.limits.rememberedPlaceholders) break;
      this.#found.delete(oldest);
    }
  }

  #reopen(instance: Instance): Session {
    const session = this.#open(instance);
    session.recall([...this.#found].join(" "));
    return session;
  }

  #timed<Result>(work: () => Result, milliseconds: number): Result {
    return this.#port.withTimeLimit ? this.#port.withTimeLimit(work, milliseconds) : work();
  }

  #starting<Result>(work: (instance: Instance) => Result): Result {
    for (;;) {
      try {
        this.#instance ??= this.#port.instantiate();
        return work(this.#instance);
      } catch (error) {
        this.#instance = undefined;
        if (!(error instanceof Starved)) throw new Unavailable(error);
      }
    }
  }
}
