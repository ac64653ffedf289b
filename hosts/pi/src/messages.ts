// Messages on their way into the session log.
import type { ExtensionContext, MessageEndEvent, SessionManager } from "@earendil-works/pi-coding-agent";
import type { Gateway } from "./gateway.ts";
import { isFields } from "./json.ts";
import { overwrite } from "./patches.ts";
import { redactOrWithhold } from "./withholding.ts";

type Message = MessageEndEvent["message"];
type Append = SessionManager["appendMessage"];

/** Holds the log's own `appendMessage`, so that a reload replaces the wrapper and does not add another. */
const UNWRAPPED = Symbol.for("context-gateway.appendMessage");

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

/**
 * Redacts `!` commands and their output, which Pi stores without a `message_end`.
 *
 * Their one hook, `user_bash`, goes to the first extension that answers, and that one must run the command. Answering
 * would take the command away from a sandbox or a remote shell, and loading after one would miss its output. So the
 * command runs however Pi would run it, and its record is caught at the log.
 */
export function guardShellOutput(gateway: Gateway, ctx: ExtensionContext): void {
  const log = ctx.sessionManager as SessionManager & { [UNWRAPPED]?: Append };
  const append = log[UNWRAPPED] ?? log.appendMessage;
  const guarded: Append = (message, ...rest) => {
    if (message.role === "bashExecution") {
      overwrite(message, redacted(gateway, message));
      gateway.updateUser(ctx);
    }
    return append.call(log, message, ...rest);
  };
  // Pi does not promise extensions this method.
  if (typeof append !== "function" || !Reflect.set(log, "appendMessage", guarded)) {
    gateway.hostProblems.add("This Pi stores `!` commands and their output raw. They are still hidden in requests.");
  }
  Reflect.set(log, UNWRAPPED, append);
}
