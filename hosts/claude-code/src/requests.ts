// The last check, on each request that Claude Code sends to a model.
import { conversationOf } from "./conversation.ts";
import { type Answer, type Engine, type Input, MOD_NAME, type Next } from "./engine.ts";
import { updateUser } from "./screen.ts";

/** Enough of a body's start to tell a conversation from a request for a title. */
const OPENING_CHARACTERS = 200;
/** The plugin need not look for what other providers reject. */
const MODEL = { provider: "anthropic", id: "" };

/** This mod makes no request, but a tool that it runs for the model may. */
export const isFromEngine = (next: Next<"http.fetch">): boolean =>
  next.origin.plugin === "engine" || next.origin.plugin === MOD_NAME;

export async function sendRequest($: Engine, e: Input<"http.fetch">, next: Next<"http.fetch">): Answer<"http.fetch"> {
  const { body, headers } = e.init ?? {};
  if (!isFromEngine(next) || body === undefined) return next(e);
  if (typeof body !== "string") throw new Error("the request is not text");
  const conversation = await conversationOf($);
  const thread = [e.url, headers?.["x-claude-code-agent-id"], body.slice(0, OPENING_CHARACTERS)].join("\n");
  const checked = await conversation.gateway.checkRequestBody(body, MODEL, thread);
  updateUser($, conversation.gateway);
  return next(checked === body ? e : { ...e, init: { ...e.init, body: checked } });
}
