// OpenCode's stored messages in the plugin's form, where a call and its result are messages of their own.
import type { Fields } from "../../core/json.ts";
import type { Message, OtherPart, Part } from "./opencode.ts";

/** A message for the plugin, and how to put a redacted copy of it back into the part that it came from. */
export interface View {
  message: Fields;
  writeBack(redacted: Fields): void;
}

/** A field of the message's first part. Undefined if the plugin has withheld the whole message. */
function firstOf<Value>({ content }: Fields, name: string): Value | undefined {
  return (content as Fields[] | undefined)?.[0]?.[name] as Value | undefined;
}

function textView<Name extends string>(frame: Fields, owner: { [key in Name]?: string }, name: Name): View[] {
  const text = owner[name];
  if (text === undefined) return [];
  const writeBack = (redacted: Fields): void => {
    owner[name] = firstOf<string>(redacted, "text") ?? "";
  };
  return [{ message: { ...frame, content: [{ type: "text", text }] }, writeBack }];
}

/**
 * Passes only the signatures of reasoning. From those the plugin notes which blocks an earlier change invalidates. It
 * drops them, and redacts unsigned reasoning, later, in the finished request.
 */
function reasoningViews(role: string, { metadata = {} }: OtherPart): View[] {
  const signatures = Object.values(metadata).flatMap((seals) => seals?.signature ?? seals?.redactedData ?? []);
  return signatures.map((signature) => ({
    message: { role, content: [{ type: "thinking", thinking: "", signature }] },
    writeBack() {},
  }));
}

export function viewsOfPart(role: string, part: Part): View[] {
  if (part.type === "reasoning") return reasoningViews(role, part);
  if (part.type !== "tool") return [...textView({ role }, part, "text"), ...textView({ role }, part, "prompt")];

  const { tool, callID, state } = part;
  const call: View = {
    message: { role, content: [{ type: "toolCall", id: callID, name: tool, arguments: state.input }] },
    writeBack(redacted) {
      state.input = firstOf<Fields>(redacted, "arguments") ?? {};
    },
  };
  const result = { role: "toolResult", toolCallId: callID, toolName: tool, isError: state.status === "error" };
  // Of a call that was interrupted, the model is shown the output so far.
  const partial = state.metadata?.interrupted ? textView(result, state.metadata as { output?: string }, "output") : [];
  return [call, ...textView(result, state, "output"), ...textView(result, state, "error"), ...partial];
}

export function viewsOf(messages: Message[]): View[] {
  return messages.flatMap(({ info, parts }) => parts.flatMap((part) => viewsOfPart(info.role, part)));
}
