// The keys of a question in a terminal. It can appear in the middle of the user's next prompt, and an ordinary
// selector would take that prompt's `j`, arrows and Enter for an answer. This one listens only after a pause, and any
// other key starts the pause again, back at the first answer.

/** Longer than the gap between two keys of someone who is typing, and shorter than it takes to read the question. */
export const PAUSE_MS = 1000;

export type Key = "up" | "down" | "confirm" | "erase" | { text: string };

export class AnswerPicker {
  /** Text that was meant for the prompt. */
  typed = "";
  readonly #labels: string[];
  readonly #onChange: () => void;
  /** Nothing until the pause is over. */
  #selected: number | undefined;
  #pause: ReturnType<typeof setTimeout> | undefined;

  constructor(labels: string[], onChange: () => void) {
    this.#labels = labels;
    this.#onChange = onChange;
    this.#startPause();
  }

  get rows(): { text: string; look: "waiting" | "selected" | "plain" }[] {
    const rest = this.#selected === undefined ? "waiting" : "plain";
    return this.#labels.map((label, index) =>
      index === this.#selected ? { text: `→ ${label}`, look: "selected" } : { text: `  ${label}`, look: rest },
    );
  }

  get hint(): string {
    return this.#selected === undefined ? "Answers open once you pause typing" : "↑↓ move  enter answer  esc no";
  }

  /** The label that this key picks, if any. */
  press(key: Key): string | undefined {
    const selected = this.#selected;
    if (selected !== undefined && key === "confirm") return this.#labels[selected];
    if (selected !== undefined && key === "up") this.#selected = Math.max(0, selected - 1);
    else if (selected !== undefined && key === "down") this.#selected = Math.min(this.#labels.length - 1, selected + 1);
    else this.#startPause();
    if (key === "erase") this.typed = this.typed.replace(/.$/u, "");
    else if (typeof key === "object" && !/\p{Cc}/u.test(key.text)) this.typed += key.text;
    this.#onChange();
    return undefined;
  }

  dispose(): void {
    clearTimeout(this.#pause);
  }

  #startPause(): void {
    this.dispose();
    this.#selected = undefined;
    this.#pause = setTimeout(() => {
      this.#selected = 0;
      this.#onChange();
    }, PAUSE_MS);
  }
}
