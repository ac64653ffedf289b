// What is drawn in Pi's terminal, in place of the editor.
import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import type { PiLibrary } from "./library.ts";

/** Longer than the gap between two keys of someone who is typing, and shorter than it takes to read the question. */
const PAUSE_MS = 1000;
const PRINTABLE = /^\P{Cc}+$/u;

function frame(library: PiLibrary, theme: Theme, width: number, paragraphs: string[]): string[] {
  const rule = theme.fg("border", "─".repeat(width));
  const lines = paragraphs.flatMap((paragraph) => library.wrapTextWithAnsi(paragraph, Math.max(1, width - 2)));
  return [rule, ...lines.map((line) => ` ${line}`), rule];
}

/**
 * The label that the user picked, if any. The question can appear in the middle of their next prompt, and Pi's own
 * selector would take its `j`, arrows and Enter for an answer. This one listens only after a pause, and any other key
 * starts that pause again, back at the first answer. Text that was typed meanwhile goes on to the editor.
 */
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
      let [isListening, selected] = [false, 0];
      const pause = setTimeout(() => {
        isListening = true;
        tui.requestRender();
      }, PAUSE_MS);
      const cancel = (): void => done(undefined);
      signal.addEventListener("abort", cancel);

      const row = (label: string, index: number): string => {
        if (!isListening) return theme.fg("dim", `  ${label}`);
        return index === selected ? theme.fg("accent", `→ ${label}`) : `  ${label}`;
      };
      return {
        render(width) {
          const hint = isListening ? "↑↓ move  enter answer  esc no" : "Answers open once you pause typing";
          const heading = theme.fg("accent", theme.bold(title));
          return frame(library, theme, width, [
            heading,
            "",
            message,
            "",
            ...labels.map(row),
            "",
            theme.fg("dim", hint),
          ]);
        },
        handleInput(key) {
          if (keys.matches(key, "tui.select.cancel")) cancel();
          else if (isListening && keys.matches(key, "tui.select.confirm")) done(labels[selected]);
          else if (isListening && keys.matches(key, "tui.select.up")) selected = Math.max(0, selected - 1);
          else if (isListening && keys.matches(key, "tui.select.down"))
            selected = Math.min(labels.length - 1, selected + 1);
          else {
            [isListening, selected] = [false, 0];
            pause.refresh();
            if (keys.matches(key, "tui.editor.deleteCharBackward")) typed = typed.replace(/.$/u, "");
            else if (PRINTABLE.test(key)) typed += key;
          }
          tui.requestRender();
        },
        invalidate() {},
        dispose() {
          clearTimeout(pause);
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
