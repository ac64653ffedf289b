// Messages and other entries on their way into the session log.
import type { ExtensionContext, MessageEndEvent, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Gateway } from "./gateway.ts";
import { isFields } from "./json.ts";
import { overwrite } from "./patches.ts";
import { redactOrWithhold, redactRecord } from "./withholding.ts";

type Message = MessageEndEvent["message"];
type Append = (entry: SessionEntry) => void;

/** Holds the log's own method, so that a reload replaces the wrapper and does not add another. */
const UNWRAPPED = Symbol.for("context-gateway.appendEntry");

/** Entries that hold text. A `custom` one is another extension's state, which a placeholder could break. */
const TEXT_ENTRIES = new Set(["compaction", "branch_summary", "custom_message", "session_info", "label"]);

/** It has yet to run, so withholding it would change the agent's work. */
const isToolCall = (part: unknown): boolean => isFields(part) && part.type === "toolCall";

function redacted(gateway: Gateway, message: Message): Message {
  const check = (fields: object) => {
    const json = gateway.toJson(fields);
    return gateway.redact((session) => session.redactMessage(json), json.length);
  };
  return redactOrWithhold(gateway, message, check, isToolCall);
}

export function redactMessage(gateway: Gateway, event: MessageEndEvent): { message: Message } | undefined {
  const message = redacted(gateway, event.message);
  return message === event.message ? undefined : { message };
}

/** Works in place, because Pi keeps these objects for later requests. */
function redactEntry(gateway: Gateway, entry: SessionEntry, ctx: ExtensionContext): void {
  const isShellRecord = entry.type === "message" && entry.message.role === "bashExecution";
  if (!isShellRecord && !TEXT_ENTRIES.has(entry.type)) return;
  gateway.start(ctx);
  if (isShellRecord) overwrite(entry.message, redacted(gateway, entry.message));
  else overwrite(entry, redactRecord(gateway, entry, "session-log"));
  gateway.updateUser(ctx);
}

/**
 * Redacts what Pi stores without a `message_end`: `!` commands and their output, summaries, names, and messages that
 * extensions add while idle.
 *
 * Only `!` has a hook, `user_bash`. It goes to the first extension that answers, and that one must run the command.
 * Answering would take the command away from a sandbox or a remote shell, and loading after one would miss its output.
 * So the command runs however Pi would run it, and its record is caught at the log with the others.
 */
export function guardLog(gateway: Gateway, ctx: ExtensionContext): void {
  const log = ctx.sessionManager as { [UNWRAPPED]?: Append; _appendEntry?: Append };
  const append = log[UNWRAPPED] ?? log._appendEntry;
  const guarded: Append = (entry, ...rest) => {
    redactEntry(gateway, entry, ctx);
    return append?.call(log, entry, ...rest);
  };
  // Pi does not promise extensions this method.
  if (!append || !Reflect.set(log, "_appendEntry", guarded)) {
    gateway.hostProblems.add("This Pi stores `!` output and summaries raw. They are still hidden in requests.");
  }
  Reflect.set(log, UNWRAPPED, append);
}
