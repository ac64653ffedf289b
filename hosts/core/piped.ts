// An instance that runs in another process. `host-harness/src/pipe/` is the other end, and describes the lines.
import type { Description, Instance, Session, Task } from "./contract.ts";

/** Shorter strings are not worth a line of their own. */
const MIN_LINE_CHARACTERS = 256;

export interface Pipe {
  /** Sends the lines of a call, and gives the line that answers. */
  exchange(lines: string[]): Promise<string>;
  close(): void;
}

/** Long strings without line breaks, which JSON documents are, follow the call unescaped. */
function linesOf(call: unknown[]): string[] {
  const following: string[] = [];
  const first = JSON.stringify(call, (_key, value) => {
    if (typeof value !== "string" || value.length < MIN_LINE_CHARACTERS || value.includes("\n")) return value;
    following.push(value);
    return { $: "line" };
  });
  return [first, ...following];
}

/** `onFailedOpen` throws what an `open` that cost the process should throw. */
export function piped(pipe: Pipe, description: Description, onFailedOpen: () => never): Instance {
  const remote =
    <Result>(name: string) =>
    async (...values: unknown[]): Promise<Result> =>
      JSON.parse(await pipe.exchange(linesOf([name, ...values])));
  const session: Session = {
    resume: remote("resume"),
    reviewCall: remote("review-call"),
    redactResult: remote("redact-result"),
    endCall: remote("end-call"),
    redactRecord: remote("redact-record"),
    redactRequest: remote("redact-request"),
    redactFile: remote("redact-file"),
    recall: remote("recall"),
    runCommand: remote("run-command"),
    lifecycle: remote("lifecycle"),
    status: remote("status"),
    completeCommand: remote("complete-command"),
  };
  return {
    description,
    async open(workplace, past) {
      const task = remote<Task>("open")({ ...workplace, spareKey: Array.from(workplace.spareKey) }, past);
      return [session, await task.catch(onFailedOpen)];
    },
    pieces: remote("pieces"),
    remedies: (value, subject, failed) => remote<never>("remedies")(value, subject, Array.from(failed)),
    close: () => pipe.close(),
  };
}
