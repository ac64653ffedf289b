// The mod's hooks. Claude Code carries on without a hook that fails, so each says what happens then.
import { WITHHELD_TEXT } from "../../core/last-resort.ts";
import { endTurn, runCall } from "./calls.ts";
import { complete, registerCommand, runCommand } from "./command.ts";
import { conversationOf, endConversation } from "./conversation.ts";
import type { On } from "./engine.ts";
import { isFromEngine, sendRequest } from "./requests.ts";
import { awaitsValues, checkPermission, judge, runAllowed } from "./restoring.ts";
import { draw, noteSurface, updateUser } from "./screen.ts";
import { prepareContext, redacted, redactedText, storeRow, submitPrompt, withheldRow } from "./transcript.ts";

const UNCHECKED = "Context Gateway could not check this for secrets, so it was stopped. See `/context-gateway doctor`.";

export function register(on: On): void {
  on("session.start", async ($, e, next) => {
    noteSurface(e.surface);
    // Claude Code need not wait for this. The first hook that needs the plugin does, and reports a failure.
    conversationOf($).then(
      (conversation) => updateUser($, conversation.gateway),
      () => {},
    );
    await registerCommand($);
    return next(e);
  }).catch((_$, e, next) => next(e));
  on("session.end", (_$, e, next) => next(e).finally(endConversation)).catch((_$, e, next) => next(e));

  on("http.fetch", sendRequest).catch((_$, e, next) =>
    next.called || !isFromEngine(next) ? next(e) : { deny: UNCHECKED },
  );

  on("tool.call", runCall).catch(() => ({ deny: UNCHECKED }));
  on("tool.check", checkPermission).catch((_$, e, next) =>
    awaitsValues(e.tool_use_id) ? { decision: "deny", reason: UNCHECKED } : next(e),
  );
  on("tool.run", runAllowed).catch((_$, e, next) => (awaitsValues(e.tool_use_id) ? { deny: UNCHECKED } : next(e)));
  on("turn.complete", endTurn).catch((_$, e, next) => next(e));

  on("session.append", storeRow).catch((_$, e, next) => next(withheldRow(e)));
  on("prompt.submit", submitPrompt).catch((_$, e, next) => (next.called ? next(e) : { drop: UNCHECKED }));
  on("prompt.attachment", async ($, e, next) => redactedText($, await next(e))).catch(() => ({ text: WITHHELD_TEXT }));
  on("skill.prompt", async ($, e, next) => redactedText($, await next(e))).catch(() => ({ text: WITHHELD_TEXT }));
  on("prompt.context", prepareContext).catch(() => ({ blocks: [], instructionFiles: [] }));
  on("prompt.compose", async ($, e, next) => redacted($, await next(e))).catch((_$, e, next) => next(e));

  on("command.run", runCommand).catch((_$, e, next) => (next.called ? next(e) : { text: UNCHECKED }));

  // One event name that Claude Code does not know stops the whole mod, with no message. So an event that it can do
  // without is hooked by its family, and a matcher keeps most of the family's other events away.
  on<"tool.judge">("tool.*", { tool_use_id: /./ }, ($, e, next) =>
    next.event === "tool.judge" ? judge($, e, next) : next(e),
  ).catch((_$, e, next) => next(e));
  on<"prompt.autocomplete">("prompt.*", { text: /^\/context-gateway / }, ($, e, next) =>
    next.event === "prompt.autocomplete" ? complete($, e, next) : next(e),
  ).catch((_$, e, next) => next(e));
  on<"ui.render">("ui.*", { component: ["SessionMode", "Pane"] }, ($, e, next) =>
    next.event === "ui.render" ? draw($, e, next) : next(e),
  ).catch((_$, e, next) => next(e));
}
