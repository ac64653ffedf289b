// The conversation that the process is in, and its gateway. `/clear` and `/resume` start another.
import { Gateway } from "../../core/gateway.ts";
import type { Engine, ToolCall } from "./engine.ts";
import { portOf } from "./port.ts";

interface OpenCall extends Pick<ToolCall, "tool" | "agentId"> {
  /** Its result, once checked. That saves a second scan when it is stored. */
  checkedText?: string;
}

export interface Conversation {
  gateway: Gateway;
  /** The messages so far, for an instance of the plugin that replaces another. */
  history: object[];
  /** The calls whose results have yet to be stored, by id. */
  calls: Map<string, OpenCall>;
  /** Where the main conversation's commands start, as of its last call. */
  mainDirectory: string;
  /** The saved results that need no second scan, by path. */
  cleanedFiles: Set<string>;
}

let current: Promise<Conversation> | undefined;

async function open($: Engine): Promise<Conversation> {
  const port = portOf($);
  const gathering = Promise.all([$.session.version(), $.session.root(), $.session.messages({ as: "api" })]);
  const [{ version }, directory, messages] = await gathering.catch(async (error) => {
    // The port has started an instance, which no gateway will take.
    (await port.instantiate()).close?.();
    throw error;
  });
  const history = [...messages];
  const agent = { name: "claude-code", version, directory, history: () => history };
  const gateway = new Gateway(port, agent);
  await gateway.start();
  return { gateway, history, calls: new Map(), mainDirectory: directory, cleanedFiles: new Set() };
}

export function conversationOf($: Engine): Promise<Conversation> {
  current ??= open($).catch((error) => {
    current = undefined;
    throw error;
  });
  return current;
}

export function endConversation(): void {
  current?.then(
    ({ gateway }) => gateway.close(),
    () => {},
  );
  current = undefined;
}
