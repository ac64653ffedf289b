// A script's time limit is the only thing that stops a spinning module on this thread. It goes by the wall clock, so
// the processor time that the work got tells a spin from a busy or suspended machine.
import { type Context, createContext, Script } from "node:vm";
import { Interrupted } from "../port.ts";

/** An idle machine gives the work its processor time well within this much more on the clock. */
const HEADROOM = 1.5;
/** A stopped instance is lost, so after one such loss all work gets this much longer. */
const SLOWDOWN = 4;

let runner: { sandbox: Context; script: Script } | undefined;
let patience = HEADROOM;

function processorMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

export function withTimeLimit<Result>(work: () => Result, milliseconds: number): Result {
  runner ??= { sandbox: createContext({}), script: new Script("work()") };
  const { sandbox, script } = runner;
  const before = processorMs();
  sandbox.work = work;
  try {
    return script.runInContext(sandbox, { timeout: Math.ceil(milliseconds * patience), displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    const used = processorMs() - before;
    if (used < milliseconds) {
      patience *= SLOWDOWN;
      throw new Interrupted();
    }
    patience = Math.max(HEADROOM, (patience * HEADROOM * milliseconds) / used);
    throw error;
  } finally {
    sandbox.work = undefined;
  }
}
