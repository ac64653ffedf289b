import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionContext, ExtensionFactory } from "@earendil-works/pi-coding-agent";
import { Gateway } from "../core/gateway.ts";
import { nodePort } from "../core/node/port.ts";
import { type Awaitable, atOnce } from "../core/steps.ts";
import type { PiLibrary } from "./src/library.ts";
import { guardLog, redactMessage } from "./src/log.ts";
import { OverflowFiles } from "./src/overflow.ts";
import { checkRequest, guardAddedProviders } from "./src/requests.ts";
import { checkBranchSummary, checkCompaction } from "./src/summaries.ts";
import { prepareSystemPrompt } from "./src/system-prompt.ts";
import { checkResult, reviewCall } from "./src/tools.ts";
import { User } from "./src/user.ts";

const IDLE_START_MS = 150;
const LONG_BLOCK_MS = 1000;
const CATCH_UP_MS = 20;

type Handler<Event, Result> = (gateway: Gateway, event: Event, ctx: ExtensionContext) => Awaitable<Result>;

/**
 * Connects Pi's events to the plugin.
 *
 * Pi drops an extension whose factory throws, and passes raw data on when a handler throws. So the factory only
 * registers handlers, and each handler has an answer of its own for a plugin that fails.
 */
export function createExtension(library: PiLibrary): ExtensionFactory {
  return (pi) => {
    const user = new User(library);
    const overflowFiles = new OverflowFiles();
    let current: Gateway | undefined;
    let idleStart: NodeJS.Timeout | undefined;

    const gatewayFor = ({ cwd, sessionManager }: ExtensionContext): Gateway => {
      const history = () => sessionManager.getEntries();
      current ??= new Gateway(nodePort, {
        name: "pi",
        version: library.VERSION,
        directory: cwd,
        history,
      });
      return current;
    };

    const handle =
      <Event, Result>(handler: Handler<Event, Result>) =>
      async (event: Event, ctx: ExtensionContext): Promise<Result> => {
        const gateway = gatewayFor(ctx);
        const began = performance.now();
        await gateway.start();
        const result = await handler(gateway, event, ctx);
        // After a long block, let Node notice closed connections before Pi reuses one.
        if (performance.now() - began > LONG_BLOCK_MS) await sleep(CATCH_UP_MS);
        user.update(gateway, ctx);
        return result;
      };

    pi.on("session_start", async ({ reason }, ctx) => {
      const gateway = gatewayFor(ctx);
      gateway.lifecycle("session-start");
      guardLog(gateway, ctx, () => user.update(gateway, ctx));
      guardAddedProviders(gateway, ctx);
      const start = () => handle(() => {})(undefined, ctx);
      // At startup, load the plugin once Pi is idle. An earlier event loads it on demand.
      if (reason === "startup") idleStart = setTimeout(start, IDLE_START_MS).unref();
      else await start();
    });
    pi.on("session_tree", () => current?.lifecycle("tree-navigation"));
    pi.on("session_shutdown", async (_event, ctx) => {
      clearTimeout(idleStart);
      if (current) await overflowFiles.clean(current, ctx);
      current?.lifecycle("shutdown");
    });
    pi.on("before_agent_start", handle(prepareSystemPrompt));
    pi.on(
      "tool_call",
      handle((gateway, event, ctx) => reviewCall(gateway, event, ctx, { library, user })),
    );
    pi.on("tool_result", (event) => overflowFiles.note(event));
    pi.on("tool_result", handle(checkResult));
    // Blocked, invalid and aborted calls have no result, but they all end here.
    pi.on(
      "tool_execution_end",
      handle((gateway, { toolCallId }) => gateway.endCall(toolCallId)),
    );
    pi.on("message_end", handle(redactMessage));
    pi.on(
      "agent_end",
      handle((gateway, _event, ctx) => overflowFiles.clean(gateway, ctx)),
    );
    pi.on("before_provider_request", handle(checkRequest));
    pi.on("session_before_compact", handle(checkCompaction));
    pi.on("session_before_tree", handle(checkBranchSummary));
    pi.registerCommand("context-gateway", {
      description: "Hidden secrets and context use: status, list, reveal, grants, allow, doctor, mode",
      getArgumentCompletions(typed) {
        // With a list open, even an empty one, Enter does not run the command.
        const completions = atOnce(current?.completeCommand(typed));
        return completions?.length ? completions : null;
      },
      handler: handle(async (gateway, line, ctx) => user.reply(ctx, await gateway.runCommand(line))),
    });
  };
}
