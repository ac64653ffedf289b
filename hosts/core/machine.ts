// Meets the plugin's needs for files, git, randomness and the clock.
import type { Answer, Need } from "./contract.ts";
import { reasonOf } from "./errors.ts";
import type { Port } from "./port.ts";
import { type Steps, wait } from "./steps.ts";

export const NOTHING: Answer = { tag: "nothing" };

/** Never throws. */
export function* meetNeed(port: Port, need: Need): Steps<Answer> {
  try {
    return yield* carryOut(port, need);
  } catch (error) {
    return { tag: "failed", val: reasonOf(error) };
  }
}

function* carryOut(port: Port, need: Need): Steps<Answer> {
  switch (need.tag) {
    case "read":
      return yield* wait(port.read(need.val.path, need.val.maxBytes));
    case "locate":
      return { tag: "path", val: yield* wait(port.realPath(need.val)) };
    case "save": {
      const { path, contents, replaces } = need.val;
      yield* wait(replaces ? port.replace(path, contents) : port.createPrivate(path, contents));
      return NOTHING;
    }
    case "remove":
      yield* wait(port.remove(need.val));
      return NOTHING;
    case "git":
      return { tag: "exit", val: yield* wait(port.git(need.val)) };
    case "random":
      return { tag: "bytes", val: yield* wait(port.randomBytes(need.val)) };
    case "clock":
      return { tag: "time", val: BigInt(Math.floor(Date.now() / 1000)) };
    default:
      throw new Error("this host cannot do that");
  }
}
