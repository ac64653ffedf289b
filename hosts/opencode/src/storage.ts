// Tool parts on their way into OpenCode's database.
//
// No hook sees a failed tool's error, live output or a `!` command, and restoring changes the same arguments object
// that gets stored. Fixing a part afterwards is too late, because the `event` table keeps every version. But OpenCode
// copies each part with `structuredClone` as it stores it, so that function is wrapped.
import { type Fields, isFields } from "../../core/json.ts";
import { atOnce } from "../../core/steps.ts";
import type { Conversation } from "./conversations.ts";
import type { ToolPart, ToolState } from "./opencode.ts";

/** The model's own arguments, by the object that now holds the restored ones. */
const ownArguments = new WeakMap<Fields, Fields>();
let hasCaughtPart = false;

/** Call this before changing a call's arguments. */
export function keepOwnArguments(args: Fields): void {
  ownArguments.set(args, { ...args });
}

/** Warns if this OpenCode stores its parts in another way. Call it once one has been stored. */
export function checkStorageGuard({ gateway }: Conversation): void {
  if (hasCaughtPart) return;
  gateway.reportProblem("This OpenCode stores errors, live output and restored values raw. Requests still hide them.");
}

function redactOutput({ gateway }: Conversation, { callID, tool, state }: ToolPart): ToolState {
  const { status, title, metadata } = state;
  const name = status === "error" ? "error" : "output";
  // The rules that depend on the command apply only to `content`, so its live output is passed there too.
  const texts = [state[name] ?? "", ...(typeof metadata?.output === "string" ? [metadata.output] : [])];
  const call = { callId: callID, toolName: tool };
  const output = { content: texts.map((text) => ({ type: "text", text })), details: { title, metadata } };
  const outcome = status === "error" ? "failed" : "running";
  const { content, details } = atOnce(gateway.checkResult({ ...call, outcome }, output));
  const text = [content[0]?.text ?? "", gateway.takeNoteForModel(callID)].filter((part) => part !== undefined);
  return {
    ...state,
    ...(state[name] !== undefined && { [name]: text.join("\n\n") }),
    ...(title !== undefined && { title: details.title ?? "" }),
    ...(metadata !== undefined && { metadata: details.metadata ?? {} }),
  };
}

function redactState(conversation: Conversation, part: ToolPart): ToolState {
  const { gateway, openCalls } = conversation;
  const { callID, tool, state } = part;
  const hasEnded = state.status === "completed" || state.status === "error";
  // The model's calls start as pending, and the user's `!` commands do not. An unknown call that has already ended is
  // an old part being copied or pruned.
  const stage = openCalls.get(callID) ?? (hasEnded ? "checked" : state.status === "pending" ? "model" : "user");
  if (stage === "user" && !openCalls.has(callID)) gateway.noteCall({ id: callID, toolName: tool, input: state.input });
  openCalls.set(callID, stage);

  const isChecked = stage === "checked" && state.status === "completed";
  const hasOutput = hasEnded || state.metadata !== undefined;
  const redacted = hasOutput && !isChecked ? redactOutput(conversation, part) : state;
  const input = stage === "user" ? atOnce(gateway.redactRecord(state.input, "session-log")) : state.input;
  if (hasEnded) openCalls.delete(callID);
  return { ...redacted, input: ownArguments.get(input) ?? input };
}

export function guardStorage(conversationOf: (sessionID: string) => Conversation): void {
  const clone = globalThis.structuredClone;
  globalThis.structuredClone = <Value>(value: Value, options?: StructuredSerializeOptions): Value => {
    const isPart = isFields(value) && typeof value.sessionID === "string" && typeof value.messageID === "string";
    hasCaughtPart ||= isPart;
    if (!isPart || value.type !== "tool" || !isFields(value.state)) return clone(value, options);
    const part = value as unknown as ToolPart;
    return clone({ ...value, state: redactState(conversationOf(part.sessionID), part) }, options);
  };
}
