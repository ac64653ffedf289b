// How a call gets its values without getting round Claude Code's permission check.
//
// Auto mode refuses a call that a hook has rewritten, since the vendor's verdict was on the model's own. So the model's
// call goes through the check as it is, and once it is allowed, the restored call runs in its place. That also keeps
// values out of the permission dialog, and out of the rule that "don't ask again" saves.

import type { Gateway, Remark } from "../../core/gateway.ts";
import type { Answer, Arguments, Engine, Input, Next, Permission, ToolCall } from "./engine.ts";
import { prepareSubagentWrite } from "./subagent-files.ts";

export interface Restoration {
  gateway: Gateway;
  tool: string;
  /** As the model wrote them. */
  own: Arguments;
  restored: Arguments;
  mainDirectory: string;
}

const PLACEHOLDERS = /<SECRET:[^<>\s]+>/g;

/** The calls that have yet to get their values, by id. Not in `Conversation`: a subagent's call may outlast `/clear`. */
const deferred = new Map<string, Restoration>();
/** The calls that had to get their values before the check, with the refusal for each in auto mode. */
const rewritten = new Map<string, string>();

/** Why the values cannot wait for the check, if that is so. */
async function obstacle($: Engine, e: ToolCall, restoration: Restoration): Promise<Remark | undefined> {
  const { own, restored, mainDirectory } = restoration;
  // Edit looks for this text in the file before any check.
  if (restored.old_string !== own.old_string) return "unreviewable-edit";
  if (e.agentId === undefined || own.command === undefined) return undefined;
  // A command that this mod runs is the main conversation's: it starts in that directory, and reports its end there.
  const isInForeground = e.tool === "Bash" && !own.run_in_background;
  // Claude Code does not list every agent: a workflow's may be anywhere.
  const agent = (await $.agent.list()).find(({ id }) => id === e.agentId);
  return isInForeground && agent?.cwd === mainDirectory ? undefined : "unreviewable-in-subagent";
}

/** The notice that a background command has ended quotes its description, or else the command as it ran. */
function described({ tool, own, restored }: Restoration): Arguments {
  return tool === "Bash" ? { ...restored, description: own.description || own.command } : restored;
}

/** Passes on a call that has values to get. */
export async function passOn(
  $: Engine,
  e: ToolCall,
  next: Next<"tool.call">,
  restoration: Restoration,
): Answer<"tool.call"> {
  const remark = await obstacle($, e, restoration);
  if (remark) rewritten.set(e.tool_use_id, restoration.gateway.wording(remark));
  else deferred.set(e.tool_use_id, restoration);
  try {
    return await next(remark ? { ...e, ...described(restoration) } : e);
  } finally {
    rewritten.delete(e.tool_use_id);
    deferred.delete(e.tool_use_id);
  }
}

/** "Don't ask again" saves a rule that names the placeholder, which the restored call can never match. */
async function hasRuleForPlaceholder($: Engine, own: Arguments): Promise<boolean> {
  const placeholders = JSON.stringify(own).match(PLACEHOLDERS) ?? [];
  const { value } = await $.state.get({ plugin: "engine", key: "rules" });
  const allowed = value?.rules.filter(({ behavior }) => behavior === "allow") ?? [];
  return placeholders.every((placeholder) => allowed.some(({ rule }) => rule.includes(placeholder)));
}

/** Whether it is the values, and not only the mode, that make Claude Code ask. */
async function asksForValues($: Engine, { tool, own }: Restoration, plain: Permission, withValues: Permission) {
  if (withValues.rule !== undefined) return withValues.rule !== plain.rule;
  if (plain.decision !== "allow" || (plain.rule !== undefined && (await hasRuleForPlaceholder($, own)))) return false;
  // A query knows nothing of settings hooks or of a subagent's mode, so it is compared with another query.
  return (await $.tool.check({ tool, input: own })).decision === "allow";
}

/** Puts the restored call to the user's rules too, and takes the stricter answer. Their reason could quote a value. */
export async function checkPermission(
  $: Engine,
  e: Input<"tool.check">,
  next: Next<"tool.check">,
): Answer<"tool.check"> {
  const restoration = deferred.get(e.tool_use_id ?? "");
  const plain = await next(e);
  if (!restoration || plain.decision === "deny") return plain;
  const { gateway, tool, restored } = restoration;
  const withValues = await $.tool.check({ tool, input: restored });
  if (withValues.decision === "deny") return { decision: "deny", reason: gateway.wording("denied-with-values") };
  const isAsked = withValues.decision === "ask" && (await asksForValues($, restoration, plain, withValues));
  return isAsked ? { decision: "ask", reason: gateway.wording("asked-with-values") } : plain;
}

/**
 * Auto mode has no verdict on a rewritten call. Left to itself, it would send the call for review with its values, and
 * then refuse it in words that have the model advise turning the mod off.
 */
export async function judge(_$: Engine, e: Input<"tool.judge">, next: Next<"tool.judge">): Answer<"tool.judge"> {
  const reason = rewritten.get(e.tool_use_id);
  return reason === undefined ? next(e) : { decision: "deny", reason };
}

function isUnchanged(own: Arguments, allowed: Arguments): boolean {
  const isSame = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) === JSON.stringify(allowed[name as keyof Arguments]);
  return Object.entries(own).every(isSame);
}

/** Claude Code raises this only for a call that it has allowed. */
export async function runAllowed($: Engine, e: ToolCall, next: Next<"tool.run">): Answer<"tool.run"> {
  const { tool, tool_use_id, agentId, ...allowed } = e;
  const restoration = deferred.get(tool_use_id);
  if (!restoration) return next(e);
  if (!isUnchanged(restoration.own, allowed)) return { deny: restoration.gateway.wording("input-changed") };
  const input = { ...allowed, ...described(restoration) };
  if (agentId !== undefined) {
    // A subagent's `cd` must not move the main conversation.
    if (tool === "Bash") input.command = `(\n${input.command}\n)`;
    await prepareSubagentWrite($, tool, input);
  }
  const { deny, isError, text = "", result } = await $.tool.call({ ...input, tool });
  if (deny !== undefined) return { deny };
  return isError ? { deny: text } : { result };
}

/** Without the mod's answer, such a call would run with its placeholders. */
export const awaitsValues = (id: string | undefined): boolean => deferred.has(id ?? "");
