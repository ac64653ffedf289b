// Tool calls and their results.
import { access } from "node:fs/promises";
import type {
  ExtensionContext,
  ToolCallEvent,
  ToolCallEventResult,
  ToolResultEvent,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { orNothing } from "../../core/errors.ts";
import type { Gateway } from "../../core/gateway.ts";
import { overwrite } from "../../core/patches.ts";
import type { PiLibrary } from "./library.ts";
import type { User } from "./user.ts";

/**
 * Resolves a path as the tool would. Pi's versions and tools treat `~`, `@`, URLs and look-alike characters
 * differently, so the real tool is run on stub file operations. Undefined for an edit whose file does not exist.
 */
async function resolve(library: PiLibrary, toolName: string, path: string, cwd: string): Promise<string | undefined> {
  let location: string | undefined;
  const stopAt = async (absolutePath: string): Promise<never> => {
    location = absolutePath;
    throw new Error("located");
  };
  const noContext = undefined as never;
  const run =
    toolName === "edit"
      ? library
          .createEditToolDefinition(cwd, { operations: { access, readFile: stopAt, writeFile: stopAt } })
          .execute("", { path, edits: [{ oldText: "a", newText: "b" }] }, undefined, undefined, noContext)
      : library
          .createWriteToolDefinition(cwd, { operations: { mkdir: async () => {}, writeFile: stopAt } })
          .execute("", { path, content: "" }, undefined, undefined, noContext);
  await run.catch(() => {});
  return location;
}

export async function reviewCall(
  gateway: Gateway,
  { toolCallId: id, toolName, input }: ToolCallEvent,
  ctx: ExtensionContext,
  { library, user }: { library: PiLibrary; user: User },
): Promise<ToolCallEventResult | undefined> {
  const verdict = await gateway.reviewCall(
    { id, toolName, input },
    {
      resolve: (path) => resolve(library, toolName, path, ctx.cwd),
      ask: (question) => user.ask(ctx, question),
    },
  );
  if (verdict.refusal !== undefined) return { block: true, reason: verdict.refusal };
  // In place, since Pi passes this object to the tool. The log and requests keep the model's own arguments.
  overwrite(input, verdict.input);
  return undefined;
}

export async function checkResult(
  gateway: Gateway,
  { toolCallId: callId, toolName, isError, content, details, structuredContent }: ToolResultEvent,
  ctx: ExtensionContext,
): Promise<ToolResultEventResult | undefined> {
  const failure = orNothing(() => ctx.signal?.aborted) ? "cancelled" : "failed";
  const original = { content, details, structuredContent };
  const checked = await gateway.checkResult({ callId, toolName, outcome: isError ? failure : "succeeded" }, original);
  const note = gateway.takeNoteForModel(callId);
  if (note !== undefined) return { ...checked, content: [...checked.content, { type: "text", text: note }] };
  // All three go back together, because Pi drops `structuredContent` from a patch that has only `content`.
  return checked === original ? undefined : checked;
}
