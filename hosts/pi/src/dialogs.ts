// What is drawn in Pi's terminal, in place of the editor.
import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { AnswerPicker } from "../../core/answer-picker.ts";
import type { PiLibrary } from "./library.ts";

const KEYS = [
  ["tui.select.up", "up"],
  ["tui.select.down", "down"],
  ["tui.select.confirm", "confirm"],
  ["tui.editor.deleteCharBackward", "erase"],
] as const;
const COLORS = { waiting: "dim", selected: "accent", plain: "text" } as const;

function frame(library: PiLibrary, theme: Theme, width: number, paragraphs: string[]): string[] {
  const rule = theme.fg("border", "─".repeat(width));
  const lines = paragraphs.flatMap((paragraph) => library.wrapTextWithAnsi(paragraph, Math.max(1, width - 2)));
  return [rule, ...lines.map((line) => ` ${line}`), rule];
}

/** The label that the user picked, if any. Text that was typed meanwhile goes on to the editor. */
export async function askInTerminal(
  library: PiLibrary,
  ctx: ExtensionContext,
  { title, message, labels }: { title: string; message: string; labels: string[] },
  signal: AbortSignal,
): Promise<string | undefined> {
  if (signal.aborted) return undefined;
  let typed = "";
  const picked = await ctx.ui.custom<string | undefined>(
    (tui, theme, keys, done) => {
      const picker = new AnswerPicker(labels, () => tui.requestRender());
      const cancel = (): void => done(undefined);
      signal.addEventListener("abort", cancel);
      return {
        render(width) {
          const heading = theme.fg("accent", theme.bold(title));
          const rows = picker.rows.map(({ text, look }) => theme.fg(COLORS[look], text));
          return frame(library, theme, width, [heading, "", message, "", ...rows, "", theme.fg("dim", picker.hint)]);
        },
        handleInput(text) {
          if (keys.matches(text, "tui.select.cancel")) return cancel();
          const label = picker.press(KEYS.find(([binding]) => keys.matches(text, binding))?.[1] ?? { text });
          typed = picker.typed;
          if (label !== undefined) done(label);
        },
        invalidate() {},
        dispose() {
          picker.dispose();
          signal.removeEventListener("abort", cancel);
        },
      };
    },
    { blocked: { kind: "permission", message: title } },
  );
  if (typed) ctx.ui.pasteToEditor(typed);
  return picked;
}

/** Shows text that must not stay in the conversation on the screen. */
export function showUntilKey(library: PiLibrary, ctx: ExtensionContext, text: string): Promise<void> {
  return ctx.ui.custom<void>((_tui, theme, _keys, done) => ({
    render: (width) => frame(library, theme, width, [text, "", theme.fg("dim", "Not stored. Any key hides it.")]),
    handleInput: () => done(),
    invalidate() {},
  }));
}
