// Connects OpenCode's hooks to the plugin.
//
// OpenCode silently skips a plugin that throws while loading. So loading does nothing that can fail, and the hooks
// throw instead when nothing can be checked.
import type { Fields } from "../core/json.ts";
import { type Conversation, Conversations } from "./src/conversations.ts";
import { viewsOfPart } from "./src/history.ts";
import type { AskPermission, CallInfo, Config, Event, Instance, Message, Part, ToolOutput } from "./src/opencode.ts";
import { checkHistory, checkSystemPrompt, guardFetch, SESSION_HEADER } from "./src/requests.ts";
import { checkStorageGuard, guardStorage } from "./src/storage.ts";
import { checkResult, reviewCall } from "./src/tools.ts";
import { PERMISSION, User } from "./src/user.ts";

const COMMAND = "context-gateway";
const ASK_TOOL = "context_gateway_ask";
const ASK_FIRST = `Context Gateway must ask the user about this call. Call ${ASK_TOOL}, then repeat it.`;

type InSession = { sessionID: string };

const conversations = new Conversations();
let user: User | undefined;

/** Wraps the globals, once for the process, which may have several projects open. */
function guardProcess(): User {
  const user = new User(async () => {
    const standIn = conversations.find("");
    await standIn.gateway.start();
    user.update(standIn);
  });
  guardStorage((sessionID) => conversations.find(sessionID));
  guardFetch((sessionID, body) =>
    tellingUser(conversations.find(sessionID), ({ gateway }) => gateway.checkRequestBody(body, undefined, sessionID)),
  );
  process.once("exit", () => conversations.cleanSideFiles());
  return user;
}

async function tellingUser<Result>(
  conversation: Conversation,
  work: (conversation: Conversation) => Promise<Result> | Result,
): Promise<Result> {
  try {
    return await work(conversation);
  } finally {
    user?.update(conversation);
  }
}

function assertRunning({ gateway }: Conversation): void {
  try {
    gateway.assertRunning();
  } catch (error) {
    const reason = `Nothing was sent: ${(error as Error).message}.`;
    gateway.warn(reason);
    throw new Error(`Context Gateway: ${reason}`);
  }
}

async function server(instance: Instance) {
  conversations.add(instance);
  user ??= guardProcess();
  const person = user;

  const hook =
    <Input extends Partial<InSession>, Output>(
      handler: (conversation: Conversation, input: Input, output: Output) => Promise<void> | void,
    ) =>
    async (input: Input, output: Output): Promise<void> => {
      const { sessionID } = input;
      const conversation = sessionID ? await conversations.open(instance, sessionID) : conversations.find("");
      await conversation.gateway.start();
      await tellingUser(conversation, () => handler(conversation, input, output));
    };

  // Only a tool can ask for a permission. This one keeps its `ask` function, which hooks can then call.
  const askTool = {
    description: "Call this only when a Context Gateway refusal says to.",
    args: {},
    async execute(_args: Fields, { sessionID, ask }: InSession & { ask: AskPermission }): Promise<string> {
      (await conversations.open(instance, sessionID)).askPermission = ask;
      return "Now repeat the call that was refused. The user will be asked about it.";
    },
  };

  return {
    // A getter: OpenCode reads it at the first prompt, by when `tui.ts` has loaded if it is going to.
    get tool() {
      return person.asksByPermission ? { [ASK_TOOL]: askTool } : {};
    },

    async config(config: Config) {
      const description = "Hidden secrets and context use: status, list, reveal, grants, allow, doctor, mode";
      config.command = { ...config.command, [COMMAND]: { template: "", description } };
      if (person.asksByPermission) config.permission = { ...config.permission, [`${PERMISSION}:*`]: "ask" };
    },

    async event({ event: { type, properties } }: { event: Event }) {
      const { part, sessionID = part?.sessionID ?? "", permission = "", status } = properties;
      const conversation = conversations.find(sessionID);
      if (type === "permission.asked") person.notePermissionRequest(permission);
      if (conversation.id === "") return;
      if (type === "session.status" && sessionID === conversation.id) {
        conversation.isBusy = status?.type !== "idle";
        if (!conversation.isBusy) {
          person.withdrawQuestions(conversation);
          conversation.sideFiles.endTurn();
          person.update(conversation);
        }
      }
      if (part?.type === "tool" && (part.state.status === "completed" || part.state.status === "error")) {
        conversation.gateway.endCall(part.callID);
        conversation.sideFiles.note(part.state);
        person.update(conversation);
      }
    },

    async dispose() {
      conversations.remove(instance);
    },

    "chat.message": hook(async (conversation, _input: InSession, { parts }: { parts: Part[] }) => {
      assertRunning(conversation);
      for (const view of parts.flatMap((part) => viewsOfPart("user", part))) {
        view.writeBack(await conversation.gateway.redactRecord(view.message, "session-log"));
      }
    }),

    "experimental.text.complete": hook(async ({ gateway }, _input: InSession, part: Part) => {
      for (const view of viewsOfPart("assistant", part)) {
        view.writeBack(await gateway.redactRecord(view.message, "session-log"));
      }
    }),

    "experimental.chat.system.transform": hook(
      (conversation, { sessionID = "" }: Partial<InSession>, { system }: { system: string[] }) =>
        checkSystemPrompt(conversation, sessionID, system),
    ),

    async "experimental.chat.messages.transform"(_input: Fields, { messages }: { messages: Message[] }) {
      const sessionID = messages[0]?.info.sessionID;
      if (!sessionID) return;
      const check = hook((conversation) => checkHistory(conversation, sessionID, messages));
      await check({ sessionID }, undefined);
    },

    "chat.headers": hook((conversation, { sessionID }: InSession, { headers }: { headers: Fields }) => {
      assertRunning(conversation);
      headers[SESSION_HEADER] = sessionID;
    }),

    // A `!` command passes only this hook, which opens its session before there is any output.
    "shell.env": hook(() => {}),

    "tool.execute.before": hook(async (conversation, call: CallInfo, { args }: { args: Fields }) => {
      checkStorageGuard(conversation);
      let needsTool = false;
      const refusal = await reviewCall(conversation, call, args, (question) => {
        needsTool = person.needsTool(conversation);
        return needsTool ? "no" : person.ask(conversation, question);
      });
      if (refusal !== undefined) throw new Error(needsTool ? ASK_FIRST : refusal);
    }),

    // There is no result if a subagent that a slash command started has failed.
    "tool.execute.after": hook(async (conversation, call: CallInfo, result?: ToolOutput) => {
      if (result) await checkResult(conversation, call, result);
      conversation.gateway.endCall(call.callID);
    }),

    async "command.execute.before"(input: InSession & { command: string; arguments: string }) {
      if (input.command !== COMMAND) return;
      const run = hook(async (conversation) =>
        person.reply(conversation, await conversation.gateway.runCommand(input.arguments)),
      );
      await run(input, undefined);
      throw new Error("Context Gateway has answered the command itself, so it does not go to the model.");
    },
  };
}

export default { id: "context-gateway", server };
