// Text on its way into the transcript. Claude Code stores some of it twice, so it is also checked where it enters.
import { WITHHELD_RESULT, WITHHELD_TEXT } from "../../core/last-resort.ts";
import { endCall } from "./calls.ts";
import { type Conversation, conversationOf } from "./conversation.ts";
import type { Answer, Block, Engine, Input, Next, Text } from "./engine.ts";
import { updateUser } from "./screen.ts";

type Row = Input<"session.append">;

export async function redacted<Value extends object>($: Engine, value: Value): Promise<Value> {
  const conversation = await conversationOf($);
  const checked = await conversation.gateway.redactRecord(value, "session-log");
  updateUser($, conversation.gateway);
  return checked;
}

/** For what the hooks below have answered. An answer that is passed on as it is keeps more of Claude Code's state. */
export async function redactedText($: Engine, answer: Text): Promise<Text> {
  const { text } = await redacted($, { text: answer.text });
  return text === answer.text ? answer : { ...answer, text };
}

async function checkResult(conversation: Conversation, block: Block): Promise<Block> {
  const { tool_use_id: callId = "", content = [] } = block;
  const { tool: toolName = "", checkedText } = conversation.calls.get(callId) ?? {};
  const output = { content: typeof content === "string" ? [{ type: "text", text: content }] : content };
  const outcome = block.is_error ? "failed" : "succeeded";
  const checked =
    content === checkedText ? output : await conversation.gateway.checkResult({ callId, toolName, outcome }, output);
  const note = conversation.gateway.takeNoteForModel(callId);
  await endCall(conversation, callId);
  if (checked === output && note === undefined) return block;
  const parts = note === undefined ? checked.content : [...checked.content, { type: "text", text: note }];
  return { ...block, content: typeof content === "string" ? parts.map(({ text }) => text).join("\n\n") : parts };
}

async function checkContent(conversation: Conversation, { role, type, content }: Row["message"]): Promise<Block[]> {
  const checkMessage = async (content: Block[]) =>
    (await conversation.gateway.redactRecord({ role: role ?? type, content }, "session-log")).content;
  if (!content.some((block) => block.type === "tool_result")) return checkMessage(content);
  const checked: Block[] = [];
  for (const block of content) {
    checked.push(
      ...(block.type === "tool_result" ? [await checkResult(conversation, block)] : await checkMessage([block])),
    );
  }
  return checked;
}

export async function storeRow($: Engine, e: Row, next: Next<"session.append">): Answer<"session.append"> {
  if (e.message.content.length === 0) return next(e);
  const conversation = await conversationOf($);
  const content = await checkContent(conversation, e.message);
  if (e.message.role) conversation.history.push({ role: e.message.role, content });
  updateUser($, conversation.gateway);
  const isChanged = content.some((block, index) => block !== e.message.content[index]);
  return next(isChanged ? { ...e, message: { ...e.message, content } } : e);
}

/** Claude Code puts back the blocks that a mod may not change, such as calls and reasoning. */
export function withheldRow(e: Row): Row {
  const content = e.message.content.map((block) => {
    if (block.type === "tool_result") return { ...block, content: WITHHELD_RESULT };
    return block.type === "text" ? { ...block, text: WITHHELD_TEXT } : block;
  });
  return { ...e, message: { ...e.message, content } };
}

export async function submitPrompt(
  $: Engine,
  e: Input<"prompt.submit">,
  next: Next<"prompt.submit">,
): Answer<"prompt.submit"> {
  const { gateway } = await conversationOf($);
  await gateway.start();
  try {
    gateway.assertRunning();
  } catch (error) {
    return {
      drop: `Context Gateway sent nothing, because ${(error as Error).message}. Reinstall or remove the plugin.`,
    };
  }
  // A command's line has been through `command.run`.
  return next(e.command ? e : { ...e, ...(await redacted($, { text: e.text })) });
}

/** True also where Claude Code does not tell its mode. */
async function mayBeInAutoMode($: Engine): Promise<boolean> {
  try {
    const { value = "auto" } = await $.state.get({ plugin: "engine", key: "mode" });
    return value === "auto";
  } catch {
    return true;
  }
}

/** Adds the line that explains placeholders. Unlike the system prompt, this also reaches subagents. */
export async function prepareContext(
  $: Engine,
  e: Input<"prompt.context">,
  next: Next<"prompt.context">,
): Answer<"prompt.context"> {
  const context = await redacted($, await next(e));
  const { gateway } = await conversationOf($);
  const note = gateway.placeholderNote;
  if (!note) return context;
  const text = (await mayBeInAutoMode($)) ? `${note} ${gateway.wording("review-advice")}` : note;
  return { ...context, blocks: [...context.blocks, { name: "contextGateway", text }] };
}
