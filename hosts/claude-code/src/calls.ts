// A tool call: its placeholders before it runs, and its record afterwards.

import { type Conversation, conversationOf } from "./conversation.ts";
import { type Answer, type Engine, type Input, MOD_NAME, type Next, type ToolAnswer, type ToolCall } from "./engine.ts";
import { cleanLongResults } from "./long-results.ts";
import { isAbsolute, join } from "./paths.ts";
import { ask } from "./question.ts";
import { passOn } from "./restoring.ts";
import { updateUser } from "./screen.ts";
import { overwritesUnseen } from "./subagent-files.ts";

/** As Claude Code's file tools take a path. */
async function resolve($: Engine, spelled: string): Promise<string> {
  const path = spelled.trim();
  if (path.startsWith("~/")) return join((await $.env.get("HOME")) ?? "", path.slice(2));
  return isAbsolute(path) ? path : join(await $.session.cwd(), path);
}

/** An error has no record, and its text can be changed only as it is stored. */
async function checkRecord({ gateway, calls }: Conversation, call: ToolCall, answer: ToolAnswer): Promise<ToolAnswer> {
  if (answer.deny !== undefined || answer.isError) return answer;
  const { content, structuredContent } = await gateway.checkResult(
    { callId: call.tool_use_id, toolName: call.tool, outcome: "succeeded" },
    { content: [{ type: "text", text: answer.text ?? "" }], structuredContent: answer.result },
  );
  calls.set(call.tool_use_id, { tool: call.tool, agentId: call.agentId, checkedText: content[0]?.text });
  const note = gateway.takeNoteForModel(call.tool_use_id);
  const context = note === undefined ? answer.context : [...(answer.context ?? []), note];
  if (structuredContent !== answer.result) return { result: structuredContent, context };
  return context === answer.context ? answer : { ...answer, context };
}

/** In a subagent's hook, `$.session.cwd` is that agent's directory, so the main one is noted around its own calls. */
async function noteDirectory($: Engine, conversation: Conversation, { agentId }: ToolCall): Promise<void> {
  if (agentId === undefined) conversation.mainDirectory = await $.session.cwd();
}

export async function runCall($: Engine, e: ToolCall, next: Next<"tool.call">): Answer<"tool.call"> {
  const { tool, tool_use_id: id, agentId, ...own } = e;
  // This mod's own call has its values already, and its result is checked as that of the model's.
  if (next.origin.plugin === MOD_NAME && agentId === undefined) return next(e);
  const conversation = await conversationOf($);
  const { gateway } = conversation;
  conversation.calls.set(id, { tool, agentId });
  if (await overwritesUnseen($, e)) return { deny: gateway.wording("written-by-subagent") };
  await noteDirectory($, conversation, e);
  const verdict = await gateway.reviewCall(
    { id, toolName: tool, input: own, directory: await $.session.cwd() },
    { resolve: (path) => resolve($, path), ask: (question) => ask($, question) },
  );
  updateUser($, gateway);
  if (verdict.refusal !== undefined) return { deny: verdict.refusal };
  const restored = verdict.input;
  const restoration = { gateway, tool, own, restored, mainDirectory: conversation.mainDirectory };
  const answer = await (restored === own ? next(e) : passOn($, e, next, restoration));
  await noteDirectory($, conversation, e);
  return checkRecord(conversation, e, answer);
}

export async function endCall({ gateway, calls }: Conversation, id: string): Promise<void> {
  calls.delete(id);
  await gateway.endCall(id);
}

/** The results of a script's calls, and of other plugins', are never stored. */
export async function endTurn(
  $: Engine,
  e: Input<"turn.complete">,
  next: Next<"turn.complete">,
): Answer<"turn.complete"> {
  const conversation = await conversationOf($);
  for (const [id, { agentId }] of conversation.calls) if (agentId === e.agentId) await endCall(conversation, id);
  // Another agent's call may be writing its result. The end of that agent's turn comes here too.
  if (conversation.calls.size === 0) await cleanLongResults($, conversation);
  return next(e);
}
