// Talking to the user, through Pi's interface or, headless, through the standard streams.
import { writeSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Answer, Question } from "./contract.ts";
import { orNothing } from "./plugin.ts";

const STDOUT = 1;
const STDERR = 2;

/** Paths come from repositories, and must not steer the terminal. */
const inert = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, "\uFFFD");

/** Never throws: a context goes stale when its session ends, and a stream may be closed. */
function show(ctx: ExtensionContext, text: string, level: "info" | "warning", stream = STDERR): void {
  orNothing(() => {
    if (ctx.hasUI) ctx.ui.notify(inert(text), level);
    else writeSync(ctx.mode === "print" ? stream : STDERR, `${inert(text)}\n`);
  });
}

async function confirm(ctx: ExtensionContext, { title, message, timeoutMs }: Question): Promise<Answer> {
  if (!ctx.hasUI) return "unanswered";
  // Pi answers "no" for a time-out too. This timer starts first, so it has fired by then.
  const signal = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(ctx.signal ? [ctx.signal] : [])]);
  // The terminal appends its countdown, which must not look like the end of a command.
  const text = ctx.mode === "tui" ? `${message}\n` : message;
  if (await ctx.ui.confirm(title, text, { signal, timeout: timeoutMs })) return "confirmed";
  return signal.aborted ? "unanswered" : "declined";
}

export class User {
  #footer = "";
  #lastQuestion: Promise<unknown> = Promise.resolve();

  inform(ctx: ExtensionContext, text: string): void {
    show(ctx, text, "info");
  }

  warn(ctx: ExtensionContext, text: string): void {
    show(ctx, `Context Gateway: ${text}`, "warning");
  }

  /** The output of a command. */
  reply(ctx: ExtensionContext, text: string): void {
    show(ctx, text, "info", STDOUT);
  }

  setFooter(ctx: ExtensionContext, text: string): void {
    if (text !== this.#footer) orNothing(() => ctx.ui.setStatus("context-gateway", text));
    this.#footer = text;
  }

  /** Asks one question at a time, because a script's calls run side by side and one dialog would cover another. */
  ask(ctx: ExtensionContext, question: Question): Promise<Answer> {
    const answer = this.#lastQuestion.then(() => confirm(ctx, question)).catch((): Answer => "unanswered");
    this.#lastQuestion = answer;
    return answer;
  }
}
