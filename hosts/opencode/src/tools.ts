// Tool calls and their results.
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Fields } from "../../core/json.ts";
import { overwrite } from "../../core/patches.ts";
import type { Inquiry } from "../../core/reviews.ts";
import type { Conversation } from "./conversations.ts";
import type { CallInfo, ToolOutput } from "./opencode.ts";
import { keepOwnArguments } from "./storage.ts";

/** The text for the model, if the call must not run. */
export async function reviewCall(
  { gateway, instance }: Conversation,
  { callID: id, tool: toolName }: CallInfo,
  args: Fields,
  ask: Inquiry["ask"],
): Promise<string | undefined> {
  // Only a shell expands `~`.
  const expand = (path: string): string => (toolName === "bash" ? path.replace(/^~(?=\/|$)/, homedir) : path);
  const inquiry = { resolve: (path: string) => resolve(instance.directory, expand(path)), ask };
  const verdict = await gateway.reviewCall({ id, toolName, input: args }, inquiry);
  if (verdict.refusal !== undefined || verdict.input === args) return verdict.refusal;
  keepOwnArguments(args);
  overwrite(args, verdict.input);
  return undefined;
}

export async function checkResult(conversation: Conversation, info: CallInfo, result: ToolOutput): Promise<void> {
  const { output, title, metadata, content, structuredContent } = result;
  const outcome = metadata?.exit ? "failed" : "succeeded";
  const call = { callId: info.callID, toolName: info.tool, outcome } as const;
  const checked = await conversation.gateway.checkResult(call, {
    content: content ?? [{ type: "text", text: output }],
    details: { title, metadata },
    structuredContent,
  });
  const note = conversation.gateway.takeNoteForModel(info.callID);
  const parts = note === undefined ? checked.content : [...checked.content, { type: "text", text: note }];
  if (content) Object.assign(result, { content: parts, structuredContent: checked.structuredContent });
  else result.output = parts.map((part) => (part as { text: string }).text).join("\n\n");
  Object.assign(result, { title: checked.details.title ?? "", metadata: checked.details.metadata ?? {} });
  conversation.openCalls.set(info.callID, "checked");
}
