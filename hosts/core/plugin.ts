// One session of the plugin, on whichever instance is alive.
import type {
  Answer,
  Conclusion,
  Description,
  Instance,
  Mode,
  Need,
  Notice,
  Session,
  Task,
  ToolCall,
} from "./contract.ts";
import { Displaced, Running } from "./instance.ts";
import { snapshot } from "./json.ts";
import { type Opened, Opener, type Place } from "./opening.ts";
import { type Patch, toPatches } from "./patches.ts";
import { Interrupted, type Port } from "./port.ts";
import { type Awaitable, run, type Steps, wait } from "./steps.ts";

/** How often an event is reported again whose instance was lost to another. */
const MAX_DISPLACEMENTS = 8;

/** No instance will start, so nothing can be checked. */
export class Unavailable extends Error {
  constructor(cause: unknown) {
    super(`the plugin does not start (${cause instanceof Error ? cause.message : cause})`);
  }
}

export type Event = (session: Session) => Awaitable<Task>;

/** Answers the needs that only the agent can. Nothing for any other. */
export type Help = (need: Need) => Awaitable<Answer> | undefined;

/** The result, or nothing if the plugin failed on the way. Throws `Unavailable`. */
export function* attempt<Result>(steps: Steps<Result>): Steps<Result | undefined> {
  try {
    return yield* steps;
  } catch (error) {
    if (error instanceof Unavailable) throw error;
    return undefined;
  }
}

/** Throws if the event's value may not go on. */
export function editsOf({ decision }: Conclusion): Patch[] {
  if (decision.tag !== "proceed") throw new Error("the value was not checked");
  return toPatches(decision.val);
}

export class Plugin {
  /** Differs whenever text that was checked before could now come out differently. */
  revision = "";
  footer = "";
  /** The line for the system prompt. Nothing while the firewall is off. */
  placeholderNote: string | undefined;
  /** What the user has yet to be told. */
  readonly notices: Notice[] = [];
  /** Why the last start failed, if it did. */
  startError: Unavailable | undefined;

  // What an instance that replaces another is told.
  readonly calls = new Map<string, ToolCall>();
  mode: Mode | undefined;
  readonly #history: () => Iterable<object>;
  /** The placeholders found so far, oldest first. Some are in requests only, and so in no history. */
  readonly #found = new Set<string>();
  #hasFailed = false;

  readonly #port: Port;
  readonly #opener: Opener;
  #description: Description | undefined;
  #opened: Opened | undefined;
  #opening: Promise<unknown> | undefined;
  #losses = 0;

  constructor(port: Port, place: Place, history: () => Iterable<object>) {
    this.#port = port;
    this.#opener = new Opener(port, place);
    this.#history = history;
  }

  /** Throws `Unavailable` until an instance has started. */
  get description(): Description {
    if (!this.#description) throw this.startError ?? new Unavailable("it has not been opened");
    return this.#description;
  }

  get isOpen(): boolean {
    return this.#opened !== undefined;
  }

  /** A copy of the value that JSON can carry. One that is too deep stays too deep, so the plugin refuses it. */
  snapshot(value: unknown): unknown {
    return snapshot(value, this.description.limits.nestingDepth + 1);
  }

  toJson(value: unknown): string {
    return JSON.stringify(this.snapshot(value)) ?? "null";
  }

  /** Opens the session, unless it is open. Throws `Unavailable`. */
  *open(): Steps<Opened> {
    while (this.#opening) yield* wait(this.#opening);
    if (this.#opened) return this.#opened;
    const opened = run(this.#reopen());
    if (opened instanceof Promise) {
      const forget = (): void => {
        this.#opening = undefined;
      };
      this.#opening = opened.then(forget, forget);
    }
    return yield* wait(opened);
  }

  /**
   * Reports an event whose input is `characters` long, and does what its task needs. Throws `Unavailable`, or the trap
   * or time-out that cost the instance.
   */
  report(event: Event, characters = 0, help?: Help): Steps<Conclusion> {
    const opener = this.#opener;
    function* meet(need: Need): Steps<Answer> {
      const answer = help?.(need);
      return yield* answer ? wait(answer) : opener.meet(need);
    }
    return this.#onLiveInstance(function* ({ running, session }, takeNote) {
      const task = yield* running.call(() => event(session), characters);
      return takeNote(yield* running.finish(session, task, characters, meet));
    });
  }

  /** Reports a `redact-*` event. Also throws if its value was not checked. */
  *redact(event: Event, characters: number): Steps<Patch[]> {
    return editsOf(yield* this.report(event, characters));
  }

  /** Makes a call that is no event. Throws like `report`. */
  query<Result>(work: (instance: Instance) => Awaitable<Result>, characters: number): Steps<Result> {
    return this.#onLiveInstance(({ running }) => running.call(work, characters));
  }

  /** For a question that scans nothing. Nothing if the session is not open. */
  *peek<Result>(work: (session: Session) => Awaitable<Result>): Steps<Result | undefined> {
    const opened = this.#opened;
    if (!opened) return undefined;
    try {
      return yield* opened.running.peek(() => work(opened.session));
    } catch (error) {
      this.#noteLoss(opened, error);
      return undefined;
    }
  }

  /** Ends the instance. A later event would start another. */
  close(): void {
    const opened = this.#opened;
    opened?.running.close();
    if (opened) this.#noteLoss(opened, new Interrupted());
  }

  *#onLiveInstance<Result>(
    work: (opened: Opened, takeNote: (conclusion: Conclusion) => Conclusion) => Steps<Result>,
  ): Steps<Result> {
    for (let displacements = 0; ; ) {
      const opened = yield* this.open();
      try {
        return yield* work(opened, (conclusion) => this.#takeNote(conclusion));
      } catch (error) {
        this.#noteLoss(opened, error);
        const isInnocent =
          error instanceof Interrupted || (error instanceof Displaced && displacements++ < MAX_DISPLACEMENTS);
        if (!isInnocent) throw error;
      }
    }
  }

  #noteLoss(opened: Opened, cause: unknown): void {
    if (opened !== this.#opened || !opened.running.isLost) return;
    this.#opened = undefined;
    this.#hasFailed = !(cause instanceof Interrupted);
    this.revision = `${++this.#losses}`;
  }

  /** Keeps what every conclusion has for the user and for a restart. */
  #takeNote(conclusion: Conclusion): Conclusion {
    this.revision = `${this.#losses}.${conclusion.revision}`;
    this.footer = conclusion.footer ?? this.footer;
    this.notices.push(...conclusion.notices);
    for (const { placeholder } of conclusion.findings) this.#found.add(placeholder);
    for (const oldest of this.#found) {
      if (this.#found.size <= this.description.limits.rememberedPlaceholders) break;
      this.#found.delete(oldest);
    }
    return conclusion;
  }

  *#reopen(): Steps<Opened> {
    try {
      const running = yield* Running.start(this.#port);
      this.#description = running.description;
      const entries = Array.from(this.#history(), (entry) => this.toJson(entry));
      if (this.#found.size > 0) entries.push([...this.#found].join(" "));
      const past = { entries, calls: [...this.calls.values()], mode: this.mode, hasFailed: this.#hasFailed };
      const opened = yield* this.#opener.open(past, running);
      this.placeholderNote = (yield* opened.running.peek(() => opened.session.status())).placeholderNote;
      for (const conclusion of opened.conclusions.splice(0)) this.#takeNote(conclusion);
      this.startError = undefined;
      this.#opened = opened;
      return opened;
    } catch (error) {
      this.startError = error instanceof Unavailable ? error : new Unavailable(error);
      throw this.startError;
    }
  }
}
