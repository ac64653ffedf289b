// One instance of the component: calls into it under a time limit, and its tasks.
import type { Plugin as Exports } from "#component/plugin.js";
import type { Answer, Conclusion, Description, Instance, Need, Session, Task } from "./contract.ts";
import type { Port } from "./port.ts";
import { type Awaitable, type Steps, wait } from "./steps.ts";

const TIME_LIMIT_MS = 2000;
/** Large input gets more time, at a rate far below that of the slowest scan. */
const CHARACTERS_PER_MS = 2000;

/** The instance failed on something else, so this work has not been tried. */
export class Displaced extends Error {}

export type Meet = (need: Need) => Steps<Answer>;

function sizeOf(answer: Answer): number {
  if (answer.tag === "exit") return answer.val.output.length;
  return answer.tag === "bytes" ? answer.val.length : 0;
}

/** `exports` are those of jco's bindings. */
export function inThisProcess({ about, gateway, recovery }: Exports): Instance {
  return {
    ...recovery,
    description: about.describe(),
    open: (workplace, past) => gateway.Session.open(workplace, past),
  };
}

export class Running {
  /** After a trap or a time-out its memory is in an unknown state. */
  isLost = false;
  readonly #port: Port;
  readonly #instance: Instance;

  static *start(port: Port): Steps<Running> {
    return new Running(port, yield* wait(port.instantiate()));
  }

  private constructor(port: Port, instance: Instance) {
    this.#port = port;
    this.#instance = instance;
  }

  get description(): Description {
    return this.#instance.description;
  }

  /** Makes a call whose input is `characters` long. Throws what cost the instance, or `Displaced` if it was lost. */
  call<Result>(work: (instance: Instance) => Awaitable<Result>, characters = 0): Steps<Result> {
    const { withTimeLimit = (untimed) => untimed() } = this.#port;
    const limit = TIME_LIMIT_MS + Math.ceil(characters / CHARACTERS_PER_MS);
    return this.peek((instance) => withTimeLimit(() => work(instance), limit));
  }

  /** Like `call`, for what scans nothing and so is not worth a timer. */
  *peek<Result>(work: (instance: Instance) => Awaitable<Result>): Steps<Result> {
    if (this.isLost) throw new Displaced();
    try {
      return yield* wait(work(this.#instance));
    } catch (error) {
      // Calls that were queued behind the one at fault fail after it.
      if (this.isLost) throw new Displaced();
      this.close();
      throw error;
    }
  }

  close(): void {
    this.isLost = true;
    this.#instance.close?.();
  }

  /** Takes a task to its end. Throws like `call`. */
  *finish(session: Session, first: Task, characters: number, meet: Meet): Steps<Conclusion> {
    let task = first;
    while (task.tag === "waiting") {
      const { ticket, need } = task.val;
      const answer = yield* meet(need);
      task = yield* this.call(() => session.resume(ticket, answer), characters + sizeOf(answer));
    }
    return task.val;
  }
}
