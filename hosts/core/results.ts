// A tool's result, in the plugin's form.
import type { Outcome, Part, ToolResult } from "./contract.ts";
import { type Fields, isFields } from "./json.ts";
import { editsOf, type Plugin } from "./plugin.ts";
import type { Steps } from "./steps.ts";
import { redactOrWithhold } from "./withholding.ts";

export interface ResultOf {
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

function toResult(plugin: Plugin, call: ResultOf, output: Partial<Output>): ToolResult {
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

/** The output as it may be stored, and what the model is to be told with it. Never throws. */
export function* checkOutput<Value extends Output>(
  plugin: Plugin,
  call: ResultOf,
  output: Value,
): Steps<{ checked: Value; forModel: string | undefined }> {
  let forModel: string | undefined;
  const checked = yield* redactOrWithhold(plugin, output, "tool-result", function* (fields) {
    const result = toResult(plugin, call, fields);
    const conclusion = yield* plugin.report((session) => session.redactResult(result, false), charactersOf(result));
    forModel ??= conclusion.forModel;
    return editsOf(conclusion);
  });
  return { checked, forModel };
}
