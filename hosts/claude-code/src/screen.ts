// What the user sees of the plugin. Claude Code puts the mod's name before each notice and each command's output.
import { orNothing } from "../../core/errors.ts";
import type { Gateway } from "../../core/gateway.ts";
import type { Answer, Engine, Input, Next } from "./engine.ts";

const SECRET_PANE = "context-gateway-secret";

let hasTerminal = false;
let footer: string | undefined;
/** What the pane shows while it is open. */
let revealed = "";

export function noteSurface(surface: string | null): void {
  hasTerminal = surface === "terminal";
}

export const isInTerminal = (): boolean => hasTerminal;

const withoutName = (text: string): string => text.replace(/^Context Gateway:?[ \n](?!\d)/, "");

/** Shows what is new since the last hook. Never throws: a screen that cannot be drawn must not stop a request. */
export function updateUser($: Engine, gateway: Gateway): void {
  orNothing(() => showNews($, gateway));
}

function showNews($: Engine, gateway: Gateway): void {
  for (const { text } of gateway.takeNotices()) $.ui.log(withoutName(text));
  const earlier = footer;
  footer = gateway.footer;
  if (footer === earlier) return;
  // The terminal draws a status as a warning.
  if (hasTerminal) $.ui.invalidate("ui.render");
  else $.ui.status(footer);
}

/** Draws the footer, and the pane with a secret. */
export async function draw($: Engine, e: Input<"ui.render">, next: Next<"ui.render">): Answer<"ui.render"> {
  if (e.requestId === SECRET_PANE) return $.ui.resolve(e).Text({ children: `${revealed}\n\nEsc closes this.` });
  const isFooter = e.component === "SessionMode" && hasTerminal;
  return next(footer && isFooter ? { ...e, props: { modes: [...(e.props.modes ?? []), footer] } } : e);
}

/** The terminal takes a command's output for Markdown, which drops a placeholder's brackets and would draw links. */
export function asOutput(reply: string): string {
  const text = withoutName(reply);
  if (!hasTerminal) return text.includes("\n") ? `\n${text}` : text;
  const fence = "`".repeat(Math.max(2, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length)) + 1);
  return `\n${fence}\n${text}\n${fence}`;
}

/** In a pane, which unlike a command's output is stored nowhere. False if there is nowhere to draw one. */
export async function reveal($: Engine, text: string): Promise<boolean> {
  revealed = text;
  const { isPlaced } = await $.ui.open({ id: SECRET_PANE, title: "Secret", focus: true, closeOnEscape: true });
  $.ui.invalidate("ui.render");
  if (isPlaced) return true;
  revealed = "";
  await $.ui.close({ id: SECRET_PANE });
  return false;
}
