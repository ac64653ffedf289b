// A tool's result: observed, normalized, then redacted.
import type { Outcome, Part, ToolResult } from "./contract.ts";
import { orNothing } from "./errors.ts";
import { type Fields, isFields } from "./json.ts";
import { applyPatches, toPatches } from "./patches.ts";
import type { Plugin } from "./plugin.ts";
import { redactOrWithhold } from "./withholding.ts";

export interface EndedCall {
  callId: string;
  toolName: string;
  outcome: Outcome;
}

/** What a tool returned, laid out as `tools.tool-result` in the WIT describes. */
export interface Output {
  content: unknown[];
  details?: unknown;
  structuredContent?: unknown;
}

function toPart(plugin: Plugin, part: unknown): Part {
  const { type, text, data, mimeType } = isFields(part) ? part : ({} as Fields);
  if (type === "text" && typeof text === "string") return { tag: "text", val: text };
  if (type === "image" && typeof data === "string" && typeof mimeType === "string") {
    return { tag: "image", val: { mimeType, base64Length: data.length } };
  }
  return { tag: "other", val: plugin.toJson(part) };
}

function toResult(plugin: Plugin, call: EndedCall, output: Partial<Output>): ToolResult {
  const { content, details, structuredContent } = output;
  return {
    ...call,
    content: Array.isArray(content) ? content.map((part) => toPart(plugin, part)) : [],
    details: details === undefined ? undefined : plugin.toJson(details),
    structuredContent: structuredContent === undefined ? undefined : plugin.toJson(structuredContent),
  };
}

function charactersOf({ content, details = "", structuredContent = "" }: ToolResult): number {
  const start = details.length + structuredContent.length;
  return content.reduce((sum, part) => sum + (part.tag === "image" ? 0 : part.val.length), start);
}

/** Fails open. */
export function observeAndNormalize<Value extends Output>(plugin: Plugin, call: EndedCall, output: Value): Value {
  const normalized = orNothing(() => {
    const result = toResult(plugin, call, { content: output.content, details: output.details });
    const { edits } = plugin.call((session) => {
      session.observeResult(result);
      return session.normalizeResult(result);
    }, charactersOf(result));
    return applyPatches(output, toPatches(edits));
  });
  return normalized ?? output;
}

export function redactOutput<Value extends Output>(plugin: Plugin, call: EndedCall, output: Value): Value {
  return redactOrWithhold(plugin, output, "tool-result", (fields) => {
    const result = toResult(plugin, call, fields);
    return plugin.redact((session) => session.redactResult(result), charactersOf(result));
  });
}
