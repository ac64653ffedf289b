// Talking to the user, through Pi's interface or, headless, through the standard streams.
import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Choice, Question, Reply } from "../../core/contract.ts";
import { orNothing } from "../../core/errors.ts";
import type { Gateway } from "../../core/gateway.ts";
import { askInTerminal, showUntilKey } from "./dialogs.ts";
import type { PiLibrary } from "./library.ts";

const STDOUT = 1;
const STDERR = 2;

/** Never throws: a context goes stale when its session ends, and a stream may be closed. */
function show(ctx: ExtensionContext, text: string, isWarning: boolean, stream = STDERR): void {
  orNothing(() => {
    if (ctx.hasUI) ctx.ui.notify(text, isWarning ? "warning" : "info");
    else writeSync(ctx.mode === "print" ? stream : STDERR, `${text}\n`);
  });
}

export class User {
  readonly #library: PiLibrary;
  #footer = "";

  constructor(library: PiLibrary) {
    this.#library = library;
  }

  /** Tells the user what is new since the last event. Never throws, or Pi would discard that event's answer. */
  update(gateway: Gateway, ctx: ExtensionContext): void {
    for (const { text, isWarning } of gateway.takeNotices()) show(ctx, text, isWarning);
    const { footer } = gateway;
    if (footer !== this.#footer) orNothing(() => ctx.ui.setStatus("context-gateway", footer));
    this.#footer = footer;
  }

  /** Shows a command's reply. A secret goes only to a screen, and not into the terminal's scrollback if possible. */
  async reply(ctx: ExtensionContext, { text, isError, isSecret }: Reply): Promise<void> {
    if (!isSecret) show(ctx, text, isError, isError ? STDERR : STDOUT);
    else if (ctx.mode === "tui") await showUntilKey(this.#library, ctx, text);
    else if (ctx.hasUI || (ctx.mode === "print" && isatty(STDOUT))) show(ctx, text, false, STDOUT);
    else show(ctx, "Context Gateway: a secret is shown only on a screen, and this output is not one.", true);
  }

  async ask(ctx: ExtensionContext, question: Question): Promise<Choice | undefined> {
    if (!ctx.hasUI) return undefined;
    // Pi reports a time-out as a cancellation. Our timer starts first, so `signal` tells them apart.
    const signal = AbortSignal.any([AbortSignal.timeout(question.timeoutMs), ...(ctx.signal ? [ctx.signal] : [])]);
    const labels = question.choices.map(({ label }) => label);
    const label =
      ctx.mode === "tui"
        ? await askInTerminal(this.#library, ctx, { ...question, labels }, signal)
        : await ctx.ui.select(`${question.title}\n${question.message}`, labels, {
            signal,
            timeout: question.timeoutMs,
          });
    if (signal.aborted) return undefined;
    return question.choices.find((choice) => choice.label === label)?.choice ?? "no";
  }
}
