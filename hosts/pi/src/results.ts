// A tool's result: observed, normalized, then redacted.
import type { ExtensionContext, ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import type { Part, ToolResult } from "./contract.ts";
import type { Gateway } from "./gateway.ts";
import { type Fields, isFields } from "./json.ts";
import { applyPatches, toPatches } from "./patches.ts";
import { orNothing } from "./plugin.ts";
import { redactOrWithhold } from "./withholding.ts";

function toPart(gateway: Gateway, part: unknown): Part {
  const { type, text, data, mimeType } = isFields(part) ? part : ({} as Fields);
  if (type === "text" && typeof text === "string") return { tag: "text", val: text };
  if (type === "image" && typeof data === "string" && typeof mimeType === "string") {
    return { tag: "image", val: { mimeType, base64Length: data.length } };
  }
  return { tag: "other", val: gateway.toJson(part) };
}

function charactersOf({ content, details = "", structuredContent = "" }: ToolResult): number {
  const start = details.length + structuredContent.length;
  return content.reduce((sum, part) => sum + (part.tag === "image" ? 0 : part.val.length), start);
}

export function checkResult(
  gateway: Gateway,
  event: ToolResultEvent,
  ctx: ExtensionContext,
): ToolResultEventResult | undefined {
  const wasAborted = orNothing(() => ctx.signal?.aborted);
  const toResult = ({ content, details, structuredContent }: Fields): ToolResult => ({
    callId: event.toolCallId,
    toolName: event.toolName,
    content: Array.isArray(content) ? content.map((part) => toPart(gateway, part)) : [],
    details: details === undefined ? undefined : gateway.toJson(details),
    structuredContent: structuredContent === undefined ? undefined : gateway.toJson(structuredContent),
    outcome: event.isError ? (wasAborted ? "cancelled" : "failed") : "succeeded",
  });

  const original = { content: event.content, details: event.details, structuredContent: event.structuredContent };
  const normalized = orNothing(() => {
    const result = toResult({ content: event.content, details: event.details });
    const { edits } = gateway.plugin.call((session) => {
      session.observeResult(result);
      return session.normalizeResult(result);
    }, charactersOf(result));
    return applyPatches(original, toPatches(edits));
  });

  const redacted = redactOrWithhold(gateway, normalized ?? original, (fields) => {
    const result = toResult(fields);
    return gateway.redact((session) => session.redactResult(result), charactersOf(result));
  });
  // All three go back together, because Pi drops `structuredContent` from a patch that has only `content`.
  return redacted === original ? undefined : (redacted as ToolResultEventResult);
}
