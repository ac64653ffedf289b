import { setTimeout } from "node:timers/promises";
import type { ExtensionContext, ExtensionFactory } from "@earendil-works/pi-coding-agent";
import { endCall, reviewCall } from "./src/calls.ts";
import { COMMAND, completeArguments, runCommand } from "./src/command.ts";
import type { PiLibrary } from "./src/contract.ts";
import { Gateway } from "./src/gateway.ts";
import { guardLog, redactMessage } from "./src/messages.ts";
import { checkRequest } from "./src/requests.ts";
import { checkResult } from "./src/results.ts";
import { checkBranchSummary, checkCompaction } from "./src/summaries.ts";
import { prepareSystemPrompt } from "./src/system-prompt.ts";

const LONG_BLOCK_MS = 1000;
const CATCH_UP_MS = 20;

/**
 * Connects Pi's events to the plugin.
 *
 * Pi drops an extension whose factory throws, and passes raw data on when a handler throws. So the factory only
 * registers handlers, and each handler has an answer of its own for a plugin that fails.
 */
export function createExtension(library: PiLibrary): ExtensionFactory {
  return (pi) => {
    let gateway: Gateway | undefined;

    const handle =
      <Event, Result>(handler: (gateway: Gateway, event: Event, ctx: ExtensionContext) => Result | Promise<Result>) =>
      async (event: Event, ctx: ExtensionContext): Promise<Result> => {
        gateway ??= new Gateway(library, ctx);
        gateway.start(ctx);
        const began = performance.now();
        const result = await handler(gateway, event, ctx);
        // A time-out or a huge input blocks the thread. Node must see which connections closed before Pi reuses one.
        if (performance.now() - began > LONG_BLOCK_MS) await setTimeout(CATCH_UP_MS);
        gateway.updateUser(ctx);
        return result;
      };

    pi.on("session_start", ({ reason }, ctx) => {
      gateway ??= new Gateway(library, ctx);
      gateway.lifecycle("session-start");
      guardLog(gateway, ctx);
      if (reason === "startup") gateway.startWhenIdle(ctx);
      else gateway.start(ctx);
    });
    pi.on("session_tree", () => gateway?.lifecycle("tree-navigation"));
    pi.on("session_shutdown", () => gateway?.lifecycle("shutdown"));
    pi.on("before_agent_start", handle(prepareSystemPrompt));
    pi.on("tool_call", handle(reviewCall));
    pi.on("tool_result", handle(checkResult));
    pi.on("tool_execution_end", handle(endCall));
    pi.on("message_end", handle(redactMessage));
    pi.on("before_provider_request", handle(checkRequest));
    pi.on("session_before_compact", handle(checkCompaction));
    pi.on("session_before_tree", handle(checkBranchSummary));
    pi.registerCommand(COMMAND, {
      description: "Hidden secrets and context use: status, doctor, mode, allow",
      getArgumentCompletions: (typed) => completeArguments(typed, gateway),
      handler: handle(runCommand),
    });
  };
}
