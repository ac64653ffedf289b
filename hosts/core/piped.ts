// An instance that runs in another process. `host-harness/src/pipe/` is the other end, and describes the lines.
import type { Description, Instance, Session, Task } from "./contract.ts";

export interface Pipe {
  exchange(line: string): Promise<string>;
  close(): void;
}

/** `onFailedOpen` throws what an `open` that cost the process should throw. */
export function piped(pipe: Pipe, description: Description, onFailedOpen: () => never): Instance {
  const remote =
    <Result>(name: string) =>
    async (...values: unknown[]): Promise<Result> =>
      JSON.parse(await pipe.exchange(JSON.stringify([name, ...values])));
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
