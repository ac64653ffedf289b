// One instance of the component: calls into it under a time limit, and its tasks.
import type { Answer, Conclusion, Instance, Need, Session, Task } from "./contract.ts";
import type { Port } from "./port.ts";
import type { Steps } from "./steps.ts";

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

export class Running {
  /** After a trap or a time-out its memory is in an unknown state. */
  isLost = false;
  readonly #port: Port;
  readonly #instance: Instance;

  constructor(port: Port) {
    this.#port = port;
    this.#instance = port.instantiate();
  }

  /** Makes a call whose input is `characters` long. Throws what cost the instance, or `Displaced` if it was lost. */
  call<Result>(work: (instance: Instance) => Result, characters = 0): Result {
    const { withTimeLimit = (untimed) => untimed() } = this.#port;
    const limit = TIME_LIMIT_MS + Math.ceil(characters / CHARACTERS_PER_MS);
    return this.peek((instance) => withTimeLimit(() => work(instance), limit));
  }

  /** Like `call`, for what scans nothing and so is not worth a timer. */
  peek<Result>(work: (instance: Instance) => Result): Result {
    if (this.isLost) throw new Displaced();
    try {
      return work(this.#instance);
    } catch (error) {
      this.isLost = true;
      throw error;
    }
  }

  /** Takes a task to its end. Throws like `call`. */
  *finish(session: Session, first: Task, characters: number, meet: Meet): Steps<Conclusion> {
    let task = first;
    while (task.tag === "waiting") {
      const { ticket, need } = task.val;
      const answer = yield* meet(need);
      task = this.call(() => session.resume(ticket, answer), characters + sizeOf(answer));
    }
    return task.val;
  }
}
