// Puts the plugin's question in Claude Code's own dialog.
import type { Choice, LabelledChoice, Question } from "../../core/contract.ts";
import type { Engine } from "./engine.ts";
import { isInTerminal } from "./screen.ts";

const MAX_OPTIONS = 4;
const MORE = "More answers…";

function noIfDismissed(error: Error): undefined {
  if (!isInTerminal() || !error.message.includes("no answer")) throw error;
}

/** Rejects if there is nobody to ask. */
export async function ask(
  $: Engine,
  question: Question,
  choices: LabelledChoice[] = question.choices,
): Promise<Choice> {
  // The last place is never an answer, or it would grant for good in one question and turn the page in the next.
  const fits = choices.length < MAX_OPTIONS;
  const page = fits ? choices : choices.slice(0, MAX_OPTIONS - 1);
  const options = [...page.map(({ label }) => label), ...(fits ? [] : [MORE])];
  const answer = await $.ui
    .ask(`${question.title}\n${question.message}`, { header: "Secret", options })
    .catch(noIfDismissed);
  // Each page starts with the default, so that a stray Enter approves nothing.
  if (answer === MORE && !fits) return ask($, question, choices.toSpliced(1, page.length - 1));
  // The dialog also takes free text.
  return page.find(({ label }) => label === answer)?.choice ?? "no";
}
