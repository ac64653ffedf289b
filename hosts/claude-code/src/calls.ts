// A tool call: its placeholders before it runs, and its record afterwards.
import type { LabelledChoice, Question } from "../../core/contract.ts";
import { isAbsolute, join } from "../../core/places.ts";
import { type Conversation, conversationOf } from "./conversation.ts";
import type { Answer, Engine, Input, Next, ToolAnswer, ToolCall } from "./engine.ts";
import { ask } from "./question.ts";
import { updateUser } from "./screen.ts";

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
  return structuredContent === answer.result ? answer : { result: structuredContent, context: answer.context };
}

/** The notice that a background command has ended quotes its description, or else the command as it ran. */
function withValues(call: ToolCall, input: object): ToolCall {
  return { ...call, ...input, ...(call.tool === "Bash" && { description: call.description || call.command }) };
}

/** The values go back in before Claude Code's permission rules apply, so those judge the call that will run. */
export async function runCall($: Engine, e: ToolCall, next: Next<"tool.call">): Answer<"tool.call"> {
  const conversation = await conversationOf($);
  const { tool, tool_use_id: id, agentId, ...input } = e;
  conversation.calls.set(id, { tool, agentId });
  const verdict = await conversation.gateway.reviewCall(
    { id, toolName: tool, input },
    {
      resolve: (path: string) => resolve($, path),
      ask: (question: Question, choices: LabelledChoice[]) => ask($, question, choices),
    },
  );
  updateUser($, conversation.gateway);
  if (verdict.refusal !== undefined) return { deny: verdict.refusal };
  return checkRecord(conversation, e, await next(verdict.input === input ? e : withValues(e, verdict.input)));
}

export function endCall({ gateway, calls }: Conversation, id: string): void {
  calls.delete(id);
  gateway.endCall(id);
}

/** The results of a script's calls, and of other plugins', are never stored. */
export async function endTurn(
  $: Engine,
  e: Input<"turn.complete">,
  next: Next<"turn.complete">,
): Answer<"turn.complete"> {
  const conversation = await conversationOf($);
  for (const [id, { agentId }] of conversation.calls) if (agentId === e.agentId) endCall(conversation, id);
  return next(e);
}
