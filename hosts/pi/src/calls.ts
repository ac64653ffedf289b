// A tool call before it runs: Native Compact, then the plugin's decision on its placeholders.
import type {
  ExtensionContext,
  ToolCallEvent,
  ToolCallEventResult,
  ToolExecutionEndEvent,
} from "@earendil-works/pi-coding-agent";
import type { Decision, Evidence, ToolCall } from "./contract.ts";
import type { Gateway } from "./gateway.ts";
import { applyPatches, overwrite, toPatches } from "./patches.ts";
import { orNothing } from "./plugin.ts";
import { readTarget } from "./target-file.ts";

type Verdict = Extract<Decision, { tag: "run" | "refuse" }>;

const UNCHECKED =
  "Context Gateway could not check this call for placeholders, so it did not run. Try it with different input.";

function toCall(gateway: Gateway, event: ToolCallEvent): ToolCall {
  return { id: event.toolCallId, toolName: event.toolName, input: gateway.toJson(event.input) };
}

/** Brings the plugin the evidence that it asks for until it decides. Throws if it fails on the way. */
async function decide(gateway: Gateway, call: ToolCall, ctx: ExtensionContext): Promise<Verdict> {
  const { plugin, library, user } = gateway;
  const failures = plugin.failures;
  const evidence: Evidence = {};
  // A fresh instance has lost the values, and could take a "yes" to restoring one for a "yes" to literal text.
  while (plugin.failures === failures) {
    const fileSize = evidence.file?.tag === "contents" ? evidence.file.val.length : 0;
    const decision = plugin.call((session) => session.reviewCall(call, evidence), call.input.length + fileSize);
    if (decision.tag === "run" || decision.tag === "refuse") return decision;
    if (decision.tag === "read-file" && !evidence.file) {
      const target = { toolName: call.toolName, path: decision.val, cwd: ctx.cwd };
      evidence.file = await readTarget(library, target, plugin.description.limits.documentBytes);
    } else if (decision.tag === "confirm" && !evidence.answer) {
      evidence.answer = await user.ask(ctx, decision.val);
    } else break;
  }
  throw new Error("the plugin came to no decision");
}

/** Pi gives the tool this very object, and keeps the model's own arguments for the log and for requests. */
function carryOut(verdict: Verdict, event: ToolCallEvent): ToolCallEventResult | undefined {
  if (verdict.tag === "refuse") return { block: true, reason: verdict.val };
  overwrite(event.input, applyPatches(event.input, toPatches(verdict.val)));
  return undefined;
}

export async function reviewCall(
  gateway: Gateway,
  event: ToolCallEvent,
  ctx: ExtensionContext,
): Promise<ToolCallEventResult | undefined> {
  const refusal = orNothing(() => {
    const call = toCall(gateway, event);
    const verdict = gateway.plugin.call((session) => {
      session.beginCall(call);
      return session.compactCall(call);
    }, call.input.length);
    return carryOut(verdict as Verdict, event);
  });
  if (refusal) return refusal;

  const review = async () => carryOut(await decide(gateway, toCall(gateway, event), ctx), event);
  return review()
    .catch(review)
    .catch(() => ({ block: true, reason: UNCHECKED }));
}

/** Blocked, invalid and aborted calls have no result, but they all end here. */
export function endCall(gateway: Gateway, event: ToolExecutionEndEvent): void {
  orNothing(() => gateway.plugin.peek((session) => session.endCall(event.toolCallId)));
}
