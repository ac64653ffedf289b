// Messages and other entries on their way into the session log.
import { chmodSync } from "node:fs";
import type { ExtensionContext, MessageEndEvent, SessionEntry } from "@earendil-works/pi-coding-agent";
import { orNothing } from "../../core/errors.ts";
import type { Gateway } from "../../core/gateway.ts";
import { overwrite } from "../../core/patches.ts";
import { atOnce } from "../../core/steps.ts";
import { wrapMethod } from "./internals.ts";

export async function redactMessage(
  gateway: Gateway,
  event: MessageEndEvent,
): Promise<Pick<MessageEndEvent, "message"> | undefined> {
  const message = await gateway.redactRecord(event.message, "session-log");
  return message === event.message ? undefined : { message };
}

/** Works in place, on an entry's message too, because Pi keeps these objects for later requests. */
function redactEntry(gateway: Gateway, entry: SessionEntry): void {
  const redacted = atOnce(gateway.redactRecord(entry, "session-log"));
  if (redacted === entry) return;
  if ("message" in entry && "message" in redacted) {
    overwrite(entry.message, redacted.message);
    redacted.message = entry.message;
  }
  overwrite(entry, redacted);
}

/**
 * Redacts every entry as it is stored, since many have no `message_end`: `!` commands and their output, summaries,
 * names, and what extensions add. It also makes the log private, because the model's tool arguments stay raw there.
 *
 * Only `!` has a hook, `user_bash`. It goes to the first extension that answers, and that one must run the command.
 * Answering would take the command away from a sandbox or a remote shell, and loading after one would miss its output.
 * So the command runs however Pi would run it, and its record is caught at the log with the others.
 */
export function guardLog(gateway: Gateway, { sessionManager: log }: ExtensionContext, onStored: () => void): void {
  let privateFile: string | undefined;
  const makePrivate = (): void => {
    const file = log.getSessionFile();
    if (!file || file === privateFile) return;
    // Pi creates the file only once there is a conversation.
    orNothing(() => {
      chmodSync(file, 0o600);
      privateFile = file;
    });
  };
  makePrivate();

  const isGuarded = wrapMethod<[SessionEntry], void>(log, "_appendEntry", (append) => (entry, ...rest) => {
    redactEntry(gateway, entry);
    append(entry, ...rest);
    makePrivate();
    onStored();
  });
  if (!isGuarded)
    gateway.reportProblem("This Pi stores `!` output and summaries raw. They are still hidden in requests.");
}
