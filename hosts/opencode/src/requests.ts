// The last checks before a provider.
import type { Fields } from "../../core/json.ts";
import type { Conversation } from "./conversations.ts";
import { viewsOf } from "./history.ts";
import type { Message } from "./opencode.ts";

/** Marks requests to a model. A header of our own would have to be removed, which would break a signed request. */
export const SESSION_HEADER = "x-opencode-session-id";

/**
 * Redacts the history before a request is built from it. The `fetch` wrapper alone is not enough: a provider may sign
 * the body first or bypass `fetch`, and a request for a summary flattens the history into text.
 */
export async function checkHistory(conversation: Conversation, sessionID: string, history: Message[]): Promise<void> {
  conversation.messages.set(sessionID, history);
  const views = viewsOf(history);
  const messages = views.map((view) => view.message);
  // Signed reasoning is bound to the system prompt too.
  const system = conversation.systemPrompts.get(sessionID);
  const checked = await conversation.gateway.checkRequest({ system, messages }, undefined, `history ${sessionID}`);
  const redacted = checked.messages as Fields[];
  if (redacted.length !== views.length) throw new Error("Context Gateway could not check the history.");
  for (const [index, view] of views.entries()) {
    if (redacted[index] !== view.message) view.writeBack(redacted[index] as Fields);
  }
}

/** The same for the system prompt, which also gets the line that explains placeholders. */
export async function checkSystemPrompt(
  conversation: Conversation,
  sessionID: string,
  system: string[],
): Promise<void> {
  const { gateway, systemPrompts } = conversation;
  systemPrompts.set(sessionID, [...system]);
  const checked = await gateway.checkRequest({ system }, undefined, `system ${sessionID}`);
  system.splice(0, system.length, ...(checked.system as string[]));
  const note = gateway.placeholderNote;
  // Some models take only one system message.
  if (note) system[0] = `${system[0] ?? ""}\n\n${note}`;
}

/** `check` gives the body to send for a session, and rejects if nothing may be sent. */
export function guardFetch(check: (sessionID: string, body: string) => Promise<string>): void {
  const send = globalThis.fetch;
  const guarded = async (target: RequestInfo | URL, init?: RequestInit): Promise<Response> => {
    const headers = new Headers(init?.headers ?? (target instanceof Request ? target.headers : undefined));
    const sessionID = headers.get(SESSION_HEADER);
    if (sessionID === null) return send(target, init);
    const original = init?.body ?? (target instanceof Request ? target.body : null);
    if (original === null) return send(target, init);
    const text = typeof original === "string" ? original : await new Response(original).text();
    const body = await check(sessionID, text);
    if (body === original) return send(target, init);
    headers.delete("content-length");
    return send(target, { ...init, headers, body });
  };
  globalThis.fetch = Object.assign(guarded, send);
}
