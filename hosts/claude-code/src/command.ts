// `/context-gateway`, whose words are the plugin's.
import { conversationOf } from "./conversation.ts";
import type { Answer, Engine, Input, Next } from "./engine.ts";
import { asOutput, reveal, updateUser } from "./screen.ts";
import { redacted } from "./transcript.ts";

const NAME = "context-gateway";
const REVEALED = "The secret is on your screen only.";
const NOT_REVEALED = "A secret can be shown only in Claude Code's own interface, where nothing stores it.";

export function registerCommand($: Engine): Promise<unknown> {
  return $.command.register({
    name: NAME,
    description: "Shows which secrets are hidden, and manages them",
    argumentHint: "[status | doctor | mode | allow | list | reveal | grants]",
  });
}

export async function runCommand($: Engine, e: Input<"command.run">, next: Next<"command.run">): Answer<"command.run"> {
  if (e.command !== NAME) return next({ ...e, ...(await redacted($, { args: e.args })) });
  const conversation = await conversationOf($);
  const { text, isError, isSecret } = await conversation.gateway.runCommand(e.args);
  updateUser($, conversation.gateway);
  if (isSecret) return { text: (await reveal($, text)) ? REVEALED : NOT_REVEALED, isTextDisplayOnly: true };
  return { text: asOutput(text), isTextDisplayOnly: true, exitCode: isError ? 2 : 0 };
}

export async function complete(
  $: Engine,
  e: Input<"prompt.autocomplete">,
  next: Next<"prompt.autocomplete">,
): Answer<"prompt.autocomplete"> {
  const lead = `/${NAME} `;
  if (!e.text.startsWith(lead)) return next(e);
  const { gateway } = await conversationOf($);
  const completions = (await gateway.completeCommand(e.text.slice(lead.length, e.cursor))) ?? [];
  return { suggestions: completions.map(({ value, ...shown }) => ({ ...shown, text: (lead + value).slice(e.start) })) };
}
