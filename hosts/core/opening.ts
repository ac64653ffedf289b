// Opens the session on a fresh instance, without the files and entries that the plugin fails on.
import type { Answer, Conclusion, Need, Past, Session, Workplace } from "./contract.ts";
import { Running } from "./instance.ts";
import { meetNeed } from "./machine.ts";
import { Interrupted, type Port } from "./port.ts";
import { type Steps, wait } from "./steps.ts";

const KEY_BYTES = 32;

/** One for the whole process, so that placeholders outlast a reload or a fork. */
let spareKey: Uint8Array | undefined;

export type Place = Pick<Workplace, "agent" | "agentVersion" | "directory">;

export interface Opened {
  running: Running;
  session: Session;
  conclusions: Conclusion[];
}

const optionalPath = (need: Need): string | undefined =>
  need.tag === "read" && need.val.isOptional ? need.val.path : undefined;

export class Opener {
  readonly #port: Port;
  readonly #place: Place;
  /** The paths and the entries on which the plugin has failed. */
  readonly #harmful = new Set<string>();
  /** Read once, so that an instance which replaces another works as that one did. */
  #workplace: Workplace | undefined;

  constructor(port: Port, place: Place) {
    this.#port = port;
    this.#place = place;
  }

  /** `spare` is an instance that has no session yet. Throws if nothing can be left out that would help. */
  *open(past: Past, spare?: Running): Steps<Opened> {
    this.#workplace ??= yield* this.#describeWorkplace();
    for (let fresh = spare; ; fresh = undefined) {
      const entries = past.entries.filter((entry) => !this.#harmful.has(entry));
      const hasFailed = past.hasFailed || this.#harmful.size > 0;
      try {
        return yield* this.#openWith({ ...past, entries, hasFailed }, fresh);
      } catch (error) {
        if (entries.length === 0) throw error;
      }
      const opened = yield* this.#openWith({ ...past, entries: [], hasFailed: true });
      if (yield* this.#recallEach(opened, entries)) return opened;
    }
  }

  /** As `meetNeed`, but a file that has cost an instance is not read again. */
  *meet(need: Need): Steps<Answer> {
    if (this.#harmful.has(optionalPath(need) ?? "")) return { tag: "failed", val: "the plugin failed on it" };
    return yield* meetNeed(this.#port, need);
  }

  *#describeWorkplace(): Steps<Workplace> {
    const variables = Object.entries(yield* wait(this.#port.environment()));
    const environment = variables.map(([name, value]): [string, string] => [name, value ?? ""]);
    const home = yield* wait(this.#port.home());
    spareKey ??= yield* wait(this.#port.randomBytes(KEY_BYTES));
    return { ...this.#place, home, environment, isLive: true, spareKey };
  }

  *#openWith(past: Past, spare?: Running): Steps<Opened> {
    const running = spare ?? (yield* Running.start(this.#port));
    const characters = [...past.entries, ...past.calls.map(({ input }) => input)].reduce(
      (sum, text) => sum + text.length,
      0,
    );
    let lastFile: string | undefined;
    try {
      const workplace = this.#workplace as Workplace;
      const [session, task] = yield* running.call((instance) => instance.open(workplace, past), characters);
      const conclusion = yield* running.finish(session, task, characters, (need) => {
        lastFile = optionalPath(need);
        return this.meet(need);
      });
      return { running, session, conclusions: [conclusion] };
    } catch (error) {
      if (error instanceof Interrupted) return yield* this.#openWith(past);
      if (lastFile === undefined || this.#harmful.has(lastFile)) throw error;
      this.#harmful.add(lastFile);
      return yield* this.#openWith({ ...past, hasFailed: true });
    }
  }

  /** False if one of them cost the instance. */
  *#recallEach({ running, session, conclusions }: Opened, entries: string[]): Steps<boolean> {
    for (const entry of entries) {
      try {
        const task = yield* running.call(() => session.recall([entry]), entry.length);
        conclusions.push(yield* running.finish(session, task, entry.length, (need) => this.meet(need)));
      } catch (error) {
        if (!(error instanceof Interrupted)) this.#harmful.add(entry);
        return false;
      }
    }
    return true;
  }
}
